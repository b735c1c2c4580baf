/* Tells the genes that drive tumors of a site from the passengers, whose carriers follow the site's links. */
#pragma once

#include "base/sparse.h"

typedef struct {
    OwSparse *gains;  /* sites by genes: carriers that it owes to driving, per passenger that it would have */
    float *passenger; /* per gene: the log of the share of its carriers that it does not owe to driving */
} OwSiteDrivers;

/* `site_of` each patient is below `sites`. Site 0 is for those with none, and has no drivers. */
OwSiteDrivers ow_site_drivers_of(const OwSparse *patients_by_gene, const uint32_t *site_of, uint32_t sites);
void ow_site_drivers_clear(OwSiteDrivers *drivers);
