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

Assessment *assess(const OwState *state, const OwRun *run, Scope scope, Test test, GError **error)
{
    g_auto(OwProtocol) protocol = {0};
    if (!(scope == SCOPE_SEEDS ? ow_seeds_protocol : ow_default_protocol)(state, &protocol, error))
        return NULL;
    protocol.estimate = test == TEST_ESTIMATE;
    if (test == TEST_BY_LINK)
        protocol.hold = OW_HOLD_LINK;
    g_autoptr(OwEvaluation) evaluation = ow_evaluate(run, &protocol, error);
    if (!evaluation)
        return NULL;
    Assessment assessment = {.model = run->model,
                             .task = protocol.task,
                             .estimate = protocol.estimate,
                             .metrics = evaluation->metrics,
                             .paper_auc = ow_has_folds(&protocol) ? evaluation->metrics.auc_pooled : NAN,
                             .curves = evaluation->curves,
                             .without_evidence = evaluation->without_evidence};
    return g_memdup2(&assessment, sizeof assessment);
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
    Scope scope = work->details.scope;
    OwRun run = ow_state_run(work->state, assessed_model(work->state, scope), &work->job);
    if (assessment_is_costly(work->state, scope)) {
        Assessment *estimate = assess(work->state, &run, scope, TEST_ESTIMATE, error);
        if (!estimate)
            return NULL;
        work_publish(work, estimate);
    }
    g_autofree Assessment *exact = assess(work->state, &run, scope, TEST_EXACT, error);
    if (exact && scope == SCOPE_ALL && exact->task == OW_CANCERS) {
        work_publish(work, g_memdup2(exact, sizeof *exact));
        g_autofree Assessment *by_link = assess(work->state, &run, scope, TEST_BY_LINK, error);
        if (!by_link)
            return NULL;
        exact->paper_auc = by_link->metrics.auc;
    }
    return g_steal_pointer(&exact);
}

/* The test of the seeds is quick, and depends on them. */
static Question *question_in_scope(Screen *screen, WorkFunction perform, Inputs inputs, Scope scope)
{
    QuestionKind kind = {perform, g_free, inputs | (scope == SCOPE_SEEDS ? ON_SEEDS : 0),
                         .priority = scope == SCOPE_SEEDS ? PRIORITY_SOON : PRIORITY_LATER};
    Question *question = question_new(&screen->questions, kind);
    question->details.scope = scope;
    return question;
}

static void *assess_best_baseline(Work *work, GError **error)
{
    Scope scope = work->details.scope;
    Assessment best = {0};
    for (unsigned i = 0; i < ow_model_count(); i++) {
        OwRun run = ow_state_run(work->state, ow_model_at(i), &work->job);
        bool fits =
            scope == SCOPE_SEEDS ? run.model->ignores_seeds : run.model->tasks[ow_state_task(work->state)];
        if (!run.model->baseline || !fits)
            continue;
        g_autofree Assessment *result = assess(work->state, &run, scope, TEST_EXACT, error);
        if (!result)
            return NULL;
        if (!best.model || result->metrics.auc > best.metrics.auc)
            best = *result;
    }
    return g_memdup2(&best, sizeof best);
}

void assessments_start(Screen *screen)
{
    for (Scope scope = 0; scope < SCOPES; scope++) {
        screen->evaluations[scope] =
            question_in_scope(screen, assess_own_model, ON_NETWORKS | ON_MODEL, scope);
        screen->references[scope] =
            question_in_scope(screen, assess_own_model, ON_NETWORKS | ON_MODEL, scope);
        screen->baselines[scope] = question_in_scope(screen, assess_best_baseline, ON_NETWORKS, scope);
    }
}

const Assessment *assessment_ask_baseline(Screen *screen, Scope scope)
{
    const Question *own = screen->evaluations[scope];
    const char *task = ow_task_name(ow_state_task(screen->state));
    bool its_turn = own->value && (question_settled(own) || question_is_late(own));
    return question_fresh_answer(screen->baselines[scope], screen->state, task, its_turn);
}

const Assessment *assessment_ask(Screen *screen, Scope scope)
{
    Question *question = screen->evaluations[scope];
    bool waits = assessment_waits_for_focus(screen, scope);
    bool its_turn = question_settled(screen->ranking) &&
                    (scope == SCOPE_SEEDS || !screen->evaluations[SCOPE_SEEDS]->asked);
    question_ask_if(question, screen->state, "", its_turn && !waits);
    /* The figure of an earlier setting may stand in for a moment, but not that of other seeds or data. */
    if (question->answered && question->stale &&
        (waits || !measure_alike(question->answered->state, screen->state, scope)))
        question_forget(question);
    return question->value;
}
