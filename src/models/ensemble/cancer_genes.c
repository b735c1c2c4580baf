/* Finds the cancer genes that belong with a cancer's genes, a site's drivers or a list. It learns from known
 * genes that it holds out as an evaluation would, so that they look like new ones: the seeds themselves if
 * they are many, and else the cancers' links. A query that holds a gene out gets weights learnt without that
 * gene's whole fold. */
#include "base/random.h"
#include "base/text.h"
#include "models/ensemble/cancer_evidence.h"
#include "models/ensemble/learners.h"

enum {
    FOLDS = 10,
    NO_FOLD = FOLDS,
    LEAST_GENES = 10,
    SEED_PARTS = OW_LANES, /* held out side by side, for the price of one */
    NEGATIVES = 192,       /* about, for one link */
};
static const unsigned MOST_QUERIES[] = {[OW_HOLD_GENE] = 512, [OW_HOLD_LINK] = 128};
/* A link's negatives together weigh this many times as much as it does. */
static const double NEGATIVE_WEIGHT = 20;
static const double PENALTY = 20;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwLogistic, ow_unref)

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
    const OwSparse *cancers; /* of each gene */
    GArray *pool;            /* uint32_t: the genes that may be examples, with or without a cancer */
    uint32_t genes, links;   /* that could be positives */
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
    const OwSparse *cancers = ow_scene_links(scene, OW_GENE, OW_CANCER);
    TrainingSet set = {hold, cancers, g_array_new(false, false, sizeof(uint32_t)),
                       .queries = ow_queries_new()};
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

static void take_examples(size_t index, const OwFeatures *features, void *context,
                          G_GNUC_UNUSED unsigned worker)
{
    const TrainingSet *set = context;
    const OwQuery *query = &g_array_index(set->queries, OwQuery, index);
    OwExamples *examples = &g_array_index(set->examples, OwExamples, index);
    /* A few genes have many cancers, and a new gene is no likelier to resemble them for that. */
    double weight = set->hold == OW_HOLD_GENE ? 1.0 / ow_sparse_degree(set->cancers, query->held_gene) : 1;
    ow_examples_add(examples, features, query->held_gene, true, weight);
    uint32_t count = MIN(NEGATIVES, set->pool->len);
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, index);
    for (uint32_t i = 0; i < count; i++) {
        size_t place = (size_t)((i + ow_random_real(&random)) * set->pool->len / count);
        uint32_t gene = g_array_index(set->pool, uint32_t, MIN(place, set->pool->len - 1));
        if (ow_sparse_find(set->cancers, gene, query->subject) == OW_NONE)
            ow_examples_add(examples, features, gene, false, weight * NEGATIVE_WEIGHT / count);
    }
}

/* `share` is the chance that a cancer's missing gene is of this set's kind. */
static bool fit_weights(OwLogistic *weights, TrainingSet *set, double share, const OwRun *run,
                        const OwChannels *channels, unsigned left_out, GError **error)
{
    if (!ow_describe_genes(run, channels, (OwQuery *)set->queries->data, set->queries->len, take_examples,
                           set, error) ||
        !ow_logistic_fit(weights, (OwExamples *)set->examples->data, set->examples->len,
                         (OwFitting){left_out, PENALTY, 0}, run->job, error))
        return false;
    weights->base += log(share * NEGATIVE_WEIGHT / set->pool->len);
    return true;
}

static bool learn_from_links(OwLogistic *weights, const OwRun *run, const OwChannels *channels, OwHold hold,
                             unsigned left_out, GError **error)
{
    const OwScene *scene = run->scene;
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
        return fit_weights(weights, &new_genes, 1 - recurring, run, channels, left_out, error);
    if (known_genes.genes < LEAST_GENES / 2 || left_out & 1U << OW_BY_OTHER_CANCERS)
        return true;
    return fit_weights(weights, &known_genes, recurring, run, channels, left_out, error);
}

typedef struct {
    const OwScene *scene;
    const bool *is_seed;
    OwExamples *examples;
} SeedSampling;

/* Each gene is an example once, as the seeds of the other parts show it. */
static void take_part(size_t part, const OwFeatures *features, void *context, G_GNUC_UNUSED unsigned worker)
{
    const SeedSampling *sampling = context;
    for (uint32_t gene = (uint32_t)part; gene < features->genes; gene += SEED_PARTS)
        if (has_other_edge(sampling->scene, gene))
            ow_examples_add(&sampling->examples[part], features, gene, sampling->is_seed[gene], 1);
}

/* Without the seeds whose number leaves this remainder. */
static OwQuery query_without(const OwQuery *query, unsigned divisor, unsigned remainder)
{
    OwQuery rest = {OW_FROM_LIST, OW_NONE, .seeds = g_new(OwSeed, query->seed_count + 1)};
    for (uint32_t i = 0; i < query->seed_count; i++)
        if (query->seeds[i].node % divisor != remainder)
            rest.seeds[rest.seed_count++] = query->seeds[i];
    return rest;
}

static bool learn_from_seeds(OwLogistic *weights, const OwRun *run, const OwChannels *channels,
                             const OwQuery *query, unsigned left_out, GError **error)
{
    g_autofree bool *is_seed = g_new0(bool, ow_layer(run->scene->data, OW_GENE)->count);
    for (uint32_t i = 0; i < query->seed_count; i++)
        is_seed[query->seeds[i].node] = true;
    g_autoptr(GArray) parts = ow_queries_new();
    for (unsigned part = 0; part < SEED_PARTS; part++) {
        OwQuery rest = query_without(query, SEED_PARTS, part);
        g_array_append_val(parts, rest);
    }
    g_autoptr(GArray) examples = ow_examples_new(SEED_PARTS);
    SeedSampling sampling = {run->scene, is_seed, (OwExamples *)examples->data};
    if (!ow_describe_genes(run, channels, (OwQuery *)parts->data, SEED_PARTS, take_part, &sampling, error) ||
        !ow_logistic_fit(weights, sampling.examples, SEED_PARTS, (OwFitting){left_out, PENALTY, 0}, run->job,
                         error))
        return false;
    return weights->fitted || ow_fail(error, "the ensemble needs both seeds and other genes with an edge to "
                                             "learn from; pick other seeds, or use model heat");
}

/* The weights that score one query. */
typedef struct {
    OwLogistic plain;
    OwLogistic of_known; /* for the genes that have another cancer, if it is `fitted` */
} Weights;

typedef struct {
    const OwRun *run;
    const OwQuery *queries;
    const OwChannels *channels;
    OwScoreSink sink;
    void *context;
    uint32_t explained_gene;
    OwTerms *terms;
    Weights *weights; /* per query */
} Predicting;

static bool learns_from_seeds(const OwQuery *query)
{
    /* Unless they are its drivers, a site's seeds are all that is altered there. */
    if (query->kind != OW_FROM_LIST && !query->by_drivers)
        return false;
    return query->seed_count + (query->hold != OW_HOLD_NOTHING) >= LEAST_GENES;
}

/* `hold` says which of the links' two regressions is wanted; OW_HOLD_NOTHING asks for that of the seeds. */
static bool find_weights(OwLogistic *found, const Predicting *predicting, const OwQuery *query, OwHold hold,
                         GError **error)
{
    const OwRun *run = predicting->run;
    unsigned fold = query->hold ? fold_of(query->held_gene) : NO_FOLD;
    /* Edges to the seeds add nothing to two steps from them where the seeds are one cancer's few genes. */
    unsigned left_out = ow_left_out(run) | (hold ? 1U << OW_BY_NEIGHBORS : 0);
    g_auto(OwQuery) shown = query_without(query, FOLDS, fold);
    OwCacheKey key = ow_cache_key("fit to cancer genes");
    unsigned choices[] = {fold, hold, left_out, query->kind == OW_FROM_CANCER};
    OW_KEY_ADD(&key, choices);
    ow_key_add_queries(&key, &shown, hold == OW_HOLD_NOTHING);
    g_autoptr(OwLogistic) weights = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (!weights) {
        ow_job_progress(run->job, "fitting the ensemble", fold == NO_FOLD ? -1 : (double)fold / FOLDS);
        g_autoptr(OwScene) scene = fold == NO_FOLD ? ow_ref(run->scene) : scene_without(run->scene, fold);
        OwRun blind = {scene, run->model, run->params, &(OwJob){.parent = run->job}};
        weights = ow_refcounted_new(sizeof(OwLogistic), NULL);
        if (hold ? !learn_from_links(weights, &blind, predicting->channels, hold, left_out, error)
                 : !learn_from_seeds(weights, &blind, predicting->channels, &shown, left_out, error))
            return false;
        ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, weights, sizeof *weights);
    }
    *found = *weights;
    return true;
}

static bool weigh_query(const Predicting *predicting, const OwQuery *query, Weights *weights, GError **error)
{
    if (learns_from_seeds(query))
        return find_weights(&weights->plain, predicting, query, OW_HOLD_NOTHING, error);
    if (!ow_scene_has_task(predicting->run->scene, OW_CANCERS))
        return ow_fail(error,
                       "the ensemble learns from %d seeds or more, or else from cancer-gene links; pick more "
                       "seeds, load such links, or use model heat",
                       LEAST_GENES);
    /* A query that holds a whole gene out asks for a new gene, and needs no weights for the others. */
    return find_weights(&weights->plain, predicting, query, OW_HOLD_GENE, error) &&
           (query->hold == OW_HOLD_GENE ||
            find_weights(&weights->of_known, predicting, query, OW_HOLD_LINK, error));
}

static bool has_other_cancer(const OwFeatures *features, uint32_t gene)
{
    return features->column[features->count - 1][gene] > 0;
}

static void give_scores(size_t index, const OwFeatures *features, void *context, unsigned worker)
{
    const Predicting *predicting = context;
    const Weights *weights = &predicting->weights[index];
    size_t blocks = ow_blocks_for(features->genes);
    g_autoptr(OwLanes) storage = ow_lanes_unset(2 * blocks);
    float *chances = (float *)storage;
    ow_logistic_predict(&weights->plain, features, storage);
    if (weights->of_known.fitted) {
        ow_logistic_predict(&weights->of_known, features, storage + blocks);
        for (uint32_t gene = 0; gene < features->genes; gene++)
            if (has_other_cancer(features, gene))
                chances[gene] = chances[blocks * OW_LANES + gene];
    }
    ow_give_gene_scores(predicting->run->scene, chances, 1, index, worker, predicting->sink,
                        predicting->context);
}

static void give_terms(size_t index, const OwFeatures *features, void *context, G_GNUC_UNUSED unsigned worker)
{
    const Predicting *predicting = context;
    const Weights *weights = &predicting->weights[index];
    uint32_t gene = predicting->explained_gene;
    bool is_known = weights->of_known.fitted && has_other_cancer(features, gene);
    *predicting->terms = ow_logistic_terms(is_known ? &weights->of_known : &weights->plain, features, gene);
}

static bool predict(Predicting *predicting, size_t count, OwFeatureSink sink, GError **error)
{
    g_autoptr(OwChannels) channels =
        ow_channels_of(predicting->run->scene, predicting->queries->kind == OW_FROM_CANCER);
    predicting->channels = channels;
    g_autofree Weights *weights = predicting->weights = g_new0(Weights, count);
    for (size_t i = 0; i < count; i++)
        if (!weigh_query(predicting, &predicting->queries[i], &weights[i], error))
            return false;
    return ow_describe_genes(predicting->run, channels, predicting->queries, count, sink, predicting, error);
}

static bool score_genes(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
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

const OwLearner ow_cancer_gene_learner = {score_genes, find_terms};
