#include "eval/paired.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A mean of the same ranks can differ by this much with the order of its terms. */
static const double ROUNDING = 1e-12;

double ow_deviation(const double *values, const double *weights, size_t count)
{
    return count < 2 ? NAN : gsl_stats_wsd(weights, 1, values, 1, count);
}

double ow_paired_p(const double *a, const double *b, const double *weights, size_t count)
{
    if (count < 2)
        return NAN;
    g_autofree double *differences = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        differences[i] = a[i] - b[i];
    double mean = fabs(gsl_stats_wmean(weights, 1, differences, 1, count));
    if (mean < ROUNDING)
        return 1;
    /* Kish's effective number of pairs, which is `count` for equal weights. */
    double pairs =
        pow(gsl_stats_mean(weights, 1, count) * (double)count, 2) / gsl_stats_tss_m(weights, 1, count, 0);
    double standard_error = fmax(ow_deviation(differences, weights, count), ROUNDING) / sqrt(pairs);
    return fmax(2 * gsl_cdf_tdist_Q(mean / standard_error, fmax(pairs - 1, 1)), DBL_MIN);
}
