#include "analysis/excerpt/excerpt.h"

#include <math.h>

#include "analysis/excerpt/excerpt_choice.h"
#include "base/order.h"
#include "base/statistics.h"
#include "graph/communities.h"

/* In a group of genes, each is drawn with this many of its strongest edges. */
enum { EDGES_PER_GENE = 3 };

static void clear_excerpt(void *data)
{
    OwExcerpt *excerpt = data;
    for (uint32_t i = 0; i < excerpt->edge_count; i++)
        g_free(excerpt->edges[i].sources);
    g_free(excerpt->edges);
    g_free(excerpt->nodes);
    g_ptr_array_unref(excerpt->networks);
    ow_unref(excerpt->data);
}

static OwRole role_of(const OwExcerpt *excerpt, const OwExcerptChoice *choice, uint32_t place)
{
    if (choice->seed_weight[ow_excerpt_member(choice, place)] > 0)
        return OW_ROLE_SEED;
    bool picked = place == excerpt->selected && place >= choice->settled;
    if (place < choice->candidates || picked || excerpt->kind != OW_EXCERPT_OF_RANKING)
        return OW_ROLE_CANDIDATE;
    return OW_ROLE_LINK;
}

static void describe_nodes(OwExcerpt *excerpt, const OwExcerptChoice *choice)
{
    excerpt->node_count = choice->members->len;
    excerpt->nodes = g_new0(OwExcerptNode, excerpt->node_count + 1);
    for (uint32_t place = 0; place < excerpt->node_count; place++) {
        uint32_t number = ow_excerpt_member(choice, place);
        OwMergedNode node = ow_merged_graph_node(choice->merged, number);
        bool scored = choice->ranking && choice->ranking->values[node.layer];
        excerpt->nodes[place] =
            (OwExcerptNode){.layer = node.layer,
                            .node = node.node,
                            .label = ow_node_label(excerpt->data, node.layer, node.node),
                            .role = role_of(excerpt, choice, place),
                            .score = scored ? ow_ranking_score(choice->ranking, node.layer, node.node) : NAN,
                            .weight = choice->seed_weight[number],
                            .rank = place < choice->candidates ? place + 1 : 0,
                            .degree = ow_sparse_degree(choice->merged->out, number)};
        excerpt->seeds_shown += choice->seed_weight[number] > 0;
    }
    if (excerpt->kind == OW_EXCERPT_OF_RANKING)
        excerpt->seeds_left_out = choice->seeds->len - excerpt->seeds_shown;
}

OwGraph ow_excerpt_choice_edges(const OwExcerptChoice *choice)
{
    const OwSparse *out = choice->merged->out;
    OwGraph graph = ow_graph_empty(choice->members->len, false);
    for (uint32_t from = 0; from < graph.nodes; from++) {
        uint32_t number = ow_excerpt_member(choice, from);
        for (uint32_t entry = out->start[number]; entry < out->start[number + 1]; entry++) {
            uint32_t other = out->column[entry];
            uint32_t to = choice->place[other];
            if (to == OW_NONE)
                continue;
            double chance =
                ow_merged_graph_chance(choice->merged, number, other, ow_sparse_weight(out, entry));
            uint32_t back = ow_sparse_find(out, other, number);
            if (back != OW_NONE)
                chance = sqrt(chance * ow_merged_graph_chance(choice->merged, other, number,
                                                              ow_sparse_weight(out, back)));
            if (back == OW_NONE || from < to)
                ow_graph_add_edge(&graph, from, to, chance);
        }
    }
    return graph;
}

/* Edges rise in their claim to be drawn. */
typedef enum { NO_CLAIM, BY_STRENGTH, BETWEEN_SEEDS, ON_A_PATH } Claim;

static Claim claim_of(const OwExcerptChoice *choice, const OwSparse *steps, const uint32_t *groups,
                      const OwGraphEdge *edge)
{
    if (ow_sparse_find(steps, edge->from, edge->to) != OW_NONE)
        return ON_A_PATH;
    if (MAX(edge->from, edge->to) >= choice->settled || (groups && groups[edge->from] != groups[edge->to]))
        return NO_CLAIM;
    if (choice->seed_weight[ow_excerpt_member(choice, edge->from)] > 0 &&
        choice->seed_weight[ow_excerpt_member(choice, edge->to)] > 0)
        return BETWEEN_SEEDS;
    return BY_STRENGTH;
}

/* `trees` has each node's tree. False if the two were in one already. */
static bool unite_trees(uint32_t *trees, uint32_t nodes, uint32_t a, uint32_t b)
{
    uint32_t kept = trees[a];
    uint32_t gone = trees[b];
    for (uint32_t node = 0; gone != kept && node < nodes; node++)
        if (trees[node] == gone)
            trees[node] = kept;
    return gone != kept;
}

/* The paths, and the strongest edges that tie the rest together. A node's neighbours are also tied in pairs
 * or more, which puts those that belong together side by side. A group of genes gets more edges. */
static bool *find_frame(const OwExcerpt *excerpt, const OwGraph *graph, const uint32_t *order,
                        const Claim *claims)
{
    bool *in_frame = g_new0(bool, graph->edges->len + 1);
    g_autofree uint32_t *trees = ow_sequence(graph->nodes);
    g_autofree uint32_t *ties = g_new0(uint32_t, graph->nodes + 1);
    for (unsigned i = 0; i < graph->edges->len && claims[order[i]] != NO_CLAIM; i++) {
        const OwGraphEdge *edge = &ow_graph_edges(graph)[order[i]];
        bool needed = unite_trees(trees, graph->nodes, edge->from, edge->to);
        if (claims[order[i]] == ON_A_PATH) {
            in_frame[order[i]] = true;
            continue;
        }
        if (excerpt->kind == OW_EXCERPT_AROUND_NODE)
            needed = ties[edge->from] + ties[edge->to] <= 1;
        else if (excerpt->kind == OW_EXCERPT_OF_GENES)
            needed |= MIN(ties[edge->from], ties[edge->to]) < EDGES_PER_GENE;
        in_frame[order[i]] = needed;
        ties[edge->from] += needed;
        ties[edge->to] += needed;
    }
    return in_frame;
}

static void add_edge(OwExcerpt *excerpt, const OwExcerptChoice *choice, const OwGraphEdge *edge)
{
    uint32_t from = ow_excerpt_member(choice, edge->from);
    uint32_t to = ow_excerpt_member(choice, edge->to);
    g_autoptr(GArray) sources = ow_edge_sources(choice->scene, ow_merged_graph_node(choice->merged, from),
                                                ow_merged_graph_node(choice->merged, to));
    const OwEdgeSource *heaviest = &g_array_index(sources, OwEdgeSource, 0);
    unsigned network = excerpt->networks->len;
    if (!g_ptr_array_find(excerpt->networks, heaviest->name, &network))
        g_ptr_array_add(excerpt->networks, (char *)heaviest->name);
    excerpt->edges[excerpt->edge_count++] =
        (OwExcerptEdge){.from = edge->from,
                        .to = edge->to,
                        .directed = ow_sparse_find(choice->merged->in, from, to) == OW_NONE,
                        .weight = heaviest->weight,
                        .network = network,
                        .source_count = sources->len,
                        .sources = ow_edge_sources_text(sources)};
}

/* The frame first, and the rest by their claim and strength. */
static void describe_edges(OwExcerpt *excerpt, const OwExcerptChoice *choice, const uint32_t *groups)
{
    g_auto(OwGraph) graph = ow_excerpt_choice_edges(choice);
    const OwGraphEdge *edges = ow_graph_edges(&graph);
    uint32_t count = graph.edges->len;
    g_autoptr(OwSparse) steps = ow_entries_matrix(&choice->steps, graph.nodes, graph.nodes);
    g_autofree Claim *claims = g_new0(Claim, count + 1);
    g_autofree double *merits = g_new0(double, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        claims[i] = claim_of(choice, steps, groups, &edges[i]);
        merits[i] = claims[i] + edges[i].weight / 2;
    }
    g_autofree uint32_t *order = ow_order_falling(merits, count);
    g_autofree bool *in_frame = find_frame(excerpt, &graph, order, claims);
    excerpt->edges = g_new0(OwExcerptEdge, count + 1);
    for (uint32_t i = 0; i < count; i++)
        if (in_frame[order[i]])
            add_edge(excerpt, choice, &edges[order[i]]);
    excerpt->drawn_count = excerpt->frame_count = excerpt->edge_count;
    for (uint32_t i = 0; i < count; i++)
        if (!in_frame[order[i]])
            add_edge(excerpt, choice, &edges[order[i]]);
}

OwExcerpt *ow_excerpt_of_choice(const OwExcerptChoice *choice, OwExcerptKind kind, const uint32_t *groups)
{
    OwExcerpt *excerpt = ow_refcounted_new(sizeof(OwExcerpt), clear_excerpt);
    excerpt->data = ow_ref(choice->scene->data);
    excerpt->kind = kind;
    excerpt->networks = g_ptr_array_new();
    excerpt->selected = choice->selected;
    describe_nodes(excerpt, choice);
    describe_edges(excerpt, choice, groups);
    return excerpt;
}

uint32_t ow_excerpt_find(const OwExcerpt *excerpt, unsigned layer, uint32_t node)
{
    for (uint32_t i = 0; i < excerpt->node_count; i++)
        if (excerpt->nodes[i].layer == layer && excerpt->nodes[i].node == node)
            return i;
    return OW_NONE;
}

OwGraph ow_excerpt_graph(const OwExcerpt *excerpt, uint32_t edge_count)
{
    OwGraph graph = ow_graph_empty(excerpt->node_count, false);
    for (const OwExcerptEdge *edge = excerpt->edges; edge < excerpt->edges + edge_count; edge++)
        ow_graph_add_edge(&graph, edge->from, edge->to, edge->weight);
    return graph;
}

uint32_t *ow_excerpt_modules(const OwExcerpt *excerpt)
{
    g_auto(OwGraph) graph = ow_excerpt_graph(excerpt, excerpt->edge_count);
    return ow_graph_communities(&graph, NULL);
}

char *ow_excerpt_omissions(const OwExcerpt *excerpt)
{
    GString *text = g_string_new(NULL);
    if (excerpt->kind == OW_EXCERPT_AROUND_NODE && excerpt->node_count <= excerpt->nodes[0].degree)
        g_string_printf(text, "%u of %u neighbours", excerpt->node_count - 1, excerpt->nodes[0].degree);
    if (excerpt->seeds_left_out)
        g_string_printf(text, "%u of %u seeds", excerpt->seeds_shown,
                        excerpt->seeds_shown + excerpt->seeds_left_out);
    if (excerpt->drawn_count < excerpt->edge_count)
        g_string_append_printf(text, "%s%u of %u edges", text->len ? ", " : "", excerpt->drawn_count,
                               excerpt->edge_count);
    return g_string_free(text, false);
}

const char *ow_role_name(OwRole role)
{
    static const char *const names[OW_ROLES] = {"seed", "candidate", "link"};
    return names[role];
}
