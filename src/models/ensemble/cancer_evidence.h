/* What the networks and the cancers say about each gene's ties to the seeds, without whatever the query holds
 * out. */
#pragma once

#include "models/ensemble/channels.h"

/* Called once per query, from several workers at once. */
typedef void (*OwFeatureSink)(size_t query, const OwFeatures *features, void *context, unsigned worker);

/* The last column is above 0 exactly for the genes of other cancers. */
bool ow_describe_genes(const OwRun *run, const OwChannels *channels, const OwQuery *queries, size_t count,
                       OwFeatureSink sink, void *context, GError **error);
