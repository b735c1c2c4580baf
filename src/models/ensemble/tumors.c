/* Learns from the cohort's own samples: some links of each are hidden, and are to be told from the genes
 * that it lacks. */
#include "base/random.h"
#include "base/text.h"
#include "models/ensemble/learners.h"
#include "models/ensemble/tumor_evidence.h"

enum {
    LEAST_LINKS = 100,
    ENOUGH_LINKS = 50000,
    LEAST_SITED_LESSONS = 200,
    MOST_LESSONS = 4096,
    POSITIVES = 16, /* wanted from one lesson, at least */
    NEGATIVES = 24,
};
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

/* The genes that are shown stand in for the hidden ones too, or lessons would look sparser than queries. */
static OwQuery lesson_of(const OwScene *scene, const OwCohortEvidence *evidence, uint32_t sample)
{
    OwQuery query = ow_query_for_subject(scene, OW_TUMORS, sample);
    uint32_t shown = 0;
    for (uint32_t i = 0; i < query.seed_count; i++)
        if (ow_sparse_find(evidence->shown, evidence->row_of[sample], query.seeds[i].node) != OW_NONE)
            query.seeds[shown++] =
                (OwSeed){OW_GENE, query.seeds[i].node, OW_LINK_PARTS / (OW_LINK_PARTS - 1.0F)};
    query.seed_count = shown;
    return query;
}

/* A large cohort gives a draw of its samples. One with no gene left to show is among the samples only because
 * of a hidden link: no lesson. */
static GArray *list_lessons(const OwScene *scene, const OwCohortEvidence *evidence)
{
    const OwSparse *links = scene->links[OW_TUMORS];
    g_autofree uint32_t *samples = g_new(uint32_t, links->rows);
    uint32_t count = 0;
    for (uint32_t sample = 0; sample < links->rows; sample++)
        if (ow_sparse_degree(links, sample) > 0)
            samples[count++] = sample;
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, 0);
    ow_random_shuffle(&random, samples, count);
    GArray *lessons = ow_queries_new();
    for (uint32_t i = 0; i < MIN(MOST_LESSONS, count); i++) {
        OwQuery query = lesson_of(scene, evidence, samples[i]);
        if (query.seed_count > 0)
            g_array_append_val(lessons, query);
        else
            ow_query_clear(&query);
    }
    return lessons;
}

typedef struct {
    const OwCohortEvidence *evidence;
    const OwSparse *links;
    const OwQuery *lessons;
    OwExamples *examples; /* per lesson */
    size_t earlier;       /* lessons */
} Teaching;

/* A gene that no other patient has is among the cohort's genes only because of this link: no example. */
static void take_positives(const Teaching *teaching, size_t lesson, const OwFeatures *features, double wanted,
                           OwRandom *random)
{
    const OwQuery *query = &teaching->lessons[lesson];
    OwAltered all = ow_altered_in(teaching->links, query->subject);
    double chance = MIN(1, wanted / (double)MAX(1, all.count - query->seed_count));
    for (uint32_t i = 0, shown = 0; i < all.count; i++) {
        if (shown < query->seed_count && query->seeds[shown].node == all.genes[i])
            shown++;
        else if (teaching->evidence->pools->carriers[all.genes[i]] > 1 && ow_random_real(random) < chance)
            ow_examples_add(&teaching->examples[lesson], features, all.genes[i], true, 1 / chance);
    }
}

/* Genes that are often altered are the hard ones, so they are drawn more often and weigh less. */
static void take_negatives(const Teaching *teaching, size_t lesson, const OwFeatures *features, double wanted,
                           OwRandom *random)
{
    const OwCohortEvidence *evidence = teaching->evidence;
    const OwQuery *query = &teaching->lessons[lesson];
    const OwPool *cohort = evidence->pools;
    const OwPool *site = &evidence->pools[ow_site_pool_of(evidence, query)];
    double per_carrier = wanted / 3 / cohort->links;
    double per_site_carrier = 2 * wanted / 3 / site->links;
    double due = ow_random_real(random);
    for (uint32_t gene = 0; gene < features->genes; gene++) {
        double chance = per_carrier * cohort->carriers[gene] + per_site_carrier * site->carriers[gene];
        chance = MIN(chance, 1);
        due -= chance;
        if (due >= 0)
            continue;
        due++;
        if (ow_sparse_find(evidence->rows, evidence->row_of[query->subject], gene) == OW_NONE)
            ow_examples_add(&teaching->examples[lesson], features, gene, false, 1 / chance);
    }
}

static void take_examples(size_t lesson, OwFeatures *features, void *context, G_GNUC_UNUSED unsigned worker)
{
    const Teaching *teaching = context;
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED + 1, teaching->earlier + lesson);
    /* Heavily altered tumors hold the likeliest pairs, so they give more examples. */
    const OwPool *cohort = teaching->evidence->pools;
    double extra = 3.0 * teaching->lessons[lesson].seed_count * cohort->patients / cohort->links;
    take_positives(teaching, lesson, features, POSITIVES + extra, &random);
    take_negatives(teaching, lesson, features, NEGATIVES + 3 * extra, &random);
}

static bool add_examples(GArray *examples, const OwCohortEvidence *evidence, const OwRun *run, GError **error)
{
    g_autoptr(GArray) lessons = list_lessons(run->scene, evidence);
    size_t earlier = examples->len;
    g_array_set_size(examples, examples->len + lessons->len);
    Teaching teaching = {evidence, run->scene->links[OW_TUMORS], (OwQuery *)lessons->data,
                         &g_array_index(examples, OwExamples, earlier), earlier};
    return ow_describe_tumors(evidence, teaching.lessons, lessons->len, take_examples, &teaching, run->job,
                              error);
}

/* A small cohort hides several parts of its links in turn. */
static bool gather_examples(GArray *examples, const Fit *fit, const OwRun *run, GError **error)
{
    if (!add_examples(examples, &fit->evidence, run, error))
        return false;
    uint32_t parts = MIN(OW_LINK_PARTS, ENOUGH_LINKS / fit->evidence.pools->links);
    for (unsigned part = 1; part < parts; part++) {
        g_auto(OwCohortEvidence) evidence = {0};
        if (!ow_cohort_evidence_init(&evidence, run, part, error) ||
            !add_examples(examples, &evidence, run, error))
            return false;
    }
    return true;
}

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

static bool learn(Fit *fit, const OwHearing *hearing, GError **error)
{
    OwJob *job = hearing->run->job;
    g_autoptr(GArray) list = ow_examples_new(0);
    if (!gather_examples(list, fit, hearing->run, error))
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
    if (!ow_logistic_fit(&fit->with_site, sited, count, (OwFitting){hearing->left_out, PENALTY, MISLABELED},
                         job, error) ||
        !ow_logistic_fit(&fit->without_site, examples, list->len,
                         (OwFitting){hearing->left_out | of_sites, PENALTY, MISLABELED}, job, error))
        return false;
    calibrate(&fit->with_site);
    calibrate(&fit->without_site);
    discount_unseen(&fit->with_site, hearing->left_out);
    discount_unseen(&fit->without_site, hearing->left_out);
    return true;
}

static Fit *fit_of(const OwHearing *hearing, GError **error)
{
    const OwRun *run = hearing->run;
    g_autofree char *key = ow_run_key(run, "fit", "tumors");
    g_autoptr(Fit) fit = ow_scene_recall(run->scene, OW_FROM_SCENE, key);
    if (fit)
        return g_steal_pointer(&fit);
    fit = g_atomic_rc_box_new0(Fit);
    if (!ow_cohort_evidence_init(&fit->evidence, run, 0, error))
        return NULL;
    const OwPool *cohort = fit->evidence.pools;
    if (cohort->links >= LEAST_LINKS && cohort->patients >= OW_LEAST_POOL && !learn(fit, hearing, error))
        return NULL;
    if (!fit->without_site.fitted)
        return ow_fail_null(
            error,
            "too few links to fit the ensemble: it has %u in %u patient%s to learn from, and "
            "needs %d in %d who have several genes and share some but not all; load a larger cohort, or use "
            "model heat",
            cohort->links, cohort->patients, ow_plural(cohort->patients), LEAST_LINKS, OW_LEAST_POOL);
    ow_scene_remember(run->scene, OW_FROM_SCENE, key, fit, (GDestroyNotify)fit_unref,
                      ow_cohort_evidence_bytes(&fit->evidence));
    return g_steal_pointer(&fit);
}

typedef struct {
    const OwHearing *hearing;
    const Fit *fit;
} Judging;

static void judge(size_t query, OwFeatures *features, void *context, unsigned worker)
{
    const Judging *judging = context;
    const Fit *fit = judging->fit;
    bool sited = fit->with_site.fitted && ow_site_pool_of(&fit->evidence, &judging->hearing->queries[query]);
    OwVerdict verdict = {.features = features, .weights = sited ? &fit->with_site : &fit->without_site};
    judging->hearing->sink(query, &verdict, worker, judging->hearing->context);
}

bool ow_judge_tumors(const OwHearing *hearing, GError **error)
{
    g_autoptr(Fit) fit = fit_of(hearing, error);
    return fit && ow_describe_tumors(&fit->evidence, hearing->queries, hearing->count, judge,
                                     &(Judging){hearing, fit}, hearing->run->job, error);
}
