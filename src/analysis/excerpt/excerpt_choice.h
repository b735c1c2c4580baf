/* Private to the subnetwork: which nodes it shows, and why. Nodes are numbered as in the merged graph. */
#pragma once

#include "analysis/excerpt/excerpt.h"
#include "base/entries.h"

typedef struct {
    const OwScene *scene;
    const OwRanking *ranking; /* optional */
    OwMergedGraph *merged;
    GArray *seeds;       /* OwSeed, shown or not */
    float *seed_weight;  /* per node: its share of the heaviest seed's weight; 0 if it is no seed */
    uint32_t *place;     /* per node: its index in `members`, or OW_NONE */
    GArray *members;     /* the candidates by rank, then the others */
    OwEntries steps;     /* between members: the edges that brought them in */
    uint32_t candidates; /* the first members */
    uint32_t settled;    /* members past this are there only for the selection's sake */
    uint32_t selected;   /* an index into `members`, or OW_NONE */
} OwExcerptChoice;

/* `groups` is optional: see ow_excerpt_of_genes. */
OwExcerpt *ow_excerpt_of_choice(const OwExcerptChoice *choice, OwExcerptKind kind, const uint32_t *groups);
/* Each linked pair of members, weighted by the geometric mean of its chances, which is low between hubs. */
OwGraph ow_excerpt_choice_edges(const OwExcerptChoice *choice);

static inline uint32_t ow_excerpt_member(const OwExcerptChoice *choice, uint32_t place)
{
    return g_array_index(choice->members, uint32_t, place);
}
