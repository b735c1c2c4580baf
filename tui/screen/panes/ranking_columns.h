/* The columns of the ranking: what each shows and sorts by, and which of them a width has room for. */
#pragma once

#include "analysis/explain/specificity.h"
#include "tui/screen/panes/places.h"

typedef enum {
    COLUMN_SCORE,
    COLUMN_Z,
    COLUMN_SPECIFICITY,
    COLUMN_MOVE,
    COLUMN_NAME,
    SORT_COLUMNS,
    COLUMN_RANK = SORT_COLUMNS,
    COLUMN_BAR,
    COLUMN_FLAG,
    COLUMNS,
} Column;

typedef struct {
    Places places;
    const OwSpecificity *specificity; /* of the same ranking; NULL until it is there */
    Column sort;
    bool reversed;
    Rect headings[COLUMNS]; /* empty for a column that has no room */
} Listing;

const char *listing_label(const Listing *listing, uint32_t node);
/* The nodes (uint32_t) that pass the filter, sorted. See filter_rows for the other two arguments. */
GArray *listing_nodes(const Listing *listing, const char *filter, char **problem);
/* Their rows, with every column. */
OwTable *listing_table(const Listing *listing, const uint32_t *nodes, size_t count);
/* Sizes the columns for these nodes, and draws the headings. */
void listing_draw_headings(Listing *listing, const uint32_t *nodes, size_t count, bool pinned, Rect line);
void listing_draw_row(const Listing *listing, uint32_t node, Rect line);
/* What the node's marks mean; NULL if it has none. */
const char *listing_explain(const Listing *listing, uint32_t node);
