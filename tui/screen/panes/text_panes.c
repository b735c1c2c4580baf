/* Panes of prose: the help, the load report, and what each model still needs. */
#include "tui/screen/panes/panes.h"

enum { MOST_TEXT_WIDTH = 110 };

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

static void write_help(TextPane *self)
{
    static const char *const steps[][2] = {
        {"o", "open your files or a folder; the format is known from the content"},
        {"/", "in Seeds, find a cancer, site, sample or gene; or paste a list of genes"},
        {"a m g d s", "lower a parameter, and with Shift raise it: ranking, picture and AUC follow"},
        {"w", "write the ranking to a file"},
    };
    enum { MARGIN = 14 };
    add_heading(self, "From your files to a ranking");
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        add_item(self, STYLE_HEADING, steps[i][0], MARGIN, STYLE_PLAIN, steps[i][1]);
    for (const OwKey *key = ow_keys; key->keys; key++) {
        if (key == ow_keys || key->scope != key[-1].scope)
            add_heading(self, ow_key_scope_name(key->scope));
        add_item(self, STYLE_HEADING, key->keys, MARGIN, STYLE_PLAIN, key->help);
    }
    add_heading(self, "Commands, typed after \":\"; \":help NAME\" says more about one");
    for (unsigned i = 0; i < ow_command_count(); i++)
        add_item(self, STYLE_HEADING, ow_command_at(i)->name, MARGIN, STYLE_PLAIN, ow_command_at(i)->summary);
}

static void write_load_report(TextPane *self)
{
    const OwDataset *data = self->pane.screen->state->scene->data;
    const char *name = layers_pane_source(self->pane.screen->panes[PANE_LAYERS]);
    for (unsigned i = 0; name && i < data->sources->len; i++) {
        const OwSource *source = data->sources->pdata[i];
        if (!g_str_equal(source->name, name))
            continue;
        g_string_assign(self->pane.subtitle, name);
        for (unsigned line = 0; line < source->report->len; line++)
            add_item(self, STYLE_FAINT, "·", 2, STYLE_PLAIN, source->report->pdata[line]);
        if (source->path)
            add_item(self, STYLE_FAINT, "·", 2, STYLE_FAINT, source->path);
    }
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
        add_need(self, ow_model_for_task(task)->name,
                 ow_task_ready(scene, task, &error) ? NULL : error->message);
    }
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

static char *row_text(Pane *pane, size_t row)
{
    const Line *line = &g_array_index(((TextPane *)pane)->lines, Line, row);
    return g_strconcat(line->term, " ", line->text, NULL);
}

static void clear(Pane *pane)
{
    g_array_unref(((TextPane *)pane)->lines);
}

static Pane *text_pane_new(Screen *screen, const char *title, void (*write)(TextPane *self))
{
    static const PaneOps ops = {.scope = OW_KEYS_MOVING, .draw = draw, .row_text = row_text, .clear = clear};
    TextPane *self = pane_new(sizeof *self, &ops, screen, title);
    self->pane.scrolls_only = true;
    self->write = write;
    self->lines = g_array_new(false, false, sizeof(Line));
    g_array_set_clear_func(self->lines, clear_line);
    return &self->pane;
}

Pane *help_pane_new(Screen *screen)
{
    return text_pane_new(screen, "Help", write_help);
}

Pane *load_report_pane_new(Screen *screen)
{
    return text_pane_new(screen, "Load report", write_load_report);
}

Pane *readiness_pane_new(Screen *screen)
{
    return text_pane_new(screen, "What the models need", write_readiness);
}
