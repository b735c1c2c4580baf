/* The ranking: every node of one layer, with its score and how far it has moved. */
#include "tui/screen/core/glossary.h"
#include "tui/screen/core/ranked.h"
#include "tui/screen/core/views.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/panes/ranking_columns.h"
#include "tui/screen/panes/table_pane.h"

enum { COMPARED_TOP = 20 };

typedef struct {
    Pane pane;
    Listing listing;
    Question *specificity, *via;
    GArray *rows; /* nodes (uint32_t), as filtered and sorted */
    bool with_known;
} RankingPane;

static uint32_t node_at(const Pane *pane, size_t row)
{
    return g_array_index(((const RankingPane *)pane)->rows, uint32_t, row);
}

static void select_row(Pane *pane)
{
    const RankingPane *self = (RankingPane *)pane;
    if (self->listing.ranked.state == pane->screen->shown.state)
        pane->screen->selected =
            (OwMergedNode){self->listing.layer, pane->count ? node_at(pane, pane->cursor) : OW_NONE};
}

static void list_rows(RankingPane *self)
{
    Pane *pane = &self->pane;
    g_clear_pointer(&self->rows, g_array_unref);
    g_clear_pointer(&pane->filter_problem, g_free);
    self->rows = listing_nodes(&self->listing, pane->filter, &pane->filter_problem);
    pane->count = self->rows->len;
}

static void list_from_top(Pane *pane)
{
    list_rows((RankingPane *)pane);
    pane->cursor = 0;
    select_row(pane);
}

static bool go_to_selection(Pane *pane)
{
    OwMergedNode selected = pane->screen->selected;
    for (size_t step = 0; step < pane->count && selected.layer == pane->screen->layer; step++) {
        size_t row = (pane->cursor + step) % pane->count;
        if (node_at(pane, row) == selected.node) {
            pane->cursor = row;
            return true;
        }
    }
    return false;
}

/* The cursor follows its gene as the ranking changes, but at the top it stays at the top. */
static void list_again(RankingPane *self, bool at_top, bool keeps_row)
{
    Pane *pane = &self->pane;
    list_rows(self);
    if (at_top || !go_to_selection(pane)) {
        pane->cursor = keeps_row && pane->count > 0 ? MIN(pane->cursor, pane->count - 1) : 0;
        select_row(pane);
    }
}

static void update(Pane *pane)
{
    RankingPane *self = (RankingPane *)pane;
    Screen *screen = pane->screen;
    bool same_seeds = ranked_are_comparable(self->listing.ranked.state, screen->shown.state);
    bool at_top = pane->cursor == 0 && pane->count > 0 && node_at(pane, 0) == screen->selected.node;
    if (listing_update(&self->listing, &screen->shown, ranked_reference(screen), screen->layer,
                       self->with_known))
        list_again(self, at_top, same_seeds);
    go_to_selection(pane);
}

static void draw_row(Pane *pane, size_t row, Rect line)
{
    listing_draw_row(&((RankingPane *)pane)->listing, node_at(pane, row), line);
}

static void describe(RankingPane *self)
{
    Pane *pane = &self->pane;
    const Listing *listing = &self->listing;
    g_autofree char *pick = ow_state_describe_pick(listing->ranked.state);
    g_string_assign(pane->subtitle, pick);
    const char *marks = pane->count ? listing_explain(listing, node_at(pane, pane->cursor)) : NULL;
    const char *known = listing->with_known ? "K hides the seeds" : "K shows the seeds";
    const Question *ranking = pane->screen->ranking;
    if (question_is_late(ranking) && ranking->asked->state->model != listing->ranked.state->model) {
        g_autofree char *progress = work_progress(ranking->asked);
        g_string_printf(pane->footer, "%s · this is still %s's", progress,
                        listing->ranked.state->model->name);
    } else if (ranked_reference(pane->screen) && listing->earlier) {
        unsigned top = MIN(COMPARED_TOP, listing->order->len);
        g_autofree char *reference = ranked_describe_reference(pane->screen);
        g_string_printf(pane->footer, "against %s · %u of the top %u stay", reference,
                        listing_overlap(listing, top), top);
    } else {
        g_string_printf(pane->footer, "%s · row %zu of %zu", marks ? marks : known,
                        MIN(pane->cursor + 1, pane->count), pane->count);
    }
}

static void *measure_specificity(Work *work, GError **error)
{
    return specificity_of(work->state, work->details.layer, &work->job, error);
}

static void *find_via(Work *work, GError **error)
{
    return via_of(work->state, work->details.layer, &work->job, error);
}

static void ask_figures(RankingPane *self)
{
    const Screen *screen = self->pane.screen;
    Listing *listing = &self->listing;
    Listing earlier = *listing;
    /* The AUC goes first, unless it is slow or these figures may decide which rows are shown. */
    bool sorts = listing->sort >= COLUMN_VIA || self->pane.filter;
    bool turn = sorts || !screen->evaluations[SCOPE_SEEDS]->asked ||
                question_is_late(screen->evaluations[SCOPE_SEEDS]);
    const OwState *state = listing->ranked.state;
    self->via->details.layer = self->specificity->details.layer = listing->layer;
    listing->via = question_fresh_answer(self->via, state, "", turn);
    listing->specificity =
        question_fresh_answer(self->specificity, state, "", turn && screen_is_calm(screen));
    if (sorts && (listing->specificity != earlier.specificity || listing->via != earlier.via))
        list_again(self, self->pane.cursor == 0, true);
    if (sorts)
        self->pane.pending = self->specificity;
}

/* Where the error of `rank` would name commands, or miss the cause. NULL if it does well enough. */
static char *way_to_a_ranking(const OwState *state, const char *error)
{
    const OwDataset *data = state->scene->data;
    if (data->sources->len + data->unasked->len == 0)
        return g_strdup("Nothing is loaded.\nPress o to open a network and a cohort, or a folder.");
    if (state->scene->network_count == 0 && ow_scene_has_task(state->scene, OW_TUMORS))
        return g_strdup("A ranking needs a network.\n:fetch string downloads one, and o opens yours.");
    if (state->pick.kind == OW_NO_SEEDS)
        return g_strdup(
            "No seeds yet.\nPick one in Seeds, paste a list of genes, or press o to open a cohort.");
    return data->misfit ? g_strdup_printf("%s\n \n%s", data->misfit, error) : NULL;
}

static void draw(Pane *pane, Rect inside)
{
    RankingPane *self = (RankingPane *)pane;
    const Question *ranking = pane->screen->ranking;
    g_autofree char *advice =
        ranking->error && !ranking->stale ? way_to_a_ranking(pane->screen->state, ranking->error) : NULL;
    if (advice) {
        draw_notice(inside, STYLE_PLAIN, advice);
        return;
    }
    if (pane_draw_wait(pane, ranking, inside))
        return;
    if (question_settled(ranking))
        ask_figures(self);
    g_autoptr(GError) error = NULL;
    const Listing *listing = &self->listing;
    OwRun run = ow_state_run(listing->ranked.state, NULL, NULL);
    if (!ow_ranking_check_scores(listing->ranked.ranking, &run, listing->layer, listing->with_known,
                                 &error)) {
        draw_notice(inside, STYLE_PLAIN, error->message);
        return;
    }
    describe(self);
    g_autofree char *remark = run.model->remark ? run.model->remark(&run) : NULL;
    draw_footnote(&inside, inside.height / 3, STYLE_SEED, remark);
    /* Columns fit the rows near the cursor, so one long name far down costs nothing. */
    size_t first = pane->cursor - MIN(pane->cursor, (size_t)inside.height);
    size_t end = MIN(pane->cursor + inside.height, pane->count);
    listing_draw_headings(&self->listing, (const uint32_t *)self->rows->data + first, end - first,
                          pane_has_focus(pane), cut_top(&inside, 1));
    for (Column column = COLUMN_NAME; column <= COLUMN_SPECIFICITY; column++)
        pane_add_button(pane, listing->headings[column], column);
    pane_draw_rows(pane, inside, draw_row);
    if (pane->count == 0 && !pane->filter)
        draw_notice(inside, STYLE_FAINT, "every node is known; K shows them");
    else if (pane->count == 0 && (pane->filter_problem || question_settled(self->specificity)))
        pane_draw_no_match(pane, inside);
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

/* A second time it reverses the order. */
static void sort_by(Pane *pane, unsigned column)
{
    Listing *listing = &((RankingPane *)pane)->listing;
    listing->reversed = column == listing->sort && !listing->reversed;
    listing->sort = listing->cursor = column;
    list_from_top(pane);
}

static void unsort(RankingPane *self)
{
    self->listing.sort = self->listing.cursor = COLUMN_SCORE;
    self->listing.reversed = false;
    list_from_top(&self->pane);
}

static void keep_new(RankingPane *self)
{
    g_autoptr(OwTable) columns = listing_table(&self->listing, NULL, 0);
    pane_keep_new(&self->pane, columns);
}

static void act(Pane *pane, OwAction action)
{
    RankingPane *self = (RankingPane *)pane;
    Screen *screen = pane->screen;
    Listing *listing = &self->listing;
    if (action == OW_DO_KNOWN)
        self->with_known = !self->with_known;
    else if (action == OW_DO_LAYER && screen->shown.ranking)
        next_layer(screen);
    else if (action == OW_DO_LEFT || action == OW_DO_RIGHT)
        listing->cursor =
            CLAMP(listing->cursor + (action == OW_DO_RIGHT ? 1 : -1), COLUMN_NAME, COLUMN_SPECIFICITY);
    else if (action == OW_DO_SORT)
        sort_by(pane, listing->cursor);
    else if (action == OW_DO_UNSORT)
        unsort(self);
    else if (action == OW_DO_TOGGLE)
        toggle_selected_seed(screen);
    else if (action == OW_DO_ENTER && selected_name(screen))
        view_open_node(screen, screen->selected.layer, selected_name(screen));
    else if (action == OW_DO_ONLY_NEW && screen->shown.ranking)
        keep_new(self);
}

static Match match(Pane *pane, size_t row, const char *folded)
{
    return match_text(listing_label(&((RankingPane *)pane)->listing, node_at(pane, row)), folded);
}

/* The pane as it stood. Its z may still be on the way, so the rows are listed again when they are written. */
typedef struct {
    Listing listing;
    char *filter;
} Snapshot;

static void clear_snapshot(void *data)
{
    Snapshot *snapshot = data;
    listing_clear(&snapshot->listing);
    g_free(snapshot->filter);
}

static bool save_snapshot(const Export *export, const char *path, OwJob *job, GError **error)
{
    const Snapshot *snapshot = export->value;
    Listing listing = snapshot->listing;
    g_autoptr(OwSpecificity) specificity = specificity_of(listing.ranked.state, listing.layer, job, NULL);
    g_autoptr(OwVia) via = via_of(listing.ranked.state, listing.layer, job, NULL);
    if (!ow_job_check(job, error))
        return false;
    listing.via = via;
    listing.specificity = specificity;
    g_autoptr(GArray) nodes = listing_nodes(&listing, snapshot->filter, NULL);
    g_autoptr(OwTable) table = listing_table(&listing, (const uint32_t *)nodes->data, nodes->len);
    return save_table(table, path, job, error);
}

static Export export(Pane *pane)
{
    const Listing *listing = &((RankingPane *)pane)->listing;
    if (!listing->ranked.ranking)
        return (Export){0};
    Snapshot *snapshot = ow_refcounted_new(sizeof *snapshot, clear_snapshot);
    *snapshot = (Snapshot){{.sort = listing->sort, .reversed = listing->reversed}, g_strdup(pane->filter)};
    listing_update(&snapshot->listing, &listing->ranked, &listing->reference, listing->layer,
                   listing->with_known);
    return (Export){.save = save_snapshot, .value = snapshot};
}

static void explain(Pane *pane, Pane *help)
{
    if (pane->cursor >= pane->count || !pane->screen->shown.state)
        return;
    uint32_t node = node_at(pane, pane->cursor);
    g_autoptr(OwTable) row = listing_table(&((RankingPane *)pane)->listing, &node, 1);
    glossary_add_row(help, row, 0);
    const OwModel *model = pane->screen->shown.state->model;
    glossary_add(help, model->name, model->summary, NULL);
}

void add_ranking_pane(Screen *screen)
{
    static const PaneOps ops = {.scope = OW_KEYS_RANKING,
                                .draw = draw,
                                .match = match,
                                .moved = select_row,
                                .filtered = list_from_top,
                                .act = act,
                                .click = sort_by,
                                .export = export,
                                .explain = explain,
                                .update = update};
    RankingPane *self = pane_new(screen, PANE_RANKING, sizeof *self, &ops, "Ranking",
                                 "Every gene, by how strongly the network ties it to the seeds. A high rank "
                                 "makes it a candidate, and is no test.");
    QuestionKind kind = {measure_specificity, ow_unref, ON_EVERYTHING, .priority = PRIORITY_LATER};
    self->specificity = question_new(&screen->questions, kind);
    kind = (QuestionKind){find_via, ow_unref, ON_EVERYTHING, .priority = PRIORITY_LATER};
    self->via = question_new(&screen->questions, kind);
    self->rows = g_array_sized_new(false, false, sizeof(uint32_t), 1);
    self->listing.sort = self->listing.cursor = COLUMN_SCORE;
}
