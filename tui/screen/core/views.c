#include "tui/screen/core/views.h"

/* Where the user was. All cards of a kind share their panes, so a step keeps their cursors and filters. */
typedef struct {
    ViewId view;
    PaneId focus;
    bool filled, left_card;
    Card card;
    size_t cursors[PANE_COUNT];
    char *filters[PANE_COUNT];
} Step;

static void free_step(void *data)
{
    Step *step = data;
    g_free(step->card.name);
    g_clear_pointer(&step->card.cells, ow_table_unref);
    g_clear_pointer(&step->card.genes, ow_table_unref);
    for (PaneId pane = 0; pane < PANE_COUNT; pane++)
        g_free(step->filters[pane]);
    g_free(step);
}

GPtrArray *trail_new(void)
{
    return g_ptr_array_new_with_free_func(free_step);
}

char *trail_text(const Screen *screen)
{
    GString *text = g_string_new(NULL);
    const char *card = screen->card.name;
    g_string_prepend(text, screen->view >= FIRST_CARD_VIEW ? card : view_name(screen->view));
    for (unsigned i = screen->trail->len; i-- > 0;) {
        const Step *step = screen->trail->pdata[i];
        card = step->left_card ? step->card.name : card;
        g_string_prepend(text, " › ");
        g_string_prepend(text, step->view >= FIRST_CARD_VIEW ? card : view_name(step->view));
    }
    return g_string_free(text, false);
}

void view_focus(Screen *screen, PaneId pane)
{
    if (pane != screen->focus) {
        screen->search.open = false;
        if (runner_is_previewing(screen->runner))
            runner_add(screen->runner, ORDER_KEEP, NULL);
    }
    screen->focus = screen->focus_in[screen->view] = pane;
}

/* Focuses the pane `offset` places on from this one, or the view's first if it lacks this one. */
static void focus_from(Screen *screen, PaneId pane, int offset)
{
    PaneId panes[MOST_PANES];
    unsigned count = view_panes(screen, screen->view, panes);
    unsigned place = 0;
    while (place < count && panes[place] != pane)
        place++;
    view_focus(screen, panes[place < count ? (place + count + offset) % count : 0]);
}

void view_cycle_focus(Screen *screen, int direction)
{
    focus_from(screen, screen->focus, direction);
}

void view_leave_seeds(Screen *screen)
{
    if (screen->view == VIEW_EXPLORE)
        view_focus(screen, PANE_RANKING);
    else
        view_cycle_focus(screen, 1);
}

static Step *leave_step(Screen *screen)
{
    Step *step = g_new(Step, 1);
    *step = (Step){.view = screen->view, .focus = screen->focus, .filled = screen->filled};
    g_ptr_array_add(screen->trail, step);
    return step;
}

static void go_to(Screen *screen, ViewId view, PaneId focus)
{
    screen->view = view;
    screen->filled = false;
    focus_from(screen, focus, 0);
}

void view_show(Screen *screen, ViewId view)
{
    if (view < VIEW_OUTPUT)
        g_ptr_array_set_size(screen->trail, 0);
    else if (view != screen->view)
        leave_step(screen);
    go_to(screen, view, screen->focus_in[view]);
    if (screen->focus == PANE_SEEDS && view_has_one_seed(screen))
        view_leave_seeds(screen);
}

void view_open_card(Screen *screen, ViewId view, Card card)
{
    PaneId focus = view == screen->view ? screen->focus : PANE_COUNT;
    Step *step = leave_step(screen);
    step->left_card = true;
    step->card = screen->card;
    screen->card = card;
    for (PaneId id = FIRST_CARD_PANE; id < PANE_COUNT; id++) {
        step->cursors[id] = screen->panes[id]->cursor;
        step->filters[id] = g_steal_pointer(&screen->panes[id]->filter);
        if (step->filters[id])
            pane_set_filter(screen->panes[id], NULL);
        screen->panes[id]->cursor = 0;
    }
    go_to(screen, view, focus);
    /* The facts stand first, but lead nowhere. */
    if (screen->focus == PANE_GENE)
        view_cycle_focus(screen, 1);
}

void view_open_node(Screen *screen, unsigned layer, const char *name)
{
    view_open_card(screen, layer == OW_SAMPLE ? VIEW_PATIENT : VIEW_GENE,
                   (Card){.name = g_strdup(name), .layer = layer});
}

bool view_back(Screen *screen)
{
    if (screen->trail->len == 0)
        return false;
    Step *step = g_ptr_array_steal_index(screen->trail, screen->trail->len - 1);
    if (step->left_card) {
        Card closed = screen->card;
        screen->card = step->card;
        step->card = closed;
        for (PaneId id = FIRST_CARD_PANE; id < PANE_COUNT; id++) {
            Pane *pane = screen->panes[id];
            g_free(pane->filter);
            pane->filter = g_steal_pointer(&step->filters[id]);
            if (pane->ops->filtered)
                pane->ops->filtered(pane);
            pane->cursor = step->cursors[id];
        }
    }
    go_to(screen, step->view, step->focus);
    screen->filled = step->filled;
    free_step(step);
    return true;
}

ViewId view_home(const Screen *screen)
{
    const OwState *state = screen->state;
    if (state->scene->data->sources->len == 0 && state->pick.kind == OW_NO_SEEDS)
        return VIEW_DATA;
    return screen_has_cohort(screen) && !screen_has_network(screen) ? VIEW_COHORT : VIEW_EXPLORE;
}
