/* One source, several instruction sets. A file named *.simd.c is compiled once for each of them.
 *
 *     OW_SIMD_DECLARE(void, ow_scale, (float *values, size_t count));    in a header
 *     void OW_SIMD_NAME(ow_scale)(float *values, size_t count) {...}     in the .simd.c file
 *     OW_SIMD(ow_scale)(values, count);                                  anywhere
 */
#pragma once

#include "base/error.h"

typedef enum { OW_ISA_BASELINE, OW_ISA_AVX2, OW_ISA_AVX512, OW_ISA_COUNT } OwIsa;

/* The widest that the processor has, or the narrower one that ONCOWALK_ISA names. */
OwIsa ow_isa(void);
/* False if the processor lacks it. Call it only while no work is running. */
bool ow_set_isa(OwIsa isa);

/* A block has this many lanes on every instruction set: one cache line of floats. */
enum { OW_LANES = 16 };

typedef struct {
    _Alignas(64) float lane[OW_LANES];
} OwLanes;

/* Evaluations take scores a tile at a time, which has a lane for each bit of a word. */
enum { OW_TILE_BLOCKS = 4, OW_TILE = OW_TILE_BLOCKS * OW_LANES };

typedef union {
    OwLanes block[OW_TILE_BLOCKS];
    float lane[OW_TILE];
} OwTile;

/* Aligned to a cache line, and zeroed or not. Free with g_aligned_free. */
OwLanes *ow_lanes_new(size_t count);
OwLanes *ow_lanes_unset(size_t count);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwLanes, g_aligned_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwTile, g_aligned_free)

static inline OwTile *ow_tiles_unset(size_t count)
{
    return (OwTile *)ow_lanes_unset(count * OW_TILE_BLOCKS);
}

static inline void ow_lanes_fill(OwLanes *lanes, float value)
{
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        lanes->lane[lane] = value;
}

/* For each lane whose bit is set in `chosen`: results[lane][node] is that lane of `factors` times that lane
 * of row slot_of[node], or 0 where the slot is UINT32_MAX. The block has `width` floats a row.
 * Without `factors`, each is 1. */
void ow_lanes_unpack(const float *block, unsigned width, const uint32_t *slot_of, uint32_t nodes,
                     unsigned chosen, const OwLanes *factors, float *const *results);

static inline size_t ow_blocks_for(size_t lanes)
{
    return (lanes + OW_LANES - 1) / OW_LANES;
}

#ifndef OW_ISA
#define OW_ISA baseline
#endif
#define OW_SIMD_NAME(name) G_PASTE(name##_, OW_ISA)
#define OW_SIMD_DECLARE(type, name, parameters)                                                              \
    type name##_baseline parameters;                                                                         \
    type name##_avx2 parameters;                                                                             \
    type name##_avx512 parameters
#ifdef __x86_64__
#define OW_SIMD(name)                                                                                        \
    (ow_isa() == OW_ISA_AVX512 ? name##_avx512 : ow_isa() == OW_ISA_AVX2 ? name##_avx2 : name##_baseline)
#else
#define OW_SIMD(name) name##_baseline
#endif
