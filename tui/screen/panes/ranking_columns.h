/* A layer of a ranking as a list: where each node stands and stood, what each column shows and sorts by, and
 * which of them a width has room for. */
#pragma once

#include "analysis/explain/specificity.h"
#include "analysis/explain/via.h"
#include "tui/screen/core/explorer.h"

/* The cursor goes from the name to the specificity, and those columns sort. */
typedef enum {
    COLUMN_RANK,
    COLUMN_NAME,
    COLUMN_SCORE,
    COLUMN_MOVE,
    COLUMN_VIA,
    COLUMN_Z,
    COLUMN_SPECIFICITY,
    COLUMN_BAR,
    COLUMN_FLAG,
    COLUMNS,
} Column;

typedef struct {
    Ranked ranked, reference;
    unsigned layer;
    bool with_known;
    GArray *order;                    /* nodes (uint32_t), best first */
    uint32_t *rank;                   /* per node, from 1; 0 if it is not listed */
    uint32_t *earlier;                /* the same in the reference; NULL if there is none */
    const OwSpecificity *specificity; /* of the same ranking; NULL until it is there */
    const OwVia *via;                 /* likewise */
    Column sort, cursor;
    bool reversed;
    Rect headings[COLUMNS]; /* empty for a column that has no room */
} Listing;

/* These two take long. */
OwSpecificity *specificity_of(const OwState *state, unsigned layer, OwJob *job, GError **error);
OwVia *via_of(const OwState *state, unsigned layer, OwJob *job, GError **error);

/* False if nothing had to change. `reference` is optional. */
bool listing_update(Listing *listing, const Ranked *ranked, const Ranked *reference, unsigned layer,
                    bool with_known);
void listing_clear(Listing *listing);
/* How many of the best `top` are among the reference's best `top`. */
unsigned listing_overlap(const Listing *listing, unsigned top);
const char *listing_label(const Listing *listing, uint32_t node);
/* The nodes (uint32_t) that pass the filter, sorted. See filter_rows for the other two arguments. */
GArray *listing_nodes(const Listing *listing, const char *filter, char **problem);
/* Their rows, with every column. */
OwTable *listing_table(const Listing *listing, const uint32_t *nodes, size_t count);
/* Sizes the columns for these nodes, and draws the headings. */
void listing_draw_headings(Listing *listing, const uint32_t *nodes, size_t count, bool focused, Rect line);
void listing_draw_row(const Listing *listing, uint32_t node, Rect line);
/* What the node's marks mean; NULL if it has none. */
const char *listing_explain(const Listing *listing, uint32_t node);
