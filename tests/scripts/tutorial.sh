#!/bin/bash
# Runs the tutorial and the README's examples as they are printed.
. "$SOURCE/tests/scripts/common.sh"

test_the_tutorial() {
    awk '/^```/ { inside = /oncowalk/; next } inside' "$SOURCE/docs/tutorial.md" >tutorial.ow
    exits 0 oncowalk -f tutorial.ow
    grep -E '^TP53.ATRX.*co-occurring' out
    grep -E '^IDH1.EGFR.*exclusive' out
    grep -E '^[1-9].PDGFRA' out
    holds report.html 'Between the subtypes'
    exits 1 grep 'TCGA-[A-Z0-9][A-Z0-9]-' report.html
    holds tumor.html TCGA-CS-4938
    oncowalk --format csv -c 'drivers top=all' lgg.ow | cmp - drivers.csv
}

test_the_readme() {
    cp "$SOURCE/data/builtin/tcga/LAML.maf.gz" tumors.maf
    sed -n 's/^    oncowalk -c /oncowalk -c /p' "$SOURCE/README.md" >examples.sh
    test -s examples.sh
    bash -ex examples.sh
}

check_each_test_function
finish
