/* The comparison models against their definitions, in double precision. */
#include <string.h>

#include "eval/evaluation.h"
#include "propagate/eigenvalue.h"
#include "tests/support/maths.h"

enum { GENES = 128, SAMPLES = 60, CANCERS = 40 };

static Dense network, cohort;

/* The network lacks the last genes, and the cohort has samples with few links and with many. */
static OwWorkspace *load_world(uint64_t seed, double edge_density, double link_density)
{
    static Dense cancers;
    OwRandom random = ow_random_stream(seed, 0);
    write_random_edges("net.tsv", "gene1\tgene2", "gg", (unsigned[]){GENES - 6, GENES - 6}, edge_density,
                       true, &random, &network);
    write_random_edges("cohort.tsv", "sample\tgene", "sg", (unsigned[]){SAMPLES, GENES}, link_density, false,
                       &random, &cohort);
    write_random_edges("cancers.tsv", "cancer\tgene", "cg", (unsigned[]){CANCERS, GENES}, 0.015, false,
                       &random, &cancers);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv cohort.tsv cancers.tsv"));
    return workspace;
}

static unsigned busiest_sample(void)
{
    double sizes[SAMPLES] = {0};
    unsigned best = 0;
    for (unsigned sample = 0; sample < SAMPLES; sample++) {
        for (unsigned gene = 0; gene < GENES; gene++)
            sizes[sample] += cohort.at[sample][gene];
        best = sizes[sample] > sizes[best] ? sample : best;
    }
    return best;
}

static double naive_neighbors(const char *model, unsigned sample, unsigned gene)
{
    double common = 0, either = 0, adamic = 0, resource = 0, own = 0, companions = 0;
    for (unsigned z = 0; z < GENES; z++) {
        double samples = 0;
        bool is_companion = false;
        for (unsigned other = 0; other < SAMPLES; other++) {
            samples += cohort.at[other][z];
            is_companion |= cohort.at[other][z] > 0 && cohort.at[other][gene] > 0;
        }
        bool is_own = cohort.at[sample][z] > 0;
        own += is_own;
        companions += is_companion;
        either += is_own || is_companion;
        common += is_own && is_companion;
        adamic += is_own && is_companion && samples > 1 ? 1 / log(samples) : 0;
        resource += is_own && is_companion ? 1 / samples : 0;
    }
    if (g_str_equal(model, "neighbors") || g_str_equal(model, "jaccard"))
        return *model == 'n' ? common : common / either;
    return g_str_equal(model, "adamic")     ? adamic
           : g_str_equal(model, "resource") ? resource
                                            : own * companions;
}

static void assert_ranking(OwWorkspace *workspace, const char *setting, const double *expected)
{
    g_autoptr(OwTable) ranking =
        run_commands(workspace, "sample %s weights=equal; model %s; rank known=yes top=all",
                     name_of('s', busiest_sample()), setting);
    assert_near(distance_from(ranking, 'g', expected, GENES), 0, 2e-5);
}

static void check_neighbors(void)
{
    static const char *const models[] = {"neighbors", "jaccard", "adamic", "resource", "attachment"};
    g_autoptr(OwWorkspace) workspace = load_world(1, 0.03, 0.04);
    unsigned sample = busiest_sample();
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        double expected[GENES];
        for (unsigned gene = 0; gene < GENES; gene++)
            expected[gene] = naive_neighbors(models[i], sample, gene);
        assert_ranking(workspace, models[i], expected);
    }
}

static void neighbor_models_match_their_definitions(G_GNUC_UNUSED void **state)
{
    on_every_path(check_neighbors);
}

/* Rows of several hundred bits, which samples of one or two genes fill bit by bit. */
static void neighbors_reach_across_a_wide_cohort(G_GNUC_UNUSED void **state)
{
    enum { LENGTH = 900 };
    g_autoptr(GString) chain = g_string_new("sample\tgene\n");
    for (unsigned i = 0; i < LENGTH; i++)
        g_string_append_printf(chain, "s%03u\tg%03u\ns%03u\tg%03u\n", i, i, i, i + 1);
    write_file("chain.tsv", chain->str);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table =
        run_commands(workspace, "load chain.tsv; seeds g127 g129 g767; model neighbors; rank top=6");
    g_autofree char *text = table_text(table);
    assert_string_equal(
        text, "rank\tgene\tscore\n1\tg128\t2\n2\tg126\t1\n3\tg130\t1\n4\tg766\t1\n5\tg768\t1\n6\tg000\t0\n");
}

static void multiply(const Dense *matrix, double factor, double *vector)
{
    double product[GENES] = {0};
    for (unsigned i = 0; i < GENES; i++)
        for (unsigned j = 0; j < GENES; j++)
            product[i] += factor * matrix->at[i][j] * vector[j];
    memcpy(vector, product, sizeof product);
}

static double naive_eigenvalue(void)
{
    double vector[GENES];
    double largest = 1;
    for (unsigned i = 0; i < GENES; i++)
        vector[i] = 1;
    for (unsigned step = 0; step < 600; step++) {
        multiply(&network, 1 / largest, vector);
        largest = 0;
        for (unsigned i = 0; i < GENES; i++)
            largest = fmax(largest, vector[i]);
    }
    return largest;
}

typedef enum { KATZ, WALK, HEAT_KERNEL } Series;

static void naive_diffusion(Series series, double parameter, const double *seeds, double *sum)
{
    static Dense matrix;
    matrix = network;
    for (unsigned j = 0; series != KATZ && j < GENES; j++) {
        double strength = 0;
        for (unsigned i = 0; i < GENES; i++)
            strength += network.at[i][j];
        for (unsigned i = 0; series == WALK && strength > 0 && i < GENES; i++)
            matrix.at[i][j] /= strength;
        matrix.at[j][j] = series == WALK ? strength == 0 : -strength;
    }
    double term[GENES];
    for (unsigned i = 0; i < GENES; i++) {
        term[i] = (series == WALK ? parameter : 1) * seeds[i];
        sum[i] = series == KATZ ? 0 : term[i];
    }
    for (unsigned k = 1; k < 250; k++) {
        multiply(&matrix, series == KATZ ? parameter : series == WALK ? 1 - parameter : parameter / k, term);
        for (unsigned i = 0; i < GENES; i++)
            sum[i] += term[i];
    }
}

static void check_diffusions(void)
{
    g_autoptr(OwWorkspace) workspace = load_world(2, 0.04, 0.25);
    double eigenvalue = naive_eigenvalue();
    g_autofree char *steep = g_strdup_printf("katz; set beta=%.0fe-6", floor(0.9e6 / eigenvalue));
    const struct {
        const char *setting;
        Series series;
        double parameter;
    } cases[] = {{"katz", KATZ, 0.5 / eigenvalue},
                 {steep, KATZ, floor(0.9e6 / eigenvalue) / 1e6},
                 {"katz; set beta=0.00001", KATZ, 0.00001},
                 {"pagerank", WALK, 0.15},
                 {"pagerank; set gamma=1", WALK, 1},
                 {"hotnet2", WALK, 0.4},
                 {"hotnet", HEAT_KERNEL, 0.1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double expected[GENES];
        naive_diffusion(cases[i].series, cases[i].parameter, cohort.at[busiest_sample()], expected);
        assert_ranking(workspace, cases[i].setting, expected);
    }
}

static void diffusions_match_their_power_series(G_GNUC_UNUSED void **state)
{
    on_every_path(check_diffusions);
}

static double naive_auc(Series series, double parameter, const OwSplit *split, const OwDataset *data)
{
    double total = 0;
    unsigned measured = 0;
    for (unsigned sample = 0; sample < SAMPLES; sample++) {
        double seeds[GENES] = {0};
        double scores[GENES];
        for (uint32_t entry = split->links->start[sample]; entry < split->links->start[sample + 1]; entry++)
            seeds[split->links->column[entry]] = split->fold_of[entry] != 0;
        naive_diffusion(series, parameter, seeds, scores);
        double wins = 0, pairs = 0;
        for (unsigned held = 0; held < GENES; held++) {
            for (unsigned other = 0; cohort.at[sample][held] > seeds[held] && other < GENES; other++) {
                wins += (1 - cohort.at[sample][other]) *
                        ((scores[held] > scores[other]) + 0.5 * (scores[held] == scores[other]));
                pairs += 1 - cohort.at[sample][other];
            }
        }
        total += pairs > 0 ? wins / pairs : 0;
        measured += pairs > 0;
    }
    assert_int_equal(ow_layer(data, OW_GENE)->count, GENES);
    return total / measured;
}

/* A sparse network has distant genes, whose small scores a short series could put in the wrong order. */
static void short_series_keep_the_auc(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_world(3, 0.02, 0.15);
    g_autoptr(OwState) loaded = ow_workspace_state(workspace);
    g_autoptr(OwSplit) split =
        ow_split_once(loaded->scene->links[OW_TUMORS], NULL, 0.5, OW_DEFAULT_SEED, NULL);
    g_autoptr(OwTable) table =
        run_commands(workspace, "compare split=0.5 models=katz,pagerank weights=equal");
    const OwDataset *data = loaded->scene->data;
    assert_near(cell_of(table, "katz", "auc"), naive_auc(KATZ, 0.5 / naive_eigenvalue(), split, data), 1e-4);
    assert_near(cell_of(table, "pagerank", "auc"), naive_auc(WALK, 0.15, split, data), 1e-4);
}

static void a_long_path_has_its_known_eigenvalue(G_GNUC_UNUSED void **state)
{
    enum { NODES = 301 };
    uint32_t nodes[NODES];
    for (uint32_t i = 0; i < NODES; i++)
        nodes[i] = i;
    g_autoptr(OwSparse) path =
        ow_sparse_from_pairs(NODES, NODES, &(OwPairs){NODES - 1, nodes, nodes + 1, NULL, true});
    assert_near(ow_largest_eigenvalue(path), 2 * cos(G_PI / (NODES + 1)), 1e-7);
    g_autoptr(OwSparse) empty = ow_sparse_new(NODES, NODES, 0, false);
    assert_near(ow_largest_eigenvalue(empty), 0, 0);
}

static void a_diverging_beta_is_refused(G_GNUC_UNUSED void **state)
{
    write_file("triangle.tsv", "gene1\tgene2\nA\tB\nB\tC\nA\tC\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load triangle.tsv; seeds A; model katz; set beta=0.6"));
    assert_refused(workspace, "rank", "beta=0.6 diverges: on these networks 1/(largest eigenvalue) is 0.5");
    assert_null(run_commands(workspace, "model jaccard"));
    assert_refused(workspace, "rank", "no cohort is loaded");
}

static void shares_add_up_to_the_score(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_world(4, 0.04, 0.05);
    g_autoptr(OwState) loaded = ow_workspace_state(workspace);
    g_auto(OwQuery) query = ow_query_for_subject(loaded->scene, OW_TUMORS, 7);
    for (const OwModel *model = ow_comparison_models + 1; model->name; model++) {
        OwRun run = ow_state_run(loaded, model, NULL);
        g_autoptr(OwRanking) ranking = ow_ranking_new(&run, &query, NULL);
        g_autoptr(GArray) best = ow_ranking_order(ranking, run.scene, OW_GENE, false, 1);
        uint32_t gene = g_array_index(best, uint32_t, 0);
        g_autoptr(GArray) shares = g_array_new(false, false, sizeof(OwShare));
        assert_true(model->explain(&run, &query, OW_GENE, gene, shares, NULL));
        double sum = 0;
        for (unsigned i = 0; i < shares->len; i++)
            sum += g_array_index(shares, OwShare, i).amount;
        assert_near(sum / ow_ranking_score(ranking, OW_GENE, gene), 1, 1e-5);
    }
}

/* The tolerances are about four standard errors. A model that saw its held-out links would be near 1. */
static void no_model_finds_links_that_are_uniform(G_GNUC_UNUSED void **state)
{
    static const unsigned worlds[OW_TASKS] = {4, 16};
    static const double tolerances[OW_TASKS] = {0.025, 0.075};
    for (OwTask task = 0; task < OW_TASKS; task++) {
        double means[OW_MAX_MODELS] = {0};
        size_t models = 0;
        for (uint64_t seed = 10; seed < 10 + worlds[task]; seed++) {
            g_autoptr(OwWorkspace) workspace = load_world(seed, 0.05, 0.1);
            g_autoptr(OwTable) table =
                run_commands(workspace, "compare %s", task == OW_TUMORS ? "folds=3" : "hold=gene");
            models = ow_table_rows(table);
            for (size_t row = 0; row < models; row++)
                means[row] += ow_table_number(table, row, ow_table_find_column(table, "auc")) / worlds[task];
        }
        assert_true(models >= (task == OW_TUMORS ? 14 : 8));
        for (size_t row = 0; row < models; row++)
            assert_near(means[row], 0.5, tolerances[task]);
    }
}

static void a_site_has_the_links_of_its_mean_tumor(G_GNUC_UNUSED void **state)
{
    write_file("sited.tsv", "sample\tgene\tsite\nA\tg1\tX\nA\tg2\tX\nB\tg1\tX\nC\tg3\tY\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) site = run_commands(workspace, "load sited.tsv; model burden; site X; rank");
    assert_near(ow_table_number(site, 0, 2), 1.5, 0);
    g_autoptr(OwTable) sample = run_commands(workspace, "sample A; rank");
    assert_near(ow_table_number(sample, 0, 2), 2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbor_models_match_their_definitions),
        cmocka_unit_test(neighbors_reach_across_a_wide_cohort),
        cmocka_unit_test(diffusions_match_their_power_series),
        cmocka_unit_test(short_series_keep_the_auc),
        cmocka_unit_test(a_long_path_has_its_known_eigenvalue),
        cmocka_unit_test(a_diverging_beta_is_refused),
        cmocka_unit_test(shares_add_up_to_the_score),
        cmocka_unit_test(no_model_finds_links_that_are_uniform),
        cmocka_unit_test(a_site_has_the_links_of_its_mean_tumor),
    };
    return RUN_TESTS(tests);
}
