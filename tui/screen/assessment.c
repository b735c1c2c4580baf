#include "tui/screen/assessment.h"

/* Below this, an estimate would only delay the exact figure. */
static const double QUICK_SECONDS = 0.12;

/* What one question's thread remembers. */
typedef struct {
    const OwModel *model;
    const OwScene *scene; /* only ever compared */
    double seconds;
} Pace;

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
    *assessment = (Assessment){run->model, protocol.task,       estimate,          evaluation->figures,
                               pooled,     evaluation->seconds, evaluation->curves};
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

static void *assess_own_model(Work *work, GError **error)
{
    Pace *pace = work->context;
    OwRun run = assessed_run(work->state, &work->job);
    Assessment result;
    if (pace->model != run.model || pace->scene != run.scene || pace->seconds > QUICK_SECONDS) {
        if (!assess(work->state, &run, true, &result, error))
            return NULL;
        work_publish(work, g_memdup2(&result, sizeof result));
    }
    /* A run that is cancelled was not quick. */
    *pace = (Pace){run.model, run.scene, INFINITY};
    if (!assess(work->state, &run, false, &result, error))
        return NULL;
    pace->seconds = result.seconds;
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
    Question *question = question_new(screen->questions, &kind, g_new0(Pace, 1));
    question->free_context = g_free;
    return question;
}

const Assessment *assessment_ask(Screen *screen)
{
    question_ask_if(screen->evaluation, screen->state, ow_task_name(ow_state_task(screen->state)),
                    question_settled(screen->ranking));
    return screen->evaluation->value;
}
