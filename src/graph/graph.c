#include "graph/graph.h"

#include <math.h>

#include "base/order.h"
#include "graph/igraph_lock.h"

enum { LAYOUT_MOVES_PER_NODE = 40, SETTLING_ROUNDS = 60 };

OwGraph ow_graph_empty(uint32_t nodes, bool directed)
{
    return (OwGraph){nodes, g_array_new(false, false, sizeof(OwGraphEdge)), directed};
}

void ow_graph_add_edge(OwGraph *graph, uint32_t from, uint32_t to, double weight)
{
    OwGraphEdge edge = {from, to, weight};
    g_array_append_val(graph->edges, edge);
}

void ow_graph_clear(OwGraph *graph)
{
    g_clear_pointer(&graph->edges, g_array_unref);
}

static GPtrArray *copy_paths(const igraph_vector_int_list_t *found)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (igraph_integer_t i = 0; i < igraph_vector_int_list_size(found); i++) {
        const igraph_vector_int_t *edges = igraph_vector_int_list_get_ptr(found, i);
        GArray *path = g_array_new(false, false, sizeof(uint32_t));
        for (igraph_integer_t step = 0; step < igraph_vector_int_size(edges); step++) {
            uint32_t edge = (uint32_t)VECTOR(*edges)[step];
            g_array_append_val(path, edge);
        }
        g_ptr_array_add(paths, path);
    }
    return paths;
}

GPtrArray *ow_graph_cheapest_paths(const OwGraph *graph, uint32_t from, const uint32_t *targets, size_t count,
                                   GError **error)
{
    g_autoptr(OwIgraphLock) turn = ow_igraph_lock();
    g_auto(igraph_vector_int_list_t) found = {0};
    g_auto(igraph_vector_int_t) ends = {0};
    const igraph_t *handle = ow_igraph_graph(turn, graph, error);
    if (!handle || !ow_igraph_check(turn, igraph_vector_int_list_init(&found, 0), error) ||
        !ow_igraph_check(turn, igraph_vector_int_init(&ends, (igraph_integer_t)count), error))
        return NULL;
    for (size_t i = 0; i < count; i++)
        VECTOR(ends)[i] = targets[i];
    igraph_error_t status =
        igraph_get_shortest_paths_dijkstra(handle, NULL, &found, from, igraph_vss_vector(&ends),
                                           ow_igraph_weights(turn), IGRAPH_OUT, NULL, NULL);
    return ow_igraph_check(turn, status, error) ? copy_paths(&found) : NULL;
}

GPtrArray *ow_graph_ranked_paths(const OwGraph *graph, uint32_t from, uint32_t to, size_t most,
                                 GError **error)
{
    g_autoptr(OwIgraphLock) turn = ow_igraph_lock();
    g_auto(igraph_vector_int_list_t) found = {0};
    const igraph_t *handle = ow_igraph_graph(turn, graph, error);
    if (!handle || !ow_igraph_check(turn, igraph_vector_int_list_init(&found, 0), error))
        return NULL;
    igraph_error_t status = igraph_get_k_shortest_paths(handle, ow_igraph_weights(turn), NULL, &found,
                                                        (igraph_integer_t)most, from, to, IGRAPH_OUT);
    return ow_igraph_check(turn, status, error) ? copy_paths(&found) : NULL;
}

static uint32_t *groups_by_size(const igraph_vector_int_t *membership, uint32_t nodes)
{
    g_autofree float *sizes = g_new0(float, nodes + 1);
    for (uint32_t node = 0; node < nodes; node++)
        sizes[VECTOR(*membership)[node]]++;
    g_autofree uint32_t *order = ow_sequence(nodes);
    ow_order_best(sizes, order, nodes, nodes);
    g_autofree uint32_t *place = g_new0(uint32_t, nodes + 1);
    for (uint32_t i = 0; i < nodes; i++)
        place[order[i]] = i;
    uint32_t *groups = g_new0(uint32_t, nodes + 1);
    for (uint32_t node = 0; node < nodes; node++)
        groups[node] = place[VECTOR(*membership)[node]];
    return groups;
}

static igraph_t *undirected(OwIgraphLock *turn, const OwGraph *graph, GError **error)
{
    return ow_igraph_graph(turn, &(OwGraph){graph->nodes, graph->edges, false}, error);
}

uint32_t *ow_graph_components(const OwGraph *graph, GError **error)
{
    g_autoptr(OwIgraphLock) turn = ow_igraph_lock();
    g_auto(igraph_vector_int_t) membership = {0};
    const igraph_t *handle = undirected(turn, graph, error);
    if (!handle || !ow_igraph_check(turn, igraph_vector_int_init(&membership, 0), error))
        return NULL;
    igraph_error_t status = igraph_connected_components(handle, &membership, NULL, NULL, IGRAPH_WEAK);
    return ow_igraph_check(turn, status, error) ? groups_by_size(&membership, graph->nodes) : NULL;
}

uint32_t *ow_graph_communities(const OwGraph *graph, GError **error)
{
    g_autoptr(OwIgraphLock) turn = ow_igraph_lock();
    g_auto(igraph_vector_int_t) membership = {0};
    const igraph_t *handle = undirected(turn, graph, error);
    if (!handle || !ow_igraph_check(turn, igraph_vector_int_init(&membership, 0), error))
        return NULL;
    igraph_error_t status =
        igraph_community_multilevel(handle, ow_igraph_weights(turn), 1, &membership, NULL, NULL);
    return ow_igraph_check(turn, status, error) ? groups_by_size(&membership, graph->nodes) : NULL;
}

bool ow_graph_span(const OwGraph *graph, bool *in_forest, GError **error)
{
    g_autoptr(OwIgraphLock) turn = ow_igraph_lock();
    g_auto(igraph_vector_int_t) edges = {0};
    const igraph_t *handle = undirected(turn, graph, error);
    if (!handle || !ow_igraph_check(turn, igraph_vector_int_init(&edges, 0), error))
        return false;
#if IGRAPH_VERSION_MAJOR >= 1
    igraph_error_t status =
        igraph_minimum_spanning_tree(handle, &edges, ow_igraph_weights(turn), IGRAPH_MST_PRIM);
#else
    igraph_error_t status = igraph_minimum_spanning_tree(handle, &edges, ow_igraph_weights(turn));
#endif
    for (igraph_integer_t i = 0; i < igraph_vector_int_size(&edges); i++)
        in_forest[VECTOR(edges)[i]] = true;
    return ow_igraph_check(turn, status, error);
}

static void copy_points(const igraph_matrix_t *places, double scale, OwPoint *points)
{
    for (igraph_integer_t node = 0; node < igraph_matrix_nrow(places); node++)
        points[node] = (OwPoint){scale * MATRIX(*places, node, 0), scale * MATRIX(*places, node, 1)};
}

bool ow_graph_lay_out(const OwGraph *graph, OwPoint *points, GError **error)
{
    g_autoptr(OwIgraphLock) turn = ow_igraph_lock();
    g_auto(igraph_matrix_t) places = {0};
    const igraph_t *handle = undirected(turn, graph, error);
    if (!handle || !ow_igraph_check(turn, igraph_matrix_init(&places, 0, 0), error))
        return false;
    igraph_integer_t moves = (igraph_integer_t)graph->nodes * LAYOUT_MOVES_PER_NODE;
    const igraph_vector_t *lengths = graph->edges->len ? ow_igraph_weights(turn) : NULL;
    igraph_error_t status = igraph_layout_kamada_kawai(handle, &places, false, moves, 0, MAX(graph->nodes, 1),
                                                       lengths, NULL, NULL, NULL, NULL);
    copy_points(&places, 1, points);
    return ow_igraph_check(turn, status, error);
}

/* The range of each point along one axis. */
typedef struct {
    igraph_vector_t low, high;
} Bounds;

static void clear_bounds(Bounds *bounds)
{
    igraph_vector_destroy(&bounds->low);
    igraph_vector_destroy(&bounds->high);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bounds, clear_bounds)

static bool find_bounds(OwIgraphLock *turn, const igraph_matrix_t *places, int axis, const bool *pinned,
                        double side, Bounds *bounds, GError **error)
{
    igraph_integer_t count = igraph_matrix_nrow(places);
    if (!ow_igraph_check(turn, igraph_vector_init(&bounds->low, count), error) ||
        !ow_igraph_check(turn, igraph_vector_init(&bounds->high, count), error))
        return false;
    for (igraph_integer_t node = 0; node < count; node++) {
        VECTOR(bounds->low)[node] = pinned[node] ? MATRIX(*places, node, axis) : 0;
        VECTOR(bounds->high)[node] = pinned[node] ? MATRIX(*places, node, axis) : side;
    }
    return true;
}

bool ow_graph_settle(const OwGraph *graph, const bool *pinned, OwPoint *points, GError **error)
{
    g_autoptr(OwIgraphLock) turn = ow_igraph_lock();
    g_auto(igraph_matrix_t) places = {0};
    g_auto(Bounds) x = {0};
    g_auto(Bounds) y = {0};
    const igraph_t *handle = undirected(turn, graph, error);
    if (!handle || !ow_igraph_check(turn, igraph_matrix_init(&places, graph->nodes, 2), error))
        return false;
    /* The method's forces balance with about this much room. */
    double side = 2 * sqrt(graph->nodes);
    for (uint32_t node = 0; node < graph->nodes; node++) {
        MATRIX(places, node, 0) = side * points[node].x;
        MATRIX(places, node, 1) = side * points[node].y;
    }
    if (!find_bounds(turn, &places, 0, pinned, side, &x, error) ||
        !find_bounds(turn, &places, 1, pinned, side, &y, error))
        return false;
    igraph_error_t status =
        igraph_layout_fruchterman_reingold(handle, &places, true, SETTLING_ROUNDS, side / 8,
                                           IGRAPH_LAYOUT_NOGRID, NULL, &x.low, &x.high, &y.low, &y.high);
    copy_points(&places, 1 / side, points);
    return ow_igraph_check(turn, status, error);
}
