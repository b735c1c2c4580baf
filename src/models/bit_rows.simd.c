/* The method of the four Russians. The bits that four rows have at one place form an index into a table of
 * the 16 sums of their weights. A byte shuffle looks up 32 places at once, for one byte of those sums. */
#include "models/bit_rows.h"

#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "base/vector.h"

enum { GROUP = 4, SUBSETS = 1 << GROUP, SUM_BYTES = 3, BYTE_BITS = 8 };
/* The indices of so many groups stay in the nearest cache, and their bytes add up within 16 bits. */
enum { BATCH_GROUPS = 32, BATCH = BATCH_GROUPS * GROUP, PREFETCHED_STRIPS = 4 };

/* The functions below are always inlined, so how a vector would be passed does not matter. */
#pragma GCC diagnostic ignored "-Wpsabi"
typedef uint32_t Words __attribute__((vector_size(sizeof(OwBitStrip)), may_alias));
typedef int32_t Integers __attribute__((vector_size(sizeof(OwBitStrip))));
typedef uint16_t Halves __attribute__((vector_size(sizeof(OwBitStrip))));
typedef uint8_t Bytes __attribute__((vector_size(sizeof(OwBitStrip))));
typedef float Floats __attribute__((vector_size(sizeof(OwBitStrip)), may_alias, aligned(4)));

typedef struct {
    unsigned groups, bytes; /* in use */
    const Words *rows[BATCH];
    uint8_t tables[BATCH_GROUPS][SUM_BYTES][SUBSETS];
    Bytes indices[BYTE_BITS][BATCH_GROUPS]; /* of one strip: by the bit of a byte */
} Batch;

/* The last group is filled up with rows that weigh nothing. */
static void make_tables(Batch *batch, const OwBitRow *rows, size_t count)
{
    batch->groups = (unsigned)(count + GROUP - 1) / GROUP;
    uint32_t largest = 0;
    for (size_t group = 0; group < batch->groups; group++) {
        uint32_t sums[SUBSETS] = {0};
        for (size_t i = 0, row = group * GROUP; i < GROUP; i++, row++) {
            batch->rows[row] = (const Words *)rows[MIN(row, count - 1)].bits;
            for (unsigned subset = 0; subset < 1U << i; subset++)
                sums[subset | 1U << i] = sums[subset] + (row < count ? rows[row].weight : 0);
        }
        for (unsigned byte = 0; byte < SUM_BYTES; byte++)
            for (unsigned subset = 0; subset < SUBSETS; subset++)
                batch->tables[group][byte][subset] = (uint8_t)(sums[subset] >> byte * BYTE_BITS);
        largest = MAX(largest, sums[SUBSETS - 1]);
    }
    batch->bytes = largest > UINT8_MAX ? SUM_BYTES : 1;
}

OW_INLINE void swap_bits(Words *a, Words *b, unsigned shift, uint32_t mask)
{
    Words difference = ((*a >> shift) ^ *b) & mask;
    *b ^= difference;
    *a ^= difference << shift;
}

/* Transposes each square of 4 rows by 4 bits. */
OW_INLINE void find_indices(Batch *batch, size_t strip)
{
    for (size_t group = 0; group < batch->groups; group++) {
        Words bits[GROUP];
#pragma GCC unroll 4
        for (unsigned i = 0; i < GROUP; i++) {
            const Words *row = batch->rows[group * GROUP + i] + strip;
            __builtin_prefetch((const void *)((uintptr_t)row + PREFETCHED_STRIPS * sizeof *row));
            bits[i] = *row;
        }
        swap_bits(&bits[0], &bits[1], 1, 0x55555555);
        swap_bits(&bits[2], &bits[3], 1, 0x55555555);
        swap_bits(&bits[0], &bits[2], 2, 0x33333333);
        swap_bits(&bits[1], &bits[3], 2, 0x33333333);
#pragma GCC unroll 4
        for (unsigned i = 0; i < GROUP; i++) {
            batch->indices[i][group] = (Bytes)(bits[i] & 0x0f0f0f0f);
            batch->indices[i + GROUP][group] = (Bytes)(bits[i] >> GROUP & 0x0f0f0f0f);
        }
    }
}

OW_INLINE Halves look_up(const uint8_t *table, const Bytes *indices)
{
#ifdef __AVX2__
    return (Halves)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table)),
                                       (__m256i)*indices);
#else
    Bytes found;
    for (unsigned i = 0; i < sizeof found; i++)
        found[i] = table[(*indices)[i]];
    return (Halves)found;
#endif
}

/* Adds up the places that are at one bit of each byte. Pairs of bytes are added as they are, and their upper
 * bytes alone; the difference gives the lower ones. */
OW_INLINE void add_places(const Batch *batch, unsigned bit, unsigned bytes, float unit, Floats *sums)
{
    Halves pairs[SUM_BYTES] = {0};
    Halves uppers[SUM_BYTES] = {0};
    for (unsigned group = 0; group < batch->groups; group++) {
#pragma GCC unroll 3
        for (unsigned byte = 0; byte < bytes; byte++) {
            Halves found = look_up(batch->tables[group][byte], &batch->indices[bit][group]);
            pairs[byte] += found;
            uppers[byte] += found >> BYTE_BITS;
        }
    }
    Words totals[sizeof(uint32_t)] = {0};
#pragma GCC unroll 3
    for (unsigned byte = 0; byte < bytes; byte++) {
        Words lowers = (Words)(pairs[byte] - (uppers[byte] << BYTE_BITS));
        totals[0] += (lowers & UINT16_MAX) << byte * BYTE_BITS;
        totals[1] += ((Words)uppers[byte] & UINT16_MAX) << byte * BYTE_BITS;
        totals[2] += lowers >> 16 << byte * BYTE_BITS;
        totals[3] += (Words)uppers[byte] >> 16 << byte * BYTE_BITS;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < G_N_ELEMENTS(totals); i++)
        sums[i * BYTE_BITS + bit] += unit * __builtin_convertvector((Integers)totals[i], Floats);
}

void OW_SIMD_NAME(ow_sum_bit_rows)(const OwBitRow *rows, size_t count, size_t strips, float unit, float *sums)
{
    memset(sums, 0, strips * OW_STRIP * sizeof *sums);
    Batch batch;
    for (size_t first = 0; first < count; first += BATCH) {
        make_tables(&batch, rows + first, MIN(BATCH, count - first));
        for (size_t strip = 0; strip < strips; strip++) {
            find_indices(&batch, strip);
            for (unsigned bit = 0; bit < BYTE_BITS; bit++) {
                if (batch.bytes == 1)
                    add_places(&batch, bit, 1, unit, (Floats *)(sums + strip * OW_STRIP));
                else
                    add_places(&batch, bit, SUM_BYTES, unit, (Floats *)(sums + strip * OW_STRIP));
            }
        }
    }
}

void OW_SIMD_NAME(ow_unite_bit_rows)(OwBitStrip *to, const OwBitStrip *from, size_t strips)
{
#pragma GCC unroll 4
    for (size_t strip = 0; strip < strips; strip++)
        ((Words *)to)[strip] |= ((const Words *)from)[strip];
}

uint32_t OW_SIMD_NAME(ow_count_bits)(const OwBitStrip *row, size_t strips)
{
    uint32_t count = 0;
    for (size_t strip = 0; strip < strips; strip++)
        for (unsigned word = 0; word < OW_STRIP_WORDS; word++)
            count += (uint32_t)__builtin_popcount(row[strip].word[word]);
    return count;
}
