#include "base/simd.h"

typedef OwLanes Block;
#include "propagate/kernel_loops.h"

const OwKernel *OW_SIMD_NAME(ow_block_kernel)(void)
{
    static const OwKernel kernel = {OW_LANES, product, take_step, sweep_once};
    return &kernel;
}

enum { TILE_PARTS = OW_TILE_BLOCKS * OW_PARTS };
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares its argument
#define EACH_TILE_PART(part) _Pragma("GCC unroll 16") for (unsigned part = 0; (part) < TILE_PARTS; (part)++)
#define TILE_PART(tile, part) (((OwVectorInMemory *)(tile))[part])

/* Results with weights of their own can share no sums. */
static void sum_weighted(const OwOthers o)
{
    for (size_t result = 0; result < o.results; result++) {
        OwVector sum[TILE_PARTS] = {0};
        for (size_t entry = o.start[0], end = o.start[o.groups]; entry < end; entry++)
            EACH_TILE_PART (p)
                sum[p] += o.weights[entry * o.results + result] * TILE_PART(&o.x[o.column[entry]], p);
        EACH_TILE_PART (p)
            TILE_PART(&o.out[result], p) = sum[p] + o.amounts[result] * TILE_PART(o.floor, p);
    }
}

void OW_SIMD_NAME(ow_kernel_sum_others)(const OwOthers *others)
{
    const OwOthers o = *others;
    if (o.weights) {
        sum_weighted(o);
        return;
    }
    OwTile own[OW_MOST_GROUPS];
    OwTile later[OW_MOST_GROUPS];
    OwVector running[TILE_PARTS] = {0};
    for (unsigned group = o.groups; group-- > 0;) {
        OwVector sum[TILE_PARTS] = {0};
        for (uint32_t entry = o.start[group], end = o.start[group + 1]; entry < end; entry++)
            EACH_TILE_PART (p)
                sum[p] += TILE_PART(&o.x[o.column[entry]], p);
        EACH_TILE_PART (p) {
            TILE_PART(&own[group], p) = sum[p];
            TILE_PART(&later[group], p) = running[p];
            running[p] += sum[p];
        }
    }
    OwVector earlier[TILE_PARTS] = {0};
    for (unsigned group = 0; group < MIN(o.results, o.groups); group++) {
        OwTile *out = &o.out[group];
        float amount = o.amounts[group];
        EACH_TILE_PART (p) {
            TILE_PART(out, p) = (earlier[p] + TILE_PART(&later[group], p)) + amount * TILE_PART(o.floor, p);
            earlier[p] += TILE_PART(&own[group], p);
        }
    }
}
