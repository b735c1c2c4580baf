/* What a group's drivers were found from, kept to explain a gene, to judge one tumor and to test gene sets.
 */
#pragma once

#include "analysis/drivers/drivers.h"
#include "analysis/drivers/selection.h"

typedef struct OwDriverEvidence {
    OwPassengers *passengers;
    OwRepeatRates repeats;
    OwSelection *selection;   /* per gene */
    double *log_p_with_prior; /* per gene; lower than its own only where variants have leaked in */
    OwDriverPrior *prior;
    float *other_chance;        /* per gene: that it drives by copy number, fusion or methylation */
    uint32_t *patient_in_group; /* per patient of the cohort; OW_NONE outside it */
    OwSparse *samples;          /* the group's patients by samples */
} OwDriverEvidence;
