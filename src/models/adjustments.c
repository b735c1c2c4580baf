#include "models/adjustments.h"

/* At the full power every tumor would get its site's drivers, whatever its own are. */
static const double POWER_FOR_ONE_TUMOR = 0.5;
/* A gene is a driver by then, and a smaller p would only drown its place in the network. */
static const double LEAST_P = 1e-5;
/* Among thousands of passengers some have a small p by luck, and at a higher power they lead the list. */
static const double POWER_OF_P = 0.125;

float ow_damping_degree(const OwRun *run)
{
    const OwSparse *network = ow_scene_merged(run->scene);
    uint32_t linked = 0;
    for (uint32_t gene = 0; gene < network->rows; gene++)
        linked += ow_sparse_degree(network, gene) > 0;
    return (float)(run->params.value[OW_DAMPING] * ow_sparse_entries(network) / MAX(linked, 1));
}

static double power_of(const OwRun *run, const OwQuery *query)
{
    return run->params.value[OW_EVIDENCE] * (query->kind == OW_FROM_SAMPLE ? POWER_FOR_ONE_TUMOR : 1);
}

/* A gene with no carrier has the factor 1. A long gene's carriers count less, as in a z-score. */
static float factor_of(OwGeneEvidence gene, double power)
{
    if (!(gene.carriers > 0))
        return 1;
    double p = isnan(gene.p) ? 1 : fmax(gene.p, LEAST_P);
    double carriers = gene.carriers / sqrt(gene.expected + 1.0);
    return (float)pow((2 * carriers + 1) / pow(p, POWER_OF_P), power);
}

float ow_evidence_factor(const OwRun *run, const OwQuery *query, uint32_t gene)
{
    return ow_uses_evidence(run, query) ? factor_of(query->evidence->of[gene], power_of(run, query)) : 1;
}

void ow_apply_evidence(const OwRun *run, const OwQuery *query, float *values)
{
    if (!ow_uses_evidence(run, query))
        return;
    /* The powers cost as much as a diffusion, and a site's tumors share them. */
    const OwCohortEvidence *evidence = query->evidence;
    double power = power_of(run, query);
    OwCacheKey key = evidence->key;
    OW_KEY_ADD(&key, power);
    float *factors = ow_scene_cache_get(run->scene, OW_FROM_NETWORKS, key);
    if (!factors) {
        size_t bytes = evidence->gene_count * sizeof *factors;
        factors = ow_refcounted_new(bytes, NULL);
        for (uint32_t gene = 0; gene < evidence->gene_count; gene++)
            factors[gene] = factor_of(evidence->of[gene], power);
        ow_scene_cache_put(run->scene, OW_FROM_NETWORKS, key, factors, bytes);
    }
    for (uint32_t gene = 0; gene < evidence->gene_count; gene++)
        values[gene] *= factors[gene];
    ow_unref(factors);
}
