/* subtypes, the column that it makes, and the matrix of profiles. */
#include "analysis/subtypes/k_means.h"
#include "base/parallel.h"
#include "tests/support/tumors.h"

static double three_subtypes(unsigned tumor, unsigned driver)
{
    return tumor % 3 == driver % 3 ? 0.7 : 0.03;
}

/* The share of the tumors that are with most others of their planted subtype. */
static double share_recovered(const OwTable *table)
{
    unsigned counts[3][OW_MOST_CLUSTERS + 1] = {0};
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        uint64_t tumor = g_ascii_strtoull(ow_table_text(table, row, 0, NULL) + 1, NULL, 10);
        counts[tumor % 3][(size_t)ow_table_number(table, row, 1)]++;
    }
    double recovered = 0;
    for (size_t subtype = 1; subtype <= 3; subtype++)
        recovered += MAX(counts[0][subtype], MAX(counts[1][subtype], counts[2][subtype]));
    return recovered / TUMORS;
}

static void planted_subtypes_are_found(G_GNUC_UNUSED void **state)
{
    for (unsigned seed = 0; seed < 10; seed++) {
        g_autoptr(OwWorkspace) workspace = load_tumors(three_subtypes, false, seed);
        g_autoptr(OwTable) summary = run_commands(workspace, "subtypes rows=subtypes keep=no");
        assert_int_equal(ow_table_rows(summary), 3);
        for (size_t row = 0; row < 3; row++) {
            assert_true(ow_table_number(summary, row, ow_table_find_column(summary, "stability")) > 0.9);
            assert_true(ow_table_number(summary, row, ow_table_find_column(summary, "burden_only")) < 0.1);
            g_auto(GStrv) genes = g_strsplit(
                ow_table_text(summary, row, ow_table_find_column(summary, "genes"), NULL), ",", -1);
            assert_int_equal(g_strv_length(genes), DRIVER_GENES / 3);
            for (char **gene = genes; *gene; gene++)
                assert_int_equal(**gene, 'D');
        }
        g_autoptr(OwTable) table = run_commands(workspace, "subtypes");
        assert_true(share_recovered(table) > 0.93);
    }
}

static void null_cohorts_have_none(G_GNUC_UNUSED void **state)
{
    for (unsigned seed = 0; seed < 10; seed++) {
        g_autoptr(OwWorkspace) workspace = load_tumors(seed % 2 ? independent_drivers : NULL, false, seed);
        g_autoptr(OwTable) table = run_commands(workspace, "subtypes rows=subtypes");
        assert_contains(last_notes(), "no stable subtypes");
        assert_int_equal(ow_table_rows(table), 1);
        assert_refused(workspace, "site subtype=1", "no sample has a subtype");
    }
    g_autoptr(OwWorkspace) workspace = load_tumors(NULL, false, 0);
    g_autoptr(OwTable) forced = run_commands(workspace, "subtypes k=2 rows=subtypes");
    assert_contains(last_notes(), "no stable subtypes at this k");
    assert_true(ow_table_number(forced, 0, ow_table_find_column(forced, "burden_only")) > 0.5);
    assert_refused(workspace, "subtypes group=P300", "too few tumors");
}

static char *text_of(OwWorkspace *workspace, const char *commands)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s", commands);
    return table_text(table);
}

static void threads_and_a_given_k_change_nothing(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tumors(three_subtypes, false, 1);
    ow_set_threads(1);
    g_autofree char *chosen = text_of(workspace, "subtypes");
    ow_set_threads(3);
    g_autofree char *given = text_of(workspace, "subtypes k=3");
    assert_string_equal(chosen, given);
}

static void the_column_is_kept_and_replaced(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tumors(three_subtypes, false, 1);
    write_file("clinical.tsv", "sample\tSUBTYPE\tsex\nT1\tbasal\tf\nT2\tluminal\tf\n");
    g_autofree char *first =
        text_of(workspace, "load clinical.tsv; subtypes > table.tsv; pairs group=subtype=3; save s.ow");
    assert_contains(last_notes(), "now called loaded_subtype");
    run_commands(workspace, "site loaded_subtype=basal; site all");
    g_free(text_of(workspace, "subtypes k=2"));
    assert_refused(workspace, "site subtype=3", "there are 1");
    g_autofree char *undone = text_of(workspace, "undo; pairs group=subtype=3");
    assert_string_equal(first, undone);
    g_free(text_of(workspace, "subtypes k=2 group=subtype=1"));
    assert_contains(last_notes(), "stays as it was");

    g_autoptr(OwWorkspace) later = ow_workspace_new();
    g_autofree char *restored = text_of(later, "source s.ow; pairs group=subtype=3");
    assert_string_equal(first, restored);
    assert_refused(later, "label kind T1", "not SAMPLE=VALUE");
    assert_refused(later, "label T1=a T2=b", "name the column first");
}

static void the_matrix_is_what_is_clustered(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tumors(three_subtypes, false, 1);
    g_autoptr(OwTable) matrix = run_commands(workspace, "matrix");
    g_autoptr(OwTable) subtypes = run_commands(workspace, "subtypes");
    size_t width = ow_table_columns(matrix) - 1;
    g_autofree float *values = g_new(float, width *TUMORS);
    for (size_t i = 0; i < width * TUMORS; i++)
        values[i] = (float)ow_table_number(matrix, i / width, 1 + i % width);
    uint8_t clusters[TUMORS];
    OwRandom random = ow_random_stream(2, 0);
    ow_k_means(&(OwPoints){values, TUMORS, width}, 3, 10, &random, clusters);
    for (size_t row = 1; row < TUMORS; row++)
        assert_int_equal(clusters[row] == clusters[row - 1],
                         ow_table_number(subtypes, row, 1) == ow_table_number(subtypes, row - 1, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_subtypes_are_found),
        cmocka_unit_test(null_cohorts_have_none),
        cmocka_unit_test(threads_and_a_given_k_change_nothing),
        cmocka_unit_test(the_column_is_kept_and_replaced),
        cmocka_unit_test(the_matrix_is_what_is_clustered),
    };
    return RUN_TESTS(tests);
}
