/* Evaluations as the screen needs them: what `eval` prints, with an estimate first where that is slow. */
#pragma once

#include "commands/evaluation/protocol.h"
#include "tui/screen/core/explorer.h"

/* BY_LINK is the paper's protocol for cancers. */
typedef enum { TEST_EXACT, TEST_ESTIMATE, TEST_BY_LINK } Test;

typedef struct {
    const OwModel *model;
    OwTask task;
    bool estimate;
    OwMetrics metrics;
    double paper_auc; /* by the paper's protocol; NAN until it is known */
    OwCurves curves;
    bool without_evidence; /* see OwEvaluation */
} Assessment;

/* Free it with g_free. */
Assessment *assess(const OwState *state, const OwRun *run, Scope scope, Test test, GError **error);

/* Makes the screen's questions whose value is an Assessment. */
void assessments_start(Screen *screen);
bool assessment_is_costly(const OwState *state, Scope scope);
/* The test on a large cohort takes seconds at every key, so it runs only while its pane has the focus. */
bool assessment_waits_for_focus(const Screen *screen, Scope scope);
/* Asks about the present state, once what is more urgent is there. NULL while there is no figure. */
const Assessment *assessment_ask(Screen *screen, Scope scope);
/* The same for the best of the models that propagate nothing. */
const Assessment *assessment_ask_baseline(Screen *screen, Scope scope);
