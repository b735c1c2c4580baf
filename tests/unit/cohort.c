/* The cohort: its roster, patients and panels, and the groups that are taken from it. */
#include "base/random.h"
#include "data/cohort/grouping.h"
#include "tests/support/support.h"

#define MAF_HEADER "Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\tHGVSp_Short\n"

/* P1 has three samples. S5 has only a silent variant, and S9 only a clinical row. */
static OwWorkspace *small_study(void)
{
    write_file("calls.maf", MAF_HEADER "IDH1\tS1\tMissense_Mutation\tp.R132H\n"
                                       "IDH1\tS2\tMissense_Mutation\tp.R132H\n"
                                       "IDH1\tS3\tMissense_Mutation\tp.R132H\n"
                                       "TP53\tS3\tNonsense_Mutation\tp.R196*\n"
                                       "TP53\tS4\tMissense_Mutation\tp.R273C\n"
                                       "IDH1\tS5\tSilent\tp.G105G\n");
    write_file("clinical.tsv", "sample\tpatient\tsite\tstage\tage\n"
                               "S1\tP1\tBrain\tearly\t30\nS2\tP1\tBrain\tlate\t32\nS3\tP1\tBrain\tlate\t35\n"
                               "S4\tP2\tHead & Neck\tlate\t61\nS5\tP3\tBrain\t\t[Not Available]\n"
                               "S9\tP9\tBrain\tearly\t40\n");
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load calls.maf clinical.tsv"));
    return workspace;
}

static const OwCohort *cohort_of(OwWorkspace *workspace)
{
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    return state->scene->data->cohort;
}

static uint32_t gene_named(const OwCohort *cohort, const char *name)
{
    return ow_dataset_find(cohort->data, OW_GENE, name, NULL);
}

static void assert_group(const OwCohort *cohort, const char *text, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OwGroup) group = ow_group_new(cohort, text, &error);
    if (!group) {
        assert_contains(error->message, expected);
        return;
    }
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        if (group->patient_of[sample] != OW_NONE)
            g_string_append_printf(names, " %s", ow_node_name(cohort->data, OW_SAMPLE, sample));
    assert_string_equal(names->str + 1, expected);
    g_autoptr(OwGroup) again = ow_group_new(cohort, group->name, NULL);
    assert_memory_equal(again->patient_of, group->patient_of, cohort->sample_count * sizeof(uint32_t));
}

static void a_sequenced_sample_is_on_the_roster_and_a_clinical_row_is_not(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = small_study();
    g_autoptr(OwTable) sites = run_commands(workspace, "site");
    assert_near(cell_of(sites, "Brain", "samples"), 4, 0);
    assert_near(cell_of(sites, "Brain", "patients"), 2, 0);
}

static void the_samples_of_a_patient_count_once(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = small_study();
    g_autoptr(OwTable) drivers = run_commands(workspace, "drivers top=all");
    assert_near(cell_of(drivers, "IDH1", "tumors"), 1, 0);
    assert_near(cell_of(drivers, "TP53", "tumors"), 2, 0);
    g_autoptr(OwTable) seeds = run_commands(workspace, "reset paper; site Brain; seeds");
    assert_near(cell_of(seeds, "IDH1", "weight"), 0.5, 0);

    g_autoptr(OwGroup) all = ow_group_everyone(cohort_of(workspace));
    g_autoptr(GArray) alterations = g_array_new(false, false, sizeof(OwAlteration));
    ow_group_alterations(all, 0, OW_NONE, alterations);
    assert_int_equal(alterations->len, 2);
    assert_string_equal(ow_variant_of(all->cohort, (OwAlteration *)alterations->data)->change, "R132H");
}

static void a_sample_name_may_hold_its_patient(G_GNUC_UNUSED void **state)
{
    write_file("msk.tsv", "sample\tgene\nP-0000004-T01-IM3\tTP53\nP-0000004-T02-IM5\tTP53\n"
                          "TCGA-A1-A0SB-01\tTP53\nTCGA-A1-A0SB-06\tTP53\nP-1\tTP53\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) sites = run_commands(workspace, "load msk.tsv; site");
    assert_near(cell_of(sites, "all", "samples"), 5, 0);
    assert_near(cell_of(sites, "all", "patients"), 3, 0);
}

static void groups_are_written_one_way(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = small_study();
    static const char *const cases[][2] = {
        {"ALL", "S1 S2 S3 S4 S5"},
        {"brain", "S1 S2 S3 S5"},
        {"Head & Neck", "S4"},
        {"Head & Neck & TP53", "S4"},
        {"TP53 & not Head & Neck", "S1 S2 S3"},
        {"all & site=Head & Neck", "S4"},
        {"stage!=late", "S1"},
        {"altered=TP53", "S1 S2 S3 S4"},
        {"not all", "no tumor is in the group"},
        {"Brain &", "the group has no name"},
        {"late", "S2 S3 S4"},
        {"stage=early,late", "S1 S2 S3 S4"},
        {"not stage=late", "S1"},
        {"age>=35", "S3 S4"},
        {"Brain & age<32", "S1"},
        {"TP53", "S1 S2 S3 S4"},
        {"not IDH1", "S4 S5"},
        {"not IDH1,TP53", "S5"},
        {"early & age>50", "no tumor is in the group"},
        {"stage=IV", "there are early, late"},
        {"stage>1", "stage is no column of numbers"},
        {"grade=2", "the columns are age, patient, site, stage"},
        {"Lung", "the sites Brain, Head & Neck"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_group(cohort_of(workspace), cases[i][0], cases[i][1]);
    g_autoptr(OwTable) picked = run_commands(workspace, "site stage=late; drivers top=all");
    g_autoptr(OwTable) named = run_commands(workspace, "site all; drivers top=all group=stage=late");
    g_autofree char *picked_text = table_text(picked);
    g_autofree char *named_text = table_text(named);
    assert_string_equal(picked_text, named_text);
}

/* Passengers on the first `genes` of 20,000. */
static char *passengers(const char *prefix, unsigned samples, unsigned each, unsigned genes)
{
    GString *text = g_string_new(NULL);
    OwRandom random = ow_random_stream(samples, genes);
    for (unsigned row = 0; row < samples * each; row++)
        g_string_append_printf(text, "G%u\t%s%u\t%s\t\n", ow_random_below(&random, genes), prefix, row / each,
                               row % 4 ? "Missense_Mutation" : "Silent");
    return g_string_free(text, false);
}

static void write_maf(const char *path, const char *rows)
{
    g_autofree char *text = g_strconcat(MAF_HEADER, rows, NULL);
    write_file(path, text);
}

static void a_site_may_have_any_name(G_GNUC_UNUSED void **state)
{
    write_maf("m.maf",
              "NOTCH1\tS1\tMissense_Mutation\t\nPAX5\tS2\tMissense_Mutation\t\nFLT3\tS3\tIn_Frame_Ins\t\n"
              "FLT3\tS4\tIn_Frame_Ins\t\nNOTCH1\tS5\tMissense_Mutation\t\n");
    write_file("c.tsv", "sample\tsite\nS1\tHead & Neck\nS2\tALL\nS3\tAML\nS4\tAML\nS5\tFLT3\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) everyone = run_commands(workspace, "load m.maf c.tsv; drivers top=all");
    assert_near(cell_of(everyone, "FLT3", "tumors"), 2, 0);
    g_autoptr(OwTable) both = run_commands(workspace, "drivers site=\"Head & Neck\" group=NOTCH1");
    assert_near(cell_of(both, "NOTCH1", "tumors"), 1, 0);
    const OwCohort *cohort = cohort_of(workspace);
    assert_group(cohort, "ALL", "S2");
    assert_group(cohort, "all", "S1 S2 S3 S4 S5");
    assert_group(cohort, "FLT3", "S5");
    g_autoptr(OwCondition) carriers = ow_condition_carriers(cohort, (const char *[]){"FLT3", NULL});
    g_autofree char *text = ow_condition_text(carriers);
    assert_group(cohort, text, "S3 S4");
}

static void a_clinical_value_comes_before_an_alias_of_a_gene(G_GNUC_UNUSED void **state)
{
    write_maf("m.maf", "TP53\tS1\tMissense_Mutation\t\nTMEM43\tS2\tMissense_Mutation\t\n"
                       "ERBB2\tS3\tMissense_Mutation\t\n");
    write_file("c.tsv", "sample\tpam50\tcause\nS1\tLumA\tnone\nS2\tHer2\tTP53\nS3\tBasal\tnone\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load m.maf c.tsv"));
    assert_group(cohort_of(workspace), "LumA", "S1");
    assert_group(cohort_of(workspace), "not HER2", "S1 S3");
    assert_group(cohort_of(workspace), "altered=HER2", "S3");
    assert_group(cohort_of(workspace), "p53", "S1");
    assert_group(cohort_of(workspace), "TP53", "S1");
}

static void mafs_are_told_apart_by_their_names(G_GNUC_UNUSED void **state)
{
    write_maf("lung.maf", "KRAS\tL1\tMissense_Mutation\t\nTP53\tL2\tMissense_Mutation\t\n");
    write_maf("colon.maf", "APC\tC1\tMissense_Mutation\t\nKRAS\tC2\tMissense_Mutation\t\n");
    write_maf("indels.maf", "APC\tC1\tFrame_Shift_Del\t\nEGFR\tL1\tIn_Frame_Del\t\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load lung.maf colon.maf"));
    assert_group(cohort_of(workspace), "lung", "L1 L2");
    assert_group(cohort_of(workspace), "file=colon & KRAS", "C2");
    assert_group(cohort_of(workspace), "skin", "one of the files colon, lung");
    assert_null(run_commands(workspace, "load indels.maf"));
    assert_group(cohort_of(workspace), "lung", "no group");
}

static void a_lone_maf_is_told_for_a_panel_or_an_exome(G_GNUC_UNUSED void **state)
{
    static const unsigned cases[][4] = {
        /* samples, variants each, genes, whether it is a panel */
        {40, 6, 300, true},     {2000, 5, 500, true},    {300, 20, 1400, true},    {8, 6, 20000, false},
        {30, 10, 20000, false}, {200, 60, 20000, false}, {300, 400, 20000, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *rows = passengers("S", cases[i][0], cases[i][1], cases[i][2]);
        write_maf("alone.maf", rows);
        g_autoptr(OwWorkspace) workspace = ow_workspace_new();
        assert_null(run_commands(workspace, "load alone.maf"));
        assert_int_equal(cohort_of(workspace)->panels[OW_MUTATION][0]->has != NULL, cases[i][3]);
        assert_int_equal(strstr(last_notes(), "taken for a gene panel") != NULL, cases[i][3]);
    }
}

static void a_gene_counts_only_where_it_was_assayed(G_GNUC_UNUSED void **state)
{
    g_autofree char *wide = passengers("W", 60, 12, 40);
    g_autofree char *narrow = passengers("N", 60, 6, 20);
    g_autofree char *rows = g_strconcat(wide, narrow, NULL);
    write_maf("two.maf", rows);
    g_autoptr(GString) clinical = g_string_new("sample\tsite\tGENE_PANEL\n");
    for (unsigned i = 0; i < 60; i++)
        g_string_append_printf(clinical, "W%u\tLung\tWIDE\nN%u\tColon\tNARROW\n", i, i);
    write_file("panels.tsv", clinical->str);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load two.maf panels.tsv"));
    assert_contains(last_notes(), "NARROW (20 genes), WIDE (40 genes)");

    const OwCohort *cohort = cohort_of(workspace);
    g_autoptr(OwGroup) all = ow_group_everyone(cohort);
    g_autofree uint32_t *assayed = ow_group_assayed_counts(all, OW_ANY_KIND);
    assert_int_equal(assayed[gene_named(cohort, "G3")], 120);
    assert_int_equal(assayed[gene_named(cohort, "G33")], 60);
    g_autoptr(OwGrouping) by_gene = ow_grouping_by(cohort->data, "G33", NULL);
    assert_int_equal(by_gene->patients[0] + by_gene->patients[1], 60);

    write_file("net.tsv", "gene1\tgene2\nG1\tG2\nG2\tG33\nG33\tG34\n");
    g_autoptr(OwTable) contrast = run_commands(workspace, "load net.tsv; contrast Lung Colon top=all");
    assert_true(ow_table_rows(contrast) > 0);
    for (size_t row = 0; row < ow_table_rows(contrast); row++)
        assert_false(ow_table_number(contrast, row, ow_table_find_column(contrast, "q")) < 0.05);
}

static void a_missing_value_is_not_assayed(G_GNUC_UNUSED void **state)
{
    write_file("copies.tsv", "Hugo_Symbol\tS1\tS2\tS3\tS4\nPTEN\t-2\t0\t0\t\nMYC\t2\tNA\tNA\t0\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) seeds = run_commands(workspace, "load copies.tsv; site all weights=frequency; seeds");
    assert_near(cell_of(seeds, "PTEN", "weight"), 0.25, 0);
    assert_near(cell_of(seeds, "MYC", "weight"), 0.5, 0);

    write_file("copies.tsv", "Hugo_Symbol\tS1\tS2\tS3\tS4\nPTEN\t-2\tNA\t-2\tNA\nMYC\t2\tNA\tNA\t2\n");
    g_autoptr(OwTable) sparse = run_commands(workspace, "load copies.tsv; seeds");
    assert_near(cell_of(sparse, "PTEN", "weight"), 0.5, 0);
}

static void each_matrix_adds_its_genes_to_its_own_samples(G_GNUC_UNUSED void **state)
{
    write_file("losses.tsv", "Hugo_Symbol\tS1\tS2\tS3\tS4\tS5\nPTEN\t-2\t0\t0\t0\t0\nRB1\t-2\t-2\t0\t0\t0\n");
    write_file("gains.tsv", "Hugo_Symbol\tS1\tS2\tS3\tS4\tS5\nMYC\t2\t0\t0\t0\tNA\n");
    write_file("first.tsv", "Hugo_Symbol\tT1\tT2\nEGFR\t2\t0\n");
    write_file("second.tsv", "Hugo_Symbol\tT3\tT4\nMET\t2\t0\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load losses.tsv gains.tsv first.tsv second.tsv kind=copy-number"));
    assert_group(cohort_of(workspace), "not MYC", "S2 S3 S4");
    assert_group(cohort_of(workspace), "not RB1", "S3 S4 S5");
    assert_group(cohort_of(workspace), "not EGFR", "T2");
}

static void too_many_patterns_of_missing_values_are_cut_by_name(G_GNUC_UNUSED void **state)
{
    enum { GENES = 12, SAMPLES = 2048 };
    for (unsigned backwards = 0; backwards < 2; backwards++) {
        g_autoptr(GString) rows = g_string_new("sample");
        for (unsigned gene = 0; gene < GENES; gene++)
            g_string_append_printf(rows, "\tG%u", gene);
        for (unsigned row = 0; row < SAMPLES; row++) {
            unsigned sample = backwards ? SAMPLES - 1 - row : row;
            g_string_append_printf(rows, "\nS%04u", sample);
            for (unsigned gene = 0; gene < GENES - 1; gene++)
                g_string_append(rows, sample >> gene & 1 ? "\tNA" : "\t0");
            g_string_append(rows, "\t1");
        }
        write_file("m.tsv", rows->str);
        g_autoptr(OwWorkspace) workspace = ow_workspace_new();
        assert_null(run_commands(workspace, "load m.tsv as=sample-gene"));
        assert_contains(last_notes(), "in 48 samples");
        const OwCohort *cohort = cohort_of(workspace);
        uint32_t gene = ow_dataset_find(cohort->data, OW_GENE, "G0", NULL);
        assert_false(ow_cohort_assayed(cohort, 1, gene, OW_ANY_KIND));
        assert_true(ow_cohort_assayed(cohort, SAMPLES - 1, gene, OW_ANY_KIND));
    }
}

static void a_gene_altered_in_two_ways_is_on_both_panels(G_GNUC_UNUSED void **state)
{
    write_maf("m.maf", "KRAS\tS1\tMissense_Mutation\t\nTP53\tS2\tMissense_Mutation\t\n");
    write_file("gains.tsv", "sample\tgene\nS1\tKRAS\nS2\tMYC\n");
    write_file("c.tsv", "sample\tmutation_panel\tcopy_number_panel\nS1\tA\tB\nS2\tA\tB\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load gains.tsv kind=copy-number; load m.maf c.tsv"));
    assert_contains(last_notes(), "A (2 genes), B (2 genes)");
}

static void an_unknown_value_is_not_the_opposite_of_a_known_one(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = small_study();
    write_file("grades.tsv", "sample\tgrade\nS1\tG2\nS2\tG3\nS3\tUnknown\nS4\tNot Reported\n");
    assert_null(run_commands(workspace, "load grades.tsv"));
    assert_group(cohort_of(workspace), "grade!=G3", "S1");
    assert_group(cohort_of(workspace), "grade=G2,unknown", "S1 S3");
    assert_group(cohort_of(workspace), "grade!=unknown", "S1 S2");
}

static void the_name_of_a_file_changes_nothing(G_GNUC_UNUSED void **state)
{
    g_autofree char *rows = passengers("S", 50, 30, 5000);
    static const char *const names[] = {"calls.maf", "cnv_filtered.maf", "methylation.maf", "data_sv.txt"};
    g_autofree char *expected = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        write_maf(names[i], rows);
        g_autoptr(OwWorkspace) workspace = ow_workspace_new();
        g_autoptr(OwTable) drivers = run_commands(workspace, "load %s; site all; drivers", names[i]);
        assert_int_equal(cohort_of(workspace)->kinds, OW_KIND(OW_MUTATION));
        g_autofree char *text = table_text(drivers);
        if (!expected)
            expected = g_strdup(text);
        assert_string_equal(text, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sequenced_sample_is_on_the_roster_and_a_clinical_row_is_not),
        cmocka_unit_test(the_samples_of_a_patient_count_once),
        cmocka_unit_test(a_sample_name_may_hold_its_patient),
        cmocka_unit_test(groups_are_written_one_way),
        cmocka_unit_test(a_site_may_have_any_name),
        cmocka_unit_test(a_clinical_value_comes_before_an_alias_of_a_gene),
        cmocka_unit_test(mafs_are_told_apart_by_their_names),
        cmocka_unit_test(a_lone_maf_is_told_for_a_panel_or_an_exome),
        cmocka_unit_test(a_gene_counts_only_where_it_was_assayed),
        cmocka_unit_test(a_missing_value_is_not_assayed),
        cmocka_unit_test(each_matrix_adds_its_genes_to_its_own_samples),
        cmocka_unit_test(too_many_patterns_of_missing_values_are_cut_by_name),
        cmocka_unit_test(a_gene_altered_in_two_ways_is_on_both_panels),
        cmocka_unit_test(an_unknown_value_is_not_the_opposite_of_a_known_one),
        cmocka_unit_test(the_name_of_a_file_changes_nothing),
    };
    return RUN_TESTS(tests);
}
