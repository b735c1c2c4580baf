/* Panes of prose: the help, a row's card, the load report, and what each analysis still needs. */
#include "analysis/cohort/follow_up.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/panes/panes.h"

enum { MOST_TEXT_WIDTH = 110, MARGIN = 18, MOST_REPORTS = 40 };

typedef struct {
    char *term, *text;
    Style term_style, style;
    int indent;
} Line;

typedef struct TextPane TextPane;
struct TextPane {
    Pane pane;
    void (*write)(TextPane *self);
    GArray *lines;
    int width;
    Pane *about;    /* the help begins with this pane */
    OwTable *terms; /* and with what was under its cursor */
};

static void clear_line(void *data)
{
    Line *line = data;
    g_free(line->term);
    g_free(line->text);
}

/* A term in the margin, and text that wraps beside it. */
static void add_item(TextPane *self, Style term_style, const char *term, int indent, Style style,
                     const char *text)
{
    g_autoptr(GPtrArray) wrapped = text_wrap(*text ? text : " ", MAX(self->width - indent, 10));
    for (unsigned i = 0; i < wrapped->len; i++) {
        Line line = {g_strdup(i == 0 ? term : ""), g_strdup(wrapped->pdata[i]), term_style, style, indent};
        g_array_append_val(self->lines, line);
    }
}

static void add_heading(TextPane *self, const char *text)
{
    if (self->lines->len > 0)
        add_item(self, STYLE_PLAIN, "", 0, STYLE_PLAIN, "");
    add_item(self, STYLE_PLAIN, "", 0, STYLE_STRONG, text);
}

static void add_terms(TextPane *self, const OwTable *terms)
{
    for (size_t row = 0; row < ow_table_rows(terms); row++) {
        const char *term = ow_table_text(terms, row, TERM, NULL);
        const char *value = ow_table_text(terms, row, TERM_VALUE, NULL);
        const char *meaning = ow_table_text(terms, row, TERM_MEANING, NULL);
        if (*value)
            add_item(self, STYLE_HEADING, term, MARGIN, STYLE_STRONG, value);
        if (*meaning)
            add_item(self, STYLE_HEADING, *value ? "" : term, MARGIN, STYLE_PLAIN, meaning);
    }
}

static void add_keys(TextPane *self, OwKeyScope scope)
{
    g_autofree char *heading = g_strconcat("Keys: ", ow_key_scope_name(scope), NULL);
    add_heading(self, heading);
    for (const OwKeyBinding *key = ow_keys; key->keys; key++)
        if (key->scope == scope)
            add_item(self, STYLE_HEADING, key->keys, MARGIN, STYLE_PLAIN, key->help);
}

static void write_help(TextPane *self)
{
    OwKeyScope own = self->about->ops->scope;
    g_autofree char *heading = g_strconcat("Under the cursor: ", self->about->title->str, NULL);
    add_heading(self, heading);
    add_item(self, STYLE_PLAIN, "", 0, STYLE_PLAIN, self->about->about);
    add_item(self, STYLE_PLAIN, "", 0, STYLE_PLAIN, "");
    add_terms(self, self->terms);
    add_keys(self, own);
    for (OwKeyScope scope = 0; scope < OW_KEY_SCOPES; scope++)
        if (scope != own)
            add_keys(self, scope);
    add_heading(self, "Commands, typed after \":\"; \":help NAME\" says more about one");
    for (unsigned i = 0; i < ow_command_count(); i++)
        add_item(self, STYLE_HEADING, ow_command_at(i)->name, MARGIN, STYLE_PLAIN, ow_command_at(i)->summary);
}

void help_pane_explain(Pane *pane, Pane *about)
{
    TextPane *self = (TextPane *)pane;
    g_clear_pointer(&self->terms, ow_table_unref);
    self->terms = glossary_table();
    self->about = about;
    if (about->ops->explain)
        about->ops->explain(about, self->terms);
    pane->cursor = 0;
}

static void write_row(TextPane *self)
{
    add_terms(self, self->pane.screen->card.cells);
}

static void add_source(TextPane *self, const OwSource *source, Style style)
{
    g_autofree char *summary = ow_source_summary(source);
    g_autofree char *line = g_strconcat(source->name, ": ", summary, NULL);
    add_item(self, STYLE_FAINT, "·", 2, style, line);
}

/* The selected file comes first, since there may be thousands. */
static void write_load_report(TextPane *self)
{
    const OwDataset *data = self->pane.screen->state->scene->data;
    const char *selected = layers_pane_source(self->pane.screen->panes[PANE_LAYERS]);
    for (unsigned i = 0; i < data->sources->len; i++)
        if (g_strcmp0(((const OwSource *)data->sources->pdata[i])->name, selected) == 0)
            add_source(self, data->sources->pdata[i], STYLE_STRONG);
    for (unsigned i = 0; i < MIN(data->sources->len, MOST_REPORTS); i++)
        if (g_strcmp0(((const OwSource *)data->sources->pdata[i])->name, selected) != 0)
            add_source(self, data->sources->pdata[i], STYLE_PLAIN);
    if (data->sources->len > MOST_REPORTS)
        add_item(self, STYLE_FAINT, "·", 2, STYLE_FAINT,
                 "and more: select a file under Layers to see its report");
    if (data->notes->len > 0)
        add_heading(self, "Joining the files");
    for (unsigned line = 0; line < data->notes->len; line++)
        add_item(self, STYLE_FAINT, "·", 2, STYLE_PLAIN, data->notes->pdata[line]);
}

static void add_need(TextPane *self, const char *what, const char *lack)
{
    g_autofree char *term = g_strconcat(lack ? "– " : "✓ ", what, NULL);
    add_item(self, lack ? STYLE_WARNING : STYLE_GOOD, term, 14, lack ? STYLE_PLAIN : STYLE_FAINT,
             lack ? lack : "ready");
}

static void write_readiness(TextPane *self)
{
    static const struct {
        unsigned layer;
        const char *what, *lack;
    } extras[] = {
        {OW_MIRNA, "miRNAs", "optional for trwr: load tables headed \"mirna gene\" and \"cancer mirna\""},
        {OW_LNCRNA, "lncRNAs", "optional for trwr: load \"lncrna gene\" and \"cancer lncrna\""},
        {OW_COMPLEX, "complexes", "optional for trwr: load a .gmt file with as=complexes"},
        {OW_GENE_SET, "gene sets", "for enrichment and pathways: load a .gmt file, or :fetch reactome"},
    };
    const OwScene *scene = self->pane.screen->state->scene;
    add_need(self, "network",
             scene->network_count ? NULL : "load a table headed \"gene1 gene2\", or :fetch string");
    if (scene->data->misfit)
        add_need(self, "names", scene->data->misfit);
    for (OwTask task = 0; task < OW_TASKS; task++) {
        g_autoptr(GError) error = NULL;
        const char *lack = ow_task_ready(scene, task, &error) ? NULL : error->message;
        if (task == OW_TUMORS)
            add_need(self, "drivers", lack);
        if (!lack && scene->network_count == 0)
            lack = "needs a network";
        add_need(self, ow_model_for_task(task)->name, lack);
    }
    if (ow_scene_has_task(scene, OW_TUMORS))
        add_need(self, "survival",
                 ow_cohort_has_survival(scene->data->cohort)
                     ? NULL
                     : "load a clinical table with follow-up, such as OS_MONTHS and OS_STATUS");
    for (size_t i = 0; i < G_N_ELEMENTS(extras); i++)
        if (extras[i].layer == OW_GENE_SET || ow_scene_has_task(scene, OW_CANCERS))
            add_need(self, extras[i].what,
                     ow_layer(scene->data, extras[i].layer)->count ? NULL : extras[i].lack);
}

static void draw_row(Pane *pane, size_t row, Rect area)
{
    const Line *line = &g_array_index(((TextPane *)pane)->lines, Line, row);
    draw_left(cut_left(&area, line->indent), line->term_style, line->term);
    draw_left(area, line->style, line->text);
}

static void draw(Pane *pane, Rect inside)
{
    TextPane *self = (TextPane *)pane;
    self->width = MIN(inside.width, MOST_TEXT_WIDTH);
    g_array_set_size(self->lines, 0);
    self->write(self);
    pane->count = self->lines->len;
    pane_draw_rows(pane, inside, draw_row);
}

static Match match(Pane *pane, size_t row, const char *folded)
{
    const Line *line = &g_array_index(((TextPane *)pane)->lines, Line, row);
    return MIN(match_text(line->term, folded), match_text(line->text, folded));
}

static Pane *text_pane_new(Screen *screen, const char *title, const char *about,
                           void (*write)(TextPane *self))
{
    static const PaneOps ops = {.scope = OW_KEYS_MOVING, .draw = draw, .match = match};
    TextPane *self = pane_new(sizeof *self, &ops, screen, title, about);
    self->pane.scrolls_only = true;
    self->write = write;
    self->lines = g_array_new(false, false, sizeof(Line));
    g_array_set_clear_func(self->lines, clear_line);
    return &self->pane;
}

Pane *help_pane_new(Screen *screen)
{
    return text_pane_new(screen, "Help", "", write_help);
}

Pane *row_pane_new(Screen *screen)
{
    return text_pane_new(screen, "Row", "Every cell of the row, whole, with what it means.", write_row);
}

Pane *load_report_pane_new(Screen *screen)
{
    return text_pane_new(screen, "Load report",
                         "What was read, merged and dropped, in the words that batch prints.",
                         write_load_report);
}

Pane *readiness_pane_new(Screen *screen)
{
    return text_pane_new(screen, "What is ready",
                         "What the loaded files are enough for, and what to load for the rest.",
                         write_readiness);
}
