/* Searching, filtering and sorting the rows of a table. */
#pragma once

#include "base/table.h"

typedef enum { MATCH_WHOLE, MATCH_START, MATCH_INSIDE, MATCH_NONE } Match;

/* In any letter case. `folded` is from ow_fold. */
Match match_text(const char *text, const char *folded);
/* The best of its cells of text. */
Match match_row(const OwTable *table, size_t row, const char *folded);

/* The rows (uint32_t) that meet every condition of a filter, which may be NULL. Conditions stand between
 * spaces or commas, and each may follow "not". Quotes keep a value with such signs whole.
 *     q<0.1    z>=3    class=missense    flags!=hub    a column against a value
 *     known                                            a column's name: the cell is filled, and is not "no"
 *     brca                                             any other word: some cell of text holds it
 * A condition that cannot be read lets no row through, and `problem` (optional) says why. */
GArray *filter_rows(const OwTable *table, const char *filter, char **problem);
/* Stable, with empty cells last. */
void sort_rows(const OwTable *table, GArray *rows, size_t column, bool descending);
OwTable *table_of_rows(const OwTable *table, const GArray *rows);
