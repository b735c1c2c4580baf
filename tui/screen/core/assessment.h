/* Evaluations as the screen needs them: what `eval` prints, with an estimate first where that is slow. */
#pragma once

#include "commands/evaluation/protocol.h"
#include "tui/screen/core/explorer.h"

typedef struct {
    const OwModel *model;
    OwTask task;
    bool estimate;
    OwMetrics figures;
    double paper_auc; /* by the paper's protocol; NAN until it is known */
    double seconds;
    OwCurves curves;
    bool anchored; /* an estimate, corrected by how far off the one before it was */
} Assessment;

bool assess(const OwState *state, const OwRun *run, bool estimate, Assessment *assessment, GError **error);
/* The model that `eval` would take. */
OwRun assessed_run(const OwState *state, OwJob *job);

/* Its value is the Assessment of a state's own model. */
Question *assessment_question_new(Screen *screen, Priority priority);
/* Asks about the present state, once its ranking is there. NULL while there is no figure. */
const Assessment *assessment_ask(Screen *screen);
