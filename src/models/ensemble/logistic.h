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
    bool sharp; /* see ow_logistic_chance; false as fitted */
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

/* Each kind's part of a gene's log-odds. That of OW_NO_EVIDENCE is the base. */
typedef struct {
    double of_kind[OW_EVIDENCE_KINDS];
    bool sharp;
} OwTerms;

OwTerms ow_logistic_terms(const OwLogistic *model, const OwFeatures *features, uint32_t gene);

/* The logistic function, or with `sharp` one that stays near the odds for longer before it bends to 1. */
static inline double ow_logistic_chance(double log_odds, bool sharp)
{
    return 1 / (sharp ? hypot(1, exp(-log_odds)) : 1 + exp(-log_odds));
}
