/* Cross-validation of any model, for both tasks. Figures are exact: all negatives count, ties half. */
#pragma once

#include "data/cohort/grouping.h"
#include "eval/metrics.h"
#include "eval/split.h"
#include "models/model.h"

typedef struct {
    OwTask task;
    const OwSplit *split;     /* tumors: over the scene's cohort */
    const OwGrouping *groups; /* tumors, optional: figures for each group of samples */
    double validation;        /* tumors: the share of all links that tuning validates on, or 0 */
    OwHold hold;              /* cancers and seeds: which cancer links go with a held-out gene */
    OwQuery seeds;            /* scope=seeds: these are held out in turn, rather than the task's links */
    const bool *only;         /* optional: whether each gene's cancer links, or each seed, may be cases */
    bool auc_only;            /* tumors: auc_pooled and ap are not wanted, and stay 0 */
    bool estimate;            /* from a small part of the cases, to show until the exact figures are in */
    /* Optional: ow_weigh_queries, which then sees only what the model does. */
    bool (*weigh)(const OwRun *run, bool by_drivers, OwQuery *queries, size_t count, GError **error);
    bool by_drivers; /* tumors: for that function */
} OwProtocol;

static inline bool ow_holds_seeds(const OwProtocol *protocol)
{
    return protocol->seeds.kind != OW_NO_SEEDS;
}

/* It would find a tumor's or a site's seeds again, so their test leaves it out. */
static inline bool ow_evidence_chose_seeds(const OwProtocol *protocol)
{
    return protocol->seeds.kind & (OW_FROM_SAMPLE | OW_FROM_SITE);
}

/* Otherwise cases are held out one by one. */
static inline bool ow_has_folds(const OwProtocol *protocol)
{
    return protocol->task == OW_TUMORS && !ow_holds_seeds(protocol);
}

/* Protocols that hold out the same add the same. */
void ow_key_add_protocol(OwCacheKey *key, const OwProtocol *protocol, const OwScene *scene);
/* Whether a fold's queries are other than seeds of weight 1. */
bool ow_protocol_weighs(const OwProtocol *protocol, const OwRun *run);
/* Whether the model can be evaluated in this way. */
bool ow_protocol_suits(const OwProtocol *protocol, const OwModel *model, GError **error);

/* Results are cached per scene, so asking again costs nothing. */
OwEvaluation *ow_evaluate(const OwRun *run, const OwProtocol *protocol, GError **error);
/* Fills the metrics of several settings of the run's model, in less time where they can share work. */
bool ow_evaluate_settings(const OwRun *run, const OwParams *settings, size_t count,
                          const OwProtocol *protocol, OwMetrics *metrics, GError **error);
/* How many settings to give it at once. */
size_t ow_settings_at_once(const OwRun *run, const OwProtocol *protocol);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwEvaluation, ow_unref)
