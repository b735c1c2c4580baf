/* The widest vector of the instruction set being compiled for. Only for *.simd.c files.
 * GCC keeps a vector wider than the hardware's in memory, so a block of lanes is OW_PARTS of these. */
#pragma once

#include "base/simd.h"

#if defined(OW_SINGLE_LANE)
enum { OW_WIDTH = 1 };
#elif defined(__AVX512F__)
enum { OW_WIDTH = 16 };
#elif defined(__AVX2__)
enum { OW_WIDTH = 8 };
#else
enum { OW_WIDTH = 4 };
#endif
enum { OW_PARTS = OW_WIDTH == 1 ? 1 : OW_LANES / OW_WIDTH };

typedef float OwVector __attribute__((vector_size(OW_WIDTH * sizeof(float))));
typedef int32_t OwMask __attribute__((vector_size(OW_WIDTH * sizeof(float))));

typedef OwVector OwVectorInMemory __attribute__((may_alias));

#define OW_INLINE static inline __attribute__((always_inline))
#define OW_EACH_PART(part) _Pragma("GCC unroll 4") for (unsigned part = 0; (part) < OW_PARTS; (part)++)
/* Part of a block of lanes, to read or to assign. */
#define OW_PART(lanes, part) (((OwVectorInMemory *)(lanes).lane)[part])

OW_INLINE OwVector ow_where(OwMask condition, OwVector value)
{
    return (OwVector)(condition & (OwMask)value);
}

OW_INLINE OwVector ow_broadcast(float value)
{
    return value - (OwVector){0};
}

/* 0 where the divisor is. */
OW_INLINE OwVector ow_divide(OwVector dividend, OwVector divisor)
{
    return ow_where(divisor > 0, dividend / divisor);
}
