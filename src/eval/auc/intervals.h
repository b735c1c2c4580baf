/* An exact AUC needs no sort of the negatives, only their number in each interval between the sorted
 * positives. They are gathered in batches, and a batch is split at the positives until a vector of those is
 * left. That streams through memory, where looking each negative up would jump about. */
#pragma once

#include "base/simd.h"

/* Scores are compared as the integers of ow_score_key. */
typedef struct {
    uint32_t count;      /* of distinct positives */
    uint32_t *positives; /* how many have each score */
    /* For each distinct positive k, ascending: k - 1 and k, so that ties are an interval too.
     * They are cut into leaves of OW_LANES, and end in INT32_MAX. */
    int32_t *bounds;
    uint32_t leaves;
} OwIntervals;

void ow_intervals_init(OwIntervals *intervals, const float *scores, size_t count);
void ow_intervals_clear(OwIntervals *intervals);

/* A count of negatives, each of which stands for `weight`. */
typedef struct {
    const OwIntervals *intervals;
    uint32_t weight;
    uint32_t *entered; /* per leaf: those that reached it, and so are above all earlier leaves */
    uint32_t *beyond;  /* per bound: those that were compared with it, and are above it */
    int32_t *batch;
    size_t waiting, capacity;
} OwIntervalCounts;

void ow_interval_counts_init(OwIntervalCounts *counts, const OwIntervals *intervals, uint32_t weight,
                             size_t most_added);
void ow_interval_counts_clear(OwIntervalCounts *counts);
/* Adds to `above`, for each bound, the negatives above it. */
void ow_interval_counts_finish(OwIntervalCounts *counts, uint32_t *above);
/* For a score that several negatives have. */
void ow_interval_counts_add_tied(OwIntervalCounts *counts, float score, uint32_t size);
OW_SIMD_DECLARE(void, ow_interval_counts_flush, (OwIntervalCounts * counts));

/* Where to put up to `most_added` keys. The caller adds their number to `waiting`. */
static inline int32_t *ow_interval_counts_tail(OwIntervalCounts *counts)
{
    if (counts->waiting >= counts->capacity)
        OW_SIMD(ow_interval_counts_flush)(counts);
    return counts->batch + counts->waiting;
}
