#!/bin/bash
# What contrast and pairs must say of real cohorts.
data=${ONCOWALK_SHARED:-$SOURCE/../shared}/data
if [ ! -d "$data" ]; then
    echo "the real data are absent; ONCOWALK_SHARED names their folder"
    exit 77
fi
. "$SOURCE/tests/scripts/common.sh"

# The gene, the group and the shares in percent of each call in the file "out".
calls() {
    awk -F'\t' 'NR > 1 && $12 != "" && $12 < 0.05 { printf "%s %s %.0f %.0f\n", $2, $3, 100 * $6, 100 * $7 }' out
}

test_prostate_metastases() {
    tar xzf "$data/native/cohorts/prostate_msk_2024.tar.gz"
    exits 0 oncowalk -c 'contrast Metastasis Primary top=all' prostate_msk_2024
    calls >called
    holds called 'PTEN Metastasis 29 15'
    holds called 'MYC Metastasis 12 4'
    exits 1 grep -E '^ERG |Primary' called
    exits 1 oncowalk -c 'site all; permute null=links' prostate_msk_2024
    holds err 'means nothing for a group'
}

test_two_mafs_by_their_names() {
    exits 0 oncowalk -c 'contrast LUAD LAML top=all' "$data/mafs/LUAD.maf.gz" "$data/mafs/LAML.maf.gz"
    calls >called
    holds called 'KRAS LUAD 30 4'
    exits 1 grep -E '^(TTN|MUC16|CSMD3|RYR2|LRP1B|USH2A) ' called
}

test_pbrm1_excludes_bap1() {
    exits 0 oncowalk -c 'pairs site=KIRC' "$data/tumors/mutations-9011.tsv.gz"
    same "$(awk -F'\t' 'NR > 1 && $7 < 0.05 { print $1, $2, $5 }' out)" 'PBRM1 BAP1 exclusive'
}

check_each_test_function
finish
