#include "measure/statistics.h"

#include <float.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

#include "base/order.h"

double ow_hypergeometric_log_p(uint32_t overlap, uint32_t drawn, uint32_t marked, uint32_t total)
{
    uint32_t unmarked = total - marked;
    if (overlap > MIN(drawn, marked))
        return -INFINITY;
    if (overlap == 0 || drawn - overlap >= unmarked)
        return 0;
    double log_unit = gsl_sf_lnchoose(marked, overlap) + gsl_sf_lnchoose(unmarked, drawn - overlap) -
                      gsl_sf_lnchoose(total, drawn);
    /* Terms are in units of the first, or of a later one if they grow on their way to the mode. */
    double term = 1;
    double sum = 1;
    for (uint32_t k = overlap; k < MIN(drawn, marked) && term > sum * DBL_EPSILON; k++) {
        term *= (double)(marked - k) * (drawn - k) / ((k + 1.0) * (unmarked - (drawn - k) + 1.0));
        sum += term;
        if (sum > 1e100) {
            log_unit += log(sum);
            term /= sum;
            sum = 1;
        }
    }
    return MIN(0, log_unit + log(sum));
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
