#include "measure/gaps.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "base/order.h"
#include "base/vector.h"

enum { STRIP = 4 * OW_LANES };

/* The barrier keeps the compiler from shuffling single values in and out of vectors. */
#define AS_SCALARS(i, size)                                                                                  \
    _Pragma("GCC unroll 8") for (size_t i = 0; (i) < (size); (i)++, ({ __asm__ volatile("" ::: "memory"); }))

/* How many of OW_LANES keys are below the bound. */
OW_INLINE unsigned count_below(const int32_t *keys, int32_t bound)
{
#if defined(__AVX512F__)
    return (unsigned)__builtin_popcount(
        _mm512_cmpgt_epi32_mask(_mm512_set1_epi32(bound), _mm512_loadu_si512(keys)));
#elif defined(__AVX2__)
    __m256i bounds = _mm256_set1_epi32(bound);
    __m256i first = _mm256_cmpgt_epi32(bounds, _mm256_loadu_si256((const __m256i *)keys));
    __m256i second = _mm256_cmpgt_epi32(bounds, _mm256_loadu_si256((const __m256i *)keys + 1));
    return (unsigned)__builtin_popcount((unsigned)_mm256_movemask_epi8(_mm256_packs_epi32(first, second))) /
           2;
#else
    OwMask below = {0};
    OW_EACH_PART (p) {
        OwMask part;
        memcpy(&part, keys + (size_t)p * OW_WIDTH, sizeof part);
        below -= part < bound;
    }
    return (unsigned)(below[0] + below[1] + below[2] + below[3]);
#endif
}

OW_INLINE uint32_t range_of(const OwGaps *gaps, int32_t key)
{
    return ((uint32_t)MIN(MAX(key, gaps->low), gaps->high) - (uint32_t)gaps->low) >> gaps->shift;
}

static uint32_t search_range(const OwGaps *gaps, int32_t key)
{
    uint32_t range = range_of(gaps, key);
    uint32_t at = gaps->first[range];
    for (uint32_t left = gaps->first[range + 1] - at; left > OW_LANES; left -= left / 2)
        at += gaps->bounds[at + left / 2 - 1] < key ? left / 2 : 0;
    return at + count_below(gaps->bounds + at, key);
}

OW_INLINE void count_within_sample(const OwCounting *counting, const int32_t *keys, unsigned size)
{
    for (uint32_t positive = 0; positive < counting->positive_count; positive++) {
        int32_t key = ow_score_key(counting->positives[positive]);
        OwStanding standing = counting->standings[positive];
        for (unsigned i = 0; i < size; i += OW_LANES) {
            standing.above += OW_LANES - count_below(keys + i, key + 1);
            standing.not_below += OW_LANES - count_below(keys + i, key);
        }
        counting->standings[positive] = standing;
    }
}

/* Where speculative store bypass is off, as on many cloud machines, a load waits for the addresses of all
 * earlier stores. Reading the places ahead keeps the increments from queueing. */
OW_INLINE void count_places(uint32_t *counters, const volatile uint32_t *places, unsigned size)
{
    enum { AHEAD = 8 };
    for (unsigned i = 0; i < size; i += AHEAD) {
        uint32_t *at[AHEAD];
        for (unsigned j = 0; j < AHEAD; j++)
            at[j] = counters + places[i + j];
        for (unsigned j = 0; j < AHEAD; j++)
            ++*at[j];
    }
}

/* Each dependent load has a loop to itself, so that many are under way at once. */
OW_INLINE void count_strip(const OwCounting *counting, const float *scores, unsigned size)
{
    const OwGaps gaps = *counting->gaps;
    _Alignas(OwLanes) int32_t keys[STRIP];
    _Alignas(OwLanes) uint32_t places[STRIP];
    _Alignas(OwLanes) uint32_t steps[STRIP];
    for (unsigned i = 0; i < size; i++) {
        keys[i] = ow_score_key(scores[i]);
        places[i] = range_of(&gaps, keys[i]);
    }
    AS_SCALARS (i, size)
        places[i] = gaps.first[places[i]];
    count_within_sample(counting, keys, size);
    AS_SCALARS (i, size)
        steps[i] = count_below(gaps.bounds + places[i], keys[i]);
    uint32_t crowded = 0;
    for (unsigned i = 0; i < size; i++) {
        places[i] += steps[i];
        crowded |= steps[i] & OW_LANES;
    }
    for (unsigned i = 0; crowded && i < size; i++)
        if (steps[i] == OW_LANES)
            places[i] = search_range(counting->gaps, keys[i]);
    count_places(counting->counters, places, size);
}

void OW_SIMD_NAME(ow_count_negatives)(const OwCounting *counting, const OwLanes *scores, size_t blocks)
{
    size_t block = 0;
    for (; block + STRIP / OW_LANES <= blocks; block += STRIP / OW_LANES)
        count_strip(counting, (const float *)(scores + block), STRIP);
    for (; block < blocks; block++)
        count_strip(counting, scores[block].lane, OW_LANES);
}

void OW_SIMD_NAME(ow_count_tied_negatives)(const OwCounting *counting, const float *scores,
                                           const uint32_t *sizes, size_t count)
{
    for (uint32_t positive = 0; positive < counting->positive_count; positive++) {
        float own = counting->positives[positive];
        OwStanding standing = counting->standings[positive];
        for (size_t i = 0; i < count; i++) {
            standing.above += sizes[i] & -(uint32_t)(scores[i] > own);
            standing.not_below += sizes[i] & -(uint32_t)(scores[i] >= own);
        }
        counting->standings[positive] = standing;
    }
    for (size_t i = 0; i < count; i++) {
        counting->counters[search_range(counting->gaps, ow_score_key(scores[i]))] += sizes[i];
    }
}
