/* Counting the draws of a null model that do as well as the data. Counts are integers, so neither threads nor
 * shards change them. */
#pragma once

#include "analysis/significance/null_models.h"

enum { OW_MAX_DRAWS = 1000000, OW_MAX_HYPOTHESES = 50000000 };

/* Hypotheses about scores: a row per query, with the nodes to test as columns and their scores as weights. */
typedef struct {
    OwSparse *tested;
    unsigned layer;
    double scale;
} OwScoreTest;

/* Fills in the weights and the scale. */
bool ow_observe_scores(const OwNull *null, OwScoreTest *test, GError **error);
/* Adds to `reached`, per entry, the draws from `first` to before `end` that score at least as high. */
bool ow_permute_scores(const OwNull *null, const OwScoreTest *test, size_t first, size_t end,
                       uint32_t *reached, GError **error);

/* The number of distinct known genes in the `top` best new links of all queries together. */
typedef struct {
    const bool *known; /* per gene */
    size_t top;
    uint32_t observed;
    uint32_t reached; /* the draws that have as many */
    uint64_t total;   /* of that number over the draws */
} OwKnownTest;

bool ow_observe_known(const OwNull *null, OwKnownTest *test, GError **error);
bool ow_permute_known(const OwNull *null, OwKnownTest *test, size_t first, size_t end, GError **error);
