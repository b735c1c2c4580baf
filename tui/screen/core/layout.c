#include "tui/screen/core/layout.h"

#include "tui/screen/widgets/slider.h"

enum {
    WIDE = 118,
    TALL = 27,
    ONE_PANE_WIDTH = 76,
    ONE_PANE_HEIGHT = 17,
    EVALUATION_WIDTH = 52,
    MOST_PANES = 6
};

static void put(Screen *screen, PaneId pane, Rect area)
{
    screen->panes[pane]->area = area;
}

static Rect cut_side(Rect *area)
{
    return cut_left(area, CLAMP(area->width * 28 / 100, area->width < 100 ? 35 : 38, 46));
}

static int sliders_height(const Screen *screen, bool with_curve)
{
    return (int)MAX(slider_count(screen->state->model), 2) + 2 + (with_curve ? 8 : 0);
}

static void lay_out_three_columns(Screen *screen, Rect area)
{
    Rect side = cut_side(&area);
    bool with_curve = side.height >= 24 || screen->focus == PANE_PARAMETERS;
    put(screen, PANE_PARAMETERS, cut_bottom(&side, MIN(sliders_height(screen, with_curve), side.height - 5)));
    put(screen, PANE_SEEDS, side);
    Rect below = cut_bottom(&area, CLAMP(area.height / 3, 9, 14));
    put(screen, PANE_RANKING, cut_left(&area, CLAMP(area.width / 2, 44, 72)));
    put(screen, PANE_SUBNETWORK, area);
    bool widens = below.width >= EVALUATION_WIDTH + 40 || screen->focus == PANE_EVALUATION;
    put(screen, PANE_EVALUATION, cut_right(&below, MAX(area.width, widens ? EVALUATION_WIDTH : 0)));
    put(screen, PANE_WHY, below);
}

/* Where room is short, the pane with the focus gets enough of it to show its curve. */
static void lay_out_two_columns(Screen *screen, Rect area)
{
    bool tall = area.height >= TALL;
    Rect side = cut_side(&area);
    if (screen->focus != PANE_EVALUATION)
        put(screen, PANE_EVALUATION, cut_bottom(&side, tall ? 9 : 7));
    int sliders = sliders_height(screen, side.height >= 24 || screen->focus == PANE_PARAMETERS);
    if (screen->focus == PANE_PARAMETERS && side.height < sliders + 5) {
        put(screen, PANE_PARAMETERS, side);
    } else {
        put(screen, PANE_PARAMETERS, cut_bottom(&side, MIN(sliders, side.height - 5)));
        put(screen, PANE_SEEDS, side);
    }
    put(screen, PANE_RANKING, cut_top(&area, area.height * (tall ? 33 : 43) / 100));
    if (tall)
        put(screen, PANE_WHY, cut_top(&area, 7));
    put(screen, PANE_SUBNETWORK, area);
}

static void lay_out_explore(Screen *screen, Rect area)
{
    if (area.width >= WIDE)
        lay_out_three_columns(screen, area);
    else
        lay_out_two_columns(screen, area);
}

static void lay_out_gene_sets(Screen *screen, Rect area)
{
    put(screen, PANE_SEEDS, cut_side(&area));
    put(screen, PANE_ENRICHMENT, cut_top(&area, area.height * 3 / 5));
    put(screen, PANE_MODULES, area);
}

static void lay_out_drivers(Screen *screen, Rect area)
{
    bool tall = area.height >= TALL;
    put(screen, PANE_SEEDS, cut_left(&area, CLAMP(area.width / 5, 34, 38)));
    put(screen, PANE_PATHWAYS, cut_bottom(&area, area.height / 3));
    put(screen, PANE_WHY_DRIVER, tall ? cut_bottom(&area, 7) : (Rect){0});
    if (area.width >= WIDE)
        put(screen, PANE_RARE, cut_right(&area, area.width * 45 / 100));
    put(screen, PANE_DRIVERS, area);
}

static void lay_out_models(Screen *screen, Rect area)
{
    put(screen, PANE_MODELS, cut_top(&area, area.height / 2));
    put(screen, PANE_COMPARISON, area);
}

static void lay_out_data(Screen *screen, Rect area)
{
    if (area.width >= WIDE)
        put(screen, PANE_LOAD_REPORT, cut_right(&area, area.width * 2 / 5));
    else
        put(screen, PANE_LOAD_REPORT, cut_bottom(&area, area.height / 4));
    put(screen, PANE_READINESS, cut_bottom(&area, MIN(area.height * 2 / 5, 12)));
    put(screen, PANE_LAYERS, area);
}

static const struct {
    const char *name;
    void (*lay_out)(Screen *screen, Rect area); /* NULL for a single pane */
    unsigned count;
    PaneId panes[MOST_PANES]; /* in the order of Tab */
} views[VIEW_COUNT] = {
    {"Explore",
     lay_out_explore,
     6,
     {PANE_SEEDS, PANE_PARAMETERS, PANE_RANKING, PANE_WHY, PANE_SUBNETWORK, PANE_EVALUATION}},
    {"Gene sets", lay_out_gene_sets, 3, {PANE_SEEDS, PANE_ENRICHMENT, PANE_MODULES}},
    {"Drivers", lay_out_drivers, 5, {PANE_SEEDS, PANE_DRIVERS, PANE_RARE, PANE_WHY_DRIVER, PANE_PATHWAYS}},
    {"Models", lay_out_models, 2, {PANE_MODELS, PANE_COMPARISON}},
    {"Data", lay_out_data, 3, {PANE_LAYERS, PANE_READINESS, PANE_LOAD_REPORT}},
    {"Output", NULL, 1, {PANE_OUTPUT}},
    {"Help", NULL, 1, {PANE_HELP}},
};

const char *view_name(ViewId view)
{
    return views[view].name;
}

/* The view's count if the pane is not in it. */
static unsigned place_in_view(ViewId view, PaneId pane)
{
    unsigned place = 0;
    while (place < views[view].count && views[view].panes[place] != pane)
        place++;
    return place;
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

void view_show(Screen *screen, ViewId view)
{
    if (screen->view < VIEW_OUTPUT && view != screen->view)
        screen->earlier_view = screen->view;
    screen->view = view;
    screen->filled = false;
    PaneId last = screen->focus_in[view];
    view_focus(screen, place_in_view(view, last) < views[view].count ? last : views[view].panes[0]);
}

void view_cycle_focus(Screen *screen, int direction)
{
    unsigned count = views[screen->view].count;
    unsigned place = place_in_view(screen->view, screen->focus) + count + direction;
    view_focus(screen, views[screen->view].panes[place % count]);
}

void view_lay_out(Screen *screen, Rect area)
{
    for (PaneId pane = 0; pane < PANE_COUNT; pane++)
        put(screen, pane, (Rect){0});
    if (screen->filled || !views[screen->view].lay_out || area.width < ONE_PANE_WIDTH ||
        area.height < ONE_PANE_HEIGHT) {
        put(screen, screen->focus, area);
        return;
    }
    views[screen->view].lay_out(screen, area);
    /* A pane that gave way borrows another's place while it has the focus. */
    if (screen->panes[screen->focus]->area.width == 0) {
        PaneId lender = screen->view == VIEW_DRIVERS ? PANE_PATHWAYS : PANE_SUBNETWORK;
        put(screen, screen->focus, screen->panes[lender]->area);
        put(screen, lender, (Rect){0});
    }
}
