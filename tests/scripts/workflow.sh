#!/bin/bash
# The Snakemake workflow, run locally.
if ! command -v snakemake >/dev/null; then
    echo "snakemake is not installed"
    exit 77
fi
. "$SOURCE/tests/scripts/common.sh"

test_the_workflow_gives_the_single_run() {
    cp -r "$SOURCE/data/demo" "my data"
    cat >mine.yaml <<'END'
inputs: [my data]
setup: cancer "Breast cancer"; set gamma=0.5
tests:
  wiring: null=network n=30 top=20
shards: 3
END
    exits 0 snakemake -s "$SOURCE/workflow/Snakefile" --configfile mine.yaml --cores 2
    exits 0 oncowalk -c 'cancer "Breast cancer"; set gamma=0.5; permute n=30 top=20' "my data"
    same "$(wc -l <out)" 21
    cmp out results/wiring.tsv
    same "$(ls results)" wiring.tsv
}

test_the_workflow_gives_a_report_for_each_cohort() {
    for site in LUAD SKCM; do
        awk -v site="$site" 'NR == 1 || $3 == site' "$SOURCE/data/demo/mutations.tsv" >"$site tumors.maf"
    done
    cp "$SOURCE/data/demo/ppi.tsv" "$SOURCE/data/demo/clinical.tsv" .
    cat >mine.yaml <<'END'
inputs: [ppi.tsv]
cohorts:
  lung: [LUAD tumors.maf, clinical.tsv]
  skin: SKCM tumors.maf
END
    exits 0 snakemake -s "$SOURCE/workflow/Snakefile" --configfile mine.yaml --cores 2
    holds reports/lung.html KEAP1
    holds reports/lung.html Kaplan
    holds reports/skin.html "45 patients"
    test ! -e results
}

check_each_test_function
finish
