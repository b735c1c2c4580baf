/* Spares most negatives their search among the positives. Scores fall into fine bins, and all negatives of a
 * bin with no positive lie in one gap, so they are only counted. The others go on to be placed one by one. */
#pragma once

#include "eval/auc/intervals.h"

/* A bin is a byte: whether it holds a positive, and above that bit a count that wraps at this many. */
enum { OW_BIN_MARK = 1, OW_BIN_UNIT = 2, OW_BIN_FULL = 128 };
/* Negatives come in up to so many blocks at a time, and are sifted in strips of so many. */
enum { OW_BINS_MOST_BLOCKS = 4, OW_BINS_STRIP = 256 };

/* One thread's count of negatives. */
typedef struct {
    const OwIntervals *gaps;
    OwGapCounts singles; /* of marked bins */
    OwGapCounts fulls;   /* one key for each time that an unmarked bin wrapped */
    int32_t lowest, highest;
    unsigned shift;
    uint8_t *counts; /* NULL for a small pool, whose batch never fills a strip */
    OwLanes *batch;
    size_t waiting, capacity; /* in blocks */
    unsigned rest;            /* batches that pass unsifted, since too many of the last one did anyway */
} OwBins;

void ow_bins_init(OwBins *bins, const OwIntervals *gaps);
void ow_bins_clear(OwBins *bins);
/* Empties the batch. */
OW_SIMD_DECLARE(void, ow_bins_sift, (OwBins * bins));
/* Adds to `above`, for each bound of the gaps, the negatives above it. */
void ow_bins_finish(OwBins *bins, uint32_t *above);

static inline uint32_t ow_bin_of(const OwBins *bins, int32_t key)
{
    return ((uint32_t)MIN(MAX(key, bins->lowest), bins->highest) - (uint32_t)bins->lowest) >> bins->shift;
}

/* Where to put the next few blocks of negatives. A score of -INFINITY is none, being above nothing. */
static inline OwLanes *ow_bins_room(OwBins *bins, size_t blocks)
{
    if (bins->waiting + blocks > bins->capacity)
        OW_SIMD(ow_bins_sift)(bins);
    bins->waiting += blocks;
    return bins->batch + bins->waiting - blocks;
}
