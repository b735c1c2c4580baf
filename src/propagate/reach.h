/* What a unit seed on each of some genes, the targets, leaves on each of them. It is read a tile of
 * targets at a time. Reach is symmetric but for the gains, so half of it is all that is computed and held. */
#pragma once

#include "base/parallel.h"
#include "propagate/diffusion.h"

typedef struct {
    const OwDiffusion *diffusion;
    const OwJob *job;
    uint32_t count, tiles;
    uint32_t *slots; /* of the targets, ascending */
    /* Each tile's rows from its own first target on. NULL if that would be too much to hold. */
    OwLanes *half;
    OwDiffuser diffusers[OW_MAX_THREADS];
    OwLanes *whole[OW_MAX_THREADS];
} OwReach;

/* The targets are the nodes with an edge whose `place` is not OW_NONE. Clear it even if this fails. */
bool ow_reach_init(OwReach *reach, const OwDiffusion *diffusion, const uint32_t *place, size_t most_bytes,
                   OwJob *job, GError **error);
void ow_reach_clear(OwReach *reach);

/* Lane l of row s is what target s leaves on the tile's target l. It lasts until the worker's next call. */
const OwTile *ow_reach_tile(OwReach *reach, size_t tile, unsigned worker);

static inline unsigned ow_reach_width(const OwReach *reach, size_t tile)
{
    return (unsigned)MIN(OW_TILE, reach->count - tile * OW_TILE);
}
