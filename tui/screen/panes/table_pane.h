/* Any command's table as a pane that scrolls both ways. */
#pragma once

#include "tui/screen/core/explorer.h"

typedef struct {
    Pane pane;
    OwTable *table; /* or NULL */
    char *notes;    /* shown below it */
    char *command;  /* that gave it */
    bool brief;     /* numbers are rounded, to fit beside other panes */
    bool prose;
    bool quiet; /* another pane has much the same notes, so they wait for the focus */
    size_t first_column;
    int *natural, *widths; /* per column; a width of 0 hides it */
} TablePane;

/* A WorkFunction: the table of the command in the work's text. */
void *table_of_command(Work *work, GError **error);

/* `table` may be NULL. */
void table_pane_set(TablePane *self, OwTable *table, const char *command, const char *notes);
/* NULL if the table has no such text column, or no rows. */
const char *table_pane_cell(const TablePane *self, const char *column);

/* Operations for the panes that are built on it. */
void table_pane_draw(Pane *pane, Rect inside);
char *table_pane_row_text(Pane *pane, size_t row);
bool table_pane_act(Pane *pane, OwAction action);
char *table_pane_write_command(Pane *pane);
void table_pane_clear(Pane *pane);
