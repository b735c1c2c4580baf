/* Signs that a table does not say what it seems to. Each ends in a refusal that shows how to settle it. */
#pragma once

#include "io/formats/format.h"

/* Keeps an eye on columns that the format does not use, in case one says which rows hold. With
 * `plain_words`, any column of yes and no is suspect; without, it also needs a heading such as "somatic". */
void ow_watch_column(OwReading *reading, size_t place, bool plain_words);
void ow_watch_row(OwReading *reading, const OwRow *row);
bool ow_check_watched_columns(const OwReading *reading, GError **error);

/* For an unused column of a cohort: fails if it seems to measure every gene, altered or not. */
bool ow_check_not_measurement(const OwReading *reading, size_t place, GError **error);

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
/* Whether a table's first row names its columns, for a layout that is not known. */
bool ow_first_row_is_header(OwSheet *sheet);
