#include "tui/screen/panes/table_pane.h"

#include "base/text.h"
#include "io/write/table_writer.h"
#include "tui/screen/core/follow.h"
#include "tui/screen/core/glossary.h"

enum { SHARE_BAR = 5, MOST_DETAIL_ROWS = 2 };

static OwShownColumn *columns_end(const TablePane *self)
{
    return self->columns + ow_table_columns(self->table);
}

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

static bool is_empty(const OwTable *table, size_t column)
{
    char buffer[OW_CELL_SIZE];
    size_t row = 0;
    while (row < ow_table_rows(table) && !*ow_table_text(table, row, column, buffer))
        row++;
    return row == ow_table_rows(table);
}

/* A column starts as wide as its heading. In a brief table, an empty one takes no room. */
static OwShownColumn shown_column(const TablePane *self, size_t index)
{
    OwShownColumn column = ow_shown_column(self->table, index);
    column.natural = self->brief && is_empty(self->table, index) ? 0 : text_width(heading_of(column.name));
    return column;
}

static void order_columns(TablePane *self)
{
    size_t count = ow_table_columns(self->table);
    g_auto(GStrv) leading = g_strsplit(self->leading ? self->leading : "", " ", -1);
    OwShownColumn *next = self->columns = g_new0(OwShownColumn, count);
    for (char **name = leading; *name; name++)
        if (ow_table_find_column(self->table, *name) >= 0)
            *next++ = shown_column(self, (size_t)ow_table_find_column(self->table, *name));
    for (size_t index = 0; index < count; index++)
        if (!g_strv_contains((const char *const *)leading, ow_table_column(self->table, index)->name))
            *next++ = shown_column(self, index);
}

/* At first, names and chances rise and all other numbers fall. */
static bool sorts_downwards(const TablePane *self)
{
    const OwShownColumn *column = &self->columns[self->sort - 1];
    bool rises =
        column->is_text || g_strv_contains((const char *const[]){"p", "q", "rank", NULL}, column->name);
    return rises == self->reversed;
}

/* By the rows within reach of the cursor, so that one long name far down pushes no column out of sight.
 * Only the texts of a brief table shrink again, since there room is worth more than stillness. */
static int measure(const TablePane *self, const OwShownColumn *column, size_t height)
{
    size_t end = MIN(self->pane.cursor + height, self->pane.count);
    int width = self->brief && column->is_text ? text_width(column->name) : column->natural;
    for (size_t place = end - MIN(end, 3 * height); place < end; place++) {
        char buffer[OW_CELL_SIZE];
        int own = text_width(cell_text(self, row_at(self, place), column->index, buffer));
        width = MAX(width, has_bar(self, column->index) ? own + SHARE_BAR + 1 : own);
    }
    return width;
}

/* The column that is sorted by stays in sight, with its arrow. Returns how many others do not. */
static unsigned fit_columns(TablePane *self, Rect room)
{
    for (OwShownColumn *column = self->columns; column < columns_end(self); column++) {
        bool sorts = column + 1 == self->columns + self->sort;
        column->kept = sorts || ow_shown_column(self->table, column->index).kept;
        if (column->natural == 0)
            continue;
        int measured = measure(self, column, (size_t)room.height);
        column->natural = MAX(measured, text_width(heading_of(column->name)) + sorts);
    }
    return ow_fit_columns(self->columns, ow_table_columns(self->table), self->column, room.width);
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
    for (const OwShownColumn *column = self->columns; column < columns_end(self); column++) {
        const char *arrow = "";
        if (column + 1 == self->columns + self->sort)
            arrow = sorts_downwards(self) ? "↓" : "↑";
        g_autofree char *heading = g_strconcat(heading_of(column->name), arrow, NULL);
        Style style = *arrow ? STYLE_HEADING : STYLE_FAINT;
        if (column == self->columns + self->column && pane_has_focus(&self->pane) &&
            self->pane.ops->scope == OW_KEYS_TABLE)
            style = STYLE_COLUMN;
        Rect cell = cut_cell(&line, column);
        draw_cell(column, cell, style, heading);
        pane_add_button(&self->pane, cell, (unsigned)(column - self->columns));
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

static void count_findings(TablePane *self)
{
    int q = ow_table_find_column(self->table, "q");
    self->tested = self->significant = 0;
    for (size_t row = 0; self->level > 0 && row < ow_table_rows(self->table); row++) {
        if (q >= 0 && isnan(ow_table_number(self->table, row, q)))
            continue;
        self->tested++;
        self->significant += !misses_significance(self, row);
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
    draw_footnote(inside, most, self->brief ? STYLE_FAINT : STYLE_ACCENT, self->notes);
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
        for (size_t place = end; place < pane->count; place++) {
            double share = ow_table_number(self->table, row_at(self, place), 0);
            rest += isnan(share) ? 0 : share;
        }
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
    unsigned dropped = fit_columns(self, inside);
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

static void list_rows(TablePane *self)
{
    Pane *pane = &self->pane;
    g_clear_pointer(&self->rows, g_array_unref);
    g_clear_pointer(&pane->filter_problem, g_free);
    self->rows = filter_rows(self->table, pane->filter, &pane->filter_problem);
    pane->count = self->rows->len;
    if (self->sort)
        sort_rows(self->table, self->rows, self->columns[self->sort - 1].index, sorts_downwards(self));
}

void table_pane_set(TablePane *self, OwTable *table, const char *notes)
{
    g_clear_pointer(&self->table, ow_unref);
    g_clear_pointer(&self->notes, g_free);
    g_clear_pointer(&self->columns, g_free);
    self->pane.count = 0;
    if (!table)
        return;
    self->table = ow_ref(table);
    self->notes = g_strdup(notes ? notes : "");
    if (self->sort > ow_table_columns(table) || self->column >= ow_table_columns(table))
        self->sort = self->column = 0;
    order_columns(self);
    count_findings(self);
    list_rows(self);
}

void table_pane_filtered(Pane *pane)
{
    pane->cursor = 0;
    if (((TablePane *)pane)->table)
        list_rows((TablePane *)pane);
}

const char *table_pane_cell(const TablePane *self, const char *column)
{
    const Pane *pane = &self->pane;
    return pane->cursor < pane->count ? text_of_cell(self->table, row_at(self, pane->cursor), column) : NULL;
}

Match table_pane_match(Pane *pane, size_t place, const char *folded)
{
    return match_row(((TablePane *)pane)->table, row_at((TablePane *)pane, place), folded);
}

void table_pane_sort(Pane *pane, unsigned column)
{
    TablePane *self = (TablePane *)pane;
    self->reversed = self->sort == column + 1 && !self->reversed;
    self->column = column;
    self->sort = column + 1;
    table_pane_filtered(pane);
}

/* It passes over the columns that are empty, and so hidden. */
static void move_sideways(TablePane *self, int step)
{
    size_t column = self->column + step;
    while (column < ow_table_columns(self->table) && self->columns[column].natural == 0)
        column += step;
    if (column < ow_table_columns(self->table))
        self->column = column;
}

void table_pane_act(Pane *pane, OwAction action)
{
    TablePane *self = (TablePane *)pane;
    bool has_row = pane->cursor < pane->count && !self->prose;
    if (!self->table)
        return;
    if (action == OW_DO_LEFT || action == OW_DO_RIGHT) {
        move_sideways(self, action == OW_DO_RIGHT ? 1 : -1);
    } else if (action == OW_DO_SORT) {
        table_pane_sort(pane, self->column);
    } else if (action == OW_DO_UNSORT) {
        self->sort = 0;
        table_pane_filtered(pane);
    } else if (action == OW_DO_ONLY_NEW) {
        pane_keep_new(pane, self->table);
    } else if (has_row && action == OW_DO_ENTER) {
        follow_row(pane->screen, pane->title->str, self->table, row_at(self, pane->cursor));
    } else if (has_row && action == OW_DO_TOGGLE) {
        seed_with_row(pane->screen, self->table, row_at(self, pane->cursor));
    } else if (has_row && action == OW_DO_GROUP) {
        group_by_row(pane->screen, self->table, row_at(self, pane->cursor));
    }
}

bool save_table(const OwTable *table, const char *path, OwJob *job, GError **error)
{
    if (!ow_save_table(path, table, error))
        return false;
    ow_job_note(job, "wrote %zu row%s to %s", ow_table_rows(table), ow_plural(ow_table_rows(table)), path);
    return true;
}

static bool save_export(const Export *export, const char *path, OwJob *job, GError **error)
{
    return save_table(export->value, path, job, error);
}

Export table_pane_export(Pane *pane)
{
    const TablePane *self = (TablePane *)pane;
    if (!self->table)
        return (Export){0};
    return (Export){.save = save_export, .value = table_of_rows(self->table, self->rows)};
}

void table_pane_explain(Pane *pane, Pane *help)
{
    const TablePane *self = (TablePane *)pane;
    if (pane->cursor < pane->count && !self->prose)
        glossary_add_row(help, self->table, row_at(self, pane->cursor));
    if (self->table && *self->notes)
        glossary_add(help, "note", NULL, self->notes);
}
