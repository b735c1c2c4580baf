# shellcheck shell=bash
# Drives the real program in tmux. Nothing sleeps for a result: every step waits for text.
. "$SOURCE/tests/scripts/common.sh"

terminal() {
    tmux -u -S "$PWD/socket" -f /dev/null "$@"
}

has_ended() {
    ! grep -qE '^State:\s+[^Z]' "/proc/$1/status"
}

# The program writes its state as it ends, so its folder must outlast it.
close_shell() {
    local program
    program=$(program_id)
    terminal kill-server
    [ -z "$program" ] || eventually has_ended "$program"
}

open_shell() {
    trap close_shell EXIT
    export XDG_STATE_HOME=$PWD/state
    terminal set -g default-terminal screen-256color \; \
        new-session -d -x "${1:-150}" -y "${2:-42}" env PS1='shell> ' bash --norc --noprofile
    shows '^shell>'
}

# start COLUMNS ROWS [COMMAND]: the program under a shell that reports how it ended.
start() {
    open_shell "$1" "$2"
    enter "${3:-oncowalk}; echo \"ended with \$?\""
    shows '\? help'
}

start_demo() {
    start "${1:-150}" "${2:-42}" 'oncowalk --no-builtin'
    enter ':cancer breast'
    ranks 'Breast cancer'
    # The list of seeds is made beside the ranking, and may come after it.
    shows '▸◆ Breast cancer'
}

screen_matches() {
    terminal capture-pane -p >screen
    grep -qE -e "$1" screen || { echo "no match for $1" && cat screen && false; }
}

screen_lacks() {
    terminal capture-pane -p >screen
    ! grep -E -e "$1" screen || { cat screen && false; }
}

shows() {
    eventually screen_matches "$1"
}

hides() {
    eventually screen_lacks "$1"
}

tmux_says() {
    terminal display -p "$1" | grep -E -e "$2" || { terminal display -p "$1" && terminal capture-pane -p && false; }
}

# The window's title names the seeds, the settings and the selection of the ranking that is on the screen.
ranks() {
    eventually tmux_says '#{pane_title}' "$1"
}

selected() {
    terminal display -p '#{pane_title}' | awk -F ' \\| ' '{ print $4 }'
}

press() {
    terminal send-keys "$@"
}

type_text() {
    terminal send-keys -l -- "$1"
}

enter() {
    type_text "$1"
    press Enter
}

paste_text() {
    printf '%b' "$1" | terminal load-buffer -
    terminal paste-buffer -p
}

resize() {
    terminal resize-window -x "$1" -y "$2"
}

# Sets `column` and `row` to the first character of some text on the screen.
find_text() {
    shows "$1"
    local line before
    line=$(grep -n -m1 -F -e "$1" screen)
    row=${line%%:*} line=${line#*:}
    before=${line%%"$1"*}
    column=$((${#before} + 1))
}

# mouse press|drag|release COLUMN ROW: one report of xterm's, sent on its own as a hand would.
mouse() {
    local -A buttons=([press]=0 [drag]=32 [release]=0) endings=([press]=M [drag]=M [release]=m)
    type_text $'\e[<'"${buttons[$1]};$2;$3${endings[$1]}"
}

click() {
    find_text "$1"
    mouse press "$column" "$row"
    sleep 0.02
    mouse release "$column" "$row"
}

# An AUC with its error as the screen rounds them, from a batch command's first row.
auc() {
    awk -v auc="$(cell "$1" auc)" -v error="$(cell "$1" auc_se)" 'BEGIN {
        format = "%." (error > 0 && error < 0.01 ? 3 : 2) "f"
        printf format "±%s", auc, substr(sprintf(format, error), 2)
    }'
}

# A cell of the first row of a batch command's table.
first_row() {
    oncowalk -c "$1" 2>/dev/null | awk -F '\t' -v column="$2" 'NR == 2 { print $column }'
}

# The same by the column's name.
cell() {
    oncowalk -c "$1" 2>/dev/null | awk -F '\t' -v name="$2" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) column = i }
        NR == 2 { print $column }'
}

program_id() {
    local shell
    shell=$(terminal display -p '#{pane_pid}')
    awk '{ print $1 }' "/proc/$shell/task/$shell/children"
}

terminal_is_restored() {
    shows "ended with $1\$"
    tmux_says '#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{keypad_cursor_flag}' '^0 1 0 0$'
}
