#!/bin/bash
# Under a cap on memory, work either succeeds or ends with one line. Nothing hangs, and nothing dies of a signal.
. "$SOURCE/tests/scripts/common.sh"

# The sanitizers reserve terabytes of addresses.
if ! (ulimit -v 1000000 && oncowalk --version) >/dev/null 2>&1; then
    echo 'this build does not start under a cap on memory'
    exit 77
fi

# capped MEGABYTES COMMAND...
capped() {
    (ulimit -v $(($1 * 1024)) && shift && exec timeout 120 "$@")
}

# The least cap, in steps of 10 MB, under which the program starts.
least=50
until capped $least oncowalk -c layers >/dev/null 2>&1; do
    least=$((least + 10))
done

endless_network() {
    awk 'BEGIN { print "gene1\tgene2"; for (i = 0; ; i++) print "a" i % 5000 "\tb" int(i / 5000) }' || true
}

test_the_demo_gives_the_same_results_under_a_cap() {
    local commands='load demo; model ensemble; sample BRCA-001; rank; eval; drivers'
    oncowalk -c "$commands" >expected
    capped 400 oncowalk -c "$commands" | cmp - expected
}

test_a_file_that_does_not_fit_fails_as_a_command_does() {
    mkfifo endless.tsv
    endless_network >endless.tsv &
    printf 'seeds TP53\nload endless.tsv\nrank top=1\n' | capped $((least + 100)) oncowalk --repl >out 2>err
    holds err 'not enough memory'
    holds out score
}

test_a_report_is_whole_or_absent() {
    local commands='load builtin:tcga; report site=LAML > report.html' refused=0
    oncowalk -c "$commands"
    mv report.html whole.html
    for cap in $(seq $((least + 10)) 12 $((least + 70))); do
        if capped "$cap" oncowalk -c "$commands" 2>err; then
            cmp report.html whole.html
            break
        fi
        tail -n 1 err | grep memory
        test ! -e report.html
        refused=$((refused + 1))
    done
    test "$refused" -gt 0
}

test_whatever_else_runs_out_ends_with_one_line() {
    local status
    for cap in $(seq "$least" 4 $((least + 20))); do
        status=0
        capped "$cap" oncowalk -c 'load demo; predict top=all' >out 2>err || status=$?
        [ "$status" -eq 0 ] || { same "$status" 1 && tail -n 1 err | grep -E '^oncowalk: .*memory'; }
    done
    yes 'seeds A' 2>/dev/null | head -c 60000000 >commands || true
    exits 1 capped $((least + 10)) bash -c 'oncowalk <commands'
    same "$(cat err)" 'oncowalk: out of memory; raise the cap on memory, or load less'
}

check_each_test_function
finish
