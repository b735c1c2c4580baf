#include "measure/gaps.h"

#include "base/order.h"

/* Flipping it turns the order of signed keys into that of unsigned ones. */
static const uint32_t SIGN = 1U << 31;

static void find_distinct(OwGaps *gaps, const float *scores, size_t count)
{
    g_autofree uint32_t *sorted = g_new(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (uint32_t)ow_score_key(scores[i]) ^ SIGN;
    ow_sort_keys(sorted, NULL, count);
    *gaps =
        (OwGaps){.bounds = g_new(int32_t, 2 * count + OW_LANES), .positives = g_new0(uint32_t, count + 1)};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || sorted[i] != sorted[i - 1]) {
            int32_t *pair = &gaps->bounds[2 * (size_t)gaps->count++];
            pair[1] = (int32_t)(sorted[i] ^ SIGN);
            pair[0] = pair[1] - 1;
        }
        gaps->positives[gaps->count - 1]++;
    }
    for (unsigned i = 0; i < OW_LANES; i++)
        gaps->bounds[2 * (size_t)gaps->count + i] = INT32_MAX;
}

void ow_gaps_init(OwGaps *gaps, const float *scores, size_t count)
{
    find_distinct(gaps, scores, count);
    /* An outlier, such as a score of 0, would stretch all the ranges. The outer ranges take a few each. */
    uint32_t bounds = 2 * gaps->count;
    uint32_t outliers = MIN(bounds / 2, OW_LANES / 2);
    gaps->low = gaps->bounds[outliers];
    gaps->high = bounds > 2 * outliers ? gaps->bounds[bounds - 1 - outliers] : gaps->low;
    uint32_t span = (uint32_t)gaps->high - (uint32_t)gaps->low;
    while (gaps->shift < 31 && span >> gaps->shift > 4 * (size_t)gaps->count)
        gaps->shift++;

    size_t ranges = (size_t)(span >> gaps->shift) + 1;
    gaps->first = g_new(uint32_t, ranges + 1);
    gaps->first[0] = 0;
    uint32_t below = 0;
    for (size_t range = 1; range < ranges; range++) {
        while (gaps->bounds[below] < gaps->low + (int64_t)(range << gaps->shift))
            below++;
        gaps->first[range] = below;
    }
    gaps->first[ranges] = bounds;
}

void ow_gaps_clear(OwGaps *gaps)
{
    g_clear_pointer(&gaps->bounds, g_free);
    g_clear_pointer(&gaps->positives, g_free);
    g_clear_pointer(&gaps->first, g_free);
}
