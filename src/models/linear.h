/* What models that are a diffusion have in common. Such a model's row names its `diffusion` function,
 * and these as `score`, `explain` and `split`. */
#pragma once

#include "models/model.h"
#include "propagate/diffusion.h"

bool ow_linear_score(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink, void *context,
                     GError **error);
/* Queries to score under several settings, which share the powers of their matrix where they can. */
typedef struct {
    const OwParams *settings;
    size_t setting_count;
    const OwQuery *queries;
    size_t count;
    const OwCacheKey *key; /* optional: the powers of a few hundred queries stay in the cache under it */
    bool without_floor;
} OwLinearBatch;

/* The sink's index is setting * count + query. */
bool ow_linear_score_batch(const OwRun *run, const OwLinearBatch *batch, OwScoreSink sink, void *context,
                           GError **error);
bool ow_linear_explain(const OwRun *run, const OwQuery *query, unsigned layer, uint32_t node, GArray *shares,
                       GError **error);
bool ow_linear_split(const OwRun *run, const OwQuery *query, OwScoreSink sink, void *context, GError **error);

/* As ow_diffuser_spread, but the powers of B stay in the cache under the key of the starting
 * vectors, so that a slider only combines them anew. */
const float *ow_spread_from_cache(const OwRun *run, const OwDiffuser *diffuser,
                                  const OwPolynomial *polynomial, OwCacheKey key);
/* The model's diffusion. It is quick to make, and in the cache it would keep a dropped network alive. */
OwDiffusion *ow_run_diffusion(const OwRun *run, GError **error);
/* The networks in use, merged and packed; cached. */
OwPackedNetwork *ow_scene_packed(const OwScene *scene);
