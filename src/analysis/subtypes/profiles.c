#include "analysis/subtypes/profiles.h"

#include <math.h>

#include "base/parallel.h"

/* With this many blocks of mixtures, the seed moves hardly a tumor to another subtype. */
enum { FULL_BLOCKS = 8 };
/* At this weight, hypermutated tumors of two grades stand as far apart as tumors with other drivers. At half
 * of it, those of the colon stay among the others. */
static const float BURDEN_WEIGHT = 1.2F;

struct OwProfiler {
    const OwObservations *seen;
    uint64_t seed;
    unsigned blocks;
    OwMixtures mixtures[];
};

static OwProfiler *unfitted(const OwObservations *seen, unsigned blocks, uint64_t seed)
{
    OwProfiler *profiler =
        g_aligned_alloc(1, sizeof *profiler + blocks * sizeof(OwMixtures), _Alignof(OwProfiler));
    *profiler = (OwProfiler){seen, seed, blocks};
    return profiler;
}

static void fit_block(size_t block, G_GNUC_UNUSED unsigned worker, void *context)
{
    OwProfiler *profiler = context;
    const OwObservations *seen = profiler->seen;
    /* The streams of the clusters count up from 0. */
    OwRandom random = ow_random_stream(profiler->seed, UINT64_MAX - block);
    OW_SIMD(ow_fit_mixtures)(&profiler->mixtures[block], seen, seen->fitted, seen->fitted_count, &random);
}

OwProfiler *ow_profiler_new(const OwObservations *seen, uint64_t seed, OwJob *job, GError **error)
{
    g_autoptr(OwProfiler) profiler = unfitted(seen, FULL_BLOCKS, seed);
    if (!ow_parallel_for(FULL_BLOCKS, fit_block, profiler, "profiling tumors", job, error))
        return NULL;
    return g_steal_pointer(&profiler);
}

OwProfiler *ow_profiler_refit(const OwObservations *seen, const OwTumor *tumors, size_t count,
                              OwRandom *random)
{
    OwProfiler *profiler = unfitted(seen, 1, 0);
    OW_SIMD(ow_fit_mixtures)(profiler->mixtures, seen, tumors, count, random);
    return profiler;
}

/* The rates are scaled to length 1, so that which drivers a tumor has counts and not how many. */
OwTumorProfile ow_profile_of(const OwProfiler *profiler, const OwTumor *tumor)
{
    OwTumorProfile profile = {0};
    for (unsigned block = 0; block < profiler->blocks; block++)
        OW_SIMD(ow_add_class_means)(&profiler->mixtures[block], profiler->seen, tumor, &profile);
    float squares = 0;
    for (unsigned place = 0; place < OW_PROFILE_GENES; place++)
        squares += profile.at[place] * profile.at[place];
    float scale = 1 / sqrtf(squares);
    for (unsigned place = 0; place < OW_PROFILE_GENES; place++)
        profile.at[place] *= scale;
    float log_burden = profile.at[OW_PROFILE_BURDEN] / (float)(profiler->blocks * OW_LANES);
    float ratio = (expf(log_burden) - 1) / OW_HYPERMUTATED;
    profile.at[OW_PROFILE_BURDEN] = BURDEN_WEIGHT * logf(1 + ratio * ratio) / 2;
    return profile;
}
