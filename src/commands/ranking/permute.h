/* permute and merge. */
#pragma once

#include "analysis/significance/shards.h"
#include "shell/command.h"

bool ow_run_permute(OwCall *call, GError **error);
/* Joins the shards that `words` (NULL-terminated) name or match, none of which may be the call's output. */
OwShard *ow_call_merge(const OwCall *call, char **words, GError **error);
