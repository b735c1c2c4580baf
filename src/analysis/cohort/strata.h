/* A group's carriers and burdens for each kind of alteration, and its batches: the patients of one site who
 * had the same assays, and so can be compared with each other. */
#pragma once

#include "data/cohort/group.h"

typedef struct {
    uint32_t site, size;
    const OwPanel *panels[OW_KINDS];
} OwBatch;

/* It borrows the group. */
typedef struct {
    const OwGroup *group;
    OwSparse *carriers[OW_KINDS]; /* genes by patients, where the patient's panel has the gene */
    double *burdens[OW_KINDS];    /* per patient */
    OwBatch *batches;
    uint32_t batch_count;
    uint32_t *batch_of; /* per patient */
} OwStrata;

OwStrata *ow_strata_new(const OwGroup *group);
/* With any numbers, one for each patient, in place of the sites. NULL puts all in one. */
OwStrata *ow_strata_by(const OwGroup *group, const uint32_t *sites);
void ow_strata_free(OwStrata *strata);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwStrata, ow_strata_free)

OwKinds ow_batch_assays(const OwBatch *batch, uint32_t gene);
/* The patients (uint32_t) who have one of the genes altered in one of these ways, each once. */
GArray *ow_strata_carriers(const OwStrata *strata, const uint32_t *genes, uint32_t count, OwKinds kinds);
