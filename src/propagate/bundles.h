/* Networks made from pathways and complexes are full of cliques, in which many genes add up the same
 * neighbours at the same weight. A bundle is such a set of neighbours: it is added up once for them all. */
#pragma once

#include "base/sparse.h"

/* For a matrix of n columns, bundle b is column n + b. */
typedef struct {
    OwSparse *members; /* of each bundle: columns, and earlier bundles */
    OwSparse *matrix;  /* gives the same products, from a vector that is followed by its bundles' sums */
} OwBundles;

/* For a symmetric matrix, whose rows may be in any order. NULL if bundles would save little. */
OwBundles *ow_bundles_new(const OwSparse *matrix);
void ow_bundles_free(OwBundles *bundles);
