/* subtypes, the column that it makes, and the matrix of profiles. */
#include "analysis/subtypes/k_means.h"
#include "base/parallel.h"
#include "tests/support/panel_study.h"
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
    for (unsigned seed = 0; seed < 5; seed++) {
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
    for (unsigned seed = 0; seed < 5; seed++) {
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
    assert_refused(workspace, "subtypes group=P300", "choose a group of 20");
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
    g_free(text_of(workspace, "contrast 1 2 by=subtype"));
    assert_contains(last_notes(), "p and q are too small");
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

static void each_row_of_the_matrix_is_near_its_subtype(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tumors(three_subtypes, false, 1);
    g_autoptr(OwTable) matrix = run_commands(workspace, "matrix");
    g_autoptr(OwTable) subtypes = run_commands(workspace, "subtypes k=3");
    double sums[3][OW_PROFILE_WIDTH] = {0};
    double sizes[3] = {0};
    for (size_t row = 0; row < TUMORS; row++) {
        size_t subtype = (size_t)ow_table_number(subtypes, row, 1) - 1;
        sizes[subtype]++;
        for (size_t axis = 0; axis < OW_PROFILE_WIDTH; axis++)
            sums[subtype][axis] += ow_table_number(matrix, row, 1 + axis);
    }
    for (size_t row = 0; row < TUMORS; row++) {
        double squares[3] = {0};
        for (size_t subtype = 0; subtype < 3; subtype++)
            for (size_t axis = 0; axis < OW_PROFILE_WIDTH; axis++)
                squares[subtype] +=
                    pow(ow_table_number(matrix, row, 1 + axis) - sums[subtype][axis] / sizes[subtype], 2);
        assert_near(squares[(size_t)ow_table_number(subtypes, row, 1) - 1],
                    fmin(squares[0], fmin(squares[1], squares[2])), 0);
    }
}

static void null_panel_studies_with_copy_number_have_none(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) genes = g_ptr_array_new_with_free_func(g_free);
    for (unsigned gene = 0; gene < STUDY_GENES; gene++)
        g_ptr_array_add(genes, g_strdup_printf("G%u", gene));
    unsigned calls = 0;
    for (unsigned seed = 0; seed < 40; seed++) {
        write_panel_study((char **)genes->pdata, seed);
        g_autoptr(OwWorkspace) workspace = ow_workspace_new();
        g_autoptr(OwTable) table = run_commands(workspace, "builtin off; load study; subtypes rows=subtypes");
        calls += ow_table_rows(table) > 1;
    }
    assert_in_range(calls, 0, 2);
}

/* Weak subtypes in more tumors than are fitted, so that many tumors could fall either way. */
static OwTable *subtypes_under_names(bool reversed)
{
    enum { MANY = OW_MOST_FITTED + 500 };
    OwRandom random = ow_random_stream(3, 0);
    g_autoptr(GString) text = g_string_new("sample\tgene\n");
    for (unsigned tumor = 0; tumor < MANY; tumor++)
        for (unsigned gene = 0; gene < 30; gene++)
            if (gene == tumor % 30 ||
                ow_random_real(&random) < (gene < 9 && gene % 3 == tumor % 3 ? 0.4 : 0.08))
                g_string_append_printf(text, "T%04u\tG%u\n", reversed ? MANY - 1 - tumor : tumor, gene);
    write_file("many.tsv", text->str);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    return run_commands(workspace, "builtin off; load many.tsv; subtypes k=4");
}

static void names_of_samples_change_nothing(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwTable) first = subtypes_under_names(false);
    g_autoptr(OwTable) second = subtypes_under_names(true);
    size_t rows = ow_table_rows(first);
    assert_true(rows > OW_MOST_FITTED);
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 1; column <= 2; column++)
            assert_near(ow_table_number(first, row, column), ow_table_number(second, rows - 1 - row, column),
                        0);
}

static const char *text_at(const OwTable *table, size_t row, const char *column)
{
    return ow_table_text(table, row, ow_table_find_column(table, column), NULL);
}

static void gliomas_have_the_same_subtypes_under_any_seed(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    run_commands(workspace, "load builtin:tcga; site LGG");
    for (unsigned seed = 1; seed <= 4; seed++) {
        g_autoptr(OwTable) table = run_commands(workspace, "subtypes rows=subtypes keep=no seed=%u", seed);
        assert_int_equal(ow_table_rows(table), 4);
        assert_contains(text_at(table, 0, "genes"), "ATRX");
        assert_contains(text_at(table, 1, "genes"), "CIC");
        /* Under half of the tumors with wild-type IDH have EGFR, so it does not mark them. */
        assert_string_equal(text_at(table, 2, "genes"), "");
        assert_contains(text_at(table, 2, "description"), "some have EGFR (4");
        assert_contains(text_at(table, 2, "description"), "seldom IDH1");
    }
}

static void an_old_column_goes_when_none_are_stable(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tumors(independent_drivers, false, 1);
    assert_null(
        run_commands(workspace, "subtypes k=2 rows=none; site subtype=2; site all; subtypes rows=none"));
    assert_contains(last_notes(), "the earlier column subtype is removed");
    assert_refused(workspace, "site subtype=2", "no sample has a subtype");
}

static char *report_after(OwWorkspace *workspace, const char *commands)
{
    assert_null(run_commands(workspace, "%s; report > page.html", commands));
    char *page = read_file("page.html");
    assert_null(strstr(page, "T123"));
    return page;
}

static void a_report_goes_by_the_column_and_names_nobody(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tumors(three_subtypes, false, 1);
    g_autofree char *forced = report_after(workspace, "subtypes k=2 seed=7 rows=none");
    assert_contains(forced, "2 subtypes, ");
    assert_contains(forced, "subtypes k=2 seed=7 group=all");
    /* So a script of format 2 holds them. */
    write_file("old.ow",
               "# oncowalk script, format 2\nreset all\nload tumors.tsv\nlabel subtype T1=1 T123=2\n");
    g_autofree char *given = report_after(workspace, "source old.ow; site subtype=2; site all");
    assert_contains(given, "2 in the clinical column subtype");
    assert_contains(given, "# label subtype: left out");
}

static void a_script_lists_samples_only_if_it_must(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tumors(three_subtypes, false, 1);
    write_file("more.tsv", "sample\tgene\nX1\tD0\n");
    assert_null(
        run_commands(workspace, "load more.tsv; subtypes k=3 rows=none; save s.ow; unload more; save t.ow"));
    g_autofree char *repeating = read_file("s.ow");
    assert_null(strstr(repeating, "T123"));
    g_autofree char *listing = read_file("t.ow");
    assert_contains(listing, "T123=");
    g_autofree char *before = text_of(workspace, "pairs group=subtype=3");
    g_autofree char *after = text_of(workspace, "source t.ow; pairs group=subtype=3");
    assert_string_equal(before, after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_subtypes_are_found),
        cmocka_unit_test(null_cohorts_have_none),
        cmocka_unit_test(threads_and_a_given_k_change_nothing),
        cmocka_unit_test(the_column_is_kept_and_replaced),
        cmocka_unit_test(each_row_of_the_matrix_is_near_its_subtype),
        cmocka_unit_test(null_panel_studies_with_copy_number_have_none),
        cmocka_unit_test(names_of_samples_change_nothing),
        cmocka_unit_test(gliomas_have_the_same_subtypes_under_any_seed),
        cmocka_unit_test(an_old_column_goes_when_none_are_stable),
        cmocka_unit_test(a_report_goes_by_the_column_and_names_nobody),
        cmocka_unit_test(a_script_lists_samples_only_if_it_must),
    };
    return RUN_TESTS(tests);
}
