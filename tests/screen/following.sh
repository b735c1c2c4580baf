#!/bin/bash
# Following things, filtering and writing them, opening files, and coming back another day.
. "$SOURCE/tests/screen/common.sh"

breast='load demo; cancer breast'

test_enter_goes_from_gene_to_neighbor_to_patient_and_esc_comes_back() {
    start_demo 200 50
    press Tab Tab
    enter /kras
    ranks '\| KRAS'
    press Enter
    shows 'Explore › KRAS$'
    for title in Facts Neighborhood Why Neighbors Variants Carriers 'Gene sets'; do
        shows "╭ $title"
    done
    shows "rank +$(oncowalk -c "$breast; rank top=all" 2>/dev/null | awk '$2 == "KRAS" { print $1 }') of "
    shows 'KRAS●|●KRAS'
    press Tab Tab
    shows 'neighbor +score'
    enter /braf
    shows '▸BRAF '
    press Enter
    shows 'Explore › KRAS › BRAF$'
    ranks 'BRAF$'
    press Tab Tab Down Enter
    shows 'Explore › KRAS › BRAF › [A-Z]+-[0-9]+$'
    shows 'OS_MONTHS'
    shows 'BRAF +[A-Z][0-9]+'
    press Escape
    ranks 'BRAF$'
    press Escape
    ranks 'KRAS$'
    shows '▸BRAF '
    press Escape
    shows '▸ *[0-9]+ +KRAS '
}

test_a_neighbor_is_followed_from_the_picture() {
    start_demo
    press Tab Tab Enter
    shows 'Neighborhood ─ [0-9]+ shown'
    press j Enter
    shows 'Explore › [A-Z0-9]+ › [A-Z0-9]+$'
}

test_enter_follows_the_rows_of_a_typed_command() {
    start_demo
    enter ':rank'
    shows 'rank +gene +score'
    press Down Enter
    shows "Output › $(oncowalk -c "$breast; rank" 2>/dev/null | awk 'NR == 3 { print $2 }')\$"
    enter ':pairs genes=KRAS,BRAF'
    shows 'gene1 +gene2'
    press Enter
    shows 'the patients with both genes altered'
    press Enter
    shows 'Facts ─ (KRAS|BRAF)'
}

test_w_writes_the_filtered_and_sorted_ranking_with_its_z() {
    start_demo
    press Tab Tab Right Right Right '>'
    enter 'Fz>1 not flagged'
    press w Enter
    shows 'wrote [0-9]+ rows'
    oncowalk -c "$breast; rank top=all sort=z" 2>/dev/null | awk -F '\t' 'NR > 1 && $4 > 1 && $6 == "" { print $2, $4 }' >expected
    [ -s expected ]
    same "$(awk -F '\t' 'NR > 1 { print $2, $5 }' ranking.tsv)" "$(cat expected)"
    shows "row 1 of $(wc -l <expected) "
}

test_w_writes_a_table_as_it_is_shown_and_never_over_an_input() {
    cp "$SOURCE/data/demo/mutations.tsv" .
    start 150 42 'oncowalk --no-builtin mutations.tsv'
    shows 'Variants ─ '
    press Tab '>'
    enter 'Fq<0.001'
    press w Enter
    shows 'wrote [0-9]+ rows'
    oncowalk --no-builtin -c 'drivers top=all' mutations.tsv 2>/dev/null >all.tsv
    same "$(cut -f2 drivers.tsv | tail -n +2)" \
        "$(awk -F '\t' 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "q") q = i; next }
            $q != "" && $q + 0 < 0.001 { print $2 }' all.tsv | sort -f)"
    press w C-u
    enter mutations.tsv
    shows 'write to another file'
    cmp mutations.tsv "$SOURCE/data/demo/mutations.tsv"
}

test_w_saves_the_picture_that_is_on_the_screen() {
    start_demo
    press BTab BTab f
    hides Ranking
    shows '◆ seed +● candidate'
    enter /kras
    press w Enter
    shows 'wrote '
    hides '… ╮'
    screen_lacks unlabelled
    # Every label of the screen is in the file, and the file has no other node.
    press w C-u
    enter shown.graphml
    shows 'wrote .*shown.graphml'
    grep -vE '● candidate|miRNA|lncRNA|★ cancer' screen | grep -oE '[◆●○▲△■□★]' | wc -l >count
    same "$(grep -c '<node ' shown.graphml)" "$(cat count)"
    holds subnet.svg '<svg'
}

test_a_filter_names_the_columns_when_it_knows_none() {
    start_demo
    press Tab Tab
    enter 'Fq<0.1'
    shows 'no column "q"; there are rank gene score'
    press Escape K v
    shows 'only not known, not flagged'
    hides '[0-9] ◆'
    press v
    shows '[0-9] ◆'
}

test_a_search_prefers_the_exact_name() {
    printf 'gene1\tgene2\nA\tB\nB\tC\n' >ppi.tsv
    printf 'cancer\tgene\nbreast adenocarcinoma\tA\nbreast cancer\tB\nlung cancer\tC\n' >links.tsv
    start 150 42 'oncowalk --no-builtin ppi.tsv links.tsv'
    shows 'lung cancer'
    enter /lung
    ranks 'cancer: lung cancer'
    press BTab BTab
    enter /breast
    ranks 'cancer: breast cancer'
}

test_help_first_explains_what_is_under_the_cursor() {
    start_demo 80 24
    shows 'aA α round'
    press Tab Down Down Down Down '?'
    shows 'Under the cursor: Parameters'
    shows 'η +eta = '
    shows 'trwr +two-round'
    press Escape Tab '?'
    shows "gene +$(cell "$breast; rank" gene) "
    shows 'standard deviations'
    press Escape
    shows 'Enter follow'
}

test_the_browser_opens_a_folder_and_all_losses_are_shown() {
    mkdir study
    printf 'sample\tgene\nS1\tA\nS2\tB\nS3\t\n' >study/cohort.tsv
    printf 'Some words\nand more of them, too.\n' >study/notes.txt
    start_demo
    press o
    shows 'study/'
    enter /stud
    press Enter
    shows 'cohort.tsv +[0-9]+.bytes'
    press Down Enter
    shows 'loaded 1 file in place of the demo, skipped 1 file, dropped 1 row'
    shows 'Drivers ─ all tumors'
    press 5
    shows "$(oncowalk --no-builtin -c layers study 2>&1 | grep -o 'dropped 1 ([a-z ]*' | tr '(' .)"
    shows 'notes.txt'
    shows 'heat +needs a network'
}

test_a_refused_file_is_settled_by_picking_its_columns() {
    printf 'when\twho\twhat\n1\tS1\tTP53\n2\tS2\tTP53\n3\tS2\tKRAS\n' >odd.tsv
    start 150 42 'oncowalk --no-builtin odd.tsv'
    shows 'Enter on the file shows its columns'
    press Enter
    shows 'who +S1, S2, S2'
    shows 'and Enter loads the file'
    press Down Space Down Space
    shows 'what +gene +TP53'
    press Enter
    shows '▸TP53 +2 '
    press 5
    hides 'Not loaded'
}

test_undo_says_what_it_undid_and_redo_redoes_it() {
    start_demo
    press G
    ranks 'gamma=0.65'
    press u
    shows 'undid.*gamma=0.65'
    ranks 'gamma=0.6 '
    press U
    ranks 'gamma=0.65'
}

test_the_state_outlasts_a_crash_and_a_plain_start_offers_it() {
    start 150 42 "oncowalk --no-builtin $SOURCE/data/demo"
    enter ':cancer melanoma; set gamma=0.35'
    eventually grep -r 'gamma=0.35' state --exclude='*history*'
    kill -KILL "$(program_id)"
    shows 'ended with 137'
    enter 'clear; oncowalk --no-builtin; echo "ended with $?"'
    shows 'O goes back to .*Melanoma'
    # Playing with the demo must not cost the user yesterday's work.
    press Down Enter G
    ranks 'gamma=0.65'
    press q
    shows 'ended with 0'
    enter 'clear; oncowalk --no-builtin; echo "ended with $?"'
    shows 'O goes back to '
    press O
    ranks 'Melanoma .*gamma=0.35'
    press G
    ranks 'gamma=0.4 '
    kill -HUP "$(program_id)"
    shows 'ended with 129'
    enter 'clear; oncowalk --resume'
    shows 'γ .* 0.4 '
}

test_a_saved_script_opens() {
    start_demo
    press G W Enter q
    shows 'ended with 0'
    enter 'clear; oncowalk session.ow'
    shows 'γ .* 0.65 '
    shows '▸◆ Breast cancer'
}

check_each_test_function
finish
