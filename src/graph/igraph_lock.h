/* Private to graph/. igraph keeps its handlers and clean-up stack in globals, so it is
 * called only under this lock: `g_autoptr(OwIgraphLock) lock = ow_igraph_lock();` before any other of its
 * objects. */
#pragma once

#include <igraph.h>

#include "graph/graph.h"

typedef struct OwIgraphLock OwIgraphLock;

OwIgraphLock *ow_igraph_lock(void);
void ow_igraph_unlock(OwIgraphLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwIgraphLock, ow_igraph_unlock)

/* False, with igraph's own reason, unless the status is a success. */
bool ow_igraph_check(OwIgraphLock *lock, igraph_error_t status, GError **error);
/* Both last until the unlock. NULL on failure. */
igraph_t *ow_igraph_graph(OwIgraphLock *lock, const OwGraph *graph, GError **error);
igraph_t *ow_igraph_read_graphml(OwIgraphLock *lock, FILE *stream, GError **error);
/* The edge weights of the graph that ow_igraph_graph made. */
const igraph_vector_t *ow_igraph_weights(const OwIgraphLock *lock);

/* igraph's vectors may be destroyed while they are still all zeros. */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(igraph_vector_t, igraph_vector_destroy)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(igraph_vector_int_t, igraph_vector_int_destroy)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(igraph_vector_int_list_t, igraph_vector_int_list_destroy)
