/* Lays out a walk's edges for the kernel. */
#include "base/order.h"
#include "propagate/walk.h"

static uint32_t edges_of(const OwWalkBlock *block, uint32_t row)
{
    bool has_row = block->edges && row < block->edges->rows && (!block->rows || block->rows[row]);
    return has_row ? ow_sparse_degree(block->edges, row) : 0;
}

/* Returns the block's number of outlets. */
static uint32_t count_arrivals(const OwWalkBlock *block, uint32_t *arrivals)
{
    uint32_t outlets = 0;
    for (uint32_t row = 0; block->edges && row < block->edges->rows; row++) {
        const uint32_t *column = block->edges->column + block->edges->start[row];
        uint32_t count = edges_of(block, row);
        for (uint32_t i = 0; i < count; i++)
            arrivals[block->to + column[i]]++;
        outlets += block->cuttable ? count : count > 0;
    }
    return outlets;
}

/* Returns the number of edges. */
static size_t assign_slots(OwWalkGraph *graph, uint32_t *arrivals)
{
    ow_sort_keys(arrivals, graph->node_of, graph->nodes);
    size_t edges = 0;
    for (uint32_t slot = 0; slot < graph->nodes; slot++) {
        graph->slot_of[graph->node_of[slot]] = slot;
        if (slot == 0 || arrivals[slot] != arrivals[slot - 1])
            graph->stage_start[graph->stages++] = slot;
        edges += arrivals[slot];
    }
    graph->stage_start[graph->stages] = graph->nodes;
    return edges;
}

/* With so many of the block's entries. */
static void fill_outlet(OwWalkGraph *graph, uint32_t outlet, const OwWalkBlock *block, uint32_t entry,
                        uint32_t count)
{
    OwSparse *departures = graph->departures;
    uint32_t start = departures->start[outlet];
    const uint32_t *slot_of = graph->slot_of + block->to;
    for (uint32_t i = 0; i < count; i++)
        departures->column[start + i] = slot_of[block->edges->column[entry + i]];
    for (uint32_t i = 0; departures->weight && i < count; i++)
        departures->weight[start + i] = block->unweighted ? 1 : ow_sparse_weight(block->edges, entry + i);
    departures->start[outlet + 1] = start + count;
    graph->total[outlet] = (float)ow_sparse_row_sum(departures, outlet);
}

static void fill_slot(OwWalkGraph *graph, uint32_t slot, const OwWalkBlock *blocks, size_t count)
{
    uint32_t outlet = graph->first_outlet[slot];
    for (const OwWalkBlock *block = blocks; block < blocks + count; block++) {
        uint32_t row = graph->node_of[slot] - block->from;
        uint32_t edges = edges_of(block, row);
        uint32_t size = block->cuttable ? 1 : edges;
        for (uint32_t done = 0; done < edges; done += size, outlet++) {
            graph->role_of[outlet] = block->role;
            fill_outlet(graph, outlet, block, block->edges->start[row] + done, size);
        }
    }
    graph->first_outlet[slot + 1] = outlet;
}

static void clear_graph(void *data)
{
    OwWalkGraph *graph = data;
    g_free(graph->slot_of);
    g_free(graph->node_of);
    g_free(graph->stage_start);
    g_free(graph->first_outlet);
    g_free(graph->role_of);
    g_free(graph->total);
    ow_unref(graph->departures);
    ow_unref(graph->arrivals);
}

OwWalkGraph *ow_walk_graph_new(uint32_t nodes, const OwWalkBlock *blocks, size_t count)
{
    g_autofree uint32_t *arrivals = g_new0(uint32_t, nodes + 1);
    uint32_t outlets = 0;
    bool weighted = false;
    for (const OwWalkBlock *block = blocks; block < blocks + count; block++) {
        outlets += count_arrivals(block, arrivals);
        weighted = weighted || (block->edges && block->edges->weight && !block->unweighted);
    }
    OwWalkGraph *graph = ow_refcounted_new(sizeof(OwWalkGraph), clear_graph);
    *graph = (OwWalkGraph){.nodes = nodes,
                           .slot_of = g_new(uint32_t, nodes + 1),
                           .node_of = ow_sequence(nodes),
                           .stage_start = g_new(uint32_t, nodes + 1),
                           .first_outlet = g_new0(uint32_t, nodes + 1),
                           .role_of = g_new(OwWalkRole, outlets + 1),
                           .total = g_new(float, outlets + 1)};
    size_t edges = assign_slots(graph, arrivals);
    graph->departures = ow_sparse_new(outlets, nodes, edges, weighted);
    for (uint32_t slot = 0; slot < nodes; slot++)
        fill_slot(graph, slot, blocks, count);
    graph->arrivals = ow_sparse_transpose(graph->departures);
    return graph;
}

size_t ow_walk_graph_bytes(const OwWalkGraph *graph)
{
    return ow_sparse_bytes(graph->departures) + ow_sparse_bytes(graph->arrivals);
}
