#include "models/ensemble/tumor_examples.h"

#include "base/parallel.h"
#include "base/random.h"

enum {
    ENOUGH_LINKS = 50000,
    MOST_QUERIES = 4096,
    POSITIVES = 16, /* wanted from one lesson, at least */
    NEGATIVES = 24,
};

/* The genes that are shown stand in for the hidden ones too, or lessons would look sparser than queries. */
static OwQuery query_of(const OwScene *scene, const OwCohortEvidence *evidence, uint32_t sample)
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
static GArray *list_queries(const OwScene *scene, const OwCohortEvidence *evidence)
{
    const OwSparse *links = scene->links[OW_TUMORS];
    g_autofree uint32_t *samples = g_new(uint32_t, links->rows);
    uint32_t count = 0;
    for (uint32_t sample = 0; sample < links->rows; sample++)
        if (ow_sparse_degree(links, sample) > 0)
            samples[count++] = sample;
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, 0);
    ow_random_shuffle(&random, samples, count);
    GArray *queries = ow_queries_new();
    for (uint32_t i = 0; i < MIN(MOST_QUERIES, count); i++) {
        OwQuery query = query_of(scene, evidence, samples[i]);
        if (query.seed_count > 0)
            g_array_append_val(queries, query);
        else
            ow_query_clear(&query);
    }
    return queries;
}

/* A gene that is to be an example. */
typedef struct {
    uint32_t gene;
    bool linked;
    double weight;
} Pick;

typedef struct {
    const OwCohortEvidence *evidence;
    const OwSparse *links;
    const GArray *carried; /* uint32_t: the genes that some patient has */
    const OwQuery *queries;
    GArray **picks; /* per lesson */
    OwExamples *examples;
    size_t earlier; /* lessons */
} Sampling;

/* A gene that no other patient has is among the cohort's genes only because of this link: no example. */
static void pick_positives(const Sampling *sampling, size_t index, double wanted, OwRandom *random)
{
    const OwQuery *query = &sampling->queries[index];
    OwAltered all = ow_altered_in(sampling->links, query->subject);
    double chance = MIN(1, wanted / (double)MAX(1, all.count - query->seed_count));
    for (uint32_t i = 0, shown = 0; i < all.count; i++) {
        if (shown < query->seed_count && query->seeds[shown].node == all.genes[i])
            shown++;
        else if (sampling->evidence->pools->carriers[all.genes[i]] > 1 && ow_random_real(random) < chance)
            g_array_append_vals(sampling->picks[index], &(Pick){all.genes[i], true, 1 / chance}, 1);
    }
}

/* Genes that are often altered are the hard ones, so they are drawn more often and weigh less. */
static void pick_negatives(const Sampling *sampling, size_t index, double wanted, OwRandom *random)
{
    const OwCohortEvidence *evidence = sampling->evidence;
    const OwQuery *query = &sampling->queries[index];
    const OwPool *cohort = evidence->pools;
    const OwPool *site = &evidence->pools[ow_site_pool_of(evidence, query)];
    double per_carrier = wanted / 3 / cohort->links;
    double per_site_carrier = 2 * wanted / 3 / site->links;
    double due = ow_random_real(random);
    for (uint32_t i = 0; i < sampling->carried->len; i++) {
        uint32_t gene = g_array_index(sampling->carried, uint32_t, i);
        double chance = per_carrier * cohort->carriers[gene] + per_site_carrier * site->carriers[gene];
        chance = MIN(chance, 1);
        due -= chance;
        if (due >= 0)
            continue;
        due++;
        if (ow_sparse_find(evidence->rows, evidence->row_of[query->subject], gene) == OW_NONE)
            g_array_append_vals(sampling->picks[index], &(Pick){gene, false, 1 / chance}, 1);
    }
}

static void pick_examples(size_t query, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Sampling *sampling = context;
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED + 1, sampling->earlier + query);
    /* Heavily altered tumors hold the likeliest pairs, so they give more examples. */
    const OwPool *cohort = sampling->evidence->pools;
    double extra = 3.0 * sampling->queries[query].seed_count * cohort->patients / cohort->links;
    pick_positives(sampling, query, POSITIVES + extra, &random);
    pick_negatives(sampling, query, NEGATIVES + 3 * extra, &random);
}

/* Lessons by genes: the patient's own, and the picked. */
static OwSparse *genes_to_describe(const Sampling *sampling, uint32_t queries)
{
    const OwCohortEvidence *evidence = sampling->evidence;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) genes = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t query = 0; query < queries; query++) {
        OwAltered own = ow_altered_in(evidence->rows, evidence->row_of[sampling->queries[query].subject]);
        g_array_append_vals(genes, own.genes, own.count);
        for (unsigned i = 0; i < sampling->picks[query]->len; i++)
            g_array_append_val(genes, g_array_index(sampling->picks[query], Pick, i).gene);
        while (rows->len < genes->len)
            g_array_append_val(rows, query);
    }
    OwPairs pairs = {.count = rows->len, .row = (uint32_t *)rows->data, .column = (uint32_t *)genes->data};
    return ow_sparse_from_pairs(queries, evidence->rows->columns, &pairs);
}

static void take_examples(size_t query, OwFeatures *features, void *context, G_GNUC_UNUSED unsigned worker)
{
    const Sampling *sampling = context;
    for (unsigned i = 0; i < sampling->picks[query]->len; i++) {
        Pick pick = g_array_index(sampling->picks[query], Pick, i);
        ow_examples_add(&sampling->examples[query], features, ow_features_place(features, pick.gene),
                        pick.linked, pick.weight);
    }
}

static bool add_examples(GArray *examples, const OwCohortEvidence *evidence, const OwRun *run, GError **error)
{
    g_autoptr(GArray) queries = list_queries(run->scene, evidence);
    g_autoptr(GPtrArray) picks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (picks->len < queries->len)
        g_ptr_array_add(picks, g_array_new(false, false, sizeof(Pick)));
    g_autoptr(GArray) carried = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t gene = 0; gene < evidence->columns->rows; gene++)
        if (ow_sparse_degree(evidence->columns, gene) > 0)
            g_array_append_val(carried, gene);
    size_t earlier = examples->len;
    g_array_set_size(examples, examples->len + queries->len);
    Sampling sampling = {evidence,
                         run->scene->links[OW_TUMORS],
                         carried,
                         (OwQuery *)queries->data,
                         (GArray **)picks->pdata,
                         &g_array_index(examples, OwExamples, earlier),
                         earlier};
    if (!ow_parallel_for(queries->len, pick_examples, &sampling, NULL, run->job, error))
        return false;
    g_autoptr(OwSparse) chosen = genes_to_describe(&sampling, queries->len);
    return ow_describe_tumors(evidence, sampling.queries, queries->len, chosen, take_examples, &sampling,
                              run->job, error);
}

/* A small cohort hides several parts of its links in turn. */
bool ow_tumor_examples(GArray *examples, const OwCohortEvidence *whole, const OwRun *run, GError **error)
{
    if (!add_examples(examples, whole, run, error))
        return false;
    uint32_t parts = MIN(OW_LINK_PARTS, ENOUGH_LINKS / whole->pools->links);
    for (unsigned part = 1; part < parts; part++) {
        g_auto(OwCohortEvidence) evidence = {0};
        if (!ow_cohort_evidence_init(&evidence, run, part, error) ||
            !add_examples(examples, &evidence, run, error))
            return false;
    }
    return true;
}
