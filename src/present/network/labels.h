/* Private to the plots: finds each node's label a place where it covers no node and no other label. */
#pragma once

#include "present/pen.h"

typedef struct {
    OwPoint at;
    double radius;
    OwPoint size; /* of its label */
    /* Results. A label that is `far` gets a line to its node. */
    bool placed, far;
    OwBox box;
} OwLabelled;

/* Earlier nodes choose first, and prefer places that few of the graph's edges cross. A node whose label has
 * no size is only in the way. */
void ow_place_labels(OwLabelled *nodes, const OwGraph *graph, OwBox page);
/* Draws the label, if it was placed. */
void ow_draw_label(cairo_t *pen, const OwLabelled *node, const char *text, OwLettering lettering);
