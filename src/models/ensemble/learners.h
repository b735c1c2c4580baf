/* The ensemble's two halves. Each fits its weights when first asked, and caches them with the scene. */
#pragma once

#include "models/ensemble/logistic.h"

typedef struct {
    /* As a model's `score`. */
    bool (*score)(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink, void *context,
                  GError **error);
    bool (*find_terms)(const OwRun *run, const OwQuery *query, uint32_t gene, OwTerms *terms, GError **error);
} OwLearner;

extern const OwLearner ow_tumor_learner, ow_cancer_gene_learner;

/* Whether its patients share too few links to fit weights on, so that genes go by their frequency. */
bool ow_cohort_is_too_small(const OwScene *scene);

/* A bit for the kind of evidence that the run's `without` gives no weight. */
static inline unsigned ow_left_out(const OwRun *run)
{
    return 1U << (unsigned)run->params.value[0];
}
