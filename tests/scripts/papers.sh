#!/bin/bash
# The scripts in examples/, on the demo and with fewer draws. The expected figures and scores are those of an
# independent SciPy version of the methods, on the same data and folds.
. "$SOURCE/tests/scripts/common.sh"

# run_script FILE [COMMANDS]: each file that the script names must be there.
run_script() {
    sed 's/n=1000/n=10/' "$SOURCE/examples/$1" >script
    exits 0 oncowalk -c "load demo; ${2:-}" -f - <script
    sed -n 's/^[^#].* > //p' script >files
    [ "$(wc -l <files)" -ge 10 ]
    while read -r file; do
        test -s "$file"
        [[ $file != *.svg ]] || holds "$file" '</svg>'
    done <files
}

# cell FILE 'FIRST CELLS' COLUMN: of the first row that starts with those cells.
cell() {
    awk -F '\t' -v start="${2// /$'\t'}"$'\t' -v name="$3" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) column = i }
        NR > 1 && column && index($0, start) == 1 { print $column; exit }' "$1"
}

# near FILE 'FIRST CELLS' COLUMN EXPECTED: to one part in a thousand.
near() {
    local found
    found=$(cell "$1" "$2" "$3")
    awk -v a="$found" -v b="$4" 'BEGIN { exit !(a != "" && (a - b) ^ 2 <= (b / 1000) ^ 2) }' ||
        { echo "$1: $3 of \"$2\" is \"$found\", not $4" && false; }
}

test_heat_paper() {
    # The cohort that the expected figures were computed on, so that they outlast changes to the demo.
    cp -r "$SOURCE/data/demo" inputs && chmod -R u+w inputs
    cp "$SOURCE/tests/scripts/paper_cohort.tsv" inputs/mutations.tsv
    run_script heat-paper.ow 'load inputs'
    holds err 'heat alpha=1 M=6'
    local models=heat-tables5-7-models.tsv
    near "$models" heat auc 0.564804
    near "$models" heat auc_pooled 0.643327
    near "$models" heat ap 0.010774
    near "$models" burden auc 0.5
    near "$models" frequency auc 0.772701
    near "$models" product auc_pooled 0.797336
    same "$(sed -n 2p heat-figure7-networks.tsv | cut -f 2-5)" "$(sed -n 2p "$models" | cut -f 2-5)"
    near heat-table4-predictions.tsv 'BRCA-001 1 LAMA1' score 0.1589393
    near heat-table4-predictions.tsv 'BRCA-001 2 HMCN1' score 0.1296853

    # Without conduction all genes tie, and the three sweeps meet at the paper's setting.
    near heat-figure5-alpha.tsv 0 auc_pooled 0.5
    near heat-figure6-steps.tsv 6 auc "$(cell heat-figure5-alpha.tsv 1 auc)"
    near heat-table3-degree.tsv degree ap "$(cell heat-figure5-alpha.tsv 1 ap)"
    same "$(awk '$1 == "heat" { cases += $(NF - 1) } END { print cases }' heat-figure8-sites.tsv)" "$(cell "$models" heat cases)"

    # Ten draws allow only the p-values k/11.
    same "$(head -1 heat-figure11-pvalues.tsv)" "$(printf 'sample\tgene\tscore\tp\tq\tbonferroni')"
    awk 'NR > 1 && ($4 <= 0 || $5 < $4 || ($4 * 11 - int($4 * 11 + 0.5)) ^ 2 > 1e-8) { exit 1 }' heat-figure11-pvalues.tsv
}

test_trwr_paper() {
    run_script trwr-paper.ow 'use ppi pathway'
    near trwr-table3-models.tsv 'trwr link' auc 0.878387
    near trwr-table3-models.tsv 'trwr link' top1 134
    near trwr-table3-models.tsv 'degree link' auc 0.728568
    near trwr-new-genes-models.tsv 'trwr gene' auc 0.802511
    near trwr-new-genes-tuned.tsv 'trwr before' auc 0.802511
    same "$(wc -l <trwr-figure2-grid.tsv)" 793
    near trwr-figure2-grid.tsv '0.1 0.2 0.1' auc 0.804588
    near trwr-figure2-grid.tsv '0.6 0.6 0.9' auc 0.878387
    near trwr-table2-alpha-gamma.tsv '0.6 0.9' auc 0.878387
    near trwr-table4-predictions.tsv 'aml 1 EZH2' score 0.006003788
    near trwr-table4-predictions.tsv 'aml 2 TP53' score 0.005868293
}

check_each_test_function
finish
