#include "models/ensemble/tumor_evidence.h"

#include <gsl/gsl_pow_int.h>
#include <string.h>

#include "base/order.h"

/* The values of a gene. Each log ratio comes with several numbers of pseudo-carriers, since the fit can mix
 * them and so find how far to trust small counts. */
typedef enum {
    ANY_GENE,         /* 1 */
    FREQUENCY,        /* the log-odds of being altered in the cohort */
    SHRUNK_FREQUENCY, /* the same, drawn towards that of an average gene */
    LEAN,             /* its carriers' mean log burden, less the usual one: low for a driver */
    LENGTH,
    RAW_EXCESS, /* the log of its carriers at the site, over those that the cohort's rate would give */
    EXCESS,
    SHRUNK_EXCESS,
    ABSENCE, /* the log of the share of the site's patients who lack it */
    /* How the tumor's other genes move its chance. These are 0 for a gene that is not regressed. */
    PARTNERS_RATIO,
    PARTNERS_ABSENCE,
    PARTNERS_SHIFT,
    GENE_VALUES
} GeneValue;

static const float pseudo_carriers[GENE_VALUES] = {
    [FREQUENCY] = 0.5F, [SHRUNK_FREQUENCY] = 10, [LEAN] = 20, [RAW_EXCESS] = 0.1F,
    [EXCESS] = 2,       [SHRUNK_EXCESS] = 20};

typedef struct {
    OwEvidence kind;
    GeneValue gene;
    unsigned power; /* of the tumor's log burden, less the usual one */
} Feature;

static const Feature all_features[] = {
    {OW_BY_FREQUENCY, FREQUENCY, 0},
    {OW_BY_FREQUENCY, SHRUNK_FREQUENCY, 0},
    {OW_BY_BURDEN, ANY_GENE, 1},
    {OW_BY_BURDEN, ANY_GENE, 2},
    /* Passengers follow a tumor's burden, and drivers hardly do. */
    {OW_BY_BURDEN, LEAN, 0},
    {OW_BY_BURDEN, LEAN, 1},
    {OW_BY_LENGTH, LENGTH, 0},
    {OW_BY_SITE, RAW_EXCESS, 0},
    {OW_BY_SITE, EXCESS, 0},
    {OW_BY_SITE, SHRUNK_EXCESS, 0},
    {OW_BY_SITE, ABSENCE, 0},
    {OW_BY_PARTNERS, PARTNERS_RATIO, 0},
    {OW_BY_PARTNERS, PARTNERS_ABSENCE, 0},
    {OW_BY_PARTNERS, PARTNERS_SHIFT, 0},
};
enum { FEATURES = G_N_ELEMENTS(all_features) };

OwLogistic ow_frequency_weights(void)
{
    return (OwLogistic){.base = -log(OW_LINK_PARTS), .weight = {1}};
}

OwJudgedTumor ow_tumor_of(const OwPools *pools, const OwQuery *query, bool by_site)
{
    OwJudgedTumor tumor = {by_site ? ow_pool_of_query(pools, query) : OW_WHOLE_COHORT, OW_NONE, *query};
    tumor.altered.seeds = g_memdup2(query->seeds, query->seed_count * sizeof(OwSeed));
    if (query->kind == OW_FROM_SAMPLE)
        tumor.patient = pools->patients->of_sample[query->subject];
    /* A sample surely has its genes, whatever they weigh as seeds. A site's shares are chances already. */
    float largest = query->kind == OW_FROM_SITE ? 1 : FLT_MIN;
    for (uint32_t i = 0; i < query->seed_count; i++)
        largest = MAX(largest, query->seeds[i].weight);
    for (uint32_t i = 0; i < query->seed_count; i++)
        tumor.altered.seeds[i].weight = query->kind == OW_FROM_SAMPLE ? 1 : query->seeds[i].weight / largest;
    return tumor;
}

void ow_tumor_clear(OwJudgedTumor *tumor)
{
    ow_query_clear(&tumor->altered);
}

/* The weights say nothing of a burden that no patient has, as a short list's may be. */
static float burden_of(const OwPools *pools, const OwJudgedTumor *tumor)
{
    float burden = 0;
    for (uint32_t i = 0; i < tumor->altered.seed_count; i++)
        burden += tumor->altered.seeds[i].weight;
    return CLAMP(burden, pools->least_genes, pools->most_genes);
}

/* The tumor's patient if it has a link, and so is in the pools; else OW_NONE. */
static uint32_t pooled_patient(const OwPools *pools, const OwJudgedTumor *tumor)
{
    if (tumor->patient == OW_NONE || ow_sparse_degree(pools->patients->genes, tumor->patient) == 0)
        return OW_NONE;
    return tumor->patient;
}

static float relative_burden(const OwPools *pools, const OwJudgedTumor *tumor)
{
    return log1pf(burden_of(pools, tumor)) - pools->usual_burden;
}

/* The counts of some genes, without the tumor's patient. */
typedef struct {
    const uint32_t *genes;
    uint32_t count;
    float *in_cohort, *at_site; /* carriers */
    float *burden_sums;
    float *cohort_coverage, *site_coverage;
} Counts;

static void clear_counts(Counts *counts)
{
    g_free(counts->in_cohort);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counts, clear_counts)

static Counts counts_of(const OwPools *pools, const OwJudgedTumor *tumor, const uint32_t *genes, size_t count)
{
    const OwPool *cohort = &pools->pool[OW_WHOLE_COHORT];
    const OwPool *site = &pools->pool[tumor->pool];
    const OwSparse *links = pools->patients->genes;
    uint32_t patient = pooled_patient(pools, tumor);
    float own_burden = patient == OW_NONE ? 0 : log1pf((float)ow_sparse_degree(links, patient));
    float *storage = g_new(float, 5 * count + 1);
    Counts counts = {genes,
                     (uint32_t)count,
                     storage,
                     storage + count,
                     storage + 2 * count,
                     storage + 3 * count,
                     storage + 4 * count};
    for (size_t i = 0; i < count; i++) {
        float own = patient != OW_NONE && ow_sparse_find(links, patient, genes[i]) != OW_NONE ? 1 : 0;
        counts.in_cohort[i] = cohort->carriers[genes[i]] - own;
        counts.at_site[i] = site->carriers[genes[i]] - own;
        counts.burden_sums[i] = pools->burden_sums[genes[i]] - own * own_burden;
        counts.cohort_coverage[i] = cohort->coverage[genes[i]];
        counts.site_coverage[i] = site->coverage[genes[i]];
    }
    return counts;
}

static void find_frequency(const OwPools *pools, const Counts *counts, float prior, float *odds)
{
    float patients = (float)pools->pool[OW_WHOLE_COHORT].patients->len;
    for (uint32_t i = 0; i < counts->count; i++) {
        float carriers = MIN(counts->in_cohort[i] / counts->cohort_coverage[i], patients);
        odds[i] = (carriers + prior) / (patients - carriers + prior);
    }
}

static void find_excess(const OwPools *pools, uint32_t pool, const Counts *counts, float prior, float *excess)
{
    float share = (float)pools->pool[pool].links / (float)pools->pool[OW_WHOLE_COHORT].links;
    for (uint32_t i = 0; i < counts->count; i++) {
        float expected =
            share * counts->in_cohort[i] * (counts->site_coverage[i] / counts->cohort_coverage[i]);
        excess[i] = (counts->at_site[i] + prior) / (expected + prior);
    }
}

static void find_partner_values(const OwPools *pools, const OwJudgedTumor *tumor, const Counts *counts,
                                float *const *values)
{
    /* Keeps the ratios finite. */
    const float margin = 0.1F;
    const OwPool *pool = &pools->pool[tumor->pool];
    const OwPartners *partners = &pool->partners;
    g_autofree float *chances = g_new(float, partners->count + 1);
    ow_partners_predict(partners, pools->patients->genes, pooled_patient(pools, tumor), &tumor->altered,
                        chances);
    float patients = (float)pool->patients->len;
    float burden = (1 + burden_of(pools, tumor)) / (1 + (float)pool->links / patients);
    for (uint32_t i = 0; i < counts->count; i++) {
        uint32_t place = partners->place[counts->genes[i]];
        /* A gene that is regressed only thanks to this patient's link would give that link away. */
        if (place == OW_NONE || counts->at_site[i] < partners->least_carriers)
            continue;
        /* What the tumor's burden alone would make of the gene's frequency. */
        float usual = burden * counts->at_site[i] / (patients + (burden - 1) * counts->at_site[i]);
        float chance = CLAMP(chances[place], 0, 1);
        values[PARTNERS_RATIO][i] = (chance + margin) / (usual + margin);
        values[PARTNERS_ABSENCE][i] = (1 - chance + margin) / (1 - usual + margin);
        values[PARTNERS_SHIFT][i] = chances[place] - usual;
    }
}

/* Fills the first GENE_VALUES columns. */
static void find_gene_values(const OwPools *pools, const OwJudgedTumor *tumor, const Counts *counts,
                             bool with_partners, OwFeatures *table)
{
    static const GeneValue ratios[] = {FREQUENCY,     SHRUNK_FREQUENCY, RAW_EXCESS,     EXCESS,
                                       SHRUNK_EXCESS, ABSENCE,          PARTNERS_RATIO, PARTNERS_ABSENCE};
    ow_features_restart(table, counts->count);
    float *values[GENE_VALUES];
    for (GeneValue value = 0; value < GENE_VALUES; value++)
        values[value] = ow_features_add_constant(table, OW_NO_EVIDENCE,
                                                 value == LENGTH || value == PARTNERS_SHIFT ? 0 : 1);
    for (GeneValue value = FREQUENCY; value <= SHRUNK_FREQUENCY; value++)
        find_frequency(pools, counts, pseudo_carriers[value], values[value]);
    for (GeneValue value = RAW_EXCESS; value <= SHRUNK_EXCESS; value++)
        find_excess(pools, tumor->pool, counts, pseudo_carriers[value], values[value]);
    /* A little more than all, so that the logarithm stays finite. */
    float patients = 1.05F * (float)pools->pool[tumor->pool].patients->len;
    for (uint32_t i = 0; i < counts->count; i++) {
        values[LEAN][i] = (counts->burden_sums[i] - pools->usual_burden * counts->in_cohort[i]) /
                          (counts->in_cohort[i] + pseudo_carriers[LEAN]);
        values[ABSENCE][i] = 1 - counts->at_site[i] / patients;
    }
    for (uint32_t i = 0; pools->lengths.count > 0 && i < counts->count; i++)
        values[LENGTH][i] = pools->lengths.column[0][counts->genes[i]];
    if (with_partners)
        find_partner_values(pools, tumor, counts, values);
    for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++)
        ow_features_log(table, values[ratios[i]]);
}

void ow_describe_tumor(const OwPools *pools, const OwJudgedTumor *tumor, const uint32_t *genes,
                       uint32_t count, OwFeatures *features)
{
    g_auto(Counts) counts = counts_of(pools, tumor, genes, count);
    g_auto(OwFeatures) of_genes = {0};
    find_gene_values(pools, tumor, &counts, true, &of_genes);
    float burden = relative_burden(pools, tumor);
    ow_features_restart(features, count);
    for (const Feature *feature = all_features; feature < all_features + FEATURES; feature++) {
        float *column = ow_features_add(features, feature->kind);
        float factor = (float)gsl_pow_uint(burden, feature->power);
        for (uint32_t i = 0; i < count; i++)
            column[i] = of_genes.column[feature->gene][i] * factor;
    }
}

static bool is_interaction(const Feature *feature)
{
    return feature->gene != ANY_GENE && feature->power > 0;
}

/* The first column is the weighted sum of the features that are a gene's alone. Each interaction's value of
 * the gene follows; those are the same in all pools. */
void ow_share_pool(const OwPools *pools, uint32_t pool, const OwLogistic *weights, OwFeatures *shared)
{
    uint32_t count = pools->patients->genes->columns;
    g_autofree uint32_t *genes = ow_sequence(count);
    OwJudgedTumor stranger = {.pool = pool, .patient = OW_NONE};
    g_auto(Counts) counts = counts_of(pools, &stranger, genes, count);
    g_auto(OwFeatures) of_genes = {0};
    find_gene_values(pools, &stranger, &counts, false, &of_genes);
    ow_features_restart(shared, count);
    float *sum = ow_features_add_constant(shared, OW_NO_EVIDENCE, 0);
    for (unsigned i = 0; i < FEATURES; i++) {
        const float *values = of_genes.column[all_features[i].gene];
        if (pool == OW_WHOLE_COHORT && is_interaction(&all_features[i]))
            memcpy(ow_features_add(shared, all_features[i].kind), values, count * sizeof *values);
        for (uint32_t gene = 0; all_features[i].power == 0 && gene < count; gene++)
            sum[gene] += weights->weight[i] * values[gene];
    }
}

/* The genes whose values are not the pool's: the patient's own, and the regressed. */
static GArray *list_special_genes(const OwPools *pools, const OwJudgedTumor *tumor)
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

void ow_predict_tumor(const OwPools *pools, const OwJudgedTumor *tumor, const OwLogistic *weights,
                      const OwFeatures *shared, OwFeatures *scratch, OwLanes *chances)
{
    float burden = relative_burden(pools, tumor);
    OwLogistic of_shared = {.base = weights->base, .sharp = weights->sharp, .weight = {1}};
    for (unsigned i = 0, column = 1; i < FEATURES; i++) {
        float weight = weights->weight[i] * (float)gsl_pow_uint(burden, all_features[i].power);
        of_shared.base -= (double)weights->weight[i] * weights->centre[i];
        if (is_interaction(&all_features[i]))
            of_shared.weight[column++] = weight;
        else if (all_features[i].gene == ANY_GENE)
            of_shared.base += weight;
    }
    OwFeatures columns = shared[OW_WHOLE_COHORT];
    columns.column[0] = shared[tumor->pool].column[0];
    ow_logistic_predict(&of_shared, &columns, chances);

    g_autoptr(GArray) special = list_special_genes(pools, tumor);
    const uint32_t *genes = (const uint32_t *)special->data;
    ow_describe_tumor(pools, tumor, genes, special->len, scratch);
    g_autoptr(OwLanes) own = ow_lanes_unset(ow_blocks_for(special->len));
    ow_logistic_predict(weights, scratch, own);
    for (unsigned i = 0; i < special->len; i++)
        ((float *)chances)[genes[i]] = ((const float *)own)[i];
}
