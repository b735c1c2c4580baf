/* The loaded gene sets that a list of genes falls into. */
#pragma once

#include "base/table.h"
#include "models/ranking.h"

typedef struct {
    uint32_t set;     /* a node of OW_GENE_SET */
    uint32_t overlap; /* with the list */
    uint32_t size;    /* among the genes that the list was drawn from */
    double log_p;     /* hypergeometric */
} OwSetHit;

/* The set that distinct genes, drawn from the task's, are least likely to overlap so much by chance.
 * Its `set` is OW_NONE if none holds two of them. Lists of known cancer genes do not count. */
OwSetHit ow_best_gene_set(const OwScene *scene, OwTask task, const uint32_t *genes, size_t count);

typedef struct {
    size_t genes; /* how many of the ranking's best are tested */
    bool with_known;
    size_t draws;
    uint64_t seed;
    bool folds;
    size_t top; /* rows */
} OwEnrichOptions;

/* `set overlap size expected p q folded genes`, the most surprising first. p is hypergeometric;
 * `expected` and q come from the rankings of degree-matched random seeds. */
OwTable *ow_enrich_table(const OwRun *run, const OwQuery *query, const OwEnrichOptions *options,
                         GError **error);
