/* What confounds a comparison of patients: their assays, how heavily their tumors are altered, their sites,
 * and small numbers. */
#pragma once

#include "data/cohort/group.h"

/* The widest that any of the patient's samples had; NULL if none was assayed for this kind. */
const OwPanel *ow_group_panel(const OwGroup *group, uint32_t patient, OwKind kind);
/* In genes; 0 for NULL. */
uint32_t ow_panel_size(const OwPanel *panel);

/* A burden is the number of a patient's distinct alterations that count, of some kinds. Where no kinds are
 * named, they are these: mutations if the cohort has any, else whatever it has. */
OwKinds ow_burden_kinds(const OwCohort *cohort);
/* The part of it that lies in one gene, or with OW_NONE the whole. `scratch` is an array of OwAlteration. */
uint32_t ow_burden_in(const OwGroup *group, uint32_t patient, uint32_t gene, OwKinds kinds, GArray *scratch);
/* Per patient; NAN for one who was not assayed for these kinds. Free with g_free. */
double *ow_burdens(const OwGroup *group, OwKinds kinds);
/* For comparing patients: a count from a smaller panel is scaled up to the group's largest. */
double *ow_scaled_burdens(const OwGroup *group);

/* Per patient, a number for the site, below `count` (optional); free with g_free. Those with no site share
 * one. Where no sample has a site, the files that were loaded together stand for sites. */
uint32_t *ow_group_sites(const OwGroup *group, uint32_t *count);

/* Fewer tumors than this tell nothing from chance, and some analyses take more. */
enum { OW_LEAST_TUMORS = 5 };

/* Fails if the group of this name, which has `count` tumors, has fewer than `least`. */
bool ow_enough_tumors(const char *name, uint32_t count, uint32_t least, GError **error);
