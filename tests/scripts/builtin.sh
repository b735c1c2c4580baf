#!/bin/bash
# The built-in data, as a user with one MAF meets them.
. "$SOURCE/tests/scripts/common.sh"

maf=$SOURCE/data/builtin/tcga/LAML.maf.gz

copy_the_parts() {
    cp -RL "$(dirname "$ONCOWALK")/builtin" parts
    export ONCOWALK_BUILTIN=parts
}

test_a_maf_alone_gives_the_whole_report() {
    exits 0 oncowalk -c 'report > report.html' "$maf"
    same "$(grep -c 'built in' err)" 1
    for section in Drivers Subnetworks Pathways Ranking Evaluation Methods; do
        holds report.html ">$section</h2>"
    done
    for credit in 'HGNC (' 'STRING 11.5' 'Reactome (' "IntOGen"; do
        holds report.html "$credit"
    done
}

test_a_damaged_or_missing_part_gets_one_line() {
    copy_the_parts
    printf 'gene1\tgene2\nFLT3\tKRAS\nKRAS\tBRAF\n' >own.tsv
    printf 'x' | dd of=parts/network bs=1 seek=5000 conv=notrunc
    exits 1 oncowalk -c 'seeds KRAS; rank'
    same "$(grep -c 'builtin:network is missing or damaged' err)" 1
    exits 0 oncowalk -c 'seeds KRAS; rank' own.tsv
    holds out BRAF

    rm parts/genes
    exits 0 oncowalk -c 'drivers top=3; site all; rank' "$maf" own.tsv
    same "$(grep -c 'missing or damaged' err)" 1
    holds out FLT3
}

check_each_test_function
finish
