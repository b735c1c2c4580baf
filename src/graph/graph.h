/* igraph's algorithms on plain arrays. Calls take turns behind one lock, so hand over small graphs, and
 * never from the input thread. Equal input gives equal results. */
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

/* Both give an array of paths, each a GArray of the indices (uint32_t) of its edges.
 * The cheapest path to each target; empty where there is none. */
GPtrArray *ow_graph_cheapest_paths(const OwGraph *graph, uint32_t from, const uint32_t *targets, size_t count,
                                   GError **error);
/* Up to `most` paths between two nodes, the cheapest first (Yen 1971). */
GPtrArray *ow_graph_ranked_paths(const OwGraph *graph, uint32_t from, uint32_t to, size_t most,
                                 GError **error);

/* Both ignore directions, and give each node's group. Groups are numbered by falling size. */
uint32_t *ow_graph_components(const OwGraph *graph, GError **error);
/* By modularity (Blondel et al. 2008). */
uint32_t *ow_graph_communities(const OwGraph *graph, GError **error);

/* Flags the edges of a spanning forest of least weight. */
bool ow_graph_span(const OwGraph *graph, bool *in_forest, GError **error);

/* A layout from nothing, at any scale, with the weights as lengths (Kamada and Kawai 1989). */
bool ow_graph_lay_out(const OwGraph *graph, OwPoint *points, GError **error);
/* Moves the points that are not pinned, within the unit square (Fruchterman and Reingold 1991). */
bool ow_graph_settle(const OwGraph *graph, const bool *pinned, OwPoint *points, GError **error);
