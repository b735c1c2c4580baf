/* What a group's drivers were found from, kept to explain a gene and to judge one tumor. */
#pragma once

#include "analysis/cohort/drivers.h"
#include "analysis/drivers/selection.h"

typedef struct OwDriverEvidence {
    OwSelectionTest *test;
    uint32_t *patient_in_group; /* per patient of the cohort; OW_NONE outside it */
    OwSparse *samples;          /* the group's patients by samples */
    uint32_t other_sites;
    /* Per gene. The three factors multiply to the weight on its hypothesis. */
    float *genome_factor, *site_factor, *network_factor;
    float *elsewhere;    /* see ow_drives_elsewhere */
    float *other_chance; /* that it drives by copy number, fusion or methylation; NULL if there is none */
    bool *recurs;        /* in that way, and more than the genes that are altered along with it; or NULL */
} OwDriverEvidence;
