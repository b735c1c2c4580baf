/* Where each node of a layer stands in a ranking, and where it stood in the one that it is compared with. */
#pragma once

#include "tui/screen/core/explorer.h"

typedef struct {
    Ranked ranked, reference;
    unsigned layer;
    bool with_known;
    GArray *order;     /* nodes (uint32_t), best first */
    uint32_t *rank;    /* per node, from 1; 0 if it is not listed */
    uint32_t *earlier; /* the same in the reference; NULL if there is none */
} Places;

/* False if nothing had to change. `reference` is optional. */
bool places_update(Places *places, const Ranked *ranked, const Ranked *reference, unsigned layer,
                   bool with_known);
void places_clear(Places *places);
/* Places gained; NAN if the node is not listed in both. */
double places_move(const Places *places, uint32_t node);
/* How many of the best `top` are among the reference's best `top`. */
unsigned places_overlap(const Places *places, unsigned top);
