/* Whether a gene's mutations crowd together on its protein, however many there are of them. */
#pragma once

#include "data/cohort/passengers.h"

enum { OW_LETTERS = 26 };

/* How readily a group's passengers pile up. */
typedef struct {
    double mutability[OW_LETTERS];  /* per amino acid, at least 1; arginine's stands in for CpG */
    double log_second, log_further; /* the chances that a locus with a control gets another, and one more */

} OwPiling;

OwPiling ow_piling_of(const OwPassengers *passengers);
/* `mutations` are one gene's, as ow_mutations_of_gene lists them. */
double ow_clustering_log_p(const OwPiling *piling, const GArray *mutations, double length);

typedef struct {
    uint32_t residue, patients; /* 0 unless two patients share a residue */
    char amino_acid;
} OwHotspot;

/* Among the mutations that leave a whole protein. */
OwHotspot ow_top_hotspot(const GArray *mutations);
