#include "tui/aligned.h"

#include "base/text.h"

/* A longer cell is shown whole, but pushes aside only its own row. */
enum { WIDEST_COLUMN = 60 };

struct OwAligned {
    OwTable *table;
    size_t *widths;
};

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

/* Line 0 is the header. */
static char *cell_text(const OwTable *table, size_t line, size_t column)
{
    char buffer[OW_CELL_SIZE];
    return ow_printable(line == 0 ? ow_table_column(table, column)->name
                                  : ow_table_text(table, line - 1, column, buffer));
}

OwAligned *ow_aligned_new(OwTable *table)
{
    OwAligned *aligned = g_new(OwAligned, 1);
    aligned->table = ow_table_ref(table);
    aligned->widths = g_new0(size_t, ow_table_columns(table));
    for (size_t line = 0; line <= ow_table_rows(table); line++) {
        for (size_t column = 0; column < ow_table_columns(table); column++) {
            g_autofree char *text = cell_text(table, line, column);
            size_t width = ow_text_width(text);
            aligned->widths[column] = MAX(aligned->widths[column], MIN(width, WIDEST_COLUMN));
        }
    }
    return aligned;
}

void ow_aligned_free(OwAligned *aligned)
{
    ow_table_unref(aligned->table);
    g_free(aligned->widths);
    g_free(aligned);
}

static char *lay_out(const OwAligned *aligned, size_t line)
{
    GString *laid = g_string_new(NULL);
    for (size_t column = 0; column < ow_table_columns(aligned->table); column++) {
        g_autofree char *text = cell_text(aligned->table, line, column);
        size_t width = ow_text_width(text);
        int padding = width < aligned->widths[column] ? (int)(aligned->widths[column] - width) : 0;
        int before = ow_table_column(aligned->table, column)->type == OW_TEXT ? 0 : padding;
        g_string_append_printf(laid, "%*s%s%*s  ", before, "", text, padding - before, "");
    }
    return g_strchomp(g_string_free(laid, false));
}

char *ow_aligned_header(const OwAligned *aligned)
{
    return lay_out(aligned, 0);
}

char *ow_aligned_row(const OwAligned *aligned, size_t row)
{
    return lay_out(aligned, row + 1);
}
