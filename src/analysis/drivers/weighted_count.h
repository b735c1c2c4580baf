/* The chance that a negative binomial number of random weights adds up to a sum or more. Weights are whole
 * numbers of steps, with the same distribution for all genes, so the costly part is tabulated once. */
#pragma once

#include "data/cohort/passengers.h"

enum { OW_WEIGHT_STEPS = 128, OW_TILTS = 600 };

/* The moment generating function of one weight, less 1, and its derivatives, at rising arguments. */
typedef struct {
    struct OwTilt {
        double at, value, slope, curvature;
    } tilts[OW_TILTS];
} OwWeightedCount;

/* `frequencies` says how common each weight is, in any unit. */
void ow_weighted_count_init(OwWeightedCount *table, const double frequencies[OW_WEIGHT_STEPS]);
double ow_weighted_count_log_p(const OwWeightedCount *table, OwCount count, double sum);
