/* For a contrast: one gene's 2 x 2 table in each stratum, and how many of its carriers may be passengers. */
#pragma once

#include "data/cohort/group.h"
#include "data/scene.h"

/* The patients of one site who were assayed for the gene in the same ways, on each side of the contrast. */
typedef struct {
    uint32_t patients[2], carriers[2];
    double passengers[2]; /* the most patients that their burdens alone could give the gene to */
} OwContrastStratum;

typedef struct OwContrastStrata OwContrastStrata;

/* `sides` (0 or 1) and `sites` (below `site_count`) are per patient of the group. */
OwContrastStrata *ow_contrast_strata_new(const OwScene *scene, const OwGroup *group, const uint8_t *sides,
                                         const uint32_t *sites, uint32_t site_count, OwJob *job,
                                         GError **error);
void ow_contrast_strata_free(OwContrastStrata *strata);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwContrastStrata, ow_contrast_strata_free)

/* More likely than not, in the two sides together, so that it says nothing of their difference. */
bool ow_contrast_is_driver(const OwContrastStrata *strata, uint32_t gene);
/* Sets `tables` (OwContrastStratum) to the strata that hold both sides, and `carriers` to each side's in all.
 * A kind of alteration that only one side was assayed for is left out, unless there is no other. */
void ow_contrast_strata_count(OwContrastStrata *strata, uint32_t gene, GArray *tables, uint32_t carriers[2]);
