/* The graph and transitions of a walk over multiplexes, as in RWR-MH and MultiXrank.
 * A node has a copy in each network of its multiplex. */
#pragma once

#include "data/network/project.h"
#include "data/scene.h"
#include "propagate/walk.h"

typedef struct {
    const OwProject *project;
    OwProject *own_project;                     /* without a loaded one: the gene networks, and the cancers */
    unsigned layer[OW_MAX_PROJECT_LAYERS];      /* per multiplex: the dataset's */
    uint32_t size[OW_MAX_PROJECT_LAYERS];       /* per multiplex: its nodes */
    uint32_t offset[OW_MAX_PROJECT_LAYERS + 1]; /* per network: where its copies begin */
    OwWalkGraph *graph;
    GArray *roles; /* per block */
} OwMultiplexWalk;

/* Cached. `for_cancers` asks for the scene's own layers even if a project is loaded. */
OwMultiplexWalk *ow_multiplex_walk(const OwScene *scene, bool for_cancers, GError **error);
void ow_multiplex_walk_unref(OwMultiplexWalk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwMultiplexWalk, ow_multiplex_walk_unref)

/* OW_NONE if the layer is none of the walk's. */
unsigned ow_multiplex_of_layer(const OwMultiplexWalk *walk, unsigned layer);
/* Turns the walker's reach into shares and leaks. A coupling above 1 means each multiplex's own. */
void ow_multiplex_set_transitions(const OwMultiplexWalk *walk, OwWalker *walker, double restart,
                                  double coupling);
