#include "commands/evaluation/protocol.h"
#include "eval/tuning.h"
#include "tests/support/maths.h"

enum { GENES = 60 };

static OwWorkspace *load_network(void)
{
    static Dense network;
    OwRandom random = ow_random_stream(4, 0);
    write_random_edges("net.tsv", "gene1\tgene2", "GG", (unsigned[]){GENES, GENES}, 0.15, true, &random,
                       &network);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv"));
    return workspace;
}

static const char *gene_name(OwWorkspace *workspace, uint32_t gene)
{
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    return ow_node_name(state->scene->data, OW_GENE, gene);
}

static void pick_genes(OwWorkspace *workspace, unsigned count, unsigned left_out)
{
    g_autoptr(GString) text = g_string_new("gene\tweight\n");
    for (unsigned gene = 0; gene < count; gene++)
        if (gene != left_out)
            g_string_append_printf(text, "%s\t%u\n", gene_name(workspace, gene), gene + 1);
    write_file("seeds.tsv", text->str);
    G_GNUC_UNUSED g_autoptr(OwTable) picked = run_commands(workspace, "seeds file=seeds.tsv");
}

static void test_the_figure_follows_from_the_rankings_without_each_seed(G_GNUC_UNUSED void **state)
{
    enum { SEEDS = 6 };
    g_autoptr(OwWorkspace) workspace = load_network();
    double sum = 0;
    for (unsigned held = 0; held < SEEDS; held++) {
        pick_genes(workspace, SEEDS, held);
        g_autoptr(OwState) now = ow_workspace_state(workspace);
        g_autoptr(OwRanking) ranking = ow_state_ranking(now, NULL, NULL);
        const float *scores = ranking->values[OW_GENE];
        for (unsigned gene = SEEDS; gene < GENES; gene++)
            sum += (held + 1) * (scores[held] == scores[gene] ? 0.5 : scores[held] > scores[gene]);
    }
    pick_genes(workspace, SEEDS, SEEDS);
    g_autoptr(OwTable) table = run_commands(workspace, "eval scope=seeds");
    assert_near(cell_of(table, "heat", "auc"), sum / (GENES - SEEDS) / (SEEDS * (SEEDS + 1) / 2.0), 1e-9);
    /* Weights of 1 to 6 are worth 21 * 21 / 91 equal ones. */
    assert_near(cell_of(table, "degree", "cases"), 5, 0);
    g_autoptr(OwTable) swept = run_commands(workspace, "sweep alpha=1,3 scope=seeds");
    assert_near(ow_table_number(swept, 0, 1), cell_of(table, "heat", "auc"), 0);
    g_autoptr(OwTable) tuned = run_commands(workspace, "tune alpha=1 scope=seeds");
    assert_near(cell_of(tuned, "tuned", "auc"), cell_of(table, "heat", "auc"), 1e-12);
}

static void test_what_cannot_be_measured_is_refused(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_network();
    assert_refused(workspace, "eval scope=seeds", "seeds");
    pick_genes(workspace, 1, GENES);
    assert_refused(workspace, "eval scope=seeds", "too few seeds");
    pick_genes(workspace, 3, GENES);
    assert_refused(workspace, "tune scope=seeds", "too few seeds");
    assert_refused(workspace, "eval scope=seeds folds=3", "leave out folds=");
    assert_refused(workspace, "compare scope=seeds models=trwr", "cannot start from these seeds");
    pick_genes(workspace, GENES, GENES);
    assert_refused(workspace, "eval scope=seeds", "every gene is a seed");
}

/* Only the seeds' own patient has A and B, so a model that saw that patient would rank them above Y and Z. */
static void test_the_patients_behind_the_seeds_are_hidden(G_GNUC_UNUSED void **state)
{
    write_file("net.tsv", "gene1\tgene2\nA\tY\nB\tZ\n");
    write_file("cohort.tsv",
               "sample\tgene\tsite\nS1\tA\tlung\nS1\tB\tlung\nS2\tA\tlung\nS2\tB\tlung\nT\tC\tskin\n");
    write_file("clinical.tsv", "sample\tpatient\nS1\tP\nS2\tP\nT\tQ\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "reset paper; load net.tsv cohort.tsv clinical.tsv"));
    const char *const picks[] = {"sample S1", "site lung"};
    for (size_t i = 0; i < G_N_ELEMENTS(picks); i++) {
        g_autoptr(OwTable) table =
            run_commands(workspace, "%s; compare scope=seeds models=frequency,neighbors", picks[i]);
        assert_near(cell_of(table, "frequency", "auc"), 1 / 3.0, 1e-12);
        assert_near(cell_of(table, "neighbors", "auc"), 0.5, 1e-12);
    }
    G_GNUC_UNUSED g_autoptr(OwTable) picked = run_commands(workspace, "site all");
    assert_refused(workspace, "compare scope=seeds models=frequency", "all of its patients");
}

/* A gene's case is the ranking of a dataset that never had its links, round one included. */
static void test_a_cancers_seed_loses_all_its_cancer_links(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_network();
    g_autofree char *others = g_strdup_printf("cancer\tgene\nC\t%s\nC\t%s\nD\t%s\n", gene_name(workspace, 1),
                                              gene_name(workspace, 2), gene_name(workspace, 3));
    g_autofree char *held = g_strdup(gene_name(workspace, 0));
    g_autofree char *all = g_strdup_printf("%sC\t%s\nD\t%s\n", others, held, held);
    write_file("others.tsv", others);
    write_file("all.tsv", all);
    g_autoptr(OwTable) cases = run_commands(workspace, "load all.tsv; cancer C; eval scope=seeds by=seed");

    g_autoptr(OwWorkspace) blind = load_network();
    G_GNUC_UNUSED g_autoptr(OwTable) picked = run_commands(blind, "load others.tsv; cancer C");
    g_autoptr(OwState) now = ow_workspace_state(blind);
    g_autoptr(OwRanking) ranking = ow_state_ranking(now, NULL, NULL);
    double beaten = 0;
    for (unsigned gene = 3; gene < GENES; gene++)
        beaten += ranking->values[OW_GENE][0] > ranking->values[OW_GENE][gene];
    assert_near(cell_of(cases, held, "auc"), beaten / (GENES - 3), 1e-9);
}

static void test_evidence_is_not_tuned_on_the_seeds_that_it_chose(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) swept = run_commands(workspace, "load demo; site GBM; sweep evidence=0,1 scope=seeds");
    assert_near(ow_table_number(swept, 0, 1), ow_table_number(swept, 1, 1), 0);
    assert_contains(last_notes(), "leaves it out");
    assert_refused(workspace, "tune evidence=0,1 scope=seeds", "without scope=seeds");
}

enum { LINKED_SEEDS = 10 };

/* The first genes are the seeds. Those that a query lacks must be genes of no cancer to it. */
static bool score_if_blind(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                           void *context, GError **error)
{
    for (const OwQuery *query = queries; query < queries + count; query++) {
        unsigned shown = 0;
        for (uint32_t gene = 0; gene < LINKED_SEEDS; gene++)
            shown += ow_sparse_find(run->scene->links[OW_CANCERS], 0, gene) != OW_NONE &&
                     !ow_query_holds(query, 0, gene);
        assert_int_equal(shown, query->seed_count);
    }
    return ow_model_find("random", NULL)->score(run, queries, count, sink, context, error);
}

static void test_tuning_hides_the_cancer_links_of_held_out_seeds(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_network();
    g_autoptr(GString) links = g_string_new("cancer\tgene\n");
    for (unsigned gene = 0; gene < LINKED_SEEDS; gene++)
        g_string_append_printf(links, "C\t%s\n", gene_name(workspace, gene));
    write_file("links.tsv", links->str);
    assert_null(run_commands(workspace, "load links.tsv"));
    pick_genes(workspace, LINKED_SEEDS, GENES);
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    g_auto(OwProtocol) protocol = {0};
    assert_true(ow_seeds_protocol(now, &protocol, NULL));

    OwModel checker = *ow_model_find("random", NULL);
    checker.score = score_if_blind;
    OwRun run = {.scene = now->scene, .model = &checker};
    g_auto(OwGrid) grid = {0};
    assert_true(ow_grid_add(&grid, &checker, "seed=1,2", NULL));
    OwTuning tuning = {0};
    assert_true(ow_tune(&run, &protocol, &grid, OW_AUC, 1, &tuning, NULL));
    assert_int_equal(tuning.folds, OW_GENE_FOLDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_figure_follows_from_the_rankings_without_each_seed),
        cmocka_unit_test(test_what_cannot_be_measured_is_refused),
        cmocka_unit_test(test_the_patients_behind_the_seeds_are_hidden),
        cmocka_unit_test(test_evidence_is_not_tuned_on_the_seeds_that_it_chose),
        cmocka_unit_test(test_a_cancers_seed_loses_all_its_cancer_links),
        cmocka_unit_test(test_tuning_hides_the_cancer_links_of_held_out_seeds),
    };
    return RUN_TESTS(tests);
}
