/* What is loaded, and which gene networks are in use. */
#include "shell/parser.h"
#include "tui/screen/core/follow.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/panes/table_pane.h"

#define TICKED "[✓]"

static void add_layer(OwTable *table, const char *use, const OwTable *layers, size_t row)
{
    ow_table_add_text(table, use);
    ow_table_add_text(table, text_of_cell(layers, row, "name"));
    ow_table_add_text(table, text_of_cell(layers, row, "kind"));
    ow_table_add_number(table, ow_table_number(layers, row, ow_table_find_column(layers, "nodes")));
    ow_table_add_number(table, ow_table_number(layers, row, ow_table_find_column(layers, "edges")));
}

/* The gene networks, which can be switched, come first and have a box. */
static void *list_layers(Work *work, GError **error)
{
    g_autoptr(OwTable) layers = ow_state_ask(work->state, "layers", &work->job, error);
    if (!layers)
        return NULL;
    OwTable *table = OW_TABLE({"use", OW_TEXT}, {"name", OW_TEXT}, {"kind", OW_TEXT}, {"nodes", OW_INTEGER},
                              {"edges", OW_INTEGER});
    for (size_t row = 0; row < ow_table_rows(layers); row++)
        if (g_str_equal(text_of_cell(layers, row, "kind"), "gene-gene"))
            add_layer(table, g_str_equal(text_of_cell(layers, row, "in_use"), "yes") ? TICKED : "[ ]", layers,
                      row);
    for (size_t row = 0; row < ow_table_rows(layers); row++)
        if (!g_str_equal(text_of_cell(layers, row, "kind"), "gene-gene"))
            add_layer(table, NULL, layers, row);
    return table;
}

const char *layers_pane_source(const Pane *pane)
{
    const char *name = table_pane_cell((const TablePane *)pane, "name");
    const GPtrArray *sets = name ? pane->question->answered->state->scene->data->edge_sets : NULL;
    for (unsigned i = 0; sets && i < sets->len; i++) {
        const OwEdgeSet *set = sets->pdata[i];
        if (g_str_equal(set->name, name))
            return set->source->name;
    }
    return name;
}

static void draw(Pane *pane, Rect inside)
{
    if (question_ask(pane->question, pane->screen->state, ""))
        table_pane_set((TablePane *)pane, pane->question->value, NULL);
    if (pane_draw_wait(pane, pane->question, inside))
        return;
    if (pane->count == 0)
        draw_notice(inside, STYLE_PLAIN,
                    "Nothing is loaded.\nPress o to open files or a folder, or type :load demo");
    else
        table_pane_draw(pane, inside);
}

static void toggle_network(Pane *pane)
{
    const TablePane *self = (TablePane *)pane;
    g_autoptr(GString) command = g_string_new("use");
    for (size_t row = 0; row < pane->count; row++) {
        const char *use = text_of_cell(self->table, row, "use");
        if (use && g_str_equal(use, TICKED) != (row == pane->cursor))
            ow_append_word(command, " ", text_of_cell(self->table, row, "name"));
    }
    if (!table_pane_cell(self, "use"))
        screen_say(pane->screen, STYLE_PLAIN, "only gene networks can be switched off; x unloads the file");
    else if (g_str_equal(command->str, "use"))
        screen_say(pane->screen, STYLE_WARNING, "one network has to stay in use; switch another on first");
    else
        screen_run(pane->screen, command->str, NULL);
}

static void act(Pane *pane, OwAction action)
{
    if (pane->cursor >= pane->count)
        return;
    if (action == OW_DO_TOGGLE)
        toggle_network(pane);
    else if (action == OW_DO_UNLOAD)
        screen_run(pane->screen, "unload ", layers_pane_source(pane));
}

void add_layers_pane(Screen *screen)
{
    static const PaneOps ops = {.scope = OW_KEYS_DATA, .draw = draw, .match = table_pane_match, .act = act};
    QuestionKind kind = {list_layers, ow_unref, .inputs = ON_NETWORKS};
    Pane *pane = pane_new(screen, PANE_LAYERS, sizeof(TablePane), &ops, "Layers",
                          "The networks, cohorts and tables that are loaded. The models spread over "
                          "the gene networks that are ticked.");
    pane->question = question_new(&screen->questions, kind);
}
