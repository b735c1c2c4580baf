/* What `subtypes` clusters. A tumor has too few drivers to be compared with another gene by gene, so its
 * profile is what tumors like it have: the mean over many mixtures of latent classes. */
#pragma once

#include "analysis/subtypes/latent_classes.h"

/* Mixtures that were fitted to some tumors, and can profile any. It borrows the observations. */
typedef struct OwProfiler OwProfiler;

/* The one whose profiles are divided into subtypes. NULL if cancelled. */
OwProfiler *ow_profiler_new(const OwObservations *seen, uint64_t seed, OwJob *job, GError **error);
/* One for a resample, from fewer mixtures. */
OwProfiler *ow_profiler_refit(const OwObservations *seen, const OwTumor *tumors, size_t count,
                              OwRandom *random);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwProfiler, g_aligned_free)

OwTumorProfile ow_profile_of(const OwProfiler *profiler, const OwTumor *tumor);
