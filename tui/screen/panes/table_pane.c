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
    if (self->sort > ow_table_columns(table) || self->first_column >= ow_table_columns(table))
        self->sort = self->first_column = 0;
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
    for (const ShownColumn *column = self->columns; column < columns_end(self); column++)
        if (column->is_text)
            g_string_append_printf(text, "%s\t",
                                   ow_table_text(self->table, row_at(self, row), column->index, NULL));
    return g_string_free(text, false);
}

static void sort_by_next_column(TablePane *self)
{
    self->reversed = false;
    do
        self->sort = (self->sort + 1) % (ow_table_columns(self->table) + 1);
    while (self->sort && self->columns[self->sort - 1].natural == 0);
    if (self->sort == 0)
        self->first_column = 0;
    else if (self->columns[self->sort - 1].width == 0 &&
             !table_spares_column(self, self->columns[self->sort - 1].name))
        self->first_column = self->sort - 1;
    table_pane_filtered(&self->pane);
}

bool table_pane_act(Pane *pane, OwAction action)
{
    TablePane *self = (TablePane *)pane;
    bool has_row = pane->cursor < pane->count && !self->prose;
    if (!self->table)
        return false;
    if (action == OW_DO_LEFT) {
        self->first_column -= self->first_column > 0;
    } else if (action == OW_DO_RIGHT) {
        self->first_column += self->first_column + 1 < ow_table_columns(self->table);
    } else if (action == OW_DO_SORT) {
        sort_by_next_column(self);
    } else if (action == OW_DO_REVERSE) {
        self->reversed = self->sort && !self->reversed;
        self->sort = MAX(self->sort, 1);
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
