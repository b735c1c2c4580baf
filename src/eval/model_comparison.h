/* Comparing evaluations that share their folds or cases. The units are folds for tumors. For cancers and
 * seeds they are genes, since the cases of one gene rise and fall together. */
#pragma once

#include "eval/evaluation.h"

/* Cancers and seeds have only the first. */
typedef enum { OW_AUC, OW_AUC_POOLED, OW_AP, OW_MEASURES } OwMeasure;

double ow_measure_of(const OwMetrics *metrics, OwMeasure measure);
/* The standard deviation over the units, and the paired t-test's p. Both are NAN with a single unit. */
double ow_evaluation_spread(const OwEvaluation *evaluation, OwMeasure measure);
double ow_evaluations_p(const OwEvaluation *a, const OwEvaluation *b, OwMeasure measure);
