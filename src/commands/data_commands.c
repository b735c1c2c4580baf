/* What is loaded and in use: layers, use, derive, dropped and fetch. */
#include <string.h>

#include "base/text.h"
#include "commands/command.h"

static bool is_in_use(const OwScene *scene, const OwEdgeSet *set)
{
    for (unsigned i = 0; i < scene->network_count; i++)
        if (scene->network_sets[i] == set)
            return true;
    return !ow_is_gene_network(set);
}

static void add_layer_row(OwTable *table, const char *name, const char *kind, double nodes, double edges,
                          bool in_use)
{
    ow_table_add_text(table, name);
    ow_table_add_text(table, kind);
    ow_table_add_number(table, nodes);
    ow_table_add_number(table, edges);
    ow_table_add_text(table, in_use ? "yes" : "no");
}

static bool has_edge_set(const OwDataset *data, const OwSource *source)
{
    for (unsigned i = 0; i < data->edge_sets->len; i++)
        if (((const OwEdgeSet *)data->edge_sets->pdata[i])->source == source)
            return true;
    return false;
}

/* A source of ids, labels or clinical columns. */
static void add_table_row(OwTable *table, const OwSource *source)
{
    g_autoptr(OwNames) described = ow_names_new(NULL, NULL);
    for (unsigned i = 0; i < source->aliases->len; i++)
        ow_names_add_folded(described, g_array_index(source->aliases, OwAlias, i).name);
    uint32_t count = ow_names_count(described);
    const OwNames *names = source->names->len > 0 ? source->names->pdata[0] : NULL;
    g_autofree char *kind =
        g_strdup_printf("%s-%s", names ? ow_names_layer(names) : "empty", count > 0 ? "ids" : "table");
    add_layer_row(table, source->name, kind, count > 0 || !names ? count : ow_names_count(names), 0, true);
}

static OwTable *list_layers(const OwScene *scene)
{
    const OwDataset *data = scene->data;
    OwTable *table = OW_TABLE({"name", OW_TEXT}, {"kind", OW_TEXT}, {"nodes", OW_INTEGER},
                              {"edges", OW_INTEGER}, {"in_use", OW_TEXT});
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *set = data->edge_sets->pdata[i];
        g_autofree char *kind =
            g_strconcat(ow_layer(data, set->from)->name, "-", ow_layer(data, set->to)->name, NULL);
        add_layer_row(table, set->name, kind, ow_edge_set_nodes(set), (double)ow_edge_set_edges(set),
                      is_in_use(scene, set));
    }
    for (unsigned i = 0; i < data->sources->len; i++)
        if (!has_edge_set(data, data->sources->pdata[i]))
            add_table_row(table, data->sources->pdata[i]);
    return table;
}

/* As a tidy table, which `load` reads back. */
static OwTable *list_edges(const OwDataset *data, const OwEdgeSet *set)
{
    const OwSparse *matrix = set->matrix;
    bool within = set->from == set->to;
    g_autofree char *first = g_strconcat(ow_layer(data, set->from)->name, within ? "1" : "", NULL);
    g_autofree char *second = g_strconcat(ow_layer(data, set->to)->name, within ? "2" : "", NULL);
    OwTable *table = OW_TABLE({first, OW_TEXT}, {second, OW_TEXT});
    if (matrix->weight)
        ow_table_add_column(table, "weight", OW_SCORE);
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++) {
            if (within && !(set->flags & OW_DIRECTED) && matrix->column[entry] < row)
                continue;
            ow_table_add_text(table, ow_node_name(data, set->from, row));
            ow_table_add_text(table, ow_node_name(data, set->to, matrix->column[entry]));
            if (matrix->weight)
                ow_table_add_number(table, matrix->weight[entry]);
        }
    }
    return table;
}

static bool same_name(const char *a, const char *b)
{
    g_autofree char *first = ow_fold(a);
    g_autofree char *second = ow_fold(b);
    return strcmp(first, second) == 0;
}

static bool run_layers(OwCall *call, GError **error)
{
    const OwDataset *data = call->state->scene->data;
    if (call->arg_count == 0) {
        call->table = list_layers(call->state->scene);
        return true;
    }
    OwSuggester suggester = {.typed = call->args[0]};
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *set = data->edge_sets->pdata[i];
        if (same_name(set->name, call->args[0])) {
            call->table = list_edges(data, set);
            return true;
        }
        ow_suggester_offer(&suggester, set->name);
    }
    return ow_suggester_fail(&suggester, "layer", "`layers` lists them", error);
}

/* A network's own name comes first, then its source's, then "all". */
typedef enum { BY_NETWORK, BY_SOURCE, BY_ALL, MATCHES } Match;

static bool choose_networks(const OwDataset *data, const char *word, GPtrArray *chosen, GError **error)
{
    OwSuggester suggester = {.typed = word};
    g_autoptr(GString) known = g_string_new(NULL);
    for (Match match = BY_NETWORK; match < MATCHES; match++) {
        bool found = false;
        for (unsigned i = 0; i < data->edge_sets->len; i++) {
            const OwEdgeSet *set = data->edge_sets->pdata[i];
            if (!ow_is_gene_network(set))
                continue;
            const char *names[MATCHES] = {set->name, set->source->name, "all"};
            bool named = same_name(names[match], word);
            if (named && !g_ptr_array_find(chosen, set->name, NULL))
                g_ptr_array_add(chosen, (char *)set->name);
            found = found || named;
            if (match == BY_NETWORK) {
                ow_suggester_offer(&suggester, set->name);
                g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "the networks are ", set->name);
            }
        }
        if (found)
            return true;
    }
    return ow_suggester_fail(&suggester, "gene network", known->len > 0 ? known->str : "none is loaded",
                             error);
}

static bool run_use(OwCall *call, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_null_terminated(1, NULL, true);
    const OwDataset *data = call->state->scene->data;
    if (call->arg_count == 1 && same_name(call->args[0], "default") &&
        !choose_networks(data, call->args[0], chosen, NULL)) {
        ow_state_set_networks(ow_call_change(call), NULL);
        return true;
    }
    for (unsigned i = 0; i < call->arg_count; i++)
        if (!choose_networks(data, call->args[i], chosen, error))
            return false;
    ow_state_set_networks(ow_call_change(call), (const char *const *)chosen->pdata);
    return true;
}

const OwCommand ow_data_commands[] = {
    {.name = "layers",
     .usage = "[NAME]",
     .summary = "list what is loaded, or the edges of one layer",
     .details =
         "A row for each network, cohort, set of links and table, with the nodes that have an edge in it "
         "and its edges after repeats were merged. With a name it lists that layer's edges, under the "
         "joined names, as a tidy table that load reads back.",
     .example = "layers",
     .most_args = 1,
     .noun = OW_A_NETWORK,
     .run = run_layers},
    {.name = "use",
     .usage = "NAME...|all|default",
     .summary = "choose the gene networks in use",
     .details = "A name is a network's, or a file's for all of its channels. By default every network is in "
                "use, but a file with a combined score counts as that score alone.",
     .example = "use all",
     .least_args = 1,
     .most_args = OW_MANY,
     .noun = OW_A_NETWORK,
     .flags = OW_CHANGES | OW_NO_TABLE,
     .run = run_use},
    {0},
};
