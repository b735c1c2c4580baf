/* A permutation test: its hypotheses, and the draws of a null model that do as well as the data. Counts are
 * integers and a draw depends only on the seed and its index, so neither threads nor shards change them. */
#pragma once

#include "analysis/significance/shards.h"
#include "eval/split.h"
#include "models/ranking.h"

typedef enum { OW_NULL_NETWORK, OW_NULL_LINKS, OW_NULL_SEEDS } OwNullKind;

/* By default it tests the score of every gene that is no seed, for each query. */
typedef struct {
    const OwRun *run;
    GArray *queries; /* OwQuery; at least one */
    OwNullKind null;
    uint64_t seed;
    unsigned layer;
    size_t top;               /* the rows to list, or the links among which known genes are counted */
    const OwRanking *ranking; /* optional: of the one query; its nodes that are not known are tested */
    const OwSplit *held_out;  /* optional: the links of its first fold are tested */
    const bool *known;        /* optional, per gene: the number of these at the top is tested */
} OwPermutationTest;

/* Fills in a shard whose `draws`, `shard` and `shards` are set. */
bool ow_permutation_run(const OwPermutationTest *test, OwShard *shard, GError **error);
/* Of the data, the seeds and the observed scores, so that shards of different runs are told apart. */
char *ow_permutation_digest(const OwPermutationTest *test, const OwShard *shard);
