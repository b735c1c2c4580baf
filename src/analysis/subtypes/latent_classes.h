/* Mixtures of classes of tumors. Each class has a typical burden, and for each gene a rate at which it
 * drives. A gene that does not drive a tumor may still be hit by a passenger, the likelier the higher the
 * burden. Each lane of a block is one mixture. */
#pragma once

#include "analysis/subtypes/observations.h"
#include "base/random.h"
#include "base/simd.h"

/* The mixtures have from few to many classes, so that their mean shows both coarse and fine structure. */
enum { OW_FEWEST_CLASSES = 3, OW_MOST_CLASSES = 10 };

/* A value for each gene, 0 for each place that is left, and one for the burden. */
enum { OW_PROFILE_BURDEN = OW_PROFILE_GENES, OW_PROFILE_WIDTH = OW_PROFILE_GENES + 1 };
enum { OW_PROFILE_BLOCKS = (OW_PROFILE_WIDTH + OW_LANES - 1) / OW_LANES };

typedef union {
    float at[OW_PROFILE_BLOCKS * OW_LANES];
    OwLanes blocks[OW_PROFILE_BLOCKS];
} OwTumorProfile;

typedef struct {
    OwLanes odds[OW_PROFILE_GENES][OW_MOST_CLASSES]; /* that the gene drives */
    OwLanes log_weight[OW_MOST_CLASSES];             /* of a tumor with none of the genes altered */
    OwLanes log_burden[OW_MOST_CLASSES];
    OwLanes precision;                               /* of log burdens within a class */
    OwTumorProfile means[OW_LANES][OW_MOST_CLASSES]; /* each class's rates and log burden */
} OwMixtures;

/* By expectation maximisation from random starts. */
OW_SIMD_DECLARE(void, ow_fit_mixtures,
                (OwMixtures * mixtures, const OwObservations *seen, const OwTumor *tumors, size_t count,
                 OwRandom *random));
/* Adds to `sum`, for each mixture, the means that the tumor's classes lead one to expect. */
OW_SIMD_DECLARE(void, ow_add_class_means,
                (const OwMixtures *mixtures, const OwObservations *seen, const OwTumor *tumor,
                 OwTumorProfile *sum));
