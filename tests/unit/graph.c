#include "graph/graph.h"

#include "graph/communities.h"
#include "graph/graphml.h"
#include "tests/support/support.h"

/* Cliques of 5 and 4 nodes, with one edge between them, and a node alone. */
static OwGraph two_cliques(void)
{
    OwGraph graph = ow_graph_empty(10, false);
    for (uint32_t a = 0; a < 9; a++)
        for (uint32_t b = 0; b < a; b++)
            if ((a < 4) == (b < 4))
                ow_graph_add_edge(&graph, a, b, 1);
    ow_graph_add_edge(&graph, 3, 4, 1);
    return graph;
}

static void groups_are_numbered_by_size(G_GNUC_UNUSED void **state)
{
    g_auto(OwGraph) graph = two_cliques();
    g_autofree uint32_t *communities = ow_graph_communities(&graph, NULL);
    g_autofree uint32_t *components = ow_graph_components(&graph, NULL);
    const uint32_t expected_communities[] = {1, 1, 1, 1, 0, 0, 0, 0, 0, 2};
    const uint32_t expected_components[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
    assert_memory_equal(communities, expected_communities, sizeof expected_communities);
    assert_memory_equal(components, expected_components, sizeof expected_components);
}

/* A ring can be cut anywhere, so only a fixed seed gives one answer. Which one depends on igraph's version.
 */
static void a_ring_is_always_cut_into_the_same_arcs(G_GNUC_UNUSED void **state)
{
    enum { RING = 16 };
    g_auto(OwGraph) graph = ow_graph_empty(RING, false);
    for (uint32_t node = 0; node < RING; node++)
        ow_graph_add_edge(&graph, node, (node + 1) % RING, 1);
    double modularity = 0;
    g_autofree uint32_t *arcs = ow_graph_communities(&graph, &modularity);
    assert_near(modularity, 0.48, 0.045);
    for (unsigned run = 0; run < 5; run++) {
        g_autofree uint32_t *again = ow_graph_communities(&graph, NULL);
        assert_memory_equal(again, arcs, RING * sizeof *arcs);
    }
    g_autofree uint32_t *connected = ow_graph_components(&graph, arcs);
    assert_memory_equal(connected, arcs, RING * sizeof *arcs);
}

static void graphs_without_edges_have_groups(G_GNUC_UNUSED void **state)
{
    for (uint32_t nodes = 0; nodes < 3; nodes++) {
        g_auto(OwGraph) graph = ow_graph_empty(nodes, true);
        g_autofree uint32_t *groups = ow_graph_communities(&graph, NULL);
        for (uint32_t node = 0; node < nodes; node++)
            assert_int_equal(groups[node], node);
    }
}

static bool list_edge(const char *from, const char *to, double weight, bool directed, void *text,
                      G_GNUC_UNUSED GError **error)
{
    bool turned = !directed && strcmp(from, to) > 0;
    g_string_append_printf(text, "%s%s%s %g;", turned ? to : from, directed ? ">" : "-", turned ? from : to,
                           weight);
    return true;
}

static char *read_graphml(const char *inside, size_t *lone_nodes, GError **error)
{
    g_autofree char *file = g_strdup_printf(
        "<?xml version=\"1.0\"?><graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">%s</graphml>",
        inside);
    g_autoptr(GString) edges = g_string_new(NULL);
    return ow_graphml_read(file, strlen(file), list_edge, edges, lone_nodes, error) ? g_strdup(edges->str)
                                                                                    : NULL;
}

static void graphml_gives_names_weights_and_directions(G_GNUC_UNUSED void **state)
{
    size_t lone = 0;
    g_autofree char *named = read_graphml(
        "<key id='n' for='node' attr.name='Name' attr.type='string'/>"
        "<key id='w' for='edge' attr.name='weight' attr.type='double'/><graph edgedefault='directed'>"
        "<node id='1'><data key='n'>B&amp;</data></node><node id='A'/><node id='C'/><node id='D'/>"
        "<edge source='1' target='A'><data key='w'>0.5</data></edge><edge source='A' target='C'/></graph>",
        &lone, NULL);
    assert_string_equal(named, "B&>A 0.5;A>C 1;");
    assert_int_equal(lone, 1);
    g_autofree char *plain = read_graphml(
        "<graph edgedefault='undirected'><node id='A'/><node id='B'/><edge source='A' target='B'/></graph>",
        NULL, NULL);
    assert_string_equal(plain, "A-B 1;");
}

static void bad_graphml_is_refused(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"<graph><node id='A'>", "not valid GraphML"},
        {"", "not valid GraphML"},
        {"<key id='w' for='edge' attr.name='weight' attr.type='string'/><graph edgedefault='undirected'>"
         "<node id='A'/><node id='B'/><edge source='A' target='B'><data key='w'>high</data></edge></graph>",
         "\"high\" of edge 1 is not a number"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_graphml(cases[i][0], NULL, &error));
        assert_contains(error->message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_are_numbered_by_size),
        cmocka_unit_test(a_ring_is_always_cut_into_the_same_arcs),
        cmocka_unit_test(graphs_without_edges_have_groups),
        cmocka_unit_test(graphml_gives_names_weights_and_directions),
        cmocka_unit_test(bad_graphml_is_refused),
    };
    return RUN_TESTS(tests);
}
