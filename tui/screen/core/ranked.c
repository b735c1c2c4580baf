#include "tui/screen/core/ranked.h"

#include "shell/parser.h"

static void *rank(Work *work, GError **error)
{
    return ow_state_ranking(work->state, &work->job, error);
}

void ranked_start(Screen *screen)
{
    static const QuestionKind kind = {rank, (GDestroyNotify)ow_ranking_unref, ON_EVERYTHING, PRIORITY_FIRST,
                                      true};
    screen->ranking = question_new(screen->questions, &kind, NULL);
    screen->selected.node = OW_NONE;
}

void ranked_set(Ranked *ranked, const Ranked *from)
{
    Ranked replaced = *ranked;
    *ranked = from && from->ranking ? (Ranked){ow_state_ref(from->state), ow_ranking_ref(from->ranking)}
                                    : (Ranked){0};
    g_clear_pointer(&replaced.ranking, ow_ranking_unref);
    g_clear_pointer(&replaced.state, ow_state_unref);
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
    ranked_set(&screen->earlier, &screen->shown);
    ranked_set(&screen->shown, &(Ranked){question->answered->state, question->value});
    if (!screen->shown.ranking || !screen->earlier.ranking ||
        !states_agree(screen->shown.state, screen->earlier.state, ON_SEEDS))
        screen->selected.node = OW_NONE;
    if (screen->shown.ranking)
        keep_layer_scored(screen);
}

void ranked_update(Screen *screen)
{
    if (question_ask_if(screen->ranking, screen->state, "", !screen->starting))
        take_ranking(screen, screen->ranking);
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
    screen_run_on(screen, is_seed ? "seeds drop=" : "seeds add=", name);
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

char *layer_option(const Screen *screen, unsigned layer)
{
    if (layer == OW_GENE || !screen->shown.state || layer >= screen->shown.state->scene->data->layers->len)
        return g_strdup("");
    g_autofree char *quoted = ow_quote(ow_layer(screen->shown.state->scene->data, layer)->name);
    return g_strconcat(" layer=", quoted, NULL);
}
