/* The largest eigenvalue of a network, which bounds Katz's beta. */
#pragma once

#include "base/sparse.h"

/* For a symmetric matrix with no negative entry, by Lanczos's method. 0 if it has no entry. */
double ow_largest_eigenvalue(const OwSparse *matrix);
