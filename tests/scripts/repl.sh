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
        'trap : INT; while env --default-signal oncowalk --repl --no-builtin; echo "ended with $?"; read -r; do :; done'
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

test_a_table_fits_the_terminal_and_a_pipe_keeps_everything() {
    start
    terminal resize-window -x 60
    press 'drivers top=3' Enter
    shows '^no room for .*[a-z]'
    shows '^rank +gene .* q( |$)'
    same "$(grep -A3 '^rank' screen | grep -cE '^ +[1-3]  [A-Z]')" 3
    exits 1 grep -E '[0-9]\.[0-9]{5}' screen
    echo 'drivers top=3' | oncowalk --repl --no-builtin >piped 2>/dev/null
    same "$(grep '^rank' piped | xargs)" "$(oncowalk -c 'load demo; drivers top=3' 2>/dev/null | sed -n 1p | xargs)"
    press exit Enter
    shows 'ended with 0'
}

test_a_relative_state_folder_is_ignored() {
    export HOME=$PWD/home
    echo 'cancer breast' | XDG_STATE_HOME=relative oncowalk --repl --no-builtin
    holds home/.local/state/oncowalk/resume.ow 'Breast cancer'
    test ! -e relative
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
