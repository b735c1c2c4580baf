/* The walk over genes, miRNAs, lncRNAs and cancers (Zhang, Lei and Bian 2019, Eq. 6 to 12): its graph,
 * and the transitions of each lane. */
#pragma once

#include "models/query.h"
#include "propagate/walk.h"

/* Which parts of the data a walk uses. */
typedef struct OwWalkDesign {
    bool layers[OW_WALK_LAYERS];
    bool merges_networks; /* one network by largest weight, rather than the mean of their rows */
    bool uses_complexes;
    bool has_two_rounds;
} OwWalkDesign;

/* The kinds of edges. */
enum { OW_WITHIN_LAYER, OW_BETWEEN_LAYERS, OW_FEEDBACK };

typedef struct {
    OwWalkGraph *graph;
    uint32_t offset[OW_WALK_LAYERS + 1]; /* of each layer's nodes; a layer that is not walked has none */
    unsigned layer_count;
    float *feedback;        /* per gene: the largest share of cancer genes among its complexes; or NULL */
    uint32_t *cancer_genes; /* per complex */
} OwLayerWalk;

static inline bool ow_is_walked(const OwLayerWalk *walk, unsigned layer)
{
    return walk->offset[layer + 1] > walk->offset[layer];
}

typedef struct {
    float restart;
    float jump;           /* the chance of a move into one other layer */
    float damping_degree; /* see adjustments.h */
    float blank_links;    /* of each cancer and RNA, beside those to its genes; they lead to the seeds */
} OwWalkRates;

/* Cached. */
OwLayerWalk *ow_layer_walk(const OwScene *scene, const OwWalkDesign *design);

/* Sets the shares and leaks of a walker whose nodes are opened or closed. Each lane does without what its
 * query holds out. */
void ow_layer_walk_set_transitions(const OwLayerWalk *walk, const OwScene *scene, OwWalker *walker,
                                   const OwQuery *const *queries, unsigned lanes, bool any_closed,
                                   OwWalkRates rates);

/* From each outlet's open weight, and the feedback that waits in the share of each complex outlet. */
OW_SIMD_DECLARE(void, ow_share_out,
                (const OwLayerWalk *walk, const OwSparse *network, OwWalker *walker, OwWalkRates rates));
