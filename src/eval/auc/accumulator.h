/* The exact metrics of a cohort's folds, from scores that are never held all at once.
 * For each fold: set the score of each of its positives, seal it, and then count all of its negatives. */
#pragma once

#include "base/parallel.h"
#include "eval/auc/rank_counts.h"
#include "eval/candidates.h"
#include "eval/metrics.h"

typedef struct {
    const OwSplit *split;
    unsigned folds; /* the first of the split's */
    const OwCandidates *candidates;
    bool pools; /* clear it before counting to measure `auc` alone, which takes a fraction of the time */
    /* The samples that count are rows, ordered by group and then by burden, so that neighbours are alike. */
    uint32_t rows, groups;
    uint32_t *sample_of, *group_of;
    size_t held;            /* their links in these folds, judged or not */
    uint32_t *place_of;     /* per link, its place among the positives; OW_NONE if it is never one */
    uint32_t *cell_start;   /* the places of each row and fold */
    float *positives;       /* their scores, for the caller to set */
    OwIntervals *intervals; /* per group and fold */
    /* Each worker counts by itself; sums of integers do not depend on who counted what. */
    OwPool *pooled[OW_MAX_THREADS];
    OwRankCount *ranks[OW_MAX_THREADS];
} OwAucAccumulator;

/* `group_of_sample` (optional) is OW_NONE for a sample to leave out. */
OwAucAccumulator *ow_accumulator_new(const OwCandidates *candidates, unsigned folds,
                                     const uint32_t *group_of_sample, uint32_t groups);
void ow_accumulator_free(OwAucAccumulator *accumulator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwAucAccumulator, ow_accumulator_free)

static inline bool ow_is_positive(const OwAucAccumulator *accumulator, uint32_t entry, unsigned fold)
{
    return accumulator->split->fold_of[entry] == fold && accumulator->place_of[entry] != OW_NONE;
}

void ow_accumulator_seal(OwAucAccumulator *accumulator, unsigned fold);
/* For the functions of rank_counts.h: the row in so many folds from the first. */
OwCounting ow_accumulator_counting(OwAucAccumulator *accumulator, unsigned first, unsigned folds,
                                   uint32_t row, unsigned worker);

/* Counts `size` negatives of one score, for the row and for its pool. */
void ow_count_equal_negatives(const OwCounting *counting, float score, uint32_t size);

/* Fills `metrics` per fold and group, with `cases` 0 where there is no positive or no negative. */
void ow_accumulator_finish(OwAucAccumulator *accumulator, OwMetrics *metrics, OwCurves *curves);
