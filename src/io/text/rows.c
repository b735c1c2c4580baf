#include "io/text/rows.h"

#include "io/text/sheet.h"

typedef struct {
    const char *const *columns; /* NULL if there is no header */
    OwRowVisitor visit;
    void *context;
} Request;

static bool find_header(OwSheet *sheet, const char *const *columns, size_t *places, GError **error)
{
    for (unsigned i = 0; i < sheet->head->len; i++) {
        if (ow_header_match(ow_sheet_head(sheet, i), columns, places)) {
            ow_sheet_set_header(sheet, i);
            sheet->row.places = places;
            return true;
        }
    }
    g_autofree char *names = g_strjoinv(", ", (char **)columns);
    return ow_fail(error, "%s: no header with the columns %s", sheet->row.file, names);
}

static bool visit_rows(OwStream *stream, void *context, GError **error)
{
    const Request *request = context;
    const char *const *columns = request->columns;
    g_autofree size_t *places = columns ? g_new(size_t, g_strv_length((char **)columns)) : NULL;
    g_auto(OwSheet) sheet = {0};
    if (!ow_sheet_open(&sheet, stream, columns ? '\0' : '\t', error) ||
        (columns && !find_header(&sheet, columns, places, error)))
        return false;
    for (const OwRow *row = NULL; (row = ow_sheet_next(&sheet));)
        if (!request->visit(row, request->context, error))
            return false;
    return ow_lines_check(&sheet.lines, error);
}

bool ow_read_columns(const char *path, const char *const *columns, OwRowVisitor visit, void *context,
                     OwJob *job, GError **error)
{
    return ow_unpack(path, visit_rows, &(Request){columns, visit, context}, NULL, job, error);
}
