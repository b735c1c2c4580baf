/* What sets each subtype apart. */
#pragma once

#include "analysis/subtypes/subtypes.h"

/* Whether each of the k clusters differs from each other one, and from all others together: in a gene, beyond
 * what its burden explains, or by hypermutation. Else long genes that the passenger model underrates would
 * make a subtype of the most mutated tumors. `clusters` has one per fitted tumor. */
bool ow_differ_beyond_burden(const OwObservations *seen, const uint8_t *clusters, unsigned k);

/* Given who is in which subtype, sets their genes and all figures of burden. */
void ow_describe_subtypes(OwSubtypes *found);
