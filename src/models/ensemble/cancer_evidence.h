/* What the networks and the cancers say about each gene's ties to the seeds, without whatever the query holds
 * out. */
#pragma once

#include "models/ensemble/features.h"

/* The networks along which evidence spreads, and facts about each gene. They come from no cancer-gene link,
 * so all folds share them. */
typedef struct OwChannels OwChannels;

/* Cached. A site's drivers and most lists were found by counting mutations, which favours long genes. So that
 * the ensemble does not learn that bias, only a cancer's channels have the cohort and the lengths in full. */
OwChannels *ow_channels_of(const OwScene *scene, bool for_cancer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwChannels, ow_unref)

/* Called once per query, from several workers at once. */
typedef void (*OwFeatureSink)(size_t query, const OwFeatures *features, void *context, unsigned worker);

/* The last column is above 0 exactly for the genes of other cancers. */
bool ow_describe_genes(const OwRun *run, const OwChannels *channels, const OwQuery *queries, size_t count,
                       OwFeatureSink sink, void *context, GError **error);
