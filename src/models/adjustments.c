#include "models/adjustments.h"

/* At the full power every tumor would get its site's drivers, whatever its own are. */
static const double POWER_FOR_ONE_TUMOR = 0.5;
/* A gene is a driver by then, and a smaller p would only drown its place in the network. */
static const double LEAST_P = 1e-5;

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

/* Half a carrier is added, so that a gene with none has the factor 1. Among thousands of passengers some
 * have a small p by luck, so only its fourth root counts. */
static float factor_of(OwGeneEvidence gene, double power)
{
    return (float)pow((2.0 * gene.carriers + 1) / sqrt(sqrt(fmax(gene.p, LEAST_P))), power);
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
        factors = g_atomic_rc_box_alloc(bytes);
        for (uint32_t gene = 0; gene < evidence->gene_count; gene++)
            factors[gene] = factor_of(evidence->of[gene], power);
        ow_scene_cache_put(run->scene, OW_FROM_NETWORKS, key, factors, g_atomic_rc_box_release, bytes);
    }
    for (uint32_t gene = 0; gene < evidence->gene_count; gene++)
        values[gene] *= factors[gene];
    g_atomic_rc_box_release(factors);
}
