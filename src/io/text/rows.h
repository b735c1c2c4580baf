/* The one row reader: separators, quotes, titles, empty rows and padding are dealt with here. */
#pragma once

#include "base/job.h"

typedef struct OwRow OwRow;
typedef bool (*OwRowVisitor)(const OwRow *row, void *context, GError **error);

/* Visits each row of a table that has the named columns (NULL-terminated), in any order and letter
 * case. The visitor addresses them by their index in `columns`. Without `columns`, the file is
 * tab-separated and has no header, and its columns count from 0. */
bool ow_read_columns(const char *path, const char *const *columns, OwRowVisitor visit, void *context,
                     OwJob *job, GError **error);

/* "" for a missing cell. Valid until the visitor returns. */
const char *ow_row_text(const OwRow *row, unsigned column);
bool ow_row_number(const OwRow *row, unsigned column, double *number, GError **error);
/* Fails with "FILE:LINE: ...". */
bool ow_row_fail(const OwRow *row, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
