#include "tui/screen/core/question.h"

static bool same_settings(const OwState *a, const OwState *b)
{
    unsigned model = ow_model_index(a->model);
    return a->model == b->model && ow_state_task(a) == ow_state_task(b) &&
           ow_params_equal(&a->params[model], &b->params[model]);
}

bool states_agree(const OwState *a, const OwState *b, Inputs inputs)
{
    return a == b || (a->scene->data == b->scene->data && (!(inputs & ON_NETWORKS) || a->scene == b->scene) &&
                      (!(inputs & ON_MODEL) || same_settings(a, b)) &&
                      (!(inputs & ON_SEEDS) || ow_pick_equal(&a->pick, &b->pick)));
}

static void withdraw(Question *question)
{
    if (question->asked)
        question->asked->job.cancelled = true;
    g_clear_pointer(&question->asked, ow_unref);
}

void questions_stop(Questions *group)
{
    for (GSList *link = group->all; link; link = link->next)
        withdraw(link->data);
    for (GSList *link = group->all; link; link = link->next)
        g_clear_pointer(&((Question *)link->data)->queue, work_queue_free);
}

bool questions_end_frame(Questions *group)
{
    bool running = false;
    for (GSList *link = group->all; link; link = link->next) {
        Question *question = link->data;
        if (!question->wanted || group->paused)
            withdraw(question);
        question->wanted = false;
        running = running || question->asked;
    }
    return running;
}

Question *question_new(Questions *group, QuestionKind kind)
{
    Question *question = g_new(Question, 1);
    *question = (Question){.kind = kind, .group = group, .stale = true};
    group->all = g_slist_prepend(group->all, question);
    return question;
}

static bool collect(Question *question)
{
    Work *work = question->asked;
    if (!work)
        return false;
    bool done = work->done;
    /* A whole result is taken only with its notes and its end. */
    void *value = done || work->has_parts ? work_take(work) : NULL;
    if (!value && !done)
        return false;
    if (value) {
        g_clear_pointer(&question->value, question->kind.free_value);
        question->value = value;
    }
    if (done && work->error)
        g_clear_pointer(&question->value, question->kind.free_value);
    g_clear_pointer(&question->answered, ow_unref);
    question->answered = ow_ref(work);
    question->error = done && work->error ? work->error->message : NULL;
    question->complete = done;
    if (done)
        g_clear_pointer(&question->asked, ow_unref);
    return true;
}

static bool same_details(const Details *a, const Details *b)
{
    return a->layer == b->layer && a->top == b->top && a->selection.layer == b->selection.layer &&
           a->selection.node == b->selection.node && a->scope == b->scope && a->model == b->model &&
           ow_params_equal(&a->params, &b->params);
}

static bool is_about(const Question *question, const Work *work, const OwState *state, const char *text)
{
    return work && g_str_equal(work->text, text) && same_details(&work->details, &question->details) &&
           states_agree(work->state, state, question->kind.inputs);
}

static bool may_finish(const Question *question, const OwState *state)
{
    const Work *work = question->asked;
    return work && question->kind.finishes && work->state->scene == state->scene &&
           work->state->model == state->model;
}

bool question_ask_if(Question *question, const OwState *state, const char *text, bool start)
{
    bool changed = collect(question);
    if (question->kind.forgets && question->answered && !g_str_equal(question->answered->text, text)) {
        question_forget(question);
        changed = true;
    }
    question->wanted = true;
    question->stale = !is_about(question, question->answered, state, text);
    if (!question_settled(question) &&
        (is_about(question, question->asked, state, text) || may_finish(question, state)))
        return changed;
    withdraw(question);
    if (question_settled(question) || !start || question->group->paused)
        return changed;
    if (!question->queue)
        question->queue = work_queue_new(question->kind.priority);
    const QuestionKind *kind = &question->kind;
    question->asked = work_new(kind->perform, kind->free_value, state, text, kind->context);
    question->asked->details = question->details;
    work_queue_add(question->queue, question->asked);
    return changed;
}

bool question_ask(Question *question, const OwState *state, const char *text)
{
    return question_ask_if(question, state, text, true);
}

const void *question_fresh_answer(Question *question, const OwState *state, const char *text, bool start)
{
    question_ask_if(question, state, text, start);
    return question->stale ? NULL : question->value;
}

void question_forget(Question *question)
{
    g_clear_pointer(&question->value, question->kind.free_value);
    g_clear_pointer(&question->answered, ow_unref);
    question->error = NULL;
    question->complete = false;
    question->stale = true;
}

bool question_settled(const Question *question)
{
    return question->complete && !question->stale;
}

bool question_is_late(const Question *question)
{
    return question->asked && work_is_late(question->asked);
}
