/* Fits the weights of a tumor's evidence, and scores queries by them. In training a sample shows nine tenths
 * of its links, and the tenth that it hides is told from a draw of the genes that it lacks. */
#include "base/random.h"
#include "base/text.h"
#include "models/ensemble/learners.h"
#include "models/ensemble/tumor_evidence.h"

enum {
    LEAST_SHARED_LINKS = 100,
    LEAST_SITED_PATIENTS = 200,
    MOST_SAMPLES = 4096,
    /* For training to hide just one tenth of them. A smaller cohort hides several in turn. */
    ENOUGH_LINKS = 50000,
    /* Heavily altered tumors hold the likeliest pairs, so they give more negatives than the least. */
    LEAST_NEGATIVES = 24,
    MORE_FOR_MEAN_TUMOR = 9,
};
static const double PENALTY = 10;
/* The examples take the links that the cohort lacks for false: none of its real ones if the cohort is whole,
 * and half if it lacks a tenth. The fit is steadier a little short of that. */
static const double MISLABELED = 0.4;

typedef struct {
    const OwPools *pools;
    const OwScene *scene;
    bool by_site;
    GArray *samples;    /* uint32_t */
    GPtrArray *chances; /* per pool: the running sum of each gene's chance to be drawn as a negative */
    OwExamples *examples;
} Sampling;

/* One sample of each patient, and of a large cohort a draw of those. */
static GArray *list_samples(const OwPools *pools, const OwSparse *links, bool by_site)
{
    GArray *samples = g_array_new(false, false, sizeof(uint32_t));
    g_autofree bool *listed = g_new0(bool, pools->patients->genes->rows + 1);
    for (uint32_t sample = 0; sample < links->rows; sample++) {
        uint32_t patient = pools->patients->of_sample[sample];
        if (listed[patient] || ow_sparse_degree(links, sample) < 2 ||
            (by_site && pools->of_patient[patient] == OW_WHOLE_COHORT))
            continue;
        listed[patient] = true;
        g_array_append_val(samples, sample);
    }
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, 0);
    ow_random_shuffle(&random, (uint32_t *)samples->data, samples->len);
    return g_array_set_size(samples, MIN(samples->len, MOST_SAMPLES));
}

/* Genes that are often altered are the hard negatives, so they are drawn more often and weigh less. */
static double *running_chances(const OwPools *pools, const OwPool *site)
{
    const OwPool *cohort = &pools->pool[OW_WHOLE_COHORT];
    uint32_t genes = pools->patients->genes->columns;
    double *sums = g_new0(double, genes + 1);
    double per_carrier = 1.0 / 3 / cohort->links;
    double per_site_carrier = 2.0 / 3 / site->links;
    for (uint32_t gene = 0; gene < genes; gene++)
        sums[gene + 1] =
            sums[gene] + (per_carrier * cohort->carriers[gene] + per_site_carrier * site->carriers[gene]);
    return sums;
}

/* Deals the links into OW_LINK_PARTS at random. */
static unsigned part_of_link(uint32_t patient, uint32_t gene)
{
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, (uint64_t)patient << 32 | gene);
    return ow_random_below(&random, OW_LINK_PARTS);
}

/* Takes one tenth of its genes from the tumor, and lists them. As in an evaluation, a gene counts only if
 * another patient has it. Those that stay weigh more, so that the links add up to those of a whole tumor. */
static void hide_part(const OwPools *pools, uint32_t patient, unsigned part, OwQuery *altered, GArray *hidden)
{
    uint32_t shown = 0;
    for (uint32_t i = 0; i < altered->seed_count; i++) {
        uint32_t gene = altered->seeds[i].node;
        if (part_of_link(patient, gene) != part)
            altered->seeds[shown++] = (OwSeed){OW_GENE, gene, OW_LINK_PARTS / (OW_LINK_PARTS - 1.0F)};
        else if (pools->patients->carriers[gene] > 1)
            g_array_append_val(hidden, gene);
    }
    altered->seed_count = shown;
}

/* Evenly spaced draws from a random start. */
static void pick_negatives(const Sampling *sampling, const OwJudgedTumor *tumor, unsigned wanted,
                           double start, GArray *genes)
{
    const OwSparse *links = sampling->pools->patients->genes;
    const double *sums = sampling->chances->pdata[tumor->pool];
    for (unsigned draw = 0; draw < wanted; draw++) {
        double point = (start + draw) / wanted * sums[links->columns];
        uint32_t gene = 0;
        for (uint32_t left = links->columns; left > 1; left -= left / 2)
            gene += sums[gene + left / 2] <= point ? left / 2 : 0;
        if (ow_sparse_find(links, tumor->patient, gene) == OW_NONE &&
            ow_cohort_assayed(sampling->scene->data->cohort, tumor->altered->subject, gene, OW_ANY_KIND))
            g_array_append_val(genes, gene);
    }
}

static void take_examples(size_t index, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Sampling *sampling = context;
    const OwPools *pools = sampling->pools;
    uint32_t sample = g_array_index(sampling->samples, uint32_t, index % sampling->samples->len);
    g_auto(OwQuery) altered = ow_query_for_subject(sampling->scene, OW_TUMORS, sample);
    OwJudgedTumor tumor = ow_judged_tumor(pools, &altered, sampling->by_site);
    const OwPool *cohort = &pools->pool[OW_WHOLE_COHORT];
    double times_mean = (double)altered.seed_count * cohort->patients->len / cohort->links;
    unsigned draws = (unsigned)(LEAST_NEGATIVES + MORE_FOR_MEAN_TUMOR * times_mean);
    g_autoptr(GArray) picked = g_array_new(false, false, sizeof(uint32_t));
    hide_part(pools, tumor.patient, (unsigned)(index / sampling->samples->len), &altered, picked);
    if (altered.seed_count == 0)
        return;
    unsigned positives = picked->len;
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED + 2, index);
    pick_negatives(sampling, &tumor, draws, ow_random_real(&random), picked);
    const uint32_t *genes = (const uint32_t *)picked->data;
    const double *sums = sampling->chances->pdata[tumor.pool];
    g_auto(OwFeatures) features = ow_describe_tumor(pools, &tumor, genes, picked->len);
    for (unsigned i = 0; i < picked->len; i++) {
        double chance = i < positives ? 1 : draws * (sums[genes[i] + 1] - sums[genes[i]]);
        ow_examples_add(&sampling->examples[index], &features, i, i < positives, 1 / chance);
    }
}

/* With `by_site` it learns from the samples that have a site's pool. */
static bool fit_weights(OwLogistic *weights, const OwRun *run, const OwPools *pools, bool by_site,
                        GError **error)
{
    ow_job_progress(run->job, "fitting the ensemble", -1);
    g_autoptr(GArray) samples = list_samples(pools, run->scene->links[OW_TUMORS], by_site);
    g_autoptr(GPtrArray) chances = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t pool = 0; pool < (by_site ? pools->count : 1); pool++)
        g_ptr_array_add(chances, running_chances(pools, &pools->pool[pool]));
    size_t hidden_parts = CLAMP(ENOUGH_LINKS / ow_sparse_entries(pools->patients->genes), 1, OW_LINK_PARTS);
    g_autoptr(GArray) examples = ow_examples_new(hidden_parts * samples->len);
    Sampling sampling = {pools, run->scene, by_site, samples, chances, (OwExamples *)examples->data};
    return ow_parallel_for(examples->len, take_examples, &sampling, NULL, run->job, error) &&
           ow_logistic_fit(weights, sampling.examples, examples->len,
                           (OwFitting){ow_left_out(run), PENALTY, MISLABELED}, run->job, error);
}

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
    if (!ow_cohort_is_too_small(run->scene) && !fit_weights(weights, run, pools, by_site, error))
        return false;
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
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fit, ow_unref)

static Fit *fit_of(const OwRun *run, const OwPools *pools, bool by_site, GError **error)
{
    OwCacheKey key = ow_run_key(run, by_site ? "fit by site" : "fit to tumors");
    g_autoptr(Fit) fit = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (fit)
        return g_steal_pointer(&fit);
    fit = ow_refcounted_new(sizeof(Fit), clear_fit);
    fit->count = by_site ? pools->count : 1;
    fit->shared = g_new0(OwFeatures, fit->count);
    if (!learn(&fit->weights, run, pools, by_site, error))
        return NULL;
    for (uint32_t pool = 0; pool < fit->count; pool++)
        fit->shared[pool] = ow_share_pool(pools, pool, &fit->weights);
    ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, fit, ow_unref,
                       (size_t)(fit->count + fit->shared->count) * fit->shared->genes * sizeof(float));
    return g_steal_pointer(&fit);
}

typedef struct {
    OwPools *pools;
    bool has_sites;
    Fit *fits[2]; /* without and with sites; NULL if no query needs it */
} Scoring;

static void clear_scoring(Scoring *scoring)
{
    g_clear_pointer(&scoring->pools, ow_unref);
    g_clear_pointer(&scoring->fits[false], ow_unref);
    g_clear_pointer(&scoring->fits[true], ow_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scoring, clear_scoring)

static bool goes_by_site(const Scoring *scoring, const OwQuery *query)
{
    return scoring->has_sites && ow_pool_of_query(scoring->pools, query) != OW_WHOLE_COHORT;
}

static bool prepare(Scoring *scoring, const OwRun *run, const OwQuery *queries, size_t count, GError **error)
{
    const OwPools *pools = scoring->pools = ow_pools_of(run->scene, run->job, error);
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
        bool by_site = goes_by_site(scoring, &queries[i]);
        if (!scoring->fits[by_site])
            scoring->fits[by_site] = fit_of(run, pools, by_site, error);
        if (!scoring->fits[by_site])
            return false;
    }
    return true;
}

static void score_query(G_GNUC_UNUSED const OwRun *run, const OwQuery *query, const void *data, float *values)
{
    const Scoring *scoring = data;
    bool by_site = goes_by_site(scoring, query);
    const Fit *fit = scoring->fits[by_site];
    g_auto(OwQuery) altered = ow_query_as_tumor(query);
    OwJudgedTumor tumor = ow_judged_tumor(scoring->pools, &altered, by_site);
    ow_predict_tumor(scoring->pools, &tumor, &fit->weights, fit->shared, (OwLanes *)values);
}

static bool score_tumors(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                         void *context, GError **error)
{
    g_auto(Scoring) scoring = {0};
    return prepare(&scoring, run, queries, count, error) &&
           ow_score_each(run, queries, count, score_query, &scoring, sink, context, error);
}

static bool find_terms(const OwRun *run, const OwQuery *query, uint32_t gene, OwTerms *terms, GError **error)
{
    g_auto(Scoring) scoring = {0};
    if (!prepare(&scoring, run, query, 1, error))
        return false;
    bool by_site = goes_by_site(&scoring, query);
    g_auto(OwQuery) altered = ow_query_as_tumor(query);
    OwJudgedTumor tumor = ow_judged_tumor(scoring.pools, &altered, by_site);
    g_auto(OwFeatures) features = ow_describe_tumor(scoring.pools, &tumor, &gene, 1);
    *terms = ow_logistic_terms(&scoring.fits[by_site]->weights, &features, 0);
    return true;
}

const OwLearner ow_tumor_learner = {score_tumors, find_terms};
