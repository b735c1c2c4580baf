/* Panes that show one command's table, and ask it again whenever the state or the selection changes. */
#include "shell/parser.h"
#include "tui/screen/core/ranked.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/panes/table_pane.h"

typedef enum { OF_NOTHING, OF_SELECTION, OF_DRIVER } Subject;

typedef struct {
    const char *title, *subtitle, *command;
    Subject subject;
    Inputs inputs;
    Priority priority;
    bool quick;
    WorkFunction perform; /* NULL for the table as it is */
} Live;

static const char *text_in(const OwTable *table, size_t row, const char *name)
{
    int column = ow_table_find_column(table, name);
    return column < 0 ? "" : ow_table_text(table, row, column, NULL);
}

static int by_share(const void *a, const void *b, void *table)
{
    int column = ow_table_find_column(table, "share");
    double first = fabs(ow_table_number(table, *(const size_t *)a, column));
    double second = fabs(ow_table_number(table, *(const size_t *)b, column));
    return (first < second) - (first > second);
}

/* The row of all other seeds moves up to its place, since a hub owes most of its score to it. */
static size_t *rows_by_share(OwTable *table)
{
    size_t *rows = g_new(size_t, ow_table_rows(table));
    for (size_t row = 0; row < ow_table_rows(table); row++)
        rows[row] = row;
    g_qsort_with_data(rows, (int)ow_table_rows(table), sizeof *rows, by_share, table);
    return rows;
}

/* A path starts with its seed, so one column does for both. */
static void *tell_why(Work *work, GError **error)
{
    g_autoptr(OwTable) full = table_of_command(work, error);
    if (!full)
        return NULL;
    const char *heading = work->state->model == ow_ensemble_models ? "evidence" : "seed and path";
    OwTable *brief = OW_TABLE({"share", OW_SCORE}, {"round", OW_TEXT}, {heading, OW_TEXT});
    const OwScene *scene = work->state->scene;
    g_autofree char *only_network =
        scene->network_count == 1 ? g_strdup_printf("-[%s]-", scene->network_sets[0]->name) : NULL;
    g_autofree size_t *rows = rows_by_share(full);
    for (size_t i = 0; i < ow_table_rows(full); i++) {
        size_t row = rows[i];
        const char *seed = text_in(full, row, "seed");
        const char *path = text_in(full, row, "path");
        const char *round = text_in(full, row, "round");
        g_autoptr(GString) story = g_string_new(NULL);
        g_string_printf(story, "%s %s", g_str_has_prefix(path, seed) ? "" : seed, path);
        if (only_network)
            g_string_replace(story, only_network, "─", 0);
        g_string_replace(story, " -[", " ─", 0);
        g_string_replace(story, "]- ", "─ ", 0);
        ow_table_add_number(brief, ow_table_number(full, row, ow_table_find_column(full, "share")));
        ow_table_add_text(brief, round + (g_str_has_prefix(round, "round ") ? strlen("round ") : 0));
        ow_table_add_text(brief, g_strstrip(story->str));
    }
    return brief;
}

static const Live lives[PANE_COUNT] = {
    [PANE_WHY] = {"Why", "", "why ", OF_SELECTION, ON_EVERYTHING, PRIORITY_SOON, true, tell_why},
    [PANE_ENRICHMENT] = {"Enrichment", "gene sets at the top of the ranking", "enrich", OF_NOTHING,
                         ON_EVERYTHING, PRIORITY_SOON, false, NULL},
    [PANE_MODULES] = {"Modules", "communities of the subnetwork", "modules", OF_NOTHING, ON_EVERYTHING,
                      PRIORITY_SOON, true, NULL},
    [PANE_DRIVERS] = {"Drivers", "among the altered genes", "drivers top=200", OF_NOTHING,
                      ON_NETWORKS | ON_SEEDS, PRIORITY_FIRST, true, NULL},
    [PANE_RARE] = {"Rarely altered", "tied to the drivers", "drivers rare=yes top=100", OF_NOTHING,
                   ON_NETWORKS | ON_SEEDS, PRIORITY_SOON, true, NULL},
    [PANE_WHY_DRIVER] = {"Why", "", "drivers why=", OF_DRIVER, ON_NETWORKS | ON_SEEDS, PRIORITY_SOON, true,
                         NULL},
    [PANE_PATHWAYS] = {"Pathways", "altered more than expected", "pathways", OF_NOTHING,
                       ON_NETWORKS | ON_SEEDS, PRIORITY_LATER, false, NULL},
    [PANE_COMPARISON] = {"Comparison", "all on the same folds", "compare", OF_NOTHING, ON_NETWORKS | ON_MODEL,
                         PRIORITY_LATER, false, NULL},
};

typedef struct {
    TablePane table;
    const Live *live;
    Question *question;
} LivePane;

/* NULL while there is nothing to ask about. */
static char *command_for(LivePane *self)
{
    Pane *pane = &self->table.pane;
    const Screen *screen = pane->screen;
    const Live *live = self->live;
    g_string_assign(pane->subtitle, live->subtitle);
    if (live->subject == OF_NOTHING)
        return g_strdup(live->command);
    const char *name =
        live->subject == OF_SELECTION
            ? selected_name(screen)
            : table_pane_cell(
                  (TablePane *)screen->panes[screen->focus == PANE_RARE ? PANE_RARE : PANE_DRIVERS], "gene");
    if (!name)
        return NULL;
    g_string_assign(pane->subtitle, name);
    g_autofree char *quoted = ow_quote(name);
    g_autofree char *layer =
        layer_option(screen, live->subject == OF_SELECTION ? screen->selected.layer : OW_GENE);
    bool rare = live->subject == OF_DRIVER && screen->focus == PANE_RARE;
    return g_strconcat(live->command, quoted, layer, rare ? " rare=yes" : "", NULL);
}

static void draw(Pane *pane, Rect inside)
{
    LivePane *self = (LivePane *)pane;
    const Screen *screen = pane->screen;
    Question *question = self->question;
    g_autofree char *command = command_for(self);
    if (!command) {
        table_pane_clear(pane);
        return;
    }
    const OwState *state = self->live->subject == OF_SELECTION ? screen->shown.state : screen->state;
    bool waits =
        self->live->inputs == ON_EVERYTHING && !self->live->subject && !question_settled(screen->ranking);
    if (question_ask_if(question, state, command, !waits) || (question->value && !self->table.table))
        table_pane_set(&self->table, question->value, question->answered->text,
                       question->answered->notes->str);
    if (!pane_draw_wait(pane, question, inside))
        table_pane_draw(pane, inside);
}

Pane *live_pane_new(Screen *screen, PaneId id)
{
    static const PaneOps ops = {.scope = OW_KEYS_TABLE,
                                .draw = draw,
                                .row_text = table_pane_row_text,
                                .act = table_pane_act,
                                .write_command = table_pane_write_command,
                                .clear = table_pane_clear};
    const Live *live = &lives[id];
    QuestionKind kind = {live->perform ? live->perform : table_of_command, (GDestroyNotify)ow_table_unref,
                         live->inputs, live->priority, live->quick};
    LivePane *self = pane_new(sizeof *self, &ops, screen, live->title);
    self->table.brief = true;
    self->table.quiet = id == PANE_RARE || id == PANE_WHY_DRIVER || id == PANE_PATHWAYS;
    self->live = live;
    self->question = question_new(screen->questions, &kind, NULL);
    return &self->table.pane;
}
