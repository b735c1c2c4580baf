/* An evaluation takes billions of logarithms, and libm's vector forms need -ffast-math. */
#include "models/ensemble/features.h"
#include "base/vector.h"

enum { MANTISSA_BITS = 23, EXPONENT_BIAS = 127, BITS_OF_ROOT_HALF = 0x3f3504f3 };

/* With x = m 2^e and m near 1: log m = 2 atanh((m - 1) / (m + 1)), by its series. */
OW_INLINE OwVector log_of(OwVector x)
{
    OwMask exponent = (((OwMask)x & INT32_MAX) - BITS_OF_ROOT_HALF) >> MANTISSA_BITS;
    OwVector m = (OwVector)((OwMask)x - exponent * (1 << MANTISSA_BITS));
    OwVector t = (m - 1) / (m + 1);
    OwVector square = t * t;
    return __builtin_convertvector(exponent, OwVector) * (float)G_LN2 +
           t * (2 + square * (2.0F / 3 + square * (2.0F / 5 + square * (2.0F / 7))));
}

/* With x = e log 2 + r and r near 0: exp r by its series. */
OW_INLINE OwVector exp_of(OwVector x)
{
    OwMask biased = __builtin_convertvector(x * (float)(1 / G_LN2) + (EXPONENT_BIAS + 0.5F), OwMask);
    OwVector r = x - __builtin_convertvector(biased - EXPONENT_BIAS, OwVector) * (float)G_LN2;
    OwVector tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720));
    return (1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * tail)))) * (OwVector)(biased << MANTISSA_BITS);
}

OW_INLINE OwVector root_of(OwVector x)
{
    for (unsigned lane = 0; lane < OW_WIDTH; lane++)
        x[lane] = __builtin_sqrtf(x[lane]);
    return x;
}

/* Beyond this the chance is 0 or 1 to a float, and the odds' square would soon overflow. */
OW_INLINE OwVector odds_of(OwVector log_odds)
{
    const OwVector limit = ow_broadcast(40);
    OwMask beyond = ow_magnitude(log_odds) > limit;
    OwVector edge = (OwVector)((OwMask)limit | ((OwMask)log_odds & INT32_MIN));
    return exp_of(ow_where(beyond, edge) + ow_where(~beyond, log_odds));
}

void OW_SIMD_NAME(ow_take_logs)(OwLanes *values, size_t blocks)
{
    OwVectorInMemory *vectors = (OwVectorInMemory *)values;
    for (size_t i = 0; i < blocks * OW_PARTS; i++)
        vectors[i] = log_of(vectors[i]);
}

void OW_SIMD_NAME(ow_weigh_columns)(const OwFeatures *features, const float *weights, float bias, bool sharp,
                                    OwLanes *chances)
{
    size_t blocks = ow_blocks_for(features->genes);
    for (size_t block = 0; block < blocks; block++) {
        OwVector sums[OW_PARTS];
        OW_EACH_PART (p)
            sums[p] = ow_broadcast(bias);
        for (unsigned feature = 0; feature < features->count; feature++)
            OW_EACH_PART (p)
                sums[p] += weights[feature] * OW_PART(((const OwLanes *)features->column[feature])[block], p);
        OW_EACH_PART (p)
            OW_PART(chances[block], p) = sums[p];
    }
    /* Loops of their own keep more of these long chains in flight. */
    OwVectorInMemory *values = (OwVectorInMemory *)chances;
    for (size_t i = 0; i < blocks * OW_PARTS; i++)
        values[i] = odds_of(values[i]);
    for (size_t i = 0; i < blocks * OW_PARTS; i++) {
        OwVector odds = values[i];
        if (sharp)
            values[i] = odds / root_of(1 + odds * odds);
        else
            values[i] = odds / (1 + odds);
    }
}

double OW_SIMD_NAME(ow_dot)(const OwLanes *a, const OwLanes *b, size_t blocks)
{
    OwLanes sums = {0};
    for (size_t block = 0; block < blocks; block++)
        OW_EACH_PART (p)
            OW_PART(sums, p) += OW_PART(a[block], p) * OW_PART(b[block], p);
    for (unsigned width = OW_LANES / 2; width > 0; width /= 2)
        for (unsigned lane = 0; lane < width; lane++)
            sums.lane[lane] += sums.lane[lane + width];
    return sums.lane[0];
}

void OW_SIMD_NAME(ow_add_scaled)(OwLanes *to, const OwLanes *from, float factor, size_t blocks)
{
    for (size_t block = 0; block < blocks; block++)
        OW_EACH_PART (p)
            OW_PART(to[block], p) += factor * OW_PART(from[block], p);
}
