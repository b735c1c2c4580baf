/* Fits the weights of a tumor's evidence, and scores queries by them. */
#include "base/text.h"
#include "models/ensemble/learners.h"
#include "models/ensemble/tumor_examples.h"

enum { LEAST_SHARED_LINKS = 100, LEAST_SITED_PATIENTS = 200 };
static const double PENALTY = 10;
/* The examples take the links that the cohort lacks for false: none of its real ones if the cohort is whole,
 * and half if it lacks a tenth. The fit is steadier a little short of that. */
static const double MISLABELED = 0.4;

typedef struct {
    OwLogistic weights;
    uint32_t count;
    OwFeatures *shared; /* per pool; see ow_share_pool */
} Fit;

static void clear_fit(void *data)
{
    Fit *fit = data;
    for (uint32_t pool = 0; pool < fit->count; pool++)
        ow_features_clear(&fit->shared[pool]);
    g_free(fit->shared);
}

static void fit_unref(Fit *fit)
{
    g_atomic_rc_box_release_full(fit, clear_fit);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fit, fit_unref)

bool ow_cohort_is_too_small(const OwScene *scene)
{
    g_autoptr(OwPatients) patients = ow_scene_patients(scene);
    const OwSparse *links = patients->genes;
    size_t shared = 0;
    for (uint32_t patient = 0; patient < links->rows && shared < LEAST_SHARED_LINKS; patient++)
        for (uint32_t entry = links->start[patient]; entry < links->start[patient + 1]; entry++)
            shared += ow_sparse_degree(links, patient) > 1 && patients->carriers[links->column[entry]] > 1;
    return shared < LEAST_SHARED_LINKS;
}

static bool learn(OwLogistic *weights, const OwRun *run, const OwPools *pools, bool by_site, GError **error)
{
    if (!ow_cohort_is_too_small(run->scene)) {
        ow_job_progress(run->job, "fitting the ensemble", -1);
        g_autoptr(GArray) examples = ow_tumor_examples(pools, run->scene, by_site, run->job, error);
        if (!examples ||
            !ow_logistic_fit(weights, (const OwExamples *)examples->data, examples->len,
                             (OwFitting){ow_left_out(run), PENALTY, MISLABELED}, run->job, error))
            return false;
    }
    /* A score is the chance that an absent link is real, if the cohort lacks a tenth of its links. For a pair
     * that is real with chance p this is 0.1 p / (1 - 0.9 p). The examples hide a tenth of the rest and take
     * what the cohort lacks for false, so their odds are 0.09 p / (1 - 0.9 p): the score is those odds over
     * 0.9, bent to stay below 1. */
    if (weights->fitted)
        weights->base += log((1 - MISLABELED) / (1 - 1.0 / OW_LINK_PARTS));
    else
        *weights = ow_frequency_weights();
    weights->sharp = true;
    return true;
}

typedef struct {
    const OwRun *run;
    OwPools *pools;
    bool has_sites;
    Fit *fits[2]; /* without and with sites; NULL if no query needs it */
    const OwQuery *queries;
    OwScoreSink sink;
    void *context;
    OwFeatures scratch[OW_MAX_THREADS];
} Scoring;

static void clear_scoring(Scoring *scoring)
{
    g_clear_pointer(&scoring->pools, ow_pools_unref);
    g_clear_pointer(&scoring->fits[false], fit_unref);
    g_clear_pointer(&scoring->fits[true], fit_unref);
    for (unsigned worker = 0; worker < ow_threads(); worker++)
        ow_features_clear(&scoring->scratch[worker]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scoring, clear_scoring)

typedef struct {
    const OwPools *pools;
    Fit *fit;
} Sharing;

static void share_pool(size_t pool, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Sharing *sharing = context;
    ow_share_pool(sharing->pools, (uint32_t)pool, &sharing->fit->weights, &sharing->fit->shared[pool]);
}

static Fit *fit_of(const OwRun *run, const OwPools *pools, bool by_site, GError **error)
{
    OwCacheKey key = ow_run_key(run, by_site ? "fit by site" : "fit to tumors");
    g_autoptr(Fit) fit = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (fit)
        return g_steal_pointer(&fit);
    fit = g_atomic_rc_box_new0(Fit);
    fit->count = by_site ? pools->count : 1;
    fit->shared = g_new0(OwFeatures, fit->count);
    if (!learn(&fit->weights, run, pools, by_site, error) ||
        !ow_parallel_for(fit->count, share_pool, &(Sharing){pools, fit}, NULL, run->job, error))
        return NULL;
    ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, fit, (GDestroyNotify)fit_unref,
                       (size_t)(fit->count + fit->shared->count) * fit->shared->genes * sizeof(float));
    return g_steal_pointer(&fit);
}

static bool goes_by_site(const Scoring *scoring, const OwQuery *query)
{
    return scoring->has_sites && ow_pool_of_query(scoring->pools, query) != OW_WHOLE_COHORT;
}

static bool prepare(Scoring *scoring, size_t count, GError **error)
{
    const OwPools *pools = scoring->pools = ow_pools_of(scoring->run->scene, scoring->run->job, error);
    if (!pools)
        return false;
    uint32_t patients = pools->pool[OW_WHOLE_COHORT].patients->len;
    if (patients < OW_LEAST_POOL)
        return ow_fail(error,
                       "too few links to fit the ensemble: it has %u patient%s to learn from, and needs %d; "
                       "load a larger cohort, or use model heat",
                       patients, ow_plural(patients), OW_LEAST_POOL);
    /* A few patients with a site cannot pay for weights of their own. */
    uint32_t sited = 0;
    for (uint32_t pool = 1; pool < pools->count; pool++)
        sited += pools->pool[pool].patients->len;
    scoring->has_sites = sited >= MIN(LEAST_SITED_PATIENTS, patients / 2);
    for (size_t i = 0; i < count; i++) {
        bool by_site = goes_by_site(scoring, &scoring->queries[i]);
        if (!scoring->fits[by_site])
            scoring->fits[by_site] = fit_of(scoring->run, pools, by_site, error);
        if (!scoring->fits[by_site])
            return false;
    }
    return true;
}

static void score_query(size_t index, unsigned worker, void *context)
{
    Scoring *scoring = context;
    bool by_site = goes_by_site(scoring, &scoring->queries[index]);
    const Fit *fit = scoring->fits[by_site];
    g_auto(OwJudgedTumor) tumor = ow_tumor_of(scoring->pools, &scoring->queries[index], by_site);
    g_autoptr(OwLanes) chances = ow_lanes_unset(ow_blocks_for(fit->shared->genes));
    ow_predict_tumor(scoring->pools, &tumor, &fit->weights, fit->shared, &scoring->scratch[worker], chances);
    ow_give_gene_scores(scoring->run->scene, (const float *)chances, 1, index, worker, scoring->sink,
                        scoring->context);
}

static bool score_tumors(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                         void *context, GError **error)
{
    g_auto(Scoring) scoring = {.run = run, .queries = queries, .sink = sink, .context = context};
    return prepare(&scoring, count, error) &&
           ow_parallel_for(count, score_query, &scoring, "scoring", run->job, error);
}

static bool find_terms(const OwRun *run, const OwQuery *query, uint32_t gene, OwTerms *terms, GError **error)
{
    g_auto(Scoring) scoring = {.run = run, .queries = query};
    if (!prepare(&scoring, 1, error))
        return false;
    bool by_site = goes_by_site(&scoring, query);
    g_auto(OwJudgedTumor) tumor = ow_tumor_of(scoring.pools, query, by_site);
    ow_describe_tumor(scoring.pools, &tumor, &gene, 1, scoring.scratch);
    *terms = ow_logistic_terms(&scoring.fits[by_site]->weights, scoring.scratch, 0);
    return true;
}

const OwLearner ow_tumor_learner = {score_tumors, find_terms};
