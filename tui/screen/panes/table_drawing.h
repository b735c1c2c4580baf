/* How a table pane looks: the order and widths of its columns, its cells and its frame. */
#pragma once

#include "tui/screen/panes/table_pane.h"

typedef struct ShownColumn {
    size_t index; /* in the table */
    const char *name;
    bool is_text;
    int natural, width; /* a width of 0 hides it */
} ShownColumn;

static inline uint32_t row_at(const TablePane *self, size_t place)
{
    return g_array_index(self->rows, uint32_t, place);
}

static inline ShownColumn *columns_end(const TablePane *self)
{
    return self->columns + ow_table_columns(self->table);
}

/* Sets `columns` for a new table. */
void table_order_columns(TablePane *self);
/* Sets `tested` and `significant`. */
void table_count_findings(TablePane *self);
bool table_sorts_downwards(const TablePane *self);
/* Whether a narrow pane leaves the column out unless it is sorted by. */
bool table_spares_column(const TablePane *self, const char *column);
