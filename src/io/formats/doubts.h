/* Signs that a table does not say what it seems to. Each ends in a refusal that shows how to settle it. */
#pragma once

#include "io/formats/format.h"

/* How much a row says by the columns that are used. */
typedef enum { OW_ROWS_HAVE_CLASSES, OW_ROWS_ARE_LINKS, OW_ROWS_MAY_BE_UNALTERED } OwRowEvidence;

/* Reports the columns that are not among `used`, the first two, the site or the patient, and watches them in
 * case one says which rows hold. Fails if one seems to measure every gene, altered or not. */
bool ow_attend_to_unused_columns(OwReading *reading, const size_t *used, size_t used_count,
                                 OwRowEvidence evidence, GError **error);
void ow_watch_row(OwReading *reading, const OwRow *row);
bool ow_check_watched_columns(const OwReading *reading, GError **error);

/* Whether it is a human gene's symbol, in any case, or a gene's id. A bare number or a name as short as P1 is
 * not: it may be anything. */
bool ow_names_a_gene(const char *name);
/* Also true of what only looks like a symbol, as a mouse's Trp53 and made-up names do. */
bool ow_may_be_symbol(const char *name);
/* Or like an Entrez id. */
bool ow_may_be_gene(const char *name);
/* Fails if the genes or samples that were read look like something else. */
bool ow_check_names(const OwReading *reading, GError **error);

/* The layer that the first names of a column belong to, by their form or because loaded files have them;
 * NULL if neither tells. */
const char *ow_layer_of_column(const OwReading *reading, size_t place);
/* Whether the first column is R's or pandas's row names, and those are samples. */
bool ow_rows_are_named_by_samples(OwReading *reading);
/* Whether the first rows' names all head columns, in any order. */
bool ow_rows_are_named_as_columns(const OwSheet *sheet);
/* Whether a table's first row names its columns, for a layout that is not known. */
bool ow_first_row_is_header(OwSheet *sheet);
