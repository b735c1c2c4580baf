/* Three ways to feed an accumulator with a model's scores in every fold. They give the same figures. */
#pragma once

#include "eval/auc/accumulator.h"
#include "eval/evaluation.h"

/* A query for each of the accumulator's rows, from the fold's training links. With `weighs` they have the
 * protocol's weights and the evidence. */
GArray *ow_fold_queries(const OwRun *run, const OwProtocol *protocol, const OwAucAccumulator *accumulator,
                        unsigned fold, bool weighs, GError **error);

/* Any model: it scores each sample on a scene that has only the fold's training links. There is an
 * accumulator for each setting; more than one needs a diffusion. */
bool ow_accumulate_by_samples(const OwRun *run, const OwProtocol *protocol, const OwParams *settings,
                              OwAucAccumulator *const *accumulators, size_t count, GError **error);
/* A diffusion: each candidate is diffused once, and a sample's scores in every fold are sums
 * of those. */
bool ow_accumulate_by_genes(const OwRun *run, const OwProtocol *protocol, OwAucAccumulator *accumulator,
                            GError **error);
/* A model with `from_counts`: genes of one frequency are counted together. */
bool ow_accumulate_by_counts(const OwRun *run, OwAucAccumulator *accumulator, GError **error);
