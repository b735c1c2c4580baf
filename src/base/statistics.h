/* Tail probabilities and corrections. Tails come as natural logs, since far ones underflow a double. */
#pragma once

#include "base/error.h"

/* A p that is shown stops here, so that it never reads as 0. */
#define OW_LEAST_P 1e-300

/* The chance of `overlap` or more marked items among `drawn`, from `total` of which `marked` are marked. */
double ow_hypergeometric_log_p(uint32_t overlap, uint32_t drawn, uint32_t marked, uint32_t total);

/* The chance of `hits` or more in `trials`, each with the chance `chance`. */
double ow_binomial_log_p(uint32_t hits, uint32_t trials, double chance);

/* The same if that chance has a beta distribution, for any `hits` of 0 or more. Up to the mean it is 0. */
double ow_beta_binomial_log_p(double hits, double trials, double a, double b);

/* The chance of `count` or more, which need not be whole, from a Poisson distribution whose mean has a gamma
 * distribution with this mean and shape. */
double ow_negative_binomial_log_p(double count, double mean, double shape);
/* The same for a count above 0, less half of the chance of that very count. */
double ow_negative_binomial_log_mid_p(double count, double mean, double shape);

/* Benjamini and Hochberg's q for each p; free with g_free. A p of NAN is no hypothesis, and stays NAN. */
double *ow_benjamini_hochberg(const double *p, size_t count);

/* Of the values above 0; 0 if there is none. */
float ow_median_of_positive(const float *values, size_t count);

/* Indices by falling value, equal ones in order and NAN last; free with g_free. */
uint32_t *ow_order_falling(const double *values, size_t count);

/* The p of a result that `reached` of `draws` random ones matched or beat; never 0. */
static inline double ow_permutation_p(size_t reached, size_t draws)
{
    return (double)(reached + 1) / (double)(draws + 1);
}
