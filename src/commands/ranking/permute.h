/* What `permute`, `merge` and their plot share. */
#pragma once

#include "analysis/significance/shards.h"
#include "shell/command.h"

/* Joins the shards that `words` (NULL-terminated) name or match, none of which may be the call's output. */
OwShard *ow_call_merge(const OwCall *call, char **words, GError **error);
/* Of a whole run: the labels and `score p q bonferroni`, or `top known expected p`. Notes what the draws
 * allow. */
OwTable *ow_shard_results(const OwShard *whole, OwJob *job);
