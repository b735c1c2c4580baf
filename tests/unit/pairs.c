/* pairs, and the exclusivity of a set of genes. */
#include "analysis/cohort/exclusivity.h"
#include "analysis/cohort/overlap_test.h"
#include "tests/support/study.h"
#include "tests/support/tumors.h"

#define DRIVERS "D0,D1,D2,D3,D4,D5,D6,D7,D8,D9,D10,D11"
#define PASSENGERS "P0,P1,P2,P3,P4,P5,P6,P7,P8,P9,P10,P11"

enum { NULL_COHORTS = 30 };

/* Every way of placing three genes' carriers among six patients, in two strata alike. */
static void the_null_equals_enumeration(G_GNUC_UNUSED void **state)
{
    const uint32_t carriers[] = {2, 4, 3};
    double ways[10] = {0};
    double total = 0;
    for (unsigned all = 0; all < 1U << 18; all++) {
        unsigned a = all & 63;
        unsigned b = all >> 6 & 63;
        unsigned c = all >> 12;
        if (__builtin_popcount(a) == 2 && __builtin_popcount(b) == 4 && __builtin_popcount(c) == 3) {
            ways[9 - __builtin_popcount(a | b | c)]++;
            total++;
        }
    }
    g_auto(OwOverlapNull) null = ow_overlap_null();
    ow_overlap_add_stratum(&null, 6, carriers, 3);
    ow_overlap_add_stratum(&null, 6, carriers, 3);
    double fewer = 0;
    double mean = 0;
    for (unsigned first = 0; first < G_N_ELEMENTS(ways); first++) {
        mean += 2 * first * ways[first] / total;
        for (unsigned second = 0; first + second <= 8; second++)
            fewer += ways[first] * ways[second] / (total * total) / (first + second == 8 ? 2 : 1);
    }
    OwOverlapTails tails = ow_overlap_tails(&null, 8);
    assert_near(tails.fewer, fewer, 1e-12);
    assert_near(tails.more, 1 - fewer, 1e-12);
    assert_near(tails.expected, mean, 1e-12);
}

static double exclusivity_p(OwWorkspace *workspace, const char *list)
{
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    g_autoptr(OwGroup) group = ow_group_everyone(state->scene->data->cohort);
    g_autoptr(OwStrata) strata = ow_strata_new(group);
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    uint32_t genes[2 * DRIVER_GENES];
    for (size_t i = 0; names[i]; i++)
        genes[i] = ow_dataset_find(state->scene->data, OW_GENE, names[i], NULL);
    return ow_exclusivity_p(strata, genes, g_strv_length(names));
}

static void check_null(DriverRate rate, bool two_sites, const char *genes)
{
    unsigned cohorts_with_a_call = 0;
    unsigned exclusive_sets = 0;
    double small = 0;
    for (unsigned seed = 0; seed < NULL_COHORTS; seed++) {
        g_autoptr(OwWorkspace) workspace = load_tumors(rate, two_sites, seed);
        g_autoptr(OwTable) table = run_commands(workspace, "pairs genes=%s", genes);
        cohorts_with_a_call += ow_table_number(table, 0, ow_table_find_column(table, "q")) < 0.05;
        for (size_t row = 0; row < ow_table_rows(table); row++)
            if (ow_table_number(table, row, ow_table_find_column(table, "p")) < 0.05)
                small += 1.0 / (double)(ow_table_rows(table) * NULL_COHORTS);
        exclusive_sets += exclusivity_p(workspace, genes) < 0.05;
    }
    assert_in_range(cohorts_with_a_call, 0, NULL_COHORTS / 10);
    assert_in_range(exclusive_sets, 0, 4);
    assert_near(small, 0.04, 0.02);
}

static double drivers_by_site(unsigned tumor, unsigned driver)
{
    return tumor % 2 == driver % 2 ? 0.5 : 0.05;
}

static void null_cohorts_rarely_have_a_call(G_GNUC_UNUSED void **state)
{
    check_null(NULL, false, PASSENGERS);
    check_null(independent_drivers, false, DRIVERS);
    check_null(independent_drivers, false, DRIVERS "," PASSENGERS);
    check_null(drivers_by_site, true, DRIVERS);
}

/* Each gene is of another segment of copy number. */
static void panels_and_copy_number_give_no_call(G_GNUC_UNUSED void **state)
{
    static const char genes[] = "G0,G1,G2,G3,G4,G5,G8,G12,G16,G20,G40,G60,G64,G80,G100,G116";
    unsigned studies_with_a_call = 0;
    for (unsigned seed = 0; seed < NULL_COHORTS; seed++) {
        g_autoptr(OwWorkspace) workspace = load_study((Study){seed, seed % 3 ? 400 : 30, .left_burden = 3});
        g_autoptr(OwTable) table = run_commands(workspace, "pairs genes=%s", genes);
        studies_with_a_call += count_below(table, "q", 0.05) > 0;
    }
    assert_in_range(studies_with_a_call, 0, NULL_COHORTS / 10);
    g_autoptr(OwWorkspace) planted = load_study((Study){1, 400, .left_burden = 3, .exclusive = true});
    g_autoptr(OwTable) table = run_commands(planted, "pairs genes=%s", genes);
    assert_true(cell_of(table, "exclusive", "q") < 1e-4);
    assert_near(cell_of(table, "G2", "both"), 0, 0);
}

static void pairs_too_rare_to_be_exclusive_cost_nothing(G_GNUC_UNUSED void **state)
{
    OwLeaningTest tests[100] = {
        {0.002, false, {1e-6, 1e-9}}, {0.002, true, {0.5, 1e-9}}, {NAN, true, {0, 0}}};
    for (size_t i = 3; i < G_N_ELEMENTS(tests); i++)
        tests[i] = (OwLeaningTest){0.6, false, {0.6, 0.001}};
    g_autofree double *q = ow_leaning_q(tests, G_N_ELEMENTS(tests));
    assert_near(q[0], 0.002, 1e-12);
    assert_near(q[1], 0.002 * 99, 1e-12);
    assert_true(isnan(q[2]) && q[3] >= 0.6);
}

static void relations_are_found(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tumors(drivers_by_site, false, 1);
    g_autoptr(OwTable) table = run_commands(workspace, "pairs genes=D0,D2,d0");
    assert_int_equal(ow_table_rows(table), 1);
    assert_true(cell_of(table, "co-occurring", "q") < 0.01);
    g_autoptr(OwTable) apart = run_commands(workspace, "pairs genes=D0,D1");
    assert_true(cell_of(apart, "exclusive", "q") < 0.01);
    assert_true(exclusivity_p(workspace, "D0,D1") < 0.01);
    assert_true(exclusivity_p(workspace, "D0,D2,D4") > 0.99);
    assert_true(isnan(exclusivity_p(workspace, "D0")));
    g_autoptr(OwTable) usual = run_commands(workspace, "pairs");
    assert_true(ow_table_number(usual, 0, ow_table_find_column(usual, "q")) < 0.01);
    run_commands(workspace, "plot pairs > pairs.svg");
    g_autofree char *picture = read_file("pairs.svg");
    assert_contains(picture, "<svg");
}

/* Two samples of one patient hold A and B between them, and the second table lacks B. */
static void patients_count_once_and_only_if_assayed(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) wide =
        g_string_new("sample\tA\tB\tC\nTCGA-AA-0000-01\t1\t0\t0\nTCGA-AA-0000-06\t0\t1\t0\n");
    g_autoptr(GString) narrow = g_string_new("sample\tA\tC\tD\n");
    for (unsigned i = 1; i < 12; i++) {
        g_string_append_printf(wide, "TCGA-AA-%04u-01\t%d\t%d\t1\n", i, i<4, i> 8);
        g_string_append_printf(narrow, "TCGA-BB-%04u-01\t1\t%u\t%d\n", i, i % 2, i < 3);
    }
    write_file("wide.tsv", wide->str);
    write_file("narrow.tsv", narrow->str);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table =
        run_commands(workspace, "load wide.tsv narrow.tsv as=sample-gene; pairs genes=A,B");
    assert_near(cell_of(table, "A", "both"), 1, 0);
    assert_near(cell_of(table, "A", "assayed"), 12, 0);
    assert_near(cell_of(table, "A", "patients1"), 4, 0);
    g_autoptr(OwTable) never = run_commands(workspace, "pairs genes=B,D");
    assert_contains(last_notes(), "no p for 1 pair");
    assert_true(isnan(cell_of(never, "B", "p")));
    assert_refused(workspace, "pairs genes=A", "two different genes");
    assert_refused(workspace, "pairs genes=A,B drivers=3", "only one of");
    assert_refused(workspace, "pairs group=D", "choose a group of 10");
}

/* A and B are fused to each other, C and D are deleted at once, and E is mutated in the same tumors. */
static void one_event_is_no_finding(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) mutations = g_string_new("sample\tgene\n");
    g_autoptr(GString) copies = g_string_new("Hugo_Symbol\tS0");
    g_autoptr(GString) fusions = g_string_new("Sample_Id\tSite1_Hugo_Symbol\tSite2_Hugo_Symbol\tSV_Status\n");
    g_autoptr(GString) losses = g_string_new(NULL);
    for (unsigned i = 0; i < 40; i++) {
        g_string_append_printf(mutations, "S%u\t%s\n", i, i < 15 ? "E" : "F");
        g_string_append_printf(fusions, "S%u\t%s\tSOMATIC\n", i, i < 15 ? "A\tB" : "G\tH");
        g_string_append(losses, i < 15 ? "\t-2" : "\t0");
        if (i > 0)
            g_string_append_printf(copies, "\tS%u", i);
    }
    g_string_append_printf(copies, "\nC%s\nD%s\n", losses->str, losses->str);
    write_file("mutations.tsv", mutations->str);
    write_file("data_cna.txt", copies->str);
    write_file("data_sv.txt", fusions->str);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table =
        run_commands(workspace, "load mutations.tsv data_cna.txt data_sv.txt; pairs genes=A,B,C,D,E");
    assert_contains(last_notes(), "alters both genes: A with B, C with D\n");
    assert_true(isnan(cell_of(table, "one event", "q")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_null_equals_enumeration),
        cmocka_unit_test(null_cohorts_rarely_have_a_call),
        cmocka_unit_test(panels_and_copy_number_give_no_call),
        cmocka_unit_test(pairs_too_rare_to_be_exclusive_cost_nothing),
        cmocka_unit_test(relations_are_found),
        cmocka_unit_test(one_event_is_no_finding),
        cmocka_unit_test(patients_count_once_and_only_if_assayed),
    };
    return RUN_TESTS(tests);
}
