/* The statistics of censored times, with the conventions of R's survival package. */
#pragma once

#include "base/job.h"

#define OW_Z_95 1.959963984540054

/* One patient. Every function takes them as ow_outcomes_sort leaves them, and most in a single stratum. */
typedef struct {
    double time;
    bool event; /* else censored */
    uint32_t arm;
    uint32_t stratum; /* patients are compared only within theirs */
    uint32_t patient; /* in the group */
    const double *covariates;
    double clock; /* the share of all patients who had their event before this time, by Kaplan and Meier */
} OwOutcome;

void ow_outcomes_sort(OwOutcome *outcomes, size_t count);
void ow_set_clocks(OwOutcome *outcomes, size_t count);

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

/* The p of the log-rank test over all arms; NAN if no event fell while two were at risk. */
double ow_log_rank(const OwOutcome *outcomes, size_t count, uint32_t arms);

typedef struct {
    double log_rank_p;
    /* From the exact distribution of the arm's events, if each falls on someone at risk by their hazard. It
     * is NAN unless so few are expected in one of the arms that the normal curve does not fit. */
    double exact_p;
} OwArmTest;

/* An arm against arm 0, within strata. `hazards` are the outcomes' relative ones, but for their arms. */
OwArmTest ow_test_arm(const OwOutcome *outcomes, size_t count, uint32_t arm, const double *hazards);

enum { OW_MOST_ARMS = 50, OW_MOST_COVARIATES = 60 };

/* Cox's model, with Efron's handling of ties. The terms are the covariates, and then an indicator for each
 * arm but the first. */
typedef struct {
    const OwOutcome *outcomes; /* by stratum, and within it by time */
    size_t count;
    uint32_t covariates, arms;
} OwCoxModel;

/* All are NAN where there is no finite estimate. */
typedef struct {
    double ratio, low, high, p; /* Wald's 95% interval and test */
    double p_proportional;      /* of R's cox.zph; small if the ratio changes with time */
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

/* Both are NAN where there is nothing to test, and never 0. */
double ow_normal_p(double deviation, double variance);
double ow_chi_squared_p(double statistic, unsigned degrees);

static inline double ow_inner_product(const double *a, const double *b, size_t size)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += a[i] * b[i];
    return sum;
}
