/* The pairs that a fold judges: a sample and a gene that each have a training link in it. One with none is in
 * the cohort only through a held-out link, which would give that link away. A pair that is no link is a
 * negative only if the sample was assayed for the gene. */
#pragma once

#include "data/cohort/cohort.h"
#include "data/scene.h"
#include "eval/split.h"

typedef struct {
    const OwSplit *split;
    /* The fold that holds out every link of a gene or of a sample, or OW_NEVER_HELD. */
    uint8_t *gene_absent_in, *sample_absent_in;
    OwSparse *absent_genes; /* the former as folds by genes */
    /* Samples with the same panels share an assay. The first is for exomes, and has every linked gene. */
    uint32_t *assay_of;
    GArray *assays; /* OwMembers: the linked genes that it covers */
} OwCandidates;

OwCandidates ow_candidates_of(const OwSplit *split, const OwCohort *cohort);
void ow_candidates_clear(OwCandidates *candidates);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwCandidates, ow_candidates_clear)

static inline const OwMembers *ow_assay(const OwCandidates *candidates, uint32_t assay)
{
    return &g_array_index(candidates->assays, OwMembers, assay);
}

static inline bool ow_is_judged(const OwCandidates *candidates, unsigned fold, uint32_t sample, uint32_t gene)
{
    return candidates->sample_absent_in[sample] != fold && candidates->gene_absent_in[gene] != fold;
}

/* For each sample and each of the split's folds, its number of negatives; free with g_free.
 * With `among`, only the genes whose flag is set count. */
uint32_t *ow_negative_counts(const OwCandidates *candidates, const bool *among);
