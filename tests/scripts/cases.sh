#!/bin/bash
# Each row of tests/cases/cases.tsv: a small input that is easily misread, and the right result.
# shellcheck disable=SC2317 # `check` calls the functions by name.
. "$SOURCE/tests/scripts/common.sh"

# Pairs of words, a pair a line, in one order. A table of samples may be called one of patients.
sorted_pairs() {
    sed 's/sample-table/patient-table/' | awk '{ print ($1 < $2 ? $1 " " $2 : $2 " " $1) }' | sort
}

# value_of NAME COLUMN: the cell, in the row of the table that has the name.
value_of() {
    awk -F '\t' -v name="$1" -v column="$2" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == column) place = i }
        NR > 1 && place && ($1 == name || $2 == name) { print $place }' out
}

is_right() {
    local words
    read -ra words <<<"$1"
    if [ "$1" = "no q below 0.05" ]; then
        awk -F '\t' 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "q") place = i; if (!place) exit 1 }
                     NR > 1 && $place != "" && $place < 0.05 { print; exit 1 }' out
    elif [ "${words[1]}" = rows ]; then
        same "$(tail -n +2 out | wc -l)" "${words[0]}"
    elif [ "${words[1]}" = has ]; then
        same "$(value_of "${words[0]}" "${words[2]}")" "${words[3]}"
    else
        same "$(tail -n +2 out | sorted_pairs)" "$(tr , '\n' <<<"$1" | sorted_pairs)"
    fi
}

# A case may write files, so it runs in a copy of its folder.
holds_case() {
    local folder=$1 commands=$2 right=$3 status=0
    cp -r "$SOURCE/tests/cases/$folder" case
    chmod -R u+w case
    (cd case && oncowalk -c "$commands") >out 2>err || status=$?
    cat err
    if [[ $right = "refused: "* ]]; then
        same "$status" 1
        tail -n 1 err | grep -iF -e "${right#refused: }"
    else
        same "$status" 0
        is_right "$right"
    fi
}

while IFS=$'\t' read -r folder commands right; do
    check "$folder: $commands" holds_case "$folder" "$commands" "$right"
done < <(tail -n +2 "$SOURCE/tests/cases/cases.tsv")
finish
