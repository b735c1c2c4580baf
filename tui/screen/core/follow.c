#include "tui/screen/core/follow.h"

#include "shell/parser.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/core/views.h"

const char *text_of_cell(const OwTable *table, size_t row, const char *column)
{
    int index = ow_table_find_column(table, column);
    if (index < 0 || ow_table_column(table, index)->type != OW_TEXT)
        return NULL;
    const char *text = ow_table_text(table, row, index, NULL);
    return *text ? text : NULL;
}

void follow_node(Screen *screen, const OwDataset *data, OwMergedNode node)
{
    Card card = {.name = g_strdup(ow_node_name(data, node.layer, node.node)), .layer = node.layer};
    view_open_card(screen, VIEW_GENE, card);
}

static bool is_in_networks(unsigned layer)
{
    return layer < OW_WALK_LAYERS || layer >= OW_FIXED_LAYERS;
}

/* The node in a column that is named after its layer, or that may hold a node of any. A path or a remark may
 * follow it. */
static bool find_node(const OwDataset *data, const char *column, const char *text, OwMergedNode *found)
{
    static const char *const any_layer[] = {"neighbor", "seed", "source", "name", "from", NULL};
    unsigned named = ow_dataset_find_layer(data, column);
    g_auto(GStrv) parts = g_regex_split_simple(" ─| itself| \\(other", text, 0, 0);
    const char *name = parts[0] ? parts[0] : text;
    for (unsigned layer = 0; layer < data->layers->len; layer++) {
        if (!is_in_networks(layer) || (layer != named && !g_strv_contains(any_layer, column)))
            continue;
        *found = (OwMergedNode){layer, ow_dataset_find(data, layer, name, NULL)};
        if (found->node != OW_NONE)
            return true;
    }
    return false;
}

static void add_gene(GArray *genes, uint32_t gene)
{
    for (unsigned i = 0; i < genes->len; i++)
        if (g_array_index(genes, uint32_t, i) == gene)
            return;
    g_array_append_val(genes, gene);
}

/* By exact spelling, since cells also hold words such as "set" and "max". */
static void add_genes_in_text(GArray *genes, const OwDataset *data, const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, " ,;()", -1);
    for (char **word = words; *word; word++) {
        uint32_t gene = **word ? ow_dataset_find(data, OW_GENE, *word, NULL) : OW_NONE;
        if (gene != OW_NONE && g_str_equal(ow_node_name(data, OW_GENE, gene), *word))
            add_gene(genes, gene);
    }
}

/* Its one gene, the genes that it lists, or else a gene set's members (uint32_t). */
static GArray *genes_of_row(const OwDataset *data, const OwTable *table, size_t row)
{
    static const char *const lists[] = {"gene",   "gene1", "gene2",   "neighbor", "seed",
                                        "source", "genes", "members", "path"};
    GArray *genes = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < G_N_ELEMENTS(lists) && !(i == 1 && genes->len > 0); i++)
        if (text_of_cell(table, row, lists[i]))
            add_genes_in_text(genes, data, text_of_cell(table, row, lists[i]));
    const char *name = text_of_cell(table, row, "set");
    const OwSparse *sets = ow_dataset_links(data, OW_GENE_SET, OW_GENE);
    uint32_t set = name && sets && genes->len == 0 ? ow_dataset_find(data, OW_GENE_SET, name, NULL) : OW_NONE;
    if (set != OW_NONE)
        g_array_append_vals(genes, sets->column + sets->start[set], ow_sparse_degree(sets, set));
    return genes;
}

static void open_row(Screen *screen, const char *title, const OwTable *table, size_t row)
{
    const OwDataset *data = screen->state->scene->data;
    g_autoptr(GArray) genes = genes_of_row(data, table, row);
    char buffer[OW_CELL_SIZE];
    Card card = {.name = g_strdup_printf("%s: %s", title, ow_table_text(table, row, 0, buffer)),
                 .layer = genes->len > 0 ? OW_GENE : OW_NONE,
                 .cells = glossary_table(),
                 .genes = OW_TABLE({"gene", OW_TEXT})};
    glossary_add_row(card.cells, table, row);
    for (unsigned i = 0; i < genes->len; i++)
        ow_table_add_text(card.genes, ow_node_name(data, OW_GENE, g_array_index(genes, uint32_t, i)));
    view_open_card(screen, VIEW_ROW, card);
}

void follow_row(Screen *screen, const char *title, const OwTable *table, size_t row)
{
    const OwDataset *data = screen->state->scene->data;
    for (size_t index = 0; index < ow_table_columns(table); index++) {
        const char *column = ow_table_column(table, index)->name;
        const char *name = text_of_cell(table, row, column);
        OwMergedNode node;
        if (name && (g_str_equal(column, "sample") || g_str_equal(column, "patient"))) {
            view_open_card(screen, VIEW_PATIENT, (Card){.name = g_strdup(name), .layer = OW_SAMPLE});
            return;
        }
        /* A row with a list of genes may well be named after one of them. */
        bool is_label = g_str_equal(column, "name") &&
                        (text_of_cell(table, row, "genes") || text_of_cell(table, row, "members"));
        if (name && !is_label && find_node(data, column, name, &node)) {
            follow_node(screen, data, node);
            return;
        }
    }
    open_row(screen, title, table, row);
}

/* NULL, with a message, if the row has none. */
static char *join_genes(Screen *screen, const OwTable *table, size_t row, bool as_words)
{
    const OwDataset *data = screen->state->scene->data;
    g_autoptr(GArray) genes = genes_of_row(data, table, row);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < genes->len; i++) {
        const char *name = ow_node_name(data, OW_GENE, g_array_index(genes, uint32_t, i));
        g_autofree char *word = as_words ? ow_quote(name) : g_strdup(name);
        if (i > 0)
            g_string_append_c(text, as_words ? ' ' : ',');
        g_string_append(text, word);
    }
    if (genes->len == 0)
        screen_say(screen, STYLE_PLAIN, "this row names no gene");
    return g_string_free(text, genes->len == 0);
}

void seed_with_row(Screen *screen, const OwTable *table, size_t row)
{
    if (text_of_cell(table, row, "sample") && !text_of_cell(table, row, "gene")) {
        screen_run_on(screen, "sample ", text_of_cell(table, row, "sample"));
        return;
    }
    g_autofree char *genes = join_genes(screen, table, row, true);
    if (!genes)
        return;
    screen_run(screen, "seeds %s", genes);
    if (screen_has_network(screen)) {
        view_show(screen, VIEW_EXPLORE);
        view_focus(screen, PANE_RANKING);
    }
}

void group_by_row(Screen *screen, const OwTable *table, size_t row)
{
    g_autofree char *genes = join_genes(screen, table, row, false);
    if (!genes)
        return;
    bool narrows = screen->group && !ow_group_is_everyone(screen->group);
    g_autofree char *group = narrows ? g_strconcat(screen->group->name, " & ", genes, NULL) : g_strdup(genes);
    screen_run_on(screen, "site ", group);
    view_show(screen, VIEW_COHORT);
}
