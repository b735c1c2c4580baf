/* How alike diseases are, and the layers of nearest neighbours that follow from it. */
#pragma once

#include "base/job.h"
#include "base/sparse.h"

/* Between the rows of a matrix from diseases to terms. A disease that a measure cannot place is at NAN.
 * Free with g_free. */
typedef struct {
    uint32_t count;
    double between[]; /* count x count */
} OwSimilarity;

/* For each term of HPO, minus the log of the share of diseases that have it or one below it. Free with
 * g_free. */
double *ow_phenotype_information(const OwSparse *parents, const OwSparse *annotations);

/* Each term against the most informative ancestor that it shares with the other disease (Resnik 1995),
 * averaged over the terms and over both directions. */
OwSimilarity *ow_similarity_by_phenotypes(const OwSparse *parents, const double *information,
                                          const OwSparse *terms, OwJob *job, GError **error);
/* Wang et al. 2007, by the first of each disease's terms. */
OwSimilarity *ow_similarity_by_ontology(const OwSparse *parents, const OwSparse *terms, OwJob *job,
                                        GError **error);
bool ow_similarity_places(const OwSimilarity *similarity, uint32_t disease);

/* Links each row of `diseases` to the `k` others with the highest best-match average above 0; ties go to
 * the lower row. Its columns are those of the similarity. */
OwSparse *ow_nearest_neighbours(const OwSparse *diseases, const OwSimilarity *similarity, unsigned k,
                                OwJob *job, GError **error);
