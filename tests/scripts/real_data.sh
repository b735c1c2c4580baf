#!/bin/bash
# Figures on the real data, against those of an independent SciPy version and of MultiXrank 0.3.
data=${ONCOWALK_SHARED:-$SOURCE/../shared}/data
if [ ! -d "$data" ]; then
    echo "the real data are absent; ONCOWALK_SHARED names their folder"
    exit 77
fi
. "$SOURCE/tests/scripts/common.sh"

# near ROW COLUMN EXPECTED TOLERANCE, in the table in the file "out"
near() {
    awk -F'\t' -v row="$1" -v column="$2" -v expected="$3" -v tolerance="$4" '
        NR == 1 { for (i = 1; i <= NF; i++) place[$i] = i }
        $1 == row || $2 == row { found = $place[column] }
        END {
            if (found != "" && (found - expected) ^ 2 <= tolerance ^ 2) exit 0
            print row, column, "is", found, "and not", expected
            exit 1
        }' out
}

# tumors NETWORK COHORT COMMANDS
tumors() {
    local cohort=$data/tumors/$2.tsv.gz
    exits 0 oncowalk -c "reset paper; ${3//COHORT/\"$cohort\"}" "$data/tumors/$1.tsv.gz" "$cohort"
}

# tumor_figures MODEL AUC POOLED AP
tumor_figures() {
    near "$1" auc "$2" 0.001
    near "$1" auc_pooled "$3" 0.001
    near "$1" ap "$4" "$(awk "BEGIN { print $4 * 0.02 }")"
}

# cancer_figures MODEL AUC TOP1 TOP5 TOP10
cancer_figures() {
    near "$1" auc "$2" 0.001
    near "$1" top1 "$3" 2
    near "$1" top5 "$4" 2
    near "$1" top10 "$5" 2
}

test_heat_evaluations() {
    tumors string-channels-4071 mutations-4086 'use coexpression; eval folds=COHORT'
    tumor_figures heat 0.558288 0.817006 0.011265
    tumor_figures burden 0.5 0.818576 0.011268
    tumor_figures frequency 0.720252 0.712154 0.002704
    tumor_figures product 0.720252 0.861382 0.025904
    tumors string-channels-4071 mutations-4086 'use database; set alpha=0.3 M=2 gamma=1; eval folds=COHORT baselines=no'
    tumor_figures heat 0.524716 0.625538 0.002761
    tumors string-channels-4071 methylation-4086 'use fusion; eval folds=COHORT baselines=no'
    tumor_figures heat 0.496181 0.708363 0.013334
    tumors biogrid-4071 mutations-4086 'eval folds=COHORT baselines=no'
    tumor_figures heat 0.521738 0.791750 0.004533
}

test_heat_scores() {
    tumors string-channels-4071 mutations-4086 'use coexpression; sample TCGA-OR-A5J4; rank top=3'
    near FAT4 score 0.06554039 1e-6
    near EGR1 score 0.04621629 1e-6
    tumors biogrid-4071 mutations-4086 'set matrix=laplacian; sample TCGA-OR-A5J4; rank top=3'
    near IL37 score 0.2896088 1e-6
    near CLIP2 score 0.09083022 1e-6
}

test_trwr() {
    exits 0 oncowalk -c 'reset paper; cancer OMIM:114480; rank top=3' "$data/cancers"
    near WDR33 score 0.001881281 1e-8
    near MLH1 score 0.001511297 1e-8
    exits 0 oncowalk -c 'reset paper; eval hold=link' "$data/cancers"
    cancer_figures trwr 0.909974 150 172 184
    exits 0 oncowalk -c 'reset paper; eval' "$data/cancers"
    cancer_figures trwr 0.880461 94 143 164
    cancer_figures degree 0.745644 23 59 114
    exits 0 oncowalk -c 'reset paper; set alpha=0.5 gamma=0.3 delta=0.8 sigma=0.2; eval' "$data/cancers"
    cancer_figures trwr 0.874406 92 145 165
}

test_defaults_of_a_cancer() {
    exits 0 oncowalk -c eval "$data/cancers"
    near trwr auc 0.8845 0.001
}

test_tables_of_scores() {
    local scores=$data/native/scores
    exits 0 oncowalk -c "seeds file=\"$scores/mutsig_LAML_sig_genes.txt.gz\"; seeds" "$data/mafs/LAML.maf.gz" \
        "$data/tumors/biogrid-22622.tsv.gz"
    test "$(wc -l <out)" -eq 24
    exits 0 oncowalk -c "seeds file=\"$scores/mageck_rra.gene_summary.txt.gz\" sign=down; seeds" \
        "$data/tumors/string-11302.tsv.gz"
    near CD274 weight 5.0216 0.0001
}

# like_multixrank CONFIG FOLDER-OF-ITS-RESULTS
like_multixrank() {
    for expected in "$2"/multiplex_*.tsv; do
        local layer=${expected##*multiplex_}
        exits 0 oncowalk -c "rank layer=${layer%.tsv} known=yes top=all" "$1"
        awk -F'\t' '
            FNR == 1 { next }
            NR == FNR { difference[toupper($2)] = $3; total += $3; next }
            { difference[toupper($2)] -= $3 }
            END {
                for (node in difference) distance += sqrt(difference[node] ^ 2)
                print ARGV[1], "differs by", distance, "of", total
                exit distance > 1e-4 * total
            }' "$expected" out
    done
}

test_multixranks_examples() {
    local airport=$data/multixrank/airport
    local more=$airport/tests/test_data/airport
    like_multixrank "$data/multixrank/biological/config.yml" "$data/multixrank/biological/expected"
    for config in "$airport"/data_example/airport/config_*.yml \
        "$more"/config_minimal_{weighted,*3cols,change*,*_self_loops_false}.yml; do
        like_multixrank "$config" "$more/outdir_bak/ranking_default"
    done
    # These name their files as if they stood beside the example's.
    cp -r "$airport/data_example/airport" project
    chmod -R u+w project
    for variant in 2bipartites one_multiplex_fr; do
        cp "$more/config_minimal_$variant.yml" project
        like_multixrank "project/config_minimal_$variant.yml" "$more/outdir_bak/ranking_default_$variant"
    done
}

check_each_test_function
finish
