/* What the tests of gene sets have in common: collapsing the sets that tell the same story. */
#pragma once

#include "data/scene.h"

/* Sets by genes; fails, saying how to get some, if none is loaded. */
const OwSparse *ow_gene_sets(const OwDataset *data, GError **error);
/* Per set: whether it is a list of known cancer genes, and so no pathway. Free with g_free. */
bool *ow_known_gene_lists(const OwDataset *data);

typedef struct {
    uint32_t set;
    uint32_t lone_gene; /* the gene that it rests on, or OW_NONE */
    uint32_t under;     /* the place of the better finding that it repeats, or OW_NONE */
    uint32_t repeats;   /* how many are under it */
} OwSetFinding;

/* Sets `under` and `repeats` of `findings` (OwSetFinding), which come best first. Sets that rest on the same
 * gene go together. Another goes under a better one that holds at least half of its `evidence` (per gene, 0
 * or more). */
void ow_collapse_findings(const OwDataset *data, GArray *findings, const float *evidence);
/* The set's genes that have evidence (uint32_t), the strongest first. */
GArray *ow_genes_with_evidence(const OwDataset *data, uint32_t set, const float *evidence);
