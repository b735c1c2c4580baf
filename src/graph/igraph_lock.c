#include "graph/igraph_lock.h"

#include "base/random.h"

struct OwIgraphLock {
    GMutex lock;
    char reason[256];
    bool has_graph;
    igraph_t graph;
    igraph_vector_t weights;
};

/* igraph's handlers take no context, so there can be only one. */
static OwIgraphLock the_turn;

/* Each caller up the stack reports the error again, without a reason. */
static void keep_reason(const char *reason, const char *file G_GNUC_UNUSED, int line G_GNUC_UNUSED,
                        igraph_error_t status G_GNUC_UNUSED)
{
    if (!the_turn.reason[0])
        g_strlcpy(the_turn.reason, reason, sizeof the_turn.reason);
    IGRAPH_FINALLY_FREE();
}

OwIgraphLock *ow_igraph_lock(void)
{
    g_mutex_lock(&the_turn.lock);
    the_turn.reason[0] = '\0';
    igraph_set_error_handler(keep_reason);
    igraph_set_warning_handler(igraph_warning_handler_ignore);
    igraph_rng_seed(igraph_rng_default(), OW_DEFAULT_SEED);
    return &the_turn;
}

void ow_igraph_unlock(OwIgraphLock *turn)
{
    if (turn->has_graph)
        igraph_destroy(&turn->graph);
    turn->has_graph = false;
    igraph_vector_destroy(&turn->weights);
    igraph_set_attribute_table(NULL);
    g_mutex_unlock(&turn->lock);
}

bool ow_igraph_check(OwIgraphLock *turn, igraph_error_t status, GError **error)
{
    if (status == IGRAPH_SUCCESS)
        return true;
    return ow_fail(error, "%s", turn->reason[0] ? g_strchomp(turn->reason) : igraph_strerror(status));
}

igraph_t *ow_igraph_graph(OwIgraphLock *turn, const OwGraph *graph, GError **error)
{
    igraph_integer_t count = graph->edges->len;
    g_auto(igraph_vector_int_t) ends = {0};
    if (!ow_igraph_check(turn, igraph_vector_int_init(&ends, 2 * count), error) ||
        !ow_igraph_check(turn, igraph_vector_init(&turn->weights, count), error))
        return NULL;
    for (igraph_integer_t i = 0; i < count; i++) {
        const OwGraphEdge *edge = &g_array_index(graph->edges, OwGraphEdge, i);
        VECTOR(ends)[2 * i] = edge->from;
        VECTOR(ends)[2 * i + 1] = edge->to;
        VECTOR(turn->weights)[i] = edge->weight;
    }
    turn->has_graph =
        ow_igraph_check(turn, igraph_create(&turn->graph, &ends, graph->nodes, graph->directed), error);
    return turn->has_graph ? &turn->graph : NULL;
}

igraph_t *ow_igraph_read_graphml(OwIgraphLock *turn, FILE *stream, GError **error)
{
    igraph_set_attribute_table(&igraph_cattribute_table);
    turn->has_graph = ow_igraph_check(turn, igraph_read_graph_graphml(&turn->graph, stream, 0), error);
    return turn->has_graph ? &turn->graph : NULL;
}

const igraph_vector_t *ow_igraph_weights(const OwIgraphLock *turn)
{
    return &turn->weights;
}
