#include "graph/graph.h"

#include "graph/igraph_lock.h"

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

OwGraph ow_graph_part(const OwGraph *graph, const uint32_t *groups, uint32_t group, uint32_t *nodes)
{
    OwGraph part = ow_graph_empty(0, graph->directed);
    g_autofree uint32_t *place = g_new0(uint32_t, graph->nodes + 1);
    for (uint32_t node = 0; node < graph->nodes; node++)
        if (groups[node] == group) {
            place[node] = part.nodes;
            nodes[part.nodes++] = node;
        }
    const OwGraphEdge *edges = ow_graph_edges(graph);
    for (unsigned i = 0; i < graph->edges->len; i++)
        if (groups[edges[i].from] == group && groups[edges[i].to] == group)
            ow_graph_add_edge(&part, place[edges[i].from], place[edges[i].to], edges[i].weight);
    return part;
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

GPtrArray *ow_graph_cheapest_paths(const OwGraph *graph, uint32_t from, const uint32_t *targets, size_t count)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = ow_igraph_lock();
    g_auto(OwIgraph) copy = ow_igraph_copy(graph, graph->directed);
    g_auto(igraph_vector_int_t) ends;
    igraph_vector_int_init(&ends, (igraph_integer_t)count);
    for (size_t i = 0; i < count; i++)
        VECTOR(ends)[i] = targets[i];
    g_auto(igraph_vector_int_list_t) found;
    igraph_vector_int_list_init(&found, 0);
    igraph_get_shortest_paths_dijkstra(&copy.graph, NULL, &found, from, igraph_vss_vector(&ends),
                                       &copy.weights, IGRAPH_OUT, NULL, NULL);
    return copy_paths(&found);
}

GPtrArray *ow_graph_ranked_paths(const OwGraph *graph, uint32_t from, uint32_t to, unsigned most)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = ow_igraph_lock();
    g_auto(OwIgraph) copy = ow_igraph_copy(graph, graph->directed);
    g_auto(igraph_vector_int_list_t) found;
    igraph_vector_int_list_init(&found, 0);
    igraph_get_k_shortest_paths(&copy.graph, &copy.weights, NULL, &found, most, from, to, IGRAPH_OUT);
    return copy_paths(&found);
}
