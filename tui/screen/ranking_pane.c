/* The ranking: every node of one layer, with its score and how far it has moved. */
#include "base/order.h"
#include "base/text.h"
#include "tui/screen/places.h"

enum { COMPARED_TOP = 20, SCORE_WIDTH = 10, MOVE_WIDTH = 7, LEAST_BAR = 5, MOST_BAR = 24 };

typedef enum { BY_SCORE, BY_MOVE, BY_NAME, SORTS } Sort;

typedef struct {
    Pane pane;
    Places places;
    GArray *rows; /* nodes (uint32_t), as filtered and sorted */
    bool with_known, reversed;
    Sort sort;
    int rank_width, name_width;
    Rect headings[SORTS];
} RankingPane;

static uint32_t node_at(const Pane *pane, size_t row)
{
    return g_array_index(((const RankingPane *)pane)->rows, uint32_t, row);
}

static const char *label_of(const Places *places, uint32_t node)
{
    return ow_node_label(places->ranked.state->scene->data, places->layer, node);
}

static void select_row(Pane *pane)
{
    const RankingPane *self = (RankingPane *)pane;
    if (self->places.ranked.state == pane->screen->shown.state)
        pane->screen->selected =
            (OwWebNode){self->places.layer, pane->count ? node_at(pane, pane->cursor) : OW_NONE};
}

/* The largest comes first. */
static float sort_value(const RankingPane *self, uint32_t node)
{
    double value = self->sort == BY_MOVE ? places_move(&self->places, node) : -(double)node;
    return isnan(value) ? 0 : (float)value;
}

static void sort_rows(RankingPane *self)
{
    uint32_t *rows = (uint32_t *)self->rows->data;
    size_t count = self->rows->len;
    if (self->sort != BY_SCORE) {
        const OwLayer *layer = ow_layer(self->places.ranked.state->scene->data, self->places.layer);
        g_autofree float *values = g_new(float, layer->count);
        for (size_t row = 0; row < count; row++)
            values[rows[row]] = sort_value(self, rows[row]);
        ow_order_best(values, rows, count, count);
    }
    for (size_t row = 0; self->reversed && row < count / 2; row++) {
        uint32_t node = rows[row];
        rows[row] = rows[count - 1 - row];
        rows[count - 1 - row] = node;
    }
}

static void list_rows(RankingPane *self)
{
    const GArray *order = self->places.order;
    g_autofree char *folded = self->pane.filter ? ow_fold(self->pane.filter) : NULL;
    g_array_set_size(self->rows, 0);
    for (unsigned i = 0; order && i < order->len; i++) {
        uint32_t node = g_array_index(order, uint32_t, i);
        if (!folded || match_text(label_of(&self->places, node), folded) != MATCH_NONE)
            g_array_append_val(self->rows, node);
    }
    self->pane.count = self->rows->len;
    if (self->pane.count > 0)
        sort_rows(self);
}

static void list_from_top(Pane *pane)
{
    list_rows((RankingPane *)pane);
    pane->cursor = 0;
    select_row(pane);
}

static bool go_to_selection(Pane *pane)
{
    OwWebNode selected = pane->screen->selected;
    for (size_t step = 0; step < pane->count && selected.layer == pane->screen->layer; step++) {
        size_t row = (pane->cursor + step) % pane->count;
        if (node_at(pane, row) == selected.node) {
            pane->cursor = row;
            return true;
        }
    }
    return false;
}

/* Moves mean something after a slider or an added seed, but not from one tumor to the next. */
static bool are_comparable(const OwState *earlier, const OwState *now)
{
    if (!earlier || !now)
        return false;
    bool edited_list = now->pick.kind == OW_FROM_LIST && now->pick.names[1] && now->model == earlier->model;
    return edited_list || states_agree(earlier, now, ON_SEEDS);
}

/* The cursor follows its gene as the ranking changes, but at the top it stays at the top. */
void ranking_pane_update(Pane *pane)
{
    RankingPane *self = (RankingPane *)pane;
    Screen *screen = pane->screen;
    bool same_seeds = are_comparable(screen->earlier.state, screen->shown.state);
    const Ranked *reference =
        screen->pinned.ranking ? &screen->pinned : (same_seeds ? &screen->earlier : NULL);
    bool at_top = pane->cursor == 0 && pane->count > 0 && node_at(pane, 0) == screen->selected.node;
    if (places_update(&self->places, &screen->shown, reference, screen->layer, self->with_known)) {
        list_rows(self);
        if (at_top || !go_to_selection(pane)) {
            pane->cursor = same_seeds && pane->count > 0 ? MIN(pane->cursor, pane->count - 1) : 0;
            select_row(pane);
        }
    }
    go_to_selection(pane);
}

static void draw_move(const Places *places, uint32_t node, Rect cell)
{
    double move = places_move(places, node);
    if (places->earlier && isnan(move))
        draw_right(cell, STYLE_FAINT, "new");
    else if (move > 0 || move < 0)
        draw_right(cell, move > 0 ? STYLE_GOOD : STYLE_SEED, "%s%.0f", move > 0 ? "▲" : "▼", fabs(move));
}

typedef struct {
    Rect rank, mark, name, score, bar, move;
} Cells;

static Cells cut_cells(const RankingPane *self, Rect line)
{
    Cells cells;
    cells.rank = cut_left(&line, self->rank_width);
    cells.mark = cut_left(&line, 2);
    cells.move = cut_right(&line, MOVE_WIDTH);
    cells.name = cut_left(&line, MIN(self->name_width, line.width - SCORE_WIDTH));
    cells.score = cut_left(&line, SCORE_WIDTH);
    cut_left(&line, 1);
    cells.bar = cut_left(&line, line.width >= LEAST_BAR ? MOST_BAR : 0);
    return cells;
}

static void draw_row(Pane *pane, size_t row, Rect line)
{
    const Places *places = &((RankingPane *)pane)->places;
    const OwRanking *ranking = places->ranked.ranking;
    const float *values = ranking->values[places->layer];
    uint32_t node = node_at(pane, row);
    bool known = ranking->known[places->layer][node];
    Cells cells = cut_cells((RankingPane *)pane, line);
    draw_right(cells.rank, STYLE_FAINT, "%u", places->rank[node]);
    draw_right(cells.mark, STYLE_SEED, "%s", known ? "◆" : "");
    draw_left(cells.name, known ? STYLE_SEED : STYLE_PLAIN, label_of(places, node));
    draw_right(cells.score, STYLE_PLAIN, "%#.3g", ow_ranking_score(ranking, places->layer, node));
    draw_bar(cells.bar, known ? STYLE_SEED : STYLE_ACCENT,
             (double)values[node] / values[g_array_index(places->order, uint32_t, 0)]);
    draw_move(places, node, cells.move);
}

static void draw_headings(RankingPane *self, Rect line)
{
    const Screen *screen = self->pane.screen;
    Cells cells = cut_cells(self, line);
    const char *names[SORTS] = {"score", screen->pinned.ranking ? "vs pin" : "move",
                                ow_layer(screen->shown.state->scene->data, screen->layer)->name};
    memcpy(self->headings, (Rect[]){cells.score, cells.move, cells.name}, sizeof self->headings);
    draw_right(cells.rank, STYLE_FAINT, "#");
    for (Sort sort = 0; sort < SORTS; sort++) {
        const char *arrow = sort != self->sort ? "" : (self->reversed ? "↑" : "↓");
        g_autofree char *heading = g_strconcat(names[sort], arrow, NULL);
        Style style = sort == self->sort ? STYLE_HEADING : STYLE_FAINT;
        if (sort == BY_NAME)
            draw_left(self->headings[sort], style, heading);
        else
            draw_right(self->headings[sort], style, "%s", heading);
    }
}

/* Columns fit the rows near the cursor, so one long name far down costs nothing. */
static void size_columns(RankingPane *self, size_t height)
{
    const Pane *pane = &self->pane;
    self->rank_width = 3;
    self->name_width = 9;
    for (size_t row = pane->cursor - MIN(pane->cursor, height); row < MIN(pane->cursor + height, pane->count);
         row++) {
        uint32_t node = node_at(pane, row);
        self->rank_width = MAX(self->rank_width, (int)log10(self->places.rank[node]) + 1);
        self->name_width = MAX(self->name_width, text_width(label_of(&self->places, node)));
    }
}

static void describe(RankingPane *self)
{
    Pane *pane = &self->pane;
    g_autofree char *pick = ow_state_describe_pick(self->places.ranked.state);
    g_string_assign(pane->subtitle, pick);
    if (pane->screen->pinned.ranking && self->places.earlier) {
        unsigned top = MIN(COMPARED_TOP, self->places.order->len);
        g_string_printf(pane->footer, "pin shares %u of the top %u", places_overlap(&self->places, top), top);
    } else {
        g_string_printf(pane->footer, "%zu of %zu · known %s", MIN(pane->cursor + 1, pane->count),
                        pane->count, self->with_known ? "shown" : "hidden");
    }
}

static void draw_remark(const OwState *state, Rect *inside)
{
    OwRun run = ow_state_run(state, NULL, NULL);
    g_autofree char *remark = state->model->remark ? state->model->remark(&run) : NULL;
    if (!remark)
        return;
    Rect area = cut_bottom(inside, MIN(paragraph_height(remark, inside->width), inside->height / 3));
    draw_paragraph(&area, STYLE_SEED, remark);
}

static void draw(Pane *pane, Rect inside)
{
    RankingPane *self = (RankingPane *)pane;
    if (pane_draw_wait(pane, pane->screen->ranking, inside))
        return;
    describe(self);
    draw_remark(pane->screen->shown.state, &inside);
    size_columns(self, (size_t)inside.height);
    draw_headings(self, cut_top(&inside, 1));
    pane_draw_rows(pane, inside, draw_row);
    if (pane->count == 0)
        draw_notice(inside, STYLE_FAINT, pane->filter ? "no match" : "every node is known; K shows them");
}

static void next_layer(Screen *screen)
{
    const OwRanking *ranking = screen->shown.ranking;
    unsigned layer = screen->layer;
    do
        layer = (layer + 1) % ranking->layer_count;
    while (layer != screen->layer &&
           !(ranking->values[layer] && ow_layer(screen->shown.state->scene->data, layer)->count > 0));
    if (layer == screen->layer)
        screen_say(screen, STYLE_PLAIN, "%s ranks no other layer", screen->shown.state->model->name);
    else
        screen->panes[PANE_RANKING]->cursor = 0;
    screen->layer = layer;
}

static void sort_by(RankingPane *self, Sort sort, bool reversed)
{
    self->sort = sort;
    self->reversed = reversed;
    list_from_top(&self->pane);
}

static bool act(Pane *pane, OwAction action)
{
    RankingPane *self = (RankingPane *)pane;
    Screen *screen = pane->screen;
    if (action == OW_DO_KNOWN)
        self->with_known = !self->with_known;
    else if (action == OW_DO_LAYER && screen->shown.ranking)
        next_layer(screen);
    else if (action == OW_DO_SORT)
        sort_by(self, (self->sort + 1) % SORTS, false);
    else if (action == OW_DO_REVERSE)
        sort_by(self, self->sort, !self->reversed);
    else if (action == OW_DO_TOGGLE)
        toggle_selected_seed(screen);
    else if (action == OW_DO_ENTER && selected_name(screen))
        screen_run_on(screen, "neighbors ", selected_name(screen));
    else
        return false;
    return true;
}

static bool point(Pane *pane, const Event *event)
{
    RankingPane *self = (RankingPane *)pane;
    for (Sort sort = 0; sort < SORTS && event->kind == EVENT_CLICK; sort++) {
        if (rect_holds(self->headings[sort], event->x, event->y)) {
            sort_by(self, sort, sort == self->sort && !self->reversed);
            return true;
        }
    }
    return false;
}

static char *row_text(Pane *pane, size_t row)
{
    return g_strdup(label_of(&((RankingPane *)pane)->places, node_at(pane, row)));
}

static char *write_command(Pane *pane)
{
    g_autofree char *layer = layer_option(pane->screen, pane->screen->layer);
    return g_strdup_printf("rank top=all%s%s > ranking.tsv", layer,
                           ((RankingPane *)pane)->with_known ? " known=yes" : "");
}

static void clear(Pane *pane)
{
    RankingPane *self = (RankingPane *)pane;
    places_clear(&self->places);
    g_array_unref(self->rows);
}

Pane *ranking_pane_new(Screen *screen)
{
    static const PaneOps ops = {OW_KEYS_RANKING, draw,          row_text, select_row, list_from_top, act,
                                point,           write_command, clear};
    RankingPane *self = pane_new(sizeof *self, &ops, screen, "Ranking");
    self->rows = g_array_new(false, false, sizeof(uint32_t));
    return &self->pane;
}
