/* The cohort's own samples as lessons: some links of each are hidden, and are to be told from the genes that
 * it lacks. */
#pragma once

#include "models/ensemble/logistic.h"
#include "models/ensemble/tumor_evidence.h"

/* Appends an OwExamples for each lesson. `whole` is the evidence that hides the first part of the links. */
bool ow_tumor_examples(GArray *examples, const OwCohortEvidence *whole, const OwRun *run, GError **error);
