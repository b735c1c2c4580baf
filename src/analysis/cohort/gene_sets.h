/* What the tests of gene sets have in common: collapsing the sets that tell the same story. */
#pragma once

#include "data/scene.h"

/* Sets by genes; fails, saying how to get some, if none is loaded. */
const OwSparse *ow_gene_sets(const OwDataset *data, GError **error);
/* Per set: whether it is a list of known cancer genes, and so no pathway. Free with g_free. */
bool *ow_known_gene_lists(const OwDataset *data);
/* Whether its name tells what a few of its genes do together. */
bool ow_set_is_specific(const OwDataset *data, uint32_t set);

typedef struct {
    uint32_t set;
    uint32_t lone_gene; /* the gene that it rests on, or OW_NONE */
    uint32_t under;     /* the place of the better finding that it repeats, or OW_NONE */
    uint32_t repeats;   /* how many are under it */
    bool is_significant;
} OwSetFinding;

/* Sets `under` and `repeats` of `findings` (OwSetFinding), which come best first. Sets that rest on the same
 * gene go together. Another is hidden if better ones hold half of its `evidence` (per gene, 0 or more), or
 * any of a broad set's. Significant sets count as better, and among them the specific ones. */
void ow_collapse_findings(const OwDataset *data, GArray *findings, const float *evidence);
/* The set's genes that have evidence (uint32_t), the strongest first. */
GArray *ow_genes_with_evidence(const OwDataset *data, uint32_t set, const float *evidence);
