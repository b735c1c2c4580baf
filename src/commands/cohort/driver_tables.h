/* The tables of the drivers command. */
#pragma once

#include "analysis/drivers/drivers.h"
#include "base/table.h"

typedef struct {
    const OwScene *scene;
    const OwDrivers *drivers;
    /* uint32_t: the genes that a row's `support` is drawn from, in the order in which it names them */
    const GArray *supporters;
} OwDriverListing;

/* A row for each of `genes` (uint32_t), up to `top`. */
OwTable *ow_driver_gene_table(const OwDriverListing *listing, const GArray *genes, size_t top);
/* A row for each of one tumor's `alterations` (OwDriverAlteration), up to `top`. */
OwTable *ow_driver_alteration_table(const OwDriverListing *listing, const GArray *alterations, size_t top);
/* `evidence factor detail p`. With a tumor's `alterations` (optional), those of the gene come first. */
OwTable *ow_driver_reason_table(const OwDriverListing *listing, uint32_t gene, const GArray *alterations);
