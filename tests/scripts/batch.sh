#!/bin/bash
# The command line and batch, as a shell script or a pipeline meets them.
. "$SOURCE/tests/scripts/common.sh"

ranking='load demo; cancer "Breast cancer"; rank top=all'

write_network() {
    printf 'gene1\tgene2\nA\tB\nB\tC\n' >"$1"
}

test_only_tables_go_to_standard_output() {
    exits 0 oncowalk -c 'load demo; cancer breast; rank top=3'
    same "$(cut -f1 out | xargs)" 'rank 1 2 3'
    same "$(head -n 1 out)" $'rank\tgene\tscore'
    holds err 'not for research'
}

test_nothing_is_loaded_unasked() {
    same "$(oncowalk -c layers)" $'name\tkind\tnodes\tedges\tin_use'
}

test_paths_are_loaded_first() {
    write_network 'a b=c;d.tsv'
    same "$(oncowalk -c 'seeds A; rank' 'a b=c;d.tsv' | cut -f2 | xargs)" 'gene B C'
}

test_each_way_to_give_commands_agrees() {
    echo "$ranking" >script.ow
    oncowalk -c "$ranking" >expected
    oncowalk -f script.ow | cmp - expected
    oncowalk -f - <script.ow | cmp - expected
    oncowalk <script.ow | cmp - expected
    echo 'cancer breast' >part.ow
    oncowalk -c 'load demo' -f part.ow -c 'rank top=all' | cmp - expected
}

test_paths_in_a_script_are_relative_to_it() {
    mkdir study
    write_network study/net.tsv
    echo 'load net.tsv; seeds A; rank > ranking.tsv' >study/run.ow
    oncowalk -f study/run.ow
    holds study/ranking.tsv B
}

test_the_first_error_stops_the_run() {
    printf 'load demo\nsample BRCA-01\nlayers\n' >script.ow
    exits 1 oncowalk -f script.ow -c layers
    holds err 'script.ow:2: no sample "BRCA-01"; did you mean'
    same "$(cat out)" ''
    exits 1 oncowalk -c layers missing.tsv
    holds err missing.tsv
    exits 1 oncowalk <"$ONCOWALK"
    holds err 'not text'
}

test_quit_ends_the_run() {
    exits 0 oncowalk -c quit -c nonsense
}

test_a_wrong_command_line_exits_with_2() {
    for arguments in --nonsense -x -c '--threads 0' '--threads two' '--format xml' '--repl -c layers'; do
        # shellcheck disable=SC2086
        exits 2 oncowalk $arguments
        holds err 'oncowalk: '
    done
}

test_every_option_is_in_the_manual_and_the_completion() {
    oncowalk --version | grep -E '^oncowalk [0-9.]+$'
    for option in $(oncowalk --help | grep -oE ' --?[a-z]+'); do
        holds "$SOURCE/man/oncowalk.1" "Fl ${option#-}"
        holds "$SOURCE/data/completions/oncowalk" "$option"
    done
}

test_formats() {
    same "$(oncowalk --format csv -c "$ranking" | sed -n 1p)" rank,gene,score
    oncowalk --format=json -c "$ranking" >out
    holds out '"gene":'
}

test_several_tables_are_one_json_document() {
    write_network net.tsv
    exits 1 oncowalk --format json -c 'seeds A; seeds; seeds B; seeds; rank top=none' net.tsv
    same "$(tr -d '\n' <out)" \
        '[{"command": "seeds", "rows": [{"gene": "A", "weight": 1}]},{"command": "seeds", "rows": [{"gene": "B", "weight": 1}]}]'
    same "$(oncowalk --format json -c 'seeds A; seeds' net.tsv | tr -d '\n')" '[{"gene": "A", "weight": 1}]'
}

test_threads_change_no_result() {
    oncowalk --threads 1 -c "$ranking; eval; model heat; eval" >one
    oncowalk --threads 3 -c "$ranking; eval; model heat; eval" | cmp - one
}

test_instruction_sets_change_no_result() {
    local commands="$ranking; eval; permute n=20; site COAD; rank; eval; drivers; subnetworks; subtypes"
    commands+='; model ensemble; eval; cancer breast; rank'
    ONCOWALK_ISA=baseline oncowalk -c "$commands" >narrow
    oncowalk -c "$commands" | cmp - narrow
}

test_a_saved_script_and_the_last_state_open_again() {
    export XDG_STATE_HOME=$PWD
    write_network net.tsv
    exits 1 oncowalk --resume -c rank
    printf 'seeds A\nset alpha=2\nsave study.ow\n' | oncowalk --repl net.tsv
    oncowalk -c 'seeds A; set alpha=2; rank' net.tsv >expected
    oncowalk -c 'seeds B; rank' net.tsv >/dev/null
    oncowalk --resume -c rank | cmp - expected
    oncowalk -c rank study.ow | cmp - expected
}

test_batch_ignores_the_startup_file() {
    export XDG_CONFIG_HOME=$PWD
    mkdir oncowalk
    echo 'set alpha=3' >oncowalk/startup.ow
    same "$(oncowalk -c params | grep ^alpha | cut -f2)" 1
    same "$(echo params | oncowalk --repl --format tsv | grep ^alpha | cut -f2)" 3
}

test_control_characters_never_reach_the_terminal() {
    exits 1 oncowalk -c $'load "\033[2Jgone"'
    holds err '?[2Jgone'
    exits 2 oncowalk $'--\033[2J'
    holds err '?[2J'
}

test_a_closed_pipe_ends_quietly() {
    (yes 'help parameters' || true) | sed 2000q >script.ow
    { oncowalk -f script.ow 2>err || echo $? >status; } | head -n 1
    same "$(cat status)$(cat err)" 141
}

test_a_full_disk_is_an_error() {
    exits 1 bash -c 'oncowalk -c help >/dev/full'
    holds err 'No space left'
    exits 1 bash -c 'oncowalk --help >/dev/full'
}

test_a_failed_write_keeps_the_old_file() {
    mkdir results
    echo old >results/ranking.tsv
    (ulimit -f 1 && exits 1 oncowalk -c "$ranking > results/ranking.tsv")
    holds err 'cannot write'
    same "$(ls -A results) $(cat results/ranking.tsv)" 'ranking.tsv old'
}

test_a_signal_ends_the_run_and_leaves_only_whole_files() {
    { echo "$ranking" && (yes 'rank top=all > results/ranking.tsv' || true) | sed 100000q; } >script.ow
    oncowalk -c "$ranking" >expected
    for signal in INT TERM HUP; do
        mkdir results
        env --default-signal oncowalk -f script.ow >/dev/null 2>&1 &
        eventually test -f results/ranking.tsv
        kill -s "$signal" $!
        exits $((128 + $(kill -l "$signal"))) wait $!
        same "$(ls -A results)" ranking.tsv
        cmp results/ranking.tsv expected
        rm -r results
    done
}

test_a_comma_decimal_locale_changes_nothing() {
    local commands="$ranking; set gamma=0.25; params; eval; save state.ow"
    { oncowalk -c "$commands" && cat state.ow; } >expected
    localedef -i de_DE -f ISO-8859-1 ./de_DE
    local german=(env LOCPATH="$PWD" LC_ALL=de_DE)
    same "$("${german[@]}" printf %.1f 1)" 1,0
    { "${german[@]}" oncowalk -c "$commands" && cat state.ow; } | cmp - expected
}

check_each_test_function
finish
