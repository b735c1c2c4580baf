/* Tails and corrections, matched seeds, why, z and enrich. */
#include "analysis/explain/enrich.h"
#include "analysis/significance/matched_seeds.h"
#include "analysis/significance/null_draws.h"
#include "base/random.h"
#include "base/statistics.h"
#include "tests/support/support.h"

enum { MODULES = 30, MODULE_SIZE = 12, GENES = MODULES * MODULE_SIZE };

/* Dense modules that are also the gene sets, a hub that touches every third gene, and two cancers. */
static OwWorkspace *with_modules(void)
{
    OwRandom random = ow_random_stream(1, 0);
    g_autoptr(GString) edges = g_string_new("gene1\tgene2\nLONE1\tLONE2\n");
    g_autoptr(GString) sets = g_string_new(NULL);
    for (unsigned gene = 0; gene < GENES; gene++) {
        unsigned first = gene - gene % MODULE_SIZE;
        for (unsigned i = 0; i < 4; i++)
            g_string_append_printf(edges, "G%u\tG%u\n", gene, first + ow_random_below(&random, MODULE_SIZE));
        g_string_append_printf(edges, "G%u\tG%u\n", gene, ow_random_below(&random, GENES));
        if (gene % 3 == 0)
            g_string_append_printf(edges, "G%u\tHUB\n", gene);
        if (gene == first)
            g_string_append_printf(sets, "\nmodule %u\t-", gene / MODULE_SIZE);
        g_string_append_printf(sets, "\tG%u", gene);
    }
    write_file("net.tsv", edges->str);
    g_string_append(sets, "\npart of module 0\t-\tG5\tG6\tG7\tG8\n");
    write_file("sets.gmt", sets->str + 1);
    write_file("links.tsv", "cancer\tgene\none\tG0\none\tG1\none\tG2\ntwo\tG100\ntwo\tG101\n");
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv sets.gmt links.tsv"));
    return workspace;
}

static double column_sum(const OwTable *table, const char *column)
{
    double sum = 0;
    for (size_t row = 0; row < ow_table_rows(table); row++)
        sum += ow_table_number(table, row, (size_t)ow_table_find_column(table, column));
    return sum;
}

/* The expected values are SciPy's logsf. */
static void tails_match_scipy(G_GNUC_UNUSED void **state)
{
    assert_near(ow_hypergeometric_log_p(5, 100, 50, 20000), -12.2045179088, 1e-8);
    assert_near(ow_hypergeometric_log_p(57, 100, 62, 20697), -308.4953404239, 1e-8);
    assert_near(ow_hypergeometric_log_p(2, 10, 5, 12), 0, 1e-8);
    assert_near(ow_hypergeometric_log_p(3, 5000, 4000, 20000), 0, 1e-8);
    assert_near(ow_hypergeometric_log_p(900, 1000, 1000, 20000), -3022.8246710644, 1e-7);
    assert_true(isinf(ow_hypergeometric_log_p(6, 10, 5, 100)));
    assert_near(ow_binomial_log_p(30, 100, 0.1), -17.5265897164, 1e-8);
    assert_near(ow_binomial_log_p(2, 1000, 0.5), 0, 1e-8);
    assert_near(ow_binomial_log_p(150, 1020, 0.03), -129.7079225992, 1e-8);
}

static void q_is_monotone_and_skips_gaps(G_GNUC_UNUSED void **state)
{
    g_autofree double *q = ow_benjamini_hochberg((double[]){0.04, NAN, 0.01, 0.03, 0.9}, 5);
    assert_near(q[0], 0.04 * 4 / 3, 1e-12);
    assert_true(isnan(q[1]));
    assert_near(q[2], 0.04, 1e-12);
    assert_near(q[3], q[0], 1e-12);
    assert_near(q[4], 0.9, 1e-12);
}

/* Twenty copies of one statistic must not pass for twenty findings. */
static void copies_of_noise_are_rarely_found(G_GNUC_UNUSED void **state)
{
    enum { COPIES = 20, RUNS = 200, DRAWS = OW_PILOT_DRAWS + 100 };
    OwRandom random = ow_random_stream(1, 0);
    unsigned found = 0;
    for (unsigned run = 0; run < RUNS; run++) {
        g_autoptr(OwNullDraws) null = ow_null_draws_new(COPIES, 0);
        for (size_t draw = 0; draw <= DRAWS; draw++) {
            float values[COPIES] = {(float)ow_random_real(&random)};
            for (unsigned i = 1; i < COPIES; i++)
                values[i] = values[0];
            if (draw == OW_PILOT_DRAWS)
                ow_null_draws_observe(null, values);
            else
                ow_null_draws_add(null, draw, values);
        }
        g_autofree double *q = ow_null_draws_q(null);
        found += q[0] < 0.05;
    }
    assert_in_range(found, 1, 18);
}

static void draws_keep_weights_and_degrees(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_modules();
    assert_null(run_commands(workspace, "model heat; seeds HUB=3 G1 G2 LONE1=0.5"));
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    g_auto(OwQuery) query = {0};
    assert_true(ow_state_query(now, NULL, &query, NULL));
    g_autoptr(OwMatcher) matcher = ow_matcher_new(now->scene, OW_TUMORS);
    g_autoptr(GArray) all = ow_matcher_draw(matcher, &query, 7, 0, 50, ow_queries_new());
    g_autoptr(GArray) shard = ow_matcher_draw(matcher, &query, 7, 49, 1, ow_queries_new());
    const OwQuery *draws = (const OwQuery *)all->data;
    assert_memory_equal(draws[49].seeds, ((OwQuery *)shard->data)->seeds, 4 * sizeof(OwSeed));
    assert_memory_not_equal(draws[0].seeds, draws[1].seeds, 4 * sizeof(OwSeed));
    const OwSparse *network = ow_scene_merged(now->scene);
    for (const OwQuery *draw = draws; draw < draws + all->len; draw++) {
        assert_int_not_equal(draw->seeds[0].node, draw->seeds[1].node);
        assert_near(draw->seeds[2].weight, 3, 0);
        assert_true(ow_sparse_degree(network, draw->seeds[2].node) >= 10);
        assert_true(ow_sparse_degree(network, draw->seeds[3].node) <= 6);
    }
}

static void shares_match_each_seed_alone(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_modules();
    g_autoptr(OwTable) why = run_commands(workspace, "model heat; seeds G0=2 G1 G30=0.5; why G5");
    g_autoptr(OwTable) ranks = run_commands(workspace, "rank top=all");
    assert_near(column_sum(why, "share"), 1, 1e-9);
    assert_near(column_sum(why, "amount") / cell_of(ranks, "G5", "score"), 1, 1e-5);
    g_autoptr(OwTable) alone = run_commands(workspace, "seeds G0=2; rank top=all");
    double teleported = cell_of(why, "teleport", "amount") * 2 / 3.5;
    assert_near((cell_of(why, "G0", "amount") + teleported) / cell_of(alone, "G5", "score"), 1, 1e-5);
}

static void rounds_are_told_apart_and_the_rest_is_summed(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_modules();
    g_autoptr(OwTable) why = run_commands(workspace, "cancer one; why G5 top=1");
    g_autoptr(OwTable) ranks = run_commands(workspace, "rank top=all");
    g_autofree char *text = table_text(why);
    assert_int_equal(ow_table_rows(why), 3);
    assert_contains(text, "round one");
    assert_contains(text, "round two");
    assert_contains(text, "-[net]- G5");
    assert_near(column_sum(why, "amount") / cell_of(ranks, "G5", "score"), 1, 1e-5);
}

static void why_says_what_it_cannot_explain(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_modules();
    g_autoptr(OwTable) why = run_commands(workspace, "cancer one; why LONE1");
    assert_int_equal(ow_table_rows(why), 0);
    assert_contains(last_notes(), "LONE1 is not reached");
    assert_refused(workspace, "why HUBB", "did you mean HUB");
    assert_null(run_commands(workspace, "model degree"));
    assert_refused(workspace, "why G5", "cannot split a score among the seeds; model trwr can");
    assert_null(run_commands(workspace, "model rwrmh; seeds G1"));
    assert_refused(workspace, "why G5", "model heat can");
}

static void hubs_and_other_cancers_are_flagged(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_modules();
    g_autoptr(OwTable) table = run_commands(workspace, "cancer one; rank z=yes top=all");
    g_autofree char *text = table_text(table);
    assert_true(g_str_has_prefix(text, "rank\tgene\tscore\tz\tspecificity\tflags\tvia\tvia_share\n"));
    assert_true(g_regex_match_simple("\tHUB\t.*\thub\t", text, 0, 0));
    assert_true(g_regex_match_simple("\tG100\t.*\tother cancer\t", text, 0, 0));
    assert_true(cell_of(table, "G100", "specificity") < 1 || isnan(cell_of(table, "G100", "specificity")));
    g_autoptr(OwTable) sorted = run_commands(workspace, "rank sort=z top=2");
    assert_true(ow_table_number(sorted, 0, 3) >= ow_table_number(sorted, 1, 3));
    assert_true(ow_table_number(sorted, 1, 3) > MAX(2, cell_of(table, "HUB", "z")));
    assert_true(ow_table_number(sorted, 0, 4) > 1);
}

static void listed_genes_are_marked(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_modules();
    write_file("census.tsv", "Gene Symbol\tTier\nG5\t1\n");
    g_autoptr(OwTable) table = run_commands(workspace, "load census.tsv; cancer one; rank top=all");
    g_autofree char *text = table_text(table);
    assert_true(
        g_regex_match_simple("^rank\tgene\tscore\tcancer_gene\n(.*\n)*.*\tG5\t.*\ttier 1\n", text, 0, 0));
}

static void converging_seeds_are_enriched(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_modules();
    g_autoptr(OwTable) table = run_commands(workspace, "model heat; seeds G0 G1 G2 G3 G4; enrich genes=15");
    assert_string_equal(ow_table_text(table, 0, 0, NULL), "module 0");
    assert_true(cell_of(table, "module 0", "q") < 0.05);
    assert_near(cell_of(table, "module 0", "size"), MODULE_SIZE - 5, 0);
    assert_near(cell_of(table, "module 0", "folded"), 1, 0);
    assert_true(cell_of(table, "module 0", "p") <= cell_of(table, "module 0", "q"));
    assert_true(cell_of(table, "module 0", "p") > 0.001);
    g_autoptr(OwTable) unfolded = run_commands(workspace, "enrich genes=15 fold=no");
    g_autofree char *text = table_text(unfolded);
    assert_true(g_regex_match_simple("\npart of module 0\t.*\tmodule 0\t", text, 0, 0));
    assert_null(run_commands(workspace, "unload sets"));
    assert_refused(workspace, "enrich", "no gene sets are loaded");
}

static void random_seeds_are_rarely_enriched(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_modules();
    OwRandom random = ow_random_stream(2, 0);
    unsigned found = 0;
    for (unsigned run = 0; run < 20; run++) {
        g_autoptr(GString) seeds = g_string_new(NULL);
        for (unsigned i = 0; i < 5; i++)
            g_string_append_printf(seeds, " G%u", ow_random_below(&random, GENES));
        g_autoptr(OwTable) table = run_commands(workspace, "model heat; seeds%s; enrich n=100", seeds->str);
        found += ow_table_number(table, 0, (size_t)ow_table_find_column(table, "q")) < 0.05;
    }
    assert_in_range(found, 0, 3);
}

static void threads_change_nothing(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) first = g_string_new(NULL);
    g_autoptr(GString) second = g_string_new(NULL);
    for (unsigned threads = 1; threads <= 3; threads += 2) {
        ow_set_threads(threads);
        g_autoptr(OwWorkspace) workspace = with_modules();
        for (unsigned i = 0; i < 2; i++) {
            g_autoptr(OwTable) table =
                run_commands(workspace, "cancer one; %s top=all", i ? "enrich" : "rank z=yes");
            g_autofree char *text = table_text(table);
            g_string_append(threads == 1 ? first : second, text);
        }
    }
    ow_set_threads(0);
    assert_string_equal(first->str, second->str);
}

static void a_ranking_of_ties_has_no_top(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_modules();
    assert_null(run_commands(workspace, "model heat; seeds G1; set alpha=0"));
    assert_refused(workspace, "enrich", "all have the same score");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tails_match_scipy),
        cmocka_unit_test(q_is_monotone_and_skips_gaps),
        cmocka_unit_test(copies_of_noise_are_rarely_found),
        cmocka_unit_test(draws_keep_weights_and_degrees),
        cmocka_unit_test(shares_match_each_seed_alone),
        cmocka_unit_test(rounds_are_told_apart_and_the_rest_is_summed),
        cmocka_unit_test(why_says_what_it_cannot_explain),
        cmocka_unit_test(hubs_and_other_cancers_are_flagged),
        cmocka_unit_test(listed_genes_are_marked),
        cmocka_unit_test(converging_seeds_are_enriched),
        cmocka_unit_test(random_seeds_are_rarely_enriched),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(a_ranking_of_ties_has_no_top),
    };
    return RUN_TESTS(tests);
}
