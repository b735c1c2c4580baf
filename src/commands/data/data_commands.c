/* What is loaded and in use: builtin, layers, use, dropped and derive. */
#include "commands/data/data_commands.h"

#include <math.h>

#include "base/text.h"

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
    g_autoptr(GHashTable) with_edges = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *set = data->edge_sets->pdata[i];
        g_hash_table_add(with_edges, (void *)set->source);
        g_autofree char *kind =
            g_strconcat(ow_layer(data, set->from)->name, "-", ow_layer(data, set->to)->name, NULL);
        add_layer_row(table, set->name, kind, ow_edge_set_nodes(set), (double)ow_edge_set_edges(set),
                      is_in_use(scene, set));
    }
    for (unsigned i = 0; i < data->sources->len; i++) {
        const OwSource *source = data->sources->pdata[i];
        if (*source->name && !g_hash_table_contains(with_edges, source))
            add_table_row(table, source);
    }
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
            ow_table_add_text(table, ow_node_name(data, set->from, set->first_row + row));
            ow_table_add_text(table, ow_node_name(data, set->to, matrix->column[entry]));
            if (matrix->weight)
                ow_table_add_number(table, matrix->weight[entry]);
        }
    }
    return table;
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
        if (ow_same_name(set->name, call->args[0])) {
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
            bool named = ow_same_name(names[match], word);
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
    if (call->arg_count == 1 && ow_same_name(call->args[0], "default") &&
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

static void add_dropped_row(OwTable *table, const char *file, size_t line, const char *reason,
                            const char *detail)
{
    ow_table_add_text(table, file);
    ow_table_add_number(table, line > 0 ? (double)line : NAN);
    ow_table_add_text(table, reason);
    ow_table_add_text(table, detail);
}

/* `drops` is optional. */
static void add_dropped_rows(OwTable *table, const OwSource *source, const GArray *drops)
{
    for (unsigned i = 0; drops && i < drops->len; i++) {
        const OwDrop *drop = &g_array_index(drops, OwDrop, i);
        add_dropped_row(table, source->name, drop->line, drop->reason, drop->detail);
    }
}

/* The sources of one folder or archive share their list. */
static void add_skipped_files(OwTable *table, const OwDataset *data)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned s = 0; s < data->sources->len; s++) {
        GPtrArray *files = ((const OwSource *)data->sources->pdata[s])->skipped;
        if (!files || !g_hash_table_add(seen, files))
            continue;
        for (unsigned i = 0; i < files->len; i++) {
            const OwSkipped *file = files->pdata[i];
            g_autofree char *name = g_path_get_basename(file->path);
            add_dropped_row(table, name, 0, "the whole file", file->cause);
        }
    }
}

static bool run_dropped(OwCall *call, GError **error)
{
    const OwDataset *data = call->state->scene->data;
    call->table = OW_TABLE({"file", OW_TEXT}, {"line", OW_INTEGER}, {"reason", OW_TEXT}, {"detail", OW_TEXT});
    OwSuggester suggester = {.typed = call->args[0]};
    bool found = call->arg_count == 0;
    if (call->arg_count == 0)
        add_skipped_files(call->table, data);
    for (unsigned i = 0; i < data->sources->len; i++) {
        const OwSource *source = data->sources->pdata[i];
        if (call->arg_count == 0 || ow_same_name(source->name, call->args[0])) {
            add_dropped_rows(call->table, source, source->drops);
            add_dropped_rows(call->table, source, g_hash_table_lookup(data->unmatched, source));
            found = true;
        } else {
            ow_suggester_offer(&suggester, source->name);
        }
    }
    return found || ow_suggester_fail(&suggester, "loaded file", NULL, error);
}

/* It works on a copy of its own, since `fetch` goes on if it fails. */
bool ow_run_derive(OwCall *call, GError **error)
{
    g_autoptr(OwState) state = ow_state_copy(ow_call_change(call));
    g_autoptr(OwSource) derivation = ow_source_new("derive", NULL);
    derivation->derives = true;
    derivation->format = g_strdup("similarity layers");
    derivation->command = g_strdupv((char *[]){derivation->name, NULL});
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_ptr_array_extend(sources, state->scene->data->sources, NULL, NULL);
    g_ptr_array_add(sources, derivation);
    if (!ow_state_join(state, sources, call->job, error))
        return false;
    if (!ow_dataset_has_edges_from(state->scene->data, derivation))
        return ow_fail(error, "nothing to derive from; load diseases with their phenotypes, miRNAs or "
                              "lncRNAs, and hp.obo or doid.obo");
    ow_unref(call->next);
    call->next = g_steal_pointer(&state);
    return true;
}

static OwTable *list_parts(const OwState *state)
{
    OwTable *table = OW_TABLE({"part", OW_TEXT}, {"in_use", OW_TEXT}, {"holds", OW_TEXT},
                              {"version", OW_TEXT}, {"terms", OW_TEXT});
    for (OwPart part = OW_PART_GENES; part < OW_PART_COUNT; part++) {
        const OwPartInfo *info = ow_part_info(part);
        ow_table_add_text(table, info->name);
        ow_table_add_text(table, ow_dataset_part(state->scene->data, part) ? "yes" : "no");
        ow_table_add_text(table, info->holds);
        ow_table_add_text(table, info->credit);
        ow_table_add_text(table, info->terms);
    }
    return table;
}

static bool run_builtin(OwCall *call, GError **error)
{
    if (call->arg_count == 0) {
        call->table = list_parts(call->state);
        return true;
    }
    bool off = ow_same_name(call->args[0], "off");
    if (!off && !ow_same_name(call->args[0], "on"))
        return ow_fail(error, "builtin takes on or off, not \"%s\"; `load builtin:NAME` adds one part",
                       call->args[0]);
    if (off == call->state->builtin_off)
        return true;
    OwState *state = ow_call_change(call);
    state->builtin_off = off;
    return ow_state_join(state, call->state->scene->data->sources, call->job, error);
}

const OwCommand ow_data_commands[] = {
    {.name = "builtin",
     .usage = "[on|off]",
     .summary = "list the built-in data, or do without them",
     .details = "A part joins human data when a command first needs it, unless you have loaded your own of "
                "that kind. `load builtin:NAME` adds a part beside your own, and is the only way to get the "
                "tumors, builtin:tcga. `builtin off` keeps just the parts that were loaded by name.",
     .example = "builtin",
     .most_args = 1,
     .flags = OW_CHANGES,
     .needs = OW_NEEDS_NOTHING,
     .run = run_builtin},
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
     .needs = OW_NEEDS_NOTHING,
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
    {.name = "dropped",
     .usage = "[FILE]",
     .summary = "list every row that was dropped and every name that was not matched",
     .details =
         "A row gives the file, the line and the reason. A name that could not be joined is listed once, at "
         "the line where it first stands.",
     .example = "dropped",
     .most_args = 1,
     .noun = OW_A_SOURCE,
     .needs = OW_NEEDS_NOTHING,
     .run = run_dropped},
    {.name = "derive",
     .usage = "",
     .summary = "build the cancer, miRNA and lncRNA similarity layers",
     .details =
         "Each cancer is linked to the 3 most like it by phenotypes, each miRNA to 10 by the phenotypes of "
         "its diseases, and each lncRNA to 10 by its diseases' places in Disease Ontology. It needs "
         "disease links, HPO's annotations, hp.obo and doid.obo, and builds the layers that those allow.\n"
         "The layers follow later loads and unloads, until `unload derive`.",
     .flags = OW_CHANGES | OW_NO_TABLE,
     .needs = OW_NEEDS_NOTHING,
     .run = ow_run_derive},
    {0},
};
