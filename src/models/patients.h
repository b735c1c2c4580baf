/* A scene's sample-gene links as the models that read the cohort count them: by patient. */
#pragma once

#include "data/cohort/group.h"
#include "models/query.h"

typedef struct {
    const uint32_t *of_sample;
    OwSparse *genes;    /* patients by genes */
    uint32_t *carriers; /* per gene */
    float *coverage;    /* per gene: the share of the patients that were assayed for it; never 0 */
    /* Samples by the genes that only the patient's other samples have. These must not support the sample. */
    OwSparse *sibling_genes;
} OwPatients;

/* Cached. */
OwPatients *ow_scene_patients(const OwScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwPatients, ow_unref)

/* The carriers that a gene would have if all patients had been assayed for it, less `left_out` of them. */
static inline float ow_gene_frequency(const OwPatients *patients, uint32_t gene, uint32_t left_out)
{
    return (float)(patients->carriers[gene] - left_out) / patients->coverage[gene];
}

/* A copy in which each seed weighs the chance that the tumor has its gene. */
OwQuery ow_query_as_tumor(const OwQuery *query);

/* Of such a query. Users know it as the models' "burden", but unlike the burden of the analyses it counts
 * the genes that the scene shows, and so none that is held out. */
static inline float ow_link_count(const OwQuery *tumor)
{
    return (float)ow_query_total_weight(tumor);
}

/* The query's row of `sibling_genes`, which has `count`; none unless it is a sample's. */
const uint32_t *ow_sibling_genes(const OwPatients *patients, const OwQuery *query, uint32_t *count);
/* Per gene, the share of a group's patients that were assayed for it; never 0. Free with g_free. */
float *ow_group_coverage(const OwGroup *group);
