/* The belief that a gene belongs to an altered subnetwork: its own evidence, times a prior that grows with
 * the heat that it gets from the other genes. Each lane of a block is one set of scores. */
#pragma once

#include "data/scene.h"
#include "propagate/diffusion.h"

/* Before anything is known, about this share of the genes is taken to be altered. */
#define OW_ALTERED_SHARE 0.01F
/* No gene's own evidence counts for more, so that one outlier does not outweigh a module. */
enum { OW_HIGHEST_Z = 6 };

/* The networks in use, made ready. Arrays are per slot. */
typedef struct {
    OwPackedNetwork *packed; /* an edge's weight is divided by the root of both ends' strengths */
    float *prior;            /* the odds of a gene that gets no heat */
    float least_weight;      /* of the edges that were kept; 0 if all were */
} OwBeliefNetwork;

OwBeliefNetwork ow_belief_network_of(const OwScene *scene);
void ow_belief_network_clear(OwBeliefNetwork *network);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwBeliefNetwork, ow_belief_network_clear)

/* How much likelier a z is in an altered gene than in another; 0 for NAN. */
float ow_likelihood_ratio(float z);

/* Fills `beliefs` from `ratios`. All three have a block per slot, and `heat` is scratch. */
OW_SIMD_DECLARE(void, ow_find_beliefs,
                (const OwBeliefNetwork *network, const OwLanes *ratios, OwLanes *beliefs, OwLanes *heat));
