/* What models that are a diffusion have in common. Such a model's row names its `diffusion` function,
 * and these two as `score` and `explain`. */
#pragma once

#include "models/model.h"
#include "propagate/diffusion.h"

bool ow_linear_score(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink, void *context,
                     GError **error);
bool ow_linear_explain(const OwRun *run, const OwQuery *query, unsigned layer, uint32_t node, GArray *shares,
                       GError **error);

/* The model's diffusion, remembered. */
OwDiffusion *ow_run_diffusion(const OwRun *run, GError **error);
/* The networks in use, merged and packed; remembered. */
OwPackedNetwork *ow_scene_packed(const OwScene *scene);
