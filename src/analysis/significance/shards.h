/* The counts of a permutation test, or of one shard of it, with all that is needed to make its table. A whole
 * run and merged shards make theirs by the same code from the same integers. */
#pragma once

#include "base/job.h"
#include "base/table.h"

enum { OW_MAX_DRAWS = 1000000, OW_MAX_SHARDS = 10000 };

typedef struct {
    char *about;            /* the test and its settings, in words */
    char *digest;           /* of the data and the observed scores */
    uint32_t draws;         /* of the whole run */
    uint32_t shard, shards; /* from 1 */
    GArray *reached;        /* uint32_t, per hypothesis */

    /* The hypotheses that the table lists. */
    GArray *listed, *scores; /* uint32_t and double */
    uint32_t label_columns;
    GArray *labels; /* char: the columns' names and then each row's cells, each ended by a 0 */

    /* The test of known genes has a `top` above 0, and one hypothesis, whose score is their number. */
    uint32_t top;
    uint64_t total;
} OwShard;

OwShard *ow_shard_new(void);
void ow_shard_free(OwShard *shard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwShard, ow_shard_free)

void ow_shard_add_label(OwShard *shard, const char *text);

/* The shard's draws are those from the start of its own number to before the start of the next. */
static inline size_t ow_shard_start(const OwShard *shard, uint32_t number)
{
    return (size_t)shard->draws * (number - 1) / shard->shards;
}

/* The table that a shard's file holds. */
OwTable *ow_shard_pack(const OwShard *shard);
/* The whole run. Refuses a shard that is missing, repeated, damaged or of another run. */
OwShard *ow_shards_merge(const char *const *paths, OwJob *job, GError **error);

/* Benjamini and Hochberg's q for each count from 0 to `draws`; free with g_free. Adds the hypotheses with a q
 * below `level` to `discoveries`. */
double *ow_shard_q_by_count(const OwShard *whole, double level, size_t *discoveries);
