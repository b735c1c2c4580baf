#include "tui/screen/panes/table_drawing.h"

#include "base/text.h"
#include "tui/screen/core/follow.h"

enum { MEASURED_ROWS = 400, SHARE_BAR = 5, MOST_DETAIL_ROWS = 2 };

static bool is_share(const TablePane *self, size_t column)
{
    static const char *const shares[] = {"share", "before", "chance", "burden_only", NULL};
    const OwColumn *described = ow_table_column(self->table, column);
    return described->type != OW_TEXT && g_strv_contains(shares, described->name);
}

/* Scripts rely on a column's name, but as a heading these would mislead. */
static const char *heading_of(const char *name)
{
    if (g_str_equal(name, "chance"))
        return "is driver";
    return g_str_equal(name, "burden_only") ? "due to burden" : name;
}

static const char *cell_text(const TablePane *self, size_t row, size_t column, char *buffer)
{
    double share = is_share(self, column) ? ow_table_number(self->table, row, column) : NAN;
    if (isnan(share))
        return ow_rounded_text(self->table, row, column, buffer);
    g_snprintf(buffer, OW_CELL_SIZE, "%.*f%%", fabs(share) < 0.0995, 100 * share);
    return buffer;
}

/* Only shares that lead their table are worth a bar. */
static bool has_bar(const TablePane *self, size_t column)
{
    return column == 0 && is_share(self, column);
}

/* By the first rows, and others spread over the rest. In a brief table, an empty column takes no room. */
static int measure(const TablePane *self, size_t column)
{
    size_t rows = ow_table_rows(self->table);
    int width = 0;
    for (size_t i = 0; i < MIN(rows, MEASURED_ROWS); i++) {
        char buffer[OW_CELL_SIZE];
        size_t row = rows <= MEASURED_ROWS || i < MEASURED_ROWS / 2
                         ? i
                         : (i + 1 - MEASURED_ROWS / 2) * (rows - 1) / (MEASURED_ROWS / 2);
        int own = text_width(cell_text(self, row, column, buffer));
        width = MAX(width, own);
    }
    if (width == 0 && self->brief)
        return 0;
    width += has_bar(self, column) ? SHARE_BAR + 1 : 0;
    return MAX(width, text_width(heading_of(ow_table_column(self->table, column)->name)));
}

void table_order_columns(TablePane *self)
{
    size_t count = ow_table_columns(self->table);
    g_auto(GStrv) leading = g_strsplit(self->leading ? self->leading : "", " ", -1);
    OwShownColumn *next = self->columns = g_new0(OwShownColumn, count);
    for (char **name = leading; *name; name++)
        if (ow_table_find_column(self->table, *name) >= 0)
            (next++)->index = (size_t)ow_table_find_column(self->table, *name);
    for (size_t index = 0; index < count; index++)
        if (!g_strv_contains((const char *const *)leading, ow_table_column(self->table, index)->name))
            (next++)->index = index;
    for (OwShownColumn *column = self->columns; column < columns_end(self); column++) {
        *column = ow_shown_column(self->table, column->index);
        column->natural = measure(self, column->index);
    }
}

/* At first, names and chances rise and all other numbers fall. */
bool table_sorts_downwards(const TablePane *self)
{
    const OwShownColumn *column = &self->columns[self->sort - 1];
    bool rises =
        column->is_text || g_strv_contains((const char *const[]){"p", "q", "rank", NULL}, column->name);
    return rises == self->reversed;
}

/* One long name far down must not push the columns beside it out of sight. */
static void measure_texts_in_reach(TablePane *self, size_t height)
{
    size_t end = MIN(self->pane.cursor + height, self->pane.count);
    for (OwShownColumn *column = self->columns; column < columns_end(self); column++) {
        if (!column->is_text || column->natural == 0)
            continue;
        column->natural = text_width(column->name);
        for (size_t place = end - MIN(end, 3 * height); place < end; place++) {
            int width = text_width(ow_table_text(self->table, row_at(self, place), column->index, NULL));
            column->natural = MAX(column->natural, width);
        }
    }
}

/* The column that is sorted by stays in sight, with its arrow. Returns how many others do not. */
static unsigned fit_columns(TablePane *self, int room)
{
    if (!self->sort)
        return ow_fit_columns(self->columns, ow_table_columns(self->table), self->column, room);
    OwShownColumn *sorted = &self->columns[self->sort - 1];
    OwShownColumn plain = *sorted;
    sorted->kept = true;
    sorted->natural++;
    unsigned left_out = ow_fit_columns(self->columns, ow_table_columns(self->table), self->column, room);
    plain.width = sorted->width;
    *sorted = plain;
    return left_out;
}

static void draw_cell(const OwShownColumn *column, Rect cell, Style style, const char *text)
{
    if (column->is_text)
        draw_left(cell, style, text);
    else
        draw_right(cell, style, "%s", text);
}

static Rect cut_cell(Rect *line, const OwShownColumn *column)
{
    Rect cell = cut_left(line, column->width);
    cut_left(line, column->width ? OW_COLUMN_GAP : 0);
    return cell;
}

static void draw_headings(TablePane *self, Rect line)
{
    self->headings = line;
    for (const OwShownColumn *column = self->columns; column < columns_end(self); column++) {
        const char *arrow = "";
        if (column + 1 == self->columns + self->sort)
            arrow = table_sorts_downwards(self) ? "↓" : "↑";
        g_autofree char *heading = g_strconcat(heading_of(column->name), arrow, NULL);
        Style style = *arrow ? STYLE_HEADING : STYLE_FAINT;
        if (column == self->columns + self->column && pane_has_focus(&self->pane) &&
            self->pane.ops->scope == OW_KEYS_TABLE)
            style = STYLE_COLUMN;
        draw_cell(column, cut_cell(&line, column), style, heading);
    }
}

/* A row that may well be chance must not look like a finding. */
static bool misses_significance(const TablePane *self, size_t row)
{
    int q = ow_table_find_column(self->table, "q");
    if (self->level > 0 && q >= 0)
        return ow_table_number(self->table, row, q) >= self->level ||
               (isnan(ow_table_number(self->table, row, q)) && self->tested > 0);
    return self->level > 0 && g_strcmp0(text_of_cell(self->table, row, "status"), "candidate") == 0;
}

void table_count_findings(TablePane *self)
{
    int q = ow_table_find_column(self->table, "q");
    self->tested = self->significant = 0;
    for (size_t row = 0; self->level > 0 && row < ow_table_rows(self->table); row++) {
        if (q >= 0 && isnan(ow_table_number(self->table, row, q)))
            continue;
        self->tested++;
        self->significant +=
            q >= 0 ? ow_table_number(self->table, row, q) < self->level : !misses_significance(self, row);
    }
}

static void describe_findings(TablePane *self)
{
    GString *subtitle = self->pane.subtitle;
    if (self->level == 0)
        return;
    g_string_append(subtitle, subtitle->len ? " · " : "");
    if (self->tested == 0)
        g_string_append(subtitle, "not tested");
    else if (self->significant == 0)
        g_string_append(subtitle, "none significant");
    else if (self->significant == ow_table_rows(self->table))
        g_string_append_printf(subtitle, "all %zu shown are significant", self->significant);
    else
        g_string_append_printf(subtitle, "%zu significant", self->significant);
}

static void draw_row(Pane *pane, size_t place, Rect line)
{
    const TablePane *self = (TablePane *)pane;
    size_t row = row_at(self, place);
    bool faint = misses_significance(self, row);
    for (const OwShownColumn *column = self->columns; column < columns_end(self); column++) {
        char buffer[OW_CELL_SIZE];
        Rect cell = cut_cell(&line, column);
        if (has_bar(self, column->index))
            draw_bar(cut_left(&cell, SHARE_BAR), STYLE_SEED, fabs(ow_table_number(self->table, row, 0)));
        draw_cell(column, cell, faint || g_str_equal(column->name, "rank") ? STYLE_FAINT : STYLE_PLAIN,
                  cell_text(self, row, column->index, buffer));
    }
}

/* The texts of the cursor's row that had to be cut short; NULL if no row has any. */
static char *cut_texts(const TablePane *self)
{
    GString *texts = g_string_new(NULL);
    bool shortened = false;
    for (const OwShownColumn *column = self->columns; column < columns_end(self); column++) {
        const char *text = self->pane.cursor < self->pane.count
                               ? text_of_cell(self->table, row_at(self, self->pane.cursor), column->name)
                               : NULL;
        shortened = shortened || (column->is_text && column->width < column->natural);
        if (text && text_width(text) > column->width)
            g_string_append_printf(texts, "%s%s: %s", texts->len ? "  " : "", column->name, text);
    }
    return g_string_free(texts, !shortened);
}

static void draw_below(const TablePane *self, Rect *inside)
{
    bool focused = pane_has_focus(&self->pane);
    int most = inside->height / (self->brief ? 5 : 3);
    if (self->brief && (inside->height <= 8 || (self->quiet && !focused)))
        most = 0;
    most = MAX(most, inside->height - 1 - (int)self->pane.count - (self->pane.count == 0));
    if (*self->notes) {
        Rect area = cut_bottom(inside, MIN(paragraph_height(self->notes, inside->width), most));
        draw_paragraph(&area, self->brief ? STYLE_FAINT : STYLE_ACCENT, self->notes);
    }
    g_autofree char *texts = focused && !self->prose ? cut_texts(self) : NULL;
    if (texts) {
        Rect area = cut_bottom(inside, MIN(inside->height / 4, MOST_DETAIL_ROWS));
        draw_paragraph(&area, STYLE_ACCENT, texts);
    }
}

static void describe_place(TablePane *self)
{
    Pane *pane = &self->pane;
    size_t end = pane->top + (size_t)pane->list.height;
    if (has_bar(self, 0) && end < pane->count) {
        double rest = 0;
        for (size_t place = end; place < pane->count; place++)
            rest += isnan(ow_table_number(self->table, row_at(self, place), 0))
                        ? 0
                        : ow_table_number(self->table, row_at(self, place), 0);
        g_string_printf(pane->footer, "↓ %zu more, with %.0f%% in all", pane->count - end,
                        round(100 * rest) + 0.0);
    } else {
        g_string_printf(pane->footer, "row %zu of %zu", pane->cursor + 1, pane->count);
    }
}

void table_pane_draw(Pane *pane, Rect inside)
{
    TablePane *self = (TablePane *)pane;
    if (ow_table_rows(self->table) == 0) {
        draw_notice(inside, STYLE_FAINT, *self->notes ? self->notes : "none");
        return;
    }
    if (self->brief)
        measure_texts_in_reach(self, (size_t)inside.height);
    unsigned dropped = fit_columns(self, inside.width);
    describe_findings(self);
    draw_below(self, &inside);
    if (!self->prose)
        draw_headings(self, cut_top(&inside, 1));
    pane->scrolls_only = self->prose;
    pane_draw_rows(pane, inside, draw_row);
    if (pane->count == 0)
        pane_draw_no_match(pane, inside);
    else if (pane->count > (size_t)inside.height)
        describe_place(self);
    if (dropped > 0)
        g_string_append_printf(pane->footer, "%s%u column%s →", pane->footer->len ? " · " : "", dropped,
                               ow_plural(dropped));
}
