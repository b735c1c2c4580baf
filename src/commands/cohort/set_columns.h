/* The cells that the tables of pathways and enrich share. */
#pragma once

#include "analysis/cohort/gene_sets.h"
#include "base/table.h"

typedef struct {
    const OwDataset *data;
    const GArray *findings; /* OwSetFinding */
    const float *evidence;
    bool collapses; /* otherwise every set is shown under its own name, with what it would go under */
} OwSetListing;

/* The places (uint32_t) of the findings to show. */
GArray *ow_shown_findings(const OwSetListing *listing);
/* The gene that stands for the finding in the table, or OW_NONE if its set does. */
uint32_t ow_shown_gene(const OwSetListing *listing, const OwSetFinding *finding);
void ow_add_set_name(OwTable *table, const OwSetListing *listing, const OwSetFinding *finding);

/* `folded` or `under`, and `genes`. */
void ow_add_set_columns(OwTable *table, const OwSetListing *listing);
/* Their cells. With `carriers` (optional; genes by patients) each gene has its count. */
void ow_add_set_cells(OwTable *table, const OwSetListing *listing, const OwSetFinding *finding,
                      const OwSparse *carriers);
