#include "analysis/cohort/time_to_event.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_eigen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sparse.h"

enum { MOST_NEWTON_STEPS = 50 };
static const double Z_95 = 1.959963984540054;
/* A coefficient beyond this is on its way to infinity. */
static const double LARGEST_COEFFICIENT = 15;

static int by_time(const void *a, const void *b)
{
    double gap = ((const OwOutcome *)a)->time - ((const OwOutcome *)b)->time;
    return (gap > 0) - (gap < 0);
}

void ow_outcomes_sort(OwOutcome *outcomes, size_t count)
{
    qsort(outcomes, count, sizeof *outcomes, by_time);
}

/* The first of the outcomes that tie with the one before `end`. */
static size_t start_of_ties(const OwOutcome *outcomes, size_t end)
{
    size_t start = end - 1;
    while (start > 0 && outcomes[start - 1].time == outcomes[start].time)
        start--;
    return start;
}

GArray *ow_kaplan_meier(const OwOutcome *outcomes, size_t count, uint32_t arm)
{
    GArray *steps = g_array_new(false, false, sizeof(OwSurvivalStep));
    uint32_t at_risk = 0;
    for (size_t i = 0; i < count; i++)
        at_risk += outcomes[i].arm == arm;
    double survival = 1;
    double variance = 0;
    for (size_t i = 0; i < count;) {
        OwSurvivalStep step = {.time = outcomes[i].time, .at_risk = at_risk};
        for (; i < count && outcomes[i].time == step.time; i++) {
            step.events += outcomes[i].arm == arm && outcomes[i].event;
            step.censored += outcomes[i].arm == arm && !outcomes[i].event;
        }
        if (step.events + step.censored == 0)
            continue;
        survival *= (double)(at_risk - step.events) / at_risk;
        variance += step.events / ((double)at_risk * (at_risk - step.events));
        double margin = exp(Z_95 * sqrt(variance));
        step.survival = survival;
        step.low = survival > 0 ? survival / margin : NAN;
        step.high = survival > 0 ? fmin(1, survival * margin) : NAN;
        g_array_append_val(steps, step);
        at_risk -= step.events + step.censored;
    }
    return steps;
}

/* Where the curve rests at exactly a half until a later event, the median is the middle of that stretch. */
double ow_median_survival(const GArray *steps)
{
    const double tolerance = 1e-8;
    double reached = NAN;
    for (unsigned i = 0; i < steps->len; i++) {
        const OwSurvivalStep *step = &g_array_index(steps, OwSurvivalStep, i);
        if (isnan(reached) && step->survival < 0.5 + tolerance)
            reached = step->time;
        if (step->survival < 0.5 - tolerance)
            return (reached + step->time) / 2;
    }
    return reached;
}

uint32_t ow_at_risk(const GArray *steps, double time)
{
    for (unsigned i = 0; i < steps->len; i++)
        if (g_array_index(steps, OwSurvivalStep, i).time >= time)
            return g_array_index(steps, OwSurvivalStep, i).at_risk;
    return 0;
}

/* Replaces a covariance matrix, of which the lower triangle is read, by its pseudo-inverse. Returns its rank.
 */
static unsigned invert(double *matrix, size_t size)
{
    g_autofree double *values = g_new(double, size);
    g_autofree double *axes = g_new(double, size *size);
    gsl_matrix_view given = gsl_matrix_view_array(matrix, size, size);
    gsl_vector_view value_view = gsl_vector_view_array(values, size);
    gsl_matrix_view axis_view = gsl_matrix_view_array(axes, size, size);
    gsl_eigen_symmv_workspace *scratch = gsl_eigen_symmv_alloc(size);
    gsl_eigen_symmv(&given.matrix, &value_view.vector, &axis_view.matrix, scratch);
    gsl_eigen_symmv_free(scratch);
    gsl_matrix_set_zero(&given.matrix);
    unsigned rank = 0;
    for (size_t axis = 0; axis < size; axis++) {
        if (values[axis] < 1e-9)
            continue;
        rank++;
        for (size_t a = 0; a < size; a++)
            for (size_t b = 0; b < size; b++)
                matrix[a * size + b] += axes[a * size + axis] * axes[b * size + axis] / values[axis];
    }
    return rank;
}

static double dot(const double *a, const double *b, size_t size)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Adds one stratum's observed minus expected events, and their covariance. `stratum` may be OW_NONE. */
static void add_log_rank_terms(const OwOutcome *outcomes, size_t count, uint32_t arms, uint32_t stratum,
                               double *excess, double *covariance)
{
    g_autofree double *at_risk = g_new0(double, arms);
    double total = 0;
    for (size_t end = count, start = 0; end > 0; end = start) {
        start = start_of_ties(outcomes, end);
        double events = 0;
        for (const OwOutcome *each = outcomes + start; each < outcomes + end; each++) {
            if (stratum != OW_NONE && each->stratum != stratum)
                continue;
            at_risk[each->arm]++;
            total++;
            excess[each->arm] += each->event;
            events += each->event;
        }
        double spread = total > 1 ? events * (total - events) / (total - 1) : 0;
        for (uint32_t a = 0; events > 0 && a < arms; a++) {
            double share = at_risk[a] / total;
            excess[a] -= events * share;
            for (uint32_t b = 0; b < arms; b++)
                covariance[a * arms + b] += spread * share * ((a == b) - at_risk[b] / total);
        }
    }
}

OwLogRank ow_log_rank(const OwOutcome *outcomes, size_t count, uint32_t arms, uint32_t strata)
{
    g_autofree double *excess = g_new0(double, arms);
    g_autofree double *covariance = g_new0(double, (size_t)arms *arms);
    for (uint32_t stratum = 0; stratum < strata; stratum++)
        add_log_rank_terms(outcomes, count, arms, strata > 1 ? stratum : OW_NONE, excess, covariance);
    /* The rank is one less than the arms, or lower still if some of them never meet. */
    OwLogRank test = {.degrees = invert(covariance, arms), .p = NAN};
    for (size_t arm = 0; arm < arms; arm++)
        test.chi_squared += excess[arm] * dot(covariance + arm * arms, excess, arms);
    if (test.degrees > 0)
        test.p = fmax(gsl_cdf_chisq_Q(test.chi_squared, test.degrees), DBL_MIN);
    return test;
}

/* The terms are an indicator for each arm but the first, and then perhaps the covariate. */
typedef struct {
    const OwOutcome *outcomes; /* with the arms renumbered, so that arm t + 1 has term t */
    size_t count;
    uint32_t terms;
    bool adjusted;
} Cox;

/* Sums of the patients' hazards times 1, x and x x', where x is a patient's terms with a 1 before them. */
static void add_moments(const Cox *cox, const OwOutcome *outcome, double hazard, double *moments)
{
    uint32_t width = cox->terms + 1;
    const uint32_t places[] = {0, outcome->arm, cox->terms};
    const double values[] = {1, outcome->arm > 0, cox->adjusted ? outcome->covariate : 0};
    for (size_t a = 0; a < G_N_ELEMENTS(places); a++)
        for (size_t b = 0; b < G_N_ELEMENTS(places); b++)
            moments[places[a] * width + places[b]] += hazard * values[a] * values[b];
}

/* One event's share of the likelihood, with `gone` of the tied events' hazard already out of the risk set. */
static double add_event(const Cox *cox, const double *at_risk, const double *tied, double gone,
                        double *gradient, double *information)
{
    uint32_t width = cox->terms + 1;
    double total = at_risk[0] - gone * tied[0];
    for (uint32_t a = 1; a < width; a++) {
        double mean = (at_risk[a] - gone * tied[a]) / total;
        gradient[a - 1] -= mean;
        for (uint32_t b = 1; b <= a; b++)
            information[(a - 1) * cox->terms + b - 1] +=
                (at_risk[a * width + b] - gone * tied[a * width + b] - mean * (at_risk[b] - gone * tied[b])) /
                total;
    }
    return -log(total);
}

/* The log partial likelihood. Only the lower triangle of `information` is set. */
static double cox_likelihood(const Cox *cox, const double *beta, double *gradient, double *information)
{
    size_t cells = (size_t)(cox->terms + 1) * (cox->terms + 1);
    g_autofree double *at_risk = g_new0(double, cells);
    g_autofree double *tied = g_new0(double, cells);
    memset(gradient, 0, cox->terms * sizeof *gradient);
    memset(information, 0, sizeof *information * cox->terms * cox->terms);
    double likelihood = 0;
    for (size_t end = cox->count, start = 0; end > 0; end = start) {
        start = start_of_ties(cox->outcomes, end);
        unsigned events = 0;
        for (const OwOutcome *each = cox->outcomes + start; each < cox->outcomes + end; each++) {
            double log_hazard = each->arm > 0 ? beta[each->arm - 1] : 0;
            if (cox->adjusted)
                log_hazard += beta[cox->terms - 1] * each->covariate;
            add_moments(cox, each, exp(log_hazard), at_risk);
            if (!each->event)
                continue;
            add_moments(cox, each, exp(log_hazard), tied);
            events++;
            likelihood += log_hazard;
            if (each->arm > 0)
                gradient[each->arm - 1]++;
            if (cox->adjusted)
                gradient[cox->terms - 1] += each->covariate;
        }
        for (unsigned event = 0; event < events; event++)
            likelihood += add_event(cox, at_risk, tied, (double)event / events, gradient, information);
        if (events > 0)
            memset(tied, 0, cells * sizeof *tied);
    }
    return likelihood;
}

/* Newton's method from 0, halving a step that overshoots. */
static bool fit_cox(const Cox *cox, double *beta, double *covariance)
{
    size_t terms = cox->terms;
    g_autofree double *step = g_new0(double, terms);
    g_autofree double *gradient = g_new(double, terms);
    double best = -INFINITY;
    for (unsigned round = 0; round < MOST_NEWTON_STEPS; round++) {
        double likelihood = cox_likelihood(cox, beta, gradient, covariance);
        if (!isfinite(likelihood) || likelihood < best - 1e-9 * fabs(best)) {
            for (size_t term = 0; term < terms; term++) {
                step[term] /= 2;
                beta[term] -= step[term];
            }
            continue;
        }
        best = likelihood;
        if (invert(covariance, terms) < terms)
            return false;
        double longest = 0;
        double largest = 0;
        for (size_t term = 0; term < terms; term++) {
            largest = fmax(largest, fabs(beta[term]));
            step[term] = dot(covariance + term * terms, gradient, terms);
            longest = fmax(longest, fabs(step[term]));
            beta[term] += step[term];
        }
        if (longest < 1e-9)
            return largest < LARGEST_COEFFICIENT;
    }
    return false;
}

bool ow_cox(const OwOutcome *outcomes, size_t count, uint32_t arms, bool adjusted, OwHazardRatio *ratios)
{
    /* An arm without events has a hazard of 0 in the limit, which is as if it were never at risk. */
    g_autofree uint32_t *places = g_new0(uint32_t, arms);
    for (size_t i = 0; i < count; i++)
        places[outcomes[i].arm] |= outcomes[i].event && !(adjusted && isnan(outcomes[i].covariate));
    uint32_t fitted = 0;
    for (uint32_t arm = 0; arm < arms; arm++) {
        places[arm] = places[arm] ? fitted++ : OW_NONE;
        ratios[arm] = (OwHazardRatio){NAN, NAN, NAN, NAN};
    }
    if (places[0] == OW_NONE || fitted < 2)
        return false;

    g_autofree OwOutcome *kept = g_new(OwOutcome, count);
    Cox cox = {.outcomes = kept, .terms = fitted - 1, .adjusted = adjusted};
    bool varies = false;
    for (size_t i = 0; i < count; i++) {
        if (places[outcomes[i].arm] == OW_NONE || (adjusted && isnan(outcomes[i].covariate)))
            continue;
        kept[cox.count] = outcomes[i];
        kept[cox.count++].arm = places[outcomes[i].arm];
        varies |= outcomes[i].covariate != kept[0].covariate;
    }
    cox.adjusted &= varies;
    cox.terms += cox.adjusted;
    g_autofree double *beta = g_new0(double, cox.terms);
    g_autofree double *covariance = g_new(double, (size_t)cox.terms *cox.terms);
    if (!fit_cox(&cox, beta, covariance))
        return false;
    ratios[0].ratio = 1;
    for (uint32_t arm = 1; arm < arms; arm++) {
        if (places[arm] == OW_NONE)
            continue;
        uint32_t term = places[arm] - 1;
        double error = sqrt(covariance[term * cox.terms + term]);
        ratios[arm] = (OwHazardRatio){.ratio = exp(beta[term]),
                                      .low = exp(beta[term] - Z_95 * error),
                                      .high = exp(beta[term] + Z_95 * error),
                                      .p = fmax(erfc(fabs(beta[term]) / error / G_SQRT2), DBL_MIN)};
    }
    return true;
}
