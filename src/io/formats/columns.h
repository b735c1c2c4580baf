/* The columns that `load` is told of: sample=, gene=, class=, patient=, from=, to=, weight= and where=. */
#pragma once

#include "io/formats/format.h"

enum { OW_MOST_NAMED = 64 };

/* `options` may be NULL. */
bool ow_options_name_columns(GHashTable *options);
/* Makes the row that has all the named columns the header. In a folder or archive, a file without them is
 * read as if none were named; a file that was itself named is refused. */
bool ow_find_named_columns(OwReading *reading, GError **error);
/* Whether the options say what the table is, which overrules any known layout. */
bool ow_reading_is_described(const OwReading *reading);
/* The places (up to OW_MOST_NAMED) of the columns that an option names; returns how many. */
size_t ow_named_columns(OwReading *reading, const char *option, size_t *places);
/* The column that the option names, or else `usual`. It is OW_ABSENT after OPTION=none. */
size_t ow_named_column(OwReading *reading, const char *option, size_t usual);
bool ow_reading_names(const OwReading *reading, const char *option);
/* Fails if the file's format had no use for one of the options. */
bool ow_check_named_columns_used(const OwReading *reading, GError **error);
bool ow_fail_lacking_column(const OwRow *header, const char *column, GError **error);

/* The heading, or without one the column's number: what a user would write to name it. */
char *ow_column_name(const OwSheet *sheet, size_t place);
/* KEY=VALUE as it must be typed. */
char *ow_option_text(const char *key, const char *value);

/* Whether the row meets where=. */
bool ow_row_is_wanted(const OwReading *reading, const OwRow *row, bool *wanted, GError **error);
