#!/bin/bash
# limits.sh [files] [commands] [huge]: each stated limit, at it and past it, under a cap on memory.
# Work at a limit must succeed, and work past it must be refused in words that name the limit.
# `huge` needs 12 GB and some minutes.
set -u
program=${ONCOWALK:-$(cd "$(dirname "$0")/../.." && pwd)/build/oncowalk}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
cap_gb=2
failures=0
TIMEFORMAT='%U %S'

# try TITLE WORDS COMMANDS: with no WORDS the commands must succeed, and otherwise fail with those words.
try() {
    local status=0 verdict=ok
    { time (ulimit -v $((cap_gb << 20)) && "$program" -c "$3" >out 2>err); } 2>spent || status=$?
    if [ "$status" -ne $((${#2} > 0)) ] || { [ -n "$2" ] && ! tail -n 1 err | grep -q -e "$2"; }; then
        verdict="FAILED, status $status: $(tail -n 1 err | cut -c -300)"
        failures=$((failures + 1))
    fi
    printf '%-44s %6.1f s of processor  %s\n' "$1" "$(awk '{ print $1 + $2 }' spent)" "$verdict"
}

# network EDGES GENES: each edge joins one of GENES genes to one of EDGES / GENES others.
network() {
    awk -v edges="$1" -v genes="$2" 'BEGIN {
        print "gene1\tgene2"
        for (i = 0; i < edges; i++) print "A" i % genes "\tB" int(i / genes)
    }'
}

# cohort SAMPLES GENES: three alterations in each sample.
cohort() {
    awk -v samples="$1" -v genes="$2" 'BEGIN {
        print "sample\tgene"
        for (i = 0; i < 3 * samples; i++) print "S" int(i / 3) "\tA" i % genes
    }'
}

repeated() {
    head -c "$2" /dev/zero | tr '\0' "$1"
}

weight_columns() {
    awk -v columns="$1" 'BEGIN {
        for (row = 0; row <= 50; row++) {
            printf(row ? "A%d\tB%d" : "gene1\tgene2", row, row)
            for (c = 1; c <= columns; c++) printf(row ? "\t0.%d" : "\tchannel%d", 100 + row + c)
            print ""
        }
    }'
}

project() {
    printf 'seed: seeds.txt\nmultiplex:\n  1:\n    layers:\n'
    for layer in $(seq "$1"); do
        printf 'A\tB%d\n' "$layer" >"layer$layer.tsv"
        echo "      - layer$layer.tsv"
    done
    echo A >seeds.txt
}

# tables FOLDER FIRST LAST HEADER: files of one row each.
tables() {
    mkdir -p "$1"
    for number in $(seq "$2" "$3"); do
        printf '%b\nX%d\tTP53\n' "$4" "$number" >"$1/table$number.tsv"
    done
}

files() {
    { printf 'gene1\tgene2\tnote\nA\tB\t' && repeated x 16000000 && printf '\nB\tC\tx\n'; } >long.tsv
    try 'a line of 16 MB' '' 'load long.tsv'
    { printf 'gene1\tgene2\nA\t' && repeated x 17000000; } >long.tsv
    try 'a longer line' '16 MB' 'load long.tsv'
    try '5 million names' '' 'load - name=wide; seeds A0; rank' < <(network 4999999 4999999)
    try 'more names' '5000000' 'load -' < <(network 5000000 5000000)
    try '64 weight columns' '' 'load -; use all; seeds A1; rank' < <(weight_columns 64)
    try 'more weight columns' '64' 'load -' < <(weight_columns 65)
    project 64 >config.yml
    try 'a project of 64 layers' '' 'load config.yml; rank'
    project 65 >config.yml
    try 'more layers' '64' 'load config.yml'
    tables tumors 1 20000 'sample\tgene'
    try 'a folder of 20,000 tumors' '' 'load tumors; summary'
    tables tumors 20001 100000 'sample\tgene'
    try 'a folder of 100,000' '20000' 'load tumors'
    repeated '\n' $((16 << 20)) >script.ow
    try 'a script of 16 MB' '' 'source script.ow'
    echo >>script.ow
    try 'a longer script' '16384 kB' 'source script.ow'
}

commands() {
    local demo='load demo; cancer "Breast cancer"'
    try '10,000 settings' '' "$demo; sweep alpha=0.01:1:0.01 sigma=0.01:1:0.01"
    try 'more settings' '10000' "$demo; sweep alpha=0:1:0.01 sigma=0.01:1:0.01"
    try 'a million draws' '' 'load demo; seeds TP53; permute null=seeds n=1000000'
    try 'more draws' '1000000' "$demo; permute n=1000001"
    try '10,000 shards' '' "$demo; permute n=10000 shard=10000/10000"
    try 'more shards' '10000' "$demo; permute n=20000 shard=1/10001"
    network 200000 65536 >network.tsv
    cohort 65000 65536 >cohort.tsv
    try '4.26 billion pairs of sample and gene' '' 'load network.tsv cohort.tsv; reset paper; eval split=0.25'
    try '65,536 genes for the neighbour methods' '' 'load cohort.tsv; model jaccard; sample S1; rank'
    try 'too many hypotheses' '50000000' 'load network.tsv cohort.tsv; permute scope=cohort'
    try 'too many rows' '5000000' 'load network.tsv cohort.tsv; predict top=100'
    cohort 70000 65537 >cohort.tsv
    try 'more pairs' 'billion' 'load network.tsv cohort.tsv; reset paper; eval split=0.25'
    try 'more genes' '65536' 'load cohort.tsv; model jaccard; sample S1; rank'
    network 50000 5000 >network.tsv
    cohort 9900 5000 >cohort.tsv
    try '49.6 million hypotheses' '' 'load network.tsv cohort.tsv; permute scope=cohort n=2'
    try '4.95 million rows' '' 'load network.tsv cohort.tsv; predict top=500'
}

huge() {
    cap_gb=12
    try '250 million pairs' '' 'load - name=dense; seeds A0; rank' < <(network 250000000 20000)
    try 'more pairs' '250000000' 'load -' < <(network 250000001 20000)
    { echo '<?xml version="1.0"?><graphml>' && repeated '\n' $((1 << 30)); } | gzip -1 >large.graphml.gz
    try 'GraphML of over 1 GB' '1 GB' 'load large.graphml.gz'
}

[ $# -gt 0 ] || set -- files commands
for group; do
    "$group"
done
exit $((failures > 0))
