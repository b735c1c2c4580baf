#!/bin/bash
# docs/picture.sh [dark|light] [FILE] [explore|cohort]: photographs a view of the built-in gliomas.
# It needs Debian's xvfb, xauth, xterm, tmux, imagemagick and fonts-dejavu-core.
set -eu
SOURCE=$(cd "$(dirname "$0")/.." && pwd)
ONCOWALK=${ONCOWALK:-$SOURCE/build/oncowalk}
[ -n "${ON_VIRTUAL_DISPLAY-}" ] || ON_VIRTUAL_DISPLAY=yes exec xvfb-run -a -s '-screen 0 1900x1200x24' "$0" "$@"
picture=$(realpath "${2:-$SOURCE/docs/explorer.png}")
view=${3:-explore}
colors=(-bg '#16181d' -fg '#d8dee9')
[ "${1:-dark}" = dark ] || colors=(-bg white -fg black)
. "$SOURCE/tests/screen/common.sh"

photograph() {
    start 160 42
    ranks 'site: LGG'
    terminal set -g status off
    xterm -tn xterm-256color -fa 'DejaVu Sans Mono' -fs 11 -b 10 -bw 0 -geometry 160x42+0+0 "${colors[@]}" \
        -xrm 'XTerm*scaleHeight: 0.95' -title picture -e tmux -2 -u -S "$PWD/socket" attach &
    eventually tmux_says '#{session_attached}' 1
    if [ "$view" = cohort ]; then
        press 2
        ranks 'site: LGG \| Cohort \| $'
    else
        press A A BTab
        ranks "alpha=2 .*seeds' AUC"
        shows 'before +[0-9.±]+│ *[0-9.]+±'
        press Tab Tab Tab
        shows 'hardly matters|best at|no other value'
    fi
    hides '… ([0-9]+% )?╮'
    sleep 3 # for xterm to load its fonts
    import -window picture -strip "PNG8:$picture"
}

check picture photograph
finish
