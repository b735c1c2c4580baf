/* Private to the plots: a laid-out subnetwork in a box, for painters that give it a look of their own. */
#pragma once

#include "present/pen.h"

typedef struct {
    OwMarker marker;
    OwLettering lettering;
} OwNodeLook;

/* There is a look for each node, and a stroke for each edge; an edge whose stroke has no width is left out.
 * Labels that find no room are counted in a corner. */
void ow_draw_network(cairo_t *pen, const OwExcerpt *excerpt, const OwNodeLook *looks, const OwStroke *strokes,
                     OwBox box);

/* A key for the genes that are up (1) or down (-1). */
OwKey ow_sign_key(int sign);
/* Keys (OwKey) side by side, on as many lines as the box's width needs. Returns their height. With a box of
 * no height it only measures. */
double ow_draw_key_lines(cairo_t *pen, const GArray *keys, OwBox box);
