#include "graph/igraph_lock.h"

struct OwIgraphLock {
    GMutex mutex;
    char reason[256];
    bool has_graph;
    igraph_t graph;
    igraph_vector_t weights;
};

/* igraph's handlers take no context, so there can be only one. */
static OwIgraphLock the_lock;

/* Each caller up the stack reports the error again, without a reason. */
static void keep_reason(const char *reason, const char *file G_GNUC_UNUSED, int line G_GNUC_UNUSED,
                        igraph_error_t status G_GNUC_UNUSED)
{
    if (!the_lock.reason[0])
        g_strlcpy(the_lock.reason, reason, sizeof the_lock.reason);
    IGRAPH_FINALLY_FREE();
}

OwIgraphLock *ow_igraph_lock(void)
{
    g_mutex_lock(&the_lock.mutex);
    the_lock.reason[0] = '\0';
    igraph_set_error_handler(keep_reason);
    igraph_set_warning_handler(igraph_warning_handler_ignore);
    return &the_lock;
}

void ow_igraph_unlock(OwIgraphLock *lock)
{
    if (lock->has_graph)
        igraph_destroy(&lock->graph);
    lock->has_graph = false;
    igraph_vector_destroy(&lock->weights);
    igraph_set_attribute_table(NULL);
    g_mutex_unlock(&lock->mutex);
}

bool ow_igraph_check(OwIgraphLock *lock, igraph_error_t status, GError **error)
{
    if (status == IGRAPH_SUCCESS)
        return true;
    return ow_fail(error, "%s", lock->reason[0] ? g_strchomp(lock->reason) : igraph_strerror(status));
}

igraph_t *ow_igraph_graph(OwIgraphLock *lock, const OwGraph *graph, GError **error)
{
    igraph_integer_t count = graph->edges->len;
    g_auto(igraph_vector_int_t) ends = {0};
    if (!ow_igraph_check(lock, igraph_vector_int_init(&ends, 2 * count), error) ||
        !ow_igraph_check(lock, igraph_vector_init(&lock->weights, count), error))
        return NULL;
    for (igraph_integer_t i = 0; i < count; i++) {
        const OwGraphEdge *edge = &g_array_index(graph->edges, OwGraphEdge, i);
        VECTOR(ends)[2 * i] = edge->from;
        VECTOR(ends)[2 * i + 1] = edge->to;
        VECTOR(lock->weights)[i] = edge->weight;
    }
    lock->has_graph =
        ow_igraph_check(lock, igraph_create(&lock->graph, &ends, graph->nodes, graph->directed), error);
    return lock->has_graph ? &lock->graph : NULL;
}

igraph_t *ow_igraph_read_graphml(OwIgraphLock *lock, FILE *stream, GError **error)
{
    igraph_set_attribute_table(&igraph_cattribute_table);
    lock->has_graph = ow_igraph_check(lock, igraph_read_graph_graphml(&lock->graph, stream, 0), error);
    return lock->has_graph ? &lock->graph : NULL;
}

const igraph_vector_t *ow_igraph_weights(const OwIgraphLock *lock)
{
    return &lock->weights;
}
