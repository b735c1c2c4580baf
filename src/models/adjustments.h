/* What heat and trwr add to their papers' models:
 *
 *     seeds → propagation, damped → times the cohort's evidence → ranking
 *
 * With both parameters at 0, a model is its paper's. docs/findings.md says how the defaults were chosen. */
#pragma once

#include "models/model.h"

/* The same slots in every model, so they are 0 in one that has no such parameters. */
enum { OW_DAMPING = OW_PARAM_SLOTS - 2, OW_EVIDENCE };

#define OW_DAMPING_PARAM(standard_)                                                                          \
    .name = "damping", .meaning = "lone edges fade", .slot = OW_DAMPING, .high = 100,                        \
    .standard = (standard_), .paper = (const double[]){0}, .key = 'b', .stops = (const double[])             \
    {                                                                                                        \
        0, 0.1, 0.2, 0.3, 0.5, 1, 1.5, 2, 3, 5, 10, 20, NAN                                                  \
    }

#define OW_EVIDENCE_PARAM(standard_)                                                                         \
    .name = "evidence", .meaning = "own mutations", .slot = OW_EVIDENCE, .high = 2, .standard = (standard_), \
    .paper = (const double[]){0}, .step = 0.1, .key = 'e', .reuse = OW_MOST_REUSE

/* The number of neighbours at which a gene passes on half of what it would undamped: the run's damping times
 * the mean for a gene, so that one setting suits sparse and dense networks. */
float ow_damping_degree(const OwRun *run);

static inline float ow_passed_share(uint32_t neighbours, float damping_degree)
{
    return damping_degree > 0 ? (float)neighbours / ((float)neighbours + damping_degree) : 1;
}

/* What a gene's score is multiplied by; 1 for a query with no evidence, and for a gene with no mutation. */
float ow_evidence_factor(const OwRun *run, const OwQuery *query, uint32_t gene);
/* Multiplies the values of all genes by their factors. */
void ow_apply_evidence(const OwRun *run, const OwQuery *query, float *values);

static inline bool ow_uses_evidence(const OwRun *run, const OwQuery *query)
{
    return query->evidence && run->params.value[OW_EVIDENCE] > 0;
}

/* The propagation alone, for figures in which a gene's factor would cancel or must not count. */
static inline OwRun ow_run_without_evidence(const OwRun *run)
{
    OwRun plain = *run;
    plain.params.value[OW_EVIDENCE] = 0;
    return plain;
}
