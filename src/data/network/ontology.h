/* Ancestry in an ontology, given as a matrix from each term to its parents. */
#pragma once

#include "base/entries.h"

/* For each term that has an entry in a column of `uses`: itself and its ancestors, each weighted by the
 * fewest steps up plus one. A term with neither parent nor child is not in the ontology, and gets none. */
OwSparse *ow_ontology_ancestors(const OwSparse *parents, const OwSparse *uses);
