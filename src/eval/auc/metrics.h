/* What an evaluation measures. */
#pragma once

#include <stddef.h>

typedef struct {
    double auc;            /* within a sample, or per held-out cancer link */
    double auc_error;      /* its standard error, over folds or genes; NAN if there is only one */
    double auc_pooled, ap; /* tumors: over all pairs of all samples */
    size_t cases; /* held-out links or seeds that were judged; the effective number if their weights differ */
    size_t top1, top5, top10; /* cancers: cases in the top 1, 5 and 10 per cent */
} OwMetrics;

enum { OW_CURVE_POINTS = 201 };

/* Point i is at x = i / (OW_CURVE_POINTS - 1). Tumor curves are means over the folds. */
typedef struct {
    double roc[OW_CURVE_POINTS];        /* recall by false positive rate; its area is `auc` */
    double roc_pooled[OW_CURVE_POINTS]; /* tumors; its area is `auc_pooled` */
    double precision[OW_CURVE_POINTS];  /* by recall */
} OwCurves;
