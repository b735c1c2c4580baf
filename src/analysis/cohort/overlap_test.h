/* An exact test of how often sets of patients overlap, within strata: in each stratum, every set is taken to
 * be a random draw. For two sets it is the exact Mantel-Haenszel test. */
#pragma once

#include "base/error.h"

/* The null distribution of the overlap: the sizes of all sets, less the patients who are in any. */
typedef struct {
    GArray *log_chances; /* double: for each stratum in turn, those of its overlaps, but for a constant */
    GArray *lengths;     /* uint32_t: how many each stratum has */
    GArray *scratch;     /* double */
    uint32_t least;      /* the sum of the strata's least overlaps */
} OwOverlapNull;

/* With no strata yet. */
OwOverlapNull ow_overlap_null(void);
void ow_overlap_null_clear(OwOverlapNull *null);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwOverlapNull, ow_overlap_null_clear)

void ow_overlap_add_stratum(OwOverlapNull *null, uint32_t patients, const uint32_t *carriers, size_t genes);
/* Two sets, whose odds ratio under the null need not be 1. */
void ow_overlap_add_table(OwOverlapNull *null, uint32_t patients, uint32_t first, uint32_t second,
                          double odds_ratio);

typedef struct {
    double expected;
    /* Mid-p: the observed overlap itself counts half, or rare genes would have little power. */
    double fewer, more;
} OwOverlapTails;

OwOverlapTails ow_overlap_tails(const OwOverlapNull *null, uint32_t observed);

/* A two-sided test, whose p is twice that of the tail that it leans to. */
typedef struct {
    double p; /* NAN for no test */
    bool leans_to_more;
    double least_p[2]; /* that any overlap could give, leaning to fewer and to more */
} OwLeaningTest;

/* The chance of the least or the most overlap, if every table's odds ratio were multiplied by exp(slope). */
double ow_overlap_extreme(const OwOverlapNull *null, bool most, double slope);
/* Benjamini and Hochberg's q within each direction, where a p is corrected only for the tests that could have
 * reached it (after Tarone 1990). Two rare genes can never be shown to be exclusive, so they cost the others
 * nothing. Each direction spends half of the error rate. Free with g_free. */
double *ow_leaning_q(const OwLeaningTest *tests, size_t count);
