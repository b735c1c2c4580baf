/* Whether clusters of tumors differ by more than burden. Long genes that the passenger model does not know to
 * be long look like drivers of the most mutated tumors, which then make a stable cluster of their own. */
#pragma once

#include "analysis/subtypes/profiles.h"

/* True if each of the k clusters differs from each other one, and from all others together: in a gene, beyond
 * what its burden explains, or by hypermutation. `clusters` has one per patient. */
bool ow_differ_beyond_burden(const OwTumorProfiles *profiles, const uint8_t *clusters, unsigned k);
