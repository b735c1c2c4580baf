/* Panes that show one table, and ask for it again whenever the state or their subject changes. */
#include "analysis/cohort/exclusivity.h"
#include "analysis/drivers/drivers.h"
#include "commands/cohort/cohort_options.h"
#include "commands/cohort/subtypes_command.h"
#include "shell/parser.h"
#include "tui/screen/core/follow.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/core/ranked.h"
#include "tui/screen/core/views.h"
#include "tui/screen/panes/card_tables.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/panes/table_pane.h"
#include "tui/screen/widgets/chart.h"
#include "tui/screen/widgets/slider.h"

typedef enum {
    OF_NOTHING,
    OF_SELECTION, /* in the ranking */
    OF_DRIVER,    /* that the cohort view has selected */
    OF_TUMOR,     /* that is picked */
    OF_GROUPING,  /* that survival is compared by */
    OF_CARD,
} Subject;

typedef struct {
    const char *title, *subtitle, *about;
    /* The subject's name, and with `of_group` the group, are appended. With no command, `perform` is one of
     * card_tables.h. */
    const char *command;
    WorkFunction perform; /* NULL for the command's table as it is */
    Subject subject;
    bool of_group;
    Inputs inputs;
    Priority priority;
    bool quick;          /* see QuestionKind.finishes */
    bool of_facts;       /* its two columns are a fact's name and its value */
    bool loud;           /* its notes show without the focus too */
    const char *leading; /* see TablePane */
    double level;
} Live;

#define USUAL_LEVEL 0.05

enum { FEWEST_GENES = 3, MOST_GENES = 20 };

static void *list_groupings(Work *work, GError **error)
{
    const OwScene *scene = work->state->scene;
    g_autoptr(OwGroup) group = ow_state_group(work->state, error);
    g_autoptr(OwDrivers) drivers = group ? ow_drivers_of(scene, group, &work->job, error) : NULL;
    if (!drivers)
        return NULL;
    OwTable *table = OW_TABLE({"by", OW_TEXT});
    ow_table_add_text(table, "subtype");
    g_autoptr(GArray) genes = ow_drivers_leading(drivers, FEWEST_GENES, MOST_GENES);
    for (unsigned i = 0; i < genes->len; i++)
        ow_table_add_node(table, OW_GENE,
                          ow_node_name(scene->data, OW_GENE, g_array_index(genes, uint32_t, i)));
    ow_table_add_text(table, "burden");
    g_autoptr(GPtrArray) columns = grouping_columns(scene->data);
    for (unsigned i = 0; i < columns->len; i++)
        if (!g_str_equal(columns->pdata[i], "subtype"))
            ow_table_add_text(table, columns->pdata[i]);
    return table;
}

/* A column subtype that the group has is what survival and `site` go by, so it is what the pane shows. */
static void *list_subtypes(Work *work, GError **error)
{
    g_autoptr(OwGroup) group = ow_state_group(work->state, error);
    if (!group)
        return NULL;
    OwTable *kept = ow_subtype_column_table(work->state, group);
    if (!kept)
        return table_of_command(work, error);
    ow_job_note(&work->job, "as the column subtype has them; :subtypes divides this group anew");
    return kept;
}

static const char about_why[] =
    "The gene's score, split by where it comes from, with the strongest path from each seed.";
static const char about_variants[] =
    "The gene's alterations in the group, the commonest first. Enter lists the patients who have one.";
static const char about_alterations[] = "The tumor's alterations, the likeliest drivers first.";

static const Live lives[PANE_COUNT] = {
    [PANE_WHY] = {"Why", NULL, about_why, NULL, gene_why, OF_SELECTION, .inputs = ON_EVERYTHING,
                  .priority = PRIORITY_SOON, .quick = true},

    [PANE_TUMOR] = {"Tumor", NULL, about_alterations, NULL, patient_alterations, OF_TUMOR, .inputs = ON_SEEDS,
                    .quick = true, .leading = "gene change chance"},
    [PANE_DRIVERS] = {"Drivers", NULL,
                      "The group's genes, those first whose alterations are too many, or too much alike, to "
                      "be passengers. Rows in gray miss significance.",
                      "drivers top=all", .of_group = true, .inputs = ON_NETWORKS, .quick = true, .loud = true,
                      .level = OW_DRIVER_Q, .leading = "gene tumors q role hotspot"},
    [PANE_VARIANTS] = {"Variants", NULL, about_variants, NULL, gene_variants, OF_DRIVER, .inputs = ON_SEEDS,
                       .quick = true, .leading = "change patients"},
    [PANE_PAIRS] = {"Pairs", NULL,
                    "Drivers that are altered together less often (exclusive) or more often than their "
                    "patients' burdens would give. Rows in gray miss significance.",
                    "pairs", .of_group = true, .inputs = ON_NETWORKS, .priority = PRIORITY_SOON,
                    .quick = true, .level = OW_PAIR_Q, .leading = "gene1 gene2 relation q"},

    [PANE_SUBNETWORKS] = {"Subnetworks", NULL,
                          "Connected sets of genes that are altered more than chance would give. Rows in "
                          "gray miss significance. Space makes one the seeds, and T its carriers the group.",
                          "subnetworks", .of_group = true, .inputs = ON_NETWORKS, .priority = PRIORITY_SOON,
                          .level = USUAL_LEVEL, .leading = "p genes patients name"},
    [PANE_PATHWAYS] =
        {"Pathways", NULL,
         "Gene sets that are altered in more of the group's patients than their burdens would give.",
         "pathways", .level = USUAL_LEVEL, .of_group = true, .inputs = ON_NETWORKS,
         .priority = PRIORITY_LATER},
    [PANE_ENRICHMENT] =
        {"Enrichment", "gene sets at the top of the ranking",
         "Gene sets that hold more of the best-ranked candidates than they do for random seeds.", "enrich",
         .level = USUAL_LEVEL, .inputs = ON_EVERYTHING, .priority = PRIORITY_SOON, .loud = true},
    [PANE_MODULES] = {"Modules", "communities of the subnetwork",
                      "The parts into which the ranking's subnetwork falls. They are not tested.", "modules",
                      .inputs = ON_EVERYTHING, .priority = PRIORITY_SOON, .quick = true, .loud = true},

    [PANE_SUBTYPES] = {"Subtypes", NULL,
                       "The group's tumors, clustered by their drivers and burden, or as the column subtype "
                       "has them. T makes a subtype the group.",
                       "subtypes rows=subtypes keep=no", list_subtypes,
                       .leading = "subtype patients stability genes", .of_group = true, .inputs = ON_NETWORKS,
                       .priority = PRIORITY_SOON, .loud = true},
    [PANE_GROUPINGS] = {"Split by", NULL,
                        "What the survival curves compare: the subtypes, a driver's carriers with the "
                        "others, or a clinical column.",
                        "", list_groupings, .of_group = true, .inputs = ON_NETWORKS},
    [PANE_SURVIVAL] = {"Survival", NULL,
                       "Kaplan-Meier curves: the part of each group that is still free of the event. p tests "
                       "each group against the first.",
                       "survival by=", NULL, OF_GROUPING, .of_group = true, .inputs = ON_NETWORKS,
                       .priority = PRIORITY_SOON,
                       .leading = "group patients p hazard_ratio low high median p_all"},

    [PANE_COMPARISON] = {"Comparison", "all on the same folds",
                         "Every model, looking for the same hidden links of the whole cohort.", "compare",
                         .inputs = ON_NETWORKS | ON_MODEL, .priority = PRIORITY_LATER, .loud = true},

    [PANE_GENE] = {"Facts", NULL, "What the group and the ranking say of it.", NULL, gene_facts, OF_CARD,
                   .inputs = ON_EVERYTHING, .priority = PRIORITY_SOON, .of_facts = true},
    [PANE_GENE_WHY] = {"Why", NULL, about_why, NULL, gene_why, OF_CARD, .inputs = ON_EVERYTHING,
                       .priority = PRIORITY_SOON, .quick = true},
    [PANE_NEIGHBORS] = {"Neighbors", NULL, "All its neighbors in the networks in use, the best-ranked first.",
                        "neighbors ", NULL, OF_CARD, .inputs = ON_EVERYTHING, .priority = PRIORITY_SOON,
                        .leading = "neighbor score known"},
    [PANE_GENE_VARIANTS] = {"Variants", NULL, about_variants, NULL, gene_variants, OF_CARD,
                            .inputs = ON_SEEDS, .leading = "change patients"},
    [PANE_CARRIERS] = {"Carriers", NULL,
                       "The group's patients in whom the gene is altered, a row for each alteration.", NULL,
                       gene_carriers, OF_CARD, .inputs = ON_SEEDS},
    [PANE_GENE_SETS] = {"Gene sets", NULL, "The loaded gene sets that hold the gene, the smallest first.",
                        NULL, gene_sets, .subject = OF_CARD},
    [PANE_PATIENT] = {"Clinical", NULL, "What the loaded files say of the patient's samples.", NULL,
                      patient_facts, OF_CARD, .of_facts = true},
    [PANE_ALTERATIONS] = {"Alterations", NULL, about_alterations, NULL, patient_alterations, OF_CARD,
                          .inputs = ON_SEEDS},
};

enum { FACT_NAME, FACT_VALUE, FACT_GAP = 2 };

typedef struct {
    TablePane table;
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
    Details *details = &self->table.pane.question->details;
    *details = (Details){.layer = layer};
    if (reference && reference->state->model == screen->shown.state->model &&
        states_agree(reference->state, screen->shown.state, ON_NETWORKS | ON_SEEDS))
        *details = (Details){
            .layer = layer, .model = reference->state->model, .params = *slider_values(reference->state)};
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
    table_pane_set(&self->table, question->value,
                   text && question->complete ? question->answered->notes->str : NULL);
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
    if (pane->id == PANE_DRIVERS || pane->id == PANE_SUBTYPES || pane->id == PANE_CARRIERS)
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

static void draw_facts(Pane *pane, const OwTable *facts, Rect inside)
{
    int margin = 0;
    for (size_t row = 0; row < ow_table_rows(facts); row++) {
        int width = text_width(ow_table_text(facts, row, FACT_NAME, NULL)) + FACT_GAP;
        margin = CLAMP(width, margin, inside.width * 2 / 5);
    }
    prose_begin(pane, inside);
    for (size_t row = 0; row < ow_table_rows(facts); row++)
        prose_add(pane, STYLE_FAINT, ow_table_text(facts, row, FACT_NAME, NULL), margin, STYLE_PLAIN,
                  ow_table_text(facts, row, FACT_VALUE, NULL));
    prose_draw(pane);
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
    if (self->table.pane.id == PANE_SURVIVAL)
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
    if (pane->id == PANE_DRIVERS)
        select_driver(self);
}

static char *equality(const char *column, const char *value)
{
    return g_strdup_printf(strpbrk(value, " ,&<>=!") ? "%s=\"%s\"" : "%s=%s", column, value);
}

static void follow_variant(LivePane *self)
{
    Screen *screen = self->table.pane.screen;
    const char *change = table_pane_cell(&self->table, "change");
    const char *class = table_pane_cell(&self->table, "class");
    g_autofree char *of_change =
        g_str_equal(change, class) ? g_strdup("not change") : equality("change", change);
    g_autofree char *of_class = equality("class", class);
    g_autofree char *filter = g_strconcat(of_change, " ", of_class, NULL);
    if (self->table.pane.id == PANE_VARIANTS)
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
    g_autoptr(OwTable) kept = ow_subtype_column_table(screen->state, group);
    /* Only the command makes the subtypes a clinical column. */
    if (!kept)
        screen_order(screen, ORDER_QUIET, "subtypes group=", group->name);
    narrow_group(screen, subtype, kept ? ORDER_COMMAND : ORDER_FOLLOW_UP);
}

static void act(Pane *pane, OwAction action)
{
    LivePane *self = (LivePane *)pane;
    bool has_row = pane->cursor < pane->count;
    if (has_row && action == OW_DO_ENTER && self->live->perform == gene_variants)
        follow_variant(self);
    else if (has_row && action == OW_DO_GROUP && pane->id == PANE_SUBTYPES && pane->screen->group)
        pick_subtype(self);
    else if (action == OW_DO_ENTER && pane->id == PANE_GROUPINGS)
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

static void explain_facts(Pane *pane, Pane *help)
{
    const OwTable *facts = ((TablePane *)pane)->table;
    for (size_t row = 0; facts && row < ow_table_rows(facts); row++)
        glossary_add(help, ow_table_text(facts, row, FACT_NAME, NULL),
                     ow_table_text(facts, row, FACT_VALUE, NULL), NULL);
}

void add_live_pane(Screen *screen, PaneId id)
{
    static const PaneOps ops = {TABLE_PANE_OPS, .draw = draw, .act = act, .export = export};
    static const PaneOps facts_ops = {.scope = OW_KEYS_MOVING,
                                      .draw = draw,
                                      .match = prose_match,
                                      .export = export,
                                      .explain = explain_facts};
    const Live *live = &lives[id];
    WorkFunction perform = live->perform ? live->perform : table_of_command;
    QuestionKind kind = {perform, ow_unref, live->inputs, live->priority, .finishes = live->quick};
    kind.forgets = live->subject == OF_CARD || live->subject == OF_GROUPING;
    LivePane *self =
        pane_new(screen, id, sizeof *self, live->of_facts ? &facts_ops : &ops, live->title, live->about);
    self->live = live;
    self->table.brief = true;
    self->table.quiet = !live->loud;
    self->table.leading = live->leading;
    self->table.level = live->level;
    self->table.pane.question = question_new(&screen->questions, kind);
    if (id == PANE_SURVIVAL)
        self->curves = question_new(&screen->questions, kind);
}
