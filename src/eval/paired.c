#include "eval/paired.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A mean of the same ranks can differ by this much with the order of its terms. */
static const double ROUNDING = 1e-12;

double ow_deviation(const double *values, size_t count)
{
    return count < 2 ? NAN : gsl_stats_sd(values, 1, count);
}

double ow_paired_p(const double *a, const double *b, size_t count)
{
    if (count < 2)
        return NAN;
    g_autofree double *differences = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        differences[i] = a[i] - b[i];
    double mean = fabs(gsl_stats_mean(differences, 1, count));
    if (mean < ROUNDING)
        return 1;
    double standard_error = fmax(ow_deviation(differences, count), ROUNDING) / sqrt((double)count);
    return fmax(2 * gsl_cdf_tdist_Q(mean / standard_error, (double)count - 1), DBL_MIN);
}
