/* The statistics of censored times, with the conventions of R's survival package. */
#pragma once

#include "base/error.h"

/* One patient. Every function takes them in order of rising time. */
typedef struct {
    double time;
    bool event; /* else censored */
    uint32_t arm;
    uint32_t stratum;
    double covariate;
} OwOutcome;

void ow_outcomes_sort(OwOutcome *outcomes, size_t count);

/* A time at which someone had an event or was censored. */
typedef struct {
    double time;
    uint32_t at_risk, events, censored;
    double survival;  /* from this time on */
    double low, high; /* its 95% interval, by Greenwood's variance on the log scale; NAN at 0 */
} OwSurvivalStep;

/* One arm's Kaplan-Meier curve, as OwSurvivalStep. */
GArray *ow_kaplan_meier(const OwOutcome *outcomes, size_t count, uint32_t arm);
/* NAN if the curve stays above a half. */
double ow_median_survival(const GArray *steps);
uint32_t ow_at_risk(const GArray *steps, double time);

typedef struct {
    double chi_squared;
    unsigned degrees;
    double p; /* NAN if no event fell while two arms were at risk */
} OwLogRank;

/* Patients are compared only within their stratum. With `strata` 1 that field is ignored. */
OwLogRank ow_log_rank(const OwOutcome *outcomes, size_t count, uint32_t arms, uint32_t strata);

typedef struct {
    double ratio, low, high, p; /* Wald's 95% interval and test; NAN where there is no estimate */
} OwHazardRatio;

/* Cox's model with Efron's ties: sets each arm's hazard against arm 0's. An arm without events gets none.
 * With `adjusted` the covariate is a term too, and those who lack it are left out.
 * False if the likelihood has no finite maximum. */
bool ow_cox(const OwOutcome *outcomes, size_t count, uint32_t arms, bool adjusted, OwHazardRatio *ratios);
