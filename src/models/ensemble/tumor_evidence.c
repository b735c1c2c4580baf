#include "models/ensemble/tumor_evidence.h"

#include <string.h>

#include "base/order.h"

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

OwLogistic ow_frequency_weights(void)
{
    return (OwLogistic){.base = -log(OW_LINK_PARTS), .weight = {[FREQUENCY] = 1}};
}

OwJudgedTumor ow_judged_tumor(const OwPools *pools, const OwQuery *altered, bool by_site)
{
    uint32_t patient =
        altered->kind == OW_FROM_SAMPLE ? pools->patients->of_sample[altered->subject] : OW_NONE;
    if (patient != OW_NONE && ow_sparse_degree(pools->patients->genes, patient) == 0)
        patient = OW_NONE;
    return (OwJudgedTumor){by_site ? ow_pool_of_query(pools, altered) : OW_WHOLE_COHORT, patient, altered};
}

/* The weights say nothing of a number that no patient has, as a short list's may be. */
static float links_of(const OwPools *pools, const OwJudgedTumor *tumor)
{
    float count = ow_link_count(tumor->altered);
    return CLAMP(count, pools->least_links, pools->most_links);
}

static float relative_links(const OwPools *pools, const OwJudgedTumor *tumor)
{
    return log1pf(links_of(pools, tumor)) - pools->usual_log_links;
}

/* Fills the columns that come from the genes' counts, as ratios where they are to be logs. Returns each
 * gene's carriers at the site. */
static float *count_genes(const OwPools *pools, const OwJudgedTumor *tumor, const uint32_t *genes,
                          uint32_t count, float *const *column)
{
    const OwPool *cohort = &pools->pool[OW_WHOLE_COHORT];
    const OwPool *site = &pools->pool[tumor->pool];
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

static void add_partners(const OwPools *pools, const OwJudgedTumor *tumor, const uint32_t *genes,
                         uint32_t count, const float *at_site, float *const *column)
{
    const OwPool *pool = &pools->pool[tumor->pool];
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
OwFeatures ow_describe_tumor(const OwPools *pools, const OwJudgedTumor *tumor, const uint32_t *genes,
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

/* The first column is the weighted sum of a usual tumor's features. The whole cohort's second is LEAN, which
 * is the same in all pools. */
OwFeatures ow_share_pool(const OwPools *pools, uint32_t pool, const OwLogistic *weights)
{
    OwFeatures shared = {.genes = pools->patients->genes->columns};
    g_autofree uint32_t *genes = ow_sequence(shared.genes);
    g_auto(OwFeatures) usual =
        ow_describe_tumor(pools, &(OwJudgedTumor){pool, OW_NONE, NULL}, genes, shared.genes);
    float *sum = ow_features_add(&shared, OW_NO_EVIDENCE);
    for (Feature feature = 0; feature < FEATURES; feature++)
        for (uint32_t gene = 0; gene < shared.genes; gene++)
            sum[gene] += weights->weight[feature] * (usual.column[feature][gene] - weights->centre[feature]);
    if (pool == OW_WHOLE_COHORT)
        memcpy(ow_features_add(&shared, OW_BY_LINKS), usual.column[LEAN], shared.genes * sizeof(float));
    return shared;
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
    g_auto(OwFeatures) features = ow_describe_tumor(pools, tumor, genes, special->len);
    g_autoptr(OwLanes) own = ow_lanes_unset(ow_blocks_for(special->len));
    ow_logistic_predict(weights, &features, own);
    for (unsigned i = 0; i < special->len; i++)
        ((float *)chances)[genes[i]] = ((const float *)own)[i];
}
