/* Any table as a pane: it scrolls both ways, filters, sorts, follows its rows and writes what it shows. */
#pragma once

#include "tui/aligned.h"
#include "tui/screen/core/explorer.h"

typedef struct {
    Pane pane;
    OwTable *table;      /* or NULL */
    GArray *rows;        /* of the table (uint32_t), as filtered and sorted */
    char *notes;         /* shown below it */
    const char *leading; /* optional: names of columns between spaces, which a narrow pane shows first */
    bool brief;          /* it stands beside other panes: empty columns and long notes give way */
    bool prose;
    bool quiet;                 /* its notes wait for the focus */
    double level;               /* of significance, for q or status; 0 if the rows are no tests */
    size_t tested, significant; /* rows */
    size_t sort;                /* 0 for the table's own order, else 1 + an index into `columns` */
    bool reversed;
    size_t column; /* under the cursor, as an index into `columns` */
    OwShownColumn *columns;
} TablePane;

static inline uint32_t row_at(const TablePane *self, size_t place)
{
    return g_array_index(self->rows, uint32_t, place);
}

/* `table` and `notes` may be NULL. The cursor stays where it is. */
void table_pane_set(TablePane *self, OwTable *table, const char *notes);
/* A cell of the cursor's row; NULL if the table has no such text column, or no rows. */
const char *table_pane_cell(const TablePane *self, const char *column);
/* With a note that says so. */
bool save_table(const OwTable *table, const char *path, OwJob *job, GError **error);

/* Operations for the panes that are built on it. */
void table_pane_draw(Pane *pane, Rect inside);
Match table_pane_match(Pane *pane, size_t place, const char *folded);
void table_pane_filtered(Pane *pane);
void table_pane_act(Pane *pane, OwAction action);
void table_pane_sort(Pane *pane, unsigned column);
Export table_pane_export(Pane *pane);
void table_pane_explain(Pane *pane, Pane *help);

/* All but `draw`, `act` and `export`. */
#define TABLE_PANE_OPS                                                                                       \
    .match = table_pane_match, .filtered = table_pane_filtered, .click = table_pane_sort,                    \
    .explain = table_pane_explain, .scope = OW_KEYS_TABLE
