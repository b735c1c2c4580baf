/* Cox's model with Efron's handling of ties, as R's coxph fits it, and the test of R's cox.zph. */
#pragma once

#include "analysis/cohort/time_to_event.h"
#include "base/job.h"

enum { OW_MOST_ARMS = 50, OW_MOST_COVARIATES = 60 };

/* The terms are the covariates, and then an indicator for each arm but the first. */
typedef struct {
    const OwOutcome *outcomes; /* by stratum, and within it by time */
    size_t count;
    uint32_t covariates, arms;
} OwCoxModel;

/* All are NAN where there is no finite estimate. */
typedef struct {
    double ratio, low, high, p; /* Wald's 95% interval and test */
    double p_proportional;      /* small if the ratio changes with time */
    bool is_confounded;         /* the strata and covariates leave nothing to compare it with */
} OwHazardRatio;

typedef struct {
    double likelihood;                  /* the logarithm of the partial likelihood, at its maximum */
    unsigned degrees;                   /* the terms that are not mere sums of others */
    OwHazardRatio ratios[OW_MOST_ARMS]; /* against arm 0 */
    double coefficients[OW_MOST_COVARIATES];
} OwCoxFit;

/* Fails only if cancelled. */
bool ow_cox(const OwCoxModel *model, OwCoxFit *fit, OwJob *job, GError **error);
