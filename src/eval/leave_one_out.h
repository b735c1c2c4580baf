/* Holding out one case at a time: each cancer-gene link, or each of the present seeds. */
#pragma once

#include "eval/evaluation.h"

enum { OW_LEAST_SEEDS = 2, OW_MOST_HELD_SEEDS = 200 };

/* Fills the result's cases, figures and curves. */
bool ow_leave_one_out(const OwRun *run, const OwProtocol *protocol, OwEvaluation *result, GError **error);

/* The indices (uint32_t) of the heaviest seeds, heaviest first. A seed that weighs nothing is not listed. */
GArray *ow_heaviest_seeds(const OwQuery *query, size_t most);
/* A copy without the seeds whose flag is set. */
OwQuery ow_query_without_seeds(const OwQuery *query, const bool *left_out);
