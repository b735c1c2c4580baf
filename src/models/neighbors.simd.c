#include "models/neighbors.h"

#include "base/vector.h"

/* So many sums stay in registers while the rows go by. */
enum { SUMS = 8, PASS_WORDS = SUMS * OW_WIDTH / OW_WORD_BITS, PER_WORD = OW_WORD_BITS / OW_WIDTH };

void OW_SIMD_NAME(ow_sum_bit_rows)(const OwBitRow *rows, size_t count, size_t words, OwLanes *sums)
{
    OwMask bit_of[PER_WORD];
    for (unsigned bit = 0; bit < OW_WORD_BITS; bit++)
        bit_of[bit / OW_WIDTH][bit % OW_WIDTH] = (int32_t)(1U << bit);
    OwVectorInMemory *out = (OwVectorInMemory *)sums;
    for (size_t word = 0; word < words; word += PASS_WORDS) {
        OwVector sum[SUMS] = {0};
        for (const OwBitRow *row = rows; row < rows + count; row++) {
            OwVector weight = ow_broadcast(row->weight);
#pragma GCC unroll 8
            for (unsigned i = 0; i < SUMS; i++)
                sum[i] +=
                    ow_where((bit_of[i % PER_WORD] & (int32_t)row->bits[word + i / PER_WORD]) != 0, weight);
        }
#pragma GCC unroll 8
        for (unsigned i = 0; i < SUMS; i++)
            *out++ = sum[i];
    }
}
