/* ROC and precision-recall curves, drawn on fixed points. */
#pragma once

enum { OW_CURVE_POINTS = 201 };

/* Point i is at x = i / (OW_CURVE_POINTS - 1). Tumor curves are means over the folds. */
typedef struct {
    double roc[OW_CURVE_POINTS];        /* recall by false positive rate; its area is `auc` */
    double roc_pooled[OW_CURVE_POINTS]; /* tumors; its area is `auc_pooled` */
    double precision[OW_CURVE_POINTS];  /* by recall */
} OwCurves;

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
