#!/bin/bash
# The scripts in examples/, on the demo and with fewer draws.
. "$SOURCE/tests/scripts/common.sh"

# Each file that the script names must be there, with a row or a drawing in it.
writes_its_files() {
    sed 's/n=1000/n=10/' "$SOURCE/examples/$1" >script
    exits 0 oncowalk -c 'load demo' -f - <script
    sed -n 's/^[^#].* > //p' script >files
    [ "$(wc -l <files)" -ge 10 ]
    while read -r file; do
        [ "$(wc -l <"$file")" -ge 2 ]
    done <files
}

test_heat_paper() {
    writes_its_files heat-paper.ow
    same "$(head -1 heat-figure11-pvalues.tsv)" "$(printf 'sample\tgene\tscore\tp\tq\tbonferroni')"
    holds err 'heat alpha=1 M=6'
}

test_trwr_paper() {
    writes_its_files trwr-paper.ow
    same "$(wc -l <trwr-figure2-grid.tsv)" 793
}

check_each_test_function
finish
