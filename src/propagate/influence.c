#include "propagate/influence.h"

#include <string.h>

#include "base/parallel.h"

/* The held rows of all earlier tiles. */
static size_t rows_before(const OwInfluence *reach, size_t tile)
{
    return tile * reach->count - tile * (tile - 1) / 2 * OW_TILE;
}

static OwTile *half_of(const OwInfluence *reach, size_t tile)
{
    return (OwTile *)reach->half + rows_before(reach, tile);
}

/* Into `rows`, for the targets from `first` on. */
static void diffuse_tile(const OwInfluence *reach, size_t tile, uint32_t first, OwTile *rows,
                         OwDiffuser *diffuser, const OwJob *job)
{
    if (!diffuser->values)
        *diffuser = ow_diffuser_new(reach->diffusion, OW_LANES);
    unsigned width = ow_influence_width(reach, tile);
    for (unsigned block = 0; block < OW_TILE_BLOCKS; block++) {
        unsigned done = MIN(block * OW_LANES, width);
        const OwLanes *lanes =
            (const OwLanes *)ow_diffuser_influence(diffuser, reach->slots + tile * OW_TILE + done,
                                                   MIN(OW_LANES, width - done), reach->slots[first], job);
        for (uint32_t target = first; target < reach->count; target++)
            rows[target - first].block[block] = lanes[reach->slots[target]];
    }
}

typedef struct {
    const OwInfluence *reach;
    const OwJob *job;
    OwDiffuser diffusers[OW_MAX_THREADS];
} Holding;

static void hold_tile(size_t tile, unsigned worker, void *context)
{
    Holding *holding = context;
    diffuse_tile(holding->reach, tile, (uint32_t)tile * OW_TILE, half_of(holding->reach, tile),
                 &holding->diffusers[worker], holding->job);
}

OwInfluence *ow_influence_new(OwDiffusion *diffusion, const uint32_t *place, size_t most_bytes, OwJob *job,
                              GError **error)
{
    const OwPackedNetwork *network = diffusion->network;
    g_autoptr(OwInfluence) reach = g_atomic_rc_box_new(OwInfluence);
    *reach = (OwInfluence){g_atomic_rc_box_acquire(diffusion),
                           .slots = g_new(uint32_t, network->matrix->rows + 1)};
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++)
        if (place[network->node_of[slot]] != OW_NONE)
            reach->slots[reach->count++] = slot;
    reach->tiles = (reach->count + OW_TILE - 1) / OW_TILE;
    size_t rows = rows_before(reach, reach->tiles);
    if (rows * sizeof(OwTile) > most_bytes)
        return g_steal_pointer(&reach);
    reach->bytes = rows * sizeof(OwTile);
    reach->half = ow_lanes_unset(rows * OW_TILE_BLOCKS);
    Holding holding = {.reach = reach, .job = job};
    bool finished = ow_parallel_for(reach->tiles, hold_tile, &holding, "diffusing", job, error);
    for (unsigned worker = 0; worker < OW_MAX_THREADS; worker++)
        ow_diffuser_clear(&holding.diffusers[worker]);
    return finished ? g_steal_pointer(&reach) : NULL;
}

static void clear_reach(void *data)
{
    OwInfluence *reach = data;
    ow_diffusion_unref(reach->diffusion);
    g_free(reach->slots);
    g_aligned_free(reach->half);
}

void ow_influence_unref(OwInfluence *reach)
{
    g_atomic_rc_box_release_full(reach, clear_reach);
}

void ow_influence_scratch_clear(OwInfluenceScratch *room)
{
    ow_diffuser_clear(&room->diffuser);
    g_aligned_free(room->rows);
}

/* What s leaves on t is what t leaves on s, times the gain of s over that of t. */
static void mirror_earlier(const OwInfluence *reach, size_t tile, OwTile *rows)
{
    const float *gain = reach->diffusion->gain;
    unsigned width = ow_influence_width(reach, tile);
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

const OwTile *ow_influence_tile(const OwInfluence *reach, size_t tile, OwInfluenceScratch *room,
                                const OwJob *job)
{
    if (!room->rows)
        room->rows = ow_lanes_unset((size_t)reach->count * OW_TILE_BLOCKS);
    OwTile *rows = (OwTile *)room->rows;
    if (reach->half) {
        mirror_earlier(reach, tile, rows);
        memcpy(rows + tile * OW_TILE, half_of(reach, tile), (reach->count - tile * OW_TILE) * sizeof(OwTile));
    } else {
        diffuse_tile(reach, tile, 0, rows, &room->diffuser, job);
    }
    return rows;
}
