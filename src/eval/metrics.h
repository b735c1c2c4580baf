/* What an evaluation measures, and how two that share their folds or cases compare. */
#pragma once

#include "base/error.h"

typedef struct {
    double auc;            /* within a sample, or per held-out cancer link */
    double auc_error;      /* its standard error, over folds or genes; NAN if there is only one */
    double auc_pooled, ap; /* tumors: over all pairs of all samples */
    size_t cases; /* held-out links or seeds that were judged; the effective number if their weights differ */
    size_t top1, top5, top10; /* cancers: cases in the top 1, 5 and 10 per cent */
} OwMetrics;

/* Cancers and seeds have only the first. */
typedef enum { OW_AUC, OW_AUC_POOLED, OW_AP, OW_MEASURES } OwMeasure;

/* A held-out seed or cancer-gene link, and how it ranked among the negatives. */
typedef struct {
    uint32_t subject; /* as the query's */
    unsigned layer;
    uint32_t node;
    uint32_t above, not_below;
    double weight;
    double share; /* of the negatives that it beat */
} OwCase;

enum { OW_CURVE_POINTS = 201 };

/* Point i is at x = i / (OW_CURVE_POINTS - 1). Tumor curves are means over the folds. */
typedef struct {
    double roc[OW_CURVE_POINTS];        /* recall by false positive rate; its area is `auc` */
    double roc_pooled[OW_CURVE_POINTS]; /* tumors; its area is `auc_pooled` */
    double precision[OW_CURVE_POINTS];  /* by recall */
} OwCurves;

typedef struct {
    OwMetrics metrics; /* of all cases; with groups, see `groups` instead */
    /* What a paired test compares: OwMetrics per fold (tumors, without groups). */
    GArray *folds;
    GArray *groups;  /* OwMetrics per group of the protocol, `cases` 0 where nothing could be measured */
    GArray *cases;   /* OwCase: links by cancer and gene, or seeds from the heaviest down */
    size_t unjudged; /* held-out links that were no case; see candidates.h */
    bool without_evidence; /* the ranking uses evidence, and this test of its seeds must not */
    OwCurves curves;
    double seconds;
} OwEvaluation;

double ow_measure_of(const OwMetrics *metrics, OwMeasure measure);
/* Over the folds that could be measured, whose metrics lie `stride` apart. */
OwMetrics ow_mean_of_folds(const OwMetrics *metrics, size_t count, size_t stride);
/* The metrics of any selection of cases. */
OwMetrics ow_case_metrics(const OwCase *cases, size_t count);

/* The standard deviation, and the two-sided p of Student's paired t-test. Their units are folds, or else
 * genes, since the cases of one gene rise and fall together. Both are NAN with a single unit, and p is never
 * 0. */
double ow_evaluation_spread(const OwEvaluation *evaluation, OwMeasure measure);
double ow_evaluations_p(const OwEvaluation *a, const OwEvaluation *b, OwMeasure measure);

/* Start it as {0}. Each positive is a ramp: from the share of negatives above it to the share not below it.
 */
typedef struct {
    double slope[OW_CURVE_POINTS + 1], offset[OW_CURVE_POINTS + 1]; /* their changes at each point */
    double weight;
} OwRoc;

void ow_roc_add(OwRoc *roc, double above, double not_below, double weight);
void ow_roc_finish(const OwRoc *roc, double *curve);

/* Adds the precision to the points from `*next` up to this recall. Call it from the top score down. */
void ow_precision_add(double *curve, unsigned *next, double recall, double precision);
