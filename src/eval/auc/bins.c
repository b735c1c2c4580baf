#include "eval/auc/bins.h"

/* More bins let fewer negatives through, but must stay in the cache. */
enum { BINS_PER_POSITIVE = 20, MOST_BINS = 1 << 19 };
/* A batch should meet each cache line of the bins several times. */
enum { BINS_PER_BLOCK = 8 * OW_LANES, LEAST_BLOCKS = 64 };
/* Fewer are searched as quickly, and a breakdown may have thousands of such pools. */
enum { LEAST_POSITIVES = 64 };
/* In keys, the distance between a score and its double. */
enum { OCTAVE = 1 << (FLT_MANT_DIG - 1) };

static int32_t positive_key(const OwIntervals *intervals, size_t index)
{
    return intervals->bounds[2 * index + 1];
}

static size_t bin_count(const OwBins *bins)
{
    return ow_bin_of(bins, bins->highest) + 1;
}

/* Outlying positives share the first and the last bin. Negatives mostly lie low, so the bins reach there. */
static void lay_bins(OwBins *bins)
{
    const OwIntervals *intervals = bins->intervals;
    bins->lowest = MAX(positive_key(intervals, intervals->count / 1000), INT32_MIN + OCTAVE) - OCTAVE;
    bins->highest = positive_key(intervals, intervals->count - 1 - intervals->count / 100);
    while (ow_bin_of(bins, bins->highest) >= MIN(MOST_BINS, BINS_PER_POSITIVE * (size_t)intervals->count))
        bins->shift++;
    bins->counts = (uint8_t *)ow_lanes_new(bin_count(bins) / sizeof(OwLanes) + 1);
    for (size_t i = 0; i < intervals->count; i++)
        bins->counts[ow_bin_of(bins, positive_key(intervals, i))] = OW_BIN_MARK;
}

void ow_bins_init(OwBins *bins, const OwIntervals *intervals)
{
    *bins = (OwBins){.intervals = intervals};
    bins->capacity = OW_BINS_MOST_BLOCKS;
    if (intervals->count >= LEAST_POSITIVES) {
        lay_bins(bins);
        bins->capacity = MAX(LEAST_BLOCKS, bin_count(bins) / BINS_PER_BLOCK);
        ow_interval_counts_init(&bins->overflows, intervals, OW_BIN_FULL, OW_BINS_STRIP);
    }
    bins->batch = ow_lanes_unset(bins->capacity);
    ow_interval_counts_init(&bins->marked, intervals, 1, MIN(bins->capacity * OW_LANES, OW_BINS_STRIP));
}

void ow_bins_clear(OwBins *bins)
{
    ow_interval_counts_clear(&bins->marked);
    ow_interval_counts_clear(&bins->overflows);
    g_aligned_free(bins->counts);
    g_aligned_free(bins->batch);
}

static uint32_t unmarked_sum(const uint8_t *bins, size_t count)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += bins[i] & OW_BIN_MARK ? 0 : bins[i] / OW_BIN_UNIT;
    return sum;
}

void ow_bins_finish(OwBins *bins, uint32_t *above)
{
    OW_SIMD(ow_bins_sift)(bins);
    ow_interval_counts_finish(&bins->marked, above);
    if (!bins->counts)
        return;
    ow_interval_counts_finish(&bins->overflows, above);
    uint32_t later = 0;
    for (size_t i = bins->intervals->count, end = bin_count(bins); i-- > 0;) {
        size_t bin = ow_bin_of(bins, positive_key(bins->intervals, i));
        later += unmarked_sum(bins->counts + bin, end - bin);
        end = bin;
        above[2 * i] += later;
        above[2 * i + 1] += later;
    }
}
