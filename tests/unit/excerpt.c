/* Paths, subnetworks, their layout and their files. */
#include <jansson.h>

#include "analysis/excerpt/excerpt.h"
#include "analysis/excerpt/strongest_paths.h"
#include "base/random.h"
#include "commands/pictures/plot_type.h"
#include "graph/graphml.h"
#include "graph/layout.h"
#include "tests/support/support.h"

enum { GENES = 60, EDGES = 110 };

static OwWorkspace *with_network(const char *text)
{
    (void)unlink("net.tsv");
    write_file("net.tsv", text);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv"));
    return workspace;
}

static void assert_answer(OwWorkspace *workspace, const char *command, const char *expected)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s", command);
    g_autofree char *text = table_text(table);
    assert_string_equal(strchr(text, '\n') + 1, expected);
}

static OwWorkspace *with_random_network(uint64_t seed)
{
    OwRandom random = ow_random_stream(seed, 0);
    g_autoptr(GString) text = g_string_new("gene1\tgene2\tweight\n");
    for (unsigned i = 0; i < EDGES; i++) {
        uint32_t from = ow_random_below(&random, GENES);
        uint32_t to = ow_random_below(&random, GENES);
        g_string_append_printf(text, "G%u\tG%u\t0.%u\n", from, to, 10 + ow_random_below(&random, 90));
    }
    return with_network(text->str);
}

/* The first power of the transition matrix, by max and times, that reaches each node. */
static void best_walks(const OwSparse *network, uint32_t start, unsigned *steps, double *strength)
{
    for (uint32_t node = 0; node < network->rows; node++) {
        steps[node] = node == start ? 0 : G_MAXUINT;
        strength[node] = node == start;
    }
    for (unsigned step = 0; step < network->rows; step++)
        for (uint32_t from = 0; from < network->rows; from++)
            for (uint32_t entry = network->start[from];
                 steps[from] == step && entry < network->start[from + 1]; entry++) {
                uint32_t to = network->column[entry];
                if (steps[to] <= step)
                    continue;
                steps[to] = step + 1;
                strength[to] = fmax(strength[to], strength[from] * ow_sparse_weight(network, entry) /
                                                      ow_sparse_row_sum(network, from));
            }
}

static void assert_best(const OwPath *path, uint32_t start, uint32_t goal, unsigned steps, double strength)
{
    assert_int_equal(path ? path->steps : G_MAXUINT, steps);
    if (!path)
        return;
    assert_near(path->strength / strength, 1, 1e-5);
    assert_int_equal(path->nodes[0].node, start);
    assert_int_equal(path->nodes[steps].node, goal);
}

static void paths_match_a_search_of_the_whole_network(G_GNUC_UNUSED void **unused)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        g_autoptr(OwWorkspace) workspace = with_random_network(seed);
        g_autoptr(OwState) state = ow_workspace_state(workspace);
        const OwSparse *network = ow_scene_merged(state->scene);
        g_autoptr(OwMergedGraph) merged =
            ow_merged_graph_new(state->scene, (bool[OW_FIXED_LAYERS * 2]){[OW_GENE] = true});
        OwMergedNode all[GENES] = {0};
        for (uint32_t node = 0; node < network->rows; node++)
            all[node] = (OwMergedNode){OW_GENE, node};
        g_autoptr(GPtrArray) inward = ow_paths_to(state->scene, merged, all, network->rows, all[7]);
        for (uint32_t start = 0; start < network->rows; start++) {
            unsigned steps[GENES] = {0};
            double strength[GENES] = {0};
            best_walks(network, start, steps, strength);
            assert_best(inward->pdata[start], start, 7, steps[7], strength[7]);
            g_autoptr(GPtrArray) outward = ow_paths_from(state->scene, merged, &(OwSeed){OW_GENE, start, 1},
                                                         1, all, network->rows, G_MAXUINT);
            for (uint32_t goal = 0; goal < network->rows; goal++)
                assert_best(outward->pdata[goal], start, goal, steps[goal], strength[goal]);
        }
    }
}

static void path_and_neighbors_name_their_sources(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace =
        with_network("gene1\tgene2\nA\tHUB\nHUB\tB\nHUB\tX\nHUB\tY\nA\tM\nM\tB\nP\tQ\n");
    write_file("more.tsv", "gene1\tgene2\nA\tM\n");
    write_file("rna.tsv", "lncrna\tgene\nM\tA\nM\tP\n");
    assert_null(run_commands(workspace, "load more.tsv rna.tsv"));
    assert_answer(workspace, "path a b",
                  "1\t2\t0.25\tA -[more+net]- M -[net]- B\n2\t2\t0.125\tA -[net]- HUB -[net]- B\n");
    assert_answer(workspace, "path A A", "1\t0\t1\tA\n");
    assert_answer(workspace, "path A P", "");
    assert_contains(last_notes(), "no path leads from A to P");
    assert_answer(workspace, "path A P via=all", "1\t2\t0.25\tA -[rna]- M -[rna]- P\n");
    assert_answer(workspace, "neighbors lncrna:M top=1", "A\tgene\t1\trna\tboth\t3\t\t\n");
    assert_refused(workspace, "path A HUBB", "did you mean HUB");
    assert_refused(workspace, "neighbors NOPE", "no gene \"NOPE\"");
}

static void a_project_s_arrows_are_followed(G_GNUC_UNUSED void **unused)
{
    write_file("ring.tsv", "a\tb\nb\tc\nc\ta\n");
    write_file("pair.tsv", "x\ty\n");
    write_file("down.tsv", "a\tx\n");
    write_file("seeds.txt", "a\n");
    write_file("config.yml",
               "multiplex:\n  one: {layers: [ring.tsv], graph_type: [10]}\n  two: {layers: [pair.tsv]}\n"
               "bipartite:\n  down.tsv: {source: one, target: two, graph_type: 10}\nseed: seeds.txt\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load config.yml; subnet layer=two > arrows.sif"));
    assert_answer(workspace, "path b x", "1\t3\t0.5\tb -[ring]- c -[ring]- a -[down]- x\n");
    assert_answer(workspace, "path x a", "");
    g_autofree char *sif = read_file("arrows.sif");
    assert_string_equal(sif, "x\tpair\ty\ny\tpair\tx\na\tdown\tx\n");
}

static OwExcerpt *excerpt_of(OwWorkspace *workspace, OwExcerptRequest request, const OwExcerpt *previous)
{
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    g_auto(OwQuery) query = {0};
    assert_true(ow_state_query(state, NULL, &query, NULL));
    g_autoptr(OwRanking) ranking = ow_state_ranking(state, NULL, NULL);
    OwExcerpt *excerpt = ow_excerpt_new(state->scene, &query, ranking, &request);
    ow_excerpt_arrange(excerpt, previous);
    return excerpt;
}

static void many_seeds_around_hubs_stay_readable(G_GNUC_UNUSED void **unused)
{
    g_autoptr(GString) text = g_string_new("gene1\tgene2\n");
    g_autoptr(GString) seeds = g_string_new("seeds");
    for (unsigned i = 0; i < 1000; i++) {
        g_string_append_printf(text, "HUB\tS%u\nH%u\tS%u\nH%u\tH%u\n", i, i % 31, i, i % 31, i % 29);
        if (i % 2)
            g_string_append_printf(seeds, " S%u", i);
    }
    g_autoptr(OwWorkspace) workspace = with_network(text->str);
    assert_null(run_commands(workspace, "%s", seeds->str));
    g_autoptr(OwExcerpt) excerpt = excerpt_of(workspace, (OwExcerptRequest){.top = 12, .seeds = 12}, NULL);
    assert_string_equal(excerpt->nodes[0].label, "HUB");
    assert_int_equal(excerpt->nodes[0].degree, 1000);
    assert_in_range(excerpt->seeds_shown, 12, 17);
    assert_int_equal(excerpt->node_count, 12 + excerpt->seeds_shown);
    assert_in_range(excerpt->drawn_count, excerpt->node_count - 1, 1.4 * excerpt->node_count);
    g_autofree char *omissions = ow_excerpt_omissions(excerpt);
    assert_contains(omissions, " of 500 seeds, ");
    for (uint32_t a = 0; a < excerpt->node_count; a++) {
        const OwExcerptNode *node = &excerpt->nodes[a];
        assert_true(node->x >= 0 && node->x <= 1 && node->y >= 0 && node->y <= 1);
        for (uint32_t b = 0; b < a; b++)
            assert_true(hypot(node->x - excerpt->nodes[b].x, node->y - excerpt->nodes[b].y) > 0.07);
    }
}

static void a_selection_is_added_and_nothing_moves(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace =
        with_network("gene1\tgene2\nS\tA\nS\tB\nS\tC\nA\tB\nC\tD\nD\tE\nE\tFAR\nT\tA\n");
    assert_null(run_commands(workspace, "seeds S T"));
    OwExcerptRequest request = {.top = 3, .seeds = 5};
    g_autoptr(OwExcerpt) before = excerpt_of(workspace, request, NULL);
    assert_int_equal(before->node_count, 5);
    request.selection = &(OwMergedNode){OW_GENE, ow_dataset_find(before->data, OW_GENE, "FAR", NULL)};
    g_autoptr(OwExcerpt) after = excerpt_of(workspace, request, before);
    assert_int_equal(after->node_count, 8);
    assert_string_equal(after->nodes[after->selected].label, "FAR");
    assert_int_equal(after->nodes[7].role, OW_ROLE_LINK);
    for (uint32_t i = 0; i < before->node_count; i++)
        assert_true(after->nodes[i].x == before->nodes[i].x && after->nodes[i].y == before->nodes[i].y);
}

static bool shows(const OwExcerpt *excerpt, const char *gene)
{
    return ow_excerpt_find(excerpt, OW_GENE, ow_dataset_find(excerpt->data, OW_GENE, gene, NULL)) != OW_NONE;
}

static OwPoint point_of(const OwExcerpt *excerpt, uint32_t node)
{
    return (OwPoint){excerpt->nodes[node].x, excerpt->nodes[node].y};
}

/* CENTRE feeds every candidate, but each also has a seed of its own that sends it more. */
static void the_busiest_and_the_heaviest_seed_stay(G_GNUC_UNUSED void **unused)
{
    g_autoptr(GString) text = g_string_new("gene1\tgene2\nHEAVY\tHUB\n");
    g_autoptr(GString) seeds = g_string_new("gene\tweight\nCENTRE\t1\nHEAVY\t1.1\nLIGHT\t0.01\n");
    for (unsigned i = 0; i < 30; i++) {
        g_string_append_printf(text, "S%u\tC%u\nS%u\tHUB\nS%u\tS%u\nLIGHT\tX%u\nHEAVY\tX%u\n", i, i, i, i,
                               (i + 1) % 30, i, i);
        if (i < 18)
            g_string_append_printf(text, "CENTRE\tC%u\n", i);
        g_string_append_printf(seeds, "S%u\t1\n", i);
    }
    g_autoptr(OwWorkspace) workspace = with_network(text->str);
    write_file("seeds.tsv", seeds->str);
    assert_null(run_commands(workspace, "seeds file=seeds.tsv"));
    for (size_t top = 12; top <= 18; top += 3) {
        g_autoptr(OwExcerpt) excerpt =
            excerpt_of(workspace, (OwExcerptRequest){.top = top, .seeds = top * 3 / 4}, NULL);
        assert_true(shows(excerpt, "CENTRE"));
        assert_true(shows(excerpt, "HEAVY"));
        assert_false(shows(excerpt, "LIGHT"));
    }
}

static void a_tangled_network_is_drawn_nearly_flat(G_GNUC_UNUSED void **unused)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        g_autoptr(OwWorkspace) workspace = with_random_network(seed);
        assert_null(run_commands(workspace, "seeds G1 G2 G3 G4 G5 G6 G7 G8"));
        g_autoptr(OwExcerpt) excerpt = excerpt_of(workspace, (OwExcerptRequest){.top = 30, .seeds = 8}, NULL);
        assert_in_range(excerpt->drawn_count, excerpt->frame_count, excerpt->edge_count - 1);
        unsigned crossings = 0;
        for (const OwExcerptEdge *a = excerpt->edges; a < excerpt->edges + excerpt->drawn_count; a++)
            for (const OwExcerptEdge *b = excerpt->edges; b < a; b++) {
                bool cross = ow_lines_cross(point_of(excerpt, a->from), point_of(excerpt, a->to),
                                            point_of(excerpt, b->from), point_of(excerpt, b->to));
                assert_false(cross && a >= excerpt->edges + excerpt->frame_count);
                crossings += cross;
            }
        assert_in_range(crossings, 0, 1);
    }
}

static void a_neighborhood_needs_no_seeds(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace =
        with_network("gene1\tgene2\nG\tP\nG\tQ\nP\tQ\nG\tHUB\nHUB\tA\nHUB\tB\nHUB\tC\nHUB\tD\nHUB\tE\n");
    assert_answer(
        workspace, "subnet gene=G top=2 rows=nodes",
        "G\tgene\tcandidate\t\t\t3\t1\nP\tgene\tcandidate\t\t\t2\t1\nQ\tgene\tcandidate\t\t\t2\t1\n");
    assert_null(run_commands(workspace, "plot subnet gene=G > g.svg"));
    g_autoptr(OwTable) seeded = run_commands(workspace, "seeds HUB; subnet gene=G top=2 rows=nodes");
    assert_near(cell_of(seeded, "seed", "degree"), 6, 0);
    assert_refused(workspace, "subnet gene=HUBB", "did you mean HUB");
    assert_refused(workspace, "subnet gene=G seeds=2", "neither seeds= nor layer=");
}

static void what_is_shown_is_what_is_saved(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace = with_network("gene1\tgene2\nS\tA\nS\tB\nS\tC\nC\tD\nD\tE\n");
    assert_null(run_commands(workspace, "seeds S"));
    g_autoptr(OwExcerpt) excerpt = excerpt_of(workspace, (OwExcerptRequest){.top = 3, .seeds = 1}, NULL);
    excerpt->nodes[0].x = 0.25;
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    assert_true(ow_save_shown_excerpt(state, excerpt, "shown.cyjs", NULL));
    assert_true(ow_save_shown_excerpt(state, excerpt, "shown.pdf", NULL));
    json_t *root = json_load_file("shown.cyjs", 0, NULL);
    json_t *nodes = json_object_get(json_object_get(root, "elements"), "nodes");
    assert_int_equal(json_array_size(nodes), 4);
    double x = 0;
    assert_int_equal(json_unpack(nodes, "[{s{sF}}]", "position", "x", &x), 0);
    assert_near(x, 0.25 * 260, 0);
    json_decref(root);
}

static void modules_are_named_by_their_best_set(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace =
        with_network("gene1\tgene2\nA\tB\nB\tC\nC\tD\nD\tA\nA\tC\nD\tX\nX\tY\nY\tZ\nZ\tX\n");
    write_file("sets.gmt", "Disease\t\tA\tB\tC\tD\tQ\nDefective square\t\tA\tB\tC\tD\n"
                           "broad\t\tA\tB\tC\tX\tY\tZ\tP\tQ\nsquare, A-B variant\t\tA\tB\tC\tD\tP\n");
    write_file("census.tsv", "Gene Symbol\tTier\nX\t1\nY\t1\nZ\t1\n");
    g_autoptr(OwTable) table = run_commands(workspace, "load sets.gmt census.tsv; seeds A; modules");
    assert_int_equal(ow_table_rows(table), 2);
    assert_near(cell_of(table, "square", "nodes"), 4, 0);
    assert_near(cell_of(table, "square", "seeds"), 1, 0);
    assert_near(cell_of(table, "square", "overlap"), 4, 0);
    assert_near(cell_of(table, "broad", "module"), 2, 0);
}

static bool list_ends(const char *from, const char *to, double weight, G_GNUC_UNUSED bool directed,
                      void *text, G_GNUC_UNUSED GError **error)
{
    g_string_append_printf(text, "[%s %g][%s %g]", from, weight, to, weight);
    return true;
}

static void graph_files_keep_odd_names(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace =
        with_network("gene1\tgene2\tweight\nS\t<b>&\"x\"\t0.9\nS\t=SUM(A1)\t0.5\nS\ta\033b c\t0.25\n");
    assert_null(run_commands(workspace, "seeds S; subnet > s.graphml; subnet > s.sif; subnet > s.cyjs"));
    g_autofree char *graphml = read_file("s.graphml");
    g_autoptr(GString) ends = g_string_new(NULL);
    assert_true(ow_graphml_read(graphml, strlen(graphml), list_ends, ends, NULL, NULL));
    assert_contains(ends->str, "[<b>&\"x\" 0.9]");
    assert_contains(ends->str, "[a?b c 0.25]");
    g_autofree char *sif = read_file("s.sif");
    assert_string_equal(sif, "<b>&\"x\"\tnet\tS\n=SUM(A1)\tnet\tS\na?b c\tnet\tS\n");

    json_t *root = json_load_file("s.cyjs", 0, NULL);
    const char *texts[4] = {0};
    double score = 0;
    assert_int_equal(json_unpack(root, "{s{s[{s{sssssssF}}]s[{s{ss}}]}}", "elements", "nodes", "data", "name",
                                 &texts[0], "kind", &texts[1], "id", &texts[2], "score", &score, "edges",
                                 "data", "source", &texts[3]),
                     0);
    assert_string_equal(texts[0], "<b>&\"x\"");
    assert_string_equal(texts[1], "gene");
    assert_string_equal(texts[2], texts[3]);
    g_autoptr(OwTable) ranking = run_commands(workspace, "rank");
    assert_near(score, cell_of(ranking, texts[0], "score"), 1e-6);
    json_decref(root);
}

static void a_name_that_xml_cannot_hold_is_replaced(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace = with_network("gene1\tgene2\nS\tx\xef\xbf\xbfy\nS\tz\xef\xbf\xbe\n");
    assert_null(run_commands(workspace, "seeds S; subnet > odd.graphml"));
    g_autofree char *graphml = read_file("odd.graphml");
    g_autoptr(GString) ends = g_string_new(NULL);
    assert_true(ow_graphml_read(graphml, strlen(graphml), list_ends, ends, NULL, NULL));
    assert_contains(ends->str, "[x?y 1]");
    assert_contains(ends->str, "[z? 1]");
}

static void bad_requests_are_refused(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace = with_network("gene1\tgene2\nS\tA\n");
    assert_refused(workspace, "subnet", "seeds");
    assert_null(run_commands(workspace, "seeds S"));
    assert_refused(workspace, "subnet top=1001", "from 1 to 1000");
    assert_refused(workspace, "subnet > s.gml", ".graphml, .sif or .cyjs");
    assert_refused(workspace, "subnet > net.tsv", "loaded as input");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_match_a_search_of_the_whole_network),
        cmocka_unit_test(path_and_neighbors_name_their_sources),
        cmocka_unit_test(a_project_s_arrows_are_followed),
        cmocka_unit_test(many_seeds_around_hubs_stay_readable),
        cmocka_unit_test(a_selection_is_added_and_nothing_moves),
        cmocka_unit_test(the_busiest_and_the_heaviest_seed_stay),
        cmocka_unit_test(a_tangled_network_is_drawn_nearly_flat),
        cmocka_unit_test(a_neighborhood_needs_no_seeds),
        cmocka_unit_test(what_is_shown_is_what_is_saved),
        cmocka_unit_test(a_name_that_xml_cannot_hold_is_replaced),
        cmocka_unit_test(modules_are_named_by_their_best_set),
        cmocka_unit_test(graph_files_keep_odd_names),
        cmocka_unit_test(bad_requests_are_refused),
    };
    return RUN_TESTS(tests);
}
