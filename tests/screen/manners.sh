#!/bin/bash
# The explorer as a citizen of the terminal: sizes, paste, the mouse, signals and odd names.
. "$SOURCE/tests/screen/common.sh"

test_resizing() {
    start_demo 200 50
    shows 'Seeds.*Ranking.*Subnetwork'
    resize 80 24
    hides 'Seeds.*Ranking.*Subnetwork'
    for title in Seeds Parameters Ranking Subnetwork Evaluation; do
        shows "╭ $title"
    done
    press Tab Tab
    shows 'F filter.* w write'
    shows '^.{72}q quit'
    resize 60 14
    shows '^╭ Ranking.*╮$'
    screen_lacks Seeds
    resize 40 10
    shows 'too small'
    resize 200 50
    shows 'Seeds.*Ranking.*Subnetwork'
}

test_a_paste_waits_for_enter() {
    start_demo
    paste_text 'TP53\r\nkras, EGFR\nNOSUCHGENE\nquit\n'
    shows ':seeds skip=yes TP53 kras EGFR NOSUCHGENE quit'
    press Enter
    ranks '3 seeds'
    shows 'NOSUCHGENE'
    paste_text 'TP53\t2\nMYC\t0.5\n'
    shows 'TP53=2 MYC=0.5'
    press C-c :
    paste_text 'set alpha=2\nquit\n'
    shows ':set alpha=2; quit'
}

test_the_mouse() {
    start_demo
    click Glioblastoma
    ranks Glioblastoma
    click '5 Data'
    shows 'Load report'
}

test_a_long_job_holds_up_no_key_and_is_cancelled() {
    start_demo
    enter ':sweep alpha=0,1 gamma=0.01:0.2:0.01 delta=0:1:0.1 sigma=0:1:0.1'
    shows 'Ctrl-C cancels'
    press a
    ranks 'alpha=0.05'
    enter ':cancer breest'
    shows 'did you mean'
    shows 'Ctrl-C cancels'
    press C-c
    shows ' cancelled'
    press q
    terminal_is_restored 0
}

test_the_terminal_is_restored_after_a_signal() {
    open_shell
    for signal in TERM:143 HUP:129; do
        enter 'oncowalk; echo "ended with $?"'
        shows Ranking
        kill -"${signal%:*}" "$(program_id)"
        terminal_is_restored "${signal#*:}"
    done
}

test_it_ends_when_the_terminal_hangs_up() {
    start_demo
    local program
    program=$(program_id)
    trap - EXIT
    terminal kill-server
    eventually has_ended "$program"
}

test_suspend_and_resume() {
    start_demo
    press C-z
    shows Stopped
    tmux_says '#{alternate_on} #{mouse_any_flag}' '^0 0$'
    enter fg
    shows Ranking
    paste_text 'TP53\nMYC\n'
    shows ':seeds skip=yes TP53 MYC'
}

# TSan has a thread of its own that never rests, so under it only the input thread is watched.
switches() {
    if grep -q __tsan_init "/proc/$1/exe"; then
        grep ctxt_switches "/proc/$1/status"
    else
        cat "/proc/$1/task/"*/status | grep ctxt_switches
    fi
}

sleeps_soundly() {
    local before
    before=$(switches "$1")
    sleep 0.5
    same "$(switches "$1")" "$before"
}

test_idle_it_never_wakes() {
    start_demo
    shows 'AUC by α'
    eventually sleeps_soundly "$(program_id)"
}

test_ascii_without_color() {
    start 150 42 'LC_ALL=C NO_COLOR=1 oncowalk --no-builtin'
    shows 'AUC by a'
    shows '@ seed +\* candidate'
    exits 1 env LC_ALL=C grep -P '[^ -~]|\?[^ ]' screen
    terminal capture-pane -p -e >colored
    exits 1 grep -P '\e\[([0-9;]*;)?[34][0-8]' colored
}

test_names_stay_text() {
    printf 'gene1\tgene2\nA\t遺伝子\nA\tB\033[2Jx\nA\tC\033]2;y\aD\n' >odd.tsv
    start 100 30 'oncowalk --no-builtin odd.tsv'
    enter ':seeds A'
    shows ' [0-9] +遺伝子 {5,}0\.'
    shows 'B\?\[2Jx'
    shows 'C\?\]2;y\?D'
    # Three characters that are two columns wide leave the frame in its place.
    same "$(grep -E '[0-9] +遺伝子' screen | wc -L)" 100
}

test_a_failed_load_is_reported() {
    start 80 24 'oncowalk --no-builtin missing.tsv'
    shows 'missing.tsv'
    shows 'Nothing is loaded'
    enter ':load -'
    shows 'stdin: '
    press q
    terminal_is_restored 0
}

# Any key that may open the prompt is followed by Ctrl-C, so no command is ever typed at random.
storm_keys=(a A m M g G d D s S Tab Tab Tab BTab 1 1 1 2 3 4 5 6 c e E b B r p u f '?' Up Down Down Left Right PPage NPage
    Home End n N Space K L '>' '<' + - 0 '[' ']' C-l 'Enter C-c' 'x C-c' 'w C-c' 'C C-c' '/ a Down Enter C-c'
    '/ b r C-c' 'F r Enter C-c' ': Up Tab C-r C-c' 'Escape C-l' 'Escape C-l'
    'Enter C-c' 'Enter C-c' v 'T C-c' U j 'o Down Escape')

# STORM_SEED and STORM_ROUNDS give another storm, or a longer one.
storm() {
    # The shell gives way, so that after a crash the rest of the keys go nowhere.
    start 150 42 "exec sh -c 'trap : INT; oncowalk $1; echo ended with \$?; trap \"\" INT; exec sleep 100'"
    ranks '(cancer|site): '
    RANDOM=${STORM_SEED-7}
    for _ in $(seq "${STORM_ROUNDS-40}"); do
        local keys=()
        for _ in $(seq 15); do
            read -r -a words <<<"${storm_keys[RANDOM % ${#storm_keys[@]}]}"
            keys+=("${words[@]}" C-l)
        done
        resize $((RANDOM % 170 + 30)) $((RANDOM % 50 + 8))
        press -- "${keys[@]}"
    done
    resize 150 42
    press C-c C-c 1
    enter ':reset all; load demo; cancer melanoma'
    ranks Melanoma
    press q
    terminal_is_restored 0
}

test_a_storm_of_keys_and_resizes() {
    storm --no-builtin
}

test_a_storm_on_a_maf_alone() {
    storm "$SOURCE/data/demo/mutations.tsv"
}

check_each_test_function
finish
