/* Functions of a matrix B whose eigenvalues lie in [-1, 1], as polynomials in it. */
#pragma once

#include "base/error.h"

typedef struct {
    bool chebyshev;       /* the terms are T_k(B), not B^k */
    GArray *coefficients; /* double, from k = 0 */
} OwPolynomial;

/* With no term yet. */
OwPolynomial ow_polynomial_new(bool chebyshev);
void ow_polynomial_add(OwPolynomial *polynomial, double coefficient);
void ow_polynomial_clear(OwPolynomial *polynomial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwPolynomial, ow_polynomial_clear)

static inline double ow_coefficient(const OwPolynomial *polynomial, unsigned k)
{
    return g_array_index(polynomial->coefficients, double, k);
}

/* The sum of the coefficients. */
double ow_polynomial_at_one(const OwPolynomial *polynomial);

/* B^steps */
OwPolynomial ow_polynomial_power(unsigned steps);
/* The same function of (1 - share) I + share B, a step that moves only a share, as a polynomial in B. Takes
 * over one that is not Chebyshev's, and leaves off the last terms that are negligible. */
OwPolynomial ow_polynomial_of_lazy_step(OwPolynomial polynomial, double share);
/* Adds the last terms to the one before them, as long as they hold at most `share` of the coefficients' sum.
 * It keeps `least` terms, and all of Chebyshev's. */
void ow_polynomial_shorten(OwPolynomial *polynomial, double share, unsigned least);
/* Past this time, Chebyshev's series has less than half as many terms. */
enum { OW_LONGEST_POISSON_TIME = 32 };
/* exp(time (B - I)). For a short time it is a sum of positive terms, which keeps even the smallest scores
 * accurate. For a long one it is Chebyshev's series, whose length grows only as the root of the time. */
OwPolynomial ow_polynomial_exponential(double time);
