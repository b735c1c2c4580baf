/* The best new links of many samples or cancers, from scores that are never held all at once. */
#pragma once

#include "models/model.h"

/* A table of links that is longer than this is refused. */
enum { OW_MAX_LISTED_LINKS = 5000000 };

typedef struct {
    uint32_t query, gene;
    double score;
} OwPrediction;

/* OwPrediction: the `top` best of each query in turn, or of all `together`. Best first, and equal scores by
 * query and gene. A query's seeds are left out, and so are genes that score 0, which nothing reached. */
GArray *ow_predict(const OwRun *run, const OwQuery *queries, size_t count, size_t top, bool together,
                   GError **error);

/* Per gene: whether it is on a loaded list of cancer genes or linked to a cancer. NULL if none is. */
bool *ow_known_genes(const OwScene *scene);
