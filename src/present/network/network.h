/* Private to the plots: a laid-out subnetwork in a box, for painters that give it a look of their own. */
#pragma once

#include "present/legend.h"

typedef struct {
    OwMarker marker;
    OwLettering lettering;
} OwNodeLook;

/* There is a look for each node, and a stroke for each edge; an edge whose stroke has no width is left out.
 * Labels that find no room are counted in a corner. */
void ow_draw_network(cairo_t *pen, const OwExcerpt *excerpt, const OwNodeLook *looks, const OwStroke *strokes,
                     OwBox box);

/* The fills of genes that are up and down. */
enum { OW_UP_FILL = OW_VERMILION, OW_DOWN_FILL = 0x8ecdf0 };
