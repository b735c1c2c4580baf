/* Drawing ROC and precision-recall curves on the fixed points of OwCurves. */
#pragma once

#include "eval/auc/metrics.h"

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
