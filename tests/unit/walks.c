#include <igraph.h>
#include <string.h>

#include "eval/evaluation.h"
#include "tests/support/maths.h"

enum {
    GENES = 50,
    MIRNAS = 8,
    LNCRNAS = 6,
    CANCERS = 6,
    NODES = GENES + MIRNAS + LNCRNAS + CANCERS,
    COMPLEXES = 8,
    COMPLEX_SIZE = 4
};
static const unsigned sizes[] = {GENES, MIRNAS, LNCRNAS, CANCERS};
static const unsigned offsets[] = {0, GENES, GENES + MIRNAS, NODES - CANCERS, NODES};
static const char *const layers[] = {"gene", "mirna", "lncrna", "cancer"};
static const char prefixes[] = "GMLC";

typedef struct {
    const char *commands;
    double alpha, gamma, delta, sigma, eta[4], damping;
} Setting;

static const Setting settings[] = {
    {"alpha=0.9", 0.9, 0.6, 0.5, 0.6, {1, 1, 1, 1}, 0},
    {"alpha=0 gamma=0.05 delta=1 sigma=0.2 eta=0.5,0,0.2,0.3", 0, 0.05, 1, 0.2, {0.5, 0, 0.2, 0.3}, 0},
    {"alpha=0.5 gamma=0.9 delta=0.1 sigma=1", 0.5, 0.9, 0.1, 1, {1, 1, 1, 1}, 0},
    {"alpha=0.2 damping=1.5", 0.2, 0.6, 0.5, 0.6, {1, 1, 1, 1}, 1.5},
};

static Dense networks[2];
static Dense links; /* over all nodes: every edge but those between genes */
static unsigned complexes[COMPLEXES][COMPLEX_SIZE];

static void write_complexes(OwRandom *random)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < COMPLEXES; i++) {
        g_string_append_printf(text, "X%u\tcomplex\tOUTSIDER", i);
        for (unsigned j = 0; j < COMPLEX_SIZE; j++) {
            complexes[i][j] = j * 10 + ow_random_below(random, 10);
            g_string_append_printf(text, "\t%s", name_of('G', complexes[i][j]));
        }
        g_string_append_c(text, '\n');
    }
    write_file("data/complexes.gmt", text->str);
}

static OwWorkspace *load_random_layers(void)
{
    OwRandom random = ow_random_stream(2, 0);
    write_random_edges("data/a.tsv", "gene1\tgene2", "GG", (unsigned[]){GENES, GENES}, 0.15, true, &random,
                       &networks[0]);
    write_random_edges("data/b.tsv", "gene1\tgene2", "GG", (unsigned[]){GENES, GENES}, 0.04, false, &random,
                       &networks[1]);
    for (unsigned a = 1; a < 4; a++) {
        for (unsigned b = 0; b <= a; b++) {
            static Dense block;
            g_autofree char *path = g_strdup_printf("data/%s-%s.tsv", layers[a], layers[b]);
            g_autofree char *header =
                g_strdup_printf("%s%s\t%s%s", layers[a], a == b ? "1" : "", layers[b], a == b ? "2" : "");
            write_random_edges(path, header, (char[]){prefixes[a], prefixes[b]},
                               (unsigned[]){sizes[a], sizes[b]}, b ? 0.25 : 0.09, false, &random, &block);
            for (unsigned i = 0; i < sizes[a]; i++)
                for (unsigned j = 0; j < sizes[b]; j++)
                    links.at[offsets[a] + i][offsets[b] + j] = links.at[offsets[b] + j][offsets[a] + i] =
                        block.at[i][j];
        }
    }
    write_complexes(&random);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load data; reset paper"));
    return workspace;
}

static double sum_into(const double *row, unsigned layer, const bool *kept)
{
    double sum = 0;
    for (unsigned j = offsets[layer]; j < offsets[layer + 1]; j++)
        sum += !kept || kept[j] ? row[j] : 0;
    return sum;
}

static double feedback_of(const Dense *known, unsigned gene)
{
    double best = 0;
    for (unsigned i = 0; i < COMPLEXES; i++) {
        double cancer_genes = 0;
        bool lists_it = false;
        for (unsigned j = 0; j < COMPLEX_SIZE; j++) {
            cancer_genes += sum_into(known->at[complexes[i][j]], OW_CANCER, NULL) > 0;
            lists_it = lists_it || complexes[i][j] == gene;
        }
        best = lists_it ? MAX(best, cancer_genes / (COMPLEX_SIZE + 1)) : best;
    }
    return best;
}

static void fill_gene_row(double *row, const Dense *known, unsigned gene, const bool *kept)
{
    double sums[] = {sum_into(networks[0].at[gene], OW_GENE, kept),
                     sum_into(networks[1].at[gene], OW_GENE, kept)};
    for (unsigned j = 0; j < GENES; j++) {
        for (unsigned k = 0; k < 2; k++)
            row[j] += sums[k] > 0 ? networks[k].at[gene][j] / sums[k] / ((sums[0] > 0) + (sums[1] > 0)) : 0;
        row[j] += networks[0].at[gene][j] + networks[1].at[gene][j] > 0 ? feedback_of(known, gene) : 0;
    }
}

static void fill_moves(double *moves, const double *row, unsigned own, const bool *kept, double delta)
{
    double exits = 0;
    for (unsigned b = 0; b < 4; b++)
        exits += b != own && sum_into(row, b, kept) > 0;
    double jump = sum_into(row, own, kept) > 0 ? delta / 3 : 1 / MAX(exits, 1);
    for (unsigned b = 0; b < 4; b++)
        for (unsigned j = offsets[b]; j < offsets[b + 1]; j++)
            moves[j] = kept[j] && row[j] > 0
                           ? (b == own ? 1 - exits * jump : jump) * row[j] / sum_into(row, b, kept)
                           : 0;
}

static double neighbours_of(unsigned gene)
{
    double count = 0;
    for (unsigned j = 0; j < GENES; j++)
        count += networks[0].at[gene][j] + networks[1].at[gene][j] > 0;
    return count;
}

static void damp_moves(double *moves, unsigned gene, double damping)
{
    double all = 0;
    for (unsigned i = 0; i < GENES; i++)
        all += neighbours_of(i);
    for (unsigned j = 0; j < NODES; j++)
        moves[j] *= neighbours_of(gene) / (neighbours_of(gene) + damping * all / GENES);
}

/* Of the last round one and round two: at[seed][node] is what that seed gives alone. */
static Dense alone_in_round[2];
static bool walks_seeds_alone;

static void walk_each_seed(const Dense *moves, const double *seeds, double restart, double total,
                           Dense *parts)
{
    for (unsigned seed = 0; seed < NODES; seed++) {
        double start[NODES] = {0};
        start[seed] = seeds[seed];
        double share = dense_walk(moves, NODES, start, restart, parts->at[seed]) / total;
        for (unsigned i = 0; i < NODES; i++)
            parts->at[seed][i] *= share;
    }
}

/* `cancer` is NODES for all of them. */
static void dense_round(const Setting *setting, const Dense *known, const bool *kept, unsigned cancer,
                        double *visits)
{
    static Dense moves;
    double seeds[NODES];
    for (unsigned a = 0; a < 4; a++) {
        for (unsigned i = offsets[a]; i < offsets[a + 1]; i++) {
            double row[NODES];
            memcpy(row, known->at[i], sizeof row);
            if (a == OW_GENE)
                fill_gene_row(row, known, i, kept);
            fill_moves(moves.at[i], row, a, kept, setting->delta);
            if (a == OW_GENE)
                damp_moves(moves.at[i], i, setting->damping);
            double own_genes = sum_into(row, OW_GENE, kept);
            for (unsigned j = 0; a != OW_GENE && own_genes > 0 && j < GENES; j++)
                moves.at[i][j] *= own_genes / (own_genes + 3 * setting->damping);
            if (cancer == NODES)
                seeds[i] = a == OW_CANCER || sum_into(row, OW_CANCER, NULL) > 0;
            else
                seeds[i] = a == OW_CANCER ? i == cancer : row[cancer];
        }
        double count = sum_into(seeds, a, NULL);
        for (unsigned i = offsets[a]; i < offsets[a + 1]; i++)
            seeds[i] *= setting->eta[a] / MAX(count, 1);
    }
    double total = dense_walk(&moves, NODES, seeds, setting->gamma, visits);
    if (walks_seeds_alone)
        walk_each_seed(&moves, seeds, setting->gamma, total, &alone_in_round[cancer != NODES]);
}

static void dense_trwr(const Setting *setting, const Dense *known, unsigned cancer, double *scores)
{
    bool kept[NODES];
    double first[NODES];
    memset(kept, true, sizeof kept);
    dense_round(setting, known, kept, NODES, first);
    for (unsigned i = 0; i < GENES; i++) {
        unsigned better = 0;
        for (unsigned j = 0; j < GENES; j++)
            better += first[j] > first[i];
        kept[i] = better < (unsigned)(setting->sigma * GENES + 1e-9) || known->at[cancer][i] > 0;
    }
    dense_round(setting, known, kept, cancer, scores);
    for (unsigned i = 0; i < NODES; i++)
        scores[i] = setting->alpha * first[i] + (1 - setting->alpha) * scores[i];
}

static void check_rankings(void)
{
    g_autoptr(OwWorkspace) workspace = load_random_layers();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        double expected[NODES];
        dense_trwr(&settings[i], &links, offsets[OW_CANCER] + 1, expected);
        double mass = 0;
        for (unsigned layer = 0; layer < 4; layer++) {
            g_autoptr(OwTable) table =
                run_commands(workspace, "cancer C001; reset; set %s; rank top=all known=yes layer=%s",
                             settings[i].commands, layers[layer]);
            assert_near(distance_from(table, prefixes[layer], expected + offsets[layer], sizes[layer]), 0,
                        1e-5);
            for (size_t row = 0; row < ow_table_rows(table); row++)
                mass += ow_table_number(table, row, 2);
        }
        assert_near(mass, 1, 1e-6);
    }
}

static void test_trwr_agrees_with_dense_algebra(G_GNUC_UNUSED void **state)
{
    on_every_path(check_rankings);
}

static double dense_case(const Setting *setting, OwCase held, OwHold hold)
{
    static Dense known;
    known = links;
    unsigned cancer = offsets[OW_CANCER] + held.subject;
    for (unsigned other = offsets[OW_CANCER]; other < NODES; other++)
        if (hold == OW_HOLD_GENE || other == cancer)
            known.at[other][held.node] = known.at[held.node][other] = 0;
    double scores[NODES];
    dense_trwr(setting, &known, cancer, scores);
    double beaten = 0;
    double negatives = 0;
    for (unsigned gene = 0; gene < GENES; gene++) {
        if (sum_into(links.at[gene], OW_CANCER, NULL) > 0)
            continue;
        negatives++;
        beaten += scores[held.node] == scores[gene] ? 0.5 : scores[held.node] > scores[gene];
    }
    return beaten / negatives;
}

static void test_leave_one_out_agrees_with_rebuilt_matrices(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_random_layers();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        assert_null(run_commands(workspace, "reset; set %s", settings[i].commands));
        g_autoptr(OwState) now = ow_workspace_state(workspace);
        OwRun run = ow_state_run(now, NULL, NULL);
        for (OwHold hold = OW_HOLD_GENE; hold <= OW_HOLD_LINK; hold++) {
            g_autoptr(OwEvaluation) result =
                ow_evaluate(&run, &(OwProtocol){.task = OW_CANCERS, .hold = hold}, NULL);
            assert_true(result->cases->len > OW_LANES);
            for (unsigned c = 0; c < result->cases->len; c++) {
                OwCase held = g_array_index(result->cases, OwCase, c);
                assert_near(held.share, dense_case(&settings[i], held, hold), 1e-9);
            }
        }
    }
}

typedef struct {
    size_t query;
    float genes[GENES];
} Kept;

static void keep_scores(size_t query, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    Kept *kept = context;
    if (query == kept->query)
        memcpy(kept->genes, scores->values[OW_GENE], sizeof kept->genes);
}

/* To the last bit: a lane depends neither on its neighbours nor on how the link was taken away. */
static void test_a_held_out_lane_sees_nothing_else(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_random_layers();
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    const OwSparse *known = now->scene->links[OW_CANCERS];
    g_autoptr(GArray) list = ow_queries_new();
    for (uint32_t cancer = 0; cancer < known->rows; cancer++) {
        for (uint32_t entry = known->start[cancer]; entry < known->start[cancer + 1]; entry++) {
            OwQuery query = ow_query_holding(now->scene, cancer, known->column[entry], OW_HOLD_LINK);
            g_array_append_val(list, query);
        }
    }
    const OwQuery *queries = (const OwQuery *)list->data;
    const char *const models[] = {"trwr", "rwr", "rwrh", "rwrm", "rwrmh"};
    for (size_t i = 0; i < G_N_ELEMENTS(models) * 3; i++) {
        OwRun run = ow_state_run(now, ow_model_find(models[i / 3], NULL), NULL);
        Kept among = {.query = i % 3 * 9};
        Kept alone = {0};
        Kept without = {0};
        assert_true(run.model->score(&run, queries, list->len, keep_scores, &among, NULL));
        assert_true(run.model->score(&run, &queries[among.query], 1, keep_scores, &alone, NULL));
        assert_memory_equal(among.genes, alone.genes, sizeof alone.genes);

        bool keep[GENES * CANCERS];
        memset(keep, true, sizeof keep);
        keep[among.query] = false;
        g_autoptr(OwSparse) training = ow_sparse_filter(known, keep);
        g_autoptr(OwScene) scene = ow_scene_with_links(now->scene, OW_CANCERS, training);
        g_auto(OwQuery) query = ow_query_for_subject(scene, OW_CANCERS, queries[among.query].subject);
        run.scene = scene;
        assert_true(run.model->score(&run, &query, 1, keep_scores, &without, NULL));
        for (unsigned gene = 0; gene < GENES; gene++)
            assert_near(alone.genes[gene], without.genes[gene], 1e-6);
    }
}

static void check_against_igraph(void)
{
    g_autoptr(OwWorkspace) workspace = load_random_layers();
    igraph_t graph;
    igraph_vector_t weights;
    igraph_vector_t seeds;
    igraph_vector_t ranks;
    igraph_empty(&graph, GENES, false);
    igraph_vector_init(&weights, 0);
    igraph_vector_init(&seeds, GENES);
    igraph_vector_init(&ranks, 0);
    for (unsigned i = 0; i < GENES; i++) {
        for (unsigned j = 0; j < i; j++) {
            double weight = MAX(networks[0].at[i][j], networks[1].at[i][j]);
            if (weight > 0 && igraph_add_edge(&graph, i, j) == IGRAPH_SUCCESS)
                igraph_vector_push_back(&weights, weight);
        }
    }
    VECTOR(seeds)[3] = 1;
    VECTOR(seeds)[20] = 3;
#if IGRAPH_VERSION_MAJOR >= 1
    igraph_personalized_pagerank(&graph, &weights, &ranks, NULL, &seeds, 0.85, false, igraph_vss_all(),
                                 IGRAPH_PAGERANK_ALGO_PRPACK, NULL);
#else
    igraph_personalized_pagerank(&graph, IGRAPH_PAGERANK_ALGO_PRPACK, &ranks, NULL, igraph_vss_all(), false,
                                 0.85, &seeds, &weights, NULL);
#endif
    g_autoptr(OwTable) table =
        run_commands(workspace, "model rwr; seeds G003 G020=3; set gamma=0.15; rank top=all known=yes");
    assert_near(distance_from(table, 'G', VECTOR(ranks), GENES), 0, 2e-6);
    igraph_vector_destroy(&ranks);
    igraph_vector_destroy(&seeds);
    igraph_vector_destroy(&weights);
    igraph_destroy(&graph);
}

static void test_rwr_agrees_with_igraphs_pagerank(G_GNUC_UNUSED void **state)
{
    on_every_path(check_against_igraph);
}

static void test_runs_on_genes_and_cancers_alone(G_GNUC_UNUSED void **state)
{
    write_file("net.tsv", "gene1\tgene2\nA\tB\nA\tD\nA\tC\nC\tD\n");
    write_file("known.tsv", "cancer\tgene\nX\tA\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table = run_commands(workspace, "load net.tsv known.tsv; cancer X; set sigma=1; rank");
    assert_true(cell_of(table, "C", "score") == cell_of(table, "D", "score"));
    assert_string_equal(ow_table_text(table, 0, 1, NULL), "C");
    assert_refused(workspace, "rank layer=mirna", "ranks only gene, cancer");
    assert_null(run_commands(workspace, "set eta=0,1,1,0"));
    assert_refused(workspace, "rank", "eta is 0");
    assert_refused(workspace, "eval", "eta is 0");
}

/* Returns the sum of the amounts. */
static double check_amounts(const OwTable *why, const Setting *setting, unsigned gene)
{
    double sum = 0;
    for (size_t row = 0; row < ow_table_rows(why); row++) {
        const char *name = ow_table_text(why, row, 0, NULL);
        unsigned seed = gene;
        if (!g_str_equal(name, "known for other cancers"))
            seed =
                offsets[strchr(prefixes, *name) - prefixes] + (unsigned)g_ascii_strtoull(name + 1, NULL, 10);
        bool second = g_str_equal(ow_table_text(why, row, 2, NULL), "round two");
        double amount = ow_table_number(why, row, ow_table_find_column(why, "amount"));
        double weight = second ? 1 - setting->alpha : setting->alpha;
        assert_near(amount, weight * alone_in_round[second].at[seed][gene], 3e-7);
        sum += amount;
    }
    return sum;
}

static void test_why_gives_what_each_seed_gives_alone(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_random_layers();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i += 2) {
        double scores[NODES];
        walks_seeds_alone = true;
        dense_trwr(&settings[i], &links, offsets[OW_CANCER] + 1, scores);
        walks_seeds_alone = false;
        for (unsigned gene = 0; gene < GENES; gene += 7) {
            g_autoptr(OwTable) why = run_commands(workspace, "cancer C001; reset; set %s; why %s top=all",
                                                  settings[i].commands, name_of('G', gene));
            assert_near(check_amounts(why, &settings[i], gene), scores[gene], 1e-6);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_trwr_agrees_with_dense_algebra),
        cmocka_unit_test(test_leave_one_out_agrees_with_rebuilt_matrices),
        cmocka_unit_test(test_a_held_out_lane_sees_nothing_else),
        cmocka_unit_test(test_rwr_agrees_with_igraphs_pagerank),
        cmocka_unit_test(test_runs_on_genes_and_cancers_alone),
        cmocka_unit_test(test_why_gives_what_each_seed_gives_alone),
    };
    return RUN_TESTS(tests);
}
