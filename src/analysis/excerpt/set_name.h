/* Naming some genes by a gene set. A name describes them and tests nothing, since neighbours in a network
 * share pathways anyway. */
#pragma once

#include "data/scene.h"

typedef struct {
    uint32_t set; /* a node of OW_GENE_SET, or OW_NONE */
    uint32_t overlap;
    double log_p; /* hypergeometric, among the task's genes */
} OwSetName;

/* Of the sets that hold `least` of these distinct genes, the one that chance would overlap least. */
OwSetName ow_name_by_set(const OwScene *scene, OwTask task, const uint32_t *genes, size_t count,
                         uint32_t least);
