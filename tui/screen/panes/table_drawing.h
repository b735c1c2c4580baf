/* How a table pane looks: the order and widths of its columns, its cells and its frame. */
#pragma once

#include "tui/screen/panes/table_pane.h"

static inline uint32_t row_at(const TablePane *self, size_t place)
{
    return g_array_index(self->rows, uint32_t, place);
}

static inline OwShownColumn *columns_end(const TablePane *self)
{
    return self->columns + ow_table_columns(self->table);
}

/* Sets `columns` for a new table. */
void table_order_columns(TablePane *self);
/* Sets `tested` and `significant`. */
void table_count_findings(TablePane *self);
bool table_sorts_downwards(const TablePane *self);
