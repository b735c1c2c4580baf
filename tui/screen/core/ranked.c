#include "tui/screen/core/ranked.h"

#include "tui/screen/widgets/slider.h"

static void *rank(Work *work, GError **error)
{
    return ow_state_ranking(work->state, &work->job, error);
}

void ranked_start(Screen *screen)
{
    QuestionKind kind = {rank, ow_unref, ON_EVERYTHING, .finishes = true};
    screen->ranking = question_new(&screen->questions, kind);
    screen->earlier_ranking = question_new(&screen->questions, kind);
    screen->selected.node = OW_NONE;
}

void ranked_set(Ranked *ranked, const Ranked *from)
{
    Ranked replaced = *ranked;
    *ranked = from && from->ranking ? (Ranked){ow_ref(from->state), ow_ref(from->ranking)} : (Ranked){0};
    g_clear_pointer(&replaced.ranking, ow_unref);
    g_clear_pointer(&replaced.state, ow_unref);
}

static void keep_layer_scored(Screen *screen)
{
    const OwRanking *ranking = screen->shown.ranking;
    if (screen->layer < ranking->layer_count && ranking->values[screen->layer])
        return;
    screen->layer = 0;
    while (screen->layer + 1 < ranking->layer_count && !ranking->values[screen->layer])
        screen->layer++;
}

static void take_ranking(Screen *screen, const Question *question)
{
    const OwState *state = question->answered->state;
    if (!question->value || !screen->shown.ranking || !states_agree(screen->shown.state, state, ON_SEEDS))
        screen->selected.node = OW_NONE;
    ranked_set(&screen->shown, &(Ranked){question->answered->state, question->value});
    if (screen->shown.ranking)
        keep_layer_scored(screen);
}

bool ranked_are_comparable(const OwState *earlier, const OwState *now)
{
    if (!earlier || !now)
        return false;
    bool edited_list = now->pick.kind == OW_FROM_LIST && now->pick.names[1] && now->model == earlier->model;
    if (now->pick.kind == OW_FROM_CANCER && earlier->pick.kind == OW_FROM_CANCER)
        return g_str_equal(now->pick.names[0], earlier->pick.names[0]);
    return edited_list || states_agree(earlier, now, ON_SEEDS);
}

void ranked_note_change(Screen *screen, const OwState *before, bool slides)
{
    if (!slides || !screen->sliding) {
        g_clear_pointer(&screen->before, ow_unref);
        screen->before = ow_ref(before);
    }
    screen->sliding = slides;
}

const Ranked *ranked_reference(const Screen *screen)
{
    if (!screen->shown.ranking || screen->pinned.ranking)
        return screen->shown.ranking ? &screen->pinned : NULL;
    bool differs = ranked_are_comparable(screen->earlier.state, screen->shown.state) &&
                   !states_agree(screen->earlier.state, screen->shown.state, ON_EVERYTHING);
    return differs ? &screen->earlier : NULL;
}

char *ranked_describe_reference(const Screen *screen)
{
    const OwState *then = ranked_reference(screen)->state;
    const OwState *now = screen->shown.state;
    if (screen->pinned.ranking)
        return g_strdup("the pin");
    if (then->model != now->model)
        return g_strdup(then->model->name);
    if (then->scene != now->scene)
        return g_strdup(then->scene->data == now->scene->data ? "other networks" : "other data");
    if (!states_agree(then, now, ON_SEEDS))
        return g_strdup("other seeds");
    GString *text = g_string_new(NULL);
    for (const OwParam *param = now->model->params; param->name; param++) {
        g_autofree char *was = ow_param_text(param, slider_values(then));
        g_autofree char *is = ow_param_text(param, slider_values(now));
        if (!g_str_equal(was, is))
            g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", slider_symbol(param), was);
    }
    return g_string_free(text, false);
}

void ranked_update(Screen *screen)
{
    bool loads = screen->starting && runner_is_changing(screen->runner);
    if (question_ask_if(screen->ranking, screen->state, "", !loads))
        take_ranking(screen, screen->ranking);
    Question *earlier = screen->earlier_ranking;
    bool compares = ranked_are_comparable(screen->before, screen->state);
    if (compares)
        question_ask(earlier, screen->before, "");
    ranked_set(&screen->earlier,
               compares && !earlier->stale ? &(Ranked){earlier->answered->state, earlier->value} : NULL);
    for (PaneId id = 0; id < PANE_COUNT; id++)
        if (screen->panes[id]->ops->update)
            screen->panes[id]->ops->update(screen->panes[id]);
}

const char *selected_name(const Screen *screen)
{
    OwMergedNode node = screen->selected;
    return node.node == OW_NONE ? NULL
                                : ow_node_name(screen->shown.state->scene->data, node.layer, node.node);
}

void toggle_seed(Screen *screen, const char *name, bool is_seed)
{
    screen_run(screen, is_seed ? "seeds drop=" : "seeds add=", name);
}

void toggle_selected_seed(Screen *screen)
{
    OwMergedNode node = screen->selected;
    if (node.node == OW_NONE)
        return;
    const bool *known = screen->shown.ranking->known[node.layer];
    if (node.layer == OW_GENE || node.layer >= OW_FIXED_LAYERS)
        toggle_seed(screen, selected_name(screen), known && known[node.node]);
    else
        screen_say(screen, STYLE_WARNING, "only genes can be added to the seeds");
}
