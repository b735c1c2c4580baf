/* Drawing a graph in the plane. Equal input gives equal results. */
#pragma once

#include "graph/graph.h"

/* Distances in the plane follow those in the graph, whose weights are lengths. The result is wider than high,
 * and smaller components lie around the largest, at least `gap` from the other nodes. */
void ow_graph_lay_out(const OwGraph *graph, double gap, OwPoint *points);

/* Lines that only share an end do not cross. */
bool ow_lines_cross(OwPoint a, OwPoint b, OwPoint c, OwPoint d);
OwPoint ow_nearest_on_line(OwPoint point, OwPoint a, OwPoint b);
