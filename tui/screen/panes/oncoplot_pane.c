/* The group's leading genes by its patients, as a waterfall. Where patients outnumber the columns, a cell
 * stands for several, and its height for the part of them that is altered. */
#include "analysis/cohort/oncoplot.h"
#include "analysis/drivers/drivers.h"
#include "commands/cohort/cohort_options.h"
#include "shell/parser.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/core/views.h"
#include "tui/screen/panes/panes.h"

enum { LEAST_GENES = 5, MOST_GENES = 40, LONGEST_NAME = 12, SHARE_WIDTH = 6, WIDEST_PATIENT = 3 };

typedef enum { MISSENSE, TRUNCATING, IN_FRAME, AMPLIFIED, DELETED, FUSED, OTHER, LOOKS } Look;

/* The letter stands in for the color where there is none. */
static const struct {
    const char *name, *letter;
    Style style;
    OwClass class;
} looks[LOOKS] = {
    {"missense", "m", STYLE_GREEN, OW_MISSENSE}, {"truncating", "t", STYLE_MARK, OW_NONSENSE},
    {"in-frame", "i", STYLE_OCHRE, OW_IN_FRAME}, {"amplified", "A", STYLE_SEED, OW_AMPLIFICATION},
    {"deleted", "D", STYLE_ACCENT, OW_DELETION}, {"fusion", "F", STYLE_PLAIN, OW_REARRANGEMENT},
    {"other", "o", STYLE_GOOD, OW_CLASSES},
};

typedef struct {
    Pane pane;
    uint32_t marked; /* a column, or OW_NONE */
    uint32_t shown;  /* columns; those with no gene altered come last, and give way where room is short */
    int name_width, cells;
} OncoplotPane;

static void *make_oncoplot(Work *work, GError **error)
{
    g_autoptr(OwGroup) group = ow_state_group(work->state, error);
    g_autoptr(OwDrivers) drivers = group ? ow_drivers_of(work->state->scene, group, &work->job, error) : NULL;
    if (!drivers)
        return NULL;
    g_autoptr(GArray) genes = ow_drivers_leading(drivers, LEAST_GENES, MOST_GENES);
    if (genes->len == 0)
        return ow_fail_null(error, "no gene is altered in this group");
    return ow_oncoplot_new(group, (const uint32_t *)genes->data, NULL, genes->len, NULL);
}

static const OwOncoplot *oncoplot_of(const Pane *pane)
{
    return pane->question->value;
}

static const char *gene_at(const Pane *pane, size_t row)
{
    const OwOncoplot *oncoplot = oncoplot_of(pane);
    return ow_node_name(oncoplot->group->cohort->data, OW_GENE, oncoplot->rows[row].gene);
}

static const char *marked_patient(const OncoplotPane *self)
{
    const OwOncoplot *oncoplot = oncoplot_of(&self->pane);
    if (self->marked >= self->shown)
        return NULL;
    return ow_group_patient_name(oncoplot->group, oncoplot->columns[self->marked].patient);
}

static Look look_of(OwOncoplotCell cell)
{
    OwClass class = ow_oncoplot_main_class(cell);
    for (Look look = 0; look < OTHER; look++)
        if (looks[look].class == class)
            return look;
    return ow_class_truncates(class) ? TRUNCATING : OTHER;
}

static void draw_patients(const OwOncoplotCell *cells, uint32_t count, Rect place)
{
    static const char *const heights[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    uint32_t of_look[LOOKS] = {0};
    uint32_t altered = 0;
    uint32_t assayed = 0;
    Look commonest = 0;
    for (const OwOncoplotCell *cell = cells; cell < cells + count; cell++) {
        assayed += cell->assay != OW_NOT_ASSAYED;
        if (!cell->classes)
            continue;
        altered++;
        Look look = look_of(*cell);
        if (++of_look[look] > of_look[commonest])
            commonest = look;
    }
    if (altered == 0)
        draw_fill(place, STYLE_FAINT, 2 * assayed >= count ? "·" : " ");
    else if (draw_has_color())
        draw_fill(place, looks[commonest].style, heights[(altered * G_N_ELEMENTS(heights) - 1) / count]);
    else
        draw_fill(place, STYLE_PLAIN, looks[commonest].letter);
}

static void draw_row(Pane *pane, size_t index, Rect line)
{
    const OncoplotPane *self = (OncoplotPane *)pane;
    const OwOncoplot *oncoplot = oncoplot_of(pane);
    const OwOncoplotRow *row = &oncoplot->rows[index];
    bool selected = g_strcmp0(gene_at(pane, index), pane->screen->driver) == 0;
    Rect label = cut_left(&line, self->name_width);
    draw_left(label, selected ? STYLE_HEADING : STYLE_PLAIN, gene_at(pane, index));
    if (index == pane->cursor && pane_has_focus(pane))
        draw_restyle(label, STYLE_CURSOR);
    double percent = 100.0 * row->altered / MAX(row->assayed, 1);
    draw_right(cut_left(&line, SHARE_WIDTH), STYLE_FAINT, percent < 1 ? "<1%% " : "%.0f%% ", percent);
    for (int cell = 0; cell < self->cells; cell++) {
        uint32_t first = (uint32_t)((uint64_t)cell * self->shown / self->cells);
        uint32_t end = (uint32_t)((uint64_t)(cell + 1) * self->shown / self->cells);
        Rect place = cut_left(&line, 1);
        end = MAX(end, first + 1);
        draw_patients(row->cells + first, end - first, place);
        if (self->marked >= first && self->marked < end && pane_has_focus(pane))
            draw_restyle(place, STYLE_CURSOR);
    }
}

/* Takes one row off the bottom of the area, or two if it needs them and the area can spare them. */
static void draw_legend(const OwOncoplot *oncoplot, Rect *area)
{
    bool used[LOOKS] = {0};
    bool has_gaps = false;
    for (const OwOncoplotRow *row = oncoplot->rows; row < oncoplot->rows + oncoplot->row_count; row++) {
        has_gaps = has_gaps || row->assayed < oncoplot->column_count;
        for (uint32_t column = 0; column < oncoplot->column_count; column++)
            if (row->cells[column].classes)
                used[look_of(row->cells[column])] = true;
    }
    const char *gaps = has_gaps ? "(blank: not assayed)" : "";
    int width = text_width(gaps) - 1;
    for (Look look = 0; look < LOOKS; look++)
        width += used[look] ? text_width(looks[look].name) + 2 : 0;
    Rect rows = cut_bottom(area, width > area->width && area->height > LEAST_GENES ? 2 : 1);
    Rect line = cut_top(&rows, 1);
    for (Look look = 0; look <= LOOKS; look++) {
        const char *name = look < LOOKS ? looks[look].name : gaps;
        if (look < LOOKS && !used[look])
            continue;
        if (text_width(name) >= line.width && rows.height > 0)
            line = cut_top(&rows, 1);
        if (look < LOOKS)
            draw_text(&line, looks[look].style, draw_has_color() ? "▇" : looks[look].letter);
        draw_text(&line, STYLE_FAINT, name);
        cut_left(&line, 1);
    }
}

static void describe(OncoplotPane *self)
{
    Pane *pane = &self->pane;
    const OwOncoplot *oncoplot = oncoplot_of(pane);
    g_string_printf(pane->subtitle, "%u of %u patients altered", oncoplot->altered, oncoplot->column_count);
    double in_a_cell = (double)self->shown / self->cells;
    if (marked_patient(self) && pane_has_focus(pane)) {
        OwClass class = ow_oncoplot_main_class(oncoplot->rows[pane->cursor].cells[self->marked]);
        g_string_printf(pane->footer, "%s · %s %s", marked_patient(self), gene_at(pane, pane->cursor),
                        class == OW_CLASSES ? "not altered" : ow_class_name(class));
        return;
    }
    if (in_a_cell > 1)
        g_string_printf(pane->footer, "%.*f patients a column", in_a_cell < 3, in_a_cell);
    if (self->shown < oncoplot->column_count)
        g_string_append_printf(pane->footer, "%s%u unaltered not drawn", pane->footer->len ? " · " : "",
                               oncoplot->column_count - self->shown);
}

static void draw(Pane *pane, Rect inside)
{
    OncoplotPane *self = (OncoplotPane *)pane;
    Screen *screen = pane->screen;
    if (question_ask(pane->question, screen->state, screen->group ? screen->group->name : "")) {
        self->marked = OW_NONE;
        pane->cursor = 0;
    }
    if (pane_draw_wait(pane, pane->question, inside))
        return;
    pane->count = oncoplot_of(pane)->row_count;
    pane->cursor = MIN(pane->cursor, pane->count - 1);
    self->name_width = 0;
    for (size_t row = 0; row < pane->count; row++) {
        self->name_width = CLAMP(text_width(gene_at(pane, row)), self->name_width, LONGEST_NAME);
        if (screen->focus == PANE_DRIVERS && g_strcmp0(gene_at(pane, row), screen->driver) == 0)
            pane->cursor = row;
    }
    if (pane_has_focus(pane))
        screen->driver = g_intern_string(gene_at(pane, pane->cursor));
    int room = MAX(inside.width - self->name_width - SHARE_WIDTH, 1);
    self->shown = CLAMP((uint32_t)room, oncoplot_of(pane)->altered, oncoplot_of(pane)->column_count);
    int patients = (int)MAX(self->shown, 1);
    self->cells = patients > room ? room : patients * MIN(room / patients, WIDEST_PATIENT);
    draw_legend(oncoplot_of(pane), &inside);
    pane_draw_rows(pane, inside, draw_row);
    describe(self);
}

static void act(Pane *pane, OwAction action)
{
    OncoplotPane *self = (OncoplotPane *)pane;
    if (pane->count == 0)
        return;
    /* A step is a column of the screen, which may be several patients. */
    uint32_t step = MAX(self->shown / self->cells, 1);
    if (action == OW_DO_RIGHT)
        self->marked = self->marked == OW_NONE ? 0 : MIN(self->marked + step, self->shown - 1);
    else if (action == OW_DO_LEFT)
        self->marked = self->marked == OW_NONE || self->marked < step ? OW_NONE : self->marked - step;
    else if (action == OW_DO_ENTER && marked_patient(self))
        view_open_node(pane->screen, OW_SAMPLE, marked_patient(self));
    else if (action == OW_DO_ENTER)
        view_open_node(pane->screen, OW_GENE, gene_at(pane, pane->cursor));
}

static Match match(Pane *pane, size_t row, const char *folded)
{
    return match_text(gene_at(pane, row), folded);
}

static Export export(Pane *pane)
{
    g_autoptr(GString) genes = g_string_new(NULL);
    for (size_t row = 0; row < pane->count; row++)
        g_string_append_printf(genes, "%s%s", row ? "," : "", gene_at(pane, row));
    g_autofree char *quoted = ow_quote(genes->str);
    return (Export){"oncoplot.svg",
                    .command = pane->count ? g_strconcat("plot oncoplot genes=", quoted, NULL) : NULL};
}

static void explain(Pane *pane, Pane *help)
{
    if (pane->count == 0)
        return;
    const OwOncoplotRow *row = &oncoplot_of(pane)->rows[pane->cursor];
    g_autofree char *count =
        g_strdup_printf("altered in %u of the %u patients assayed for it", row->altered, row->assayed);
    glossary_add(help, gene_at(pane, pane->cursor), count, NULL);
    glossary_add(help, "truncating", NULL, "a nonsense, frameshift or splice mutation");
    glossary_add(help, "·", NULL, "assayed and not altered; a blank was not assayed");
}

void add_oncoplot_pane(Screen *screen)
{
    static const PaneOps ops = {.scope = OW_KEYS_ONCOPLOT,
                                .draws_cursor = true,
                                .draw = draw,
                                .match = match,
                                .act = act,
                                .export = export,
                                .explain = explain};
    QuestionKind kind = {make_oncoplot, (GDestroyNotify)ow_oncoplot_free, ON_NETWORKS, PRIORITY_SOON,
                         .finishes = true};
    OncoplotPane *self =
        pane_new(screen, PANE_ONCOPLOT, sizeof *self, &ops, "Oncoplot",
                 "The leading genes of the group by its patients, who are sorted so that those with the "
                 "first gene altered come first. Where a column stands for several patients, its height is "
                 "the part of them that is altered, and its color their commonest class.");
    self->pane.question = question_new(&screen->questions, kind);
    self->marked = OW_NONE;
}
