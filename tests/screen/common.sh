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
    start "${1:-150}" "${2:-42}"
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

# Clicks the first character of some text on the screen.
click() {
    shows "$1"
    local line row before
    line=$(grep -n -m1 -F -e "$1" screen)
    row=${line%%:*} line=${line#*:}
    before=${line%%"$1"*}
    local place
    read -r -a place <<<"$(printf '%x %x' $((${#before} + 33)) $((row + 32)))"
    press -H 1b 5b 4d 20 "${place[@]}" 1b 5b 4d 23 "${place[@]}"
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
