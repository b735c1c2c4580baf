/* Weights on the hypotheses that genes are drivers (Genovese, Roeder and Wasserman 2006). They average 1 and
 * do not look at the gene's own mutations, so they shift power between genes and leave the false discovery
 * rate as it is. Each array has a value per gene; free it with g_free. */
#pragma once

#include "analysis/drivers/selection.h"

/* The log of each gene's p. */
float *ow_selection_log_p(const OwSelectionTest *test);
/* Benjamini and Hochberg's q of p / weight, over all the genes that were assayed. */
double *ow_weighted_q(const OwPassengers *passengers, const float *log_p, const float *weights);

/* By a gene's length and region. */
float *ow_genome_weights(const OwPassengers *passengers);
/* In how many sites a gene looks like a driver, of those that share no patient with the group. Cached site by
 * site. `site_count` becomes the number of such sites. NULL if cancelled. */
float *ow_drives_elsewhere(const OwScene *scene, const OwGroup *group, uint32_t *site_count, OwJob *job,
                           GError **error);
/* Factors by which to multiply `weights`, which keep their mean. */
float *ow_site_factors(const OwPassengers *passengers, const float *weights, const float *elsewhere);
/* By a gene's edges, and by how many of the genes within two steps of it have a small `q`. */
float *ow_network_factors(const OwPassengers *passengers, const float *weights, const OwSparse *network,
                          const double *q);
