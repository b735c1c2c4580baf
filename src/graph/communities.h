/* Groups of a graph's nodes. Directions are ignored. Groups are numbered from 0 by falling size, equal ones
 * by their first nodes; free the result with g_free. */
#pragma once

#include "graph/graph.h"

uint32_t *ow_graph_components(const OwGraph *graph);
/* By modularity, with the weights as strengths. Each community is connected. */
uint32_t *ow_graph_communities(const OwGraph *graph);
double ow_graph_modularity(const OwGraph *graph, const uint32_t *groups);

/* Renumbers groups, whose numbers are below `nodes`, and returns how many there are. */
uint32_t ow_number_groups_by_size(uint32_t *groups, uint32_t nodes);
/* Union and find on a forest that starts as ow_sequence gives it. False if the two were in one tree. */
bool ow_join_trees(uint32_t *parent, uint32_t a, uint32_t b);
