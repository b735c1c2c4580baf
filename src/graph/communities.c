/* Louvain's method (Blondel et al. 2008), with the nodes taken in their order. igraph's takes them in a
 * random order that changes with its version. */
#include "graph/communities.h"

#include "base/order.h"

/* A smaller gain of modularity is rounding. */
static const double LEAST_GAIN = 1e-12;

typedef struct {
    uint32_t to;
    double weight;
} Link;

/* The graph with each community of the level below as one node. */
typedef struct {
    uint32_t count;
    uint32_t *start; /* into `links`, which may repeat a pair */
    Link *links;
    double *strength; /* with the edges inside the node */
    double total;
} Level;

static Level level_new(const OwGraph *graph, const uint32_t *node_of, uint32_t count)
{
    const OwGraphEdge *edges = ow_graph_edges(graph);
    Level level = {count, g_new0(uint32_t, count + 2), g_new0(Link, 2 * graph->edges->len + 1),
                   g_new0(double, count + 1), 0};
    for (unsigned i = 0; i < graph->edges->len; i++) {
        level.start[node_of[edges[i].from] + 2]++;
        level.start[node_of[edges[i].to] + 2]++;
    }
    for (uint32_t node = 1; node <= count; node++)
        level.start[node + 1] += level.start[node];
    for (unsigned i = 0; i < graph->edges->len; i++) {
        uint32_t ends[2] = {node_of[edges[i].from], node_of[edges[i].to]};
        for (unsigned end = 0; end < 2; end++) {
            level.links[level.start[ends[end] + 1]++] = (Link){ends[1 - end], edges[i].weight};
            level.strength[ends[end]] += edges[i].weight;
            level.total += edges[i].weight;
        }
    }
    return level;
}

static void level_clear(Level *level)
{
    g_free(level->start);
    g_free(level->links);
    g_free(level->strength);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Level, level_clear)

/* The node has left its community's strength. `shared` is all zeros, before and after. */
static uint32_t best_community(const Level *level, uint32_t node, const uint32_t *community,
                               const double *strengths, double *shared)
{
    const Link *first = &level->links[level->start[node]];
    const Link *end = &level->links[level->start[node + 1]];
    for (const Link *link = first; link < end; link++)
        if (link->to != node)
            shared[community[link->to]] += link->weight;
    double share = level->strength[node] / level->total;
    uint32_t best = community[node];
    double best_gain = shared[best] - share * strengths[best];
    for (const Link *link = first; link < end; link++) {
        uint32_t other = community[link->to];
        double gain = shared[other] - share * strengths[other];
        if (gain > best_gain + LEAST_GAIN * level->total) {
            best = other;
            best_gain = gain;
        }
    }
    for (const Link *link = first; link < end; link++)
        shared[community[link->to]] = 0;
    return best;
}

static uint32_t *move_nodes(const Level *level)
{
    uint32_t *community = ow_sequence(level->count);
    g_autofree double *strengths = g_memdup2(level->strength, (level->count + 1) * sizeof(double));
    g_autofree double *shared = g_new0(double, level->count + 1);
    for (bool moved = level->total > 0; moved;) {
        moved = false;
        for (uint32_t node = 0; node < level->count; node++) {
            strengths[community[node]] -= level->strength[node];
            uint32_t best = best_community(level, node, community, strengths, shared);
            strengths[best] += level->strength[node];
            moved |= best != community[node];
            community[node] = best;
        }
    }
    return community;
}

uint32_t *ow_graph_communities(const OwGraph *graph)
{
    uint32_t *groups = ow_sequence(graph->nodes);
    for (uint32_t count = graph->nodes, before = 0; count != before;) {
        g_auto(Level) level = level_new(graph, groups, count);
        g_autofree uint32_t *community = move_nodes(&level);
        for (uint32_t node = 0; node < graph->nodes; node++)
            groups[node] = community[groups[node]];
        before = count;
        count = ow_number_groups_by_size(groups, graph->nodes);
    }
    /* A community falls apart if the node that held it together has moved on. */
    g_auto(OwGraph) inside = ow_graph_empty(graph->nodes, false);
    const OwGraphEdge *edges = ow_graph_edges(graph);
    for (unsigned i = 0; i < graph->edges->len; i++)
        if (groups[edges[i].from] == groups[edges[i].to])
            ow_graph_add_edge(&inside, edges[i].from, edges[i].to, 1);
    g_free(groups);
    return ow_graph_components(&inside);
}

double ow_graph_modularity(const OwGraph *graph, const uint32_t *groups)
{
    g_auto(Level) level = level_new(graph, groups, graph->nodes);
    double modularity = 0;
    for (uint32_t group = 0; group < level.count && level.total > 0; group++) {
        for (uint32_t i = level.start[group]; i < level.start[group + 1]; i++)
            if (level.links[i].to == group)
                modularity += level.links[i].weight / level.total;
        double share = level.strength[group] / level.total;
        modularity -= share * share;
    }
    return modularity;
}

uint32_t ow_number_groups_by_size(uint32_t *groups, uint32_t nodes)
{
    g_autofree float *sizes = g_new0(float, nodes + 1);
    g_autofree uint32_t *order = g_new0(uint32_t, nodes + 1);
    uint32_t count = 0;
    for (uint32_t node = 0; node < nodes; node++)
        if (sizes[groups[node]]++ == 0)
            order[count++] = groups[node];
    ow_order_best(sizes, order, count, count);
    g_autofree uint32_t *place = g_new0(uint32_t, nodes + 1);
    for (uint32_t i = 0; i < count; i++)
        place[order[i]] = i;
    for (uint32_t node = 0; node < nodes; node++)
        groups[node] = place[groups[node]];
    return count;
}

static uint32_t root_of(uint32_t *parent, uint32_t node)
{
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

bool ow_join_trees(uint32_t *parent, uint32_t a, uint32_t b)
{
    a = root_of(parent, a);
    b = root_of(parent, b);
    parent[a] = b;
    return a != b;
}

uint32_t *ow_graph_components(const OwGraph *graph)
{
    uint32_t *parent = ow_sequence(graph->nodes);
    const OwGraphEdge *edges = ow_graph_edges(graph);
    for (unsigned i = 0; i < graph->edges->len; i++)
        ow_join_trees(parent, edges[i].from, edges[i].to);
    for (uint32_t node = 0; node < graph->nodes; node++)
        parent[node] = root_of(parent, node);
    ow_number_groups_by_size(parent, graph->nodes);
    return parent;
}
