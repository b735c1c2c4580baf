/* For a contrast: one gene's 2 x 2 table in each stratum, and how many of its carriers may be passengers. */
#pragma once

#include "analysis/drivers/drivers.h"

/* The patients of one site who were assayed for the gene in the same ways, on each side of the contrast. */
typedef struct {
    uint32_t patients[2], carriers[2];
    double passengers[2]; /* the most patients that their burdens alone could give the gene to */
} OwContrastStratum;

typedef struct OwContrastStrata OwContrastStrata;

/* `arms` has for each patient twice the site, which is below `site_count`, plus the side. It borrows the
 * group. */
OwContrastStrata *ow_contrast_strata_new(const OwGroup *group, const uint32_t *arms, uint32_t site_count);
void ow_contrast_strata_free(OwContrastStrata *strata);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwContrastStrata, ow_contrast_strata_free)

/* The strata (OwContrastStratum) that hold both sides. `driver` is NULL for a gene that is none. Adds each
 * side's carriers to `carriers`. A kind of alteration that only one side was assayed for is left out, unless
 * there is no other. */
GArray *ow_contrast_tables(const OwContrastStrata *strata, uint32_t gene, const OwDriverGene *driver,
                           uint32_t carriers[2]);
