/* Private to graph/. igraph keeps its handlers and clean-up stack in globals, so it is called only under this
 * lock: `g_autoptr(GMutexLocker) lock = ow_igraph_lock();` before any of its objects. */
#pragma once

#include <igraph.h>

#include "graph/graph.h"

/* A call on a graph of our own fails only for lack of memory. That ends the program, as it does in GLib. */
GMutexLocker *ow_igraph_lock(void);

typedef struct {
    igraph_t graph;
    igraph_vector_t weights;
} OwIgraph;

OwIgraph ow_igraph_copy(const OwGraph *graph, bool directed);
void ow_igraph_clear(OwIgraph *copy);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwIgraph, ow_igraph_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(igraph_vector_int_t, igraph_vector_int_destroy)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(igraph_vector_int_list_t, igraph_vector_int_list_destroy)
