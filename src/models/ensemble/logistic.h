/* Logistic regression with a ridge penalty on standardised features. */
#pragma once

#include "models/ensemble/features.h"

/* The examples that one query gave. Kept apart, so that their order does not depend on threads. */
typedef struct {
    unsigned width;
    OwEvidence kind[OW_MOST_FEATURES];
    GArray *rows; /* float: for each example its label, its weight and `width` features; NULL if none */
} OwExamples;

/* An array of so many empty OwExamples. */
GArray *ow_examples_new(size_t queries);
void ow_examples_add(OwExamples *examples, const OwFeatures *features, uint32_t gene, bool linked,
                     double weight);

/* log-odds = base + the sum of weight * (feature - centre) */
typedef struct {
    bool fitted;
    double base;
    float sharpness; /* of the turn from odds to chances: 1, the logistic function, as fitted */
    float weight[OW_MOST_FEATURES], centre[OW_MOST_FEATURES];
} OwLogistic;

typedef struct {
    unsigned left_out; /* kinds whose bit is set get no weight */
    double penalty;    /* in units of the examples' weights */
    double mislabeled; /* the share of real links that are examples of no link */
} OwFitting;

/* Without examples of both labels the result is not `fitted`. False if cancelled. */
bool ow_logistic_fit(OwLogistic *model, const OwExamples *examples, size_t queries, OwFitting fitting,
                     OwJob *job, GError **error);
void ow_logistic_predict(const OwLogistic *model, const OwFeatures *features, OwLanes *chances);
/* Adds each kind's part of the gene's log-odds to `terms`, and the base to terms[OW_NO_EVIDENCE]. */
void ow_logistic_terms(const OwLogistic *model, const OwFeatures *features, uint32_t gene,
                       double terms[OW_EVIDENCE_KINDS]);

/* Near the odds while those are small, and near 1 when they are large. */
static inline double ow_logistic_chance(double log_odds, double sharpness)
{
    return pow(1 + exp(-sharpness * log_odds), -1 / sharpness);
}
