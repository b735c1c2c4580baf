/* The gene sets that more tumors have altered than passengers explain. */
#pragma once

#include "analysis/cohort/gene_sets.h"
#include "analysis/cohort/strata.h"
#include "analysis/drivers/drivers.h"

typedef struct {
    uint32_t patients; /* with any of the genes altered */
    double expected;
    double log_p; /* NAN if none of the genes was assayed */
    double q;
    double rest_p; /* without the gene that has the most evidence */
} OwSetTest;

/* It borrows the group. */
typedef struct {
    OwKind kind; /* mutations, unless the group has none */
    uint32_t tested_count;
    OwSetTest *tests; /* per set */
    GArray *findings; /* OwSetFinding: the sets in excess */
    float *evidence;  /* per gene; 0 unless it stands out, or leads a set that does */
    OwDrivers *drivers;
    OwStrata *strata;
    const OwSparse *carriers; /* the strata's, of this kind */
    /* What passengers would give. */
    struct OwPassengerRate *rates; /* per gene */
    GArray *cells;
    uint32_t assayed_count; /* of genes */
} OwPathways;

OwPathways *ow_pathways_new(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error);
void ow_pathways_free(OwPathways *pathways);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwPathways, ow_pathways_free)

/* One gene as a set of its own, with the p and q of its test as a driver. Where there is none, its q
 * allows for all the genes that were assayed. */
OwSetTest ow_pathways_test_gene(const OwPathways *pathways, uint32_t gene);
/* The patients (uint32_t) who have any of the genes altered, by rising burden. */
GArray *ow_pathways_patients(const OwPathways *pathways, const uint32_t *genes, uint32_t count);
