/* Panes of prose: the help, a row's card, the load report, and what each analysis still needs. */
#include "analysis/cohort/follow_up.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/panes/panes.h"

enum { MOST_REPORTS = 40 };

static void add_heading(Pane *pane, const char *text)
{
    if (pane->lines->len > 0)
        prose_add(pane, STYLE_PLAIN, "", 0, STYLE_PLAIN, "");
    prose_add(pane, STYLE_PLAIN, "", 0, STYLE_STRONG, text);
}

static void add_keys(Pane *pane, OwKeyScope scope)
{
    g_autofree char *heading = g_strconcat("Keys: ", ow_key_scope_name(scope), NULL);
    add_heading(pane, heading);
    for (const OwKeyBinding *key = ow_keys; key->keys; key++)
        if (key->scope == scope)
            prose_add(pane, STYLE_HEADING, key->keys, TERM_MARGIN, STYLE_PLAIN, key->help);
}

static void draw_help(Pane *pane, Rect inside)
{
    Pane *about = pane->screen->panes[pane->screen->explained];
    OwKeyScope own = about->ops->scope;
    g_autofree char *heading = g_strconcat("Under the cursor: ", about->title->str, NULL);
    prose_begin(pane, inside);
    add_heading(pane, heading);
    prose_add(pane, STYLE_PLAIN, "", 0, STYLE_PLAIN, about->about);
    prose_add(pane, STYLE_PLAIN, "", 0, STYLE_PLAIN, "");
    if (about->ops->explain)
        about->ops->explain(about, pane);
    add_keys(pane, own);
    for (OwKeyScope scope = 0; scope < OW_KEY_SCOPES; scope++)
        if (scope != own)
            add_keys(pane, scope);
    add_heading(pane, "Commands, typed after \":\"; \":help NAME\" says more about one");
    for (unsigned i = 0; ow_command_at(i); i++)
        prose_add(pane, STYLE_HEADING, ow_command_at(i)->name, TERM_MARGIN, STYLE_PLAIN,
                  ow_command_at(i)->summary);
    prose_draw(pane);
}

static void draw_row(Pane *pane, Rect inside)
{
    prose_begin(pane, inside);
    glossary_add_row(pane, pane->screen->card.table, pane->screen->card.row);
    prose_draw(pane);
}

static void add_source(Pane *pane, const OwSource *source, Style style)
{
    g_autofree char *summary = ow_source_summary(source);
    g_autofree char *line = g_strconcat(source->name, ": ", summary, NULL);
    prose_add(pane, STYLE_FAINT, "·", 2, style, line);
}

/* The selected file comes first, since there may be thousands. */
static void draw_load_report(Pane *pane, Rect inside)
{
    const OwDataset *data = pane->screen->state->scene->data;
    const char *selected = layers_pane_source(pane->screen->panes[PANE_LAYERS]);
    prose_begin(pane, inside);
    for (unsigned i = 0; i < data->sources->len; i++)
        if (g_strcmp0(((const OwSource *)data->sources->pdata[i])->name, selected) == 0)
            add_source(pane, data->sources->pdata[i], STYLE_STRONG);
    for (unsigned i = 0; i < MIN(data->sources->len, MOST_REPORTS); i++)
        if (g_strcmp0(((const OwSource *)data->sources->pdata[i])->name, selected) != 0)
            add_source(pane, data->sources->pdata[i], STYLE_PLAIN);
    if (data->sources->len > MOST_REPORTS)
        prose_add(pane, STYLE_FAINT, "·", 2, STYLE_FAINT,
                  "and more: select a file under Layers to see its report");
    if (data->notes->len > 0)
        add_heading(pane, "Joining the files");
    for (unsigned line = 0; line < data->notes->len; line++)
        prose_add(pane, STYLE_FAINT, "·", 2, STYLE_PLAIN, data->notes->pdata[line]);
    prose_draw(pane);
}

static void add_need(Pane *pane, const char *what, const char *lack)
{
    g_autofree char *term = g_strconcat(lack ? "– " : "✓ ", what, NULL);
    prose_add(pane, lack ? STYLE_WARNING : STYLE_GOOD, term, 14, lack ? STYLE_PLAIN : STYLE_FAINT,
              lack ? lack : "ready");
}

static void draw_readiness(Pane *pane, Rect inside)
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
    const OwScene *scene = pane->screen->state->scene;
    prose_begin(pane, inside);
    add_need(pane, "network",
             scene->network_count ? NULL : "load a table headed \"gene1 gene2\", or :fetch string");
    if (scene->data->misfit)
        add_need(pane, "names", scene->data->misfit);
    for (OwTask task = 0; task < OW_TASKS; task++) {
        g_autoptr(GError) error = NULL;
        const char *lack = ow_task_ready(scene, task, &error) ? NULL : error->message;
        if (task == OW_TUMORS)
            add_need(pane, "drivers", lack);
        if (!lack && scene->network_count == 0)
            lack = "needs a network";
        add_need(pane, ow_model_for_task(task)->name, lack);
    }
    if (ow_scene_has_task(scene, OW_TUMORS))
        add_need(pane, "survival",
                 ow_cohort_has_survival(scene->data->cohort)
                     ? NULL
                     : "load a clinical table with follow-up, such as OS_MONTHS and OS_STATUS");
    for (size_t i = 0; i < G_N_ELEMENTS(extras); i++)
        if (extras[i].layer == OW_GENE_SET || ow_scene_has_task(scene, OW_CANCERS))
            add_need(pane, extras[i].what,
                     ow_layer(scene->data, extras[i].layer)->count ? NULL : extras[i].lack);
    prose_draw(pane);
}

void add_text_panes(Screen *screen)
{
    static const PaneOps help = {OW_KEYS_MOVING, .draw = draw_help, .match = prose_match};
    static const PaneOps row = {OW_KEYS_MOVING, .draw = draw_row, .match = prose_match};
    static const PaneOps report = {OW_KEYS_MOVING, .draw = draw_load_report, .match = prose_match};
    static const PaneOps readiness = {OW_KEYS_MOVING, .draw = draw_readiness, .match = prose_match};
    pane_new(screen, PANE_HELP, sizeof(Pane), &help, "Help", "");
    pane_new(screen, PANE_ROW, sizeof(Pane), &row, "Row",
             "Every cell of the row, whole, with what it means.");
    pane_new(screen, PANE_LOAD_REPORT, sizeof(Pane), &report, "Load report",
             "What was read, merged and dropped, in the words that batch prints.");
    pane_new(screen, PANE_READINESS, sizeof(Pane), &readiness, "What is ready",
             "What the loaded files are enough for, and what to load for the rest.");
}
