/* What a node's score is made of. */
#pragma once

#include "analysis/ranking.h"
#include "base/table.h"

/* The terms (OwShare) of the score, the largest in size first. Fails for a model that cannot tell. */
GArray *ow_score_terms(const OwRun *run, const OwQuery *query, unsigned layer, uint32_t node, GError **error);

/* `seed share [round] [kind] amount path`: the `top` largest seeds, every term that has no seed, and a row
 * for the other seeds of each round. The amounts add up to the score, and the shares to 1. */
OwTable *ow_why_table(const OwRun *run, const OwQuery *query, const OwRanking *ranking, unsigned layer,
                      uint32_t node, size_t top, GError **error);
