/* Cross-validation of any model, for both tasks. Figures are exact: all negatives count, ties half. */
#pragma once

#include "data/cohort/grouping.h"
#include "eval/auc/metrics.h"
#include "eval/split.h"
#include "models/model.h"

typedef struct {
    OwTask task;
    const OwSplit *split;     /* tumors: over the scene's cohort */
    const OwGrouping *groups; /* tumors, optional: figures for each group of samples */
    double validation;        /* tumors: the share of all links that tuning validates on, or 0 */
    OwHold hold;              /* cancers */
    const bool *genes;        /* cancers, optional: only the links of these genes are cases */
    bool estimate;            /* from a small part of the cases, to show until the exact figures are in */
} OwProtocol;

/* A held-out cancer-gene link, and the share of the negatives that it beat. */
typedef struct {
    uint32_t cancer, gene;
    double share;
} OwCase;

typedef struct {
    OwTask task;
    OwMetrics figures; /* of all cases; with groups, see `groups` instead */
    /* What a paired test compares: OwMetrics per fold (tumors, without groups). */
    GArray *folds;
    GArray *groups; /* OwMetrics per group of the protocol, `cases` 0 where nothing could be measured */
    GArray *cases;  /* OwCase (cancers), by cancer and gene */
    OwCurves curves;
    double seconds;
} OwEvaluation;

/* Results are remembered per scene, so asking again costs nothing. */
OwEvaluation *ow_evaluate(const OwRun *run, const OwProtocol *protocol, GError **error);
OwEvaluation *ow_evaluation_ref(const OwEvaluation *evaluation);
void ow_evaluation_unref(OwEvaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwEvaluation, ow_evaluation_unref)

/* The figures of any selection of cases. */
OwMetrics ow_case_metrics(const OwCase *cases, size_t count);
