#include "graph/igraph_lock.h"

static void give_up(const char *reason, const char *file G_GNUC_UNUSED, int line G_GNUC_UNUSED,
                    igraph_error_t status)
{
    g_error("%s: %s", igraph_strerror(status), reason);
}

GMutexLocker *ow_igraph_lock(void)
{
    static GMutex mutex;
    GMutexLocker *lock = g_mutex_locker_new(&mutex);
    igraph_set_error_handler(give_up);
    igraph_set_warning_handler(igraph_warning_handler_ignore);
    igraph_set_attribute_table(&igraph_cattribute_table);
    return lock;
}

OwIgraph ow_igraph_copy(const OwGraph *graph, bool directed)
{
    igraph_integer_t count = graph->edges->len;
    OwIgraph copy;
    g_auto(igraph_vector_int_t) ends;
    igraph_vector_int_init(&ends, 2 * count);
    igraph_vector_init(&copy.weights, count);
    for (igraph_integer_t i = 0; i < count; i++) {
        const OwGraphEdge *edge = &ow_graph_edges(graph)[i];
        VECTOR(ends)[2 * i] = edge->from;
        VECTOR(ends)[2 * i + 1] = edge->to;
        VECTOR(copy.weights)[i] = edge->weight;
    }
    igraph_create(&copy.graph, &ends, graph->nodes, directed);
    return copy;
}

void ow_igraph_clear(OwIgraph *copy)
{
    igraph_destroy(&copy->graph);
    igraph_vector_destroy(&copy->weights);
}
