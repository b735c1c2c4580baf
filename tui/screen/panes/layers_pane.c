/* What is loaded, and which gene networks are in use. */
#include "shell/parser.h"
#include "tui/screen/panes/panes.h"

enum { COUNT_WIDTH = 9, KIND_WIDTH = 15, MOST_WIDTH = 84 };
enum { NAME, KIND, NODES, EDGES, IN_USE }; /* the columns of `layers` */

typedef struct {
    Pane pane;
    size_t *rows; /* of the table: the gene networks, which can be switched, come first */
} LayersPane;

static const char *text_at(const Pane *pane, size_t row, size_t column, char *buffer)
{
    return ow_table_text(pane->question->value, ((const LayersPane *)pane)->rows[row], column, buffer);
}

static bool is_on(const Pane *pane, size_t row)
{
    return g_str_equal(text_at(pane, row, IN_USE, NULL), "yes");
}

/* NULL for a row that is a table of ids or labels. */
static const OwEdgeSet *set_at(const Pane *pane, size_t row)
{
    const GPtrArray *sets = pane->question->answered->state->scene->data->edge_sets;
    for (unsigned i = 0; i < sets->len; i++)
        if (g_str_equal(((OwEdgeSet *)sets->pdata[i])->name, text_at(pane, row, NAME, NULL)))
            return sets->pdata[i];
    return NULL;
}

static bool is_network(const Pane *pane, size_t row)
{
    return set_at(pane, row) && ow_is_gene_network(set_at(pane, row));
}

const char *layers_pane_source(const Pane *pane)
{
    if (pane->cursor >= pane->count)
        return NULL;
    const OwEdgeSet *set = set_at(pane, pane->cursor);
    return set ? set->source->name : text_at(pane, pane->cursor, NAME, NULL);
}

static void draw_cells(Rect line, Style style, const char *const cells[])
{
    draw_right(cut_right(&line, COUNT_WIDTH), style, "%s", cells[EDGES]);
    draw_right(cut_right(&line, COUNT_WIDTH), style, "%s", cells[NODES]);
    draw_left(cut_right(&line, MIN(KIND_WIDTH, line.width / 2)), STYLE_FAINT, cells[KIND]);
    cut_right(&line, 1);
    draw_left(line, style, cells[NAME]);
}

static void draw_row(Pane *pane, size_t row, Rect line)
{
    char buffers[IN_USE][OW_CELL_SIZE];
    const char *cells[IN_USE];
    for (size_t column = 0; column < IN_USE; column++)
        cells[column] = text_at(pane, row, column, buffers[column]);
    draw_left(cut_left(&line, 4), STYLE_HEADING,
              !is_network(pane, row) ? "" : (is_on(pane, row) ? "[✓]" : "[ ]"));
    draw_cells(line, is_on(pane, row) ? STYLE_PLAIN : STYLE_FAINT, cells);
}

static void list_rows(LayersPane *self, const OwTable *table)
{
    self->rows = g_renew(size_t, self->rows, ow_table_rows(table));
    self->pane.count = 0;
    for (int networks = 1; networks >= 0; networks--)
        for (size_t row = 0; row < ow_table_rows(table); row++)
            if (g_str_equal(ow_table_text(table, row, KIND, NULL), "gene-gene") == networks)
                self->rows[self->pane.count++] = row;
}

static void draw(Pane *pane, Rect inside)
{
    LayersPane *self = (LayersPane *)pane;
    Question *question = pane->question;
    if (question_ask(question, pane->screen->state, "layers") && question->value)
        list_rows(self, question->value);
    if (pane_draw_wait(pane, question, inside))
        return;
    if (pane->count == 0) {
        draw_notice(inside, STYLE_PLAIN,
                    "Nothing is loaded.\nPress o to open files or a folder, or type :load demo");
        return;
    }
    inside.width = MIN(inside.width, MOST_WIDTH);
    Rect header = cut_top(&inside, 1);
    draw_left(cut_left(&header, 4), STYLE_FAINT, "use");
    draw_cells(header, STYLE_FAINT, (const char *const[]){"name", "kind", "nodes", "edges"});
    pane_draw_rows(pane, inside, draw_row);
}

static void toggle_network(Pane *pane)
{
    g_autoptr(GString) names = g_string_new("use");
    for (size_t row = 0; row < pane->count; row++) {
        if (!is_network(pane, row) || is_on(pane, row) == (row == pane->cursor))
            continue;
        g_autofree char *quoted = ow_quote(text_at(pane, row, NAME, NULL));
        g_string_append_printf(names, " %s", quoted);
    }
    if (!is_network(pane, pane->cursor))
        screen_say(pane->screen, STYLE_PLAIN, "only gene networks can be switched off; x unloads the file");
    else if (g_str_equal(names->str, "use"))
        screen_say(pane->screen, STYLE_WARNING, "one network has to stay in use; switch another on first");
    else
        screen_run(pane->screen, names->str, NULL);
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

static Match match(Pane *pane, size_t row, const char *folded)
{
    return match_text(text_at(pane, row, NAME, NULL), folded);
}

void add_layers_pane(Screen *screen)
{
    static const PaneOps ops = {.scope = OW_KEYS_DATA, .draw = draw, .match = match, .act = act};
    QuestionKind kind = {table_of_command, (GDestroyNotify)ow_table_unref, .inputs = ON_NETWORKS};
    LayersPane *self = pane_new(screen, PANE_LAYERS, sizeof *self, &ops, "Layers",
                                "The networks, cohorts and tables that are loaded. The models spread over "
                                "the gene networks that are ticked.");
    self->pane.question = question_new(&screen->questions, kind);
}
