/* Panes that show one table, and ask for it again whenever the state or their subject changes. */
#include "shell/parser.h"
#include "tui/screen/core/follow.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/core/ranked.h"
#include "tui/screen/core/views.h"
#include "tui/screen/panes/card_tables.h"
#include "tui/screen/panes/live_tables.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/panes/table_pane.h"
#include "tui/screen/widgets/chart.h"
#include "tui/screen/widgets/slider.h"

enum { FACT_NAME, FACT_VALUE, FACT_GAP = 2 };

typedef struct {
    TablePane table;
    PaneId id;
    const Live *live;
    Question *curves;  /* of the survival pane */
    const char *shown; /* the question that the table answers; interned */
} LivePane;

/* NULL while there is nothing to ask about. */
static const char *subject_of(const LivePane *self, unsigned *layer)
{
    const Screen *screen = self->table.pane.screen;
    *layer = OW_GENE;
    switch (self->live->subject) {
    case OF_SELECTION:
        *layer = screen->selected.layer;
        return selected_name(screen);
    case OF_DRIVER:
        return screen->driver;
    case OF_TUMOR:
        *layer = OW_SAMPLE;
        return screen->state->pick.kind == OW_FROM_SAMPLE ? screen->state->pick.names[0] : NULL;
    case OF_GROUPING:
        return table_pane_cell((TablePane *)screen->panes[PANE_GROUPINGS], "by");
    case OF_CARD:
        *layer = screen->card.layer;
        return screen->card.name;
    default:
        return "";
    }
}

static char *question_for(const LivePane *self, const char *subject, unsigned layer)
{
    const Screen *screen = self->table.pane.screen;
    const Live *live = self->live;
    const Ranked *reference = live->perform == gene_why ? ranked_reference(screen) : NULL;
    CardDetails details = {.layer = layer};
    if (reference && reference->state->model == screen->shown.state->model &&
        states_agree(reference->state, screen->shown.state, ON_NETWORKS | ON_SEEDS))
        details = (CardDetails){*slider_values(reference->state), true, .layer = layer};
    question_set_details(self->table.pane.question, &details, sizeof details);
    if (!live->command)
        return g_strdup(subject);
    g_autofree char *name = live->subject ? ow_quote(subject) : g_strdup("");
    g_autofree char *group = live->of_group && screen->group ? ow_quote(screen->group->name) : NULL;
    return g_strconcat(live->command, name, group ? " group=" : NULL, group, NULL);
}

static void take_answer(LivePane *self)
{
    const Question *question = self->table.pane.question;
    const char *text = question->answered ? g_intern_string(question->answered->text) : NULL;
    if (text != self->shown && self->live->subject != OF_CARD)
        self->table.pane.cursor = 0;
    self->shown = text;
    table_pane_set(&self->table, question->value, question->complete ? question->answered->notes->str : NULL);
}

static void describe(LivePane *self, const char *subject)
{
    Pane *pane = &self->table.pane;
    const Live *live = self->live;
    const OwGroup *group = pane->screen->group;
    /* Until the new gene's rows are in, the old ones keep their own name. */
    if (!live->command && self->table.table)
        subject = self->shown;
    if (live->subtitle)
        g_string_assign(pane->subtitle, live->subtitle);
    else if (live->subject != OF_CARD || live->of_facts)
        g_string_assign(pane->subtitle, subject);
    if (self->id == PANE_DRIVERS || self->id == PANE_SUBTYPES || self->id == PANE_CARRIERS)
        g_string_assign(pane->subtitle, !group || ow_group_is_everyone(group) ? "all tumors" : group->name);
}

static void draw_curves(LivePane *self, const char *command, Rect *inside)
{
    g_autofree char *text = g_strconcat(command, " rows=times", NULL);
    question_ask_if(self->curves, self->table.pane.screen->state, text,
                    question_settled(self->table.pane.question));
    int rows = MIN((int)self->table.pane.count + 1 + (inside->height > 14 ? 3 : 0), inside->height / 2);
    Rect area = cut_top(inside, inside->height - rows);
    if (self->curves->value && self->curves->stale == self->table.pane.question->stale)
        chart_survival(area, self->curves->value);
}

/* The values are wrapped. */
static void draw_facts(Pane *pane, const OwTable *facts, Rect inside)
{
    int margin = 0;
    for (size_t row = 0; row < ow_table_rows(facts); row++) {
        int width = text_width(ow_table_text(facts, row, FACT_NAME, NULL)) + FACT_GAP;
        margin = CLAMP(width, margin, inside.width * 2 / 5);
    }
    pane->scrolls_only = true;
    pane->list = inside;
    pane->top = pane->cursor;
    pane->count = 0;
    for (size_t row = 0; row < ow_table_rows(facts); row++) {
        g_autoptr(GPtrArray) lines =
            text_wrap(ow_table_text(facts, row, FACT_VALUE, NULL), inside.width - margin);
        for (unsigned i = 0; i < lines->len; i++) {
            if (pane->count++ < pane->top)
                continue;
            Rect line = cut_top(&inside, 1);
            Rect name = cut_left(&line, margin);
            cut_right(&name, 1);
            draw_left(name, STYLE_FAINT, i == 0 ? ow_table_text(facts, row, FACT_NAME, NULL) : "");
            draw_left(line, STYLE_PLAIN, lines->pdata[i]);
        }
    }
    /* A wider pane has fewer lines. */
    size_t height = (size_t)pane->list.height;
    pane->cursor = pane->top = MIN(pane->top, pane->count - MIN(pane->count, height));
}

/* The oncoplot selects too, and its choice stands while the user goes on to the gene's variants. */
static void select_driver(LivePane *self)
{
    Screen *screen = self->table.pane.screen;
    if (self->table.pane.question->stale)
        screen->driver = NULL;
    else if (!screen->driver || screen->focus == PANE_DRIVERS || screen->focus == PANE_SEEDS)
        screen->driver = g_intern_string(table_pane_cell(&self->table, "gene"));
}

/* What it builds on is being computed for another pane, and will then be in the cache. */
static bool has_to_wait(const LivePane *self, const char *subject)
{
    const Screen *screen = self->table.pane.screen;
    if (self->id == PANE_SURVIVAL)
        return g_str_equal(subject, "subtype") && screen->panes[PANE_SUBTYPES]->question->asked;
    return self->live->inputs == ON_EVERYTHING && self->live->subject != OF_SELECTION &&
           !question_settled(screen->ranking);
}

static void draw(Pane *pane, Rect inside)
{
    LivePane *self = (LivePane *)pane;
    Screen *screen = pane->screen;
    const Live *live = self->live;
    Question *question = pane->question;
    unsigned layer = OW_GENE;
    const char *subject = subject_of(self, &layer);
    if (!subject) {
        table_pane_set(&self->table, NULL, NULL);
        return;
    }
    g_autofree char *text = question_for(self, subject, layer);
    const OwState *state = live->subject == OF_SELECTION ? screen->shown.state : screen->state;
    if (question_ask_if(question, state, text, !has_to_wait(self, subject)) ||
        (question->value && !self->table.table))
        take_answer(self);
    describe(self, subject);
    bool has_table = !pane_draw_wait(pane, question, inside);
    if (has_table && self->curves)
        draw_curves(self, text, &inside);
    if (has_table && live->of_facts)
        draw_facts(pane, self->table.table, inside);
    else if (has_table)
        table_pane_draw(pane, inside);
    if (self->id == PANE_DRIVERS)
        select_driver(self);
}

static void follow_variant(LivePane *self)
{
    Screen *screen = self->table.pane.screen;
    const char *change = table_pane_cell(&self->table, "change");
    bool is_class = g_strcmp0(change, table_pane_cell(&self->table, "class")) == 0;
    g_autofree char *filter = g_strconcat(is_class ? "not change " : "change=", change, NULL);
    if (self->id == PANE_VARIANTS)
        view_open_node(screen, OW_GENE, screen->driver);
    pane_set_filter(screen->panes[PANE_CARRIERS], filter);
    view_focus(screen, PANE_CARRIERS);
}

static void pick_subtype(LivePane *self)
{
    Screen *screen = self->table.pane.screen;
    char buffer[OW_CELL_SIZE];
    size_t row = row_at(&self->table, self->table.pane.cursor);
    const OwGroup *group = screen->group;
    g_autoptr(OwCondition) subtype =
        ow_condition_value("subtype", ow_table_text(self->table.table, row, 0, buffer));
    g_autoptr(OwTable) kept = subtypes_in_column(screen->state->scene->data, group);
    /* Only the command makes the subtypes a clinical column. */
    if (ow_table_rows(kept) == 0)
        screen_order(screen, ORDER_QUIET, "subtypes group=", group->name);
    narrow_group(screen, subtype, ow_table_rows(kept) == 0 ? ORDER_FOLLOW_UP : ORDER_COMMAND);
}

static void act(Pane *pane, OwAction action)
{
    LivePane *self = (LivePane *)pane;
    bool has_row = pane->cursor < pane->count;
    if (has_row && action == OW_DO_ENTER && self->live->perform == gene_variants)
        follow_variant(self);
    else if (has_row && action == OW_DO_GROUP && self->id == PANE_SUBTYPES && pane->screen->group)
        pick_subtype(self);
    else if (action == OW_DO_ENTER && self->id == PANE_GROUPINGS)
        view_focus(pane->screen, PANE_SURVIVAL);
    else
        table_pane_act(pane, action);
}

static Export export(Pane *pane)
{
    const LivePane *self = (LivePane *)pane;
    if (self->curves && self->table.table)
        return (Export){"survival.svg", .command = g_strconcat("plot ", self->shown, NULL)};
    return table_pane_export(pane);
}

static void explain_facts(Pane *pane, OwTable *terms)
{
    const OwTable *facts = ((TablePane *)pane)->table;
    for (size_t row = 0; facts && row < ow_table_rows(facts); row++)
        glossary_add(terms, ow_table_text(facts, row, FACT_NAME, NULL),
                     ow_table_text(facts, row, FACT_VALUE, NULL), NULL);
}

Pane *live_pane_new(Screen *screen, PaneId id)
{
    static const PaneOps ops = {TABLE_PANE_OPS, .draw = draw, .act = act, .export = export};
    static const PaneOps facts_ops = {
        .scope = OW_KEYS_MOVING, .draw = draw, .export = export, .explain = explain_facts};
    const Live *live = &lives[id];
    QuestionKind kind = {live->perform ? live->perform : table_of_command,
                         (GDestroyNotify)ow_table_unref,
                         live->inputs,
                         live->priority,
                         live->quick,
                         .forgets = live->subject == OF_CARD || live->subject == OF_GROUPING};
    LivePane *self =
        pane_new(sizeof *self, live->of_facts ? &facts_ops : &ops, screen, live->title, live->about);
    self->table.brief = true;
    self->table.quiet = !live->loud;
    self->table.leading = live->leading;
    self->table.level = live->level;
    self->id = id;
    self->live = live;
    self->table.pane.question = question_new(&screen->questions, kind);
    if (id == PANE_SURVIVAL)
        self->curves = question_new(&screen->questions, kind);
    return &self->table.pane;
}
