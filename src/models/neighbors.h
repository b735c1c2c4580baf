/* Link prediction from the cohort alone (Liben-Nowell and Kleinberg 2007), as the heat paper adapts it to
 * samples and genes. A gene's companions are the genes of all patients that have it. */
#pragma once

#include "models/model.h"

typedef enum { OW_COMMON, OW_JACCARD, OW_ADAMIC, OW_RESOURCE, OW_ATTACHMENT } OwNeighborRule;

bool ow_neighbors_score(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                        void *context, GError **error);
bool ow_neighbors_explain(const OwRun *run, const OwQuery *query, unsigned layer, uint32_t node,
                          GArray *shares, GError **error);
