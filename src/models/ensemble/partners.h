/* Co-alteration: a ridge regression of each common gene on the others, all from one inverse (EASE; Steck
 * 2019). A patient can be taken out of it exactly, without fitting again. */
#pragma once

#include "models/ensemble/features.h"

typedef struct {
    uint32_t count;       /* of the regressed genes; may be 0 */
    float least_carriers; /* that such a gene has */
    uint32_t *genes;
    uint32_t *place;  /* per gene: its place among those, or OW_NONE */
    OwLanes *inverse; /* of the penalised Gram matrix of those genes and, last, a constant */
} OwPartners;

/* From the listed rows of a patient-gene matrix, whose column sums are `carriers`.
 * After a cancel it can only be cleared. */
OwPartners ow_partners_fit(const OwSparse *links, const GArray *patients, const float *carriers,
                           const OwJob *job);
void ow_partners_clear(OwPartners *partners);
size_t ow_partners_bytes(const OwPartners *partners);

/* Each regressed gene's chance, given the tumor's other genes. `own` is the row of the tumor's patient if it
 * is among the fitted, else OW_NONE. */
void ow_partners_predict(const OwPartners *partners, const OwSparse *links, uint32_t own,
                         const OwQuery *tumor, float *chances);
