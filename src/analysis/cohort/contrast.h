/* The genes whose alterations, spread over the network, set two groups of tumors apart. */
#pragma once

#include "data/cohort/group.h"
#include "models/model.h"

typedef enum {
    OW_ONE_SITE,
    OW_WITHIN_SITES,   /* labels were shuffled within each site */
    OW_DIFFERENT_SITES /* no site has both groups */
} OwSiteOverlap;

typedef struct {
    double score;
    double z, q; /* NAN for a gene that one of the groups was not assayed for */
    uint32_t patients[2];
} OwContrastGene;

typedef struct {
    OwContrastGene *genes; /* per gene */
    GArray *order;         /* uint32_t: the scene's genes, by the size of z */
    uint32_t patients[2];
    uint32_t in_both; /* patients with samples in both groups, who are left out */
    uint32_t untested_count;
    OwSiteOverlap sites;
} OwContrast;

/* The run's model is heat, which is skipped if there is no network. */
OwContrast *ow_contrast_new(const OwRun *run, const OwGroup *first, const OwGroup *second,
                            size_t permutations, uint64_t seed, GError **error);
void ow_contrast_free(OwContrast *contrast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwContrast, ow_contrast_free)
