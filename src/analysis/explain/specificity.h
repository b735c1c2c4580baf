/* Whether a node's score is owed to these seeds, or is what any seeds would give it. */
#pragma once

#include "models/ranking.h"

typedef enum {
    OW_NO_FLAG,
    OW_FLAG_HUB,          /* many neighbours, high for random seeds too, and little higher for these */
    OW_FLAG_OTHER_CANCER, /* a gene of other cancers, but not of this one */
} OwNodeFlag;

/* Per node of one layer; NAN where a figure cannot be had. */
typedef struct {
    float *z; /* against seeds of like degree */
    /* The node's share of all scores, over its mean share for other cancers, sites or samples. */
    float *specificity;
    uint8_t *flags; /* OwNodeFlag */
} OwSpecificity;

/* Scores a few hundred queries, and is cached. */
OwSpecificity *ow_specificity_new(const OwRun *run, const OwQuery *query, unsigned layer, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSpecificity, ow_unref)

/* Static text such as "hub"; NULL for none. */
const char *ow_flag_text(OwNodeFlag flag);

/* Per node, what a loaded list of known cancer genes calls it, or NULL. NULL if no such list is loaded. */
static inline const char *const *ow_listed_cancer_genes(const OwDataset *data, unsigned layer)
{
    return layer == OW_GENE ? ow_dataset_attribute(data, OW_GENE, "known") : NULL;
}
