/* What a cohort says about a tumor's genes. The tumor's own patient is taken out of every gene's counts and
 * out of the regression, so that a sample of the cohort looks like a new tumor.
 *
 * A feature is a value of the gene times a power of the tumor's log burden. For most genes the first is the
 * same in all tumors of a pool, so that scoring a tumor takes only a few multiplications for each gene. */
#pragma once

#include "models/ensemble/logistic.h"
#include "models/ensemble/pools.h"

typedef struct {
    uint32_t pool;
    uint32_t patient; /* OW_NONE for a site or a list */
    OwQuery altered;  /* the query's genes, each weighing its chance of being altered */
} OwJudgedTumor;

/* Without `by_site` it is compared with the whole cohort alone. */
OwJudgedTumor ow_tumor_of(const OwPools *pools, const OwQuery *query, bool by_site);
void ow_tumor_clear(OwJudgedTumor *tumor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwJudgedTumor, ow_tumor_clear)

/* Sets `features` to those of the listed genes. */
void ow_describe_tumor(const OwPools *pools, const OwJudgedTumor *tumor, const uint32_t *genes,
                       uint32_t count, OwFeatures *features);
/* The weights that rank by frequency alone, for a cohort that is too small to fit any. */
OwLogistic ow_frequency_weights(void);

/* Sets `shared` to what all tumors of a pool have in common under these weights. */
void ow_share_pool(const OwPools *pools, uint32_t pool, const OwLogistic *weights, OwFeatures *shared);
/* The chances of all genes. `shared` has an element for each pool, and `scratch` starts as {0}. */
void ow_predict_tumor(const OwPools *pools, const OwJudgedTumor *tumor, const OwLogistic *weights,
                      const OwFeatures *shared, OwFeatures *scratch, OwLanes *chances);
