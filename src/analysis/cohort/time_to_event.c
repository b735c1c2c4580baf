#include "analysis/cohort/time_to_event.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The normal curve fits a count of events once this many are expected, and sooner if the arms are about
 * equal, which makes the count symmetric. See tests/unit/hazards.c. */
enum { ENOUGH_EVENTS = 25, ENOUGH_BALANCED_EVENTS = 5 };
static const double BALANCED_SHARE = 1.0 / 3;
/* What is left of a variance after rounding errors, absolutely and as a share. */
static const double NO_VARIANCE = 1e-10;
enum { MOST_NEWTON_STEPS = 100, OUTCOMES_BETWEEN_CHECKS = 1024 };
/* Cox's fit ends when a further step would gain this little in log likelihood. */
static const double LEAST_GAIN = 1e-8;
/* By then a coefficient on its way to infinity has a variance near 1 / LEAST_GAIN. */
static const double RUNAWAY_VARIANCE = 1e4;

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

static bool ties_with_previous(const OwOutcome *outcomes, size_t index)
{
    return index > 0 && outcomes[index - 1].time == outcomes[index].time &&
           outcomes[index - 1].stratum == outcomes[index].stratum;
}

void ow_set_clocks(OwOutcome *outcomes, size_t count)
{
    double survival = 1;
    for (size_t i = 0, first = 0, events = 0; i < count; i++) {
        if (!ties_with_previous(outcomes, i)) {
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

/* Inverts a covariance matrix by Gauss and Jordan's elimination, and returns its rank. A term that is a sum
 * of earlier ones gets zeros. */
static unsigned invert(double *matrix, size_t size)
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
        if (events == 0 || ties_with_previous(outcomes, i))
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
    unsigned degrees = invert(covariance, arms);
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
        if (ties_with_previous(outcomes, i))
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

/* Both have room for the largest of Cox's models. A matrix holds only the terms in use, row after row. */
typedef double Vector[OW_MOST_COVARIATES + OW_MOST_ARMS];
typedef double Matrix[(OW_MOST_COVARIATES + OW_MOST_ARMS) * (OW_MOST_COVARIATES + OW_MOST_ARMS)];

/* The likelihood's first two derivatives. Those after the first of each weigh every time by its `clock`, and
 * by the square of that: they are the derivatives for terms whose effect grows with time. */
typedef struct {
    double likelihood;
    Vector gradient[2];
    Matrix information[3];
} Derivatives;

/* Over some patients, the sums of the hazard, and of the hazard times x and x x', where x is their terms. */
typedef struct {
    double total;
    Vector first;
    Matrix second;
} Moments;

typedef struct {
    const OwCoxModel *model;
    size_t terms;
    Vector beta;
    Matrix covariance;
    Derivatives derivatives;
    Moments at_risk, tied;
} Fitting;

static void reset_moments(Moments *moments, size_t terms)
{
    moments->total = 0;
    memset(moments->first, 0, terms * sizeof(double));
    memset(moments->second, 0, terms * terms * sizeof(double));
}

static void add_moments(Moments *moments, const double *x, size_t terms, double hazard)
{
    moments->total += hazard;
    for (size_t a = 0; a < terms; a++) {
        moments->first[a] += hazard * x[a];
        for (size_t b = 0; x[a] != 0 && b < terms; b++)
            moments->second[a * terms + b] += hazard * x[a] * x[b];
    }
}

static void add_patient(Fitting *fitting, const OwOutcome *outcome)
{
    const OwCoxModel *model = fitting->model;
    Vector x;
    for (size_t term = 0; term < fitting->terms; term++)
        x[term] = term < model->covariates ? outcome->covariates[term]
                                           : term - model->covariates + 1 == outcome->arm;
    double log_hazard = ow_inner_product(x, fitting->beta, fitting->terms);
    add_moments(&fitting->at_risk, x, fitting->terms, exp(log_hazard));
    if (!outcome->event)
        return;
    add_moments(&fitting->tied, x, fitting->terms, exp(log_hazard));
    fitting->derivatives.likelihood += log_hazard;
    for (size_t term = 0; term < fitting->terms; term++) {
        fitting->derivatives.gradient[0][term] += x[term];
        fitting->derivatives.gradient[1][term] += outcome->clock * x[term];
    }
}

/* Efron lets the tied events leave the risk set by equal shares. Summing over the shares first keeps the work
 * on matrices to once for each time. */
static void add_events(Fitting *fitting, unsigned events, double clock)
{
    const Moments *all = &fitting->at_risk;
    const Moments *tied = &fitting->tied;
    Derivatives *sums = &fitting->derivatives;
    double linear[2] = {0};
    double square[3] = {0};
    for (unsigned event = 0; event < events; event++) {
        double gone = (double)event / events;
        double inverse = 1 / (all->total - gone * tied->total);
        sums->likelihood += log(inverse);
        linear[0] += inverse;
        linear[1] += gone * inverse;
        square[0] += inverse * inverse;
        square[1] += gone * inverse * inverse;
        square[2] += gone * gone * inverse * inverse;
    }
    for (size_t a = 0, cell = 0; a < fitting->terms; a++) {
        double expected = linear[0] * all->first[a] - linear[1] * tied->first[a];
        sums->gradient[0][a] -= expected;
        sums->gradient[1][a] -= clock * expected;
        double with_all = square[0] * all->first[a] - square[1] * tied->first[a];
        double with_tied = square[2] * tied->first[a] - square[1] * all->first[a];
        for (size_t b = 0; b < fitting->terms; b++, cell++) {
            double variance = linear[0] * all->second[cell] - linear[1] * tied->second[cell] -
                              with_all * all->first[b] - with_tied * tied->first[b];
            sums->information[0][cell] += variance;
            sums->information[1][cell] += clock * variance;
            sums->information[2][cell] += clock * clock * variance;
        }
    }
    reset_moments(&fitting->tied, fitting->terms);
}

static bool differentiate(Fitting *fitting, OwJob *job, GError **error)
{
    const OwOutcome *outcomes = fitting->model->outcomes;
    memset(&fitting->derivatives, 0, sizeof fitting->derivatives);
    unsigned events = 0;
    for (size_t i = fitting->model->count; i-- > 0;) {
        if (i % OUTCOMES_BETWEEN_CHECKS == 0 && !ow_job_check(job, error))
            return false;
        add_patient(fitting, &outcomes[i]);
        events += outcomes[i].event;
        if (events > 0 && !ties_with_previous(outcomes, i)) {
            add_events(fitting, events, outcomes[i].clock);
            events = 0;
        }
        if (i == 0 || outcomes[i - 1].stratum != outcomes[i].stratum)
            reset_moments(&fitting->at_risk, fitting->terms);
    }
    return true;
}

/* An arm that meets no other has no information. One that is a sum of other terms spoils all the arms, since
 * without it they would be measured against more than the first. */
static void mark_confounded(const Fitting *fitting, OwHazardRatio *ratios)
{
    const OwCoxModel *model = fitting->model;
    bool spoils_all = false;
    for (uint32_t arm = 1; arm < model->arms; arm++) {
        size_t cell = (model->covariates + arm - 1) * (fitting->terms + 1);
        ratios[arm].is_confounded = fitting->covariance[cell] == 0;
        spoils_all |= ratios[arm].is_confounded && fitting->derivatives.information[0][cell] > LEAST_GAIN;
    }
    for (uint32_t arm = 1; arm < model->arms; arm++)
        ratios[arm].is_confounded |= spoils_all;
}

/* Newton's method from 0, halving a step that overshoots. */
static bool maximise(Fitting *fitting, OwCoxFit *fit, OwJob *job, GError **error)
{
    size_t terms = fitting->terms;
    Vector step = {0};
    double gain = INFINITY;
    fit->likelihood = -INFINITY;
    for (unsigned round = 0; round < MOST_NEWTON_STEPS; round++) {
        if (!differentiate(fitting, job, error))
            return false;
        double rounding = LEAST_GAIN * fabs(fit->likelihood);
        if (!(fitting->derivatives.likelihood >= fit->likelihood - rounding) ||
            isinf(fitting->derivatives.likelihood)) {
            for (size_t term = 0; term < terms; term++) {
                step[term] /= 2;
                fitting->beta[term] -= step[term];
            }
            continue;
        }
        fit->likelihood = fitting->derivatives.likelihood;
        memcpy(fitting->covariance, fitting->derivatives.information[0], terms * terms * sizeof(double));
        unsigned rank = invert(fitting->covariance, terms);
        if (round == 0) {
            fit->degrees = rank;
            mark_confounded(fitting, fit->ratios);
        }
        if (gain < LEAST_GAIN)
            break;
        for (size_t term = 0; term < terms; term++) {
            step[term] =
                ow_inner_product(fitting->covariance + term * terms, fitting->derivatives.gradient[0], terms);
            fitting->beta[term] += step[term];
        }
        gain = ow_inner_product(step, fitting->derivatives.gradient[0], terms);
    }
    return true;
}

/* The score test for a further term: this one times the clock. */
static double test_proportional(const Fitting *fitting, size_t term)
{
    size_t terms = fitting->terms;
    const Derivatives *sums = &fitting->derivatives;
    const double *cross = sums->information[1] + term * terms;
    double variance = sums->information[2][term * terms + term];
    for (size_t other = 0; other < terms; other++)
        variance -= cross[other] * ow_inner_product(fitting->covariance + other * terms, cross, terms);
    return ow_normal_p(sums->gradient[1][term], variance);
}

bool ow_cox(const OwCoxModel *model, OwCoxFit *fit, OwJob *job, GError **error)
{
    OwHazardRatio *ratios = fit->ratios;
    for (uint32_t arm = 0; arm < model->arms; arm++)
        ratios[arm] = (OwHazardRatio){arm == 0 ? 1 : NAN, NAN, NAN, NAN, NAN, false};
    g_autofree Fitting *fitting = g_new0(Fitting, 1);
    fitting->model = model;
    fitting->terms = model->covariates + model->arms - 1;
    if (!maximise(fitting, fit, job, error))
        return false;
    memcpy(fit->coefficients, fitting->beta, model->covariates * sizeof(double));
    for (uint32_t arm = 1; arm < model->arms; arm++) {
        size_t term = model->covariates + arm - 1;
        double beta = fitting->beta[term];
        double variance = fitting->covariance[term * fitting->terms + term];
        if (ratios[arm].is_confounded || !(variance > 0 && variance < RUNAWAY_VARIANCE))
            continue;
        double margin = OW_Z_95 * sqrt(variance);
        ratios[arm] = (OwHazardRatio){exp(beta),
                                      exp(beta - margin),
                                      exp(beta + margin),
                                      ow_normal_p(beta, variance),
                                      test_proportional(fitting, term),
                                      false};
    }
    return true;
}
