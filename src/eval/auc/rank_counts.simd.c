#include "eval/auc/rank_counts.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "base/vector.h"

enum { TILE_PARTS = OW_TILE_BLOCKS * OW_PARTS };

/* Against four vectors of scores. Packing the bits of the differences into bytes keeps their signs and
 * their zeros, so one vector answers both questions. Adding 0 rids the positive of a minus zero. */
OW_INLINE void compare_with(OwRankCount *rank, float positive, const OwVector *scores)
{
    OwMask differences[4];
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        differences[i] = (OwMask)((positive + 0.0F) - scores[i]);
#if defined(__AVX512F__)
    __m512i bytes = _mm512_packs_epi16(_mm512_packs_epi32((__m512i)differences[0], (__m512i)differences[1]),
                                       _mm512_packs_epi32((__m512i)differences[2], (__m512i)differences[3]));
    int above = __builtin_popcountll(_mm512_movepi8_mask(bytes));
    int equal = __builtin_popcountll(_mm512_testn_epi8_mask(bytes, bytes));
#elif defined(__AVX2__)
    __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32((__m256i)differences[0], (__m256i)differences[1]),
                                       _mm256_packs_epi32((__m256i)differences[2], (__m256i)differences[3]));
    int above = __builtin_popcount((unsigned)_mm256_movemask_epi8(bytes));
    int equal =
        __builtin_popcount((unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256())));
#else
    OwMask aboves = (differences[0] < 0) + (differences[1] < 0) + (differences[2] < 0) + (differences[3] < 0);
    OwMask equals =
        (differences[0] == 0) + (differences[1] == 0) + (differences[2] == 0) + (differences[3] == 0);
    int above = -(aboves[0] + aboves[1] + aboves[2] + aboves[3]);
    int equal = -(equals[0] + equals[1] + equals[2] + equals[3]);
#endif
    rank->above += (uint32_t)above;
    rank->not_below += (uint32_t)(above + equal);
}

OW_INLINE void count_tile(const OwCounting *counting, unsigned fold, const OwTile *tile)
{
    OwVector scores[TILE_PARTS];
#pragma GCC unroll 16
    for (unsigned part = 0; part < TILE_PARTS; part++)
        scores[part] = ((const OwVectorInMemory *)tile)[part];
    if (counting->pools) {
        OwPool *pool = &counting->pools[fold];
        if (pool->waiting == pool->capacity)
            OW_SIMD_NAME(ow_pool_sift)(pool);
        OwVectorInMemory *batch = (OwVectorInMemory *)&pool->batch[pool->waiting++];
#pragma GCC unroll 16
        for (unsigned part = 0; part < TILE_PARTS; part++)
            batch[part] = scores[part];
    }
    for (uint32_t place = counting->first[fold], end = counting->first[fold + 1]; place < end; place++) {
        OwRankCount rank = counting->ranks[place];
#pragma GCC unroll 4
        for (unsigned part = 0; part < TILE_PARTS; part += 4)
            compare_with(&rank, counting->positives[place], scores + part);
        counting->ranks[place] = rank;
    }
}

void OW_SIMD_NAME(ow_count_negatives)(const OwCounting *counting, const OwTile *scores, size_t tiles)
{
    const OwCounting local = *counting;
    for (unsigned fold = 0; fold < local.folds; fold++)
        for (size_t tile = 0; tile < tiles; tile++)
            count_tile(&local, fold, scores++);
}

void OW_SIMD_NAME(ow_count_tied_negatives)(const OwCounting *counting, const float *scores,
                                           const uint32_t *sizes, size_t count)
{
    for (uint32_t place = counting->first[0]; place < counting->first[1]; place++) {
        float own = counting->positives[place];
        OwRankCount rank = counting->ranks[place];
        for (size_t i = 0; i < count; i++) {
            rank.above += sizes[i] & -(uint32_t)(scores[i] > own);
            rank.not_below += sizes[i] & -(uint32_t)(scores[i] >= own);
        }
        counting->ranks[place] = rank;
    }
}
