/* predict, matrix and shared. */
#include <jansson.h>

#include "tests/support/maths.h"

enum { SAMPLES = 128, GENES = 120 };

static OwWorkspace *load_random(void)
{
    static Dense unused;
    OwRandom random = ow_random_stream(6, 0);
    write_random_edges("net.tsv", "gene1\tgene2", "gg", (unsigned[]){GENES, GENES}, 0.08, true, &random,
                       &unused);
    write_random_edges("cohort.tsv", "sample\tgene", "sg", (unsigned[]){SAMPLES, GENES}, 0.1, false, &random,
                       &unused);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv cohort.tsv"));
    return workspace;
}

static OwWorkspace *load_small(void)
{
    write_file("star.tsv", "gene1\tgene2\nHUB\tA\nHUB\tB\nHUB\tC\nX\tY\n");
    write_file("few.tsv", "sample\tgene\tsite\ns1\tA\tlung\ns2\tB\tlung\ns2\tA\tlung\ns3\tB\tskin\ns3\tC\tski"
                          "n\ns4\tLONE\tskin\n");
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load star.tsv few.tsv"));
    return workspace;
}

static void each_sample_gets_the_top_of_its_ranking(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_random();
    g_autoptr(OwTable) links = run_commands(workspace, "model heat; predict top=3");
    assert_int_equal(ow_table_rows(links), 3 * SAMPLES);
    for (size_t row = 0; row < ow_table_rows(links); row += 7) {
        g_autoptr(OwTable) ranking =
            run_commands(workspace, "sample %s; rank", ow_table_text(links, row, 0, NULL));
        assert_near(ow_table_number(links, row, 1), (double)(row % 3 + 1), 0);
        assert_string_equal(ow_table_text(links, row, 2, NULL), ow_table_text(ranking, row % 3, 1, NULL));
        assert_near(ow_table_number(links, row, 3), ow_table_number(ranking, row % 3, 2), 0);
    }
}

/* Counts of common neighbours are full of ties. */
static void check_cohort_top(void)
{
    g_autoptr(OwWorkspace) workspace = load_random();
    g_autoptr(OwTable) all = run_commands(workspace, "model neighbors; predict scope=cohort top=all");
    g_autoptr(OwTable) top = run_commands(workspace, "predict scope=cohort top=30");
    assert_int_equal(ow_table_rows(top), 30);
    for (size_t row = 0; row < 30; row++) {
        assert_string_equal(ow_table_text(top, row, 0, NULL), ow_table_text(all, row, 0, NULL));
        assert_string_equal(ow_table_text(top, row, 2, NULL), ow_table_text(all, row, 2, NULL));
        assert_true(ow_table_number(all, row, 3) >= ow_table_number(all, row + 1, 3));
    }
}

static void the_cohorts_top_is_the_head_of_all_its_links(G_GNUC_UNUSED void **state)
{
    on_every_path(check_cohort_top);
}

static void recurrence_and_sites_are_counted(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_small();
    g_autoptr(OwTable) links = run_commands(workspace, "predict scope=cohort top=3");
    assert_contains(last_notes(), "left out 1 sample (s4)");
    assert_near(cell_of(links, "HUB", "recurs"), 3, 0);
    assert_near(cell_of(links, "HUB", "sites"), 2, 0);
    g_autoptr(OwTable) reached = run_commands(workspace, "set gamma=1; predict site=SKIN top=all");
    assert_int_equal(ow_table_rows(reached), 2);
    assert_refused(workspace, "predict site=liver", "lung");
    assert_refused(workspace, "predict task=cancers", "no cancer-gene links");
}

static void sites_share_genes(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_small();
    g_autoptr(OwTable) pairs = run_commands(workspace, "shared");
    g_autofree char *text = table_text(pairs);
    assert_string_equal(text,
                        "site1\tsite2\tgenes1\tgenes2\tshared\tjaccard\nlung\tskin\t2\t3\t1\t0.250000\n");
    g_autoptr(OwTable) genes = run_commands(workspace, "shared by=gene least=0.5");
    g_autofree char *listed = table_text(genes);
    assert_string_equal(listed, "gene\tsites\tnames\nB\t2\tlung, skin\n");
    g_autoptr(OwTable) common = run_commands(workspace, "shared least=0.6");
    assert_near(cell_of(common, "lung", "genes1"), 1, 0);
    assert_near(cell_of(common, "lung", "shared"), 0, 0);
}

/* With one thread the samples take two batches. */
static void the_matrix_holds_every_ranking(G_GNUC_UNUSED void **state)
{
    ow_set_threads(1);
    g_autoptr(OwWorkspace) workspace = load_random();
    assert_refused(workspace, "matrix values=scores", "needs a file");
    assert_null(
        run_commands(workspace, "matrix values=scores > scores.json; matrix values=scores > one.tsv"));
    json_t *rows = json_load_file("scores.json", 0, NULL);
    assert_int_equal(json_array_size(rows), SAMPLES);
    for (unsigned sample = 0; sample < SAMPLES; sample += 9) {
        const json_t *row = json_array_get(rows, sample);
        assert_string_equal(json_string_value(json_object_get(row, "sample")), name_of('s', sample));
        g_autoptr(OwTable) ranking =
            run_commands(workspace, "sample %s; rank top=all known=yes", name_of('s', sample));
        for (size_t i = 0; i < GENES; i++)
            assert_near(json_number_value(json_object_get(row, ow_table_text(ranking, i, 1, NULL))) /
                            ow_table_number(ranking, i, 2),
                        1, 1e-6);
    }
    json_decref(rows);
    ow_set_threads(2);
    assert_null(run_commands(workspace, "matrix values=scores > two.tsv"));
    g_autofree char *one = read_file("one.tsv");
    g_autofree char *two = read_file("two.tsv");
    assert_string_equal(one, two);
}

static void an_empty_prediction_says_why(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_random();
    g_autoptr(OwTable) table = run_commands(workspace, "set alpha=0; predict");
    assert_int_equal(ow_table_rows(table), 0);
    assert_contains(last_notes(), "no gene is reached");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sample_gets_the_top_of_its_ranking),
        cmocka_unit_test(the_cohorts_top_is_the_head_of_all_its_links),
        cmocka_unit_test(recurrence_and_sites_are_counted),
        cmocka_unit_test(sites_share_genes),
        cmocka_unit_test(the_matrix_holds_every_ranking),
        cmocka_unit_test(an_empty_prediction_says_why),
    };
    return RUN_TESTS(tests);
}
