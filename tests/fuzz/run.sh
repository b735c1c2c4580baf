#!/bin/bash
# tests/fuzz/run.sh [SECONDS [FUZZER...]]: builds the fuzzers (commands, load) into build-fuzz/ and runs each
# for that long, ten minutes by default. It needs clang and libclang-rt-dev.
# An input that fails is kept in build-fuzz/findings/; `build-fuzz/tests/fuzz/FUZZER FILE` replays it.
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
seconds=${1-600}
[ $# -gt 1 ] || set -- "$seconds" commands load
shift

[ -f "$top/configure" ] || autoreconf --install "$top"
mkdir -p "$top/build-fuzz/findings"
cd "$top/build-fuzz"
[ -f Makefile ] || ../configure --quiet CC="${CC-clang}" \
    CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
make -s -j"$(nproc)" "${@/#/tests/fuzz/}" oncowalk-commands.7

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

TMPDIR=$(mktemp -d)
trap 'rm -rf "$TMPDIR"' EXIT
export TMPDIR G_SLICE=always-malloc LSAN_OPTIONS="suppressions=$top/tests/scripts/leaks.supp"
for fuzzer; do
    mkdir -p "corpus/$fuzzer"
    "seed_$fuzzer"
    "tests/fuzz/$fuzzer" -max_total_time="$seconds" -max_len=4096 -len_control=10 -timeout=20 -print_final_stats=1 \
        -dict="$fuzzer.dict" -artifact_prefix="findings/$fuzzer-" "corpus/$fuzzer"
done
