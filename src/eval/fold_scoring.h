/* Three ways to feed an accumulator with a model's scores in every fold. They give the same figures. */
#pragma once

#include "eval/auc/accumulator.h"
#include "models/model.h"

/* Any model: it scores each sample on a scene that has only the fold's training links. */
bool ow_accumulate_by_samples(const OwRun *run, OwAucAccumulator *accumulator, GError **error);
/* A diffusion: each candidate is diffused once, and a sample's scores in every fold are sums of those. */
bool ow_accumulate_by_genes(const OwRun *run, OwAucAccumulator *accumulator, GError **error);
bool ow_by_genes_is_less_work(const OwRun *run, const OwAucAccumulator *accumulator);
/* A model with `from_counts`: genes of one frequency are counted together. */
bool ow_accumulate_by_counts(const OwRun *run, OwAucAccumulator *accumulator, GError **error);
