#!/bin/bash
# tests/fuzz/run.sh [SECONDS [FUZZER...]]: builds the fuzzers (commands, load, side_files) into build-fuzz/ and
# runs each for that long, ten minutes by default. It needs clang and libclang-rt-dev.
# An input that fails is kept in build-fuzz/findings/; `build-fuzz/tests/fuzz/FUZZER FILE` replays it.
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
seconds=${1-600}
[ $# -gt 1 ] || set -- "$seconds" commands load side_files
shift

[ -f "$top/configure" ] || autoreconf --install "$top"
mkdir -p "$top/build-fuzz/findings"
cd "$top/build-fuzz"
[ -f Makefile ] || ../configure --quiet CC="${CC-clang}" \
    CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
make -s -j"$(nproc)" "${@/#/tests/fuzz/}" oncowalk oncowalk-commands.7

# Each command's example, and a dictionary of the manual's commands, options and parameters.
seed_commands() {
    sed -n '/^\.Bd/{n; s/\\(dq/"/g; p}' oncowalk-commands.7 | split -l 1 - corpus/commands/example-
    sed -nE 's/^\.(Ss|It Cm) "\\&([A-Za-z]+=?).*/"\2"/p' oncowalk-commands.7 | sort -u >commands.dict
}

# A file of each format, and each kind of packing.
seed_load() {
    cp "$top"/tests/fuzz/corpus/* corpus/load/
    for packer in gzip bzip2 xz; do
        $packer <corpus/load/tidy-network >"corpus/load/packed.$packer"
    done
    tar -C corpus/load -b 1 -cf corpus/load/packed.tar tidy-network tidy-cohort
    head -qn 1 "$top"/tests/fuzz/corpus/* | tr '\t,' '\n' | grep -aE '^[A-Za-z0-9_ #]{2,40}$' | sort -u |
        sed 's/.*/"&"/' >load.dict
}

seed_side_files() {
    cat >corpus/side_files/config <<-EOF
	seed: file-seeds
	r: 0.5
	eta: [0.5, 0.5]
	lamb: [[0.5, 0.5], [0.5, 0.5]]
	self_loops: 0
	multiplex:
	  a: {layers: [file-edges, file-edges], graph_type: [01, 10], delta: 0.2, tau: [0.5, 0.5]}
	  b: {layers: [file-cohort]}
	bipartite: {file-cohort: {source: b, target: a, graph_type: 00}}
	EOF
    printf 'sample,gene,fold\nS,A,1\nT,C,2\n' >corpus/side_files/folds
    printf 'gene\tlogFC\nA\t-2\nC\t1\n' >corpus/side_files/seeds
    for ending in tsv csv json; do
        ./oncowalk -c "load demo; seeds TP53; permute n=4 top=3 shard=1/1 > corpus/side_files/shard.$ending"
    done
    grep -ohE '[a-z_]{3,}' corpus/side_files/{config,folds,shard.tsv} | sort -u | sed 's/.*/"&"/' >side_files.dict
}

TMPDIR=$(mktemp -d)
trap 'rm -rf "$TMPDIR"' EXIT
export TMPDIR G_SLICE=always-malloc LSAN_OPTIONS="suppressions=$top/tests/scripts/leaks.supp"
for fuzzer; do
    mkdir -p "corpus/$fuzzer"
    "seed_$fuzzer"
    "tests/fuzz/$fuzzer" -max_total_time="$seconds" -max_len=4096 -len_control=10 -timeout=20 -print_final_stats=1 \
        -dict="$fuzzer.dict" -artifact_prefix="findings/$fuzzer-" "corpus/$fuzzer"
done
