/* The spread of a figure over folds, and Student's paired t-test. */
#pragma once

#include <stddef.h>

/* The sample standard deviation; NAN for fewer than two values. */
double ow_deviation(const double *values, size_t count);
/* Two-sided. It is 1 if all pairs are equal, never 0, and NAN for fewer than two pairs. */
double ow_paired_p(const double *a, const double *b, size_t count);
