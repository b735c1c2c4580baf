#include "base/statistics.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

#include "base/order.h"

/* A sum of terms that rise and then fall, in a unit that keeps them within range. */
typedef struct {
    double log_unit, term, sum;
} Series;

static Series series_from(double log_first)
{
    return (Series){log_first, 1, 1};
}

static bool is_growing(const Series *series)
{
    return series->term > series->sum * DBL_EPSILON;
}

static void add_term(Series *series, double ratio)
{
    series->term *= ratio;
    series->sum += series->term;
    if (series->sum > 1e100)
        *series = (Series){series->log_unit + log(series->sum), series->term / series->sum, 1};
}

static double log_chance(const Series *series)
{
    return MIN(0, series->log_unit + log(series->sum));
}

double ow_hypergeometric_log_p(uint32_t overlap, uint32_t drawn, uint32_t marked, uint32_t total)
{
    uint32_t unmarked = total - marked;
    if (overlap > MIN(drawn, marked))
        return -INFINITY;
    if (overlap == 0 || drawn - overlap >= unmarked)
        return 0;
    Series tail = series_from(gsl_sf_lnchoose(marked, overlap) + gsl_sf_lnchoose(unmarked, drawn - overlap) -
                              gsl_sf_lnchoose(total, drawn));
    for (uint32_t k = overlap; k < MIN(drawn, marked) && is_growing(&tail); k++)
        add_term(&tail, (double)(marked - k) * (drawn - k) / ((k + 1.0) * (unmarked - (drawn - k) + 1.0)));
    return log_chance(&tail);
}

double ow_binomial_log_p(uint32_t hits, uint32_t trials, double chance)
{
    if (hits == 0 || chance >= 1)
        return 0;
    if (hits > trials || chance <= 0)
        return -INFINITY;
    Series tail =
        series_from(gsl_sf_lnchoose(trials, hits) + hits * log(chance) + (trials - hits) * log1p(-chance));
    for (uint32_t k = hits; k < trials && is_growing(&tail); k++)
        add_term(&tail, (trials - k) / (k + 1.0) * chance / (1 - chance));
    return log_chance(&tail);
}

static double log_beta(double a, double b)
{
    int sign = 0;
    return lgamma_r(a, &sign) + lgamma_r(b, &sign) - lgamma_r(a + b, &sign);
}

double ow_beta_binomial_log_p(double hits, double trials, double a, double b)
{
    if (hits <= trials * a / (a + b))
        return 0;
    double misses = trials - hits;
    Series tail = series_from(log_beta(hits + a, misses + b) - log_beta(a, b) -
                              log_beta(hits + 1, misses + 1) - log1p(trials));
    for (unsigned more = 0; more + 1 <= misses && is_growing(&tail); more++)
        add_term(&tail, (misses - more) * (hits + more + a) / ((hits + more + 1) * (misses - more - 1 + b)));
    return log_chance(&tail);
}

/* The chance of `count` itself, where x is mean / (mean + shape). */
static double negative_binomial_log_term(double count, double x, double shape)
{
    return count * log(x) + shape * log1p(-x) - log(count) - log_beta(count, shape);
}

double ow_negative_binomial_log_p(double count, double mean, double shape)
{
    if (count <= 0)
        return 0;
    double x = fmax(mean / (mean + shape), DBL_MIN);
    double p = gsl_cdf_beta_P(x, count, shape);
    /* So far out, the terms fall like a geometric series. */
    return p > OW_LEAST_P ? log(p) : negative_binomial_log_term(count, x, shape) - log1p(-x);
}

double ow_negative_binomial_log_mid_p(double count, double mean, double shape)
{
    double tail = ow_negative_binomial_log_p(count, mean, shape);
    double term = negative_binomial_log_term(count, fmax(mean / (mean + shape), DBL_MIN), shape);
    return tail + log1p(-exp(term - tail) / 2);
}

static int by_falling_value(const void *a, const void *b, void *values)
{
    double first = ((const double *)values)[*(const uint32_t *)a];
    double second = ((const double *)values)[*(const uint32_t *)b];
    if (isnan(first) || isnan(second))
        return (isnan(first) != 0) - (isnan(second) != 0);
    return (first < second) - (first > second);
}

uint32_t *ow_order_falling(const double *values, size_t count)
{
    uint32_t *order = ow_sequence(count);
    g_qsort_with_data(order, (int)count, sizeof *order, by_falling_value, (void *)values);
    return order;
}

double *ow_benjamini_hochberg(const double *p, size_t count)
{
    g_autofree uint32_t *order = ow_order_falling(p, count);
    double *q = g_memdup2(p, count * sizeof *p);
    size_t tested = count;
    while (tested > 0 && isnan(p[order[tested - 1]]))
        tested--;
    double least = 1;
    for (size_t i = 0; i < tested; i++) {
        least = MIN(least, p[order[i]] * (double)tested / (double)(tested - i));
        q[order[i]] = least;
    }
    return q;
}

float ow_median_of_positive(const float *values, size_t count)
{
    g_autofree uint32_t *order = ow_sequence(count);
    ow_order_best(values, order, count, count);
    while (count > 0 && values[order[count - 1]] <= 0)
        count--;
    return count > 0 ? (values[order[(count - 1) / 2]] + values[order[count / 2]]) / 2 : 0;
}
