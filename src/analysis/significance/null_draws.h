/* Many statistics at once, against random draws of them all.
 *
 * The first OW_PILOT_DRAWS give each statistic its mean and spread, and so its z. Later draws are put on
 * the same scale and pooled, which lets a few hundred of them give small q's to thousands of statistics.
 * Draws may be added in any order and from several threads at once. */
#pragma once

#include "base/error.h"

enum { OW_PILOT_DRAWS = 128 };

typedef struct {
    size_t count;
    double share_of_widest;
    float *pilot; /* draw after draw */
    /* Per statistic, once observed. A z is NAN where the observed value is, or where nothing varies. */
    double *mean, *spread, *z;
    double best; /* the largest observed z */

    GMutex lock;
    size_t draws, draws_reaching_best;
    uint64_t *drawn; /* the later draws' z's, in bins */
} OwNullDraws;

/* That share of the widest spread is added to each in quadrature, so that what rarely varies gets no huge z
 * by one fluke. */
OwNullDraws *ow_null_draws_new(size_t count, double share_of_widest);
void ow_null_draws_free(OwNullDraws *null);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwNullDraws, ow_null_draws_free)

/* A value of NAN is left out. Pilot draws come before ow_null_draws_observe, and all others after. */
void ow_null_draws_add(OwNullDraws *null, size_t draw, const float *values);
void ow_null_draws_observe(OwNullDraws *null, const float *values);

/* For each statistic, the share of all statistics of the later draws that reach its z. Free with g_free. */
double *ow_null_draws_p(const OwNullDraws *null);
/* The false discovery rate: how many statistics of a draw reach a z, over how many observed ones do. No q is
 * below the share of draws whose best z reaches the best observed, so with no signal at most 5% of all runs
 * have any q below 0.05, however correlated the statistics are. Free with g_free. */
double *ow_null_draws_q(const OwNullDraws *null);
