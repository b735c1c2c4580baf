/* The loaded gene sets that a list of genes falls into. */
#pragma once

#include "analysis/ranking.h"

typedef struct {
    uint32_t set;     /* a node of OW_GENE_SET */
    uint32_t overlap; /* with the list */
    uint32_t size;    /* among the genes that the list was drawn from */
    double log_p;     /* hypergeometric */
} OwSetHit;

/* The set that distinct genes, drawn from the task's, are least likely to overlap so much by chance.
 * Its `set` is OW_NONE if none holds two of them. */
OwSetHit ow_best_gene_set(const OwScene *scene, OwTask task, const uint32_t *genes, size_t count);
