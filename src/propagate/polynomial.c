#include "propagate/polynomial.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_bessel.h>

/* Even a short time reaches this far, so that distant genes do not tie at 0. */
enum { LEAST_TERMS = 12 };
static const double NEGLIGIBLE = 1e-10;
/* Chebyshev's terms differ in sign, so they cannot keep the smallest scores accurate in any case. Ending here
 * errs by less than a tenth of the tolerance, an L1 distance of 1e-4. */
static const double NEGLIGIBLE_IN_CHEBYSHEV = 1e-6;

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

void ow_polynomial_shorten(OwPolynomial *polynomial, double share, unsigned least)
{
    GArray *terms = polynomial->coefficients;
    double most = share * ow_polynomial_at_one(polynomial);
    while (!polynomial->chebyshev && terms->len > MAX(least, 1) &&
           ow_coefficient(polynomial, terms->len - 1) <= most) {
        g_array_index(terms, double, terms->len - 2) += ow_coefficient(polynomial, terms->len - 1);
        g_array_set_size(terms, terms->len - 1);
    }
}

OwPolynomial ow_polynomial_of_lazy_step(OwPolynomial polynomial, double share)
{
    unsigned count = polynomial.coefficients->len;
    OwPolynomial result = ow_polynomial_new(false);
    double *terms = (double *)g_array_set_size(result.coefficients, count)->data;
    /* Horner's rule, in which every term stays positive. */
    for (unsigned done = 0; done < count; done++) {
        for (unsigned k = done; k > 0; k--)
            terms[k] = (1 - share) * terms[k] + share * terms[k - 1];
        terms[0] = (1 - share) * terms[0] + ow_coefficient(&polynomial, count - 1 - done);
    }
    ow_polynomial_clear(&polynomial);
    ow_polynomial_shorten(&result, NEGLIGIBLE, LEAST_TERMS + 1);
    return result;
}

OwPolynomial ow_polynomial_exponential(double time)
{
    if (time == 0)
        return ow_polynomial_power(0);
    OwPolynomial series = ow_polynomial_new(time > OW_LONGEST_POISSON_TIME);
    for (unsigned k = 0;; k++) {
        double term = series.chebyshev ? (k ? 2 : 1) * gsl_sf_bessel_In_scaled((int)k, time)
                                       : gsl_ran_poisson_pdf(k, time);
        bool is_small = series.chebyshev ? term < NEGLIGIBLE_IN_CHEBYSHEV : term < NEGLIGIBLE && k > time;
        if (is_small && k >= LEAST_TERMS)
            return series;
        ow_polynomial_add(&series, term);
    }
}
