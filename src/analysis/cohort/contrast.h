/* The genes that are altered in a larger share of one group of patients than of another. Patients are
 * compared with those of the same site who were assayed for the gene in the same ways. See docs/groups.md. */
#pragma once

#include "data/cohort/group.h"
#include "data/scene.h"

/* A gene is called below this q. */
#define OW_CONTRAST_Q 0.05

typedef enum {
    OW_ONE_SITE,
    OW_WITHIN_SITES,
    OW_DIFFERENT_SITES /* no site has both groups, so sites are ignored */
} OwSiteOverlap;

/* All but the carriers are NAN for a gene that was not tested. */
typedef struct {
    uint32_t gene;
    bool is_driver; /* of the two groups together */
    uint32_t carriers[2];
    /* Both are averaged over the strata with Mantel and Haenszel's weights, so they lean as the odds ratio
     * does. */
    double shares[2];
    double odds_ratio, low, high; /* of the first group to the second, with its 95% interval */
    double p, q;
} OwContrastGene;

typedef struct {
    GArray *genes; /* OwContrastGene: those with a carrier, by rising q, then the drivers, then by p */
    uint32_t patients[2];
    uint32_t in_both;   /* patients left out for having samples in both groups */
    uint32_t unmatched; /* patients left out because their site has only one of the groups */
    uint32_t untested;  /* genes that one of the groups was not assayed for */
    uint32_t called;    /* genes with q below OW_CONTRAST_Q */
    OwSiteOverlap sites;
} OwContrast;

/* Genes that a group's condition names are left out, since they differ by definition. */
OwContrast *ow_contrast_new(const OwScene *scene, const OwGroup *first, const OwGroup *second, OwJob *job,
                            GError **error);
void ow_contrast_free(OwContrast *contrast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwContrast, ow_contrast_free)
