#include "tui/screen/panes/table_pane.h"

enum { MEASURED_ROWS = 2000, GAP = 2, LEAST_TEXT = 14, SHARE_BAR = 5, MOST_DETAIL_ROWS = 2 };

void *table_of_command(Work *work, GError **error)
{
    return ow_state_ask(work->state, work->text, &work->job, error);
}

static bool is_share(const TablePane *self, size_t column)
{
    const OwColumn *described = ow_table_column(self->table, column);
    return self->brief && described->type != OW_TEXT && g_str_equal(described->name, "share");
}

static const char *cell_text(const TablePane *self, size_t row, size_t column, char *buffer)
{
    OwColumnType type = ow_table_column(self->table, column)->type;
    double number = type == OW_TEXT ? NAN : ow_table_number(self->table, row, column);
    if (!self->brief || type == OW_INTEGER || isnan(number))
        return ow_table_text(self->table, row, column, buffer);
    if (number == 0 &&
        g_strv_contains((const char *const[]){"p", "q", NULL}, ow_table_column(self->table, column)->name))
        return "<1e-300";
    if (is_share(self, column))
        g_snprintf(buffer, OW_CELL_SIZE, "%.*f%%", fabs(number) < 0.0995, 100 * number);
    else
        g_snprintf(buffer, OW_CELL_SIZE,
                   fabs(number) >= 100 || (number == 0 && type == OW_SCORE)
                       ? "%.0f"
                       : (type == OW_FIGURE ? "%.3f" : "%#.3g"),
                   number);
    return buffer;
}

/* In a brief table, a column with nothing in it takes no room. */
static int measure(const TablePane *self, size_t column)
{
    size_t rows = ow_table_rows(self->table);
    int width = 0;
    for (size_t i = 0; i < MIN(rows, MEASURED_ROWS); i++) {
        char buffer[OW_CELL_SIZE];
        size_t row = rows <= MEASURED_ROWS ? i : i * (rows - 1) / (MEASURED_ROWS - 1);
        int own = text_width(cell_text(self, row, column, buffer));
        width = MAX(width, own);
    }
    if (width == 0 && self->brief)
        return 0;
    width += is_share(self, column) ? SHARE_BAR + 1 : 0;
    return MAX(width, text_width(ow_table_column(self->table, column)->name));
}

void table_pane_clear(Pane *pane)
{
    TablePane *self = (TablePane *)pane;
    g_clear_pointer(&self->table, ow_table_unref);
    g_clear_pointer(&self->notes, g_free);
    g_clear_pointer(&self->command, g_free);
    g_clear_pointer(&self->natural, g_free);
    g_clear_pointer(&self->widths, g_free);
    pane->count = 0;
}

void table_pane_set(TablePane *self, OwTable *table, const char *command, const char *notes)
{
    table_pane_clear(&self->pane);
    self->pane.cursor = self->first_column = 0;
    if (!table)
        return;
    self->table = ow_table_ref(table);
    self->command = g_strdup(command);
    self->notes = g_strdup(notes);
    self->pane.count = ow_table_rows(table);
    self->natural = g_new(int, ow_table_columns(table));
    self->widths = g_new0(int, ow_table_columns(table));
    for (size_t column = 0; column < ow_table_columns(table); column++)
        self->natural[column] = measure(self, column);
}

const char *table_pane_cell(const TablePane *self, const char *column)
{
    int index = self->pane.cursor < self->pane.count ? ow_table_find_column(self->table, column) : -1;
    bool is_text = index >= 0 && ow_table_column(self->table, index)->type == OW_TEXT;
    return is_text ? ow_table_text(self->table, self->pane.cursor, index, NULL) : NULL;
}

/* What a narrow pane can spare, so that it never shows a p without its q. */
static bool is_minor(const char *column)
{
    return g_strv_contains((const char *const[]){"p", "p_rest", "size", "folded", "hold", "cases", NULL},
                           column);
}

static int give_widths(TablePane *self, int longest_text, bool with_minor)
{
    int total = -GAP;
    for (size_t column = 0; column < ow_table_columns(self->table); column++) {
        bool is_text = ow_table_column(self->table, column)->type == OW_TEXT;
        int width = is_text ? MIN(self->natural[column], longest_text) : self->natural[column];
        bool spared = !with_minor && is_minor(ow_table_column(self->table, column)->name);
        self->widths[column] = column < self->first_column || spared ? 0 : width;
        total += self->widths[column] ? width + GAP : 0;
    }
    return total;
}

/* Long texts are shortened first, and then columns drop off the right. Returns how many did. */
static unsigned fit_columns(TablePane *self, int room)
{
    int longest = room;
    int shortest = MAX(LEAST_TEXT, room / 3);
    bool with_minor = !self->brief || self->first_column > 0 || give_widths(self, LEAST_TEXT, true) <= room;
    while (give_widths(self, longest, with_minor) > room && longest > shortest)
        longest--;
    unsigned dropped = 0;
    for (size_t column = self->first_column; column < ow_table_columns(self->table); column++) {
        int *width = &self->widths[column];
        bool can_be_cut = ow_table_column(self->table, column)->type == OW_TEXT && room >= LEAST_TEXT / 2;
        if (*width > 0 && (dropped > 0 || (*width > room && !can_be_cut))) {
            *width = 0;
            dropped++;
        }
        *width = MIN(*width, MAX(room, 0));
        room -= *width ? *width + GAP : 0;
    }
    return dropped;
}

/* The row past the last is the header. */
static void draw_row(Pane *pane, size_t row, Rect line)
{
    const TablePane *self = (TablePane *)pane;
    bool is_header = row == pane->count;
    for (size_t column = 0; column < ow_table_columns(self->table); column++) {
        if (self->widths[column] == 0)
            continue;
        char buffer[OW_CELL_SIZE];
        const OwColumn *described = ow_table_column(self->table, column);
        const char *text = is_header ? described->name : cell_text(self, row, column, buffer);
        Style style = is_header || g_str_equal(described->name, "rank") ? STYLE_FAINT : STYLE_PLAIN;
        Rect cell = cut_left(&line, self->widths[column]);
        cut_left(&line, GAP);
        if (is_share(self, column) && !is_header)
            draw_bar(
                cut_left(&cell, SHARE_BAR), STYLE_SEED,
                fabs(ow_table_number(self->table, row, column) / ow_table_number(self->table, 0, column)));
        if (described->type == OW_TEXT)
            draw_left(cell, style, text);
        else
            draw_right(cell, style, "%s", text);
    }
}

/* The texts of the cursor's row that had to be cut short. */
static char *cut_texts(const TablePane *self)
{
    GString *texts = g_string_new(NULL);
    for (size_t column = self->first_column; column < ow_table_columns(self->table); column++) {
        const char *name = ow_table_column(self->table, column)->name;
        const char *text = table_pane_cell(self, name);
        if (text && text_width(text) > self->widths[column])
            g_string_append_printf(texts, "%s%s: %s", texts->len ? "  " : "", name, text);
    }
    return g_string_free(texts, false);
}

static void draw_below(const TablePane *self, Rect *inside)
{
    int most = MAX(inside->height / (self->brief ? 5 : 3), 1);
    if (*self->notes &&
        (!self->quiet || self->pane.count == 0 || (pane_has_focus(&self->pane) && inside->height > 6))) {
        Rect area = cut_bottom(inside, MIN(paragraph_height(self->notes, inside->width),
                                           self->pane.count ? most : inside->height - 1));
        draw_paragraph(&area, self->brief ? STYLE_FAINT : STYLE_ACCENT, self->notes);
    }
    bool shortened = false;
    for (size_t column = self->first_column; column < ow_table_columns(self->table); column++)
        shortened = shortened || (ow_table_column(self->table, column)->type == OW_TEXT &&
                                  self->widths[column] < self->natural[column]);
    if (shortened && pane_has_focus(&self->pane) && !self->prose) {
        g_autofree char *texts = cut_texts(self);
        Rect area = cut_bottom(inside, MIN(inside->height / 4, MOST_DETAIL_ROWS));
        draw_paragraph(&area, STYLE_ACCENT, texts);
    }
}

static void describe_place(TablePane *self)
{
    Pane *pane = &self->pane;
    size_t end = pane->top + (size_t)pane->list.height;
    if (is_share(self, 0) && end < pane->count) {
        double rest = 0;
        for (size_t row = end; row < pane->count; row++)
            rest += ow_table_number(self->table, row, 0);
        g_string_printf(pane->footer, "↓ %zu more, with %.0f%% in all", pane->count - end,
                        round(100 * rest) + 0.0);
    } else {
        g_string_printf(pane->footer, "%zu of %zu", pane->cursor + 1, pane->count);
    }
}

void table_pane_draw(Pane *pane, Rect inside)
{
    TablePane *self = (TablePane *)pane;
    unsigned dropped = fit_columns(self, inside.width);
    draw_below(self, &inside);
    if (!self->prose)
        draw_row(pane, pane->count, cut_top(&inside, 1));
    pane->scrolls_only = self->prose;
    pane_draw_rows(pane, inside, draw_row);
    if (pane->count == 0)
        draw_notice(inside, STYLE_FAINT, "no rows");
    else if (pane->count > (size_t)inside.height)
        describe_place(self);
    if (dropped > 0)
        g_string_append_printf(pane->footer, "%s%u more →", pane->footer->len ? " · " : "", dropped);
}

char *table_pane_row_text(Pane *pane, size_t row)
{
    const OwTable *table = ((TablePane *)pane)->table;
    GString *text = g_string_new(NULL);
    for (size_t column = 0; column < ow_table_columns(table); column++)
        if (ow_table_column(table, column)->type == OW_TEXT)
            g_string_append_printf(text, "%s%s", text->len ? " " : "",
                                   ow_table_text(table, row, column, NULL));
    return g_string_free(text, false);
}

bool table_pane_act(Pane *pane, OwAction action)
{
    TablePane *self = (TablePane *)pane;
    if (!self->table || (action != OW_DO_LEFT && action != OW_DO_RIGHT))
        return false;
    if (action == OW_DO_LEFT)
        self->first_column -= self->first_column > 0;
    else
        self->first_column += self->first_column + 1 < ow_table_columns(self->table);
    return true;
}

char *table_pane_write_command(Pane *pane)
{
    const char *command = ((TablePane *)pane)->command;
    return command ? g_strdup_printf("%s > %.*s.tsv", command, (int)strcspn(command, " ;"), command) : NULL;
}
