/* Learns from the known links, each held out in turn as an evaluation would, so that a training gene looks
 * like a new one. A query that holds a gene out gets weights learnt without that gene's whole fold. */
#include "base/random.h"
#include "base/text.h"
#include "models/ensemble/cancer_evidence.h"
#include "models/ensemble/learners.h"

enum {
    FOLDS = 10,
    NO_FOLD = FOLDS,
    LEAST_GENES = 10,
    NEGATIVES = 192, /* about, for one link */
};
static const unsigned MOST_QUERIES[] = {[OW_HOLD_GENE] = 512, [OW_HOLD_LINK] = 128};
/* A link's negatives together weigh this many times as much as it does. */
static const double NEGATIVE_WEIGHT = 20;
static const double PENALTY = 20;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwLogistic, g_atomic_rc_box_release)

/* By name alone: which genes have links must not decide it. */
static unsigned fold_of(uint32_t gene)
{
    return gene % FOLDS;
}

static OwScene *scene_without(const OwScene *scene, unsigned fold)
{
    const OwSparse *links = scene->links[OW_CANCERS];
    g_autofree bool *keep = g_new(bool, ow_sparse_entries(links));
    for (uint32_t entry = 0; entry < ow_sparse_entries(links); entry++)
        keep[entry] = fold_of(links->column[entry]) != fold;
    g_autoptr(OwSparse) kept = ow_sparse_filter(links, keep);
    return ow_scene_with_links(scene, OW_CANCERS, kept);
}

/* A gene with no other edge is among the genes only because it has a cancer, which must not be learnt. */
static bool has_other_edge(const OwScene *scene, uint32_t gene)
{
    for (unsigned layer = OW_GENE; layer < OW_CANCER; layer++) {
        const OwSparse *links = ow_scene_links(scene, OW_GENE, layer);
        if (links && ow_sparse_degree(links, gene) > 0)
            return true;
    }
    return false;
}

/* The examples of one of the two regressions. With OW_HOLD_GENE it tells a cancer's new gene from the genes
 * of no cancer. With OW_HOLD_LINK it tells which of the other cancers' genes the cancer has too. */
typedef struct {
    OwHold hold;
    GArray *pool;          /* uint32_t: the genes that may be examples, with or without a cancer */
    uint32_t genes, links; /* that could be positives */
    GArray *queries, *examples;
} TrainingSet;

static void clear_training_set(TrainingSet *set)
{
    g_array_unref(set->pool);
    g_array_unref(set->queries);
    g_array_unref(set->examples);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrainingSet, clear_training_set)

/* A fold's genes stay in the pool as genes of no cancer. Were they spared, a held-out gene would have an
 * advantage over the negatives that it is ranked against, which the fit has pressed down. */
static TrainingSet plan_training(const OwScene *scene, OwHold hold)
{
    TrainingSet set = {hold, g_array_new(false, false, sizeof(uint32_t)), .queries = ow_queries_new()};
    const OwSparse *cancers = ow_scene_links(scene, OW_GENE, OW_CANCER);
    g_autoptr(GArray) positives = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t gene = 0; cancers && gene < cancers->rows; gene++) {
        if (!has_other_edge(scene, gene))
            continue;
        uint32_t count = ow_sparse_degree(cancers, gene);
        if ((count > 0) == (hold == OW_HOLD_LINK))
            g_array_append_val(set.pool, gene);
        if (count > (hold == OW_HOLD_LINK)) {
            g_array_append_val(positives, gene);
            set.links += count;
        }
    }
    set.genes = positives->len;
    for (uint64_t i = 0, due = 0; cancers && i < positives->len; i++) {
        uint32_t gene = g_array_index(positives, uint32_t, i);
        for (uint32_t entry = cancers->start[gene]; entry < cancers->start[gene + 1]; entry++) {
            due += MOST_QUERIES[hold];
            if (due < set.links)
                continue;
            due -= set.links;
            OwQuery query = ow_query_holding(scene, cancers->column[entry], gene, hold);
            g_array_append_val(set.queries, query);
        }
    }
    set.examples = ow_examples_new(set.queries->len);
    return set;
}

typedef struct {
    const OwSparse *cancers; /* of each gene */
    const TrainingSet *set;
} Sampling;

static void take_examples(size_t index, OwFeatures *features, void *context, G_GNUC_UNUSED unsigned worker)
{
    const Sampling *sampling = context;
    const TrainingSet *set = sampling->set;
    const OwQuery *query = &g_array_index(set->queries, OwQuery, index);
    OwExamples *examples = &g_array_index(set->examples, OwExamples, index);
    /* A few genes have many cancers, and a new gene is no likelier to resemble them for that. */
    double weight =
        set->hold == OW_HOLD_GENE ? 1.0 / ow_sparse_degree(sampling->cancers, query->held_gene) : 1;
    ow_examples_add(examples, features, query->held_gene, true, weight);
    uint32_t count = MIN(NEGATIVES, set->pool->len);
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, index);
    for (uint32_t i = 0; i < count; i++) {
        size_t place = (size_t)((i + ow_random_real(&random)) * set->pool->len / count);
        uint32_t gene = g_array_index(set->pool, uint32_t, MIN(place, set->pool->len - 1));
        if (ow_sparse_find(sampling->cancers, gene, query->subject) == OW_NONE)
            ow_examples_add(examples, features, gene, false, weight * NEGATIVE_WEIGHT / count);
    }
}

/* `share` is the chance that a cancer's missing gene is of this set's kind. */
static bool fit_weights(OwLogistic *weights, const TrainingSet *set, double share, const OwRun *run,
                        const OwChannels *channels, unsigned left_out, GError **error)
{
    Sampling sampling = {ow_scene_links(run->scene, OW_GENE, OW_CANCER), set};
    if (!ow_describe_cancers(run, channels, (OwQuery *)set->queries->data, set->queries->len, take_examples,
                             &sampling, error) ||
        !ow_logistic_fit(weights, (OwExamples *)set->examples->data, set->examples->len,
                         (OwFitting){left_out, PENALTY, 0}, run->job, error))
        return false;
    weights->base += log(share * NEGATIVE_WEIGHT / set->pool->len);
    return true;
}

static bool learn(OwLogistic *weights, const OwRun *whole, const OwChannels *channels, unsigned fold,
                  OwHold hold, GError **error)
{
    g_autoptr(OwScene) scene = scene_without(whole->scene, fold);
    OwJob quiet = {.parent = whole->job};
    OwRun run = *whole;
    run.scene = scene;
    run.job = &quiet;
    g_auto(TrainingSet) new_genes = plan_training(scene, OW_HOLD_GENE);
    g_auto(TrainingSet) known_genes = plan_training(scene, OW_HOLD_LINK);
    if (new_genes.genes < LEAST_GENES || new_genes.pool->len == 0)
        return ow_fail(
            error,
            "too few links to fit the ensemble: it has %u cancer gene%s with an edge to learn from, "
            "and needs %d and some genes of no cancer; load more links or a network, or use model trwr",
            new_genes.genes, ow_plural(new_genes.genes), LEAST_GENES);
    double recurring = known_genes.links / (new_genes.links + 1.0);
    if (hold == OW_HOLD_GENE)
        return fit_weights(weights, &new_genes, 1 - recurring, &run, channels, ow_left_out(whole), error);
    if (known_genes.genes < LEAST_GENES / 2 || ow_left_out(whole) & 1U << OW_BY_OTHER_CANCERS)
        return true;
    return fit_weights(weights, &known_genes, recurring, &run, channels, ow_left_out(whole), error);
}

typedef struct {
    const OwRun *run;
    const OwQuery *queries;
    const OwChannels *channels;
    OwScoreSink sink;
    void *context;
    uint32_t explained_gene;
    OwTerms *terms;
    OwLogistic weights[FOLDS + 1][OW_HOLD_LINK + 1]; /* by fold and training set */
} Predicting;

static bool find_weights(Predicting *predicting, unsigned fold, OwHold hold, GError **error)
{
    const OwRun *run = predicting->run;
    OwCacheKey key = ow_run_key(run, "fit to cancers");
    OW_KEY_ADD(&key, fold);
    OW_KEY_ADD(&key, hold);
    g_autoptr(OwLogistic) weights = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (!weights) {
        ow_job_progress(run->job, "fitting the ensemble", fold == NO_FOLD ? -1 : (double)fold / FOLDS);
        weights = g_atomic_rc_box_new0(OwLogistic);
        if (!learn(weights, predicting->run, predicting->channels, fold, hold, error))
            return false;
        ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, weights, g_atomic_rc_box_release, sizeof *weights);
    }
    predicting->weights[fold][hold] = *weights;
    return true;
}

static unsigned fold_of_query(const OwQuery *query)
{
    return query->hold ? fold_of(query->held_gene) : NO_FOLD;
}

/* A query that holds a whole gene out asks for a new gene, and needs no weights for the others. */
static bool asks_for_known(const OwQuery *query)
{
    return query->hold != OW_HOLD_GENE;
}

/* The weights for the genes that have another cancer, or NULL if those for a new gene serve. */
static const OwLogistic *known_weights(const Predicting *predicting, const OwQuery *query)
{
    const OwLogistic *weights = &predicting->weights[fold_of_query(query)][OW_HOLD_LINK];
    return asks_for_known(query) && weights->fitted ? weights : NULL;
}

static bool has_other_cancer(const OwFeatures *features, uint32_t gene)
{
    return features->column[features->count - 1][gene] > 0;
}

static void give_scores(size_t index, OwFeatures *features, void *context, unsigned worker)
{
    const Predicting *predicting = context;
    const OwQuery *query = &predicting->queries[index];
    size_t blocks = ow_blocks_for(features->genes);
    g_autoptr(OwLanes) storage = ow_lanes_unset(2 * blocks);
    float *chances = (float *)storage;
    ow_logistic_predict(&predicting->weights[fold_of_query(query)][OW_HOLD_GENE], features, storage);
    if (known_weights(predicting, query)) {
        ow_logistic_predict(known_weights(predicting, query), features, storage + blocks);
        for (uint32_t gene = 0; gene < features->genes; gene++)
            if (has_other_cancer(features, gene))
                chances[gene] = chances[blocks * OW_LANES + gene];
    }
    ow_give_gene_scores(predicting->run->scene, chances, 1, index, worker, predicting->sink,
                        predicting->context);
}

static void give_terms(size_t index, OwFeatures *features, void *context, G_GNUC_UNUSED unsigned worker)
{
    const Predicting *predicting = context;
    const OwQuery *query = &predicting->queries[index];
    const OwLogistic *weights = known_weights(predicting, query);
    if (!weights || !has_other_cancer(features, predicting->explained_gene))
        weights = &predicting->weights[fold_of_query(query)][OW_HOLD_GENE];
    *predicting->terms = ow_logistic_terms(weights, features, predicting->explained_gene);
}

static bool predict(Predicting *predicting, size_t count, OwFeatureSink sink, GError **error)
{
    g_autoptr(OwChannels) channels = ow_channels_of(predicting->run->scene);
    predicting->channels = channels;
    bool needed[FOLDS + 1][OW_HOLD_LINK + 1] = {0};
    for (const OwQuery *query = predicting->queries; query < predicting->queries + count; query++) {
        needed[fold_of_query(query)][OW_HOLD_GENE] = true;
        needed[fold_of_query(query)][OW_HOLD_LINK] |= asks_for_known(query);
    }
    for (unsigned fold = 0; fold <= FOLDS; fold++)
        for (OwHold hold = OW_HOLD_GENE; hold <= OW_HOLD_LINK; hold++)
            if (needed[fold][hold] && !find_weights(predicting, fold, hold, error))
                return false;
    return ow_describe_cancers(predicting->run, channels, predicting->queries, count, sink, predicting,
                               error);
}

static bool score_cancers(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                          void *context, GError **error)
{
    Predicting predicting = {.run = run, .queries = queries, .sink = sink, .context = context};
    return predict(&predicting, count, give_scores, error);
}

static bool find_terms(const OwRun *run, const OwQuery *query, uint32_t gene, OwTerms *terms, GError **error)
{
    Predicting predicting = {.run = run, .queries = query, .explained_gene = gene, .terms = terms};
    return predict(&predicting, 1, give_terms, error);
}

const OwLearner ow_cancer_learner = {score_cancers, find_terms};
