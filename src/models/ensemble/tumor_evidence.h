/* What a cohort says about a tumor's genes. The tumor's own patient is taken out of every gene's counts and
 * out of the regression, so that a sample of the cohort looks like a new tumor. */
#pragma once

#include "models/ensemble/logistic.h"
#include "models/ensemble/pools.h"

typedef struct {
    uint32_t pool;
    uint32_t patient;       /* OW_NONE for one who has no link, and for a site or a list */
    const OwQuery *altered; /* see ow_query_as_tumor */
} OwJudgedTumor;

/* Without `by_site` it is compared with the whole cohort alone. */
OwJudgedTumor ow_judged_tumor(const OwPools *pools, const OwQuery *altered, bool by_site);
/* The features of the listed genes. */
OwFeatures ow_describe_tumor(const OwPools *pools, const OwJudgedTumor *tumor, const uint32_t *genes,
                             uint32_t count);
/* The weights that rank by frequency alone, for a cohort that is too small to fit any. */
OwLogistic ow_frequency_weights(void);

/* What all tumors of a pool have in common under these weights. Most genes differ between those tumors only
 * by the number of links, so that scoring one takes two multiplications for each gene. */
OwFeatures ow_share_pool(const OwPools *pools, uint32_t pool, const OwLogistic *weights);
/* The chances of all genes. `shared` has an element for each pool. */
void ow_predict_tumor(const OwPools *pools, const OwJudgedTumor *tumor, const OwLogistic *weights,
                      const OwFeatures *shared, OwLanes *chances);
