#include "tui/screen/core/pane.h"

#include "base/text.h"
#include "tui/screen/core/explorer.h"

enum { WHEEL_ROWS = 3, WIDEST_PROSE = 110, NARROWEST_PROSE = 10 };

typedef struct {
    char *term, *text;
    Style term_style, style;
    int margin;
} Line;

static void clear_line(void *line)
{
    g_free(((Line *)line)->term);
    g_free(((Line *)line)->text);
}

void *pane_new(Screen *screen, PaneId id, size_t size, const PaneOps *ops, const char *title,
               const char *about)
{
    Pane *pane = screen->panes[id] = g_malloc0(size);
    *pane = (Pane){.ops = ops,
                   .screen = screen,
                   .id = id,
                   .about = about,
                   .lines = g_array_new(false, false, sizeof(Line)),
                   .title = g_string_new(title),
                   .subtitle = g_string_new(NULL),
                   .footer = g_string_new(NULL)};
    g_array_set_clear_func(pane->lines, clear_line);
    return pane;
}

bool pane_has_focus(const Pane *pane)
{
    return pane->screen->focus == pane->id;
}

static void draw_pending(const Question *question, Rect *line)
{
    double fraction = question_is_late(question) ? question->asked->fraction : -1;
    g_autofree char *progress =
        fraction >= 0 ? g_strdup_printf("… %d%%", (int)(100 * fraction)) : g_strdup("…");
    draw_right(cut_right(line, text_width(progress) + 2), STYLE_FAINT, " %s ", progress);
}

static void draw_scroll_bar(const Pane *pane, Style style)
{
    size_t height = (size_t)pane->list.height;
    if (height < 2 || pane->count <= height)
        return;
    size_t size = MAX(height * height / pane->count, 1);
    size_t start = (height - size) * pane->top / (pane->count - height);
    draw_fill((Rect){pane->area.x + pane->area.width - 1, pane->list.y + (int)start, 1, (int)size}, style,
              "┃");
}

/* What stands after a " · " is left out whole, where cutting it would leave half a number. */
static const char *shorten(GString *text, int room)
{
    for (const char *last; text_width(text->str) + 2 > room && (last = g_strrstr(text->str, " · "));)
        g_string_truncate(text, (size_t)(last - text->str));
    return text->str;
}

static void draw_border(const Pane *pane)
{
    bool focused = pane_has_focus(pane);
    draw_frame(pane->area, focused ? STYLE_ACCENT : STYLE_FAINT);
    draw_scroll_bar(pane, focused ? STYLE_ACCENT : STYLE_FAINT);
    Rect edges = rect_inset(pane->area, 1, 0);
    Rect top = cut_top(&edges, 1);
    if (pane->pending && !question_settled(pane->pending))
        draw_pending(pane->pending, &top);
    draw_format(&top, focused ? STYLE_CURSOR : STYLE_STRONG, " %s ", pane->title->str);
    if (pane->filter)
        draw_format(&top, STYLE_WARNING, " only %s ", pane->filter);
    cut_left(&top, 1);
    if (pane->subtitle->len)
        draw_format(&top, STYLE_PLAIN, " %s ", shorten(pane->subtitle, top.width));
    const char *footer = shorten(pane->footer, edges.width);
    if (*footer)
        draw_right(cut_bottom(&edges, 1), STYLE_FAINT, " %s ", footer);
}

void pane_draw(Pane *pane)
{
    g_string_truncate(pane->subtitle, 0);
    g_string_truncate(pane->footer, 0);
    pane->list = (Rect){0};
    pane->pending = NULL;
    Rect inside = rect_inset(pane->area, 2, 1);
    pane->ops->draw(pane, inside);
    if (pane->pending && pane->pending->stale && !pane->stays_lit && question_is_late(pane->pending))
        draw_restyle(inside, STYLE_FAINT);
    draw_border(pane);
}

bool pane_draw_wait(Pane *pane, const Question *question, Rect area)
{
    pane->pending = question;
    if (question->value)
        return false;
    pane->count = 0;
    g_autofree char *progress = question_is_late(question) ? work_progress(question->asked) : NULL;
    if (progress || question->error)
        draw_notice(area, STYLE_FAINT, progress ? progress : question->error);
    return true;
}

void pane_add_button(Pane *pane, Rect area, unsigned index)
{
    if (pane->ops->click)
        g_array_append_vals(pane->screen->buttons, &(Button){area, NULL, pane, index}, 1);
}

void pane_draw_no_match(const Pane *pane, Rect area)
{
    draw_notice(area, STYLE_FAINT, pane->filter_problem ? pane->filter_problem : "no match");
}

static size_t last_cursor(const Pane *pane)
{
    size_t shown = pane->scrolls_only ? (size_t)MAX(pane->list.height, 1) : 1;
    return pane->count > shown ? pane->count - shown : 0;
}

static void scroll_to_cursor(Pane *pane)
{
    size_t height = (size_t)MAX(pane->list.height, 1);
    size_t margin = height >= 7 ? 2 : (height - 1) / 2 > 0;
    pane->cursor = MIN(pane->cursor, last_cursor(pane));
    if (pane->scrolls_only)
        pane->top = pane->cursor;
    else if (pane->cursor < pane->top + margin)
        pane->top = pane->cursor - MIN(pane->cursor, margin);
    else if (pane->cursor + margin >= pane->top + height)
        pane->top = pane->cursor + margin + 1 - height;
    pane->top = MIN(pane->top, pane->count - MIN(pane->count, height));
}

void pane_draw_rows(Pane *pane, Rect area, void (*draw_row)(Pane *pane, size_t row, Rect line))
{
    pane->list = area;
    scroll_to_cursor(pane);
    for (size_t row = pane->top; row < pane->count && area.height > 0; row++) {
        Rect line = cut_top(&area, 1);
        draw_row(pane, row, line);
        if (row != pane->cursor || pane->scrolls_only)
            continue;
        draw_left((Rect){line.x - 1, line.y, 1, 1}, STYLE_ACCENT, "▸");
        if (pane_has_focus(pane) && !pane->ops->draws_cursor)
            draw_restyle(rect_inset(line, -1, 0), STYLE_CURSOR);
    }
}

void prose_begin(Pane *pane, Rect area)
{
    pane->list = area;
    pane->scrolls_only = true;
    g_array_set_size(pane->lines, 0);
}

void prose_add(Pane *pane, Style term_style, const char *term, int margin, Style style, const char *text)
{
    int width = MIN(pane->list.width, WIDEST_PROSE) - margin;
    g_autoptr(GPtrArray) wrapped = text_wrap(*text ? text : " ", MAX(width, NARROWEST_PROSE));
    for (unsigned i = 0; i < wrapped->len; i++) {
        Line line = {g_strdup(i == 0 ? term : ""), g_strdup(wrapped->pdata[i]), term_style, style, margin};
        g_array_append_val(pane->lines, line);
    }
}

static void draw_line(Pane *pane, size_t row, Rect area)
{
    const Line *line = &g_array_index(pane->lines, Line, row);
    Rect margin = cut_left(&area, line->margin);
    cut_right(&margin, 1);
    draw_left(margin, line->term_style, line->term);
    draw_left(area, line->style, line->text);
}

void prose_draw(Pane *pane)
{
    pane->count = pane->lines->len;
    pane_draw_rows(pane, pane->list, draw_line);
}

Match prose_match(Pane *pane, size_t row, const char *folded)
{
    const Line *line = &g_array_index(pane->lines, Line, row);
    return MIN(match_text(line->term, folded), match_text(line->text, folded));
}

void pane_move_to(Pane *pane, size_t row)
{
    pane->cursor = MIN(row, last_cursor(pane));
    if (pane->count > 0 && pane->ops->moved)
        pane->ops->moved(pane);
}

static void move_by(Pane *pane, long rows)
{
    size_t row = MIN((size_t)MAX((long)pane->cursor + rows, 0), last_cursor(pane));
    if (row != pane->cursor)
        pane_move_to(pane, row);
}

void pane_act(Pane *pane, OwAction action)
{
    long page = MAX(pane->list.height - 1, 1);
    long all = (long)pane->count + 1;
    const long moves[] = {[OW_DO_UP] = -1,          [OW_DO_DOWN] = 1,     [OW_DO_PAGE_UP] = -page,
                          [OW_DO_PAGE_DOWN] = page, [OW_DO_FIRST] = -all, [OW_DO_LAST] = all};
    if (action < G_N_ELEMENTS(moves) && moves[action] != 0)
        move_by(pane, moves[action]);
    else if (pane->ops->act)
        pane->ops->act(pane, action);
}

void pane_point(Pane *pane, const Event *event)
{
    if (pane->ops->point && pane->ops->point(pane, event))
        return;
    size_t row = pane->top + (size_t)(event->y - pane->list.y);
    if (event->kind == EVENT_WHEEL)
        move_by(pane, event->turn * WHEEL_ROWS);
    else if (!pane->scrolls_only && rect_holds(pane->list, event->x, event->y) && row < pane->count)
        pane_move_to(pane, row);
}

void pane_set_filter(Pane *pane, const char *text)
{
    g_free(pane->filter);
    pane->filter = text && *text ? g_strdup(text) : NULL;
    pane->ops->filtered(pane);
}

void pane_keep_new(Pane *pane, const OwTable *table)
{
    static const char *const marks[][2] = {
        {"known", "known"}, {"flags", "flagged"}, {"cancer_gene", "cancer_gene"}};
    g_autoptr(GString) filter = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (ow_table_find_column(table, marks[i][0]) >= 0)
            g_string_append_printf(filter, "%snot %s", filter->len ? ", " : "", marks[i][1]);
    if (filter->len == 0)
        screen_say(pane->screen, STYLE_PLAIN,
                   "this table does not say which genes are known; load a list of cancer genes");
    else
        pane_set_filter(pane, g_strcmp0(pane->filter, filter->str) == 0 ? NULL : filter->str);
}

bool pane_search(Pane *pane, const char *text, size_t from, int direction)
{
    g_autofree char *folded = ow_fold(text);
    /* While it is typed, a whole name wins over a longer one that ranks higher: ATR is not ATRX. */
    Match enough = direction == 0 ? MATCH_WHOLE : MATCH_INSIDE;
    Match best = MATCH_NONE;
    size_t found = 0;
    for (size_t step = 0; pane->ops->match && step < pane->count && best > enough; step++) {
        size_t row = (direction < 0 ? from + pane->count - step : from + step) % pane->count;
        Match match = pane->ops->match(pane, row, folded);
        if (match < best) {
            best = match;
            found = row;
        }
    }
    if (best != MATCH_NONE)
        pane_move_to(pane, found);
    return best != MATCH_NONE;
}
