/* An exact AUC needs no sort of the negatives, only their number in each gap between the sorted positives.
 * They are gathered in batches, and a batch is split at the positives until a vector of those is left.
 * That streams through memory, where looking each negative up would jump about. */
#pragma once

#include "base/simd.h"

/* Scores are compared as the integers of ow_score_key. */
typedef struct {
    uint32_t count;      /* of distinct positives */
    uint32_t *positives; /* how many have each score */
    /* For each distinct positive k, ascending: k - 1 and k, so that ties are a gap too.
     * They are cut into leaves of OW_LANES, and end in INT32_MAX. */
    int32_t *bounds;
    uint32_t leaves;
} OwIntervals;

void ow_intervals_init(OwIntervals *gaps, const float *scores, size_t count);
void ow_intervals_clear(OwIntervals *gaps);

/* A count of negatives, each of which stands for `weight`. */
typedef struct {
    const OwIntervals *gaps;
    uint32_t weight;
    uint32_t
        *entered;     /* per leaf: those that were compared with its bounds, and are above all earlier ones */
    uint32_t *beyond; /* per bound: those that were compared with it, and are above it */
    int32_t *batch;
    size_t waiting, capacity;
} OwGapCounts;

void ow_gap_counts_init(OwGapCounts *counts, const OwIntervals *gaps, uint32_t weight, size_t room);
void ow_gap_counts_clear(OwGapCounts *counts);
/* Adds to `above`, for each bound, the negatives above it. */
void ow_gap_counts_finish(OwGapCounts *counts, uint32_t *above);
/* For a score that several negatives have. */
void ow_gap_counts_add_tied(OwGapCounts *counts, float score, uint32_t size);
OW_SIMD_DECLARE(void, ow_gap_counts_flush, (OwGapCounts * counts));

/* Where to put up to `room` keys. The caller adds their number to `waiting`. */
static inline int32_t *ow_gap_counts_room(OwGapCounts *counts)
{
    if (counts->waiting >= counts->capacity)
        OW_SIMD(ow_gap_counts_flush)(counts);
    return counts->batch + counts->waiting;
}
