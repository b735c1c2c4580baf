/* The options that every evaluating command shares: task=, folds=, split=, hold= and seed=. */
#pragma once

#include "eval/evaluation.h"
#include "shell/command.h"

extern const OwOption ow_protocol_options[];

/* What `eval` does with no options. */
bool ow_default_protocol(const OwState *state, OwProtocol *protocol, GError **error);
bool ow_call_protocol(const OwCall *call, OwProtocol *protocol, GError **error);
/* Releases the split that those two made. */
void ow_protocol_clear(OwProtocol *protocol);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwProtocol, ow_protocol_clear)

/* The current model if it can do the task, else heat or trwr. */
const OwModel *ow_state_model_for(const OwState *state, OwTask task);

/* Warns if the cohort is so small that holding a link out marks its gene. */
void ow_note_lone_links(const OwCall *call, OwTask task);

/* `auc auc_pooled ap cases`, or `hold auc cases top1 top5 top10`. */
void ow_add_figure_columns(OwTable *table, OwTask task);
void ow_add_metrics(OwTable *table, const OwProtocol *protocol, const OwMetrics *figures);
