/* The network around a ranking or a node: subnet, modules, neighbors and path. */
#include "analysis/excerpt/set_name.h"
#include "analysis/excerpt/strongest_paths.h"
#include "base/order.h"
#include "commands/ranking/excerpt_call.h"
#include "present/network/excerpt_files.h"

enum { MODULES_TOP = 100, PATHS_TOP = 5, MOST_PATHS = 100 };

/* False, and no row, for a module of fewer than two nodes. */
static bool add_module(OwTable *table, const OwExcerpt *excerpt, const uint32_t *modules, uint32_t module)
{
    g_autoptr(GString) members = g_string_new(NULL);
    g_autoptr(GArray) genes = g_array_new(false, false, sizeof(uint32_t));
    uint32_t nodes = 0;
    uint32_t seeds = 0;
    for (uint32_t i = 0; i < excerpt->node_count; i++) {
        if (modules[i] != module)
            continue;
        g_string_append_printf(members, "%s%s", nodes++ ? ", " : "", excerpt->nodes[i].label);
        seeds += excerpt->nodes[i].role == OW_ROLE_SEED;
        if (excerpt->nodes[i].layer == OW_GENE)
            g_array_append_val(genes, excerpt->nodes[i].node);
    }
    if (nodes < 2)
        return false;
    OwSetName name = ow_name_by_set(excerpt->data, (uint32_t *)(void *)genes->data, genes->len);
    ow_table_add_number(table, module + 1);
    ow_table_add_text(table, name.text);
    ow_table_add_number(table, name.text ? (double)name.overlap : NAN);
    ow_table_add_number(table, nodes);
    ow_table_add_number(table, seeds);
    ow_table_add_text(table, members->str);
    for (unsigned i = 0; i < genes->len; i++)
        ow_table_mention_node(table, OW_GENE,
                              ow_node_name(excerpt->data, OW_GENE, g_array_index(genes, uint32_t, i)));
    g_free(name.text);
    return true;
}

static OwExcerpt *noted_excerpt(const OwCall *call, size_t top, GError **error)
{
    OwExcerpt *excerpt = ow_call_excerpt(call, top, error);
    if (excerpt && excerpt->seeds_left_out)
        ow_job_note(call->job, "the subnetwork holds %u of the %u seeds; seeds=N asks for more",
                    excerpt->seeds_shown, excerpt->seeds_shown + excerpt->seeds_left_out);
    return excerpt;
}

static bool run_subnet(OwCall *call, GError **error)
{
    enum { EDGES, NODES };
    unsigned rows = EDGES;
    if (!ow_check_graph_or_table_name(call->output, error) || !ow_call_choice(call, "rows", &rows, error))
        return false;
    g_autoptr(OwExcerpt) excerpt = noted_excerpt(call, OW_EXCERPT_TOP, error);
    if (!excerpt)
        return false;
    if (!call->output || !ow_is_graph_file(call->output)) {
        call->table = rows == NODES ? ow_excerpt_node_table(excerpt) : ow_excerpt_edge_table(excerpt);
        return true;
    }
    g_autoptr(OwTable) nodes = ow_excerpt_node_table(excerpt);
    return ow_call_save_graph(call, excerpt, nodes, error);
}

static bool run_modules(OwCall *call, GError **error)
{
    g_autoptr(OwExcerpt) excerpt = noted_excerpt(call, MODULES_TOP, error);
    if (!excerpt)
        return false;
    g_autofree uint32_t *modules = ow_excerpt_modules(excerpt);
    call->table = OW_TABLE({"module", OW_INTEGER}, {"name", OW_TEXT}, {"overlap", OW_INTEGER},
                           {"nodes", OW_INTEGER}, {"seeds", OW_INTEGER}, {"members", OW_TEXT});
    for (uint32_t module = 0; add_module(call->table, excerpt, modules, module);)
        module++;
    return true;
}

/* The papers' four layers and a project's own: not samples, gene sets or ontologies. */
static bool *network_layers(const OwDataset *data)
{
    bool *layers = g_new0(bool, data->layers->len);
    for (unsigned layer = 0; layer < OW_WALK_LAYERS; layer++)
        layers[layer] = true;
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *set = data->edge_sets->pdata[i];
        if (set->flags & OW_AS_GIVEN)
            layers[set->from] = layers[set->to] = true;
    }
    return layers;
}

/* NAME, in the first layer that has it, or LAYER:NAME. */
static bool find_node(const OwDataset *data, const bool *layers, const char *name, OwMergedNode *found,
                      GError **error)
{
    unsigned likeliest = OW_GENE;
    for (unsigned layer = 0; layer < data->layers->len; layer++) {
        *found = (OwMergedNode){layer, layers[layer] ? ow_dataset_find(data, layer, name, NULL) : OW_NONE};
        if (found->node != OW_NONE)
            return true;
        if (layers[layer] && ow_layer(data, likeliest)->count == 0 && ow_layer(data, layer)->count > 0)
            likeliest = layer;
    }
    g_auto(GStrv) parts = g_strsplit(name, ":", 2);
    unsigned named = parts[0] && parts[1] ? ow_dataset_find_layer(data, parts[0]) : OW_NONE;
    bool prefixed = named != OW_NONE && layers[named];
    found->layer = prefixed ? named : likeliest;
    found->node = ow_dataset_find(data, found->layer, prefixed ? parts[1] : name, error);
    return found->node != OW_NONE;
}

static void add_neighbor(OwTable *table, const OwScene *scene, const OwMergedGraph *merged,
                         const OwRanking *ranking, OwMergedNode centre, uint32_t number)
{
    OwMergedNode node = ow_merged_graph_node(merged, number);
    bool out = ow_sparse_find(merged->out, ow_merged_graph_number(merged, centre), number) != OW_NONE;
    bool in = ow_sparse_find(merged->in, ow_merged_graph_number(merged, centre), number) != OW_NONE;
    g_autoptr(GArray) sources = ow_edge_sources(scene, out ? centre : node, out ? node : centre);
    g_autofree char *networks = ow_edge_sources_text(sources);
    bool scored = ranking && ranking->values[node.layer];
    const char *one_way = out ? "out" : "in";
    const char *known = scored && ranking->known[node.layer][node.node] ? "yes" : "no";
    ow_table_add_text(table, ow_node_label(scene->data, node.layer, node.node));
    ow_table_mention_node(table, node.layer, ow_node_name(scene->data, node.layer, node.node));
    ow_table_add_text(table, ow_layer(scene->data, node.layer)->name);
    ow_table_add_number(table, g_array_index(sources, OwEdgeSource, 0).weight);
    ow_table_add_text(table, networks);
    ow_table_add_text(table, in && out ? "both" : one_way);
    ow_table_add_number(table, ow_sparse_degree(merged->out, number));
    ow_table_add_number(table, scored ? ow_ranking_score(ranking, node.layer, node.node) : NAN);
    ow_table_add_text(table, scored ? known : NULL);
}

/* The best `top` of one layer: by score, or by weight where `scores` is NULL. Returns how many. */
static size_t best_neighbors(const OwMergedGraph *merged, uint32_t centre, unsigned layer,
                             const float *scores, size_t top, uint32_t *numbers)
{
    g_autofree float *merits = g_new0(float, merged->out->rows);
    size_t count = 0;
    for (uint32_t number = merged->first[layer]; number < merged->first[layer + 1]; number++) {
        uint32_t entry = ow_sparse_find(merged->out, centre, number);
        if (entry == OW_NONE && ow_sparse_find(merged->in, centre, number) == OW_NONE)
            continue;
        float weight = entry == OW_NONE ? 0 : ow_sparse_weight(merged->out, entry);
        merits[number] = scores ? scores[number - merged->first[layer]] : weight;
        numbers[count++] = number;
    }
    return ow_order_best(merits, numbers, count, top);
}

static bool run_neighbors(OwCall *call, GError **error)
{
    const OwScene *scene = call->state->scene;
    g_autofree bool *layers = network_layers(scene->data);
    OwMergedNode centre = {0};
    size_t top = SIZE_MAX;
    if (!ow_call_top(call, &top, error) || !find_node(scene->data, layers, call->args[0], &centre, error))
        return false;
    g_autoptr(OwRanking) ranking = ow_state_ranking(call->state, call->job, NULL);
    if (!ow_job_check(call->job, error))
        return false;
    g_autoptr(OwMergedGraph) merged = ow_merged_graph_new(scene, layers);
    g_autofree uint32_t *numbers = g_new0(uint32_t, merged->out->rows);
    call->table =
        OW_TABLE({"neighbor", OW_TEXT}, {"kind", OW_TEXT}, {"weight", OW_SCORE}, {"network", OW_TEXT},
                 {"direction", OW_TEXT}, {"degree", OW_INTEGER}, {"score", OW_SCORE}, {"known", OW_TEXT});
    for (unsigned layer = 0; layer < merged->layer_count; layer++) {
        const float *scores = ranking ? ranking->values[layer] : NULL;
        size_t count =
            best_neighbors(merged, ow_merged_graph_number(merged, centre), layer, scores, top, numbers);
        for (size_t i = 0; i < count; i++)
            add_neighbor(call->table, scene, merged, ranking, centre, numbers[i]);
    }
    if (ow_table_rows(call->table) == 0)
        ow_job_note(call->job, "%s has no edge in the networks in use", call->args[0]);
    return true;
}

static OwTable *path_table(const OwDataset *data, const GPtrArray *paths)
{
    OwTable *table =
        OW_TABLE({"rank", OW_INTEGER}, {"steps", OW_INTEGER}, {"strength", OW_SCORE}, {"path", OW_TEXT});
    for (unsigned i = 0; i < paths->len; i++) {
        const OwPath *path = paths->pdata[i];
        g_autofree char *text = ow_path_text(data, path);
        ow_table_add_number(table, i + 1);
        ow_table_add_number(table, path->steps);
        ow_table_add_number(table, path->strength);
        ow_table_add_text(table, text);
        for (const OwMergedNode *node = path->nodes; node <= path->nodes + path->steps; node++)
            ow_table_mention_node(table, node->layer, ow_node_name(data, node->layer, node->node));
    }
    return table;
}

static bool run_path(OwCall *call, GError **error)
{
    const OwScene *scene = call->state->scene;
    g_autofree bool *layers = network_layers(scene->data);
    OwMergedNode start = {0};
    OwMergedNode goal = {0};
    enum { OWN, ALL };
    unsigned via = OWN;
    size_t top = PATHS_TOP;
    if (!ow_call_count(call, "top", 1, MOST_PATHS, &top, error) ||
        !ow_call_choice(call, "via", &via, error) ||
        !find_node(scene->data, layers, call->args[0], &start, error) ||
        !find_node(scene->data, layers, call->args[1], &goal, error))
        return false;
    for (unsigned layer = OW_GENE + 1; via == OWN && layer < scene->data->layers->len; layer++)
        layers[layer] = layer == start.layer || layer == goal.layer;
    g_autoptr(OwMergedGraph) merged = ow_merged_graph_new(scene, layers);
    g_autoptr(GPtrArray) paths = ow_paths_between(scene, merged, start, goal, top);
    if (paths->len == 0)
        ow_job_note(call->job, "no path leads from %s to %s in the networks in use%s", call->args[0],
                    call->args[1], via == OWN ? "; via=all tries the other layers too" : "");
    call->table = path_table(scene->data, paths);
    return true;
}

static const OwOption subnet_options[] = {
    {"top", "N", "how many candidates, at most 1000", OW_PLAIN},
    {"seeds", "N", "how many seeds (default: the notable ones, up to 5 more than top)", OW_PLAIN},
    {"layer", "NAME", "the layer of the candidates (default: genes)", OW_A_LAYER},
    {0},
};

const OwCommand ow_graph_commands[] = {
    {.name = "subnet",
     .usage = "",
     .summary = "the seeds, the top candidates and the nodes that connect them",
     .details =
         "It takes the top 20 candidates, the heaviest seeds, the seeds that feed the candidates "
         "most, and single nodes that tie stray parts to the rest. Every edge between these nodes is "
         "listed with the networks that hold it. With gene=, it is that gene and 20 of its neighbours, and "
         "needs no seeds.\n"
         "After \">\", a name that ends in .graphml, .sif or .cyjs (Cytoscape JSON) gives a graph file. "
         "GraphML and Cytoscape JSON carry each node's kind, role, rank, score, module and position; "
         "beside a SIF file, save rows=nodes as a table.",
     .example = "cancer \"Breast cancer\"; subnet top=10 rows=nodes; subnet > breast.graphml",
     .options =
         (const OwOption[]){{"rows", "edges|nodes", "what the table lists (default: edges)", OW_A_CHOICE},
                            {"gene", "GENE", "this gene's neighbourhood instead", OW_A_GENE},
                            {0}},
     .shared_options = subnet_options,
     .flags = OW_OWN_OUTPUT,
     .run = run_subnet},
    {.name = "modules",
     .usage = "",
     .summary = "the nodes of subnet, by community",
     .details =
         "A row for each value of the column module in `subnet top=100 rows=nodes`, but for nodes with no "
         "edge. A gene set or complex that holds most of a module's genes names it. The name tests nothing, "
         "since neighbours in a network share pathways anyway: enrich has the test.",
     .example = "cancer \"Breast cancer\"; modules top=40",
     .shared_options = subnet_options,
     .run = run_modules},
    {.name = "neighbors",
     .usage = "GENE",
     .summary = "a node's neighbours, with the source of each edge",
     .details =
         "Layer by layer, by score in the present ranking, or by weight while no seeds are picked. It takes "
         "a miRNA, lncRNA or cancer too; write lncrna:TERC for a name that a gene has as well.",
     .example = "neighbors TP53 top=5",
     .least_args = 1,
     .most_args = 1,
     .noun = OW_A_GENE,
     .options = (const OwOption[]){{"top", "N|all", "how many of each layer (default: all)", OW_PLAIN}, {0}},
     .run = run_neighbors},
    {.name = "path",
     .usage = "FROM TO",
     .summary = "the strongest of the shortest paths between two nodes",
     .details =
         "Of the paths with the fewest steps, those come first that a walker is likeliest to take if it "
         "follows edges by weight; that chance is the strength. So a path through a hub or over a weak "
         "edge comes late. Nodes are named as for neighbors.",
     .example = "path BRCA1 KRAS",
     .least_args = 2,
     .most_args = 2,
     .noun = OW_A_GENE,
     .options =
         (const OwOption[]){{"top", "N", "how many paths (default: 5, at most 100)", OW_PLAIN},
                            {"via", "own|all",
                             "through genes and the two ends' own layers (default), or through all layers",
                             OW_A_CHOICE},
                            {0}},
     .run = run_path},
    {0},
};
