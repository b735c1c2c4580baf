/* Step 4: what is known of drivers beforehand, as weights on the hypotheses (Genovese, Roeder and Wasserman
 * 2006). They average 1 and do not look at the cohort's mutations, so they shift power between genes and
 * leave the false discovery rate as it is. */
#pragma once

#include "analysis/drivers/passengers.h"

typedef enum { OW_UNKNOWN_ROLE, OW_ONCOGENE, OW_TUMOR_SUPPRESSOR } OwDriverRole;

/* "oncogene", "tumor suppressor" or NULL. */
const char *ow_driver_role_name(OwDriverRole role);

typedef struct {
    struct OwKnownGene {
        float types; /* of cancer that it is known to drive; 1 for a gene of a plain list */
        float weight;
        OwDriverRole role;
    } * of;
    OwSparse *hotspots; /* genes by residues */
} OwDriverPrior;

/* From a source's genes, and what the reader of IntOGen's files says of them. With `source` NULL nothing is
 * known, and every weight is 1. */
OwDriverPrior ow_driver_prior_of(const OwDataset *data, const OwSource *source,
                                 const OwPassengers *passengers);
void ow_driver_prior_clear(OwDriverPrior *prior);

/* That a gene with this p and this weight is a driver, among so many genes. */
double ow_driver_chance(double log_p, double weight, uint32_t gene_count);
