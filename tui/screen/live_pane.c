/* Panes that show one command's table, and ask it again whenever the state or the selection changes. */
#include "commands/parser.h"
#include "tui/screen/table_pane.h"

typedef enum { OF_NOTHING, OF_SELECTION, OF_DRIVER } Subject;

typedef struct {
    const char *title, *subtitle, *command;
    Subject subject;
    Inputs inputs;
    Priority priority;
    bool quick;
    const char *hidden[4];
} Live;

static const Live lives[PANE_COUNT] = {
    [PANE_WHY] = {"Why", "", "why", OF_SELECTION, ON_EVERYTHING, PRIORITY_SOON, true, {"amount", "kind"}},
    [PANE_ENRICHMENT] = {"Enrichment",
                         "gene sets at the top of the ranking",
                         "enrich",
                         OF_NOTHING,
                         ON_EVERYTHING,
                         PRIORITY_SOON,
                         false,
                         {0}},
    [PANE_MODULES] = {"Modules",
                      "communities of the subnetwork",
                      "modules",
                      OF_NOTHING,
                      ON_EVERYTHING,
                      PRIORITY_SOON,
                      true,
                      {0}},
    [PANE_DRIVERS] = {"Drivers", "", "drivers top=200", OF_NOTHING, ON_NETWORKS | ON_SEEDS, PRIORITY_FIRST,
                      true},
    [PANE_RARE] = {"Rarely altered",
                   "tied to the drivers",
                   "drivers rare=yes top=100",
                   OF_NOTHING,
                   ON_NETWORKS | ON_SEEDS,
                   PRIORITY_SOON,
                   true,
                   {0}},
    [PANE_WHY_DRIVER] =
        {"Why", "", "drivers why=", OF_DRIVER, ON_NETWORKS | ON_SEEDS, PRIORITY_SOON, true, {0}},
    [PANE_PATHWAYS] = {"Pathways",
                       "altered more than expected",
                       "pathways",
                       OF_NOTHING,
                       ON_NETWORKS | ON_SEEDS,
                       PRIORITY_LATER,
                       false,
                       {0}},
    [PANE_COMPARISON] = {"Comparison",
                         "all on the same folds",
                         "compare",
                         OF_NOTHING,
                         ON_NETWORKS | ON_MODEL,
                         PRIORITY_LATER,
                         false,
                         {0}},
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
    return g_strconcat(live->command, g_str_has_suffix(live->command, "=") ? "" : " ", quoted, layer, NULL);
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
    QuestionKind kind = {table_of_command, (GDestroyNotify)ow_table_unref, live->inputs, live->priority,
                         live->quick};
    LivePane *self = pane_new(sizeof *self, &ops, screen, live->title);
    self->table.brief = true;
    self->table.hidden = live->hidden;
    self->live = live;
    self->question = question_new(screen->questions, &kind, NULL);
    return &self->table.pane;
}
