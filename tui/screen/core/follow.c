#include "tui/screen/core/follow.h"

#include "shell/parser.h"
#include "tui/screen/core/views.h"

const char *text_of_cell(const OwTable *table, size_t row, const char *column)
{
    int index = ow_table_find_column(table, column);
    if (index < 0 || ow_table_column(table, index)->type != OW_TEXT)
        return NULL;
    const char *text = ow_table_text(table, row, index, NULL);
    return *text ? text : NULL;
}

/* Those that the row names, or else its gene set's members. The dataset or the table owns the names. */
static GPtrArray *genes_of_row(const OwDataset *data, const OwTable *table, size_t row)
{
    GPtrArray *genes = g_ptr_array_new_null_terminated(1, NULL, true);
    size_t count = 0;
    const OwRowNode *nodes = ow_table_row_nodes(table, row, &count);
    for (size_t i = 0; i < count; i++)
        if (nodes[i].layer == OW_GENE &&
            !g_ptr_array_find_with_equal_func(genes, nodes[i].name, g_str_equal, NULL))
            g_ptr_array_add(genes, (char *)nodes[i].name);
    const OwSparse *sets = ow_dataset_links(data, OW_GENE_SET, OW_GENE);
    if (!sets || count != 1 || nodes[0].layer != OW_GENE_SET)
        return genes;
    uint32_t set = ow_dataset_find(data, OW_GENE_SET, nodes[0].name, NULL);
    for (uint32_t i = 0; set != OW_NONE && i < ow_sparse_degree(sets, set); i++)
        g_ptr_array_add(genes, (char *)ow_node_name(data, OW_GENE, sets->column[sets->start[set] + i]));
    return genes;
}

void follow_row(Screen *screen, const char *title, OwTable *table, size_t row)
{
    size_t count = 0;
    const OwRowNode *first = ow_table_row_nodes(table, row, &count);
    g_autoptr(GPtrArray) genes = genes_of_row(screen->state->scene->data, table, row);
    if (count > 0 && first->layer != OW_GENE_SET && genes->len <= 1) {
        view_open_node(screen, first->layer, first->name);
        return;
    }
    char buffer[OW_CELL_SIZE];
    Card card = {.name = g_strdup_printf("%s: %s", title, ow_table_text(table, row, 0, buffer)),
                 .layer = genes->len > 0 ? OW_GENE : OW_NONE,
                 .table = ow_ref(table),
                 .row = row,
                 .genes = OW_TABLE({"gene", OW_TEXT})};
    for (unsigned i = 0; i < genes->len; i++)
        ow_table_add_node(card.genes, OW_GENE, genes->pdata[i]);
    view_open_card(screen, VIEW_ROW, card);
}

static bool has_genes(Screen *screen, const GPtrArray *genes)
{
    if (genes->len == 0)
        screen_say(screen, STYLE_PLAIN, "this row names no gene");
    return genes->len > 0;
}

void seed_with_row(Screen *screen, const OwTable *table, size_t row)
{
    size_t count = 0;
    const OwRowNode *first = ow_table_row_nodes(table, row, &count);
    if (count > 0 && first[count - 1].layer == OW_SAMPLE) {
        screen_run(screen, "sample ", first[count - 1].name);
        return;
    }
    g_autoptr(GPtrArray) genes = genes_of_row(screen->state->scene->data, table, row);
    if (!has_genes(screen, genes))
        return;
    g_autoptr(GString) command = g_string_new("seeds");
    for (unsigned i = 0; i < genes->len; i++)
        ow_append_word(command, " ", genes->pdata[i]);
    screen_run(screen, command->str, NULL);
    if (screen_has_network(screen)) {
        view_show(screen, VIEW_EXPLORE);
        view_focus(screen, PANE_RANKING);
    }
}

void narrow_group(Screen *screen, const OwCondition *condition, OrderKind kind)
{
    g_autoptr(OwCondition) both = ow_condition_and(screen->group->condition, condition);
    g_autofree char *text = ow_condition_text(both);
    screen_order(screen, kind, "site ", text);
    view_show(screen, VIEW_COHORT);
}

void group_by_row(Screen *screen, const OwTable *table, size_t row)
{
    g_autoptr(GPtrArray) genes = genes_of_row(screen->state->scene->data, table, row);
    if (!screen->group) {
        screen_say(screen, STYLE_PLAIN, "no cohort is loaded");
    } else if (has_genes(screen, genes)) {
        g_autoptr(OwCondition) carriers =
            ow_condition_carriers(screen->group->cohort, (const char *const *)genes->pdata);
        narrow_group(screen, carriers, ORDER_COMMAND);
    }
}
