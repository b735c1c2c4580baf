/* Private to the plots: finds each node's label a place where it covers no node and no other label. */
#pragma once

#include "present/pen.h"

typedef struct {
    OwPoint at;
    double radius;
    OwPoint size; /* of its label */
    /* Results. A label that is `far` needs a line to its node. */
    bool placed, far;
    OwBox box;
} OwLabelled;

/* Earlier nodes choose first, and prefer places that few of the graph's edges cross. */
void ow_place_labels(OwLabelled *nodes, const OwGraph *graph, OwBox page);
