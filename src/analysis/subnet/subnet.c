#include "analysis/subnet/subnet.h"

#include "analysis/subnet/subnet_choice.h"
#include "base/order.h"

/* Past this a drawing turns into a hairball. */
static const double DRAWN_EDGES_PER_NODE = 1.4;

static void clear_subnet(void *data)
{
    OwSubnet *subnet = data;
    for (uint32_t i = 0; i < subnet->edge_count; i++)
        g_free(subnet->edges[i].sources);
    g_free(subnet->edges);
    g_free(subnet->nodes);
    g_ptr_array_unref(subnet->networks);
    ow_dataset_unref(subnet->data);
}

OwSubnet *ow_subnet_ref(const OwSubnet *subnet)
{
    return g_atomic_rc_box_acquire((OwSubnet *)subnet);
}

void ow_subnet_unref(OwSubnet *subnet)
{
    g_atomic_rc_box_release_full(subnet, clear_subnet);
}

static void describe_nodes(OwSubnet *subnet, const OwSubnetChoice *choice)
{
    subnet->node_count = choice->members->len;
    subnet->nodes = g_new0(OwSubnetNode, subnet->node_count + 1);
    for (uint32_t place = 0; place < subnet->node_count; place++) {
        uint32_t number = ow_subnet_member(choice, place);
        OwMergedNode node = ow_merged_graph_node(choice->web, number);
        bool ranked = place < choice->candidates;
        bool picked = place == subnet->selected && place >= choice->settled;
        OwRole role = ranked || picked ? OW_ROLE_CANDIDATE : OW_ROLE_LINK;
        subnet->nodes[place] =
            (OwSubnetNode){.layer = node.layer,
                           .node = node.node,
                           .label = ow_node_label(subnet->data, node.layer, node.node),
                           .role = choice->is_seed[number] ? OW_ROLE_SEED : role,
                           .score = ow_ranking_score(choice->ranking, node.layer, node.node),
                           .rank = ranked ? place + 1 : 0,
                           .degree = ow_sparse_degree(choice->web->out, number)};
        subnet->seeds_shown += choice->is_seed[number];
    }
    subnet->seeds_left_out = choice->seeds->len - subnet->seeds_shown;
}

static float chance_between(const OwSubnetChoice *choice, uint32_t from, uint32_t to)
{
    const OwSparse *out = choice->web->out;
    uint32_t entry = ow_sparse_find(out, ow_subnet_member(choice, from), ow_subnet_member(choice, to));
    return entry == OW_NONE ? 0 : out->weight[entry];
}

static OwSparse *steps_of_paths(const OwSubnetChoice *choice)
{
    size_t count = choice->steps.edges->len;
    g_autofree uint32_t *from = g_new0(uint32_t, count + 1);
    g_autofree uint32_t *to = g_new0(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        from[i] = g_array_index(choice->steps.edges, OwGraphEdge, i).from;
        to[i] = g_array_index(choice->steps.edges, OwGraphEdge, i).to;
    }
    OwPairs pairs = {.count = count, .row = from, .column = to, .mirrored = true};
    return ow_sparse_from_pairs(choice->members->len, choice->members->len, &pairs);
}

/* Costs that put an edge before, or after, all those that cost minus their chance. */
enum { ON_A_PATH = -2, FOR_THE_SELECTION = 1 };

/* Each pair once, with a cost that is the lower the more the edge deserves to be drawn. */
static OwGraph costed_edges(const OwSubnetChoice *choice)
{
    g_auto(OwGraph) all = ow_subnet_choice_edges(choice);
    g_autoptr(OwSparse) steps = steps_of_paths(choice);
    OwGraph graph = ow_graph_empty(all.nodes, false);
    for (unsigned i = 0; i < all.edges->len; i++) {
        OwGraphEdge edge = g_array_index(all.edges, OwGraphEdge, i);
        double back = chance_between(choice, edge.to, edge.from);
        if (back > 0 && edge.from > edge.to)
            continue;
        double cost = back > 0 ? -sqrt(edge.weight * back) : -edge.weight;
        if (ow_sparse_find(steps, edge.from, edge.to) != OW_NONE)
            cost = ON_A_PATH;
        else if (MAX(edge.from, edge.to) >= choice->settled)
            cost = FOR_THE_SELECTION;
        ow_graph_add_edge(&graph, edge.from, edge.to, cost);
    }
    return graph;
}

/* The paths, what else holds the picture together, the strongest of the rest, and the selection's edges. */
static bool *edges_to_draw(const OwGraph *graph, uint32_t settled, uint32_t selected, GError **error)
{
    uint32_t count = graph->edges->len;
    const OwGraphEdge *edges = (const OwGraphEdge *)(void *)graph->edges->data;
    g_autofree bool *drawn = g_new0(bool, count + 1);
    if (!ow_graph_span(graph, drawn, error))
        return NULL;
    g_autofree float *merits = g_new0(float, count + 1);
    g_autofree uint32_t *waiting = g_new0(uint32_t, count + 1);
    size_t left = 0;
    size_t room = (size_t)(DRAWN_EDGES_PER_NODE * settled);
    for (uint32_t i = 0; i < count; i++) {
        bool is_settled = MAX(edges[i].from, edges[i].to) < settled;
        drawn[i] |= edges[i].weight == ON_A_PATH;
        room -= is_settled && drawn[i] && room > 0;
        merits[i] = (float)-edges[i].weight;
        if (is_settled && !drawn[i])
            waiting[left++] = i;
    }
    left = ow_keep_best(merits, waiting, left, room);
    for (size_t i = 0; i < left; i++)
        drawn[waiting[i]] = true;
    for (uint32_t i = 0; i < count; i++)
        drawn[i] |= edges[i].from == selected || edges[i].to == selected;
    return g_steal_pointer(&drawn);
}

static unsigned network_index(OwSubnet *subnet, const char *name)
{
    unsigned index = 0;
    if (g_ptr_array_find(subnet->networks, name, &index))
        return index;
    while (index < subnet->networks->len && strcmp(subnet->networks->pdata[index], name) < 0)
        index++;
    g_ptr_array_insert(subnet->networks, (int)index, (char *)name);
    for (uint32_t i = 0; i < subnet->edge_count; i++)
        subnet->edges[i].network += subnet->edges[i].network >= index;
    return index;
}

static void add_edge(OwSubnet *subnet, const OwSubnetChoice *choice, const OwGraphEdge *edge)
{
    g_autoptr(GArray) sources = ow_edge_sources(
        choice->scene, ow_merged_graph_node(choice->web, ow_subnet_member(choice, edge->from)),
        ow_merged_graph_node(choice->web, ow_subnet_member(choice, edge->to)));
    const OwEdgeSource *heaviest = &g_array_index(sources, OwEdgeSource, 0);
    unsigned network = network_index(subnet, heaviest->name);
    subnet->edges[subnet->edge_count++] =
        (OwSubnetEdge){.from = edge->from,
                       .to = edge->to,
                       .directed = chance_between(choice, edge->to, edge->from) == 0,
                       .weight = heaviest->weight,
                       .network = network,
                       .source_count = sources->len,
                       .sources = ow_edge_sources_text(sources)};
}

static bool describe_edges(OwSubnet *subnet, const OwSubnetChoice *choice, GError **error)
{
    g_auto(OwGraph) graph = costed_edges(choice);
    g_autofree bool *drawn = edges_to_draw(&graph, choice->settled, subnet->selected, error);
    if (!drawn)
        return false;
    subnet->edges = g_new0(OwSubnetEdge, graph.edges->len + 1);
    for (unsigned i = 0; i < graph.edges->len; i++)
        if (drawn[i])
            add_edge(subnet, choice, &g_array_index(graph.edges, OwGraphEdge, i));
    subnet->drawn_count = subnet->edge_count;
    for (unsigned i = 0; i < graph.edges->len; i++)
        if (!drawn[i])
            add_edge(subnet, choice, &g_array_index(graph.edges, OwGraphEdge, i));
    return true;
}

OwSubnet *ow_subnet_new(const OwScene *scene, const OwQuery *query, const OwRanking *ranking,
                        const OwSubnetRequest *request, GError **error)
{
    if (request->top > OW_SUBNET_MOST || request->seeds > OW_SUBNET_MOST)
        return ow_fail_null(error, "a subnetwork holds at most %d candidates and as many seeds",
                            OW_SUBNET_MOST);
    g_auto(OwSubnetChoice) choice = {0};
    if (!ow_subnet_choose(&choice, scene, query, ranking, request, error))
        return NULL;
    g_autoptr(OwSubnet) subnet = g_atomic_rc_box_new0(OwSubnet);
    subnet->data = ow_dataset_ref(scene->data);
    subnet->networks = g_ptr_array_new();
    uint32_t selected =
        request->selection ? ow_merged_graph_number(choice.web, *request->selection) : OW_NONE;
    subnet->selected = selected == OW_NONE ? OW_NONE : choice.place[selected];
    describe_nodes(subnet, &choice);
    return describe_edges(subnet, &choice, error) ? g_steal_pointer(&subnet) : NULL;
}

uint32_t ow_subnet_find(const OwSubnet *subnet, unsigned layer, uint32_t node)
{
    for (uint32_t i = 0; i < subnet->node_count; i++)
        if (subnet->nodes[i].layer == layer && subnet->nodes[i].node == node)
            return i;
    return OW_NONE;
}

OwGraph ow_subnet_graph(const OwSubnet *subnet, uint32_t edge_count)
{
    OwGraph graph = ow_graph_empty(subnet->node_count, false);
    for (uint32_t i = 0; i < edge_count; i++) {
        const OwSubnetEdge *edge = &subnet->edges[i];
        ow_graph_add_edge(&graph, edge->from, edge->to, edge->weight);
        graph.directed |= edge->directed;
    }
    return graph;
}

char *ow_subnet_omissions(const OwSubnet *subnet)
{
    GString *text = g_string_new(NULL);
    if (subnet->seeds_left_out)
        g_string_printf(text, "%u of %u seeds", subnet->seeds_shown,
                        subnet->seeds_shown + subnet->seeds_left_out);
    if (subnet->drawn_count < subnet->edge_count)
        g_string_append_printf(text, "%s%u of %u edges", text->len ? ", " : "", subnet->drawn_count,
                               subnet->edge_count);
    return g_string_free(text, false);
}

const char *ow_role_name(OwRole role)
{
    static const char *const names[OW_ROLES] = {"seed", "candidate", "link"};
    return names[role];
}
