/* The spread of a figure over folds or cases, and Student's paired t-test. Weights are above 0. */
#pragma once

#include <stddef.h>

/* The sample standard deviation; NAN for fewer than two values. */
double ow_deviation(const double *values, const double *weights, size_t count);
/* Two-sided. It is 1 if all pairs are equal, never 0, and NAN for fewer than two pairs. */
double ow_paired_p(const double *a, const double *b, const double *weights, size_t count);
