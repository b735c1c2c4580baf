/* The options that every evaluating command shares: task=, folds=, split=, hold=, seed= and models=. */
#pragma once

#include "eval/evaluation.h"
#include "shell/command.h"

extern const OwOption ow_protocol_options[];

/* For a command that can also hold out the present seeds; ow_call_protocol reads it. */
#define OW_SCOPE_OPTION                                                                                      \
    {                                                                                                        \
        "scope", "all|seeds",                                                                                \
            "hold out the links of all tumors or cancers (default), or each of the present seeds",           \
            OW_A_CHOICE                                                                                      \
    }

#define OW_BASELINES_OPTION                                                                                  \
    {                                                                                                        \
        "baselines", "yes|no", "evaluate the baselines too (default yes)", OW_A_CHOICE                       \
    }

/* What `eval scope=seeds` does. Fails, saying so, if there are too few seeds. */
bool ow_seeds_protocol(const OwState *state, OwProtocol *protocol, GError **error);
/* What `eval` does with no options. */
bool ow_default_protocol(const OwState *state, OwProtocol *protocol, GError **error);
bool ow_call_protocol(const OwCall *call, OwProtocol *protocol, GError **error);
/* Releases what those three made. */
void ow_protocol_clear(OwProtocol *protocol);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwProtocol, ow_protocol_clear)

/* The current model if it can do the task, else heat or trwr. */
const OwModel *ow_state_model_for(const OwState *state, OwTask task);
/* The models (OwModel) that models=A,B|all names, and then the baselines unless baselines=no; that of seeds
 * is degree. With `all` the current model comes first. Without models= it is alone, or as with `all` if
 * `all_by_default`. */
GPtrArray *ow_call_models_for(const OwCall *call, const OwProtocol *protocol, bool all_by_default,
                              GError **error);
/* The list after models=; NULL without one, or for `all`. */
const char *ow_named_models(const OwCall *call);

/* Says how many held-out links were no case, if any. */
void ow_note_unjudged(const OwCall *call, const OwEvaluation *evaluation);

/* `auc auc_pooled ap cases`, or `hold auc cases top1 top5 top10`; seeds have no `hold`. */
void ow_add_metric_columns(OwTable *table, const OwProtocol *protocol);
void ow_add_metrics(OwTable *table, const OwProtocol *protocol, const OwMetrics *metrics);
/* Whether commands on all tumors weigh their genes by drivers, unless told otherwise. */
bool ow_state_weighs_tumors(const OwState *state);
