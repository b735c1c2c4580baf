/* Step 6: the genes that recur by copy number, fusion or methylation. One such event takes many genes with
 * it, and files do not say which, so this gives an order and a rough chance, but no p. */
#pragma once

#include "data/cohort/group.h"
#include "data/scene.h"

typedef struct {
    uint32_t gene_count;
    struct OwRecurrentGene {
        float expected; /* patients */
        float excess;   /* from 0 to 1: the part of its carriers that chance leaves unexplained */
        float chance;   /* that it, or a gene that is altered along with it, is a driver */
        float carriers; /* weighted by how focal their alterations are */
        uint32_t peak;  /* the gene that it is altered along with, which may be itself */
    } * of;
} OwRecurrentGenes;

/* NULL if the cohort has only mutations. */
OwRecurrentGenes *ow_recurrent_genes_new(const OwScene *scene, const OwGroup *group);
void ow_recurrent_genes_free(OwRecurrentGenes *recurrence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwRecurrentGenes, ow_recurrent_genes_free)

/* Divides each peak among its genes, by their carriers and their `merit`. Returns a share per gene; free with
 * g_free. `leads` (per gene) is set for the gene with each peak's largest share. */
float *ow_recurrent_genes_shares(const OwRecurrentGenes *recurrence, const float *merit, bool *leads);
