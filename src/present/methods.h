/* The parts of a report that let others repeat it. */
#pragma once

#include "eval/evaluation.h"
#include "models/ranking.h"
#include "present/page.h"

/* A paragraph to adapt for a paper, and its references. `protocol` is NULL if nothing was evaluated.
 * `further` has a space before each of its sentences, on what else was done with the ranking. */
void ow_page_ranking_methods(OwPage *page, const OwRun *run, const OwQuery *query, const OwRanking *ranking,
                             const OwProtocol *protocol, const char *further);

/* A sentence, with a space before it, on the built-in parts in use; or "". `ranking` is optional. */
char *ow_builtin_credits(const OwDataset *data, const OwRanking *ranking);

/* Each loaded file with its SHA-256, which is computed now. It is incomplete if the job is cancelled. */
OwTable *ow_inputs_table(const OwDataset *data, const OwJob *job);

/* Such as "alpha = 1, M = 6"; empty for a model without parameters. */
char *ow_run_settings(const OwRun *run);
/* Such as "pathway, ppi". */
char *ow_networks_in_use(const OwScene *scene);
