/* Nested tuning: no held-out link has a say in the parameters that it is scored with. */
#pragma once

#include "eval/grid.h"

/* Cancer genes, or seeds, are dealt into so many outer folds. */
enum { OW_GENE_FOLDS = 5 };

/* Start it as {0}. */
typedef struct {
    OwMetrics held_out; /* of each outer fold under its own pick, taken together */
    OwMetrics before;   /* of the run's own parameters, on the same cases */
    GArray *picks;      /* size_t: the setting of each outer fold */
    size_t chosen;      /* a single split's own pick; else what the same search picks on all links */
} OwTuning;

void ow_tuning_clear(OwTuning *tuning);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwTuning, ow_tuning_clear)

/* A search takes the setting with the highest `measure`, and of equal ones the first. For tumors it measures
 * on a part of the training links, and for cancers and seeds by leave-one-out over them. */
bool ow_tune(const OwRun *run, const OwProtocol *protocol, const OwGrid *grid, OwMeasure measure,
             uint64_t seed, OwTuning *tuning, GError **error);
