/* Random graphs with the degrees of a given one (Maslov and Sneppen 2002). A trial picks two edges and swaps
 * an end of each, unless that would make a self-pair or a repeat. Weights travel with their edges. */
#pragma once

#include "base/job.h"
#include "base/random.h"
#include "base/sparse.h"

enum { OW_TRIALS_PER_EDGE = 10 };

/* After a cancel the result is not fully mixed. */
OwSparse *ow_rewire_network(const OwSparse *symmetric, OwRandom *random, const OwJob *job);
/* Rows and columns are different nodes, and both keep their degrees. */
OwSparse *ow_rewire_links(const OwSparse *links, OwRandom *random, const OwJob *job);
