/* The altered genes that sites have in common. */
#pragma once

#include "data/cohort/grouping.h"

typedef struct {
    OwSparse *genes; /* sites by genes */
    OwSparse *sites; /* genes by sites */
} OwSharedGenes;

/* A site has a gene if it is altered in at least the share `least` of the patients in whom it was assayed. */
OwSharedGenes ow_shared_genes(const OwGrouping *sites, const OwSparse *links, double least);
void ow_shared_genes_clear(OwSharedGenes *shared);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwSharedGenes, ow_shared_genes_clear)

/* For each site, the genes that it shares with this one; free with g_free. */
uint32_t *ow_shared_counts(const OwSharedGenes *shared, uint32_t site);
/* The genes that two sites share, over those that either has. */
double ow_shared_jaccard(const OwSharedGenes *shared, uint32_t first, uint32_t second, uint32_t in_both);
/* The genes (uint32_t) of two or more sites, the most widespread first. */
GArray *ow_widespread_genes(const OwSharedGenes *shared);
