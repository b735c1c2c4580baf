#include "tui/screen/panes/table_pane.h"

#include "tui/screen/core/follow.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/panes/table_drawing.h"

void table_pane_clear(Pane *pane)
{
    TablePane *self = (TablePane *)pane;
    g_clear_pointer(&self->table, ow_table_unref);
    g_clear_pointer(&self->rows, g_array_unref);
    g_clear_pointer(&self->notes, g_free);
    g_clear_pointer(&self->columns, g_free);
    pane->count = 0;
}

static void list_rows(TablePane *self)
{
    Pane *pane = &self->pane;
    g_clear_pointer(&self->rows, g_array_unref);
    g_clear_pointer(&pane->filter_problem, g_free);
    self->rows = filter_rows(self->table, pane->filter, &pane->filter_problem);
    pane->count = self->rows->len;
    if (self->sort)
        sort_rows(self->table, self->rows, self->columns[self->sort - 1].index, table_sorts_downwards(self));
}

void table_pane_set(TablePane *self, OwTable *table, const char *notes)
{
    table_pane_clear(&self->pane);
    if (!table)
        return;
    self->table = ow_table_ref(table);
    self->notes = g_strdup(notes ? notes : "");
    if (self->sort > ow_table_columns(table) || self->column >= ow_table_columns(table))
        self->sort = self->column = 0;
    table_order_columns(self);
    table_count_findings(self);
    list_rows(self);
}

void table_pane_filtered(Pane *pane)
{
    pane->cursor = 0;
    if (((TablePane *)pane)->table)
        list_rows((TablePane *)pane);
}

const char *table_pane_cell(const TablePane *self, const char *column)
{
    const Pane *pane = &self->pane;
    return pane->cursor < pane->count ? text_of_cell(self->table, row_at(self, pane->cursor), column) : NULL;
}

char *table_pane_row_text(Pane *pane, size_t row)
{
    const TablePane *self = (TablePane *)pane;
    GString *text = g_string_new(NULL);
    for (const OwShownColumn *column = self->columns; column < columns_end(self); column++)
        if (column->is_text)
            g_string_append_printf(text, "%s\t",
                                   ow_table_text(self->table, row_at(self, row), column->index, NULL));
    return g_string_free(text, false);
}

static void sort_by_cursor(TablePane *self)
{
    self->reversed = self->sort == self->column + 1 && !self->reversed;
    self->sort = self->column + 1;
    table_pane_filtered(&self->pane);
}

/* It passes over the columns that are empty, and so hidden. */
static void move_sideways(TablePane *self, int step)
{
    size_t column = self->column + step;
    while (column < ow_table_columns(self->table) && self->columns[column].natural == 0)
        column += step;
    if (column < ow_table_columns(self->table))
        self->column = column;
}

bool table_pane_point(Pane *pane, const Event *event)
{
    TablePane *self = (TablePane *)pane;
    if (!self->table || event->kind != EVENT_CLICK || !rect_holds(self->headings, event->x, event->y))
        return false;
    int end = self->headings.x;
    for (size_t column = 0; column < ow_table_columns(self->table) && end <= event->x; column++) {
        if (self->columns[column].width > 0) {
            self->column = column;
            end += self->columns[column].width + OW_COLUMN_GAP;
        }
    }
    sort_by_cursor(self);
    return true;
}

bool table_pane_act(Pane *pane, OwAction action)
{
    TablePane *self = (TablePane *)pane;
    bool has_row = pane->cursor < pane->count && !self->prose;
    if (!self->table)
        return false;
    if (action == OW_DO_LEFT || action == OW_DO_RIGHT) {
        move_sideways(self, action == OW_DO_RIGHT ? 1 : -1);
    } else if (action == OW_DO_SORT) {
        sort_by_cursor(self);
    } else if (action == OW_DO_UNSORT) {
        self->sort = 0;
        table_pane_filtered(pane);
    } else if (action == OW_DO_ONLY_NEW) {
        pane_keep_new(pane, self->table);
    } else if (has_row && action == OW_DO_ENTER) {
        follow_row(pane->screen, pane->title->str, self->table, row_at(self, pane->cursor));
    } else if (has_row && action == OW_DO_TOGGLE) {
        seed_with_row(pane->screen, self->table, row_at(self, pane->cursor));
    } else if (has_row && action == OW_DO_GROUP) {
        group_by_row(pane->screen, self->table, row_at(self, pane->cursor));
    } else {
        return false;
    }
    return true;
}

Export *table_pane_export(Pane *pane)
{
    const TablePane *self = (TablePane *)pane;
    if (!self->table)
        return NULL;
    g_autofree char *name = g_ascii_strdown(pane->title->str, -1);
    g_autofree char *file = g_strconcat(g_strdelimit(name, " ", '-'), ".tsv", NULL);
    return export_table(file, table_of_rows(self->table, self->rows));
}

void table_pane_explain(Pane *pane, OwTable *terms)
{
    const TablePane *self = (TablePane *)pane;
    if (pane->cursor < pane->count && !self->prose)
        glossary_add_row(terms, self->table, row_at(self, pane->cursor));
    if (self->table && *self->notes)
        glossary_add(terms, "note", NULL, self->notes);
}
