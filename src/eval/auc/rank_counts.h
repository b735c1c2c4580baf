/* Counts a sample's negatives against its own positives, and hands them to the pool of all samples. */
#pragma once

#include "eval/auc/pool.h"

/* How many of a sample's negatives outrank one of its positives, without and with ties. */
typedef struct {
    uint32_t above, not_below;
} OwRankCount;

/* For one sample in some consecutive folds. */
typedef struct {
    unsigned folds;
    OwPool *pools;         /* per fold; optional */
    const uint32_t *first; /* per fold, and one more: where its positives and their rank counts begin */
    const float *positives;
    OwRankCount *ranks;
} OwCounting;

/* `scores` has so many tiles for each fold. A score of -INFINITY is no negative, being above nothing. */
OW_SIMD_DECLARE(void, ow_count_negatives, (const OwCounting *counting, const OwTile *scores, size_t tiles));
/* Only within the sample and its first fold, where each score stands for several negatives. */
OW_SIMD_DECLARE(void, ow_count_tied_negatives,
                (const OwCounting *counting, const float *scores, const uint32_t *sizes, size_t count));
