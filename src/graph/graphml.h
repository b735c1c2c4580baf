/* GraphML, read and written by igraph. */
#pragma once

#include <stdio.h>

#include "base/table.h"
#include "graph/graph.h"

/* Runs under igraph's lock, so it must not call into graph/. The names are valid only during the call. */
typedef bool (*OwEdgeVisitor)(const char *from, const char *to, double weight, bool directed, void *context,
                              GError **error);

/* Visits each edge of the first graph. A node is called by its "name", "symbol" or "label", or else its id.
 * The weight is the edge's "weight", or else its "score", or else 1. `lone_nodes` (optional) counts the
 * nodes that have no edge. Messages do not name the file. */
bool ow_graphml_read(const char *bytes, size_t length, OwEdgeVisitor visit, void *context, size_t *lone_nodes,
                     GError **error);

/* The tables have a row per node and per edge, and each column becomes an attribute.
 * The caller checks the stream for errors. */
bool ow_graphml_write(FILE *stream, const OwGraph *graph, const OwTable *nodes, const OwTable *edges,
                      GError **error);
