/* One line cut into cells, and what a cell holds. */
#pragma once

#include <string.h>

#include "base/text.h"
#include "io/text/rows.h"

typedef struct {
    const char *text; /* terminated, without quotes or padding */
    size_t length;
} OwCell;

struct OwRow {
    const char *file;
    size_t line;
    char separator; /* a space stands for any run of blanks */
    bool comment;   /* or the row of totals below a table */
    OwCell *cells;
    size_t count, width; /* up to the last cell that is not empty; up to the last separator */
    size_t capacity;
    const size_t *places; /* the cell of each column that was asked for; NULL if they are the same */
};

#define OW_ABSENT SIZE_MAX

/* Cuts a terminated line in place, into `most` cells at most. A quote that never closes is plain text. */
void ow_row_split(OwRow *row, char *line, size_t length, size_t most);
/* Whether a quoted cell is still open at the end of the line. */
bool ow_quote_is_open(const char *line, char separator, bool was_open);

static inline OwCell ow_cell_of(const char *text)
{
    return (OwCell){text, strlen(text)};
}

static inline OwCell ow_row_cell(const OwRow *row, size_t place)
{
    return place < row->count ? row->cells[place] : (OwCell){"", 0};
}

static inline OwCell ow_row_column(const OwRow *row, unsigned column)
{
    return ow_row_cell(row, row->places ? row->places[column] : column);
}

/* Empty, or a usual way of saying so: NA, -, null. */
bool ow_cell_is_missing(OwCell cell);
/* Cuts the next item off a list that any of `separators` divide, passing over missing ones. The item is
 * copied into `buffer`. False at the end of the list. */
bool ow_cell_next_item(OwCell *list, const char *separators, GString *buffer);
bool ow_cell_is_number(OwCell cell);
/* For judging a column. Other text gives the number that it starts with, or 0. */
double ow_cell_number(OwCell cell);
bool ow_cell_is_flag(OwCell cell); /* 0, 1, FALSE or TRUE */
/* A finite number, with a decimal point or comma. */
bool ow_cell_parse(const OwRow *row, OwCell cell, double *number, GError **error);
/* The edge weights at `places`. A missing one is 0, and a negative one is refused. */
bool ow_row_weights(const OwRow *row, const size_t *places, size_t count, double *weights, GError **error);
