/* An exact AUC needs no sort of the negatives: each is counted into a gap between the sorted positives. */
#pragma once

#include "base/simd.h"

/* Scores are compared as the integers of ow_score_key. */
typedef struct {
    uint32_t count;
    /* For each distinct positive k, ascending: k - 1 and k. Then OW_LANES times INT32_MAX.
     * The number of bounds below a key is its counter. */
    int32_t *bounds;
    uint32_t *positives; /* how many have each key */
    /* Equal ranges of keys, with the first bound of each, bring a search to within one vector. */
    int32_t low, high;
    unsigned shift;
    uint32_t *first;
} OwGaps;

void ow_gaps_init(OwGaps *gaps, const float *scores, size_t count);
void ow_gaps_clear(OwGaps *gaps);

/* Counter 2i is for the negatives just below positive i, and 2i + 1 for those equal to it. */
static inline size_t ow_gaps_counters(const OwGaps *gaps)
{
    return 2 * (size_t)gaps->count + 1;
}

/* How the negatives of one sample stand to one of its positives. */
typedef struct {
    uint32_t above, not_below;
} OwStanding;

/* Some of a sample's negatives in one fold. */
typedef struct {
    const OwGaps *gaps;
    uint32_t *counters;
    const float *positives; /* the sample's own */
    OwStanding *standings;
    uint32_t positive_count;
} OwCounting;

/* A score of -INFINITY is no negative: it lands in counter 0, which is never read. */
OW_SIMD_DECLARE(void, ow_count_negatives, (const OwCounting *counting, const OwLanes *scores, size_t blocks));
/* Each score stands for several negatives. */
OW_SIMD_DECLARE(void, ow_count_tied_negatives,
                (const OwCounting *counting, const float *scores, const uint32_t *sizes, size_t count));
