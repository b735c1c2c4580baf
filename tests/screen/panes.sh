#!/bin/bash
# Each pane of the explorer, checked against what the same commands give in batch.
. "$SOURCE/tests/screen/common.sh"

breast='load demo; cancer breast'

test_starts_on_the_labelled_demo_with_nothing_to_undo() {
    start 80 24 'oncowalk --no-builtin'
    shows 'model-labelled teaching set with simulated tumors, not for research'
    ranks 'cancer: '
    press u
    shows 'nothing to undo'
}

test_sliders_move_the_ranking_and_the_auc_is_that_of_eval() {
    start_demo
    press A A G d S
    local set="$breast; set alpha=0.2 gamma=0.65 delta=0.45 sigma=0.65"
    ranks 'alpha=0.2 gamma=0.65 delta=0.45 sigma=0.65'
    shows " 1 +$(cell "$set; rank" gene) "
    shows 'AUC +the seeds│all cancers'
    shows "trwr +$(auc "$set; eval scope=seeds")│ +$(auc "$set; eval") "
    shows "as the paper tests *│ +$(printf %.2f "$(cell "$set; eval hold=link" auc)")"
    shows "degree +$(auc "$set; model degree; eval scope=seeds")│ +0\.[0-9]+±"
    shows "in top 1% .*│ *$(cell "$set; eval" top1) of $(cell "$set; eval" cases) "
    shows '[▲▼][0-9]'
    press r
    ranks 'alpha=0.1 gamma=0.6 '
    press u
    ranks 'alpha=0.2 '
}

test_too_few_seeds_have_no_auc_and_say_so() {
    start_demo
    enter ':sample LUAD-003; seeds TP53'
    shows 'too few seeds'
    shows "heat +–│ +$(auc 'load demo; eval task=tumors') "
}

test_the_sliders_mark_the_papers_values() {
    start_demo
    shows "α .*●─+┃─* +0.1 "
    shows "┃ paper's 0.9 "
    enter ':reset paper'
    shows "α [^┃]*●─* +0.9 "
}

test_a_sample_has_the_sliders_of_heat_and_a_plain_verdict() {
    start_demo
    enter '/luad-003'
    ranks 'sample: LUAD-003 \| heat'
    press A M M g
    ranks 'alpha=1.5 M=8 gamma=0.8 '
    local set='load demo; sample LUAD-003; set alpha=1.5 M=8 gamma=0.8'
    shows "heat +$(auc "$set; eval scope=seeds")│ +$(auc "$set; eval") "
    shows 'all tumors: [a-z]+ beats heat'
    press d
    shows 'heat has no slider on d'
    screen_lacks ensemble
}

test_the_parameters_pane_adjusts_types_and_draws_the_auc() {
    start_demo
    press Tab Down Right
    ranks 'gamma=0.65'
    shows "paper's 0.6 "
    shows 'AUC by γ'
    press Enter
    enter 7
    shows 'gamma.*0.01 to 1'
    press Enter
    enter 0.33
    ranks 'gamma=0.33'
    press Left x Enter
    shows 'Output.*sweep scope=seeds gamma'
    shows '╰0.01─+ gamma ─+1'
    enter ':sweep alpha=0:1:0.5 sigma=0.5,1'
    shows 'sigma by alpha'
}

test_previews_are_taken_back_by_esc_and_undone_in_one_step() {
    start_demo
    press Down Down
    ranks 'Chronic myeloid'
    press Escape
    ranks 'Breast cancer'
    type_text /melan
    ranks 'Melanoma'
    press C-u
    enter glioblas
    ranks 'Glioblastoma'
    press u
    ranks 'Breast cancer'
}

test_the_ranking_searches_filters_sorts_and_changes_layer() {
    start_demo
    press Tab Tab
    enter /atr
    ranks '\| ATR( |$)'
    press n
    ranks '\| ATRX'
    enter 'Fbrca known'
    shows 'no match'
    press K
    shows '◆BRCA1 '
    press Left '>' '>'
    shows 'gene↑'
    ranks '\| BRCA2'
    press Escape
    hides 'only brca'
    press '<' K L
    shows " 1 +$(first_row "$breast; rank layer=mirna" 2) "
    press End
    shows ' · row ([0-9]+) of \1 '
}

test_space_adds_and_drops_a_seed() {
    start_demo
    enter ':seeds TP53 KRAS'
    ranks '2 seeds'
    press Tab Tab Space
    ranks '3 seeds'
    press K
    enter /kras
    ranks '\| KRAS'
    press Space
    ranks '2 seeds'
    enter ':save seeds.ow'
    eventually grep '^seeds .*TP53' seeds.ow
    exits 1 grep KRAS seeds.ow
}

test_a_search_adds_to_a_list_whatever_it_passed_on_the_way() {
    start_demo
    enter ':seeds TP53 KRAS'
    shows 'Space adds or drops'
    type_text /brca
    ranks 'site: BRCA'
    enter 1
    ranks '\| 3 seeds'
}

test_a_pin_is_compared_with() {
    start_demo
    press p
    shows 'against the pin · 20 of the top 20 stay'
    enter ':set alpha=1'
    shows 'against the pin · 1?[0-9] of the top 20'
    shows "pinned +$(auc "$breast; eval scope=seeds")│ +$(auc "$breast; eval") "
    shows '[-+]0\.[0-9]+, (within|beyond) the noise'
    press p
    hides 'against the pin'
}

test_the_subnetwork_shares_the_selection_and_zooms() {
    start_demo
    local best
    best=$(first_row "$breast; rank" 2)
    shows "●$best|$best●"
    shows '◆ seed +● candidate'
    press BTab BTab f
    hides 'Ranking'
    shows 'Subnetwork ─ top [1-9][0-9]'
    press j
    ranks "\| $(oncowalk -c "$breast; rank" 2>/dev/null | awk 'NR == 3 { print $2 }')"
    press + + + Left Down
    shows 'zoom 3.4'
    shows 'out of sight'
    press 0 Escape
    hides 'zoom 3.4'
    shows "▸ +2 +$(selected) "
}

test_why_follows_the_cursor_and_z_fills_in() {
    start_demo 200 50
    press Tab Tab
    enter /pten
    shows 'Why ─ PTEN'
    shows "$(cell "$breast; why PTEN" share | awk '{ printf "%.*f%%", ($1 < 0.0995), 100 * $1 }') .* $(cell "$breast; why PTEN" seed)"
    screen_lacks 'itself|[0-9] other seeds'
    shows '↓ [0-9]+ more, with [0-9]+% in all'
    press Right Right Right '>'
    shows 'z↓'
    ranks "\| $(first_row "$breast; rank z=yes sort=z" 2)( |\$)"
}

test_gene_sets_follow_the_seeds() {
    start_demo
    press 3
    enter ':seeds BRCA1 BRCA2 PALB2'
    shows "▸$(first_row 'load demo; seeds BRCA1 BRCA2 PALB2; enrich' 1 | cut -c -12)"
}

test_drivers_follow_the_site() {
    start_demo
    press 2 Right Down
    for site in COAD GBM; do
        press Down
        ranks "site: $site"
        shows "Drivers ─ $site"
        shows "Variants ─ $(cell "load demo; drivers site=$site" gene) "
    done
    press 3
    shows "▸$(cell 'load demo; pathways site=GBM' set | cut -c -12)"
    press C
    enter BRCA
    shows 'Output ─ contrast GBM BRCA'
}

test_the_evaluation_has_both_curves() {
    start_demo
    press BTab
    shows '─ ROC(, seeds)? ─'
    press Right Right
    shows ' (precision, all|PR) ─*1 '
    press Enter
    shows 'model +hold +auc'
}

test_the_data_view_switches_networks_and_says_what_is_missing() {
    printf 'gene1\tgene2\tone\ttwo\nA\tB\t0.9\t0\nB\tC\t0.5\t0.7\nC\tD\t0\t0.8\n' >channels.tsv
    printf 'sample\tgene\nS1\tC\nS2\tD\n' >cohort.tsv
    start 150 42 'oncowalk --no-builtin channels.tsv'
    press 5
    shows '\[✓\]  one'
    shows 'heat +no '
    shows '3 rows'
    press Space
    shows '\[ \]  one'
    type_text oocoh
    press Tab Enter Escape
    shows 'heat +ready'
    ranks 'site: all'
    enter /cohort
    press x
    shows 'heat +no '
}

test_files_whose_names_do_not_match_say_so() {
    printf 'gene1\tgene2\n9606.ENSP00000269305\t9606.ENSP00000256078\n' >string.tsv
    printf 'sample\tgene\nS1\tTP53\nS2\tKRAS\n' >cohort.tsv
    start 150 42
    enter ':load string.tsv'
    shows 'in place of the built-in tumors'
    shows 'No seeds yet'
    enter ':load cohort.tsv'
    shows '│ .*none of its 2 genes'
    press 5
    shows '– names +cohort: none'
}

test_the_nodes_of_a_project_can_be_picked() {
    printf 'A\tB\nB\tC\n' >routes.tsv
    echo A >seeds.txt
    printf 'seed: seeds.txt\nmultiplex:\n  town:\n    layers:\n      - routes.tsv\n' >config.yml
    start 150 42 'oncowalk --no-builtin config.yml'
    shows '▸◆ A +town'
    press Down Space
    ranks '2 seeds \| rwrmh'
}

test_an_error_is_not_hidden_by_the_prompt() {
    start_demo
    # In one piece, so that the second prompt is open before the first command has failed.
    press :cancer Space breest Enter :rank
    shows '^ :rank'
    shows 'did you mean'
}

test_the_model_picker() {
    start_demo
    press c
    enter /rwrh
    press Enter
    ranks '\| rwrh '
    shows 'Parameters.*rwrh'
}

test_the_comparison_is_that_of_compare() {
    start_demo
    press c
    shows "$(cell "$breast; compare" model) .* $(printf %.3f "$(cell "$breast; compare" auc)") "
}

test_a_slow_comparison_fills_in_row_by_row() {
    awk 'BEGIN {
        srand(1)
        print "gene1\tgene2" >"ppi.tsv"
        print "sample\tgene" >"cohort.tsv"
        for (i = 0; i < 60000; i++) {
            print "G" int(6000 * rand()) "\tG" int(6000 * rand()) >"ppi.tsv"
            print "S" int(3000 * rand()) "\tG" int(6000 * rand()) >"cohort.tsv"
        }
    }'
    start 150 42 'oncowalk --no-builtin ppi.tsv cohort.tsv'
    ranks 'site: all'
    enter ':compare'
    shows 'Output ─ \(unfinished\) compare'
    shows '▸heat +0\.[0-9]+'
}

test_the_prompt_edits_completes_and_remembers() {
    start_demo
    type_text ':se'
    press Tab
    shows 'seeds +set|│ set '
    type_text 't gama=0.2'
    press Left Left Left Left Left m Enter
    ranks 'gamma=0.2 '
    press r : C-r
    type_text gam
    shows 'reverse-i-search.*set gamma=0.2'
    press C-c : Enter A
    ranks 'alpha=0.15 gamma=0.6 '
    press : Up Enter
    ranks 'gamma=0.2 '
    enter ':cancer breest'
    shows 'did you mean'
}

test_tables_and_help_scroll() {
    start_demo 80 24
    enter ':rank top=all'
    shows 'rank +gene +score'
    press End
    shows ' ([0-9]+) of \1 '
    press q '?'
    shows 'Under the cursor'
    enter /undo
    press End
    shows 'help +'
    hides 'Under the cursor'
    press q
    shows 'Subnetwork'
}

test_a_table_says_when_its_state_has_passed() {
    start_demo
    enter ':set alpha=0.5; rank'
    shows 'Output ─ set alpha=0.5; rank'
    press a
    shows 'Output ─ \(of an earlier state\) set'
    enter ':tune alpha'
    shows 'Output ─ tune alpha'
}

test_writing_twice_keeps_the_first_file() {
    start_demo
    press w Enter
    shows 'wrote'
    press a w
    shows 'to: ranking-2.tsv'
}

test_a_saved_script_gives_the_same_ranking_in_batch() {
    start_demo
    press Down Down Enter a a G 5
    shows '\[✓\]  ppi'
    enter /ppi
    press Space 1 s u d
    ranks 'delta=0.45'
    press w Enter W Enter q
    shows 'ended with 0'
    oncowalk -c 'source session.ow; rank top=all' >batch.tsv
    same "$(cut -f-3 ranking.tsv)" "$(cut -f-3 batch.tsv)"
    holds session.ow 'delta=0.45'
    holds session.ow 'use coexpression pathway'
}

test_the_comparison_follows_the_task() {
    start_demo
    enter ':model frequency'
    press c
    shows 'rwrh +gene +0\.'
    enter ':site COAD'
    shows "heat +$(printf %.3f "$(cell 'load demo; eval task=tumors' auc)") "
}

check_each_test_function
finish
