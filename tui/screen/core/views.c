#include "tui/screen/core/views.h"

#include "tui/screen/widgets/slider.h"

enum { WIDE = 118, VERY_WIDE = 165, TALL = 27, ONE_PANE_WIDTH = 76, ONE_PANE_HEIGHT = 17 };
enum { EVALUATION_WIDTH = 52, LEAST_SEEDS_HEIGHT = 4, CURVE_HEIGHT = 9, MOST_ROWS = 4 };

typedef enum { SMALL, MEDIUM, LARGE, SIZES } Size;

/* What has to be there for a pane to be part of its view. */
typedef enum {
    WITH_NETWORK = 1 << 0,
    WITH_COHORT = 1 << 1,
    WITHOUT_COHORT = 1 << 2,
    WITH_TUMOR = 1 << 3,
    WITHOUT_TUMOR = 1 << 4,
    WITH_GENE_SETS = 1 << 5,
    WITH_RANKING = 1 << 6,
    WITH_SKIPPED = 1 << 7,
    OF_A_GENE = 1 << 8, /* the card is no miRNA's or cancer's */
} Needs;

/* Panes stand in rows. A row is as high as its highest pane wants. */
typedef struct {
    PaneId pane;
    int width, height; /* as shares; a width of 0 ends the list */
    int row[SIZES];    /* from 1; 0 where the pane gives way, and shows only while it has the focus */
    Needs needs;
} Slot;

typedef struct {
    const char *name;
    bool with_seeds; /* at the left */
    Slot slots[MOST_PANES];
} View;

static const View views[VIEW_COUNT] = {
    /* Its sliders and curves have sizes of their own: see lay_out_side. */
    [VIEW_EXPLORE] = {"Explore",
                      true,
                      {{.pane = PANE_PARAMETERS, .width = 1},
                       {.pane = PANE_RANKING, .width = 1},
                       {.pane = PANE_WHY, .width = 1},
                       {.pane = PANE_SUBNETWORK, .width = 1},
                       {.pane = PANE_EVALUATION, .width = 1}}},
    [VIEW_COHORT] = {"Cohort",
                     true,
                     {{PANE_TUMOR, 12, 8, {1, 1, 1}, WITH_TUMOR},
                      {PANE_DRIVERS, 11, 8, {1, 1, 1}, 0},
                      {PANE_VARIANTS, 9, 8, {1, 1, 1}, WITHOUT_TUMOR},
                      {PANE_ONCOPLOT, 11, 8, {2, 2, 2}, 0},
                      {PANE_PAIRS, 9, 5, {3, 2, 1}, 0}}},
    [VIEW_PATHWAYS] = {"Pathways",
                       true,
                       {{PANE_SUBNETWORKS, 2, 4, {1, 1, 1}, WITH_COHORT},
                        {PANE_PATHWAYS, 1, 3, {2, 2, 2}, WITH_COHORT},
                        {PANE_ENRICHMENT, 1, 3, {3, 3, 2}, WITH_NETWORK},
                        {PANE_MODULES, 1, 2, {4, 4, 4}, WITHOUT_COHORT}}},
    [VIEW_SUBTYPES] = {"Subtypes",
                       true,
                       {{PANE_SUBTYPES, 1, 1, {1, 1, 1}, 0},
                        {PANE_GROUPINGS, 1, 2, {2, 2, 2}, 0},
                        {PANE_SURVIVAL, 3, 2, {2, 2, 2}, 0}}},
    [VIEW_DATA] = {"Data",
                   false,
                   {{PANE_LAYERS, 1, 3, {1, 1, 1}, 0},
                    {PANE_READINESS, 1, 2, {2, 1, 1}, 0},
                    {PANE_LOAD_REPORT, 3, 3, {3, 2, 2}, 0},
                    {PANE_SKIPPED, 2, 3, {3, 2, 2}, WITH_SKIPPED}}},
    [VIEW_OUTPUT] = {"Output", false, {{PANE_OUTPUT, 1, 1, {1, 1, 1}, 0}}},
    [VIEW_MODELS] = {"Models",
                     false,
                     {{PANE_MODELS, 1, 1, {1, 1, 1}, 0}, {PANE_COMPARISON, 1, 1, {2, 2, 2}, 0}}},
    [VIEW_FILES] = {"Open", false, {{PANE_FILES, 1, 1, {1, 1, 1}, 0}}},
    [VIEW_COLUMNS] = {"Columns", false, {{PANE_COLUMNS, 1, 1, {1, 1, 1}, 0}}},
    [VIEW_HELP] = {"Help", false, {{PANE_HELP, 1, 1, {1, 1, 1}, 0}}},
    [VIEW_GENE] = {"Gene",
                   false,
                   {{PANE_GENE, 4, 5, {1, 1, 1}, 0},
                    {PANE_NEIGHBORHOOD, 4, 6, {1, 1, 1}, WITH_NETWORK},
                    {PANE_GENE_WHY, 4, 3, {2, 2, 2}, WITH_RANKING},
                    {PANE_NEIGHBORS, 4, 3, {0, 2, 2}, WITH_NETWORK},
                    {PANE_GENE_VARIANTS, 3, 4, {3, 3, 3}, WITH_COHORT | OF_A_GENE},
                    {PANE_CARRIERS, 4, 4, {3, 3, 3}, WITH_COHORT | OF_A_GENE},
                    {PANE_GENE_SETS, 3, 3, {2, 3, 2}, WITH_GENE_SETS | OF_A_GENE}}},
    [VIEW_PATIENT] = {"Patient",
                      false,
                      {{PANE_ALTERATIONS, 3, 1, {1, 1, 1}, 0}, {PANE_PATIENT, 2, 1, {1, 1, 1}, 0}}},
    [VIEW_ROW] = {"Row",
                  false,
                  {{PANE_ROW_GENES, 1, 1, {1, 1, 1}, OF_A_GENE}, {PANE_ROW, 2, 1, {1, 1, 1}, 0}}},
};

const char *view_name(ViewId view)
{
    return views[view].name;
}

static bool has_what_it_needs(const Screen *screen, const Slot *slot)
{
    const OwState *state = screen->state;
    Needs met = screen_has_cohort(screen) ? WITH_COHORT : WITHOUT_COHORT;
    met |= state->pick.kind == OW_FROM_SAMPLE ? WITH_TUMOR : WITHOUT_TUMOR;
    if (screen_has_network(screen))
        met |= WITH_NETWORK;
    if (ow_layer(state->scene->data, OW_GENE_SET)->count > 0)
        met |= WITH_GENE_SETS;
    if (screen->shown.ranking)
        met |= WITH_RANKING;
    if (screen->panes[PANE_SKIPPED]->count > 0)
        met |= WITH_SKIPPED;
    if (screen->card.layer == OW_GENE)
        met |= OF_A_GENE;
    return (slot->needs & ~met) == 0;
}

unsigned view_panes(const Screen *screen, PaneId panes[MOST_PANES])
{
    unsigned count = 0;
    if (views[screen->view].with_seeds)
        panes[count++] = PANE_SEEDS;
    for (const Slot *slot = views[screen->view].slots; slot->width; slot++)
        if (has_what_it_needs(screen, slot))
            panes[count++] = slot->pane;
    return count;
}

/* Whether the list of seeds has one row, such as the one group of a MAF, and so is worth little room. */
static bool has_one_seed(const Screen *screen)
{
    return screen->panes[PANE_SEEDS]->count == 1 && !screen->panes[PANE_SEEDS]->filter;
}

static void put(Screen *screen, PaneId pane, Rect area)
{
    screen->panes[pane]->area = area;
}

static Rect cut_side(Rect *area)
{
    return cut_left(area, CLAMP(area->width * 28 / 100, area->width < 100 ? 36 : 38, 46));
}

/* The seeds above the sliders, which draw their curve if they get room for it. */
static void lay_out_side(Screen *screen, Rect side)
{
    int sliders = (int)MAX(slider_count(screen->state->model), 2) + 2;
    int spare = side.height - sliders - LEAST_SEEDS_HEIGHT;
    bool needs_list = !has_one_seed(screen) || screen->focus == PANE_SEEDS;
    if (spare >= CURVE_HEIGHT + 2)
        sliders += MIN(needs_list ? CURVE_HEIGHT : spare, 2 * CURVE_HEIGHT);
    else if (screen->focus == PANE_PARAMETERS || !needs_list)
        sliders = side.height;
    put(screen, PANE_PARAMETERS, cut_bottom(&side, sliders));
    if (side.height >= LEAST_SEEDS_HEIGHT || screen->focus == PANE_SEEDS)
        put(screen, PANE_SEEDS, side);
}

static void lay_out_three_columns(Screen *screen, Rect area)
{
    lay_out_side(screen, cut_side(&area));
    Rect below = cut_bottom(&area, CLAMP(area.height / 3, 9, 14));
    put(screen, PANE_RANKING, cut_left(&area, CLAMP(area.width / 2, 44, 72)));
    put(screen, PANE_SUBNETWORK, area);
    bool widens = below.width >= EVALUATION_WIDTH + 40 || screen->focus == PANE_EVALUATION;
    put(screen, PANE_EVALUATION, cut_right(&below, MAX(area.width, widens ? EVALUATION_WIDTH : 0)));
    put(screen, PANE_WHY, below);
}

/* With the focus, the evaluation takes the subnetwork's place, where it has room for its curve. */
static void lay_out_two_columns(Screen *screen, Rect area)
{
    bool tall = area.height >= TALL;
    Rect side = cut_side(&area);
    if (screen->focus != PANE_EVALUATION)
        put(screen, PANE_EVALUATION, cut_bottom(&side, tall ? 9 : MIN(6, side.height / 3)));
    lay_out_side(screen, side);
    put(screen, PANE_RANKING, cut_top(&area, area.height * (tall ? 33 : 48) / 100));
    if (tall)
        put(screen, PANE_WHY, cut_top(&area, 7));
    put(screen, PANE_SUBNETWORK, area);
}

static void lay_out_rows(Screen *screen, const Slot *slots, Size size, Rect area)
{
    int widths[MOST_ROWS + 1] = {0};
    int heights[MOST_ROWS + 1] = {0};
    for (const Slot *slot = slots; slot->width; slot++) {
        if (has_what_it_needs(screen, slot)) {
            widths[slot->row[size]] += slot->width;
            heights[slot->row[size]] = MAX(heights[slot->row[size]], slot->height);
        }
    }
    for (int row = 1; row <= MOST_ROWS; row++) {
        int below = 0;
        for (int other = row; other <= MOST_ROWS; other++)
            below += heights[other];
        Rect line = cut_top(&area, area.height * heights[row] / MAX(below, 1));
        for (const Slot *slot = slots; slot->width; slot++) {
            if (slot->row[size] != row || !has_what_it_needs(screen, slot))
                continue;
            put(screen, slot->pane, cut_left(&line, line.width * slot->width / MAX(widths[row], 1)));
            widths[row] -= slot->width;
        }
    }
}

static Size size_of(Rect area)
{
    if (area.width < WIDE || area.height < TALL)
        return SMALL;
    return area.width < VERY_WIDE ? MEDIUM : LARGE;
}

/* A pane that gave way takes the place of the last one in sight before it. */
static void make_room_for_focus(Screen *screen)
{
    PaneId panes[MOST_PANES];
    unsigned count = view_panes(screen, panes);
    PaneId lender = PANE_SUBNETWORK;
    for (unsigned i = 0; screen->view != VIEW_EXPLORE && i < count && panes[i] != screen->focus; i++)
        if (screen->panes[panes[i]]->area.width > 0)
            lender = panes[i];
    put(screen, screen->focus, screen->panes[lender]->area);
    put(screen, lender, (Rect){0});
}

void view_lay_out(Screen *screen, Rect area)
{
    for (PaneId pane = 0; pane < PANE_COUNT; pane++)
        put(screen, pane, (Rect){0});
    if (screen->filled || area.width < ONE_PANE_WIDTH || area.height < ONE_PANE_HEIGHT) {
        put(screen, screen->focus, area);
        return;
    }
    const View *view = &views[screen->view];
    Size size = size_of(area);
    if (screen->view == VIEW_EXPLORE) {
        (area.width >= WIDE ? lay_out_three_columns : lay_out_two_columns)(screen, area);
    } else {
        if (view->with_seeds && (!has_one_seed(screen) || screen->focus == PANE_SEEDS))
            put(screen, PANE_SEEDS, cut_left(&area, CLAMP(area.width / 4 + 1, 23, 34)));
        lay_out_rows(screen, view->slots, size, area);
    }
    if (screen->panes[screen->focus]->area.width == 0)
        make_room_for_focus(screen);
}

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
    g_clear_pointer(&step->card.table, ow_unref);
    g_clear_pointer(&step->card.genes, ow_unref);
    for (PaneId pane = 0; pane < PANE_COUNT; pane++)
        g_free(step->filters[pane]);
    g_free(step);
}

char *trail_text(const Screen *screen)
{
    const char *card = screen->card.name;
    GString *text = g_string_new(screen->view >= FIRST_CARD_VIEW ? card : view_name(screen->view));
    for (const GSList *link = screen->trail; link; link = link->next) {
        const Step *step = link->data;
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
    PaneId panes[MOST_PANES] = {0};
    unsigned count = view_panes(screen, panes);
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
    screen->trail = g_slist_prepend(screen->trail, step);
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
        g_slist_free_full(g_steal_pointer(&screen->trail), free_step);
    else if (view != screen->view)
        leave_step(screen);
    go_to(screen, view, screen->focus_in[view]);
    if (screen->focus == PANE_SEEDS && has_one_seed(screen))
        view_leave_seeds(screen);
}

/* The step and the screen trade their cards, and with them the cursors and filters of the cards' panes. */
static void swap_card(Screen *screen, Step *step)
{
    Card card = screen->card;
    screen->card = step->card;
    step->card = card;
    for (PaneId id = FIRST_CARD_PANE; id < PANE_COUNT; id++) {
        Pane *pane = screen->panes[id];
        size_t cursor = pane->cursor;
        char *filter = g_steal_pointer(&pane->filter);
        if (pane->ops->filtered)
            pane_set_filter(pane, step->filters[id]);
        pane->cursor = step->cursors[id];
        g_free(step->filters[id]);
        step->filters[id] = filter;
        step->cursors[id] = cursor;
    }
}

void view_open_card(Screen *screen, ViewId view, Card card)
{
    PaneId focus = view == screen->view ? screen->focus : PANE_COUNT;
    Step *step = leave_step(screen);
    step->left_card = true;
    step->card = card;
    swap_card(screen, step);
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
    if (!screen->trail)
        return false;
    Step *step = screen->trail->data;
    screen->trail = g_slist_delete_link(screen->trail, screen->trail);
    if (step->left_card)
        swap_card(screen, step);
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
