/* survival. The expected figures are those of R's survival 3.5 on the same patients. */
#include <math.h>

#include "analysis/cohort/time_to_event.h"
#include "base/random.h"
#include "tests/support/support.h"

enum { PATIENTS = 60 };

static unsigned time_of(unsigned i)
{
    return 1 + i * 7 % 13 + (i % 3 == 1 ? 3 : 0);
}

static bool died(unsigned i)
{
    return i % 5 != 2 && i % 7 != 0;
}

/* The times have many ties. G1 is altered in those with a burden of 2 or more. */
static void write_cohort(void)
{
    g_autoptr(GString) text = g_string_new("sample\tgene\n");
    for (unsigned i = 0; i < PATIENTS; i++)
        for (unsigned gene = 0; gene <= i * i % 5; gene++)
            g_string_append_printf(text, "S%02u\tG%u\n", i, gene);
    write_file("cohort.tsv", text->str);
}

/* In `living` and `dead`, the rest of a row, T stands for the time. */
static OwWorkspace *load_with(const char *headings, const char *living, const char *dead)
{
    write_cohort();
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "sample\tarm\tsite\tage\t%s\n", headings);
    for (unsigned i = 0; i < PATIENTS; i++) {
        g_autoptr(GString) rest = g_string_new(died(i) ? dead : living);
        g_autofree char *time = g_strdup_printf("%u", time_of(i));
        g_string_replace(rest, "T", time, 0);
        g_string_append_printf(text, "S%02u\t%c\t%s\t%u\t%s\n", i, "abc"[i % 3], i % 4 < 2 ? "lung" : "skin",
                               20 + i, rest->str);
    }
    write_file("clinical.tsv", text->str);
    OwWorkspace *workspace = ow_workspace_new();
    run_commands(workspace, "load cohort.tsv clinical.tsv");
    return workspace;
}

static void figures_equal_those_of_r(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_with("OS_MONTHS\tOS_STATUS", "T\t0:LIVING", "T\t1:DECEASED");
    g_autoptr(OwTable) table = run_commands(workspace, "survival by=arm");
    assert_contains(last_notes(), "times from OS_MONTHS; events from OS_STATUS");
    assert_contains(last_notes(), "chi-squared 3.26973 with 2 degrees");
    const struct {
        const char *arm, *column;
        double value;
    } expected[] = {{"a", "events", 14},
                    {"a", "median", 10},
                    {"b", "median", 11},
                    {"a", "hazard_ratio", 1},
                    {"a", "p", 0.1949785},
                    {"a", "p_within_sites", 0.273121},
                    {"b", "hazard_ratio", 0.4909299},
                    {"b", "low", 0.2259575},
                    {"b", "high", 1.066626},
                    {"b", "p_cox", 0.07232861},
                    {"c", "hazard_ratio", 0.8275580},
                    {"b", "ratio_given_burden", 0.4355736},
                    {"c", "low_given_burden", 0.2678180},
                    {"c", "high_given_burden", 1.4277517}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_near(cell_of(table, expected[i].arm, expected[i].column), expected[i].value, 1e-6);
    g_autoptr(OwTable) steps = run_commands(workspace, "survival by=arm rows=times");
    size_t row = 0;
    while (ow_table_number(steps, row + 1, 1) <= 5)
        row++;
    assert_near(ow_table_number(steps, row, ow_table_find_column(steps, "survival")), 0.686, 5e-4);
    assert_near(ow_table_number(steps, row, ow_table_find_column(steps, "low")), 0.506, 5e-4);
}

static void the_usual_columns_are_found(G_GNUC_UNUSED void **state)
{
    const char *const layouts[][4] = {
        {"OS\tOS.time\tPFI\tPFI.time", "0\tT\t1\t1", "1\tT\t0\t1", ""},
        {"days_to_last_followup\tOverall_Survival_Status", "T\t0", "T\t1", ""},
        {"vital_status\tdays_to_death\tdays_to_last_follow_up", "Alive\t'--\tT", "Dead\tT\t0", ""},
        {"demographic.vital_status\tdemographic.days_to_death\tdiagnoses.days_to_last_follow_up",
         "Alive\t\tT", "Dead\tT\t", ""},
        {"days_to_death\tdays_to_last_followup", "NA\tT", "T\t1", ""},
        {"time\tstatus", "T\t1", "T\t2", ""},
        {"OS_MONTHS\tOS_STATUS\tPFS_MONTHS\tPFS_STATUS", "1\t1\tT\t0:CENSORED", "1\t0\tT\t1:x",
         "time=pfs_months"},
        {"OS\tOS.time\tPFI\tPFI.time", "1\t1\t0\tT", "0\t1\t1\tT", "event=PFI"},
        {"x\ty\tz", "\tT\tno", "T\t\tyes", "time=x,y event=z"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autoptr(OwWorkspace) workspace = load_with(layouts[i][0], layouts[i][1], layouts[i][2]);
        g_autoptr(OwTable) table = run_commands(workspace, "survival by=arm %s", layouts[i][3]);
        assert_near(cell_of(table, "b", "hazard_ratio"), 0.4909299, 1e-6);
    }
}

static void genes_and_numbers_divide_patients(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_with("OS_MONTHS\tOS_STATUS", "T\t0", "T\t1");
    g_autoptr(OwTable) genes = run_commands(workspace, "survival by=G1,G4");
    assert_string_equal(ow_table_text(genes, 0, 0, NULL), "wild type");
    assert_near(cell_of(genes, "altered", "patients"), 48, 0);
    g_autoptr(OwTable) median = run_commands(workspace, "survival by=age");
    assert_contains(last_notes(), "age is split at its median, 49.5");
    assert_near(cell_of(median, "age>49.5", "patients"), 30, 0);
    g_autoptr(OwTable) cut = run_commands(workspace, "survival by=age cut=30");
    assert_near(cell_of(cut, "age<=30", "patients"), 11, 0);
    g_autoptr(OwTable) turned = run_commands(workspace, "survival by=arm reference=B");
    assert_near(cell_of(turned, "a", "hazard_ratio"), 1 / 0.4909299, 1e-5);
    run_commands(workspace, "plot survival by=arm > curves.svg");
    g_autofree char *picture = read_file("curves.svg");
    assert_contains(picture, "<svg");
}

static void those_left_out_are_counted(G_GNUC_UNUSED void **state)
{
    write_file("cohort.tsv",
               "sample\tgene\nA1\tG\nA2\tG\nB1\tG\nB2\tG\nC\tG\nD\tG\nE\tG\nF\tG\nH\tG\nI\tG\n");
    write_file(
        "clinical.tsv",
        "sample\tpatient\tarm\tos_days\tos_status\n"
        "A1\tA\tx\t5\t1\nA2\tA\ty\t5\t1\nB1\tB\tx\t4\t1\nB2\tB\tx\t4\t1\nC\tC\ty\t-1\t0\n"
        "D\tD\ty\t3\tNot Reported\nE\tE\tUnknown\t3\t1\nF\tF\ty\t6\t1\nH\tH\tx\t7\t1\nI\tI\ty\t2\t1\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table = run_commands(workspace, "load cohort.tsv clinical.tsv; survival by=arm");
    assert_contains(last_notes(),
                    "4 patients compared, 4 left out: 1 with no time or no outcome, 1 with a negative "
                    "time, 1 with no value of arm, 1 whose samples differ in arm");
    /* The curve rests at a half from 4 to 7. */
    assert_near(cell_of(table, "x", "median"), 5.5, 0);
}

static void what_cannot_be_estimated_gets_a_message(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace =
        load_with("t\te\tnever\tfate\todd\tearly", "T\t0\t0\tcured\t0\t1T0", "T\t1\t0\tlost\t3\tT");
    assert_refused(workspace, "survival by=arm", "no column of survival times");
    assert_refused(workspace, "survival time=t event=e", "say what divides");
    assert_refused(workspace, "survival by=arm time=t", "give event=COLUMN");
    assert_refused(workspace, "survival by=arm time=t event=never", "no events among the 60");
    assert_refused(workspace, "survival by=arm time=t event=odd", "event=\"odd=3\"");
    assert_refused(workspace, "survival by=G0 time=t event=e", "in one group");
    assert_refused(workspace, "survival by=arm time=t event=e cut=1", "arm is none");
    assert_refused(workspace, "survival by=arm time=t event=e reference=d", "there are a, b");
    g_autoptr(OwTable) eventless = run_commands(workspace, "survival by=fate time=t event=e reference=lost");
    assert_contains(last_notes(), "\"cured\" has no events");
    assert_true(isnan(cell_of(eventless, "cured", "hazard_ratio")));

    g_autoptr(OwWorkspace) apart = load_with("time\tevent\tfate", "1T0\t1\tlate", "T\t1\tearly");
    g_autoptr(OwTable) table = run_commands(apart, "survival by=fate");
    assert_contains(last_notes(), "does not converge");
    assert_true(isnan(cell_of(table, "late", "hazard_ratio")));
    assert_true(cell_of(table, "late", "p") < 1e-6);
}

static void the_tests_hold_their_level(G_GNUC_UNUSED void **state)
{
    enum { RUNS = 2000, COUNT = 80 };
    OwRandom random = ow_random_stream(1, 0);
    double rejected[3] = {0};
    for (unsigned run = 0; run < RUNS; run++) {
        OwOutcome outcomes[COUNT];
        for (unsigned i = 0; i < COUNT; i++)
            outcomes[i] = (OwOutcome){.time = ow_random_below(&random, 40),
                                      .event = ow_random_real(&random) < 0.7,
                                      .arm = i % 2,
                                      .covariate = ow_random_real(&random)};
        ow_outcomes_sort(outcomes, COUNT);
        rejected[2] += ow_log_rank(outcomes, COUNT, 2, 1).p < 0.05;
        for (unsigned adjusted = 0; adjusted < 2; adjusted++) {
            OwHazardRatio ratios[2];
            assert_true(ow_cox(outcomes, COUNT, 2, adjusted, ratios));
            rejected[adjusted] += ratios[1].p < 0.05;
        }
    }
    for (size_t test = 0; test < G_N_ELEMENTS(rejected); test++)
        assert_near(rejected[test] / RUNS, 0.05, 0.015);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_equal_those_of_r),
        cmocka_unit_test(the_usual_columns_are_found),
        cmocka_unit_test(genes_and_numbers_divide_patients),
        cmocka_unit_test(those_left_out_are_counted),
        cmocka_unit_test(what_cannot_be_estimated_gets_a_message),
        cmocka_unit_test(the_tests_hold_their_level),
    };
    return RUN_TESTS(tests);
}
