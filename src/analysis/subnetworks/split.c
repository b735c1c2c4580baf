#include "analysis/subnetworks/split.h"

#include "graph/communities.h"

/* A component is split from the first size on, and a part is split again from the second. */
enum { SPLIT_FROM = 10, SPLIT_AGAIN_FROM = 30, LEAST_PART = 3 };
/* Below this the division is arbitrary, as in a clique or a star. */
static const double LEAST_MODULARITY = 0.2;

/* The strongest edge that leaves a part which is too small; NULL if there is none. */
static const OwGraphEdge *edge_to_merge(const OwGraph *graph, const uint32_t *parts, const uint32_t *sizes)
{
    const OwGraphEdge *best = NULL;
    for (unsigned i = 0; i < graph->edges->len; i++) {
        const OwGraphEdge *edge = &ow_graph_edges(graph)[i];
        if (parts[edge->from] != parts[edge->to] &&
            MIN(sizes[parts[edge->from]], sizes[parts[edge->to]]) < LEAST_PART &&
            (!best || edge->weight > best->weight))
            best = edge;
    }
    return best;
}

static void merge_small_parts(const OwGraph *graph, uint32_t *parts)
{
    g_autofree uint32_t *sizes = g_new0(uint32_t, graph->nodes);
    for (uint32_t node = 0; node < graph->nodes; node++)
        sizes[parts[node]]++;
    for (const OwGraphEdge *edge = NULL; (edge = edge_to_merge(graph, parts, sizes));) {
        uint32_t kept = parts[edge->from];
        uint32_t gone = parts[edge->to];
        sizes[kept] += sizes[gone];
        for (uint32_t node = 0; node < graph->nodes; node++)
            if (parts[node] == gone)
                parts[node] = kept;
    }
}

/* Its largest piece keeps the part's number, and the others get new ones. False if it stays whole. */
static bool split_part(const OwGraph *graph, uint32_t *parts, uint32_t part, uint32_t *count)
{
    g_autofree uint32_t *nodes = g_new0(uint32_t, graph->nodes);
    g_auto(OwGraph) own = ow_graph_part(graph, parts, part, nodes);
    if (own.nodes < (*count == 1 ? SPLIT_FROM : SPLIT_AGAIN_FROM))
        return false;
    g_autofree uint32_t *pieces = ow_graph_communities(&own);
    merge_small_parts(&own, pieces);
    uint32_t piece_count = ow_number_groups_by_size(pieces, own.nodes);
    if (ow_graph_modularity(&own, pieces) < LEAST_MODULARITY)
        return false;
    for (uint32_t i = 0; i < own.nodes; i++)
        if (pieces[i] > 0)
            parts[nodes[i]] = *count + pieces[i] - 1;
    *count += piece_count - 1;
    return true;
}

uint32_t *ow_split_component(const OwGraph *graph, uint32_t *count)
{
    uint32_t *parts = g_new0(uint32_t, graph->nodes);
    *count = 1;
    for (uint32_t part = 0; part < *count;)
        if (!split_part(graph, parts, part, count))
            part++;
    ow_number_groups_by_size(parts, graph->nodes);
    return parts;
}
