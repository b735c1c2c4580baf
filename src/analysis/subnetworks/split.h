/* Dividing a large connected component into parts that can each be named. */
#pragma once

#include "graph/graph.h"

/* Each node's part, numbered from 0 by falling size; free with g_free. Every part is connected. */
uint32_t *ow_split_component(const OwGraph *graph, uint32_t *count);
