#include "analysis/subnet/subnet_choice.h"

#include "analysis/subnet/paths.h"
#include "base/order.h"

/* Stray parts of the picture are tied to the rest through one linking node at most. */
enum { BRIDGE_STEPS = 2, CANDIDATES_PER_BRIDGE = 3 };

void ow_subnet_choice_clear(OwSubnetChoice *choice)
{
    g_clear_pointer(&choice->web, ow_merged_graph_unref);
    g_clear_pointer(&choice->seeds, g_array_unref);
    g_clear_pointer(&choice->members, g_array_unref);
    g_free(choice->is_seed);
    g_free(choice->place);
    ow_graph_clear(&choice->steps);
}

/* A cancer links to all its seeds, so as a node it would only hide how they relate. */
static OwMergedGraph *web_to_show(const OwScene *scene, const OwRanking *ranking, unsigned layer)
{
    g_autofree bool *layers = ow_scored_layers(ranking);
    layers[OW_CANCER] &= layer == OW_CANCER;
    return ow_merged_graph_new(scene, layers);
}

static void add_seed(OwSubnetChoice *choice, OwSeed seed)
{
    uint32_t number = ow_merged_graph_number(choice->web, (OwMergedNode){seed.layer, seed.node});
    if (number == OW_NONE || choice->is_seed[number] || !(seed.weight > 0))
        return;
    choice->is_seed[number] = true;
    g_array_append_val(choice->seeds, seed);
}

/* A subject's miRNAs and lncRNAs are seeds too, and each layer of them weighs as much as its genes. */
static void find_seeds(OwSubnetChoice *choice, const OwQuery *query)
{
    double total = 0;
    for (uint32_t i = 0; i < query->seed_count; i++) {
        add_seed(choice, query->seeds[i]);
        total += query->seeds[i].weight;
    }
    for (unsigned layer = OW_GENE + 1; layer < choice->ranking->layer_count; layer++) {
        const bool *known = choice->ranking->values[layer] ? choice->ranking->known[layer] : NULL;
        uint32_t size = known ? ow_layer(choice->scene->data, layer)->count : 0;
        uint32_t count = 0;
        for (uint32_t node = 0; node < size; node++)
            count += known[node];
        for (uint32_t node = 0; node < size; node++)
            if (known[node])
                add_seed(choice, (OwSeed){layer, node, (float)((total > 0 ? total : 1) / count)});
    }
}

static uint32_t admit(OwSubnetChoice *choice, OwMergedNode node)
{
    uint32_t number = ow_merged_graph_number(choice->web, node);
    if (choice->place[number] == OW_NONE) {
        choice->place[number] = choice->members->len;
        g_array_append_val(choice->members, number);
    }
    return choice->place[number];
}

static void admit_path(OwSubnetChoice *choice, const OwPath *path)
{
    for (unsigned i = 0; path && i < path->steps; i++) {
        uint32_t from = admit(choice, path->nodes[i]);
        ow_graph_add_edge(&choice->steps, from, admit(choice, path->nodes[i + 1]), 1);
    }
}

static GPtrArray *search(const OwSubnetChoice *choice, const GArray *starts, const OwMergedNode *goals,
                         size_t count, unsigned most_steps, GError **error)
{
    return ow_paths_from(choice->scene, choice->web, (const OwSeed *)(void *)starts->data, starts->len, goals,
                         count, most_steps, error);
}

static bool admit_with_paths(OwSubnetChoice *choice, const OwMergedNode *nodes, size_t count, GError **error)
{
    for (size_t i = 0; i < count; i++)
        admit(choice, nodes[i]);
    g_autoptr(GPtrArray) paths = search(choice, choice->seeds, nodes, count, G_MAXUINT, error);
    for (unsigned i = 0; paths && i < paths->len; i++)
        admit_path(choice, paths->pdata[i]);
    return paths != NULL;
}

static bool admit_candidates(OwSubnetChoice *choice, const OwSubnetRequest *request, GError **error)
{
    g_autoptr(GArray) order =
        ow_ranking_order(choice->ranking, choice->scene, request->layer, false, request->top);
    g_autofree OwMergedNode *nodes = g_new0(OwMergedNode, order->len + 1);
    for (unsigned i = 0; i < order->len; i++) {
        uint32_t node = g_array_index(order, uint32_t, i);
        if (choice->ranking->values[request->layer][node] != 0)
            nodes[choice->candidates++] = (OwMergedNode){request->layer, node};
    }
    return admit_with_paths(choice, nodes, choice->candidates, error);
}

/* What a seed sends straight to the members, after a little for its weight alone to order the rest. */
static float seed_merit(const OwSubnetChoice *choice, const OwSeed *seed, uint32_t number)
{
    const OwSparse *out = choice->web->out;
    float chance = ow_sparse_degree(out, number) ? 1e-7F : 1e-14F;
    for (uint32_t entry = out->start[number]; entry < out->start[number + 1]; entry++)
        if (choice->place[out->column[entry]] != OW_NONE)
            chance += out->weight[entry];
    return seed->weight * chance;
}

/* Fills what is left of the room with the best of the first `offered` seeds. */
static void admit_seeds(OwSubnetChoice *choice, size_t offered, size_t room)
{
    const OwSeed *seeds = (const OwSeed *)(void *)choice->seeds->data;
    g_autofree float *merits = g_new0(float, choice->seeds->len + 1);
    g_autofree uint32_t *waiting = g_new0(uint32_t, choice->seeds->len + 1);
    size_t count = 0;
    for (uint32_t i = 0; i < choice->seeds->len; i++) {
        uint32_t number = ow_merged_graph_number(choice->web, (OwMergedNode){seeds[i].layer, seeds[i].node});
        if (choice->place[number] != OW_NONE) {
            room -= room > 0;
        } else if (i < offered) {
            merits[i] = seed_merit(choice, &seeds[i], number);
            waiting[count++] = i;
        }
    }
    count = ow_order_best(merits, waiting, count, room);
    for (size_t i = 0; i < count; i++)
        admit(choice, (OwMergedNode){seeds[waiting[i]].layer, seeds[waiting[i]].node});
}

OwGraph ow_subnet_choice_edges(const OwSubnetChoice *choice)
{
    const OwSparse *out = choice->web->out;
    OwGraph graph = ow_graph_empty(choice->members->len, true);
    for (uint32_t from = 0; from < graph.nodes; from++) {
        uint32_t number = ow_subnet_member(choice, from);
        for (uint32_t entry = out->start[number]; entry < out->start[number + 1]; entry++)
            if (choice->place[out->column[entry]] != OW_NONE)
                ow_graph_add_edge(&graph, from, choice->place[out->column[entry]], out->weight[entry]);
    }
    return graph;
}

static bool admit_bridges(OwSubnetChoice *choice, size_t most, GError **error)
{
    g_auto(OwGraph) graph = ow_subnet_choice_edges(choice);
    g_autofree uint32_t *parts = ow_graph_components(&graph, error);
    if (!parts)
        return false;
    g_autoptr(GArray) mainland = g_array_new(false, false, sizeof(OwSeed));
    g_autofree OwMergedNode *strays = g_new0(OwMergedNode, graph.nodes + 1);
    uint32_t count = 0;
    for (uint32_t place = 0; place < graph.nodes; place++) {
        OwMergedNode node = ow_merged_graph_node(choice->web, ow_subnet_member(choice, place));
        if (parts[place] == 0)
            g_array_append_vals(mainland, &(OwSeed){node.layer, node.node, 1}, 1);
        else
            strays[count++] = node;
    }
    g_autoptr(GPtrArray) paths = search(choice, mainland, strays, count, BRIDGE_STEPS, error);
    g_autofree bool *tied = g_new0(bool, graph.nodes + 1);
    for (uint32_t i = 0; paths && i < count && choice->members->len < graph.nodes + most; i++) {
        uint32_t part = parts[admit(choice, strays[i])];
        if (paths->pdata[i] && !tied[part]) {
            admit_path(choice, paths->pdata[i]);
            tied[part] = true;
        }
    }
    return paths != NULL;
}

bool ow_subnet_choose(OwSubnetChoice *choice, const OwScene *scene, const OwQuery *query,
                      const OwRanking *ranking, const OwSubnetRequest *request, GError **error)
{
    OwMergedGraph *web = web_to_show(scene, ranking, request->layer);
    size_t size = (size_t)web->out->rows + 1;
    *choice = (OwSubnetChoice){.scene = scene,
                               .ranking = ranking,
                               .web = web,
                               .seeds = g_array_new(false, false, sizeof(OwSeed)),
                               .is_seed = g_new0(bool, size),
                               .place = memset(g_new(uint32_t, size), 0xff, size * sizeof(uint32_t)),
                               .members = g_array_new(false, false, sizeof(uint32_t)),
                               .steps = ow_graph_empty(0, true)};
    find_seeds(choice, query);
    if (!admit_candidates(choice, request, error))
        return false;

    admit_seeds(choice, query->seed_count, request->seeds);
    if (request->rna_seeds || query->seed_count == 0)
        admit_seeds(choice, choice->seeds->len, request->seeds);
    if (!admit_bridges(choice, MAX(request->top / CANDIDATES_PER_BRIDGE, 1), error))
        return false;
    choice->settled = choice->members->len;
    uint32_t selected = request->selection ? ow_merged_graph_number(web, *request->selection) : OW_NONE;
    return selected == OW_NONE || choice->place[selected] != OW_NONE ||
           admit_with_paths(choice, request->selection, 1, error);
}
