/* Weighted sums of rows of bits. */
#pragma once

#include "base/simd.h"

/* A row is a whole number of strips. */
enum { OW_STRIP_WORDS = 8, OW_STRIP = OW_STRIP_WORDS * 32, OW_WEIGHT_BITS = 22 };

typedef struct {
    _Alignas(32) uint32_t word[OW_STRIP_WORDS];
} OwBitStrip;

/* Neighbouring places go to neighbouring words, so that a vector of words unpacks into consecutive places. */
static inline void ow_set_bit(OwBitStrip *row, uint32_t place)
{
    row[place / OW_STRIP].word[place % OW_STRIP_WORDS] |= 1U << place % OW_STRIP / OW_STRIP_WORDS;
}

static inline bool ow_has_bit(const OwBitStrip *row, uint32_t place)
{
    return row[place / OW_STRIP].word[place % OW_STRIP_WORDS] >> place % OW_STRIP / OW_STRIP_WORDS & 1;
}

typedef struct {
    const OwBitStrip *bits;
    uint32_t weight; /* of at most OW_WEIGHT_BITS; sums of small weights are quicker */
} OwBitRow;

/* For each place, `unit` times the total weight of the rows that have its bit set. */
OW_SIMD_DECLARE(void, ow_sum_bit_rows,
                (const OwBitRow *rows, size_t count, size_t strips, float unit, float *sums));
/* to |= from */
OW_SIMD_DECLARE(void, ow_unite_bit_rows, (OwBitStrip * to, const OwBitStrip *from, size_t strips));
OW_SIMD_DECLARE(uint32_t, ow_count_bits, (const OwBitStrip *row, size_t strips));
