#include "propagate/polynomial.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_bessel.h>
#include <math.h>

/* Even a short time reaches this far, so that distant genes do not tie at 0. */
enum { LEAST_TERMS = 12 };
static const double LONGEST_POISSON_TIME = 32;
static const double NEGLIGIBLE = 1e-10;

OwPolynomial ow_polynomial_new(bool chebyshev)
{
    return (OwPolynomial){chebyshev, g_array_new(false, true, sizeof(double))};
}

void ow_polynomial_add(OwPolynomial *polynomial, double coefficient)
{
    g_array_append_val(polynomial->coefficients, coefficient);
}

void ow_polynomial_clear(OwPolynomial *polynomial)
{
    g_clear_pointer(&polynomial->coefficients, g_array_unref);
}

double ow_polynomial_at_one(const OwPolynomial *polynomial)
{
    double sum = 0;
    for (unsigned k = 0; k < polynomial->coefficients->len; k++)
        sum += ow_coefficient(polynomial, k);
    return sum;
}

OwPolynomial ow_polynomial_power(unsigned steps)
{
    OwPolynomial power = ow_polynomial_new(false);
    g_array_set_size(power.coefficients, steps);
    ow_polynomial_add(&power, 1);
    return power;
}

OwPolynomial ow_polynomial_exponential(double time)
{
    if (time == 0)
        return ow_polynomial_power(0);
    OwPolynomial series = ow_polynomial_new(time > LONGEST_POISSON_TIME);
    for (unsigned k = 0;; k++) {
        double term = series.chebyshev ? (k ? 2 : 1) * gsl_sf_bessel_In_scaled((int)k, time)
                                       : gsl_ran_poisson_pdf(k, time);
        if (term < NEGLIGIBLE && k >= LEAST_TERMS && (series.chebyshev || k > time))
            return series;
        ow_polynomial_add(&series, term);
    }
}
