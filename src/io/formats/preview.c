#include "io/formats/preview.h"

#include "io/formats/columns.h"
#include "io/formats/doubts.h"

enum { ROWS_SHOWN = 5, MOST_COLUMNS = 1000 };

void ow_preview_free(OwPreview *preview)
{
    g_strfreev(preview->headings);
    g_ptr_array_unref(preview->rows);
    g_free(preview);
}

static bool read_top(OwStream *stream, void *context, GError **error)
{
    OwPreview *preview = context;
    g_auto(OwSheet) sheet = {0};
    if (preview->headings)
        return true;
    if (!ow_sheet_open(&sheet, stream, '\0', error))
        return false;
    ow_first_row_is_header(&sheet);
    if (!ow_sheet_top(&sheet))
        return true;
    size_t count = MIN(ow_sheet_top(&sheet)->count, MOST_COLUMNS);
    preview->headings = g_new0(char *, count + 1);
    for (size_t place = 0; place < count; place++)
        preview->headings[place] = ow_column_name(&sheet, place);
    const OwRow *row = NULL;
    for (unsigned i = 0; i < ROWS_SHOWN && (row = ow_sheet_sample(&sheet, i)); i++) {
        GStrv cells = g_new0(char *, count + 1);
        for (size_t place = 0; place < count; place++)
            cells[place] = g_strdup(ow_row_cell(row, place).text);
        g_ptr_array_add(preview->rows, cells);
    }
    return true;
}

OwPreview *ow_preview(const char *path, OwJob *job, GError **error)
{
    g_autoptr(OwPreview) preview = g_new0(OwPreview, 1);
    preview->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    if (!ow_unpack(path, read_top, preview, NULL, job, error))
        return NULL;
    if (!preview->headings)
        return ow_fail_null(error, "%s: the file has no rows", path);
    return g_steal_pointer(&preview);
}

char *ow_refused_path(const char *message)
{
    for (const char *start = strchr(message, '/'); start; start = strstr(start, " /")) {
        start += *start == ' ';
        for (const char *colon = strchr(start, ':'); colon; colon = strchr(colon + 1, ':')) {
            g_autofree char *path = g_strndup(start, (size_t)(colon - start));
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
                return g_steal_pointer(&path);
        }
    }
    return NULL;
}
