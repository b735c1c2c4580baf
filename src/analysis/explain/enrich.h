/* The loaded gene sets that a list of genes falls into. */
#pragma once

#include "analysis/cohort/gene_sets.h"
#include "models/ranking.h"

typedef struct {
    size_t genes; /* how many of the ranking's best are tested */
    bool with_known;
    size_t draws;
    uint64_t seed;
} OwEnrichOptions;

/* What is expected, and p and q, come from the rankings of degree-matched random seeds. */
typedef struct {
    uint32_t overlap, size;
    double expected;
    double weight, expected_weight; /* the evidence of the genes that overlap, which p tests */
    double p, q;
} OwEnrichedSet;

typedef struct {
    OwEnrichedSet *sets; /* per set */
    GArray *findings;    /* OwSetFinding: the sets that overlap the top, the most surprising first */
    float *evidence;     /* per gene: the root of how far it lies above the cut */
    size_t draws;        /* behind p: those asked for, and the pilot draws that set the scale of q */
    uint32_t top_count, candidate_count;
} OwEnrichment;

OwEnrichment *ow_enrichment_new(const OwRun *run, const OwQuery *query, const OwEnrichOptions *options,
                                GError **error);
void ow_enrichment_free(OwEnrichment *enrichment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwEnrichment, ow_enrichment_free)
