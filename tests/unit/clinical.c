/* Clinical tables as they come: several rows for a patient, several files, and many ways to say who died. */
#include "tests/support/reading.h"

/* Loads the cohort and the files whose texts follow, up to NULL. */
static OwWorkspace *load_tables(const char *cohort, ...)
{
    write_file("cohort.tsv", cohort);
    OwWorkspace *workspace = ow_workspace_new();
    g_autoptr(GString) command = g_string_new("builtin off; load cohort.tsv");
    va_list texts;
    va_start(texts, cohort);
    char name[] = "a.tsv";
    for (const char *text = NULL; (text = va_arg(texts, const char *)); name[0]++) {
        write_file(name, text);
        g_string_append_printf(command, " %s", name);
    }
    va_end(texts);
    assert_null(run_commands(workspace, "%s", command->str));
    return workspace;
}

/* Each patient's time, with a plus if it is censored: G's carriers after the others, each by time. */
static void assert_outcomes(OwWorkspace *workspace, const char *options, const char *expected)
{
    g_autoptr(OwTable) steps = run_commands(workspace, "survival by=G rows=times %s", options);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t row = 0; row < ow_table_rows(steps); row++)
        g_string_append_printf(text, "%s%g%s", row ? " " : "", ow_table_number(steps, row, 1),
                               ow_table_number(steps, row, ow_table_find_column(steps, "events")) ? "" : "+");
    assert_string_equal(text->str, expected);
}

static const char FOUR[] = "sample\tgene\nP1\tH\nP2\tH\nP3\tG\nP4\tG\n";
static const char BARCODES[] = "sample\tgene\nTCGA-ZZ-0001-01A\tH\nTCGA-ZZ-0002-01A\tH\nTCGA-ZZ-0003-01A\tG\n"
                               "TCGA-ZZ-0003-06A\tH\n";

static void rows_of_a_patient_are_merged(G_GNUC_UNUSED void **state)
{
    CHECK_SAMPLES(
        {"c", NULL,
         "patient\tvital_status\tdays_to_last_followup\tsex\nP1\tDead\t90\t'--\nP1\tAlive\t80\tNot Reported\n"
         "P1\t[Not Available]\t100.0\tf\nP1\tAlive\t9\tF\n",
         "P1.vital_status=Dead; P1.days_to_last_followup=100.0; P1.sex=F"},
        {"c", NULL, "patient\tos_days\tos_status\nP1\t10\t1\nP1\t20\t0\n",
         "P1.os_days=20; P1.os_status=[Several values]"},
        {"c", NULL, "patient\tvital_status\tdrug\nP1\tDead\ta\nP1\tDead\tb\nP1\tDead\ta\n",
         "P1.vital_status=Dead; P1.drug=[Several values]"},
        {"c", NULL,
         "cases.submitter_id\tdiagnoses.diagnosis_is_primary_disease\tdiagnoses.figo_stage\nP1\tfalse\tI\n"
         "P1\ttrue\tIII\n",
         "P1.diagnoses.diagnosis_is_primary_disease=true; P1.diagnoses.figo_stage=III"},
        {"c", NULL, "patient;ER;os_months\nP1;+;1,5\nP2;-;2\n",
         "P1.ER=+; P2.ER=-; P1.os_months=1.5; P2.os_months=2"},
        {"c", NULL, "Patient Identifier\tSex\nSTRING\tSTRING\n1\t1\nPATIENT_ID\tSEX\nP1\tf\n",
         "P1.Sex=f; line 2: a title; line 3: a title; line 4: a title"});
}

static void stacked_endpoints_are_refused_with_advice_that_works(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tables(FOUR, NULL);
    write_file("adtte.csv", "USUBJID,PARAMCD,AVAL,CNSR\nP1,PFS,1,0\nP2,PFS,2,0\nP3,PFS,3,0\nP4,PFS,4,0\n"
                            "P1,OS,10,0\nP2,OS,20,1\nP3,OS,30,2\nP4,OS,40,0\n");
    assert_refused(workspace, "load adtte.csv", "where=PARAMCD=OS");
    assert_null(run_commands(workspace, "load adtte.csv where=PARAMCD=OS"));
    assert_outcomes(workspace, "", "10 20+ 30+ 40");
    assert_outcomes(workspace, "time=AVAL event=CNSR", "10 20+ 30+ 40");

    /* Only the dead have rows that agree. */
    g_autoptr(OwWorkspace) unnamed =
        load_tables(FOUR,
                    "patient\tof\tos_days\tos_status\n"
                    "P1\ta\t10\t1\nP2\ta\t20\t0\nP3\ta\t30\t0\nP4\ta\t40\t1\nP2\tb\t2\t1\nP3\tb\t3\t1\n",
                    NULL);
    assert_refused(unnamed, "survival by=G", "for 2 samples the rows of the table disagree on os_status");
    assert_null(run_commands(unnamed, "unload a; load a.tsv where=of=a"));
    assert_outcomes(unnamed, "", "10 20+ 30+ 40");
}

static void the_latest_follow_up_counts_across_files(G_GNUC_UNUSED void **state)
{
    const char *first = "patient\tvital_status\tlast_contact_days_to\tdeath_days_to\nP1\tAlive\t5\tNA\n"
                        "P2\tAlive\t20\tNA\nP3\tAlive\t6\tNA\nP4\tDead\tNA\t40\n";
    const char *later = "patient\tvital_status\tlast_contact_days_to\tdeath_days_to\nP1\tDead\tNA\t10\n"
                        "P2\tAlive\t3\tNA\nP3\tAlive\t30\tNA\n";
    g_autoptr(OwWorkspace) workspace = load_tables(FOUR, first, later, NULL);
    assert_contains(last_notes(), "the latest follow-up counts");
    assert_outcomes(workspace, "", "10 20+ 30+ 40");
    g_autoptr(OwWorkspace) turned = load_tables(FOUR, later, first, NULL);
    assert_outcomes(turned, "", "10 20+ 30+ 40");

    g_autoptr(OwWorkspace) gdc =
        load_tables(FOUR,
                    "cases.submitter_id\tdemographic.vital_status\tdemographic.days_to_death\t"
                    "diagnoses.days_to_last_follow_up\n"
                    "P1\tDead\t10\t7\nP2\tAlive\t'--\t'--\nP3\tAlive\t'--\t'--\nP4\tDead\t40\t'--\n",
                    NULL);
    assert_refused(gdc, "survival by=G", "2 of the 2 living have no time");
    write_file("follow_up.tsv", "cases.submitter_id\tfollow_ups.days_to_follow_up\tfollow_ups.submitter_id\n"
                                "P2\t20\ta\nP2\t3\tb\nP2\t'--\tc\nP3\t4\td\nP3\t30\te\n");
    assert_null(run_commands(gdc, "load follow_up.tsv"));
    assert_outcomes(gdc, "", "10 20+ 30+ 40");
}

static void the_icgc_s_living_have_either_time(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tables(
        FOUR,
        "icgc_donor_id\tdonor_vital_status\tdonor_survival_time\tdonor_interval_of_last_followup\n"
        "P1\tdeceased\t10\t5\nP2\talive\t\t20\nP3\talive\t30\t30\nP4\tdeceased\t40\t\n",
        NULL);
    assert_outcomes(workspace, "", "10 20+ 30+ 40");
}

static void the_living_with_a_day_of_death_are_named(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tables(
        FOUR,
        "patient\tvital_status\tdays_to_last_followup\tdays_to_death\nP1\tAlive\t5\t10\nP2\tAlive\t20\t15\n"
        "P3\tAlive\t30\tNA\nP4\tDead\t1\t40\n",
        NULL);
    assert_outcomes(workspace, "", "10 30+ 40");
    assert_contains(last_notes(), "2 who are called alive, such as P2, have a days_to_death");
}

static void survival_never_turns_upside_down(G_GNUC_UNUSED void **state)
{
    /* The heading, a death, a survivor, and the option without which it is refused. */
    static const char *const COLUMNS[][4] = {
        {"os_status", "1", "0", NULL},
        {"alive", "no", "yes", NULL},
        {"outcome", "Died of Other Causes", "Living", NULL},
        {"overall_survival", "0", "1", "event=overall_survival=0"},
        {"vital_status", "0", "1", "event=vital_status=0"},
        {"censored", "FALSE", "TRUE", "event=censored=0"},
        {"status", "gone", "Alive", "event=\"status=gone\""},
        {"os_status", "0:DECEASED", "1:LIVING", NULL},
        {"OS status (1=alive, 0=dead)", "0", "1", NULL},
        {"Censor (alive=0; dead=1)", "1", "0", NULL},
        {"Status (1=dead, 2=alive)", "1", "2", NULL},
        {"Status (no event=1, event=2)", "2", "1", NULL},
        {"os_event", "1", "2", "event=os_event=1"},
        {"vital_status", "2", "1", "event=vital_status=2"},
        {"Death (Y/N)", "Y", "N", NULL},
        {"overall_survival_CNSR", "0", "1", NULL},
        {"Status (0=gone)", "0", "1", "event=\"Status (0=gone)=0\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++) {
        const char *const *column = COLUMNS[i];
        g_autofree char *text =
            g_strdup_printf("patient\toverall_survival_months\t%s\tsex\n"
                            "P1\t10\t%s\tf\nP2\t20\t%s\tf\nP3\t30\t%s\tm\nP4\t40\t%s\tm\n",
                            column[0], column[1], column[2], column[2], column[1]);
        g_autoptr(OwWorkspace) workspace = load_tables(FOUR, text, NULL);
        g_autofree char *named =
            g_strconcat("survival by=G time=overall_survival_months event=\"", column[0], "\"", NULL);
        if (column[3]) {
            assert_refused(workspace, "survival by=G", column[3]);
            assert_refused(workspace, named, column[3]);
        }
        assert_outcomes(workspace, column[3] ? column[3] : "", "10 20+ 30+ 40");
    }
    g_autoptr(OwWorkspace) belied =
        load_tables(FOUR,
                    "patient\ttime\tstatus\tfate\n"
                    "P1\t10\t0\tDead\nP2\t20\t1\tAlive\nP3\t30\t1\tAlive\nP4\t40\t0\tDead\n",
                    NULL);
    assert_refused(belied, "survival by=G", "event=status=0");
    assert_outcomes(belied, "event=status=0", "10 20+ 30+ 40");
    g_autoptr(OwWorkspace) causes =
        load_tables(FOUR,
                    "patient\tdss_days\tdss_status\n"
                    "P1\t10\tDied of Disease\nP2\t20\tDied of Other Causes\nP3\t30\tLiving\n",
                    NULL);
    assert_refused(causes, "survival by=G time=dss_days",
                   "is \"Died of Other Causes\" in dss_status an event?");
    assert_outcomes(causes, "event=\"dss_status=died of disease\"", "10 20+ 30+");
}

static void marks_of_thousands_are_named(G_GNUC_UNUSED void **state)
{
    static const char *const TABLES[] = {
        "patient\tOS.time\tOS\nP1\t2.557\t1\nP2\t830\t0\nP3\t1.2\t1\n",
        "patient\tos_days\tOS\nP1\t2,557\t1\nP2\t830\t0\nP3\t1,200\t1\n",
        "patient;os_days;OS\nP1;2,557;1\nP2;830;0\nP3;1,200;1\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++) {
        g_autoptr(OwWorkspace) workspace = load_tables(FOUR, TABLES[i], NULL);
        assert_refused(workspace, "survival by=G", "seems to divide thousands");
    }
    g_autoptr(OwWorkspace) years =
        load_tables(FOUR, "patient\tOS.time\tOS\nP1\t2.557\t1\nP2\t8\t0\nP3\t1.2\t1\n", NULL);
    assert_outcomes(years, "", "2.557 8+ 1.2");
}

static void hidden_ages_are_numbers(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace =
        load_tables(FOUR, "patient\tage\tsex\nP1\t>89\tf\nP2\t90+\tf\nP3\t89\tm\nP4\t<18\tm\n", NULL);
    g_autoptr(OwTable) oldest = run_commands(workspace, "summary group=\"age>89\"");
    assert_near(cell_of(oldest, "samples", "value"), 2, 0);
    g_autoptr(OwTable) youngest = run_commands(workspace, "summary group=\"age<18\"");
    assert_near(cell_of(youngest, "samples", "value"), 1, 0);
}

static void the_id_column_is_the_one_that_matches(G_GNUC_UNUSED void **state)
{
    static const char *const HEADINGS[] = {"patient_id\tlab name", "sample_id\tlab name", "number\tlab name"};
    for (size_t i = 0; i < G_N_ELEMENTS(HEADINGS); i++) {
        g_autofree char *text = g_strconcat(HEADINGS[i],
                                            "\tos_days\tos_status\na\tP1\t10\tdead\nb\tP2\t20\talive\n"
                                            "c\tP3\t30\talive\nd\tP4\t40\tdead\n",
                                            NULL);
        g_autoptr(OwWorkspace) workspace = load_tables(FOUR, text, NULL);
        assert_outcomes(workspace, "", "10 20+ 30+ 40");
    }
}

static void one_patient_is_one_patient(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) of_children = load_tables(
        "sample\tgene\nTARGET-20-PAAAAA-09A\tH\nTARGET-20-PAAAAA-04A\tH\nTARGET-20-PAAAAB-09A\tG\n",
        "TARGET USI\tVital Status\tOverall Survival Time in "
        "Days\nTARGET-20-PAAAAA\tDead\t10\nTARGET-20-PAAAAB\tAlive\t20\n",
        NULL);
    assert_outcomes(of_children, "", "10 20+");

    g_autoptr(OwWorkspace) by_column = load_tables(
        BARCODES, "sample\tcase_id\tsex\nTCGA-ZZ-0003-01\tuuid-3\tf\n",
        "patient\tos_days\tos_status\nTCGA.ZZ.0001\t10\t1\nTCGA-ZZ-0002-01\t20\t0\ntcga-zz-0003\t30\t0\n",
        NULL);
    assert_contains(last_notes(), "the 4 samples are of 3 patients");
    assert_outcomes(by_column, "", "10 20+ 30+");

    g_autoptr(OwWorkspace) by_r = load_tables(
        "sample\tgene\nP.0000001.T01.IM3\tH\nP-0000001-T02-IM5\tH\nX2.a\tH\nL-3\tG\nL-4\tG\nL.4\tG\n",
        "patient\tos_days\tos_status\nP-0000001\t10\t1\n2-a\t20\t0\nL.3\t30\t0\n", NULL);
    assert_contains(last_notes(), "the 6 samples are of 5 patients");
    assert_outcomes(by_r, "", "10 20+ 30+");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_a_patient_are_merged),
        cmocka_unit_test(stacked_endpoints_are_refused_with_advice_that_works),
        cmocka_unit_test(the_latest_follow_up_counts_across_files),
        cmocka_unit_test(the_icgc_s_living_have_either_time),
        cmocka_unit_test(the_living_with_a_day_of_death_are_named),
        cmocka_unit_test(survival_never_turns_upside_down),
        cmocka_unit_test(marks_of_thousands_are_named),
        cmocka_unit_test(hidden_ages_are_numbers),
        cmocka_unit_test(the_id_column_is_the_one_that_matches),
        cmocka_unit_test(one_patient_is_one_patient),
    };
    return RUN_TESTS(tests);
}
