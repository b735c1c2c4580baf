/* Link prediction from the cohort alone (Liben-Nowell and Kleinberg 2007), as the heat paper adapts it to
 * samples and genes. A gene's companions are the genes of all samples that have it. */
#pragma once

#include "models/model.h"

/* The places of these models in ow_comparison_models. */
typedef enum { OW_COMMON = 1, OW_JACCARD, OW_ADAMIC, OW_RESOURCE, OW_ATTACHMENT } OwNeighborRule;

bool ow_neighbors_score(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                        void *context, GError **error);
bool ow_neighbors_explain(const OwRun *run, const OwQuery *query, unsigned layer, uint32_t node,
                          GArray *shares, GError **error);

/* A row of bits is a whole number of these. */
enum { OW_WORD_BITS = 32, OW_STRIP_WORDS = 4, OW_STRIP = OW_STRIP_WORDS * OW_WORD_BITS };

typedef struct {
    const uint32_t *bits;
    float weight;
} OwBitRow;

/* For each bit position, the total weight of the rows that have it set. */
OW_SIMD_DECLARE(void, ow_sum_bit_rows, (const OwBitRow *rows, size_t count, size_t words, OwLanes *sums));
