#include "analysis/cohort/cox.h"

#include <math.h>
#include <string.h>

enum { MOST_NEWTON_STEPS = 100, OUTCOMES_BETWEEN_CHECKS = 1024 };
/* The fit ends when a further step would gain this little in log likelihood. */
static const double LEAST_GAIN = 1e-8;
/* By then a coefficient on its way to infinity has a variance near 1 / LEAST_GAIN. */
static const double RUNAWAY_VARIANCE = 1e4;

/* Both have room for the largest model. A matrix holds only the terms in use, row after row. */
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
    Derivatives *sums = &fitting->derivatives;
    sums->likelihood = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sums->gradient); i++)
        memset(sums->gradient[i], 0, fitting->terms * sizeof(double));
    for (size_t i = 0; i < G_N_ELEMENTS(sums->information); i++)
        memset(sums->information[i], 0, fitting->terms * fitting->terms * sizeof(double));
    unsigned events = 0;
    for (size_t i = fitting->model->count; i-- > 0;) {
        if (i % OUTCOMES_BETWEEN_CHECKS == 0 && !ow_job_check(job, error))
            return false;
        add_patient(fitting, &outcomes[i]);
        events += outcomes[i].event;
        if (events > 0 && !ow_ties_with_previous(outcomes, i)) {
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
        unsigned rank = ow_invert(fitting->covariance, terms);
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
