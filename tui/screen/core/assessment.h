/* Evaluations as the screen needs them: what `eval` prints, with an estimate first where that is slow. */
#pragma once

#include "commands/evaluation/protocol.h"
#include "tui/screen/core/explorer.h"

/* What is hidden and looked for: each of the present seeds, or the links of all tumors or cancers. */
typedef enum { SCOPE_SEEDS, SCOPE_ALL, SCOPES } Scope;

typedef struct {
    const OwModel *model;
    OwTask task;
    bool estimate;
    OwMetrics metrics;
    double paper_auc; /* by the paper's protocol; NAN until it is known */
    double seconds;
    OwCurves curves;
    bool anchored; /* an estimate, corrected by how far off the one before it was */
} Assessment;

bool assess(const OwState *state, const OwRun *run, Scope scope, bool estimate, Assessment *assessment,
            GError **error);

/* Its value is the Assessment of a state's own model. */
Question *assessment_question_new(Screen *screen, Scope scope);
/* Asks about the present state, once what is more urgent is there. NULL while there is no figure. */
const Assessment *assessment_ask(Screen *screen, Scope scope);
