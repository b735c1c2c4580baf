/* What is known about genes apart from their cancers: the networks along which evidence spreads, and facts
 * about each gene. Nothing here reads a cancer-gene link, so all folds share it. */
#pragma once

#include "models/ensemble/features.h"

/* More networks than this are merged, since each costs weights that few links must pay for. */
enum { OW_MOST_CHANNELS = 3 };

typedef struct {
    unsigned count;
    OwSparse *network[OW_MOST_CHANNELS];
    OwSparse *merged; /* all networks as one, in which each counts alike; NULL without any */
    OwFeatures fixed;
} OwChannels;

/* Cached. A site's drivers and most lists were found by counting mutations, which favours long genes. So that
 * the ensemble does not learn that bias, only a cancer's channels have the cohort and the lengths in full. */
OwChannels *ow_channels_of(const OwScene *scene, bool for_cancer);
void ow_channels_unref(OwChannels *channels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwChannels, ow_channels_unref)
