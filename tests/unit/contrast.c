/* contrast, its forest plot, and the shares of a split oncoplot. */
#include "tests/support/study.h"

enum { NULL_STUDIES = 20 };

static const char *text_of(const OwTable *table, size_t row, const char *column)
{
    return ow_table_text(table, row, ow_table_find_column(table, column), NULL);
}

static double number_of(const OwTable *table, size_t row, const char *column)
{
    return ow_table_number(table, row, ow_table_find_column(table, column));
}

/* Each of `cells` is a site's carriers and others on the left, and then on the right. The others carry
 * another gene, so that every patient has a burden of 1. */
static OwWorkspace *load_tables(const unsigned (*cells)[4], unsigned sites)
{
    g_autoptr(GString) text = g_string_new("sample\tgene\tsite\n");
    g_autoptr(GString) arms = g_string_new("sample\tarm\n");
    for (unsigned site = 0, tumor = 0; site < sites; site++) {
        for (unsigned cell = 0; cell < 4; cell++) {
            for (unsigned i = 0; i < cells[site][cell]; i++, tumor++) {
                g_string_append_printf(text, "T%u\t%s\tS%u\n", tumor, cell % 2 ? "OTHER" : "GENE", site);
                g_string_append_printf(arms, "T%u\t%s\n", tumor, cell < 2 ? "left" : "right");
            }
        }
    }
    write_file("tables.tsv", text->str);
    write_file("arms.tsv", arms->str);
    OwWorkspace *workspace = ow_workspace_new();
    run_commands(workspace, "builtin off; load tables.tsv arms.tsv");
    return workspace;
}

/* Pooled, the right arm has more carriers; within each site the left has. The expected figures are from R's
 * mantelhaen.test and dhyper. */
static void sites_are_compared_as_r_does(G_GNUC_UNUSED void **state)
{
    static const unsigned cells[][4] = {{9, 1, 28, 12}, {12, 38, 1, 11}, {3, 4, 0, 0}};
    g_autoptr(OwWorkspace) workspace = load_tables(cells, 3);
    g_autoptr(OwTable) table = run_commands(workspace, "contrast left right");
    assert_contains(last_notes(), "left out 7 patients of sites that have only one");
    assert_near(cell_of(table, "GENE", "tumors_a"), 21, 0);
    assert_near(cell_of(table, "GENE", "tumors_b"), 29, 0);
    assert_true(cell_of(table, "GENE", "share_a") > cell_of(table, "GENE", "share_b"));
    assert_near(cell_of(table, "GENE", "odds_ratio"), 3.656766, 1e-5);
    assert_near(cell_of(table, "GENE", "low"), 0.7932941, 1e-5);
    assert_near(cell_of(table, "GENE", "high"), 16.85621, 1e-4);
    assert_near(cell_of(table, "GENE", "p"), 0.07842632, 1e-7);
}

static void far_tails_are_exact_and_empty_cells_keep_the_direction(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) large =
        load_tables((const unsigned[][4]){{900, 600, 500, 1000}, {300, 200, 100, 400}}, 2);
    g_autoptr(OwTable) strong = run_commands(large, "contrast left right");
    assert_near(cell_of(strong, "GENE", "p") / 1.475023e-82, 1, 1e-5);
    g_autoptr(OwWorkspace) uneven = load_tables((const unsigned[][4]){{0, 6, 1, 500}}, 1);
    g_autoptr(OwTable) rare = run_commands(uneven, "contrast left right");
    assert_near(cell_of(rare, "GENE", "odds_ratio"), 0, 0);
    /* The one carrier is on the right with a chance of 501 / (501 + 6 ratio), which is 5% at the limit. */
    assert_near(cell_of(rare, "GENE", "high"), 19 * 501 / 6.0, 0.2);
    assert_near(cell_of(rare, "GENE", "share_b"), 1.0 / 501, 1e-6);
    g_autoptr(OwTable) turned = run_commands(uneven, "contrast right left");
    assert_true(isinf(cell_of(turned, "GENE", "odds_ratio")));
    assert_near(cell_of(turned, "GENE", "low"), 6.0 / (19 * 501), 1e-7);
    assert_null(run_commands(uneven, "plot contrast right left > forest.svg"));
}

static void check_null(unsigned tumors, double left_burden)
{
    unsigned studies_with_a_call = 0;
    double small = 0;
    for (unsigned seed = 1; seed <= NULL_STUDIES; seed++) {
        g_autoptr(OwWorkspace) workspace = load_study((Study){seed, tumors, .left_burden = left_burden});
        g_autoptr(OwTable) table = run_commands(workspace, "contrast left right top=all");
        studies_with_a_call += count_below(table, "q", 0.05) > 0;
        small += count_below(table, "p", 0.05) / (double)(ow_table_rows(table) * NULL_STUDIES);
    }
    assert_in_range(studies_with_a_call, 0, NULL_STUDIES / 10);
    assert_true(small < 0.05);
}

static void sites_panels_and_burdens_alone_give_no_call(G_GNUC_UNUSED void **state)
{
    check_null(50, 1);
    check_null(300, 1);
    check_null(600, 3);
}

static void a_driver_is_found_on_its_side_whatever_the_burdens(G_GNUC_UNUSED void **state)
{
    static const double burdens[] = {1, 3, 1.0 / 3};
    for (size_t i = 0; i < G_N_ELEMENTS(burdens); i++) {
        g_autoptr(OwWorkspace) workspace = load_study((Study){1, 600, burdens[i], .left_excess = 0.45});
        g_autoptr(OwTable) table = run_commands(workspace, "contrast left right top=all");
        assert_string_equal(text_of(table, 0, "gene"), "G1");
        assert_string_equal(text_of(table, 0, "group"), "left");
        assert_int_equal(count_below(table, "q", 0.01), 1);
        for (size_t row = 0; row < ow_table_rows(table); row++) {
            const char *group = text_of(table, row, "group");
            bool is_left = g_str_equal(group, "left");
            assert_true(!*group ||
                        is_left == (number_of(table, row, "share_a") > number_of(table, row, "share_b")));
            assert_true(!*group || is_left == (number_of(table, row, "odds_ratio") > 1));
        }
    }
}

static void only_the_assayed_are_compared(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_study((Study){1, 200, .left_burden = 1});
    g_autoptr(OwTable) panels = run_commands(workspace, "contrast wide narrow top=all");
    assert_contains(last_notes(), "0 of 60 genes have");
    assert_true(cell_of(panels, "G100", "tumors_a") > 0 && isnan(cell_of(panels, "G100", "q")));
    g_autoptr(OwTable) carriers = run_commands(workspace, "contrast G1 top=all");
    for (size_t row = 0; row < ow_table_rows(carriers); row++)
        assert_string_not_equal(text_of(carriers, row, "gene"), "G1");
    ow_unref(run_commands(workspace, "contrast arm=left G1 site=lung"));
    assert_contains(last_notes(), "with samples in both groups");
}

static void bad_groups_are_refused(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tables((const unsigned[][4]){{5, 5, 5, 5}, {1, 1, 1, 0}}, 2);
    assert_refused(workspace, "contrast left up", "right");
    assert_refused(workspace, "contrast S0 S1 by=grade", "arm");
    assert_refused(workspace, "contrast S0 s0", "both groups are S0");
    assert_refused(workspace, "contrast S0 S1", "S1 has 3 tumors, too few");
    assert_refused(workspace, "contrast \"arm>3\"", "no column of numbers");
    assert_refused(workspace, "plot contrast > forest.svg", "name the groups");
    assert_refused(workspace, "plot contrast left right S0 > forest.svg", "takes no \"S0\"");
}

static void the_plot_shows_the_table(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_study((Study){1, 100, .left_burden = 1});
    g_autoptr(OwTable) table = run_commands(workspace, "contrast left top=5");
    run_commands(workspace,
                 "plot contrast left top=5 > forest.tsv; plot contrast arm=left right > forest.svg");
    g_autofree char *expected = table_text(table);
    g_autofree char *numbers = read_file("forest.tsv");
    assert_string_equal(numbers, expected);
    g_autofree char *picture = read_file("forest.svg");
    assert_contains(picture, "</svg>");
}

static void a_split_oncoplot_gives_each_block_s_shares(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_tables((const unsigned[][4]){{13, 87, 71, 29}}, 1);
    assert_null(run_commands(workspace, "plot oncoplot genes=GENE by=arm > split.svg"));
    g_autofree char *picture = read_file("split.svg");
    assert_contains(picture, ">42%<");
    assert_contains(strstr(picture, ">13%<"), ">71%<");
}

static void leukemia_and_glioma_keep_their_own_drivers(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table = run_commands(workspace, "load builtin:tcga; contrast LAML LGG top=all");
    static const char *const genes[][4] = {{"IDH1", "ATRX", "TP53", "CIC"},
                                           {"FLT3", "NPM1", "DNMT3A", "TET2"}};
    for (unsigned in_leukemia = 0; in_leukemia < 2; in_leukemia++) {
        for (unsigned i = 0; i < G_N_ELEMENTS(*genes); i++) {
            assert_true(cell_of(table, genes[in_leukemia][i], "q") < 0.001);
            assert_int_equal(cell_of(table, genes[in_leukemia][i], "odds_ratio") > 1, in_leukemia);
        }
    }
    /* A long passenger, which the gliomas' threefold burden alters more often. */
    assert_true(cell_of(table, "TTN", "high") < 1 && cell_of(table, "TTN", "p") > 0.05);
    g_autoptr(OwTable) pairs = run_commands(workspace, "pairs site=LGG genes=IDH1,IDH2");
    assert_true(cell_of(pairs, "exclusive", "q") < 1e-10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sites_are_compared_as_r_does),
        cmocka_unit_test(far_tails_are_exact_and_empty_cells_keep_the_direction),
        cmocka_unit_test(sites_panels_and_burdens_alone_give_no_call),
        cmocka_unit_test(a_driver_is_found_on_its_side_whatever_the_burdens),
        cmocka_unit_test(only_the_assayed_are_compared),
        cmocka_unit_test(bad_groups_are_refused),
        cmocka_unit_test(the_plot_shows_the_table),
        cmocka_unit_test(a_split_oncoplot_gives_each_block_s_shares),
        cmocka_unit_test(leukemia_and_glioma_keep_their_own_drivers),
    };
    return RUN_TESTS(tests);
}
