/* A gene's carriers, less the patients who would carry so common a gene by their burdens and panels alone. */
#pragma once

#include "analysis/cohort/carriers.h"
#include "base/simd.h"

typedef struct {
    OwCarriers carriers;
    OwSparse *chances; /* for each panel, and each level of how common a gene is: every patient's chance */
    OwSparse *blend;   /* genes by those rows */
} OwResiduals;

/* Takes over `carriers`. Summed with the patients' `weights`, each gene's residuals come to 0. */
OwResiduals ow_residuals_of(OwCarriers carriers, const float *weights);
void ow_residuals_clear(OwResiduals *residuals);
/* Adds to `sums` (per gene) its residuals times `factors` (per patient). */
void ow_residuals_add(const OwResiduals *residuals, const OwLanes *factors, OwLanes *sums);
