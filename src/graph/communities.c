#include "graph/communities.h"

#include "base/order.h"
#include "base/random.h"
#include "graph/igraph_lock.h"

static uint32_t *numbered_by_size(const igraph_vector_int_t *groups, uint32_t nodes)
{
    g_autofree float *sizes = g_new0(float, nodes + 1);
    g_autofree uint32_t *order = g_new0(uint32_t, nodes + 1);
    uint32_t count = 0;
    for (uint32_t node = 0; node < nodes; node++)
        if (sizes[VECTOR(*groups)[node]]++ == 0)
            order[count++] = (uint32_t)VECTOR(*groups)[node];
    ow_order_best(sizes, order, count, count);
    g_autofree uint32_t *place = g_new0(uint32_t, nodes + 1);
    for (uint32_t i = 0; i < count; i++)
        place[order[i]] = i;
    uint32_t *numbers = g_new0(uint32_t, nodes + 1);
    for (uint32_t node = 0; node < nodes; node++)
        numbers[node] = place[VECTOR(*groups)[node]];
    return numbers;
}

uint32_t *ow_graph_components(const OwGraph *graph, const uint32_t *groups)
{
    g_auto(OwGraph) within = ow_graph_empty(graph->nodes, false);
    const OwGraphEdge *edges = ow_graph_edges(graph);
    for (unsigned i = 0; i < graph->edges->len; i++)
        if (!groups || groups[edges[i].from] == groups[edges[i].to])
            ow_graph_add_edge(&within, edges[i].from, edges[i].to, 1);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = ow_igraph_lock();
    g_auto(OwIgraph) copy = ow_igraph_copy(&within, false);
    g_auto(igraph_vector_int_t) found;
    igraph_vector_int_init(&found, 0);
    igraph_connected_components(&copy.graph, &found, NULL, NULL, IGRAPH_WEAK);
    return numbered_by_size(&found, graph->nodes);
}

static uint32_t *louvain(const OwGraph *graph, double *modularity)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = ow_igraph_lock();
    g_auto(OwIgraph) copy = ow_igraph_copy(graph, false);
    g_auto(igraph_vector_int_t) found;
    igraph_vector_int_init(&found, 0);
    igraph_rng_seed(igraph_rng_default(), OW_DEFAULT_SEED);
    igraph_community_multilevel(&copy.graph, &copy.weights, 1, &found, NULL, NULL);
    if (modularity)
        igraph_modularity(&copy.graph, &found, &copy.weights, 1, false, modularity);
    return numbered_by_size(&found, graph->nodes);
}

/* Louvain's communities fall apart if the node that held one together has moved on. */
uint32_t *ow_graph_communities(const OwGraph *graph, double *modularity)
{
    g_autofree uint32_t *groups = louvain(graph, modularity);
    return ow_graph_components(graph, groups);
}
