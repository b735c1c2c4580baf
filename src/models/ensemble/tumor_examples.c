#include "models/ensemble/tumor_examples.h"

#include "base/random.h"

enum {
    MOST_SAMPLES = 4096,
    /* For training to hide just one tenth of them. A smaller cohort hides several in turn. */
    ENOUGH_LINKS = 50000,
    /* Wanted from one sample, at least. */
    POSITIVES = 16,
    NEGATIVES = 24,
};

typedef struct {
    const OwPools *pools;
    const OwScene *scene;
    bool by_site;
    GArray *samples;    /* uint32_t */
    GPtrArray *chances; /* per pool: the running sum of each gene's chance to be drawn as a negative */
    OwExamples *examples;
    OwFeatures features[OW_MAX_THREADS];
} Sampling;

static void clear_sampling(Sampling *sampling)
{
    g_array_unref(sampling->samples);
    g_ptr_array_unref(sampling->chances);
    for (unsigned worker = 0; worker < ow_threads(); worker++)
        ow_features_clear(&sampling->features[worker]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampling, clear_sampling)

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

/* The genes that are to be examples, the positives first. */
typedef struct {
    GArray *genes, *weights; /* uint32_t, double */
} Picks;

static void clear_picks(Picks *picks)
{
    g_array_unref(picks->genes);
    g_array_unref(picks->weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picks, clear_picks)

static void add_pick(Picks *picks, uint32_t gene, double chance)
{
    double weight = 1 / chance;
    g_array_append_val(picks->genes, gene);
    g_array_append_val(picks->weights, weight);
}

/* Deals the links into OW_LINK_PARTS at random. */
static unsigned part_of_link(uint32_t patient, uint32_t gene)
{
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, (uint64_t)patient << 32 | gene);
    return ow_random_below(&random, OW_LINK_PARTS);
}

/* Takes one tenth of its genes from the tumor, and picks some of them. As in an evaluation, a gene counts
 * only if another patient has it. Those that stay weigh more, so that the burden is that of a whole tumor. */
static void hide_part(const OwPools *pools, OwJudgedTumor *tumor, unsigned part, double wanted, Picks *picks)
{
    OwQuery *altered = &tumor->altered;
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED + 1, altered->subject);
    double chance = MIN(1, wanted * OW_LINK_PARTS / altered->seed_count);
    uint32_t shown = 0;
    for (uint32_t i = 0; i < altered->seed_count; i++) {
        uint32_t gene = altered->seeds[i].node;
        if (part_of_link(tumor->patient, gene) != part)
            altered->seeds[shown++] = (OwSeed){OW_GENE, gene, OW_LINK_PARTS / (OW_LINK_PARTS - 1.0F)};
        else if (ow_random_real(&random) < chance && pools->patients->carriers[gene] > 1)
            add_pick(picks, gene, chance);
    }
    altered->seed_count = shown;
}

/* Evenly spaced draws from a random start. */
static void pick_negatives(const Sampling *sampling, const OwJudgedTumor *tumor, unsigned wanted,
                           double start, Picks *picks)
{
    const OwSparse *links = sampling->pools->patients->genes;
    const double *sums = sampling->chances->pdata[tumor->pool];
    for (unsigned draw = 0; draw < wanted; draw++) {
        double point = (start + draw) / wanted * sums[links->columns];
        uint32_t gene = 0;
        for (uint32_t left = links->columns; left > 1; left -= left / 2)
            gene += sums[gene + left / 2] <= point ? left / 2 : 0;
        if (ow_sparse_find(links, tumor->patient, gene) == OW_NONE &&
            ow_cohort_assayed(sampling->scene->data->cohort, tumor->altered.subject, gene, OW_ANY_KIND))
            add_pick(picks, gene, wanted * (sums[gene + 1] - sums[gene]));
    }
}

static void take_examples(size_t index, unsigned worker, void *context)
{
    Sampling *sampling = context;
    const OwPools *pools = sampling->pools;
    uint32_t sample = g_array_index(sampling->samples, uint32_t, index % sampling->samples->len);
    g_auto(OwQuery) query = ow_query_for_subject(sampling->scene, OW_TUMORS, sample);
    g_auto(OwJudgedTumor) tumor = ow_tumor_of(pools, &query, sampling->by_site);
    /* Heavily altered tumors hold the likeliest pairs, so they give more examples. */
    const OwPool *cohort = &pools->pool[OW_WHOLE_COHORT];
    double extra = 3.0 * query.seed_count * cohort->patients->len / cohort->links;
    g_auto(Picks)
        picks = {g_array_new(false, false, sizeof(uint32_t)), g_array_new(false, false, sizeof(double))};
    hide_part(pools, &tumor, (unsigned)(index / sampling->samples->len), POSITIVES + extra, &picks);
    if (tumor.altered.seed_count == 0)
        return;
    unsigned positives = picks.genes->len;
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED + 2, index);
    pick_negatives(sampling, &tumor, (unsigned)(NEGATIVES + 3 * extra), ow_random_real(&random), &picks);
    OwFeatures *features = &sampling->features[worker];
    ow_describe_tumor(pools, &tumor, (const uint32_t *)picks.genes->data, picks.genes->len, features);
    for (unsigned i = 0; i < picks.genes->len; i++)
        ow_examples_add(&sampling->examples[index], features, i, i < positives,
                        g_array_index(picks.weights, double, i));
}

GArray *ow_tumor_examples(const OwPools *pools, const OwScene *scene, bool by_site, OwJob *job,
                          GError **error)
{
    g_auto(Sampling) sampling = {pools, scene, by_site, list_samples(pools, scene->links[OW_TUMORS], by_site),
                                 .chances = g_ptr_array_new_with_free_func(g_free)};
    for (uint32_t pool = 0; pool < (by_site ? pools->count : 1); pool++)
        g_ptr_array_add(sampling.chances, running_chances(pools, &pools->pool[pool]));
    size_t hidden_parts = CLAMP(ENOUGH_LINKS / ow_sparse_entries(pools->patients->genes), 1, OW_LINK_PARTS);
    g_autoptr(GArray) examples = ow_examples_new(hidden_parts * sampling.samples->len);
    sampling.examples = (OwExamples *)examples->data;
    if (!ow_parallel_for(examples->len, take_examples, &sampling, NULL, job, error))
        return NULL;
    return g_steal_pointer(&examples);
}
