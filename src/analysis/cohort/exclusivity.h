/* Whether genes are altered in the same patients more or less often than chance has it. Patients are
 * compared only with those of the same site, the same assays and a like burden. See docs/groups.md. */
#pragma once

#include "analysis/cohort/strata.h"

/* A pair is called below this q. */
#define OW_PAIR_Q 0.05

typedef struct {
    uint32_t genes[2];    /* places in the list of genes, rising */
    uint32_t assayed;     /* the patients in whom both were assayed; the counts below are of them */
    uint32_t carriers[2]; /* of each gene */
    uint32_t both;
    double expected;
    double p, q;       /* two-sided; NAN for one event, or if no patient was assayed for both */
    double p_fewer;    /* one-sided */
    double least_p[2]; /* see OwLeaningTest */
    bool one_event;    /* in most of the overlap they are fused, or gained or lost at once as neighbours */
} OwGenePair;

/* Every pair (OwGenePair) of distinct `genes`, by rising q and p. Fails for too few patients, or if
 * cancelled. */
GArray *ow_test_pairs(const OwGroup *group, const uint32_t *genes, uint32_t count, bool within_sites,
                      OwJob *job, GError **error);
/* "exclusive" or "co-occurring", whatever the p, or "one event"; NULL if it leans neither way. */
const char *ow_pair_relation(const OwGenePair *pair);

/* The one-sided p that the genes cover more patients than independent ones would, among those who were
 * assayed for all that have a carrier. NAN unless two have. */
double ow_exclusivity_p(const OwStrata *strata, const uint32_t *genes, uint32_t count);
