/* Random streams that depend only on a seed and an index, so threads and shards change no result.
 * GRand costs microseconds to seed; this is SplitMix64 (Steele, Lea and Flood 2014). */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { OW_DEFAULT_SEED = 1 };

typedef struct {
    uint64_t state;
} OwRandom;

static inline uint64_t ow_random_bits(OwRandom *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline OwRandom ow_random_stream(uint64_t seed, uint64_t index)
{
    OwRandom random = {seed};
    random.state = ow_random_bits(&random) + index;
    random.state = ow_random_bits(&random);
    return random;
}

static inline uint32_t ow_random_below(OwRandom *random, uint32_t bound)
{
    /* The top 32 bits of a 96-bit product. */
    uint64_t bits = ow_random_bits(random);
    return (uint32_t)(((bits >> 32) * bound + ((bits & UINT32_MAX) * bound >> 32)) >> 32);
}

/* In [0, 1). */
static inline double ow_random_real(OwRandom *random)
{
    return (double)(ow_random_bits(random) >> 11) * 0x1p-53;
}

static inline void ow_random_shuffle(OwRandom *random, uint32_t *items, size_t count)
{
    for (size_t left = count; left > 1; left--) {
        uint32_t chosen = ow_random_below(random, (uint32_t)left);
        uint32_t item = items[chosen];
        items[chosen] = items[left - 1];
        items[left - 1] = item;
    }
}
