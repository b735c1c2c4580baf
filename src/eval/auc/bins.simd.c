#include "eval/auc/bins.h"

#include "base/order.h"
#include "base/vector.h"

enum { WORD_BITS = 64, STRIP = OW_BINS_STRIP, SKIPPED_BATCHES = 8 };
/* So many addresses are loaded before any count is stored, for the reason that intervals.simd.c gives. */
enum { AHEAD = 8 };

/* One bit for each of 64 bins: whether it is marked or its count is about to overflow. Eight bytes are
 * tested at once, and the multiplication gathers their answers in the top byte. */
OW_INLINE uint64_t passing_of(const uint8_t *counts)
{
    const uint64_t each = 0x0101010101010101U;
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < WORD_BITS; i += CHAR_BIT) {
        uint64_t eight = 0;
        memcpy(&eight, counts + i, sizeof eight);
        eight = GUINT64_FROM_LE(eight);
        uint64_t wraps = (((eight & INT8_MAX * each) + OW_BIN_UNIT * each) & eight) >> (CHAR_BIT - 1);
        bits |= ((eight | wraps) & each) * 0x0102040810204080U >> (WORD_BITS - CHAR_BIT) << i;
    }
    return bits;
}

/* Returns how many fell into marked bins. Each stage is a loop of its own, so that none waits on a branch. */
OW_INLINE size_t sift_strip(OwBins *bins, const float *scores)
{
    const OwBins local = *bins;
    int32_t keys[STRIP];
    uint32_t places[STRIP];
    uint8_t before[STRIP];
    for (unsigned i = 0; i < STRIP; i++) {
        keys[i] = ow_score_key(scores[i]);
        places[i] = ow_bin_of(&local, keys[i]);
    }
#pragma GCC unroll 8
    for (unsigned i = 0; i < STRIP; i++)
        __builtin_prefetch(&local.counts[places[i]], 1);
    for (unsigned first = 0; first < STRIP; first += AHEAD) {
        uint8_t *counts[AHEAD];
#pragma GCC unroll 8
        for (unsigned i = 0; i < AHEAD; i++)
            counts[i] = &local.counts[places[first + i]];
#pragma GCC unroll 8
        for (unsigned i = 0; i < AHEAD; i++) {
            uint8_t count = before[first + i] = *counts[i];
            *counts[i] = (uint8_t)(count + OW_BIN_UNIT);
        }
    }
    int32_t *marked = ow_interval_counts_tail(&bins->marked);
    int32_t *overflows = ow_interval_counts_tail(&bins->overflows);
    size_t marked_count = 0;
    size_t count = 0;
    for (unsigned first = 0; first < STRIP; first += WORD_BITS) {
        for (uint64_t bits = passing_of(before + first); bits; bits &= bits - 1) {
            unsigned i = first + (unsigned)__builtin_ctzll(bits);
            /* Writing to both spares a branch; the wrong one is overwritten later. */
            marked[marked_count] = overflows[count++ - marked_count] = keys[i];
            marked_count += before[i] & OW_BIN_MARK;
        }
    }
    bins->marked.waiting += marked_count;
    bins->overflows.waiting += count - marked_count;
    return marked_count;
}

OW_INLINE void pass_strip(OwBins *bins, const float *scores, unsigned size)
{
    int32_t *marked = ow_interval_counts_tail(&bins->marked);
    for (unsigned i = 0; i < size; i++)
        marked[i] = ow_score_key(scores[i]);
    bins->marked.waiting += size;
}

void OW_SIMD_NAME(ow_bins_sift)(OwBins *bins)
{
    const float *scores = (const float *)bins->batch;
    size_t count = bins->waiting * OW_LANES;
    size_t passed = 0;
    for (size_t first = 0; first < count; first += STRIP) {
        if (bins->skips > 0 || count - first < STRIP)
            pass_strip(bins, scores + first, (unsigned)MIN(STRIP, count - first));
        else
            passed += sift_strip(bins, scores + first);
    }
    if (bins->skips > 0)
        bins->skips--;
    else if (passed > count / 2)
        bins->skips = SKIPPED_BATCHES;
    bins->waiting = 0;
}
