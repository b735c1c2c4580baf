/* The null models: scenes and queries as chance would have made them. */
#pragma once

#include "models/model.h"

typedef enum { OW_NULL_NETWORK, OW_NULL_LINKS, OW_NULL_SEEDS } OwNullKind;

typedef struct {
    OwNullKind kind;
    uint64_t seed;
    const OwRun *run;
    const OwQuery *queries;
    size_t query_count;
} OwNull;

/* Start it as {0}. */
typedef struct {
    OwScene *scene;
    GArray *own_queries;
    const OwQuery *queries; /* all draws of the first query, then those of the next */
} OwDraws;

void ow_draws_clear(OwDraws *draws);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwDraws, ow_draws_clear)

/* Each draw depends only on the seed and its index. Only draws of seeds share a scene, so for the other nulls
 * `count` is 1. */
OwDraws ow_null_draw(const OwNull *null, size_t first, size_t count);
