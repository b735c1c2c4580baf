#!/bin/bash
# What a slider teaches: what moved, against which setting, and whether that is more than noise.
. "$SOURCE/tests/screen/common.sh"

breast='load demo; cancer breast'

test_moves_count_from_before_the_run_of_slider_keys() {
    start_demo 200 50
    press A
    shows '[-+]0\.[0-9]+, within the noise'
    for alpha in 0.2 0.25 0.3; do
        press A
        ranks "alpha=$alpha "
    done
    oncowalk -c "$breast; rank top=all" 2>/dev/null >before.tsv
    oncowalk -c "$breast; set alpha=0.3; rank top=20" 2>/dev/null >after.tsv
    local gene gain
    read -r gene gain < <(awk 'NR == FNR { was[$2] = $1; next } FNR > 1 && was[$2] > $1 { print $2, was[$2] - $1; exit }' \
        before.tsv after.tsv)
    shows " $gene\*? .*▲$gain "
    shows 'against α=0.1 · [0-9]+ of the top 20 stay'
    shows "before +$(auc "$breast; eval scope=seeds")│"
    shows 'Evaluation ─ against α=0.1 '
    shows ' -0\.[0-9]+, beyond the noise'
    press G
    shows 'against α=0.1 γ=0.6 '
    enter ':set delta=0.2'
    shows 'against δ=0.5 '
}

test_why_has_the_shares_before_and_after_and_no_empty_ones() {
    printf 'gene1\tgene2\nA\tB\nB\tC\nC\tD\nD\tE\nA\tX\nE\tD\nF\tE\nG\tF\nH\tG\n' >net.tsv
    start 200 50 'oncowalk --no-builtin net.tsv'
    local set='load net.tsv; seeds A D H=0.01'
    enter ':seeds A D H=0.01'
    ranks '3 seeds'
    press Tab Tab
    enter /B
    shows 'Why ─ B '
    press A A A
    shows "$(share_of_a "$set; set alpha=3; why B") +$(share_of_a "$set; why B") +A ─ B"
    screen_lacks '│[ ▸]+0\.0% +0\.0%| H ─ '
}

share_of_a() {
    oncowalk -c "$1" 2>/dev/null | awk -F '\t' '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        $column["seed"] == "A" { printf "%.0f%%", 100 * $column["share"] }'
}

test_the_curve_names_a_best_value_only_beyond_the_noise() {
    start_demo
    press Tab Down Down Down
    shows 'hardly matters from 0\.[1-6] to 1 '
    press Up
    shows 'hardly matters from 0 to 0\.[6-9] '
    enter ':cancer melanoma'
    shows 'δ hardly matters here'
    shows '^│ [0-9. ]+│[^│]* degree │'
    # The axis spans a tenth at least, and the two values have their own marks.
    same "$(grep -oE '[01]\.[0-9]{2}│' screen | head -2 | tr -d '│' | xargs | awk '{ print ($1 - $2 > 0.099) }')" 1
    shows '^│ [0-9. ]+│.*●'
    shows '^│ [0-9. ]+│.*┃'
    enter ':site COAD; set alpha=0'
    press Home
    shows 'best at α=[0-9.]*[1-9]'
    press Down Down
    shows 'no value clearly beats guessing'
    press End
    shows 'this test leaves evidence out'
    enter ':seeds TP53 KRAS BRAF'
    shows 'evidence acts only with a cohort'
}

test_a_sweep_opens_on_its_best_row_and_enter_uses_it() {
    start_demo 120 35
    local sweep='sweep scope=seeds alpha=1,0.5,0 gamma=0.2,0.8' alpha gamma
    read -r alpha gamma _ < <(oncowalk -c "$breast; $sweep" 2>/dev/null | tail -n +2 | sort -s -k3,3gr)
    enter ":$sweep"
    shows "highest at alpha=$alpha gamma=$gamma: 0\.[0-9]+±"
    shows "Enter uses the row's values"
    press Enter
    ranks "alpha=$alpha gamma=$gamma "
    shows '╭ Ranking'
}

test_a_sweep_of_three_parameters_names_its_best_row() {
    start_demo 120 35
    enter ':sweep scope=seeds alpha=0,1 gamma=0.2,0.8 delta=0.2,0.8'
    shows 'highest at alpha=[01] gamma=0\.[28] delta=0\.[28]: .* of the 7 others'
    shows 'alpha +gamma +delta +auc'
}

test_a_slider_follows_a_drag_which_is_one_step_to_undo() {
    start_demo
    find_text 'σ genes kept'
    mouse press 25 "$row"
    shows ':set sigma=0(\.[0-5]| )'
    mouse drag 30 $((row + 3))
    mouse drag 100 "$row"
    ranks 'sigma=1 '
    mouse release 100 "$row"
    shows 'against σ=0.6 '
    mouse drag 25 "$row"
    press u
    ranks 'sigma=0.6 '
}

test_the_screen_goes_on_after_a_click() {
    start_demo 200 50
    local gene
    gene=$(oncowalk -c "$breast; rank" 2>/dev/null | awk 'NR == 6 { print $2 }')
    click "5  $gene"
    shows "Why ─ $gene "
    shows "%  .*─ $gene "
    # The keys wait for the next event, so only a screen that is still alive can show a finished command.
    enter ':sweep alpha gamma'
    mouse release "$column" "$row"
    shows 'Output ─ sweep|sweep is done'
}

test_damping_and_evidence_are_sliders_and_each_gene_has_its_main_seed() {
    start_demo 200 50
    enter ':site COAD; set damping=2 evidence=0.6'
    ranks 'site: COAD .*damping=2 '
    press b E
    ranks 'damping=1.5 evidence=0.7'
    local rank='load demo; site COAD; set damping=1.5 evidence=0.7; rank z=yes known=no'
    shows " 1  $(cell "$rank" gene)\*? .* $(cell "$rank" via) +$(cell "$rank" via_share | awk '{ printf "%.0f", 100 * $1 }')% "
    press Tab Tab K
    enter /apc
    shows '× [0-9.]+ for its own mutations'
}

check_each_test_function
finish
