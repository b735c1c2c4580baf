/* Tables that are handed to their pane: that of the last typed command, and the genes on a row's card. */
#include "tui/screen/core/views.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/panes/table_pane.h"
#include "tui/screen/widgets/chart.h"

typedef struct {
    TablePane table;
    OwState *state; /* that the table was made from */
    Work *work;     /* of the command */
    bool charted, partial;
} OutputPane;

bool output_pane_show(Pane *pane, const Outcome *outcome)
{
    OutputPane *self = (OutputPane *)pane;
    bool is_new = self->work != outcome->work;
    if (is_new) {
        g_clear_pointer(&pane->filter, g_free);
        pane->cursor = self->table.sort = self->table.column = 0;
    }
    g_clear_pointer(&self->work, ow_unref);
    self->work = ow_ref(outcome->work);
    self->partial = outcome->partial;
    table_pane_set(&self->table, outcome->table, outcome->partial ? NULL : outcome->work->notes->str);
    self->table.prose = outcome->command->flags & OW_PROSE;
    g_clear_pointer(&self->state, ow_unref);
    self->state = ow_ref(outcome->shown);
    self->charted = g_str_equal(outcome->command->name, "sweep") && ow_table_rows(outcome->table) > 1;
    if (self->charted && is_new)
        pane->cursor = chart_best_row(outcome->table);
    return is_new;
}

static void draw(Pane *pane, Rect inside)
{
    OutputPane *self = (OutputPane *)pane;
    if (!self->table.table) {
        draw_notice(inside, STYLE_FAINT,
                    "The table of a command opens here.\nType : and try rank, eval, compare or help.");
        return;
    }
    bool outdated = !self->table.prose && !states_agree(self->state, pane->screen->state, ON_EVERYTHING);
    g_string_printf(pane->subtitle, "%s%s%s", outdated ? "(of an earlier state) " : "",
                    self->partial ? "(unfinished) " : "", self->work->text);
    if (self->charted)
        chart_sweep(&inside, self->table.table, self->state->model,
                    pane->cursor < pane->count ? row_at(&self->table, pane->cursor) : 0);
    table_pane_draw(pane, inside);
    if (self->charted)
        g_string_prepend(pane->footer, pane->footer->len ? "Enter uses the row's values · "
                                                         : "Enter uses the row's values");
}

static void act(Pane *pane, OwAction action)
{
    OutputPane *self = (OutputPane *)pane;
    if (action != OW_DO_ENTER || !self->charted || pane->cursor >= pane->count) {
        table_pane_act(pane, action);
        return;
    }
    const OwModel *model = self->state->model;
    g_autofree char *setting = chart_setting(self->table.table, model, row_at(&self->table, pane->cursor));
    if (model != pane->screen->state->model)
        screen_run(pane->screen, "model ", model->name);
    g_autofree char *command = g_strconcat("set ", setting, NULL);
    screen_run(pane->screen, command, NULL);
    view_show(pane->screen, VIEW_EXPLORE);
}

static void draw_row_genes(Pane *pane, Rect inside)
{
    TablePane *self = (TablePane *)pane;
    if (self->table != pane->screen->card.genes)
        table_pane_set(self, pane->screen->card.genes, NULL);
    table_pane_draw(pane, inside);
}

void add_output_panes(Screen *screen)
{
    static const PaneOps output = {TABLE_PANE_OPS, .draw = draw, .act = act, .export = table_pane_export};
    static const PaneOps genes = {TABLE_PANE_OPS, .draw = draw_row_genes, .act = table_pane_act,
                                  .export = table_pane_export};
    pane_new(screen, PANE_OUTPUT, sizeof(OutputPane), &output, "Output",
             "The table of the last command that was typed.");
    pane_new(screen, PANE_ROW_GENES, sizeof(TablePane), &genes, "Genes", "The genes that the row names.");
}
