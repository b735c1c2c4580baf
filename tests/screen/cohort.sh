#!/bin/bash
# The views of a cohort, checked against what the same commands give in batch.
. "$SOURCE/tests/screen/common.sh"

demo=$SOURCE/data/demo
maf="builtin off; load $demo/mutations.tsv"

test_a_maf_alone_opens_on_its_drivers() {
    start 150 42 "oncowalk --no-builtin $demo/mutations.tsv"
    local best
    best=$(cell "$maf; drivers" gene)
    shows '▸◆ All tumors +'"$(cut -f1 "$demo/clinical.tsv" | tail -n +2 | wc -l)"
    shows 'Drivers ─ all tumors'
    shows "▸$best +$(cell "$maf; drivers" tumors) "
    shows 'gene +tumors .* q '
    shows "$best +[0-9]+% [·▁▂▃▄▅▆▇]{30}"
    shows "Variants ─ $best"
    shows "▸$(cell "$maf; pairs" gene1) +$(cell "$maf; pairs" gene2) "
    shows 'A network adds .* :fetch string'
    resize 80 24
    for title in Drivers Variants Oncoplot Pairs; do
        shows "╭ $title"
    done
}

test_variants_follow_the_cursor_and_lead_to_their_carriers() {
    start 150 42 "oncowalk --no-builtin $demo/mutations.tsv"
    shows 'Variants ─ '
    press Tab
    enter /kras
    shows 'Variants ─ KRAS'
    local count change
    read -r count change < <(awk -F '\t' '$2 == "KRAS" && $4 == "Missense" { print $5 }' "$demo/mutations.tsv" |
        sort | uniq -c | sort -rn | sed -n 1p)
    shows "▸$change +$count +missense"
    press Tab Enter
    shows "Carriers +only change=$change"
    press w Enter
    shows "wrote $count rows"
}

test_the_panes_follow_the_group_and_count_patients() {
    {
        printf 'sample\tgene\tsite\tpatient\n'
        printf 'S%s\tTP53\tLUNG\tP%s\n' 1 1 2 1 3 1 4 2
        printf 'S5\tKRAS\tCOLON\tP3\n'
    } >cohort.tsv
    start 150 42 'oncowalk --no-builtin cohort.tsv'
    shows 'All tumors +3 '
    shows 'LUNG +2 '
    press End
    shows 'Drivers ─ LUNG'
    shows '▸TP53 +2 '
    shows '2 of 2 patients altered'
    hides '[│▸ ]KRAS '
}

test_a_picked_tumor_shows_its_own_alterations() {
    start 150 42 "oncowalk --no-builtin $demo/mutations.tsv"
    shows 'All tumors'
    enter /brca-001
    shows 'Tumor ─ BRCA-001'
    shows "$(awk '$1 == "BRCA-001" && $4 == "Missense" { print $2 " +" $5; exit }' "$demo/mutations.tsv")"
    shows 'Drivers ─ BRCA'
}

test_the_oncoplot_leads_to_a_patient() {
    start 150 42 "oncowalk --no-builtin $demo/mutations.tsv"
    shows 'patients altered'
    press Tab Tab Tab Right Enter
    shows 'Cohort › [A-Z]+-[0-9]+$'
    shows 'gene +change +class +is driver'
    press Escape w
    shows 'oncoplot.svg'
    press Enter
    eventually grep '<svg' oncoplot.svg
}

test_a_subnetwork_becomes_the_group_or_the_seeds() {
    start_demo 150 42
    local genes
    genes=$(cell 'load demo; site COAD; subnetworks' genes)
    enter ':site COAD'
    press 3
    shows "▸.* ${genes:0:8}"
    press Tab T
    ranks "site: COAD & $genes \| Cohort"
    press u 3
    shows "▸.* ${genes:0:8}"
    press Space
    ranks "\| $(tr , '\n' <<<"$genes" | wc -l) seeds \| heat"
}

# Two kinds of tumor, each with three genes of its own clique and three passengers.
start_with_subtypes() {
    awk 'BEGIN {
        OFS = "\t"
        print "gene1", "gene2" >"ppi.tsv"
        print "sample", "gene" >"cohort.tsv"
        print "sample", "stage", "OS_MONTHS", "OS_STATUS" >"clinical.tsv"
        for (a = 0; a < 10; a++)
            for (b = 0; b < a; b++)
                if (a % 2 == b % 2)
                    print "G" a, "G" b >"ppi.tsv"
        for (s = 0; s < 120; s++) {
            for (g = 0; g < 3; g++) {
                print "S" s, "G" (s + 2 * g) % 10 >"cohort.tsv"
                print "S" s, "P" 3 * s + g >"cohort.tsv"
            }
            print "S" s, s < 70 ? "early" : "late", 1 + s % 37, s % 3 ? "1:DECEASED" : "0:LIVING" >"clinical.tsv"
        }
    }'
    start 150 42 'oncowalk --no-builtin ppi.tsv cohort.tsv clinical.tsv'
    ranks 'site: all'
    press 4
    shows 'subtype +patients +stability'
}

test_subtypes_and_survival_are_a_key_away() {
    start_with_subtypes
    shows 'Survival ─ subtype'
    press Tab Tab
    enter /stage
    shows 'Survival ─ stage'
    shows 'early +70 '
    shows '100%│⠉'
    press BTab T
    ranks 'site: subtype=1 \| Cohort'
}

test_the_subtypes_shown_are_those_that_survival_compares() {
    start_with_subtypes
    local typed='load cohort.tsv; subtypes k=4 rows=subtypes' last
    shows '▸ *1 +60 +1'
    last=$(oncowalk -c "$typed" 2>/dev/null | awk 'END { print $2 }')
    enter ':subtypes k=4'
    shows 'Output ─ subtypes k=4'
    press 4
    shows "│ +4 +$last +[01][.0-9]* "
    shows 'group +patients'
    eventually rows_of_subtype_4 "$last" 3
    press Tab End T
    ranks 'site: subtype=4 \| Cohort'
    shows "of $last patients altered"
    enter ':site all; label subtype S1=basal S2=basal S3=luminal'
    press 4
    shows 'as the column subtype has them'
    shows 'basal +2 *│'
}

rows_of_subtype_4() {
    terminal capture-pane -p >screen
    same "$(grep -cE "[│▸] *4 +$1 " screen)" "$2"
}

test_subtypes_from_another_seed_are_shown_in_full() {
    start_with_subtypes
    enter ':subtypes k=4 seed=5'
    shows 'Output ─ subtypes k=4'
    press 4
    shows 'as the column subtype has them'
    shows 'subtype +patients +stability'
}

test_a_groups_drivers_are_a_key_away_among_the_candidates() {
    start_demo 150 42
    enter ':site COAD'
    ranks 'site: COAD'
    shows ' 1 +[A-Z]'
    press Tab Tab K
    shows " 1 ◆$(cell 'load demo; site COAD; rank' gene) "
    press v
    hides '[0-9] ◆'
}

test_a_variant_leads_to_its_own_carriers_however_it_is_written() {
    printf 'sample\tgene\tVariant_Classification\tHGVSp_Short\n' >cohort.tsv
    printf 'S%s\tEGFR\t%s\t%s\n' 1 In_Frame_Del 'exon 19 del' 2 In_Frame_Del 'exon 19 del' \
        3 In_Frame_Ins 'exon 20 ins' 4 Missense_Mutation L858R >>cohort.tsv
    start 150 42 'oncowalk --no-builtin cohort.tsv'
    shows '▸exon 19 del +2 '
    press Tab Enter
    shows 'Carriers +only '
    shows 'S2 +exon 19 del'
    screen_lacks 'S[34] '
}

check_each_test_function
finish
