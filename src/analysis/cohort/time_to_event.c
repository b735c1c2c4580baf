#include "analysis/cohort/time_to_event.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

/* The normal curve fits a count of events once this many are expected, and sooner if the arms are about
 * equal, which makes the count symmetric. See tests/unit/hazards.c. */
enum { ENOUGH_EVENTS = 25, ENOUGH_BALANCED_EVENTS = 5 };
static const double BALANCED_SHARE = 1.0 / 3;
/* What is left of a variance after rounding errors, absolutely and as a share. */
static const double NO_VARIANCE = 1e-10;

static int by_stratum_and_time(const void *first, const void *second)
{
    const OwOutcome *a = first;
    const OwOutcome *b = second;
    if (a->stratum != b->stratum)
        return a->stratum < b->stratum ? -1 : 1;
    return (a->time > b->time) - (a->time < b->time);
}

void ow_outcomes_sort(OwOutcome *outcomes, size_t count)
{
    qsort(outcomes, count, sizeof *outcomes, by_stratum_and_time);
}

void ow_set_clocks(OwOutcome *outcomes, size_t count)
{
    double survival = 1;
    for (size_t i = 0, first = 0, events = 0; i < count; i++) {
        if (!ow_ties_with_previous(outcomes, i)) {
            survival *= 1 - (double)events / (double)(count - first);
            first = i;
            events = 0;
        }
        events += outcomes[i].event;
        outcomes[i].clock = 1 - survival;
    }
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
        double margin = exp(OW_Z_95 * sqrt(variance));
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

/* Gauss and Jordan's elimination, in place. */
unsigned ow_invert(double *matrix, size_t size)
{
    g_autofree double *variances = g_new(double, size + 1);
    for (size_t term = 0; term < size; term++)
        variances[term] = matrix[term * size + term];
    unsigned rank = 0;
    for (size_t term = 0; term < size; term++) {
        double *row = matrix + term * size;
        bool is_new = row[term] > NO_VARIANCE * (1 + variances[term]);
        double scale = is_new ? 1 / row[term] : 0;
        rank += is_new;
        row[term] = 1;
        for (size_t b = 0; b < size; b++)
            row[b] *= scale;
        for (size_t a = 0; a < size; a++) {
            if (a == term)
                continue;
            double factor = matrix[a * size + term];
            matrix[a * size + term] = 0;
            for (size_t b = 0; b < size; b++)
                matrix[a * size + b] -= factor * row[b];
        }
    }
    return rank;
}

double ow_normal_p(double deviation, double variance)
{
    return variance > NO_VARIANCE ? fmax(erfc(fabs(deviation) / sqrt(2 * variance)), DBL_MIN) : NAN;
}

double ow_chi_squared_p(double statistic, unsigned degrees)
{
    return degrees > 0 ? fmax(gsl_cdf_chisq_Q(fmax(statistic, 0), degrees), DBL_MIN) : NAN;
}

/* The hypergeometric variance of tied events, as a multiple of one event's. */
static double tied_variance(double events, double at_risk)
{
    return at_risk > 1 ? events * (at_risk - events) / (at_risk - 1) : 0;
}

double ow_log_rank(const OwOutcome *outcomes, size_t count, uint32_t arms)
{
    g_autofree double *excess = g_new0(double, arms);
    g_autofree double *covariance = g_new0(double, (size_t)arms *arms);
    g_autofree double *at_risk = g_new0(double, arms);
    double events = 0;
    for (size_t i = count; i-- > 0;) {
        at_risk[outcomes[i].arm]++;
        excess[outcomes[i].arm] += outcomes[i].event;
        events += outcomes[i].event;
        if (events == 0 || ow_ties_with_previous(outcomes, i))
            continue;
        double total = (double)(count - i);
        for (uint32_t a = 0; a < arms; a++) {
            double share = at_risk[a] / total;
            double spread = tied_variance(events, total) * share;
            excess[a] -= events * share;
            for (uint32_t b = 0; b < arms; b++)
                covariance[a * arms + b] += spread * ((a == b) - at_risk[b] / total);
        }
        events = 0;
    }
    /* The rank is one less than the arms, or lower still if some of them never meet. */
    unsigned degrees = ow_invert(covariance, arms);
    double statistic = 0;
    for (size_t arm = 0; arm < arms; arm++)
        statistic += excess[arm] * ow_inner_product(covariance + arm * arms, excess, arms);
    return ow_chi_squared_p(statistic, degrees);
}

/* Twice the smaller tail of the number of successes in trials that each have a chance of their own. The
 * observed count gives each tail half its chance (Lancaster's mid-p), or a few events could never be called.
 */
static double exact_p(const GArray *chances, bool flipped, unsigned observed)
{
    /* The last place holds all counts above the observed one. */
    g_autofree double *mass = g_new0(double, observed + 2);
    mass[0] = 1;
    for (unsigned i = 0; i < chances->len; i++) {
        double chance = flipped ? 1 - g_array_index(chances, double, i) : g_array_index(chances, double, i);
        mass[observed + 1] += chance * mass[observed];
        for (unsigned count = observed; count > 0; count--)
            mass[count] += chance * (mass[count - 1] - mass[count]);
        mass[0] *= 1 - chance;
    }
    double below = 0;
    for (unsigned count = 0; count < observed; count++)
        below += mass[count];
    return CLAMP(2 * fmin(below, mass[observed + 1]) + mass[observed], DBL_MIN, 1);
}

OwArmTest ow_test_arm(const OwOutcome *outcomes, size_t count, uint32_t arm, const double *hazards)
{
    g_autoptr(GArray) chances = g_array_new(false, false, sizeof(double));
    double hazard[2] = {0}; /* of those at risk in the first arm, and in this one */
    unsigned tied[2] = {0};
    unsigned at_risk = 0;
    unsigned observed = 0;
    double expected = 0;
    double variance = 0;
    for (size_t i = count; i-- > 0;) {
        if (outcomes[i].arm == 0 || outcomes[i].arm == arm) {
            hazard[outcomes[i].arm == arm] += hazards[i];
            tied[outcomes[i].arm == arm] += outcomes[i].event;
            at_risk++;
        }
        if (ow_ties_with_previous(outcomes, i))
            continue;
        if (hazard[0] > 0 && hazard[1] > 0) {
            double share = hazard[1] / (hazard[0] + hazard[1]);
            unsigned events = tied[0] + tied[1];
            for (unsigned event = 0; event < events; event++)
                g_array_append_val(chances, share);
            observed += tied[1];
            expected += events * share;
            variance += tied_variance(events, at_risk) * share * (1 - share);
        }
        tied[0] = tied[1] = 0;
        if (i > 0 && outcomes[i - 1].stratum != outcomes[i].stratum)
            hazard[0] = hazard[1] = at_risk = 0;
    }
    OwArmTest test = {ow_normal_p(observed - expected, variance), NAN};
    bool flipped = 2 * expected > chances->len;
    double fewer = flipped ? chances->len - expected : expected;
    if (chances->len > 0 &&
        fewer < (fewer >= BALANCED_SHARE * chances->len ? ENOUGH_BALANCED_EVENTS : ENOUGH_EVENTS))
        test.exact_p = exact_p(chances, flipped, flipped ? chances->len - observed : observed);
    return test;
}
