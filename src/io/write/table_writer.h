/* Tables as TSV, CSV and JSON. Text stays text: no cell acts as a formula or a terminal command. */
#pragma once

#include <stdio.h>

#include "base/table.h"

typedef enum { OW_TSV, OW_CSV, OW_JSON, OW_TABLE_FORMATS } OwTableFormat;

/* From "tsv", "csv" or "json". */
bool ow_table_format_named(const char *name, OwTableFormat *format);
/* From a file's ending; fails if that is not a table's. */
bool ow_table_format_of(const char *path, OwTableFormat *format, GError **error);

/* The caller checks the stream for errors. */
void ow_write_table(FILE *stream, const OwTable *table, OwTableFormat format);
/* A table too large to hold is written in parts with the same columns, none of them empty. */
void ow_write_table_part(FILE *stream, const OwTable *part, OwTableFormat format, bool first, bool last);
bool ow_save_table(const char *path, const OwTable *table, GError **error);
