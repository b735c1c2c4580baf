#include "tui/screen/widgets/draw.h"

#include <curses.h>
#include <math.h>
#include <wchar.h>

#include "base/text.h"

enum { BRAILLE = 0x2800, BRAILLE_END = 0x2900, NO_COLOR = -1 };

Rect cut_top(Rect *rect, int size)
{
    Rect part = {rect->x, rect->y, rect->width, CLAMP(size, 0, rect->height)};
    rect->y += part.height;
    rect->height -= part.height;
    return part;
}

Rect cut_bottom(Rect *rect, int size)
{
    int height = CLAMP(size, 0, rect->height);
    rect->height -= height;
    return (Rect){rect->x, rect->y + rect->height, rect->width, height};
}

Rect cut_left(Rect *rect, int size)
{
    Rect part = {rect->x, rect->y, CLAMP(size, 0, rect->width), rect->height};
    rect->x += part.width;
    rect->width -= part.width;
    return part;
}

Rect cut_right(Rect *rect, int size)
{
    int width = CLAMP(size, 0, rect->width);
    rect->width -= width;
    return (Rect){rect->x + rect->width, rect->y, width, rect->height};
}

Rect rect_inset(Rect rect, int columns, int rows)
{
    return (Rect){rect.x + columns, rect.y + rows, MAX(rect.width - 2 * columns, 0),
                  MAX(rect.height - 2 * rows, 0)};
}

bool rect_holds(Rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/* The 256-color shades are mid-tones, which can be read on white and on black. Nothing is told by color
 * alone, and no two meanings differ as red and green do. */
static const struct {
    short rich, rich_ground, basic;
    attr_t always, without_shades;
} looks[STYLE_COUNT] = {
    [STYLE_PLAIN] = {NO_COLOR, NO_COLOR, NO_COLOR, A_NORMAL, A_NORMAL},
    [STYLE_STRONG] = {NO_COLOR, NO_COLOR, NO_COLOR, A_BOLD, A_NORMAL},
    [STYLE_FAINT] = {244, NO_COLOR, NO_COLOR, A_NORMAL, A_DIM},
    [STYLE_ACCENT] = {32, NO_COLOR, COLOR_CYAN, A_NORMAL, A_NORMAL},
    [STYLE_HEADING] = {32, NO_COLOR, COLOR_CYAN, A_BOLD, A_NORMAL},
    [STYLE_SEED] = {166, NO_COLOR, COLOR_RED, A_NORMAL, A_NORMAL},
    [STYLE_MARK] = {134, NO_COLOR, COLOR_MAGENTA, A_NORMAL, A_NORMAL},
    [STYLE_GOOD] = {30, NO_COLOR, COLOR_CYAN, A_NORMAL, A_NORMAL},
    [STYLE_GREEN] = {71, NO_COLOR, COLOR_GREEN, A_NORMAL, A_NORMAL},
    [STYLE_OCHRE] = {178, NO_COLOR, COLOR_YELLOW, A_NORMAL, A_NORMAL},
    [STYLE_WARNING] = {166, NO_COLOR, COLOR_RED, A_BOLD, A_NORMAL},
    [STYLE_CURSOR] = {231, 25, NO_COLOR, A_BOLD, A_REVERSE},
    [STYLE_COLUMN] = {32, NO_COLOR, COLOR_CYAN, A_BOLD | A_UNDERLINE, A_NORMAL},
};

static bool colored, shaded;

void draw_start(void)
{
    const char *no_color = g_getenv("NO_COLOR");
    colored = !(no_color && *no_color) && has_colors() && start_color() == OK && use_default_colors() == OK;
    shaded = colored && COLORS >= 256;
    for (int style = 0; colored && style < STYLE_COUNT; style++) {
        if (shaded)
            init_pair((short)(style + 1), looks[style].rich, looks[style].rich_ground);
        else
            init_pair((short)(style + 1), looks[style].basic, NO_COLOR);
    }
}

bool draw_has_color(void)
{
    return colored;
}

static attr_t attributes_of(Style style)
{
    return looks[style].always | (shaded ? A_NORMAL : looks[style].without_shades);
}

static short pair_of(Style style)
{
    return (short)(colored && style != STYLE_PLAIN ? style + 1 : 0);
}

Rect draw_begin(void)
{
    erase();
    return (Rect){0, 0, COLS, LINES};
}

static wchar_t ascii_for(wchar_t character)
{
    static const wchar_t fancy[] = L"─│╭╮╰╯┃━┊█▇▆▅▄▃▂▁░▒▓▲▼▸◆●○■△□★✓…·–≈←→↑↓αβγδσηλτ›×±";
    static const char plain[] = "-|++++#=|####___.-+%^v>@*o#^%*x~--~<>^vabgdselt>x~";
    G_STATIC_ASSERT(G_N_ELEMENTS(fancy) == sizeof plain);
    if (character >= BRAILLE && character < BRAILLE_END) {
        bool upper = character & 0x1b;
        bool lower = character & 0xe4;
        return " .':"[2 * upper + lower];
    }
    const wchar_t *found = wcschr(fancy, character);
    return found ? plain[found - fancy] : '?';
}

static wchar_t showable(const char *at)
{
    wchar_t character = (wchar_t)g_utf8_get_char(at);
    return wcwidth(character) >= 0 ? character : ascii_for(character);
}

int text_width(const char *text)
{
    int plain = 0;
    while (g_ascii_isprint(text[plain]))
        plain++;
    if (text[plain] == '\0')
        return plain;
    g_autofree char *printable = ow_printable(text);
    int width = 0;
    for (const char *at = printable; *at; at = g_utf8_next_char(at))
        width += wcwidth(showable(at));
    return width;
}

/* Where a line that starts at `text` has to end: at a space, or after a comma, if there is one. */
static const char *line_end(const char *text, int width)
{
    const char *space = NULL;
    for (const char *at = text + strspn(text, " "); *at; at = g_utf8_next_char(at)) {
        space = *at == ' ' || (at > text && at[-1] == ',') ? at : space;
        width -= wcwidth(showable(at));
        if (width < 0 && at > text)
            return space ? space : at;
    }
    return text + strlen(text);
}

GPtrArray *text_wrap(const char *text, int width)
{
    GPtrArray *wrapped = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        g_autofree char *printable = ow_printable(*paragraph);
        int indent = MIN((int)strspn(printable, " "), width / 2);
        const char *at = printable;
        do {
            at += strspn(at, " ");
            const char *end = line_end(at, width - indent);
            g_ptr_array_add(wrapped, g_strdup_printf("%*s%.*s", indent, "", (int)(end - at), at));
            at = end;
        } while (*at);
    }
    return wrapped;
}

static void put(Rect *line, wchar_t character)
{
    addnwstr(&character, 1);
    cut_left(line, wcwidth(character));
}

void draw_text(Rect *line, Style style, const char *text)
{
    if (line->height <= 0 || line->width <= 0)
        return;
    g_autofree char *printable = ow_printable(text);
    bool fits = (int)strlen(printable) <= line->width || text_width(printable) <= line->width;
    attr_set(attributes_of(style), pair_of(style), NULL);
    move(line->y, line->x);
    for (const char *at = printable; *at; at = g_utf8_next_char(at)) {
        wchar_t character = showable(at);
        if (!fits && wcwidth(character) >= line->width) {
            put(line, showable("…"));
            cut_left(line, line->width);
            return;
        }
        put(line, character);
    }
}

void draw_format(Rect *line, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    draw_text(line, style, text);
}

void draw_left(Rect cell, Style style, const char *text)
{
    draw_text(&cell, style, text);
}

void draw_right(Rect cell, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    draw_left(cut_right(&cell, text_width(text)), style, text);
}

void draw_fill(Rect area, Style style, const char *glyph)
{
    cchar_t cell;
    setcchar(&cell, (wchar_t[]){showable(glyph), 0}, attributes_of(style), pair_of(style), NULL);
    attr_set(A_NORMAL, 0, NULL);
    for (int row = 0; row < area.height && area.width > 0; row++)
        mvhline_set(area.y + row, area.x, &cell, area.width);
}

void draw_bar(Rect cell, Style style, double share)
{
    int halves = share > 0 ? (int)lround(MIN(share, 1) * cell.width * 2) : 0;
    draw_fill(cut_left(&cell, halves / 2), style, "━");
    if (halves % 2 && wcwidth(L'╸') > 0)
        draw_left(cell, style, "╸");
}

void draw_frame(Rect area, Style style)
{
    Rect top = cut_top(&area, 1);
    Rect bottom = cut_bottom(&area, 1);
    draw_fill(cut_left(&area, 1), style, "│");
    draw_fill(cut_right(&area, 1), style, "│");
    draw_fill(cut_left(&top, 1), style, "╭");
    draw_fill(cut_right(&top, 1), style, "╮");
    draw_fill(cut_left(&bottom, 1), style, "╰");
    draw_fill(cut_right(&bottom, 1), style, "╯");
    draw_fill(top, style, "─");
    draw_fill(bottom, style, "─");
}

void draw_restyle(Rect area, Style style)
{
    for (int row = 0; row < area.height && area.width > 0; row++)
        mvchgat(area.y + row, area.x, area.width, attributes_of(style), pair_of(style), NULL);
}

void draw_paragraph(Rect *area, Style style, const char *text)
{
    g_autoptr(GPtrArray) wrapped = text_wrap(text, area->width);
    for (unsigned i = 0; i < wrapped->len && area->height > 0; i++) {
        Rect line = cut_top(area, 1);
        draw_text(&line, style, wrapped->pdata[i]);
        if (area->height == 0 && i + 1 < wrapped->len)
            draw_text(&line, style, "…");
    }
}

int paragraph_height(const char *text, int width)
{
    g_autoptr(GPtrArray) wrapped = text_wrap(text, width);
    return (int)wrapped->len;
}

void draw_footnote(Rect *area, int most_rows, Style style, const char *text)
{
    if (!text)
        return;
    Rect rows = cut_bottom(area, MIN(paragraph_height(text, area->width), most_rows));
    draw_paragraph(&rows, style, text);
}

void draw_notice(Rect area, Style style, const char *text)
{
    g_autoptr(GPtrArray) wrapped = text_wrap(text, MIN(area.width, 64));
    cut_top(&area, (area.height - (int)wrapped->len) / 2);
    for (unsigned i = 0; i < wrapped->len; i++) {
        Rect line = cut_top(&area, 1);
        cut_left(&line, (line.width - text_width(wrapped->pdata[i])) / 2);
        draw_left(line, style, wrapped->pdata[i]);
    }
}
