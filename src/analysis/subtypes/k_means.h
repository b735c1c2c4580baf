/* Lloyd's k-means of profiles, from the starts of k-means++ (Arthur and Vassilvitskii 2007). */
#pragma once

#include "analysis/subtypes/latent_classes.h"

enum { OW_MOST_CLUSTERS = 16 }; /* twice what is ever chosen; it sizes the arrays */

/* OW_LANES profiles side by side, so that their distances to a centre are found at once. */
typedef struct {
    OwLanes at[OW_PROFILE_WIDTH];
} OwProfileBlock;

typedef struct {
    size_t count;
    OwTumorProfile *profiles;
    OwProfileBlock *blocks; /* the same, and zeros up to a whole block */
} OwPoints;

typedef struct {
    unsigned k;
    OwTumorProfile of[OW_MOST_CLUSTERS];
} OwCentres;

/* The best of `starts` runs. With fewer than k distinct points, some centres are nearest to none. */
OW_SIMD_DECLARE(OwCentres, ow_k_means,
                (const OwPoints *points, unsigned k, unsigned starts, OwRandom *random));
/* Sets each point's cluster and its squared distance, and returns the sum of those. */
OW_SIMD_DECLARE(double, ow_nearest_centres,
                (const OwPoints *points, const OwCentres *centres, uint8_t *clusters, float *distances));
