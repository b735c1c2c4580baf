/* What a node's score is made of. */
#pragma once

#include "base/table.h"
#include "models/ranking.h"

/* `seed share [round] [kind] amount path`: the `top` largest seeds, every term that has no seed, and a row
 * for the other seeds of each round. The amounts add up to the score, and the shares to 1.
 * Fails for a model that cannot tell. */
OwTable *ow_why_table(const OwRun *run, const OwQuery *query, const OwRanking *ranking, unsigned layer,
                      uint32_t node, size_t top, GError **error);
