/* Groups of a graph's nodes. Directions are ignored. Groups are numbered from 0 by falling size, equal ones
 * by their first nodes; free the result with g_free. These call igraph, as the paths do. */
#pragma once

#include "graph/graph.h"

/* With `groups` (optional), only the edges within a group connect. */
uint32_t *ow_graph_components(const OwGraph *graph, const uint32_t *groups);
/* By Louvain's method (Blondel et al. 2008), with the weights as strengths. Each community is connected. The
 * seed is fixed, but another version of igraph may divide otherwise. `modularity` is optional. */
uint32_t *ow_graph_communities(const OwGraph *graph, double *modularity);
