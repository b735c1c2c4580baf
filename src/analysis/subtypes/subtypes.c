#include "analysis/subtypes/subtypes.h"

#include <math.h>

#include "analysis/cohort/exclusivity.h"
#include "analysis/subtypes/distinct.h"
#include "analysis/subtypes/subtype_traits.h"
#include "base/order.h"
#include "base/parallel.h"
#include "base/statistics.h"

enum { STARTS = 8, RELATED_GENES = 15, LEFT_OUT = UINT8_MAX };
static const double RESAMPLED_SHARE = 0.8;
/* Two subtypes nearer than this have much the same drivers, at a cosine above 0.85, and much the same burden.
 */
static const double LEAST_SEPARATION = 0.55;
/* More subtypes are not worth having if fewer are much more stable. */
static const double MOST_STABILITY_LOST = 0.1;
/* The random streams of the profiles come before these. */
enum { FIRST_STREAM = 1000 };

/* Run 0 is of all patients, and the others are of resamples. */
typedef struct {
    const OwTumorProfiles *profiles;
    uint64_t seed;
    unsigned least_k, most_k;
    bool resampled[OW_MOST_CLUSTERS + 1]; /* per k: it gives distinct clusters, or was asked for */
    uint8_t *clusters;                    /* runs by k by patients; LEFT_OUT for one who is not in the run */
} Runs;

static uint8_t *clusters_of(const Runs *runs, size_t run, unsigned k)
{
    size_t tried = runs->most_k - runs->least_k + 1;
    return runs->clusters + (run * tried + k - runs->least_k) * runs->profiles->group->patient_count;
}

/* Each k has a stream of its own, so that asking for the k that was chosen gives the same subtypes. */
static OwRandom stream_of(const Runs *runs, size_t run, unsigned k)
{
    return ow_random_stream(runs->seed, FIRST_STREAM + run * (OW_MOST_CLUSTERS + 1) + k);
}

static void cluster_all(size_t index, G_GNUC_UNUSED unsigned worker, void *context)
{
    Runs *runs = context;
    unsigned k = runs->least_k + index;
    OwPoints points = {runs->profiles->values, runs->profiles->group->patient_count, OW_PROFILE_WIDTH};
    OwRandom random = stream_of(runs, 0, k);
    uint8_t *clusters = clusters_of(runs, 0, k);
    ow_k_means(&points, k, STARTS, &random, clusters);
    runs->resampled[k] =
        runs->least_k == runs->most_k || (ow_least_separation(&points, k, clusters) >= LEAST_SEPARATION &&
                                          ow_differ_beyond_burden(runs->profiles, clusters, k));
}

static void cluster_resample(size_t index, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Runs *runs = context;
    size_t run = index + 1;
    uint32_t all = runs->profiles->group->patient_count;
    uint32_t count = (uint32_t)(RESAMPLED_SHARE * all);
    g_autofree uint32_t *patients = ow_sequence(all);
    OwRandom random = stream_of(runs, run, 0);
    ow_random_shuffle(&random, patients, all);
    g_autofree float *refitted = ow_tumor_profiles_refit(runs->profiles, patients, count, &random);
    g_autofree uint8_t *found = g_new(uint8_t, all);
    for (unsigned k = runs->least_k; k <= runs->most_k; k++) {
        if (!runs->resampled[k])
            continue;
        random = stream_of(runs, run, k);
        ow_k_means(&(OwPoints){refitted, count, OW_PROFILE_WIDTH}, k, STARTS, &random, found);
        for (uint32_t i = 0; i < all; i++)
            clusters_of(runs, run, k)[patients[i]] = i < count ? found[i] : LEFT_OUT;
    }
}

/* For each cluster, its best match in a resample, and their Jaccard index over the resampled patients. */
static void match_clusters(const Runs *runs, size_t run, unsigned k, uint8_t *matches, double *indices)
{
    const uint8_t *original = clusters_of(runs, 0, k);
    const uint8_t *resampled = clusters_of(runs, run, k);
    uint32_t shared[OW_MOST_CLUSTERS][OW_MOST_CLUSTERS] = {0};
    uint32_t sizes[2][OW_MOST_CLUSTERS] = {0};
    for (uint32_t patient = 0; patient < runs->profiles->group->patient_count; patient++) {
        if (resampled[patient] == LEFT_OUT)
            continue;
        shared[original[patient]][resampled[patient]]++;
        sizes[0][original[patient]]++;
        sizes[1][resampled[patient]]++;
    }
    for (unsigned a = 0; a < k; a++) {
        indices[a] = 0;
        matches[a] = 0;
        for (unsigned b = 0; b < k; b++) {
            double index = (double)shared[a][b] / MAX(sizes[0][a] + sizes[1][b] - shared[a][b], 1);
            if (index > indices[a]) {
                indices[a] = index;
                matches[a] = (uint8_t)b;
            }
        }
    }
}

/* Sets each cluster's stability and each patient's, and returns the least of the former. */
static double measure_stability(const Runs *runs, unsigned k, double *of_cluster, float *of_patient)
{
    uint8_t matches[OW_SUBTYPE_RESAMPLES + 1][OW_MOST_CLUSTERS];
    memset(of_cluster, 0, k * sizeof *of_cluster);
    for (size_t run = 1; run <= OW_SUBTYPE_RESAMPLES; run++) {
        double indices[OW_MOST_CLUSTERS];
        match_clusters(runs, run, k, matches[run], indices);
        for (unsigned cluster = 0; cluster < k; cluster++)
            of_cluster[cluster] += indices[cluster] / OW_SUBTYPE_RESAMPLES;
    }
    for (uint32_t patient = 0; patient < runs->profiles->group->patient_count; patient++) {
        float drawn = 0;
        float stayed = 0;
        for (size_t run = 1; run <= OW_SUBTYPE_RESAMPLES; run++) {
            uint8_t cluster = clusters_of(runs, run, k)[patient];
            drawn += cluster != LEFT_OUT ? 1 : 0;
            stayed += cluster == matches[run][clusters_of(runs, 0, k)[patient]] ? 1 : 0;
        }
        of_patient[patient] = drawn > 0 ? stayed / drawn : NAN;
    }
    double least = 1;
    for (unsigned cluster = 0; cluster < k; cluster++)
        least = fmin(least, of_cluster[cluster]);
    return least;
}

/* Numbers the clusters that have members by falling size. */
static void take_clusters(OwSubtypes *found, const uint8_t *clusters, unsigned k, const double *stability)
{
    uint32_t patients = found->profiles->group->patient_count;
    double sizes[OW_MOST_CLUSTERS] = {0};
    for (uint32_t patient = 0; patient < patients; patient++)
        sizes[clusters[patient]]++;
    g_autofree uint32_t *order = ow_order_falling(sizes, k);
    uint8_t numbers[OW_MOST_CLUSTERS] = {0};
    for (found->count = 0; found->count < k && sizes[order[found->count]] > 0; found->count++) {
        uint32_t cluster = order[found->count];
        numbers[cluster] = (uint8_t)found->count;
        found->subtypes[found->count] =
            (OwSubtype){.patients = (uint32_t)sizes[cluster], .stability = stability[cluster]};
    }
    for (uint32_t patient = 0; patient < patients; patient++)
        found->subtype_of[patient] = numbers[clusters[patient]];
}

static bool divide(OwSubtypes *found, unsigned wanted, uint64_t seed, OwJob *job, GError **error)
{
    Runs runs = {.profiles = found->profiles, .seed = seed, .least_k = 2, .most_k = OW_MOST_CHOSEN_SUBTYPES};
    if (wanted)
        runs.least_k = runs.most_k = wanted;
    size_t tried = runs.most_k - runs.least_k + 1;
    g_autofree uint8_t *clusters =
        g_new(uint8_t, (OW_SUBTYPE_RESAMPLES + 1) * tried * found->profiles->group->patient_count);
    runs.clusters = clusters;
    if (!ow_parallel_for(tried, cluster_all, &runs, "clustering tumors", job, error) ||
        !ow_parallel_for(OW_SUBTYPE_RESAMPLES, cluster_resample, &runs, "resampling subtypes", job, error))
        return false;
    double stability[OW_MOST_CLUSTERS];
    unsigned chosen = wanted;
    double best = 0;
    for (unsigned k = runs.least_k; k <= runs.most_k; k++) {
        double least = runs.resampled[k] ? measure_stability(&runs, k, stability, found->stability_of) : 0;
        best = fmax(best, least);
        if (least >= fmax(OW_STABLE, best - MOST_STABILITY_LOST) && found->genes_related) {
            found->stable = true;
            chosen = k;
        }
    }
    if (chosen > 0) {
        measure_stability(&runs, chosen, stability, found->stability_of);
        take_clusters(found, clusters_of(&runs, 0, chosen), chosen, stability);
    }
    return true;
}

/* Any continuum, such as burden's, can be cut stably. Subtypes also need genes that go together or exclude
 * each other beyond what burden explains. */
static bool test_relations(OwSubtypes *found, OwJob *job, GError **error)
{
    const OwTumorProfiles *profiles = found->profiles;
    g_autoptr(GArray) pairs = ow_test_pairs(profiles->group, profiles->genes,
                                            MIN(profiles->gene_count, RELATED_GENES), false, job, error);
    found->genes_related = pairs && g_array_index(pairs, OwGenePair, 0).q < OW_PAIR_Q;
    return pairs != NULL;
}

static OwSubtypes *find_subtypes(const OwScene *scene, const OwGroup *group, unsigned k, uint64_t seed,
                                 OwJob *job, GError **error)
{
    g_autoptr(OwSubtypes) found = g_atomic_rc_box_new0(OwSubtypes);
    found->profiles = ow_tumor_profiles_new(scene, group, seed, job, error);
    if (!found->profiles || !test_relations(found, job, error))
        return NULL;
    uint32_t patients = found->profiles->group->patient_count;
    found->subtype_of = g_new0(uint8_t, patients);
    found->stability_of = g_new(float, patients);
    if ((k > 0 || found->genes_related) && !divide(found, k, seed, job, error))
        return NULL;
    if (found->count == 0) {
        found->count = 1;
        found->subtypes[0] = (OwSubtype){.patients = patients, .stability = NAN};
        for (uint32_t patient = 0; patient < patients; patient++)
            found->stability_of[patient] = NAN;
    }
    ow_describe_subtypes(found);
    return g_steal_pointer(&found);
}

OwSubtypes *ow_subtypes_of(const OwScene *scene, const OwGroup *group, unsigned k, uint64_t seed, OwJob *job,
                           GError **error)
{
    OwCacheKey key = ow_cache_key("subtypes");
    ow_key_add_group(&key, group);
    OW_KEY_ADD(&key, k);
    OW_KEY_ADD(&key, seed);
    OwSubtypes *found = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (found)
        return found;
    found = find_subtypes(scene, group, k, seed, job, error);
    if (found)
        ow_scene_cache_put(scene, OW_FROM_SCENE, key, found, (GDestroyNotify)ow_subtypes_unref,
                           3 * sizeof(float) * OW_PROFILE_WIDTH * group->patient_count);
    return found;
}

static void clear_subtypes(void *data)
{
    OwSubtypes *found = data;
    for (unsigned i = 0; i < found->count; i++) {
        g_array_unref(found->subtypes[i].genes);
        g_array_unref(found->subtypes[i].lacks);
    }
    g_clear_pointer(&found->profiles, ow_tumor_profiles_free);
    g_free(found->subtype_of);
    g_free(found->stability_of);
}

void ow_subtypes_unref(OwSubtypes *subtypes)
{
    g_atomic_rc_box_release_full(subtypes, clear_subtypes);
}
