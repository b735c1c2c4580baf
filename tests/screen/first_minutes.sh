#!/bin/bash
# What a new user meets: the first screen, small terminals, long labels, sorting, and opening files.
. "$SOURCE/tests/screen/common.sh"

gliomas=$SOURCE/data/builtin/tcga/LGG.maf.gz

shows_the_heart() {
    shows "▸ +1  $(cell "$1; rank known=no" gene)"
    shows '◆ seed +● candidate'
    shows 'aA α spread.*●'
    shows "heat +$(auc "$1; eval scope=seeds")│"
}

test_a_plain_start_ranks_real_tumors_and_gives_way_to_the_users() {
    start 80 24
    shows_the_heart 'load builtin:tcga; site LGG'
    shows "Evaluation ─ $(cell 'load builtin:tcga; site LGG; eval scope=seeds' cases) cases "
    shows '│Tab to test'
    press BTab
    shows 'heat .*│ *(≈0\.[0-9]+|0\.[0-9]+±)'
    press Tab
    enter /melanoma
    ranks 'cancer: melanoma'
    shows '[A-Z0-9]\* '
    press v
    hides '[A-Z0-9]\* '
    shows '▸ *[0-9]+  [A-Z]'
    enter ":load $gliomas"
    shows 'loaded 1 file in place of the built-in tumors; key 5 tells what was read'
}

test_one_group_takes_neither_the_focus_nor_room() {
    start 80 24 "oncowalk $gliomas"
    shows_the_heart "load $gliomas; site all"
    shows 'Enter follow'
    press BTab
    shows 'AUC by α'
    shows_the_heart "load $gliomas; site all"
    press 2
    shows '^╭ Drivers'
    shows 'Enter follow'
    press BTab
    shows '^╭ Seeds'
}

test_groups_with_long_names_differ() {
    {
        printf 'sample\tCANCER_TYPE_DETAILED\n'
        printf 'S%s\tProstate Carcinoma Of Type %s\n' 1 Acinar 2 Acinar 3 Ductal 4 Ductal 5 Small 6 Small
    } >clinical.tsv
    { printf 'sample\tgene\n' && printf 'S%s\tTP53\n' {1..6}; } >cohort.tsv
    start 80 24 'oncowalk --no-builtin cohort.tsv clinical.tsv'
    shows '│ CANCER_TYPE_DETAIL'
    for type in Acinar Ductal Small; do
        shows "…$type +2 "
    done
    press Down
    ranks 'site: .*Acinar'
    press Up
    ranks 'site: all'
}

test_one_key_sorts_by_the_column_under_the_cursor_which_stays_in_sight() {
    start_demo 80 24
    enter ':drivers'
    shows 'rank +gene'
    press Right Right Right Right Right Right Right Right Right Right Right Right Right Right Right Right '>'
    shows '[a-z][↑↓] *[│┃]'
    local heading
    heading=$(grep -oE '[a-z_]+[↑↓]' screen)
    press Left Left Left Left Left Left Left Left Left Left Left Left Left Left Left Left
    shows "rank +gene .*$heading"
    click gene
    shows 'gene↑'
    press '>'
    shows 'gene↓'
    press '<'
    shows "▸ +1 +$(cell 'load demo; drivers' gene) "
    press Escape Tab Tab Right Right Right Right '>' Left Left Left Left
    shows 'specificity↓'
}

common_keys() {
    shows "$1"
    same "$(tail -1 screen | sed 's/[←→]/x/g' | cut -c 41-)" "│ Tab pane  w write  : command  q $2"
}

test_the_common_keys_keep_their_places() {
    start_demo 80 24
    common_keys 'Enter pick' quit
    press Tab
    common_keys 'Enter type' quit
    press 5
    common_keys 'Enter rows left out' quit
    press '?'
    common_keys 'Esc back' close
}

test_a_path_after_o_is_a_path_however_it_arrives() {
    printf 'sample\tgene\nS1\tTP53\n' >mine.tsv
    start_demo
    press o
    paste_text '/no/such/file.maf'
    shows ':load /no/such/file.maf'
    press C-c /
    paste_text "$PWD/mine.tsv"
    shows ":load $PWD/mine.tsv"
    press C-c
    enter "$PWD/mine.tsv"
    shows 'loaded 1 file in place of the demo'
}

test_settings_read_as_phrases() {
    start_demo
    shows 'η starts at genes.* 0\.6…'
    enter ':site COAD'
    shows 'heat flows by +degree'
}

test_a_changed_input_is_named_and_stays_so_for_batch() {
    cp "$SOURCE/data/demo/mutations.tsv" .
    start 150 42 'oncowalk --no-builtin mutations.tsv'
    shows Drivers
    press q
    shows 'ended with 0'
    sed -i '$d' mutations.tsv
    enter 'clear; oncowalk --resume; echo "ended with $?"'
    shows 'mutations.tsv has changed since'
    shows 'Variants ─ '
    press q
    shows 'ended with 0'
    exits 0 oncowalk -c resume
    holds err 'mutations.tsv has changed since'
}

test_an_idle_explorer_leaves_a_newer_state_alone() {
    start 150 42 "oncowalk --no-builtin $SOURCE/data/demo"
    eventually test -f state/oncowalk/resume.ow
    echo 'cancer melanoma' | oncowalk --repl --no-builtin "$SOURCE/data/demo"
    press q
    shows 'ended with 0'
    holds state/oncowalk/resume.ow Melanoma
}

check_each_test_function
finish
