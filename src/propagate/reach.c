#include "propagate/reach.h"

#include <string.h>

/* The held rows of all earlier tiles. */
static size_t rows_before(const OwReach *reach, size_t tile)
{
    return tile * reach->count - tile * (tile - 1) / 2 * OW_TILE;
}

static OwTile *half_of(const OwReach *reach, size_t tile)
{
    return (OwTile *)reach->half + rows_before(reach, tile);
}

/* Into `rows`, for the targets from `first` on. */
static void diffuse_tile(OwReach *reach, size_t tile, uint32_t first, OwTile *rows, unsigned worker)
{
    OwDiffuser *diffuser = &reach->diffusers[worker];
    if (!diffuser->values)
        *diffuser = ow_diffuser_new(reach->diffusion, OW_LANES);
    unsigned width = ow_reach_width(reach, tile);
    for (unsigned block = 0; block < OW_TILE_BLOCKS; block++) {
        unsigned done = MIN(block * OW_LANES, width);
        const OwLanes *lanes =
            (const OwLanes *)ow_diffuser_reach(diffuser, reach->slots + tile * OW_TILE + done,
                                               MIN(OW_LANES, width - done), reach->slots[first], reach->job);
        for (uint32_t target = first; target < reach->count; target++)
            rows[target - first].block[block] = lanes[reach->slots[target]];
    }
}

static void hold_tile(size_t tile, unsigned worker, void *context)
{
    diffuse_tile(context, tile, (uint32_t)tile * OW_TILE, half_of(context, tile), worker);
}

bool ow_reach_init(OwReach *reach, const OwDiffusion *diffusion, const uint32_t *place, size_t most_bytes,
                   OwJob *job, GError **error)
{
    const OwPackedNetwork *network = diffusion->network;
    *reach = (OwReach){diffusion, job, .slots = g_new(uint32_t, network->matrix->rows + 1)};
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++)
        if (place[network->node_of[slot]] != OW_NONE)
            reach->slots[reach->count++] = slot;
    reach->tiles = (reach->count + OW_TILE - 1) / OW_TILE;
    size_t rows = rows_before(reach, reach->tiles);
    if (rows * sizeof(OwTile) > most_bytes)
        return true;
    reach->half = ow_lanes_unset(rows * OW_TILE_BLOCKS);
    return ow_parallel_for(reach->tiles, hold_tile, reach, "diffusing", job, error);
}

void ow_reach_clear(OwReach *reach)
{
    g_free(reach->slots);
    g_aligned_free(reach->half);
    for (unsigned worker = 0; worker < OW_MAX_THREADS; worker++) {
        ow_diffuser_clear(&reach->diffusers[worker]);
        g_aligned_free(reach->whole[worker]);
    }
}

/* What s leaves on t is what t leaves on s, times the gain of s over that of t. */
static void mirror_earlier(const OwReach *reach, size_t tile, OwTile *rows)
{
    const float *gain = reach->diffusion->gain;
    unsigned width = ow_reach_width(reach, tile);
    OwTile per_gain = {0};
    for (unsigned lane = 0; lane < width; lane++)
        per_gain.lane[lane] = 1 / gain[reach->slots[tile * OW_TILE + lane]];
    OwTile square[OW_TILE] = {0};
    for (size_t earlier = 0; earlier < tile; earlier++) {
        memcpy(square, half_of(reach, earlier) + (tile - earlier) * OW_TILE, width * sizeof(OwTile));
        for (size_t i = 0, target = earlier * OW_TILE; i < OW_TILE; i++, target++) {
            float own = gain[reach->slots[target]];
            for (unsigned lane = 0; lane < OW_TILE; lane++)
                rows[target].lane[lane] = square[lane].lane[i] * (own * per_gain.lane[lane]);
        }
    }
}

const OwTile *ow_reach_tile(OwReach *reach, size_t tile, unsigned worker)
{
    if (!reach->whole[worker])
        reach->whole[worker] = ow_lanes_unset((size_t)reach->count * OW_TILE_BLOCKS);
    OwTile *rows = (OwTile *)reach->whole[worker];
    if (reach->half) {
        mirror_earlier(reach, tile, rows);
        memcpy(rows + tile * OW_TILE, half_of(reach, tile), (reach->count - tile * OW_TILE) * sizeof(OwTile));
    } else {
        diffuse_tile(reach, tile, 0, rows, worker);
    }
    return rows;
}
