/* What a unit seed on each of some genes, the targets, leaves on each of them. It is read a tile of
 * targets at a time. Influence is symmetric but for the gains, so half of it is all that is computed and
 * held. */
#pragma once

#include "propagate/diffusion.h"

/* Immutable and reference-counted. */
typedef struct {
    OwDiffusion *diffusion;
    uint32_t count, tiles;
    uint32_t *slots; /* of the targets, ascending */
    /* Each tile's rows from its own first target on. NULL if that would be too much to hold. */
    OwTile *half;
    size_t bytes; /* of those */
} OwInfluence;

/* The targets are the nodes with an edge whose `place` is not OW_NONE. NULL if cancelled. */
OwInfluence *ow_influence_new(OwDiffusion *diffusion, const uint32_t *place, size_t most_bytes, OwJob *job,
                              GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwInfluence, ow_unref)

/* One thread's scratch space for tiles. Start it as {0}. */
typedef struct {
    OwDiffuser diffuser;
    OwTile *rows;
} OwInfluenceScratch;

void ow_influence_scratch_clear(OwInfluenceScratch *scratch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwInfluenceScratch, ow_influence_scratch_clear)

/* Lane l of row s is what target s leaves on the tile's target l. It lasts until the next use of `scratch`.
 */
const OwTile *ow_influence_tile(const OwInfluence *influence, size_t tile, OwInfluenceScratch *scratch,
                                const OwJob *job);

static inline unsigned ow_influence_width(const OwInfluence *influence, size_t tile)
{
    return (unsigned)MIN(OW_TILE, influence->count - tile * OW_TILE);
}
