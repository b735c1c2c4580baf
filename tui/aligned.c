#include "tui/aligned.h"

#include <math.h>

#include "base/text.h"

/* A text that is cut to less says little. */
enum { LEAST_TEXT = 16 };
/* In a table that stays whole, a longer cell pushes aside only its own row. */
enum { WIDEST_WHOLE_COLUMN = 60 };

size_t ow_text_width(const char *text)
{
    size_t width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character < 0x80)
            width++;
        else if (!g_unichar_iszerowidth(character))
            width += g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

static bool is_text(const OwTable *table, size_t column)
{
    return ow_table_column(table, column)->type == OW_TEXT;
}

const char *ow_rounded_text(const OwTable *table, size_t row, size_t column, char *buffer)
{
    const OwColumn *described = ow_table_column(table, column);
    double number = is_text(table, column) ? NAN : ow_table_number(table, row, column);
    if (described->type == OW_INTEGER || isnan(number))
        return ow_table_text(table, row, column, buffer);
    const char *name = described->name;
    const char *format = described->type == OW_FIGURE ? "%.3f" : "%#.3g";
    if ((name[0] == 'p' || name[0] == 'q') && (name[1] == '\0' || name[1] == '_'))
        format = number > 0 && number < 0.001 ? "%.0e" : "%#.2g";
    else if (fabs(number) >= 1e7)
        format = "%.2e";
    else if (fabs(number) >= 99.95)
        format = "%.0f";
    else if (described->type == OW_SCORE && number == round(100 * number) / 100)
        format = "%g"; /* a count or a setting, which is exact */
    return g_ascii_formatd(buffer, OW_CELL_SIZE, format, number);
}

OwShownColumn ow_shown_column(const OwTable *table, size_t index)
{
    static const char *const minor[] = {"degree", "support", "q_no_network", "p_rest", "size",
                                        "folded", "hold",    "cases",        "path",   NULL};
    const char *name = ow_table_column(table, index)->name;
    size_t first_text = 0;
    while (first_text < index && !is_text(table, first_text))
        first_text++;
    bool names_row = first_text == index && is_text(table, index);
    /* A p must not show without its q. */
    bool is_raw_p = g_str_equal(name, "p") && ow_table_find_column(table, "q") >= 0;
    return (OwShownColumn){.index = index,
                           .name = name,
                           .is_text = is_text(table, index),
                           .kept = names_row || g_str_equal(name, "q"),
                           .minor = is_raw_p || g_strv_contains(minor, name)};
}

/* What the columns take if no text is longer than this. */
static int total_width(const OwShownColumn *columns, size_t count, int longest_text)
{
    int total = -OW_COLUMN_GAP;
    for (const OwShownColumn *column = columns; column < columns + count; column++)
        if (column->width > 0)
            total += (column->is_text ? MIN(column->width, longest_text) : column->width) + OW_COLUMN_GAP;
    return total;
}

unsigned ow_fit_columns(OwShownColumn *columns, size_t count, size_t cursor, int room)
{
    for (size_t i = 0; i < count; i++)
        columns[i].width = columns[i].natural;
    unsigned left_out = 0;
    for (int any = 0; any <= 1; any++) {
        int longest = any ? MAX(LEAST_TEXT, room / 4) : LEAST_TEXT;
        for (size_t turn = 0; turn < count && total_width(columns, count, longest) > room; turn++) {
            size_t i = turn + cursor + 1 < count ? count - 1 - turn : turn + cursor + 1 - count;
            if (columns[i].width > 0 && !columns[i].kept && i != cursor && (any || columns[i].minor)) {
                columns[i].width = 0;
                left_out++;
            }
        }
    }
    int longest = MAX(room, 1);
    while (longest > 1 && total_width(columns, count, longest) > room)
        longest--;
    for (size_t i = 0; i < count; i++)
        columns[i].width = columns[i].is_text ? MIN(columns[i].width, longest) : columns[i].width;
    return left_out;
}

/* Line 0 is the header. */
static char *cell_text(const OwTable *table, size_t line, size_t column, bool rounds)
{
    char buffer[OW_CELL_SIZE];
    return ow_printable(line == 0
                            ? ow_table_column(table, column)->name
                            : (rounds ? ow_rounded_text : ow_table_text)(table, line - 1, column, buffer));
}

/* Ends the text in dots if it is too wide. */
static void shorten(GString *text, int width)
{
    static const char dots[] = "...";
    if ((int)ow_text_width(text->str) <= width)
        return;
    g_string_truncate(
        text,
        (size_t)(g_utf8_offset_to_pointer(text->str, MIN(width, g_utf8_strlen(text->str, -1))) - text->str));
    while (text->len > 0 && (int)(ow_text_width(text->str) + strlen(dots)) > width)
        g_string_truncate(text, (size_t)(g_utf8_prev_char(text->str + text->len) - text->str));
    g_string_append(text, dots);
}

static void print_line(FILE *stream, const OwTable *table, const OwShownColumn *columns, size_t line,
                       bool fits)
{
    g_autoptr(GString) laid = g_string_new(NULL);
    for (const OwShownColumn *column = columns; column < columns + ow_table_columns(table); column++) {
        if (column->width == 0)
            continue;
        g_autofree char *whole = cell_text(table, line, column->index, fits);
        g_autoptr(GString) text = g_string_new(whole);
        if (fits)
            shorten(text, column->width);
        int padding = MAX(column->width - (int)ow_text_width(text->str), 0);
        int before = column->is_text ? 0 : padding;
        g_string_append_printf(laid, "%*s%s%*s", before, "", text->str, padding - before + OW_COLUMN_GAP, "");
    }
    (void)fprintf(stream, "%s\n", g_strchomp(laid->str));
}

char *ow_print_aligned(FILE *stream, const OwTable *table, int width, const OwJob *job)
{
    size_t count = ow_table_columns(table);
    g_autofree OwShownColumn *columns = g_new0(OwShownColumn, count);
    for (size_t i = 0; i < count; i++) {
        columns[i] = ow_shown_column(table, i);
        for (size_t line = 0; line <= ow_table_rows(table); line++) {
            g_autofree char *text = cell_text(table, line, i, width > 0);
            columns[i].natural = MAX(columns[i].natural, (int)ow_text_width(text));
        }
        columns[i].width = MIN(columns[i].natural, WIDEST_WHOLE_COLUMN);
    }
    if (width > 0)
        ow_fit_columns(columns, count, 0, width);
    for (size_t line = 0; line <= ow_table_rows(table) && !ow_job_cancelled(job) && !ferror(stream); line++)
        print_line(stream, table, columns, line, width > 0);
    GString *lost = g_string_new(NULL);
    for (size_t i = 0; width > 0 && i < count; i++)
        if (columns[i].width < columns[i].natural)
            g_string_append_printf(lost, "%s%s", lost->len ? ", " : "", columns[i].name);
    return g_string_free(lost, lost->len == 0);
}
