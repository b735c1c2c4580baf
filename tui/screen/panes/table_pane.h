/* Any table as a pane: it scrolls both ways, filters, sorts, follows its rows and writes what it shows. */
#pragma once

#include "tui/screen/core/explorer.h"

typedef struct {
    Pane pane;
    OwTable *table;      /* or NULL */
    GArray *rows;        /* of the table (uint32_t), as filtered and sorted */
    char *notes;         /* shown below it */
    const char *leading; /* optional: names of columns between spaces, which a narrow pane shows first */
    bool brief;          /* numbers are rounded, to fit beside other panes */
    bool prose;
    bool quiet;                 /* its notes wait for the focus */
    double level;               /* of significance, for q or status; 0 if the rows are no tests */
    size_t tested, significant; /* rows */
    size_t sort;                /* 0 for the table's own order, else 1 + an index into `columns` */
    bool reversed;
    size_t first_column;
    struct ShownColumn *columns;
} TablePane;

/* `table` and `notes` may be NULL. The cursor stays where it is. */
void table_pane_set(TablePane *self, OwTable *table, const char *notes);
/* A cell of the cursor's row; NULL if the table has no such text column, or no rows. */
const char *table_pane_cell(const TablePane *self, const char *column);

/* Operations for the panes that are built on it. */
void table_pane_draw(Pane *pane, Rect inside);
char *table_pane_row_text(Pane *pane, size_t row);
void table_pane_filtered(Pane *pane);
bool table_pane_act(Pane *pane, OwAction action);
Export *table_pane_export(Pane *pane);
void table_pane_explain(Pane *pane, OwTable *terms);
void table_pane_clear(Pane *pane);

/* All but `draw`, `act`, `export` and `clear`. */
#define TABLE_PANE_OPS                                                                                       \
    .row_text = table_pane_row_text, .filtered = table_pane_filtered, .explain = table_pane_explain
