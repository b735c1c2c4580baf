#!/bin/sh
# Prints the figures of docs/ensemble.md: ensemble.sh [lists] [figures] [ablation] [uniform] [calibration] [small]
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
program=${ONCOWALK:-$top/build/oncowalk}
data=${ONCOWALK_SHARED:-$top/../shared}/data
if [ ! -d "$data" ]; then
    echo "skipped: no real data in $data; set ONCOWALK_SHARED"
    exit 0
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
large=$data/tumors/mutations-9011.tsv.gz

# run TITLE COMMANDS FILE...
run() {
    echo "# $1"
    commands=$2
    shift 2
    "$program" --no-builtin -c "model ensemble; $commands" "$@" 2>"$scratch/notes" || { cat "$scratch/notes" >&2; exit 1; }
}

# The other folds' cancer genes are the seeds, and the fold's own labelled genes are judged.
lists() {
    labels=$data/benchmark/labels.tsv
    for network in open/string tumors/string12-no-textmining ""; do
        for fold in 1 2 3 4 5; do
            awk -v fold=$fold '$2 == 1 && $3 != fold { print $1 }' "$labels" >"$scratch/seeds.txt"
            run "fold $fold" "seeds file='$scratch/seeds.txt'; rank top=all" "$data/benchmark/cpdb.tsv.gz" \
                "$data/open/mane.tsv.gz" ${network:+"$data/$network.tsv.gz"} | awk -v fold=$fold '
                NR == FNR { if ($3 == fold) label[$1] = $2; next }
                !($2 in label) { next }
                label[$2] == 1 { found++; precision += found / (found + wrong); next }
                { wrong++; beaten += found }
                END { print beaten / found / wrong, precision / found }' "$labels" -
        done | awk -v name="cpdb $network" '
            { auc += $1; ap += $2 }
            END { printf "%s\tauc %.3f\tap %.3f\n", name, auc / NR, ap / NR }'
    done
}

figures() {
    for name in mutations methylation; do
        cohort=$data/tumors/$name-4086.tsv.gz
        run "$name" "eval folds='$cohort'" "$cohort"
    done
    both="eval task=cancers hold=gene; eval task=cancers hold=link"
    run cancers "$both" "$data/cancers"
    run "cancers and cohort" "$both" "$data/cancers" "$large"
}

# ablate TITLE KINDS OPTIONS FILE...
ablate() {
    title="$1, without: $2"
    steps=
    for kind in $2; do
        steps="$steps set without=$kind; eval $3 baselines=no;"
    done
    shift 3
    run "$title" "$steps" "$@"
}

ablation() {
    for name in mutations methylation; do
        ablate "$name" "nothing burden frequency site partners" \
            "folds='$data/tumors/$name-4086.tsv.gz'" "$data/tumors/$name-4086.tsv.gz"
    done
    kinds="degree own-genes all-genes"
    ablate cancers "$kinds" "task=cancers hold=gene" "$data/cancers"
    ablate "cancers and cohort" "$kinds cohort" "task=cancers hold=gene" "$data/cancers" "$large"
}

# Draws the gene of each link anew, uniformly from the genes in the second column of a file.
redraw() {
    gzip -dcf "$2" | awk -F '\t' 'NR > 1 && !seen[$2]++ { print $2 }' >"$scratch/genes"
    gzip -dcf "$1" | awk -F '\t' -v OFS='\t' 'BEGIN { srand(1) }
        NR == FNR { gene[count++] = $1; next }
        FNR > 1 { $2 = gene[int(rand() * count)] }
        { print }' "$scratch/genes" -
}

uniform() {
    cohort=$data/tumors/mutations-4086.tsv.gz
    redraw "$cohort" "$cohort" | cut -f 1-3 >"$scratch/cohort.tsv"
    run "tumors, uniform genes" "eval split=0.1" "$scratch/cohort.tsv"
    tail -n +2 "$data/cancers/ppi.tsv" | awk 'BEGIN { print "-\tgene" } { print "-\t" $1 "\n-\t" $2 }' >"$scratch/ends"
    redraw "$data/cancers/cancer-gene.tsv" "$scratch/ends" >"$scratch/links.tsv"
    run "cancers, uniform genes" "eval task=cancers hold=gene" "$data/cancers/ppi.tsv" "$scratch/links.tsv" "$large"
}

calibration() {
    for name in mutations methylation; do
        gzip -dc "$data/tumors/$name-4086.tsv.gz" >"$scratch/all.tsv"
        awk -F '\t' '$4 != 1' "$scratch/all.tsv" | cut -f 1-3 >"$scratch/training.tsv"
        echo "# $name: scores up to, expected, found"
        by_site=$(awk -F '\t' 'NR > 1 && !seen[$3]++ { printf "predict top=all site=%s;", $3 }' "$scratch/training.tsv")
        run "$name" "$by_site" "$scratch/training.tsv" | awk -F '\t' '
            BEGIN { bins = split("0.001 0.01 0.1 0.3 0.6 1", limit, " ") }
            NR == FNR { if ($4 == 1) held[$1, $2]; next }
            $2 + 0 > 0 {
                for (bin = 1; $4 > limit[bin] + 0 && bin < bins; bin++) {}
                expected[bin] += $4
                found[bin] += ($1, $3) in held
            }
            END { for (bin = 1; bin <= bins; bin++) printf "%s\t%.0f\t%d\n", limit[bin], expected[bin], found[bin] }
        ' "$scratch/all.tsv" -
    done
}

small() {
    for name in LAML KICH UCS GBM LUAD; do
        run "$name" eval "$data/mafs/$name.maf.gz"
    done
    run glioma eval "$data/native/cohorts/cbio_glioma_msk_2018"
}

[ $# -gt 0 ] || set -- lists figures ablation uniform calibration small
for part in "$@"; do
    case $part in
    lists | figures | ablation | uniform | calibration | small) $part ;;
    *) echo "no part $part; there are lists, figures, ablation, uniform, calibration and small" >&2; exit 2 ;;
    esac
done
