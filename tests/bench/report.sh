#!/bin/bash
# Times the report for LUAD, and for one of its tumors on a network of STRING's size.
# Usage: ONCOWALK_SHARED=FOLDER tests/bench/report.sh ONCOWALK DENSE-NETWORK (see dense_network in datasets.py)
set -eu
program=$1 dense=$2 data=$ONCOWALK_SHARED/data
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# timed LABEL COMMANDS FILE...
timed() {
    TIMEFORMAT="$1: %R s wall, %U s user, %S s system"
    time "$program" -c "$2 > $scratch/report.html" "${@:3}" 2>"$scratch/log"
}

timed cohort 'site all; report' "$data/mafs/LUAD.maf.gz" "$data"/tumors/{clinical-8910,string-11302}.tsv.gz
timed tumor 'sample TCGA-05-4244; report' "$data/mafs/LUAD.maf.gz" "$dense"
