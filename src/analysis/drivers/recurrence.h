/* Step 5: the genes that recur by copy number, fusion or methylation. One such event takes many genes with
 * it, and files do not say which, so this gives an order and a rough chance, but no p. */
#pragma once

#include "analysis/drivers/drivers.h"

/* Adds these kinds to the `genes`, whose chances so far are those of their mutations. No gene's score is
 * raised past `ceiling`. */
void ow_add_recurrence(OwDriverGene *genes, const OwScene *scene, const OwGroup *group, float ceiling);
