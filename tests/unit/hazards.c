/* Every p of survival, on a study with two sites, two panels and copy number. Its genes and columns are drawn
 * apart from the outcomes, so each is one trial of the null. */
#include <gsl/gsl_cdf.h>
#include <math.h>

#include "analysis/cohort/survival.h"
#include "base/random.h"
#include "tests/support/support.h"

enum { PATIENTS = 200, TRIALS = 1000, COLUMNS = 200, CARRIERS = 3 };

/* The old, and those with lung tumors, die sooner. Half are on the narrow panel, whatever their site. */
static bool is_lung(unsigned patient)
{
    return patient % 2;
}

static bool is_on_narrow_panel(unsigned patient)
{
    return patient % 4 < 2;
}

static double age_of(unsigned patient)
{
    return 40 + patient * 7 % 41;
}

static double hazard_of(unsigned patient)
{
    return (is_lung(patient) ? 3 : 1) * exp((age_of(patient) - 60) / 20);
}

static void write_patients(OwRandom *random)
{
    g_autoptr(GString) text = g_string_new("SAMPLE_ID\tsite\tage\tGENE_PANEL\tOS_MONTHS\tOS_STATUS");
    for (unsigned i = 0; i < PATIENTS; i++) {
        double death = -40 * log1p(-ow_random_real(random)) / hazard_of(i);
        double last_contact = 80 * ow_random_real(random);
        g_string_append_printf(text, "\nT%u\t%s\t%.0f\t%s\t%.0f\t%d", i, is_lung(i) ? "lung" : "skin",
                               age_of(i), is_on_narrow_panel(i) ? "narrow" : "wide",
                               ceil(fmin(death, last_contact)), death < last_contact);
    }
    write_file("study/data_clinical_sample.txt", text->str);
}

/* The columns C0, C1... have the values x, y and z. */
static void write_columns(OwRandom *random, double chance_of_z)
{
    g_autoptr(GString) text = g_string_new("SAMPLE_ID");
    for (unsigned column = 0; column < COLUMNS; column++)
        g_string_append_printf(text, "\tC%u", column);
    for (unsigned i = 0; i < PATIENTS; i++) {
        g_string_append_printf(text, "\nT%u", i);
        for (unsigned column = 0; column < COLUMNS; column++) {
            bool is_z = ow_random_real(random) < chance_of_z;
            g_string_append_printf(text, "\t%c", is_z ? 'z' : "xy"[ow_random_below(random, 2)]);
        }
    }
    write_file("columns.tsv", text->str);
}

/* The chance that a patient carries a gene whose name starts with this letter: Few, Many, or Linked to site
 * and age. */
static double chance_of(char letter, unsigned patient)
{
    if (letter == 'L')
        return (is_lung(patient) ? 0.5 : 0.15) * age_of(patient) / 60;
    return letter == 'F' ? (double)CARRIERS / PATIENTS : 0.35;
}

/* Every second gene is on the narrow panel, and every third is deleted instead of mutated. */
static void write_genes(OwRandom *random)
{
    g_autoptr(GString) mutations =
        g_string_new("Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\n");
    g_autoptr(GString) copies = g_string_new("Hugo_Symbol");
    g_autoptr(GString) narrow = g_string_new("stable_id: narrow\ngene_list:");
    g_autoptr(GString) wide = g_string_new("stable_id: wide\ngene_list:");
    for (unsigned i = 0; i < PATIENTS; i++)
        g_string_append_printf(copies, "\tT%u", i);
    for (unsigned gene = 0; gene < 3 * TRIALS; gene++) {
        char letter = "FML"[gene / TRIALS];
        g_autofree char *name = g_strdup_printf("%c%u", letter, gene % TRIALS);
        g_string_append_printf(wide, "\t%s", name);
        if (gene % 2)
            g_string_append_printf(narrow, "\t%s", name);
        if (gene % 3 == 0)
            g_string_append_printf(copies, "\n%s", name);
        for (unsigned i = 0; i < PATIENTS; i++) {
            bool is_assayed = gene % 2 || !is_on_narrow_panel(i);
            bool carries = is_assayed && ow_random_real(random) < chance_of(letter, i);
            const char *change = carries ? "\t-2" : "\t0";
            if (gene % 3 == 0)
                g_string_append(copies, is_assayed ? change : "\tNA");
            else if (carries)
                g_string_append_printf(mutations, "%s\tT%u\tMissense_Mutation\n", name, i);
        }
    }
    write_file("study/data_mutations.txt", mutations->str);
    write_file("study/data_cna.txt", copies->str);
    write_file("study/data_gene_panel_narrow.txt", narrow->str);
    write_file("study/data_gene_panel_wide.txt", wide->str);
}

static int load_study(void **state)
{
    OwRandom random = ow_random_stream(1, 0);
    write_patients(&random);
    write_genes(&random);
    *state = ow_workspace_new();
    run_commands(*state, "builtin off; load study");
    return 0;
}

static int free_study(void **state)
{
    ow_workspace_free(*state);
    return 0;
}

enum { P, P_COX, P_PROPORTIONAL, P_ALL, TESTS };
typedef struct {
    unsigned trials[TESTS], below_5_in_100[TESTS], below_1_in_1000[TESTS];
} Counts;

/* With a column to `adjust` for, age is adjusted for too. */
static Counts count_calls(OwWorkspace *workspace, char letter, unsigned trials, const char *adjust)
{
    g_autoptr(OwState) loaded = ow_workspace_state(workspace);
    g_autoptr(OwGroup) group = ow_group_everyone(loaded->scene->data->cohort);
    Counts counts = {0};
    for (unsigned trial = 0; trial < trials; trial++) {
        g_autofree char *by = g_strdup_printf("%c%u", letter, trial);
        OwSurvivalQuestion question = {.by = by, .adjust = (const char *[]){adjust, "age", NULL}};
        g_autoptr(OwSurvival) survival = ow_survival_new(group, &question, NULL, NULL);
        if (!survival)
            continue;
        const OwArm *last = &survival->arms[survival->arm_count - 1];
        const double p[TESTS] = {last->p, last->hazard.p, last->hazard.p_proportional, survival->p_all};
        for (size_t test = 0; test < TESTS; test++) {
            counts.trials[test] += !isnan(p[test]);
            counts.below_5_in_100[test] += p[test] < 0.05;
            counts.below_1_in_1000[test] += p[test] < 0.001;
        }
    }
    return counts;
}

/* A count fails if a test that holds its level would give so many, or so few, once in 1,000 studies. */
static void assert_level_holds(Counts counts, size_t test, bool is_reached)
{
    const double unlikely = 0.001;
    unsigned trials = counts.trials[test];
    unsigned calls = counts.below_5_in_100[test];
    unsigned strong_calls = counts.below_1_in_1000[test];
    assert_true(trials >= 150);
    assert_true(calls == 0 || gsl_cdf_binomial_Q(calls - 1, 0.05, trials) > unlikely);
    assert_true(strong_calls == 0 || gsl_cdf_binomial_Q(strong_calls - 1, 0.001, trials) > unlikely);
    assert_true(!is_reached || gsl_cdf_binomial_P(calls, 0.05, trials) > unlikely);
}

static void common_genes_are_called_at_the_stated_rate(void **state)
{
    for (unsigned adjusts = 0; adjusts < 2; adjusts++) {
        Counts counts = count_calls(*state, 'M', TRIALS, adjusts ? "site" : NULL);
        for (size_t test = 0; test < TESTS; test++)
            assert_level_holds(counts, test, true);
    }
}

static void three_carriers_are_called_no_more_often(void **state)
{
    for (unsigned adjusts = 0; adjusts < 2; adjusts++) {
        Counts counts = count_calls(*state, 'F', TRIALS, adjusts ? "site" : NULL);
        assert_level_holds(counts, P, false);
        assert_level_holds(counts, P_ALL, false);
        assert_true(counts.trials[P_COX] == 0);
    }
}

static void the_p_of_all_groups_holds_with_a_rare_one(void **state)
{
    OwRandom random = ow_random_stream(2, 0);
    for (unsigned is_rare = 0; is_rare < 2; is_rare++) {
        write_columns(&random, is_rare ? (double)CARRIERS / PATIENTS : 0.3);
        run_commands(*state, "load columns.tsv");
        for (unsigned adjusts = 0; adjusts < 2; adjusts++)
            assert_level_holds(count_calls(*state, 'C', COLUMNS, adjusts ? "site" : NULL), P_ALL, !is_rare);
        run_commands(*state, "unload columns");
    }
}

static void many_covariates_for_few_events_call_no_more(void **state)
{
    g_autoptr(GString) text = g_string_new("SAMPLE_ID\tstage\n");
    for (unsigned i = 0; i < 60; i++)
        g_string_append_printf(text, "T%u\tstage %c\n", i, 'A' + i % 13);
    write_file("stages.tsv", text->str);
    run_commands(*state, "load stages.tsv");
    assert_level_holds(count_calls(*state, 'M', TRIALS, "stage"), P, false);
}

static void adjusting_removes_what_site_and_age_explain(void **state)
{
    Counts plain = count_calls(*state, 'L', TRIALS, NULL);
    assert_true(plain.below_5_in_100[P] > 0.25 * TRIALS);
    assert_level_holds(count_calls(*state, 'L', TRIALS, "site"), P, true);
    g_autoptr(OwTable) table = run_commands(*state, "survival by=site adjust=age");
    assert_true(cell_of(table, "skin", "p") < 1e-5);
    assert_true(cell_of(table, "skin", "low") < 1 / 3.0 && cell_of(table, "skin", "high") > 1 / 3.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(common_genes_are_called_at_the_stated_rate),
        cmocka_unit_test(three_carriers_are_called_no_more_often),
        cmocka_unit_test(the_p_of_all_groups_holds_with_a_rare_one),
        cmocka_unit_test(many_covariates_for_few_events_call_no_more),
        cmocka_unit_test(adjusting_removes_what_site_and_age_explain),
    };
    enter_scratch_folder();
    return leave_scratch_folder(cmocka_run_group_tests(tests, load_study, free_study));
}
