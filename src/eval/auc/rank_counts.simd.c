#include "eval/auc/rank_counts.h"

#include <math.h>
#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "base/vector.h"

enum { STRIP_BLOCKS = OW_BINS_MOST_BLOCKS, STRIP_PARTS = STRIP_BLOCKS * OW_PARTS };

/* Against four vectors of scores. Packing the bits of the differences into bytes keeps their signs and
 * their zeros, so one vector answers both questions. Adding 0 rids the positive of a minus zero. */
OW_INLINE void stand_against(OwStanding *standing, float positive, const OwVector *scores)
{
    OwMask gaps[4];
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        gaps[i] = (OwMask)((positive + 0.0F) - scores[i]);
#if defined(__AVX512F__)
    __m512i bytes = _mm512_packs_epi16(_mm512_packs_epi32((__m512i)gaps[0], (__m512i)gaps[1]),
                                       _mm512_packs_epi32((__m512i)gaps[2], (__m512i)gaps[3]));
    int above = __builtin_popcountll(_mm512_movepi8_mask(bytes));
    int equal = __builtin_popcountll(_mm512_testn_epi8_mask(bytes, bytes));
#elif defined(__AVX2__)
    __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32((__m256i)gaps[0], (__m256i)gaps[1]),
                                       _mm256_packs_epi32((__m256i)gaps[2], (__m256i)gaps[3]));
    int above = __builtin_popcount((unsigned)_mm256_movemask_epi8(bytes));
    int equal =
        __builtin_popcount((unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256())));
#else
    OwMask aboves = (gaps[0] < 0) + (gaps[1] < 0) + (gaps[2] < 0) + (gaps[3] < 0);
    OwMask equals = (gaps[0] == 0) + (gaps[1] == 0) + (gaps[2] == 0) + (gaps[3] == 0);
    int above = -(aboves[0] + aboves[1] + aboves[2] + aboves[3]);
    int equal = -(equals[0] + equals[1] + equals[2] + equals[3]);
#endif
    standing->above += (uint32_t)above;
    standing->not_below += (uint32_t)(above + equal);
}

OW_INLINE void count_strip(const OwCounting *counting, unsigned fold, const OwLanes *strip)
{
    OwVectorInMemory *room = (OwVectorInMemory *)ow_bins_room(&counting->pooled[fold], STRIP_BLOCKS);
    OwVector scores[STRIP_PARTS];
#pragma GCC unroll 16
    for (unsigned part = 0; part < STRIP_PARTS; part++)
        room[part] = scores[part] = ((const OwVectorInMemory *)strip)[part];
    for (uint32_t place = counting->first[fold], end = counting->first[fold + 1]; place < end; place++) {
        OwStanding standing = counting->standings[place];
#pragma GCC unroll 4
        for (unsigned part = 0; part < STRIP_PARTS; part += 4)
            stand_against(&standing, counting->positives[place], scores + part);
        counting->standings[place] = standing;
    }
}

void OW_SIMD_NAME(ow_count_negatives)(const OwCounting *counting, const OwLanes *scores, size_t blocks)
{
    const OwCounting local = *counting;
    size_t whole = blocks - blocks % STRIP_BLOCKS;
    for (unsigned fold = 0; fold < local.folds; fold++, scores += blocks) {
        for (size_t block = 0; block < whole; block += STRIP_BLOCKS)
            count_strip(&local, fold, scores + block);
        if (whole < blocks) {
            OwLanes last[STRIP_BLOCKS];
            for (unsigned block = 0; block < STRIP_BLOCKS; block++)
                ow_lanes_fill(&last[block], -INFINITY);
            memcpy(last, scores + whole, (blocks - whole) * sizeof *last);
            count_strip(&local, fold, last);
        }
    }
}

void OW_SIMD_NAME(ow_count_tied_negatives)(const OwCounting *counting, const float *scores,
                                           const uint32_t *sizes, size_t count)
{
    for (uint32_t place = counting->first[0]; place < counting->first[1]; place++) {
        float own = counting->positives[place];
        OwStanding standing = counting->standings[place];
        for (size_t i = 0; i < count; i++) {
            standing.above += sizes[i] & -(uint32_t)(scores[i] > own);
            standing.not_below += sizes[i] & -(uint32_t)(scores[i] >= own);
        }
        counting->standings[place] = standing;
    }
}
