/* Private to graph/. igraph keeps its handlers, random numbers and clean-up stack in globals, so it is
 * called only during a turn: `g_autoptr(OwTurn) turn = ow_turn_take();` before any other of its objects. */
#pragma once

#include <igraph.h>

#include "graph/graph.h"

typedef struct OwTurn OwTurn;

OwTurn *ow_turn_take(void);
void ow_turn_end(OwTurn *turn);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwTurn, ow_turn_end)

/* False, with igraph's own reason, unless the status is a success. */
bool ow_turn_check(OwTurn *turn, igraph_error_t status, GError **error);
/* Both belong to the turn. NULL on failure. */
igraph_t *ow_turn_graph(OwTurn *turn, const OwGraph *graph, GError **error);
igraph_t *ow_turn_read_graphml(OwTurn *turn, FILE *stream, GError **error);
/* The edge weights of the graph that ow_turn_graph made. */
const igraph_vector_t *ow_turn_weights(const OwTurn *turn);

/* igraph's vectors and matrices may be destroyed while they are still all zeros. */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(igraph_vector_t, igraph_vector_destroy)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(igraph_vector_int_t, igraph_vector_int_destroy)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(igraph_vector_int_list_t, igraph_vector_int_list_destroy)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(igraph_matrix_t, igraph_matrix_destroy)
