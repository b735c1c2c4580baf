#include "io/write/table_writer.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "io/write/output.h"

static const char *const endings[OW_TABLE_FORMATS] = {".tsv", ".csv", ".json"};

bool ow_table_format_named(const char *name, OwTableFormat *format)
{
    for (OwTableFormat known = 0; known < OW_TABLE_FORMATS; known++) {
        if (g_ascii_strcasecmp(name, endings[known] + 1) == 0) {
            *format = known;
            return true;
        }
    }
    return false;
}

bool ow_table_format_of(const char *path, OwTableFormat *format, GError **error)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *ending = strrchr(name, '.');
    *format = OW_TSV;
    if (!ending || ow_path_ends_in(name, ".txt") || ow_table_format_named(ending + 1, format))
        return true;
    return ow_fail(error, "%s: a table cannot be written as %s; end the name in .tsv, .csv or .json", name,
                   ending);
}

static bool is_plain(const char *text)
{
    while (g_ascii_isprint(*text))
        text++;
    return *text == '\0';
}

static bool acts_as_formula(const char *text)
{
    double number = 0;
    text += strspn(text, " ");
    return text[0] && strchr("=+-@", text[0]) && text[1] && !ow_parse_number(text, &number);
}

static void write_delimited_text(FILE *stream, const char *text, char separator)
{
    g_autofree char *cleaned = is_plain(text) ? NULL : ow_printable(text);
    text = cleaned ? cleaned : text;
    bool quoted = strchr(text, '"') || (separator == ',' && strpbrk(text, ",;"));
    if (quoted)
        putc_unlocked('"', stream);
    if (acts_as_formula(text))
        putc_unlocked('\'', stream);
    for (; *text; text++) {
        if (*text == '"')
            putc_unlocked('"', stream);
        putc_unlocked(*text, stream);
    }
    if (quoted)
        putc_unlocked('"', stream);
}

static void write_delimited(FILE *stream, const OwTable *table, char separator, bool header)
{
    size_t columns = ow_table_columns(table);
    for (size_t column = 0; header && column < columns; column++) {
        write_delimited_text(stream, ow_table_column(table, column)->name, separator);
        putc_unlocked(column + 1 < columns ? separator : '\n', stream);
    }
    for (size_t row = 0, rows = ow_table_rows(table); row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            char buffer[OW_CELL_SIZE];
            const char *text = ow_table_text(table, row, column, buffer);
            if (ow_table_column(table, column)->type == OW_TEXT)
                write_delimited_text(stream, text, separator);
            else
                fputs_unlocked(text, stream);
            putc_unlocked(column + 1 < columns ? separator : '\n', stream);
        }
    }
}

static void write_json_text(FILE *stream, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_t *value = json_string(valid);
    json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    json_decref(value);
}

static void write_json_row(FILE *stream, const OwTable *table, size_t row)
{
    for (size_t column = 0; column < ow_table_columns(table); column++) {
        fputs(column == 0 ? "{" : ", ", stream);
        write_json_text(stream, ow_table_column(table, column)->name);
        fputs(": ", stream);
        char buffer[OW_CELL_SIZE];
        const char *text = ow_table_text(table, row, column, buffer);
        if (ow_table_column(table, column)->type == OW_TEXT)
            write_json_text(stream, text);
        else
            fputs(isfinite(ow_table_number(table, row, column)) ? text : "null", stream);
    }
    fputs("}", stream);
}

void ow_write_table_part(FILE *stream, const OwTable *part, OwTableFormat format, bool first, bool last)
{
    if (format != OW_JSON) {
        flockfile(stream);
        write_delimited(stream, part, format == OW_CSV ? ',' : '\t', first);
        funlockfile(stream);
        return;
    }
    fputs(first ? "[" : "", stream);
    for (size_t row = 0; row < ow_table_rows(part); row++) {
        fputs(first && row == 0 ? "\n" : ",\n", stream);
        write_json_row(stream, part, row);
    }
    fputs(last ? "\n]\n" : "", stream);
}

void ow_write_table(FILE *stream, const OwTable *table, OwTableFormat format)
{
    ow_write_table_part(stream, table, format, true, true);
}

typedef struct {
    const OwTable *table;
    OwTableFormat format;
} Saving;

static bool put_table(FILE *stream, void *context, G_GNUC_UNUSED GError **error)
{
    const Saving *saving = context;
    ow_write_table(stream, saving->table, saving->format);
    return true;
}

bool ow_save_table(const char *path, const OwTable *table, GError **error)
{
    Saving saving = {.table = table};
    return ow_table_format_of(path, &saving.format, error) && ow_write_file(path, put_table, &saving, error);
}
