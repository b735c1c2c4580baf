#include "eval/auc/intervals.h"

#include "base/order.h"
#include "base/parallel.h"

/* Flipping it turns the order of signed keys into that of unsigned ones. */
static const uint32_t SIGN = 1U << 31;
/* A batch should fill its leaves. The threads share a bound on the keys that wait in one pool. */
enum { BATCH_PER_LEAF = 64, MOST_WAITING = 1 << 22 };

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
}

void ow_intervals_clear(OwIntervals *intervals)
{
    g_clear_pointer(&intervals->bounds, g_free);
    g_clear_pointer(&intervals->positives, g_free);
}

void ow_interval_counts_init(OwIntervalCounts *counts, const OwIntervals *intervals, uint32_t weight,
                             size_t most_added)
{
    *counts = (OwIntervalCounts){
        .intervals = intervals,
        .weight = weight,
        .entered = g_new0(uint32_t, intervals->leaves),
        .beyond = g_new0(uint32_t, (size_t)intervals->leaves * OW_LANES),
        .capacity = MIN((size_t)intervals->leaves * BATCH_PER_LEAF, MOST_WAITING / ow_threads())};
    counts->batch = g_new(int32_t, counts->capacity + most_added);
}

void ow_interval_counts_clear(OwIntervalCounts *counts)
{
    g_free(counts->entered);
    g_free(counts->beyond);
    g_free(counts->batch);
}

void ow_interval_counts_add_tied(OwIntervalCounts *counts, float score, uint32_t size)
{
    const int32_t *bounds = counts->intervals->bounds;
    int32_t key = ow_score_key(score);
    size_t leaf = 0;
    for (size_t left = counts->intervals->leaves; left > 1; left -= left / 2)
        leaf += bounds[(leaf + left / 2) * OW_LANES - 1] < key ? left / 2 : 0;
    counts->entered[leaf] += size;
    for (size_t bound = leaf * OW_LANES; bound < (leaf + 1) * OW_LANES; bound++)
        counts->beyond[bound] += bounds[bound] < key ? size : 0;
}

void ow_interval_counts_finish(OwIntervalCounts *counts, uint32_t *above)
{
    OW_SIMD(ow_interval_counts_flush)(counts);
    uint32_t later = 0;
    for (size_t leaf = counts->intervals->leaves; leaf-- > 0; later += counts->entered[leaf])
        for (size_t bound = leaf * OW_LANES; bound < (leaf + 1) * OW_LANES; bound++)
            above[bound] += counts->weight * (counts->beyond[bound] + later);
}
