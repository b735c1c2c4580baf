/* The widest vector of the instruction set being compiled for. Outside *.simd.c that is the baseline.
 * GCC keeps a vector wider than the hardware's in memory, so a block of lanes is OW_PARTS of these. */
#pragma once

#include "base/simd.h"

#define OW_INLINE static inline __attribute__((always_inline))

#ifdef OW_SINGLE_LANE
/* Plain numbers, since GCC keeps a vector of one float in memory too. */
enum { OW_WIDTH = 1, OW_PARTS = 1 };
typedef float OwVector;
typedef int32_t OwMask;

OW_INLINE OwVector ow_where(OwMask condition, OwVector value)
{
    return condition ? value : 0;
}

OW_INLINE OwVector ow_magnitude(OwVector value)
{
    return __builtin_fabsf(value);
}
#else
#if defined(__AVX512F__)
enum { OW_WIDTH = 16 };
#elif defined(__AVX2__)
enum { OW_WIDTH = 8 };
#else
enum { OW_WIDTH = 4 };
#endif
enum { OW_PARTS = OW_LANES / OW_WIDTH };
typedef float OwVector __attribute__((vector_size(OW_WIDTH * sizeof(float))));
typedef int32_t OwMask __attribute__((vector_size(OW_WIDTH * sizeof(float))));

OW_INLINE OwVector ow_where(OwMask condition, OwVector value)
{
    return (OwVector)(condition & (OwMask)value);
}

OW_INLINE OwVector ow_magnitude(OwVector value)
{
    return (OwVector)((OwMask)value & INT32_MAX);
}
#endif

typedef OwVector OwVectorInMemory __attribute__((may_alias));

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares its argument
#define OW_EACH_PART(part) _Pragma("GCC unroll 4") for (unsigned part = 0; (part) < OW_PARTS; (part)++)
/* Part of a block of lanes, to read or to assign. */
#define OW_PART(lanes, part) (((OwVectorInMemory *)(lanes).lane)[part])

OW_INLINE OwVector ow_broadcast(float value)
{
    return value - (OwVector){0};
}

/* 0 where the divisor is. */
OW_INLINE OwVector ow_divide(OwVector dividend, OwVector divisor)
{
    return ow_where(divisor > 0, dividend / divisor);
}
