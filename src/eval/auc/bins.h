/* A histogram that spares most negatives the search for their place among the sorted positives. If no
 * positive falls into a bin, all its negatives rank alike, and counting them is enough. A bin with a positive
 * is marked, and its negatives are passed on to the exact search of intervals.h. */
#pragma once

#include "eval/auc/intervals.h"

/* A bin is one byte, so that the histogram stays in the cache: the mark, and a count that overflows at 128.
 */
enum { OW_BIN_MARK = 1, OW_BIN_UNIT = 2, OW_BIN_FULL = 128 };
/* Negatives come in up to so many blocks at a time, and go into the histogram in strips of so many scores. */
enum { OW_BINS_MOST_BLOCKS = 4, OW_BINS_STRIP = 256 };

/* One thread's count of negatives. */
typedef struct {
    const OwIntervals *intervals;
    OwIntervalCounts marked;    /* the negatives that fell into marked bins */
    OwIntervalCounts overflows; /* each time that an unmarked bin overflows, one score that stands for 128 */
    int32_t lowest, highest;    /* the range of the bins, as keys of ow_score_key */
    unsigned shift;             /* a bin is 2^shift keys wide */
    uint8_t *counts;            /* NULL where there are too few positives for a histogram to pay */
    OwLanes *batch;
    size_t waiting, capacity; /* in blocks */
    unsigned skips; /* so many more batches bypass the histogram, since the last one mostly hit marks */
} OwBins;

void ow_bins_init(OwBins *bins, const OwIntervals *intervals);
void ow_bins_clear(OwBins *bins);
/* Empties the batch. */
OW_SIMD_DECLARE(void, ow_bins_sift, (OwBins * bins));
/* Adds to `above`, for each bound of the intervals, the negatives above it. */
void ow_bins_finish(OwBins *bins, uint32_t *above);

static inline uint32_t ow_bin_of(const OwBins *bins, int32_t key)
{
    return ((uint32_t)MIN(MAX(key, bins->lowest), bins->highest) - (uint32_t)bins->lowest) >> bins->shift;
}

/* Where to put the next few blocks of negatives. A score of -INFINITY is none, being above nothing. */
static inline OwLanes *ow_bins_reserve(OwBins *bins, size_t blocks)
{
    if (bins->waiting + blocks > bins->capacity)
        OW_SIMD(ow_bins_sift)(bins);
    bins->waiting += blocks;
    return bins->batch + bins->waiting - blocks;
}
