/* Nested tuning: no held-out link has a say in the parameters that it is scored with. */
#pragma once

#include "eval/grid.h"

/* Cancer genes, or seeds, are dealt into so many outer folds. */
enum { OW_GENE_FOLDS = 5 };

/* Start it as {0}. */
typedef struct {
    OwMetrics held_out;         /* of each outer fold under its own pick, taken together */
    OwMetrics before;           /* of the run's own parameters, on the same cases */
    size_t picks[OW_MAX_FOLDS]; /* the setting of each outer fold */
    unsigned folds;
    size_t chosen; /* a single split's own pick; else what the same search picks on all links */
} OwTuning;

/* A search takes the setting with the highest `measure`, and of equal ones the first. For tumors it measures
 * on a part of the training links, and for cancers and seeds by leave-one-out over them. */
bool ow_tune(const OwRun *run, const OwProtocol *protocol, const OwGrid *grid, OwMeasure measure,
             uint64_t seed, OwTuning *tuning, GError **error);
