/* survival. The expected figures are those of R's survival 3.5 on the same patients. */
#include <math.h>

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
    g_string_printf(text, "sample\tarm\tsite\tage\tstage\t%s\n", headings);
    for (unsigned i = 0; i < PATIENTS; i++) {
        g_autoptr(GString) rest = g_string_new(died(i) ? dead : living);
        g_autofree char *time = g_strdup_printf("%u", time_of(i));
        g_string_replace(rest, "T", time, 0);
        g_string_append_printf(text, "S%02u\t%c\t%s\t%u\t%s\t%s\n", i, "abc"[i % 3],
                               i % 4 < 2 ? "lung" : "skin", 20 + i,
                               (const char *[]){"I", "II", "III", "II"}[i / 4 % 4], rest->str);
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
    const struct {
        const char *adjust, *arm, *column;
        double value;
    } expected[] = {{"", "a", "events", 14},
                    {"", "a", "median", 10},
                    {"", "b", "median", 11},
                    {"", "a", "hazard_ratio", 1},
                    {"", "a", "p_all", 0.1949785},
                    {"", "b", "p", 0.09577104},
                    {"", "b", "hazard_ratio", 0.4909299},
                    {"", "b", "low", 0.2259575},
                    {"", "b", "high", 1.066626},
                    {"", "b", "p_cox", 0.07232861},
                    {"", "b", "p_proportional", 0.7096218},
                    {"", "c", "hazard_ratio", 0.8275580},
                    {"adjust=burden", "b", "hazard_ratio", 0.4355736},
                    {"adjust=burden", "b", "unadjusted_ratio", 0.4909299},
                    {"adjust=burden", "c", "low", 0.2678180},
                    {"adjust=burden", "c", "high", 1.4277517},
                    {"adjust=site,age,stage", "a", "p_all", 0.182339},
                    {"adjust=site,age,stage", "b", "hazard_ratio", 0.5122300},
                    {"adjust=site,age,stage", "b", "low", 0.2054725},
                    {"adjust=site,age,stage", "b", "p_cox", 0.1511741},
                    {"adjust=site,age,stage", "c", "high", 2.376290},
                    {"adjust=site,age,stage", "c", "p_proportional", 0.1113061}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_autoptr(OwTable) answer = run_commands(workspace, "survival by=arm %s", expected[i].adjust);
        assert_near(cell_of(answer, expected[i].arm, expected[i].column), expected[i].value, 1e-6);
    }
    assert_true(isnan(cell_of(table, "b", "p_all")) && isnan(cell_of(table, "a", "p")));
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

static void what_cannot_be_adjusted_for_gets_a_message(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_with("OS_MONTHS\tOS_STATUS\tlost", "T\t0\tNA", "T\t1\t1T");
    assert_refused(workspace, "survival by=arm adjust=ARM", "cannot also be adjusted for");
    assert_refused(workspace, "survival by=arm adjust=age,weight", "weight");
    assert_refused(workspace, "survival by=arm adjust=age,", "missing beside a comma");
    write_file("names.tsv", "hgnc_id\tsymbol\talias_symbol\tprev_symbol\nHGNC:1\tG1\tSEX\t\n");
    ow_unref(run_commands(workspace, "load names.tsv; survival by=arm adjust=sex"));
    assert_contains(last_notes(), "sex is taken for the gene G1");
    ow_unref(run_commands(workspace, "survival by=arm adjust=lost"));
    assert_contains(last_notes(), "19 with no single value to adjust for");
    g_autoptr(OwTable) twins = run_commands(workspace, "survival by=G2 adjust=G3");
    assert_contains(last_notes(), "\"altered\" cannot be compared");
    assert_true(isnan(cell_of(twins, "altered", "hazard_ratio")) && isnan(cell_of(twins, "altered", "p")));
}

static void a_ratio_that_changes_with_time_is_noted(G_GNUC_UNUSED void **state)
{
    write_cohort();
    g_autoptr(GString) text = g_string_new("sample\tarm\tOS_MONTHS\tOS_STATUS\n");
    /* Half of b die before all of a, and half after. */
    for (unsigned i = 0; i < PATIENTS; i++)
        g_string_append_printf(text, "S%02u\t%c\t%u\t1\n", i, i < 15 || i >= 45 ? 'b' : 'a', i + 1);
    write_file("clinical.tsv", text->str);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table = run_commands(workspace, "load cohort.tsv clinical.tsv; survival by=arm");
    assert_true(cell_of(table, "b", "p_proportional") < 1e-4);
    assert_contains(last_notes(), "seems to change with time");
}

static void an_absurd_time_is_refused(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_with("OS_MONTHS\tOS_STATUS\ttiny", "1e308\t0\t1e-310", "T\t1\t0");
    assert_refused(workspace, "plot survival by=arm > curves.svg", "has 1e+308 in OS_MONTHS");
    assert_null(run_commands(workspace, "plot survival by=arm time=tiny event=OS_STATUS > curves.svg"));
}

static void the_report_adjusts_and_says_so(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_with("OS_MONTHS\tOS_STATUS", "T\t0", "T\t1");
    assert_null(run_commands(workspace, "report > all.html; report site=lung > lung.html"));
    g_autofree char *all = read_file("all.html");
    assert_contains(all, "Survival is adjusted for site, age, stage.");
    g_autoptr(OwTable) table = run_commands(workspace, "survival by=G1 adjust=site,age,stage");
    g_autofree char *ratio = g_strdup_printf(">%.3g", cell_of(table, "altered", "hazard_ratio"));
    assert_contains(strstr(all, "Survival</h2>"), ratio);
    g_autofree char *lung = read_file("lung.html");
    assert_contains(lung, "Survival is adjusted for age, stage.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_equal_those_of_r),
        cmocka_unit_test(the_usual_columns_are_found),
        cmocka_unit_test(genes_and_numbers_divide_patients),
        cmocka_unit_test(those_left_out_are_counted),
        cmocka_unit_test(what_cannot_be_estimated_gets_a_message),
        cmocka_unit_test(what_cannot_be_adjusted_for_gets_a_message),
        cmocka_unit_test(a_ratio_that_changes_with_time_is_noted),
        cmocka_unit_test(the_report_adjusts_and_says_so),
        cmocka_unit_test(an_absurd_time_is_refused),
    };
    return RUN_TESTS(tests);
}
