#!/bin/bash
# The REPL, in a real terminal.
. "$SOURCE/tests/scripts/common.sh"

terminal() {
    tmux -u -S "$PWD/socket" -f /dev/null "$@"
}

start() {
    trap 'terminal kill-server' EXIT
    export XDG_STATE_HOME=$PWD/state
    # shellcheck disable=SC2016
    terminal new-session -d -x 100 -y 40 bash -c \
        'trap : INT; while env --default-signal oncowalk --repl; echo "ended with $?"; read -r; do :; done'
    shows 'oncowalk>'
}

screen_matches() {
    terminal capture-pane -p >screen
    grep -qE -e "$1" screen || { cat screen && false; }
}

shows() {
    eventually screen_matches "$1"
}

press() {
    terminal send-keys "$@"
}

test_completion_and_an_aligned_table() {
    start
    press canc Tab brea Tab
    shows '> cancer "Breast cancer"$'
    press '; rank to' Tab 2 Enter
    shows '^rank  gene +score$'
    shows '^   2  [A-Z0-9]+ +0\.[0-9]+$'
    press 'site ' Tab
    shows '^BRCA +GBM +LUAD'
    shows '^COAD +KIRC +SKCM +all'
}

test_errors_and_ctrl_c_do_not_end_it() {
    start
    press rnak Enter
    shows 'no command "rnak"; did you mean rank'
    press quit
    shows '> quit$'
    press C-c
    shows '^oncowalk>$'
    press params Enter
    shows '^alpha '
    press C-d
    shows 'ended with 0'
}

test_ctrl_c_cancels_a_command() {
    (yes 'eval > figures.tsv' || true) | sed 100000q >long.ow
    start
    press 'source long.ow' Enter
    eventually test -f figures.tsv
    press C-c
    shows 'cancelled'
    press params Enter
    shows '^alpha '
}

test_history_outlasts_the_program() {
    start
    press 'help undo; quit' Enter
    shows 'ended with 0'
    same "$(stat -c %a state/oncowalk/history)" 600
    press Enter
    shows '^oncowalk>$'
    press Up ' # again'
    shows '> help undo; quit # again$'
}

check_each_test_function
finish
