#include "tui/screen/core/assessment.h"

/* Below this, an estimate would only delay the exact figure. */
static const double QUICK_SECONDS = 0.12;

/* How the last evaluation on this question's thread went. */
typedef struct {
    const OwModel *model;
    const OwScene *scene; /* only ever compared */
    OwTask task;
    double seconds;
    double auc_gap, paper_gap; /* from the last estimate to its exact figure; NAN before there is one */
} Timing;

static bool evaluate(const OwState *state, const OwRun *run, bool estimate, OwHold hold,
                     Assessment *assessment, GError **error)
{
    g_auto(OwProtocol) protocol = {0};
    if (!ow_default_protocol(state, &protocol, error))
        return false;
    protocol.estimate = estimate;
    protocol.hold = hold ? hold : protocol.hold;
    g_autoptr(OwEvaluation) evaluation = ow_evaluate(run, &protocol, error);
    if (!evaluation)
        return false;
    double pooled = protocol.task == OW_TUMORS ? evaluation->figures.auc_pooled : NAN;
    *assessment = (Assessment){run->model, protocol.task,       estimate,           evaluation->figures,
                               pooled,     evaluation->seconds, evaluation->curves, false};
    return true;
}

bool assess(const OwState *state, const OwRun *run, bool estimate, Assessment *assessment, GError **error)
{
    return evaluate(state, run, estimate, OW_HOLD_NOTHING, assessment, error);
}

OwRun assessed_run(const OwState *state, OwJob *job)
{
    return ow_state_run(state, ow_state_model_for(state, ow_state_task(state)), job);
}

/* Estimates always take the same cases, so they are off by much the same amount at every setting. */
static Assessment *anchor(const Assessment *estimate, const Timing *timing)
{
    Assessment *result = g_memdup2(estimate, sizeof *estimate);
    result->anchored = !isnan(timing->auc_gap);
    if (result->anchored) {
        result->figures.auc = CLAMP(estimate->figures.auc + timing->auc_gap, 0, 1);
        result->paper_auc = CLAMP(estimate->paper_auc + timing->paper_gap, 0, 1);
    }
    return result;
}

static void *assess_own_model(Work *work, GError **error)
{
    Timing *timing = work->context;
    OwRun run = assessed_run(work->state, &work->job);
    OwTask task = ow_state_task(work->state);
    if (timing->model != run.model || timing->scene != run.scene || timing->task != task)
        *timing = (Timing){run.model, run.scene, task, INFINITY, NAN, NAN};
    Assessment estimate = {0};
    if (timing->seconds > QUICK_SECONDS) {
        if (!assess(work->state, &run, true, &estimate, error))
            return NULL;
        work_publish(work, anchor(&estimate, timing));
    }
    /* A run that is cancelled was not quick. */
    timing->seconds = INFINITY;
    Assessment result;
    if (!assess(work->state, &run, false, &result, error))
        return NULL;
    timing->seconds = result.seconds;
    if (estimate.estimate) {
        timing->auc_gap = result.figures.auc - estimate.figures.auc;
        timing->paper_gap = result.paper_auc - estimate.paper_auc;
    }
    if (result.task == OW_CANCERS) {
        work_publish(work, g_memdup2(&result, sizeof result));
        Assessment by_link;
        if (!evaluate(work->state, &run, false, OW_HOLD_LINK, &by_link, error))
            return NULL;
        result.paper_auc = by_link.figures.auc;
    }
    return g_memdup2(&result, sizeof result);
}

Question *assessment_question_new(Screen *screen, Priority priority)
{
    QuestionKind kind = {assess_own_model, g_free, ON_NETWORKS | ON_MODEL, priority, false};
    Question *question = question_new(screen->questions, &kind, g_new0(Timing, 1));
    question->free_context = g_free;
    return question;
}

const Assessment *assessment_ask(Screen *screen)
{
    Question *question = screen->evaluation;
    OwTask task = ow_state_task(screen->state);
    question_ask_if(question, screen->state, ow_task_name(task), question_settled(screen->ranking));
    /* The figure of an earlier setting may stand in for a moment, but not that of another model or data. */
    const Assessment *own = question->value;
    if (own && question->stale &&
        (own->task != task || own->model != assessed_run(screen->state, NULL).model ||
         !states_agree(question->answered->state, screen->state, ON_DATA)))
        question_forget(question);
    return question->value;
}
