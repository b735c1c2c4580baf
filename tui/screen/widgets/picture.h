/* A subnetwork in braille, with labels that never overprint, and edges that touch no node but their own. */
#pragma once

#include "analysis/excerpt/excerpt.h"
#include "tui/screen/widgets/canvas.h"

typedef struct {
    Point center; /* in the layout's unit square */
    double zoom;
} Camera;

typedef struct {
    Rect area;
    Rect *spots;                 /* per node: its marker and its label; empty if it is out of sight */
    unsigned unseen, unlabelled; /* nodes */
    unsigned undrawn;            /* edges, for which there is no way past the other nodes */
} Picture;

/* `selected` is an index into the nodes, or OW_NONE. Free `spots` with g_free. */
Picture picture_draw(const OwExcerpt *excerpt, const OwScene *scene, Camera camera, uint32_t selected,
                     Rect area);
/* Takes the rows that it needs off the bottom of `area`. */
void picture_draw_legend(const OwExcerpt *excerpt, const OwScene *scene, Rect *area);
