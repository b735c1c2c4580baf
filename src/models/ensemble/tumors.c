/* Fits the weights of a tumor's evidence, with and without its site, and judges queries by them. */
#include "base/text.h"
#include "models/ensemble/learners.h"
#include "models/ensemble/tumor_examples.h"

enum { LEAST_LINKS = 100, LEAST_SITED_LESSONS = 200 };
static const double PENALTY = 10;
/* A lesson takes the links that the cohort lacks for false: none of its real ones if the cohort is whole, and
 * half if it lacks a tenth. The fit is steadier a little short of that. */
static const double MISLABELED = 0.4;

typedef struct {
    OwCohortEvidence evidence;
    OwLogistic with_site, without_site;
} Fit;

static void clear_fit(void *data)
{
    ow_cohort_evidence_clear(&((Fit *)data)->evidence);
}

static void fit_unref(Fit *fit)
{
    g_atomic_rc_box_release_full(fit, clear_fit);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fit, fit_unref)

/* A score is the chance that an absent link is real, if the cohort lacks a tenth of its links. For a pair
 * that is real with chance p this is 0.1 p / (1 - 0.9 p). A lesson hides a tenth of the rest and takes what
 * the cohort lacks for false, so its odds are 0.09 p / (1 - 0.9 p): the score is those odds over 0.9,
 * bent to stay below 1. */
static void calibrate(OwLogistic *weights)
{
    weights->base += log((1 - MISLABELED) / (1 - 1.0 / OW_LINK_PARTS));
    weights->sharpness = 1.5F;
}

/* No example is of a gene that no other patient has, and a fit that happened to favour such genes would find
 * the held-out links of a small cohort by a trick. So they get a third of the odds of a gene with one
 * carrier, as Jeffreys' prior of half a carrier gives. */
static void discount_unseen(OwLogistic *weights, unsigned left_out)
{
    if (!(left_out & 1U << OW_BY_FREQUENCY))
        weights->weight[OW_UNSEEN_COLUMN] = -logf(3);
}

static bool learn(Fit *fit, const OwScoringRequest *request, GError **error)
{
    OwJob *job = request->run->job;
    g_autoptr(GArray) list = ow_examples_new(0);
    if (!ow_tumor_examples(list, &fit->evidence, request->run, error))
        return false;
    const OwExamples *examples = (OwExamples *)list->data;
    g_autofree OwExamples *sited = g_new(OwExamples, list->len);
    size_t count = 0;
    for (const OwExamples *some = examples; some < examples + list->len; some++)
        if (some->rows && some->kind[some->width - 1] == OW_BY_SITE_PARTNERS)
            sited[count++] = *some;
    /* A few samples with a site cannot pay for weights of their own. */
    if (count < MIN(LEAST_SITED_LESSONS, list->len / 2))
        count = 0;
    ow_job_progress(job, "weighing evidence", -1);
    unsigned of_sites = 1U << OW_BY_SITE | 1U << OW_BY_SITE_PARTNERS;
    if (!ow_logistic_fit(&fit->with_site, sited, count, (OwFitting){request->left_out, PENALTY, MISLABELED},
                         job, error) ||
        !ow_logistic_fit(&fit->without_site, examples, list->len,
                         (OwFitting){request->left_out | of_sites, PENALTY, MISLABELED}, job, error))
        return false;
    calibrate(&fit->with_site);
    calibrate(&fit->without_site);
    discount_unseen(&fit->with_site, request->left_out);
    discount_unseen(&fit->without_site, request->left_out);
    return true;
}

static Fit *fit_of(const OwScoringRequest *request, GError **error)
{
    const OwRun *run = request->run;
    g_autofree char *key = ow_run_key(run, "fit", "tumors");
    g_autoptr(Fit) fit = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (fit)
        return g_steal_pointer(&fit);
    fit = g_atomic_rc_box_new0(Fit);
    if (!ow_cohort_evidence_init(&fit->evidence, run, 0, error))
        return NULL;
    const OwPool *cohort = fit->evidence.pools;
    if (cohort->links >= LEAST_LINKS && cohort->patients >= OW_LEAST_POOL && !learn(fit, request, error))
        return NULL;
    if (!fit->without_site.fitted)
        return ow_fail_null(
            error,
            "too few links to fit the ensemble: it has %u in %u patient%s to learn from, and "
            "needs %d in %d who have several genes and share some but not all; load a larger cohort, or use "
            "model heat",
            cohort->links, cohort->patients, ow_plural(cohort->patients), LEAST_LINKS, OW_LEAST_POOL);
    ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, fit, (GDestroyNotify)fit_unref,
                       ow_cohort_evidence_bytes(&fit->evidence));
    return g_steal_pointer(&fit);
}

typedef struct {
    const OwScoringRequest *request;
    const Fit *fit;
} Predicting;

static void predict_query(size_t query, OwFeatures *features, void *context, unsigned worker)
{
    const Predicting *predicting = context;
    const Fit *fit = predicting->fit;
    bool sited =
        fit->with_site.fitted && ow_site_pool_of(&fit->evidence, &predicting->request->queries[query]);
    OwEnsemblePrediction prediction = {.features = features,
                                       .weights = sited ? &fit->with_site : &fit->without_site};
    predicting->request->sink(query, &prediction, worker, predicting->request->context);
}

bool ow_ensemble_predict_tumors(const OwScoringRequest *request, GError **error)
{
    g_autoptr(Fit) fit = fit_of(request, error);
    return fit && ow_describe_tumors(&fit->evidence, request->queries, request->count, NULL, predict_query,
                                     &(Predicting){request, fit}, request->run->job, error);
}
