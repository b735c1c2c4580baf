/* What the tests of gene sets have in common: their results, and folding the sets that repeat one another. */
#pragma once

#include "base/table.h"
#include "data/scene.h"

/* Sets by genes; fails, saying how to get some, if none is loaded. */
const OwSparse *ow_gene_sets(const OwDataset *data, GError **error);
/* Per set: whether it is a list of known cancer genes, and so no pathway. Free with g_free. */
bool *ow_known_gene_lists(const OwDataset *data);

/* Sets in order of merit. One folds under a better one that holds at least half of its evidence. */
typedef struct {
    const OwDataset *data;
    const float *evidence; /* per gene, 0 or more */
    bool folds;            /* otherwise every set is shown, with the one that it would fold under */
    GArray *shown;         /* uint32_t */
    uint32_t *under;       /* per set; OW_NONE for one that stands alone */
    uint32_t *folded;      /* per set: how many are under it */
} OwFolding;

/* `sets` come best first. It borrows `evidence`. */
OwFolding ow_fold_sets(const OwDataset *data, const uint32_t *sets, size_t count, const float *evidence,
                       bool folds, size_t top);
void ow_folding_clear(OwFolding *folding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwFolding, ow_folding_clear)

/* The set's genes that have evidence (uint32_t), the strongest first. */
GArray *ow_folding_genes(const OwFolding *folding, uint32_t set);
/* A cell that names the first `most` of them, each with its count if `counts` (per gene) is given. */
void ow_folding_add_genes(const OwFolding *folding, OwTable *table, uint32_t set, const uint32_t *counts,
                          size_t most);
/* The column `folded` or `under`, and a set's cell in it. */
void ow_folding_add_column(const OwFolding *folding, OwTable *table);
void ow_folding_add_cell(const OwFolding *folding, OwTable *table, uint32_t set);
