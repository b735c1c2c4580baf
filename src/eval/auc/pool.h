/* Counts the negatives of many samples against all their positives, exactly and without storing them.
 *
 * An AUC needs only the number of negatives in each interval between the sorted positives. A histogram spares
 * most of them the search for their interval: if no positive falls into a bin, all its negatives rank alike,
 * and counting them is enough. Those in a bin that is marked as having one are gathered in a batch, which is
 * split at the positives until a vector of those is left. That streams through memory, where looking each
 * negative up would jump about. */
#pragma once

#include "base/simd.h"

/* The positives of a pool. Scores are compared as the integers of ow_score_key. */
typedef struct {
    uint32_t count;      /* of distinct positives */
    uint32_t *positives; /* how many have each score */
    /* For each distinct positive k, ascending: k - 1 and k, so that ties are an interval too.
     * They are cut into leaves of OW_LANES, and end in INT32_MAX. */
    int32_t *bounds;
    uint32_t leaves;
    uint32_t *above;         /* per bound: the negatives above it, of all pools that have finished */
    int32_t lowest, highest; /* the range of the bins */
    unsigned shift;          /* a bin is 2^shift keys wide */
} OwIntervals;

void ow_intervals_init(OwIntervals *intervals, const float *scores, size_t count);
void ow_intervals_clear(OwIntervals *intervals);

static inline uint32_t ow_bin_of(const OwIntervals *intervals, int32_t key)
{
    int32_t within = MIN(MAX(key, intervals->lowest), intervals->highest);
    return ((uint32_t)within - (uint32_t)intervals->lowest) >> intervals->shift;
}

/* A bin is one byte, so that the histogram stays in the cache: the mark, and a count that wraps at 128. */
enum { OW_BIN_MARK = 1, OW_BIN_UNIT = 2, OW_BIN_FULL = 128 };

/* One thread's count of negatives. */
typedef struct {
    OwIntervals *intervals;
    OwTile *batch; /* on their way into the histogram */
    size_t waiting, capacity;
    uint8_t *bins;
    uint8_t *wraps;  /* per bin: how often its count wrapped. When this wraps too, they go to the leaves. */
    unsigned skips;  /* so many more batches bypass them, since the last one mostly hit marks */
    int32_t *marked; /* on their way into the leaves */
    size_t marked_count, marked_capacity;
    uint32_t *entered; /* per leaf: those that reached it, and so are above all earlier leaves */
    uint32_t *beyond;  /* per bound: those that were compared with it, and are above it */
} OwPool;

void ow_pool_init(OwPool *pool, OwIntervals *intervals);
void ow_pool_clear(OwPool *pool);
/* For a key that several negatives have. */
void ow_pool_add_tied(OwPool *pool, int32_t key, uint32_t size);
/* Adds its negatives to the intervals' `above`. */
void ow_pool_finish(OwPool *pool);
/* These empty `batch` and `marked`. */
OW_SIMD_DECLARE(void, ow_pool_sift, (OwPool * pool));
OW_SIMD_DECLARE(void, ow_pool_split, (OwPool * pool));
