/* An exact test of how often genes are altered in the same patients, within strata: in each stratum, every
 * gene's carriers are taken to be a random draw. For two genes it is the exact Mantel-Haenszel test. */
#pragma once

#include "base/error.h"

/* The null distribution of the overlap: all genes' carriers, less the patients who carry any. */
typedef struct {
    GArray *chances; /* double, for the overlaps from 0 up */
    const double *log_factorials;
} OwOverlapNull;

/* ln n! for n up to `most`; free with g_free. */
double *ow_log_factorials(uint32_t most);

/* With no strata yet. `log_factorials` must reach the size of the largest, and is borrowed. */
OwOverlapNull ow_overlap_null(const double *log_factorials);
void ow_overlap_null_clear(OwOverlapNull *null);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwOverlapNull, ow_overlap_null_clear)

void ow_overlap_add_stratum(OwOverlapNull *null, uint32_t patients, const uint32_t *carriers, size_t genes);

typedef struct {
    double expected;
    /* Mid-p: the observed overlap itself counts half, or rare genes would have little power. */
    double fewer, more;
} OwOverlapTails;

OwOverlapTails ow_overlap_tails(const OwOverlapNull *null, uint32_t observed);
