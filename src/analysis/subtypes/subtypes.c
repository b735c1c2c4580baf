#include "analysis/subtypes/subtypes.h"

#include <math.h>

#include "analysis/cohort/exclusivity.h"
#include "analysis/subtypes/profiles.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/statistics.h"

/* The best of this many starts of k-means is seldom a poor optimum. */
enum { STARTS = 8 };
/* The genes after these are too rare to show a relation, and would only cost power. */
enum { PAIRED_GENES = 15 };
/* A resample leaves out enough tumors to shake a division, and keeps enough to find a small subtype. */
static const double RESAMPLED_SHARE = 0.8;
/* Resamples of a small group differ more, and cost less. So there are as many as fit this many tumors, up to
 * a number that gives a stability to about 0.02. */
enum { RESAMPLED_TUMORS = 32000, MOST_RESAMPLES = 96 };

/* Run 0 is fitted to the group, and the others to resamples. Each then places all tumors. */
typedef struct {
    const OwObservations *seen;
    uint64_t seed;
    OwJob *job;
    unsigned resamples;
    unsigned least_k, most_k;
    bool distinct[OW_MOST_CLUSTERS + 1]; /* per k: it was asked for, or differs by more than burden */
    uint8_t *clusters;                   /* runs by k by tumors */
} Runs;

static uint8_t *clusters_of(const Runs *runs, size_t run, unsigned k)
{
    size_t choices = runs->most_k - runs->least_k + 1;
    return runs->clusters + (run * choices + k - runs->least_k) * runs->seen->count;
}

/* Each k has a stream of its own, so that asking for the k that was chosen gives the same subtypes. */
static OwRandom stream_of(const Runs *runs, size_t run, unsigned k)
{
    return ow_random_stream(runs->seed, run * (OW_MOST_CLUSTERS + 1) + k);
}

static OwPoints points_of(const OwProfiler *profiler, const OwTumor *tumors, size_t count)
{
    OwPoints points = {
        count, g_aligned_alloc(count, sizeof(OwTumorProfile), _Alignof(OwTumorProfile)),
        g_aligned_alloc0(ow_blocks_for(count), sizeof(OwProfileBlock), _Alignof(OwProfileBlock))};
    for (size_t i = 0; i < count; i++) {
        points.profiles[i] = ow_profile_of(profiler, &tumors[i]);
        for (unsigned axis = 0; axis < OW_PROFILE_WIDTH; axis++)
            points.blocks[i / OW_LANES].at[axis].lane[i % OW_LANES] = points.profiles[i].at[axis];
    }
    return points;
}

static void clear_points(OwPoints *points)
{
    g_aligned_free(points->profiles);
    g_aligned_free(points->blocks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwPoints, clear_points)

/* `centres` are per k. */
static void place_tumors(const Runs *runs, size_t run, const OwProfiler *profiler, const OwCentres *centres)
{
    enum { BATCH = 256 }; /* stays in the processor's cache */
    const OwObservations *seen = runs->seen;
    for (size_t first = 0; first < seen->count && !ow_job_cancelled(runs->job); first += BATCH) {
        g_auto(OwPoints) points = points_of(profiler, seen->tumors + first, MIN(BATCH, seen->count - first));
        float distances[BATCH];
        for (unsigned k = runs->least_k; k <= runs->most_k; k++) {
            uint8_t *clusters = clusters_of(runs, run, k) + first;
            if (runs->distinct[k])
                (void)OW_SIMD(ow_nearest_centres)(&points, &centres[k], clusters, distances);
        }
    }
}

/* Fits the clusters to some tumors, and places all. */
static void cluster_tumors(Runs *runs, size_t run, const OwProfiler *profiler, const OwTumor *tumors,
                           size_t count)
{
    g_auto(OwPoints) points = points_of(profiler, tumors, count);
    OwCentres centres[OW_MOST_CLUSTERS + 1];
    for (unsigned k = runs->least_k; k <= runs->most_k && !ow_job_cancelled(runs->job); k++) {
        if (run > 0 && !runs->distinct[k])
            continue;
        OwRandom random = stream_of(runs, run, k);
        centres[k] = OW_SIMD(ow_k_means)(&points, k, STARTS, &random);
        if (run == 0) {
            uint8_t clusters[OW_MOST_FITTED];
            OW_SIMD(ow_nearest_centres)(&points, &centres[k], clusters, (float[OW_MOST_FITTED]){0});
            runs->distinct[k] =
                runs->least_k == runs->most_k || ow_differ_beyond_burden(runs->seen, clusters, k);
        }
    }
    place_tumors(runs, run, profiler, centres);
}

static void cluster_resample(size_t index, G_GNUC_UNUSED unsigned worker, void *context)
{
    Runs *runs = context;
    const OwObservations *seen = runs->seen;
    size_t run = index + 1;
    OwRandom random = stream_of(runs, run, 0);
    uint32_t count = (uint32_t)(RESAMPLED_SHARE * seen->fitted_count);
    g_autofree OwTumor *drawn = g_new(OwTumor, count);
    for (uint32_t i = 0, taken = 0; taken < count; i++)
        if (ow_random_below(&random, seen->count - i) < count - taken)
            drawn[taken++] = seen->tumors[i];
    g_autoptr(OwProfiler) profiler = ow_profiler_refit(seen, drawn, count, &random);
    cluster_tumors(runs, run, profiler, drawn, count);
}

/* For each cluster, its best match in a resample, and their Jaccard index. */
static void match_clusters(const Runs *runs, size_t run, unsigned k, uint8_t *matches, double *indices)
{
    const uint8_t *original = clusters_of(runs, 0, k);
    const uint8_t *resampled = clusters_of(runs, run, k);
    uint32_t shared[OW_MOST_CLUSTERS][OW_MOST_CLUSTERS] = {0};
    uint32_t sizes[2][OW_MOST_CLUSTERS] = {0};
    for (uint32_t i = 0; i < runs->seen->count; i++) {
        shared[original[i]][resampled[i]]++;
        sizes[0][original[i]]++;
        sizes[1][resampled[i]]++;
    }
    for (unsigned a = 0; a < k; a++)
        for (unsigned b = 0; b < k; b++) {
            double index = (double)shared[a][b] / MAX(sizes[0][a] + sizes[1][b] - shared[a][b], 1);
            if (index > indices[a]) {
                indices[a] = index;
                matches[a] = (uint8_t)b;
            }
        }
}

/* Sets each cluster's stability and each patient's, and returns the least of the former. */
static double measure_stability(const Runs *runs, unsigned k, double *of_cluster, float *of_patient)
{
    const OwObservations *seen = runs->seen;
    const uint8_t *original = clusters_of(runs, 0, k);
    g_autofree uint32_t *stays = g_new0(uint32_t, seen->count);
    memset(of_cluster, 0, k * sizeof *of_cluster);
    for (size_t run = 1; run <= runs->resamples; run++) {
        uint8_t matches[OW_MOST_CLUSTERS] = {0};
        double indices[OW_MOST_CLUSTERS] = {0};
        match_clusters(runs, run, k, matches, indices);
        for (unsigned cluster = 0; cluster < k; cluster++)
            of_cluster[cluster] += indices[cluster] / runs->resamples;
        const uint8_t *resampled = clusters_of(runs, run, k);
        for (uint32_t i = 0; i < seen->count; i++)
            stays[i] += resampled[i] == matches[original[i]];
    }
    for (uint32_t i = 0; i < seen->count; i++)
        of_patient[seen->tumors[i].patient] = (float)stays[i] / (float)runs->resamples;
    double least = 1;
    for (unsigned cluster = 0; cluster < k; cluster++)
        least = fmin(least, of_cluster[cluster]);
    return least;
}

/* Numbers the clusters that have members by falling size. */
static void take_clusters(OwSubtypes *found, const Runs *runs, unsigned k)
{
    const OwObservations *seen = found->seen;
    const uint8_t *clusters = clusters_of(runs, 0, k);
    double stability[OW_MOST_CLUSTERS];
    measure_stability(runs, k, stability, found->stability_of);
    found->k = k;
    found->seed = runs->seed;
    double sizes[OW_MOST_CLUSTERS] = {0};
    for (uint32_t i = 0; i < seen->count; i++)
        sizes[clusters[i]]++;
    g_autofree uint32_t *order = ow_order_falling(sizes, k);
    uint8_t numbers[OW_MOST_CLUSTERS] = {0};
    for (found->count = 0; found->count < k && sizes[order[found->count]] > 0; found->count++) {
        uint32_t cluster = order[found->count];
        numbers[cluster] = (uint8_t)found->count;
        found->subtypes[found->count] =
            (OwSubtype){.patients = (uint32_t)sizes[cluster], .stability = stability[cluster]};
    }
    for (uint32_t i = 0; i < seen->count; i++)
        found->subtype_of[seen->tumors[i].patient] = numbers[clusters[i]];
}

static bool divide(OwSubtypes *found, unsigned wanted, uint64_t seed, OwJob *job, GError **error)
{
    Runs runs = {
        .seen = found->seen, .seed = seed, .job = job, .least_k = 2, .most_k = OW_MOST_CHOSEN_SUBTYPES};
    if (wanted)
        runs.least_k = runs.most_k = wanted;
    runs.resamples = MIN(RESAMPLED_TUMORS / found->seen->fitted_count, MOST_RESAMPLES);
    size_t divisions = (size_t)(runs.resamples + 1) * (runs.most_k - runs.least_k + 1);
    if (!ow_memory_check(divisions * found->seen->count, "subtypes", error))
        return false;
    g_autofree uint8_t *clusters = g_malloc_n(divisions, found->seen->count);
    runs.clusters = clusters;
    g_autoptr(OwProfiler) profiler = ow_profiler_new(found->seen, seed, job, error);
    if (!profiler)
        return false;
    cluster_tumors(&runs, 0, profiler, found->seen->fitted, found->seen->fitted_count);
    if (!ow_parallel_for(runs.resamples, cluster_resample, &runs, "resampling subtypes", job, error))
        return false;
    unsigned k = runs.most_k + 1;
    while (k > runs.least_k && !found->stable) {
        double stability[OW_MOST_CLUSTERS];
        k--;
        found->stable = found->genes_related && runs.distinct[k] &&
                        measure_stability(&runs, k, stability, found->stability_of) >= OW_STABLE;
    }
    if (found->stable || wanted)
        take_clusters(found, &runs, k);
    return true;
}

/* Any continuum, such as burden's, can be cut stably. Subtypes also need two genes that exclude each other,
 * or that go together by mutations: neighbours on a chromosome are gained or lost together anyway. */
static bool test_relations(OwSubtypes *found, OwJob *job, GError **error)
{
    const OwObservations *seen = found->seen;
    const OwSparse *samples = seen->group->samples;
    g_autofree bool *chosen = g_new0(bool, seen->group->cohort->sample_count);
    for (const OwTumor *tumor = seen->fitted; tumor < seen->fitted + seen->fitted_count; tumor++)
        for (uint32_t entry = samples->start[tumor->patient]; entry < samples->start[tumor->patient + 1];
             entry++)
            chosen[samples->column[entry]] = true;
    g_autoptr(OwGroup) fitted = ow_group_of_samples(seen->group->cohort, chosen, seen->group->name);
    g_autoptr(GArray) pairs =
        ow_test_pairs(fitted, seen->genes, MIN(seen->gene_count, PAIRED_GENES), false, job, error);
    for (unsigned i = 0; pairs && i < pairs->len; i++) {
        const OwGenePair *pair = &g_array_index(pairs, OwGenePair, i);
        bool telling = pair->both < pair->expected || (ow_has_place(seen->only_mutated, pair->genes[0]) &&
                                                       ow_has_place(seen->only_mutated, pair->genes[1]));
        found->genes_related |= telling && pair->p * pairs->len < OW_PAIR_Q;
    }
    return pairs != NULL;
}

static void clear_subtypes(void *data)
{
    OwSubtypes *found = data;
    for (unsigned i = 0; i < found->count; i++) {
        g_array_unref(found->subtypes[i].genes);
        g_array_unref(found->subtypes[i].lacks);
    }
    g_clear_pointer(&found->seen, ow_observations_free);
    g_free(found->subtype_of);
    g_free(found->stability_of);
}

static OwSubtypes *find_subtypes(const OwScene *scene, const OwGroup *group, unsigned k, uint64_t seed,
                                 OwJob *job, GError **error)
{
    g_autoptr(OwSubtypes) found = ow_refcounted_new(sizeof(OwSubtypes), clear_subtypes);
    found->seen = ow_observations_new(scene, group, job, error);
    if (!found->seen || !test_relations(found, job, error))
        return NULL;
    uint32_t patients = found->seen->count;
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
        ow_scene_cache_put(scene, OW_FROM_SCENE, key, found, 2 * sizeof(OwTumor) * group->patient_count);
    return found;
}
