/* A table laid out for people, at the prompt or in a pane: rounded numbers, and columns that fit a width. */
#pragma once

#include <stdio.h>

#include "base/job.h"
#include "base/table.h"

typedef struct {
    size_t index; /* in the table */
    const char *name;
    bool is_text;
    bool kept;          /* it is never left out */
    bool minor;         /* it is the first to be left out */
    int natural, width; /* what it needs, and what it gets; 0 hides it */
} OwShownColumn;

enum { OW_COLUMN_GAP = 2 };

/* With its width still unknown. The first text names the row and q judges it, so these two are kept. */
OwShownColumn ow_shown_column(const OwTable *table, size_t index);
/* Sets the widths. Long texts are shortened first. Then columns are left out: those to the right of `cursor`,
 * and then those to its left, the farthest first. Returns how many were. */
unsigned ow_fit_columns(OwShownColumn *columns, size_t count, size_t cursor, int room);
/* As ow_table_text, with no more digits than a reader can use. */
const char *ow_rounded_text(const OwTable *table, size_t row, size_t column, char *buffer);

/* Prints the table in columns. With a `width` it is rounded and fitted, and the result says what that left
 * out, or is NULL; with a width of 0 it stays whole. It stops once `job` is cancelled. */
char *ow_print_aligned(FILE *stream, const OwTable *table, int width, const OwJob *job);

/* The terminal columns that printable text takes. */
size_t ow_text_width(const char *text);
