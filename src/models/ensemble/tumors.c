/* What a cohort says about a tumor's genes, and the weights of that evidence. The tumor's own patient is
 * taken out of every gene's counts and out of the regression, so that a sample of the cohort looks like a new
 * tumor. In training a sample shows nine tenths of its links, and the tenth that it hides is told from a draw
 * of the genes that it lacks. */
#include <string.h>

#include "base/order.h"
#include "base/random.h"
#include "base/text.h"
#include "models/ensemble/learners.h"
#include "models/ensemble/pools.h"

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

typedef enum {
    FREQUENCY, /* the log-odds of being altered in the cohort */
    /* The log of its carriers at the site, over those that the cohort's rate would give. It comes with few
     * and with many pseudo-carriers, since the fit can mix them and so find how far to trust small counts. */
    RAW_EXCESS,
    SHRUNK_EXCESS,
    ABSENCE, /* the log of the share of the site's patients who lack it */
    /* How the tumor's other genes move its chance. These are 0 for a gene that is not regressed. */
    PARTNERS_RATIO,
    PARTNERS_ABSENCE,
    PARTNERS_SHIFT,
    LINKS, /* the tumor's log number of links, less the usual one */
    LINKS_SQUARED,
    LEAN, /* the mean of that among the gene's carriers: passengers follow it, and drivers hardly do */
    LEAN_BY_LINKS,
    LENGTH,
    FEATURES
} Feature;

static const OwEvidence kind_of[FEATURES] = {
    [FREQUENCY] = OW_BY_FREQUENCY,     [RAW_EXCESS] = OW_BY_SITE,
    [SHRUNK_EXCESS] = OW_BY_SITE,      [ABSENCE] = OW_BY_SITE,
    [PARTNERS_RATIO] = OW_BY_PARTNERS, [PARTNERS_ABSENCE] = OW_BY_PARTNERS,
    [PARTNERS_SHIFT] = OW_BY_PARTNERS, [LINKS] = OW_BY_LINKS,
    [LINKS_SQUARED] = OW_BY_LINKS,     [LEAN] = OW_BY_LINKS,
    [LEAN_BY_LINKS] = OW_BY_LINKS,     [LENGTH] = OW_BY_LENGTH,
};

static const float pseudo_carriers[FEATURES] = {
    [FREQUENCY] = 0.5F, [RAW_EXCESS] = 0.1F, [SHRUNK_EXCESS] = 20, [LEAN] = 20};
/* These keep the logarithms finite. */
static const float SITE_MARGIN = 1.05F;
static const float PARTNERS_MARGIN = 0.1F;

typedef struct {
    uint32_t pool;
    uint32_t patient;       /* OW_NONE for one who has no link, and for a site or a list */
    const OwQuery *altered; /* see ow_query_as_tumor */
} JudgedTumor;

/* Without `by_site` it is compared with the whole cohort alone. */
static JudgedTumor judged_tumor(const OwPools *pools, const OwQuery *altered, bool by_site)
{
    uint32_t patient =
        altered->kind == OW_FROM_SAMPLE ? pools->patients->of_sample[altered->subject] : OW_NONE;
    if (patient != OW_NONE && ow_sparse_degree(pools->patients->genes, patient) == 0)
        patient = OW_NONE;
    return (JudgedTumor){by_site ? ow_pool_of_query(pools, altered) : OW_WHOLE_COHORT, patient, altered};
}

/* The weights say nothing of a number that no patient has, as a short list's may be. */
static float links_of(const OwPools *pools, const JudgedTumor *tumor)
{
    float count = ow_link_count(tumor->altered);
    return CLAMP(count, pools->least_links, pools->most_links);
}

static float relative_links(const OwPools *pools, const JudgedTumor *tumor)
{
    return log1pf(links_of(pools, tumor)) - pools->usual_log_links;
}

/* Fills the columns that come from the genes' counts, as ratios where they are to be logs. Returns each
 * gene's carriers at the site. */
static float *count_genes(const OwPools *pools, const JudgedTumor *tumor, const uint32_t *genes,
                          uint32_t count, float *const *column)
{
    const OwPatientPool *cohort = &pools->pool[OW_WHOLE_COHORT];
    const OwPatientPool *site = &pools->pool[tumor->pool];
    const OwSparse *links = pools->patients->genes;
    bool is_pooled = tumor->patient != OW_NONE;
    float own_log_links = is_pooled ? log1pf((float)ow_sparse_degree(links, tumor->patient)) : 0;
    float patients = (float)cohort->patients->len;
    float site_share = (float)site->links / (float)cohort->links;
    float *at_site = g_new(float, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t gene = genes[i];
        float own = is_pooled && ow_sparse_find(links, tumor->patient, gene) != OW_NONE ? 1 : 0;
        float in_cohort = cohort->carriers[gene] - own;
        at_site[i] = site->carriers[gene] - own;
        float if_all_assayed = MIN(in_cohort / cohort->coverage[gene], patients);
        column[FREQUENCY][i] = (if_all_assayed + pseudo_carriers[FREQUENCY]) /
                               (patients - if_all_assayed + pseudo_carriers[FREQUENCY]);
        float expected = site_share * in_cohort * (site->coverage[gene] / cohort->coverage[gene]);
        for (Feature excess = RAW_EXCESS; excess <= SHRUNK_EXCESS; excess++)
            column[excess][i] = (at_site[i] + pseudo_carriers[excess]) / (expected + pseudo_carriers[excess]);
        column[ABSENCE][i] = 1 - at_site[i] / (SITE_MARGIN * (float)site->patients->len);
        column[PARTNERS_RATIO][i] = column[PARTNERS_ABSENCE][i] = 1;
        float log_link_sum = pools->log_link_sums[gene] - own * own_log_links;
        column[LEAN][i] =
            (log_link_sum - pools->usual_log_links * in_cohort) / (in_cohort + pseudo_carriers[LEAN]);
        column[LENGTH][i] = pools->lengths.count > 0 ? pools->lengths.column[0][gene] : 0;
    }
    return at_site;
}

static void add_partners(const OwPools *pools, const JudgedTumor *tumor, const uint32_t *genes,
                         uint32_t count, const float *at_site, float *const *column)
{
    const OwPatientPool *pool = &pools->pool[tumor->pool];
    const OwPartners *partners = &pool->partners;
    g_autofree float *chances = g_new(float, partners->count + 1);
    ow_partners_predict(partners, pools->patients->genes, tumor->patient, tumor->altered, chances);
    float patients = (float)pool->patients->len;
    float times_mean = (1 + links_of(pools, tumor)) / (1 + (float)pool->links / patients);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = partners->place[genes[i]];
        /* A gene that is regressed only thanks to this patient's link would give that link away. */
        if (place == OW_NONE || at_site[i] < partners->least_carriers)
            continue;
        /* What the tumor's number of links alone would make of the gene's frequency. */
        float usual = times_mean * at_site[i] / (patients + (times_mean - 1) * at_site[i]);
        float chance = CLAMP(chances[place], 0, 1);
        column[PARTNERS_RATIO][i] = (chance + PARTNERS_MARGIN) / (usual + PARTNERS_MARGIN);
        column[PARTNERS_ABSENCE][i] = (1 - chance + PARTNERS_MARGIN) / (1 - usual + PARTNERS_MARGIN);
        column[PARTNERS_SHIFT][i] = chances[place] - usual;
    }
}

/* A tumor without `altered` has the usual number of links, and no genes that have partners. */
static OwFeatures describe_tumor(const OwPools *pools, const JudgedTumor *tumor, const uint32_t *genes,
                                 uint32_t count)
{
    OwFeatures features = {.genes = count};
    float *column[FEATURES];
    for (Feature feature = 0; feature < FEATURES; feature++)
        column[feature] = ow_features_add(&features, kind_of[feature]);
    g_autofree float *at_site = count_genes(pools, tumor, genes, count, column);
    if (tumor->altered) {
        add_partners(pools, tumor, genes, count, at_site, column);
        float links = relative_links(pools, tumor);
        for (uint32_t i = 0; i < count; i++) {
            column[LINKS][i] = links;
            column[LINKS_SQUARED][i] = links * links;
            column[LEAN_BY_LINKS][i] = links * column[LEAN][i];
        }
    }
    for (Feature ratio = FREQUENCY; ratio <= PARTNERS_ABSENCE; ratio++)
        ow_features_log(&features, column[ratio]);
    return features;
}

/* What all tumors of a pool have in common under these weights. Most genes differ between those tumors only
 * by the number of links, so that scoring one takes two multiplications for each gene. The first column is
 * the weighted sum of a usual tumor's features. The whole cohort's second is LEAN, which is the same in all
 * pools. */
static OwFeatures share_pool(const OwPools *pools, uint32_t pool, const OwLogistic *weights)
{
    OwFeatures shared = {.genes = pools->patients->genes->columns};
    g_autofree uint32_t *genes = ow_sequence(shared.genes);
    g_auto(OwFeatures) usual =
        describe_tumor(pools, &(JudgedTumor){pool, OW_NONE, NULL}, genes, shared.genes);
    float *sum = ow_features_add(&shared, OW_NO_EVIDENCE);
    for (Feature feature = 0; feature < FEATURES; feature++)
        for (uint32_t gene = 0; gene < shared.genes; gene++)
            sum[gene] += weights->weight[feature] * (usual.column[feature][gene] - weights->centre[feature]);
    if (pool == OW_WHOLE_COHORT)
        memcpy(ow_features_add(&shared, OW_BY_LINKS), usual.column[LEAN], shared.genes * sizeof(float));
    return shared;
}

/* The genes whose values are not the pool's: the patient's own, and the regressed. */
static GArray *list_special_genes(const OwPools *pools, const JudgedTumor *tumor)
{
    const OwPartners *partners = &pools->pool[tumor->pool].partners;
    const OwSparse *links = pools->patients->genes;
    GArray *genes = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_vals(genes, partners->genes, partners->count);
    if (tumor->patient != OW_NONE)
        g_array_append_vals(genes, links->column + links->start[tumor->patient],
                            ow_sparse_degree(links, tumor->patient));
    return genes;
}

/* The chances of all genes. `shared` has an element for each pool. */
static void predict_tumor(const OwPools *pools, const JudgedTumor *tumor, const OwLogistic *weights,
                          const OwFeatures *shared, OwLanes *chances)
{
    float links = relative_links(pools, tumor);
    const float *weight = weights->weight;
    OwLogistic of_shared = {.base =
                                weights->base + weight[LINKS] * links + weight[LINKS_SQUARED] * links * links,
                            .sharp = weights->sharp,
                            .weight = {1, weight[LEAN_BY_LINKS] * links}};
    OwFeatures columns = shared[OW_WHOLE_COHORT];
    columns.column[0] = shared[tumor->pool].column[0];
    ow_logistic_predict(&of_shared, &columns, chances);

    g_autoptr(GArray) special = list_special_genes(pools, tumor);
    const uint32_t *genes = (const uint32_t *)special->data;
    g_auto(OwFeatures) features = describe_tumor(pools, tumor, genes, special->len);
    g_autoptr(OwLanes) own = ow_lanes_unset(ow_blocks_for(special->len));
    ow_logistic_predict(weights, &features, own);
    for (unsigned i = 0; i < special->len; i++)
        ((float *)chances)[genes[i]] = ((const float *)own)[i];
}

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
static double *running_chances(const OwPools *pools, const OwPatientPool *site)
{
    const OwPatientPool *cohort = &pools->pool[OW_WHOLE_COHORT];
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
static void pick_negatives(const Sampling *sampling, const JudgedTumor *tumor, unsigned wanted, double start,
                           GArray *genes)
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
    JudgedTumor tumor = judged_tumor(pools, &altered, sampling->by_site);
    const OwPatientPool *cohort = &pools->pool[OW_WHOLE_COHORT];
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
    g_auto(OwFeatures) features = describe_tumor(pools, &tumor, genes, picked->len);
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
        *weights = (OwLogistic){.base = -log(OW_LINK_PARTS), .weight = {[FREQUENCY] = 1}};
    weights->sharp = true;
    return true;
}

typedef struct {
    OwLogistic weights;
    uint32_t count;
    OwFeatures *shared; /* per pool; see share_pool */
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
        fit->shared[pool] = share_pool(pools, pool, &fit->weights);
    ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, fit,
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
    JudgedTumor tumor = judged_tumor(scoring->pools, &altered, by_site);
    predict_tumor(scoring->pools, &tumor, &fit->weights, fit->shared, (OwLanes *)values);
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
    JudgedTumor tumor = judged_tumor(scoring.pools, &altered, by_site);
    g_auto(OwFeatures) features = describe_tumor(scoring.pools, &tumor, &gene, 1);
    *terms = ow_logistic_terms(&scoring.fits[by_site]->weights, &features, 0);
    return true;
}

const OwLearner ow_tumor_learner = {score_tumors, find_terms};
