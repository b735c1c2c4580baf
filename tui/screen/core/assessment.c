#include "tui/screen/core/assessment.h"

/* Cases times edges: about a third of a second of a processor's time. */
static const double MUCH_WORK = 2e8;

bool assessment_is_costly(const OwState *state, Scope scope)
{
    const OwScene *scene = state->scene;
    OwTask task = ow_state_task(state);
    double cases = 2 * OW_LANES; /* as a usual list of seeds has */
    const OwSparse *links = scope == SCOPE_ALL ? scene->links[task] : NULL;
    if (links)
        cases = task == OW_TUMORS ? (double)links->rows * OW_DEFAULT_FOLDS : ow_sparse_entries(links);
    double edges = 0;
    for (unsigned i = 0; i < scene->network_count; i++)
        edges += ow_sparse_entries(scene->networks[i]);
    return cases * edges > MUCH_WORK;
}

bool assessment_waits_for_focus(const Screen *screen, Scope scope)
{
    return scope == SCOPE_ALL && screen->focus != PANE_EVALUATION &&
           assessment_is_costly(screen->state, scope);
}

static bool evaluate(const OwRun *run, const OwProtocol *protocol, Assessment *assessment, GError **error)
{
    g_autoptr(OwEvaluation) evaluation = ow_evaluate(run, protocol, error);
    if (!evaluation)
        return false;
    *assessment = (Assessment){.model = run->model,
                               .task = protocol->task,
                               .estimate = protocol->estimate,
                               .metrics = evaluation->metrics,
                               .paper_auc = ow_has_folds(protocol) ? evaluation->metrics.auc_pooled : NAN,
                               .curves = evaluation->curves,
                               .without_evidence = evaluation->without_evidence};
    return true;
}

bool assess(const OwState *state, const OwRun *run, Scope scope, bool estimate, Assessment *assessment,
            GError **error)
{
    g_auto(OwProtocol) protocol = {0};
    if (!(scope == SCOPE_SEEDS ? ow_seeds_protocol : ow_default_protocol)(state, &protocol, error))
        return false;
    protocol.estimate = estimate;
    return evaluate(run, &protocol, assessment, error);
}

static bool add_paper_auc(const OwState *state, const OwRun *run, Assessment *assessment, GError **error)
{
    g_auto(OwProtocol) protocol = {0};
    Assessment by_link;
    if (!ow_default_protocol(state, &protocol, error))
        return false;
    protocol.hold = OW_HOLD_LINK;
    if (!evaluate(run, &protocol, &by_link, error))
        return false;
    assessment->paper_auc = by_link.metrics.auc;
    return true;
}

/* The model that `eval` would take. */
static const OwModel *assessed_model(const OwState *state, Scope scope)
{
    return scope == SCOPE_SEEDS ? state->model : ow_state_model_for(state, ow_state_task(state));
}

/* Whether two states differ at most in their sliders. */
static bool measure_alike(const OwState *a, const OwState *b, Scope scope)
{
    return states_agree(a, b, scope == SCOPE_SEEDS ? ON_NETWORKS | ON_SEEDS : ON_NETWORKS) &&
           ow_state_task(a) == ow_state_task(b) && assessed_model(a, scope) == assessed_model(b, scope);
}

static void *assess_own_model(Work *work, GError **error)
{
    Scope scope = GPOINTER_TO_UINT(work->context);
    OwRun run = ow_state_run(work->state, assessed_model(work->state, scope), &work->job);
    Assessment result;
    if (assessment_is_costly(work->state, scope)) {
        if (!assess(work->state, &run, scope, true, &result, error))
            return NULL;
        work_publish(work, g_memdup2(&result, sizeof result));
    }
    if (!assess(work->state, &run, scope, false, &result, error))
        return NULL;
    if (scope == SCOPE_ALL && result.task == OW_CANCERS) {
        work_publish(work, g_memdup2(&result, sizeof result));
        if (!add_paper_auc(work->state, &run, &result, error))
            return NULL;
    }
    return g_memdup2(&result, sizeof result);
}

Question *assessment_question_new(Screen *screen, Scope scope)
{
    static const QuestionKind kinds[SCOPES] = {
        [SCOPE_SEEDS] = {assess_own_model, g_free, ON_EVERYTHING, PRIORITY_SOON, false},
        [SCOPE_ALL] = {assess_own_model, g_free, ON_NETWORKS | ON_MODEL, PRIORITY_LATER, false},
    };
    return question_new(screen->questions, &kinds[scope], GUINT_TO_POINTER(scope));
}

static void *assess_degree(Work *work, GError **error)
{
    OwRun run = ow_state_run(work->state, ow_model_find("degree", NULL), &work->job);
    Assessment result;
    return assess(work->state, &run, SCOPE_SEEDS, false, &result, error) ? g_memdup2(&result, sizeof result)
                                                                         : NULL;
}

static void *assess_best_baseline(Work *work, GError **error)
{
    Assessment best = {0};
    for (unsigned i = 0; i < ow_model_count(); i++) {
        OwRun run = ow_state_run(work->state, ow_model_at(i), &work->job);
        Assessment result;
        if (!run.model->baseline || !run.model->tasks[ow_state_task(work->state)])
            continue;
        if (!assess(work->state, &run, SCOPE_ALL, false, &result, error))
            return NULL;
        if (!best.model || result.metrics.auc > best.metrics.auc)
            best = result;
    }
    return g_memdup2(&best, sizeof best);
}

void assessments_start(Screen *screen)
{
    static const QuestionKind baselines[SCOPES] = {
        [SCOPE_SEEDS] = {assess_degree, g_free, ON_NETWORKS | ON_SEEDS, PRIORITY_SOON, false},
        [SCOPE_ALL] = {assess_best_baseline, g_free, ON_NETWORKS, PRIORITY_LATER, false},
    };
    screen->evaluation = assessment_question_new(screen, SCOPE_ALL);
    screen->seeds_evaluation = assessment_question_new(screen, SCOPE_SEEDS);
    for (Scope scope = 0; scope < SCOPES; scope++)
        screen->baselines[scope] = question_new(screen->questions, &baselines[scope], NULL);
}

const Assessment *assessment_ask_baseline(Screen *screen, Scope scope)
{
    const Question *own = scope == SCOPE_SEEDS ? screen->seeds_evaluation : screen->evaluation;
    Question *question = screen->baselines[scope];
    bool its_turn = own->value && (question_settled(own) || question_is_late(own));
    question_ask_if(question, screen->state, ow_task_name(ow_state_task(screen->state)), its_turn);
    return question->stale ? NULL : question->value;
}

const Assessment *assessment_ask(Screen *screen, Scope scope)
{
    Question *question = scope == SCOPE_SEEDS ? screen->seeds_evaluation : screen->evaluation;
    bool waits = assessment_waits_for_focus(screen, scope);
    bool its_turn =
        question_settled(screen->ranking) && (scope == SCOPE_SEEDS || !screen->seeds_evaluation->asked);
    question_ask_if(question, screen->state, ow_task_name(ow_state_task(screen->state)), its_turn && !waits);
    /* The figure of an earlier setting may stand in for a moment, but not that of other seeds or data. */
    if (question->answered && question->stale &&
        (waits || !measure_alike(question->answered->state, screen->state, scope)))
        question_forget(question);
    return question->value;
}
