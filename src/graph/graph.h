/* A small graph as a list of edges, and its cheapest paths. */
#pragma once

#include "base/error.h"

typedef struct {
    uint32_t from, to;
    double weight; /* a cost or length; for communities, a strength */
} OwGraphEdge;

typedef struct {
    uint32_t nodes;
    GArray *edges; /* OwGraphEdge */
    bool directed;
} OwGraph;

typedef struct {
    double x, y;
} OwPoint;

OwGraph ow_graph_empty(uint32_t nodes, bool directed);
void ow_graph_add_edge(OwGraph *graph, uint32_t from, uint32_t to, double weight);
void ow_graph_clear(OwGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwGraph, ow_graph_clear)

static inline OwGraphEdge *ow_graph_edges(const OwGraph *graph)
{
    return (OwGraphEdge *)(void *)graph->edges->data;
}

/* The nodes of one group, with the edges between them. `nodes` gets their numbers in the whole graph. */
OwGraph ow_graph_part(const OwGraph *graph, const uint32_t *groups, uint32_t group, uint32_t *nodes);

/* Both give an array of paths, each a GArray of the indices (uint32_t) of its edges. No weight may be
 * negative. They call igraph, which is behind a lock, so never call them from the input thread.
 *
 * The cheapest path to each target; empty where there is none. */
GPtrArray *ow_graph_cheapest_paths(const OwGraph *graph, uint32_t from, const uint32_t *targets,
                                   size_t count);
/* Up to `most` paths between two nodes, the cheapest first (Yen 1971). */
GPtrArray *ow_graph_ranked_paths(const OwGraph *graph, uint32_t from, uint32_t to, unsigned most);
