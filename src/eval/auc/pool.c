#include "eval/auc/pool.h"

#include "base/order.h"
#include "base/parallel.h"

/* Flipping it turns the order of signed keys into that of unsigned ones. */
static const uint32_t SIGN = 1U << 31;
/* In keys, the distance between a score and its double. */
enum { OCTAVE = 1 << (FLT_MANT_DIG - 1) };
/* More bins let fewer negatives through, but must stay in the cache. */
enum { BINS_PER_POSITIVE = 20, MOST_BINS = 1 << 19 };
/* A batch should meet each cache line of the bins several times. */
enum { BINS_PER_TILE = 8 * OW_TILE };
/* The marked negatives should fill their leaves. The threads share a bound on those that wait. */
enum { MARKED_PER_LEAF = 64, MOST_MARKED = 1 << 22 };

static int32_t positive_key(const OwIntervals *intervals, size_t index)
{
    return intervals->bounds[2 * index + 1];
}

static size_t bin_count(const OwIntervals *intervals)
{
    return (size_t)ow_bin_of(intervals, intervals->highest) + 1;
}

/* Outlying positives share the first and the last bin. Negatives mostly lie low, so the bins reach there. */
static void lay_bins(OwIntervals *intervals)
{
    size_t count = intervals->count;
    intervals->lowest = MAX(positive_key(intervals, count / 1000), INT32_MIN + OCTAVE) - OCTAVE;
    intervals->highest = positive_key(intervals, count * 99 / 100);
    while (bin_count(intervals) > MIN(MOST_BINS, BINS_PER_POSITIVE * (count + 1)))
        intervals->shift++;
}

void ow_intervals_init(OwIntervals *intervals, const float *scores, size_t count)
{
    g_autofree uint32_t *sorted = g_new(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (uint32_t)ow_score_key(scores[i]) ^ SIGN;
    ow_sort_keys(sorted, NULL, count);
    *intervals = (OwIntervals){.positives = g_new0(uint32_t, count + 1),
                               .bounds = g_new(int32_t, 2 * count + OW_LANES)};
    size_t filled = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || sorted[i] != sorted[i - 1]) {
            intervals->bounds[filled++] = (int32_t)(sorted[i] ^ SIGN) - 1;
            intervals->bounds[filled++] = (int32_t)(sorted[i] ^ SIGN);
            intervals->count++;
        }
        intervals->positives[intervals->count - 1]++;
    }
    intervals->leaves = (uint32_t)(filled / OW_LANES + 1);
    while (filled < (size_t)intervals->leaves * OW_LANES)
        intervals->bounds[filled++] = INT32_MAX;
    intervals->above = g_new0(uint32_t, filled);
    lay_bins(intervals);
}

void ow_intervals_clear(OwIntervals *intervals)
{
    g_free(intervals->positives);
    g_free(intervals->bounds);
    g_free(intervals->above);
}

void ow_pool_init(OwPool *pool, OwIntervals *intervals)
{
    size_t leaves = intervals->leaves;
    *pool = (OwPool){.intervals = intervals,
                     .capacity = bin_count(intervals) / BINS_PER_TILE + 1,
                     .bins = g_malloc0(bin_count(intervals)),
                     .wraps = g_malloc0(bin_count(intervals)),
                     .marked_capacity = MIN(leaves * MARKED_PER_LEAF, MOST_MARKED / ow_threads()),
                     .entered = g_new0(uint32_t, leaves),
                     .beyond = g_new0(uint32_t, leaves * OW_LANES)};
    pool->batch = ow_tiles_unset(pool->capacity);
    pool->marked = g_new(int32_t, pool->marked_capacity + pool->capacity * OW_TILE);
    for (size_t i = 0; i < intervals->count; i++)
        pool->bins[ow_bin_of(intervals, positive_key(intervals, i))] = OW_BIN_MARK;
}

void ow_pool_clear(OwPool *pool)
{
    g_aligned_free(pool->batch);
    g_free(pool->bins);
    g_free(pool->wraps);
    g_free(pool->marked);
    g_free(pool->entered);
    g_free(pool->beyond);
}

void ow_pool_add_tied(OwPool *pool, int32_t key, uint32_t size)
{
    const int32_t *bounds = pool->intervals->bounds;
    size_t leaf = 0;
    for (size_t left = pool->intervals->leaves; left > 1; left -= left / 2)
        leaf += bounds[(leaf + left / 2) * OW_LANES - 1] < key ? left / 2 : 0;
    pool->entered[leaf] += size;
    for (size_t bound = leaf * OW_LANES; bound < (leaf + 1) * OW_LANES; bound++)
        pool->beyond[bound] += bounds[bound] < key ? size : 0;
}

void ow_pool_finish(OwPool *pool)
{
    OW_SIMD(ow_pool_sift)(pool);
    OW_SIMD(ow_pool_split)(pool);
    const OwIntervals *intervals = pool->intervals;
    uint32_t in_later_leaves = 0;
    for (size_t leaf = intervals->leaves; leaf-- > 0; in_later_leaves += pool->entered[leaf])
        for (size_t bound = leaf * OW_LANES; bound < (leaf + 1) * OW_LANES; bound++)
            intervals->above[bound] += pool->beyond[bound] + in_later_leaves;

    uint32_t in_later_bins = 0;
    for (size_t i = intervals->count, end = bin_count(intervals); i-- > 0;) {
        size_t own = ow_bin_of(intervals, positive_key(intervals, i));
        for (size_t bin = own + 1; bin < end; bin++)
            in_later_bins += pool->bins[bin] / OW_BIN_UNIT + pool->wraps[bin] * OW_BIN_FULL;
        end = own;
        intervals->above[2 * i] += in_later_bins;
        intervals->above[2 * i + 1] += in_later_bins;
    }
}
