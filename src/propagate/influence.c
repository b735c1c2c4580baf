#include "propagate/influence.h"

#include <string.h>

#include "base/parallel.h"

/* The held rows of all earlier tiles. */
static size_t rows_before(const OwInfluence *influence, size_t tile)
{
    return tile * influence->count - tile * (tile - 1) / 2 * OW_TILE;
}

static OwTile *half_of(const OwInfluence *influence, size_t tile)
{
    return influence->half + rows_before(influence, tile);
}

/* Into `rows`, for the targets from `first` on. */
static void diffuse_tile(const OwInfluence *influence, size_t tile, uint32_t first, OwTile *rows,
                         OwDiffuser *diffuser, const OwJob *job)
{
    if (!diffuser->values)
        *diffuser = ow_diffuser_new(influence->diffusion, OW_LANES);
    unsigned width = ow_influence_width(influence, tile);
    for (unsigned block = 0; block < OW_TILE_BLOCKS; block++) {
        unsigned done = MIN(block * OW_LANES, width);
        const OwLanes *lanes =
            (const OwLanes *)ow_diffuser_influence(diffuser, influence->slots + tile * OW_TILE + done,
                                                   MIN(OW_LANES, width - done), influence->slots[first], job);
        for (uint32_t target = first; target < influence->count; target++)
            rows[target - first].block[block] = lanes[influence->slots[target]];
    }
}

typedef struct {
    const OwInfluence *influence;
    const OwJob *job;
    OwDiffuser diffusers[OW_MAX_THREADS];
} Holding;

static void hold_tile(size_t tile, unsigned worker, void *context)
{
    Holding *holding = context;
    diffuse_tile(holding->influence, tile, (uint32_t)tile * OW_TILE, half_of(holding->influence, tile),
                 &holding->diffusers[worker], holding->job);
}

static void clear_influence(void *data)
{
    OwInfluence *influence = data;
    ow_unref(influence->diffusion);
    g_free(influence->slots);
    g_aligned_free(influence->half);
}

OwInfluence *ow_influence_new(OwDiffusion *diffusion, const uint32_t *place, size_t most_bytes, OwJob *job,
                              GError **error)
{
    const OwPackedNetwork *network = diffusion->network;
    g_autoptr(OwInfluence) influence = ow_refcounted_new(sizeof(OwInfluence), clear_influence);
    *influence = (OwInfluence){ow_ref(diffusion), .slots = g_new(uint32_t, network->matrix->rows + 1)};
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++)
        if (place[network->node_of[slot]] != OW_NONE)
            influence->slots[influence->count++] = slot;
    influence->tiles = (influence->count + OW_TILE - 1) / OW_TILE;
    size_t rows = rows_before(influence, influence->tiles);
    if (rows * sizeof(OwTile) > most_bytes)
        return g_steal_pointer(&influence);
    influence->bytes = rows * sizeof(OwTile);
    influence->half = ow_tiles_unset(rows);
    Holding holding = {.influence = influence, .job = job};
    bool finished = ow_parallel_for(influence->tiles, hold_tile, &holding, "diffusing", job, error);
    for (unsigned worker = 0; worker < OW_MAX_THREADS; worker++)
        ow_diffuser_clear(&holding.diffusers[worker]);
    return finished ? g_steal_pointer(&influence) : NULL;
}

void ow_influence_scratch_clear(OwInfluenceScratch *scratch)
{
    ow_diffuser_clear(&scratch->diffuser);
    g_aligned_free(scratch->rows);
}

/* What s leaves on t is what t leaves on s, times the gain of s over that of t. */
static void mirror_earlier(const OwInfluence *influence, size_t tile, OwTile *rows)
{
    const float *gain = influence->diffusion->gain;
    unsigned width = ow_influence_width(influence, tile);
    OwTile per_gain = {0};
    for (unsigned lane = 0; lane < width; lane++)
        per_gain.lane[lane] = 1 / gain[influence->slots[tile * OW_TILE + lane]];
    OwTile square[OW_TILE] = {0};
    for (size_t earlier = 0; earlier < tile; earlier++) {
        memcpy(square, half_of(influence, earlier) + (tile - earlier) * OW_TILE, width * sizeof(OwTile));
        for (size_t i = 0, target = earlier * OW_TILE; i < OW_TILE; i++, target++) {
            float own = gain[influence->slots[target]];
            for (unsigned lane = 0; lane < OW_TILE; lane++)
                rows[target].lane[lane] = square[lane].lane[i] * (own * per_gain.lane[lane]);
        }
    }
}

const OwTile *ow_influence_tile(const OwInfluence *influence, size_t tile, OwInfluenceScratch *scratch,
                                const OwJob *job)
{
    if (!scratch->rows)
        scratch->rows = ow_tiles_unset(influence->count);
    OwTile *rows = scratch->rows;
    if (influence->half) {
        mirror_earlier(influence, tile, rows);
        memcpy(rows + tile * OW_TILE, half_of(influence, tile),
               (influence->count - tile * OW_TILE) * sizeof(OwTile));
    } else {
        diffuse_tile(influence, tile, 0, rows, &scratch->diffuser, job);
    }
    return rows;
}
