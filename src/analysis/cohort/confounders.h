/* What confounds a comparison of patients: how heavily their tumors are mutated, and their sites. */
#pragma once

#include "data/cohort/group.h"

/* Mutations if the cohort has any, else whatever it has. */
OwKinds ow_burden_kinds(const OwCohort *cohort);

/* The number of genes on the patient's largest panel for these kinds; 0 if there is none. */
uint32_t ow_group_assay_size(const OwGroup *group, uint32_t patient, OwKinds kinds);

/* A patient's burden is their number of mutations that count or, in a cohort without mutations, of altered
 * genes. NAN for one who was not assayed for those. Free with g_free. */
double *ow_burdens(const OwGroup *group);
/* The same for comparing patients: a count from a smaller panel is scaled up to the group's largest. */
double *ow_scaled_burdens(const OwGroup *group);

/* Per patient, a number for the site, below `count` (optional); free with g_free. Those with no site share
 * one. Where no sample has a site, the files that were loaded together stand for sites. */
uint32_t *ow_group_sites(const OwGroup *group, uint32_t *count);
