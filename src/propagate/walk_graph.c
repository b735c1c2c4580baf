/* Lays out a walk's edges for the kernel. */
#include <string.h>

#include "base/order.h"
#include "propagate/walk.h"

static uint32_t edges_of(const OwWalkBlock *block, uint32_t row)
{
    return !block->rows || block->rows[row] ? ow_sparse_degree(block->edges, row) : 0;
}

static uint32_t outlets_of(const OwWalkBlock *block, uint32_t row)
{
    return block->cuttable ? edges_of(block, row) : edges_of(block, row) > 0;
}

static void count_arrivals(const OwWalkBlock *block, uint32_t *arrivals)
{
    for (uint32_t row = 0; row < block->edges->rows; row++) {
        const uint32_t *column = block->edges->column + block->edges->start[row];
        for (uint32_t i = 0, count = edges_of(block, row); i < count; i++)
            arrivals[column[i]]++;
    }
}

/* Returns the number of edges. */
static size_t assign_slots(OwWalkGraph *graph, const OwWalkBlock *blocks, size_t count)
{
    g_autofree uint32_t *arrivals = g_new0(uint32_t, graph->nodes + 1);
    for (size_t i = 0; i < count; i++)
        count_arrivals(&blocks[i], arrivals + blocks[i].to);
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

typedef struct {
    uint32_t entry, count;
} Span;

/* Numbers the outlets by slot and then by block, and tells which of its block's entries each one has. */
static Span *assign_outlets(OwWalkGraph *graph, const OwWalkBlock *blocks, size_t count)
{
    for (const OwWalkBlock *block = blocks; block < blocks + count; block++)
        for (uint32_t row = 0; row < block->edges->rows; row++)
            graph->first_outlet[graph->slot_of[block->from + row] + 1] += outlets_of(block, row);
    for (uint32_t slot = 0; slot < graph->nodes; slot++)
        graph->first_outlet[slot + 1] += graph->first_outlet[slot];

    uint32_t outlets = graph->first_outlet[graph->nodes];
    Span *spans = g_new0(Span, outlets + 1);
    graph->block_of = g_new0(uint32_t, outlets + 1);
    g_autofree uint32_t *next = g_memdup2(graph->first_outlet, (graph->nodes + 1) * sizeof(uint32_t));
    for (const OwWalkBlock *block = blocks; block < blocks + count; block++) {
        for (uint32_t row = 0; row < block->edges->rows; row++) {
            for (uint32_t i = 0; i < outlets_of(block, row); i++) {
                uint32_t outlet = next[graph->slot_of[block->from + row]]++;
                graph->block_of[outlet] = (uint32_t)(block - blocks);
                spans[outlet] =
                    (Span){block->edges->start[row] + i, block->cuttable ? 1 : edges_of(block, row)};
            }
        }
    }
    return spans;
}

static void fill_outlet(OwWalkGraph *graph, uint32_t outlet, const OwWalkBlock *block, Span span)
{
    OwSparse *departures = graph->departures;
    uint32_t start = departures->start[outlet];
    const uint32_t *slot_of = graph->slot_of + block->to;
    const uint32_t *from = block->edges->column + span.entry;
    uint32_t *to = departures->column + start;
    for (uint32_t i = 0; i < span.count; i++)
        to[i] = slot_of[from[i]];
    for (uint32_t i = 0; departures->weight && i < span.count; i++)
        departures->weight[start + i] =
            block->unweighted ? 1 : ow_sparse_weight(block->edges, span.entry + i);
    departures->start[outlet + 1] = start + span.count;
    graph->total[outlet] = (float)ow_sparse_row_sum(departures, outlet);
}

OwWalkGraph *ow_walk_graph_new(uint32_t nodes, const OwWalkBlock *blocks, size_t count)
{
    OwWalkGraph *graph = g_atomic_rc_box_new(OwWalkGraph);
    *graph = (OwWalkGraph){.nodes = nodes,
                           .slot_of = g_new(uint32_t, nodes + 1),
                           .node_of = ow_sequence(nodes),
                           .stage_start = g_new(uint32_t, nodes + 1),
                           .first_outlet = g_new0(uint32_t, nodes + 1)};
    size_t edges = assign_slots(graph, blocks, count);
    g_autofree Span *spans = assign_outlets(graph, blocks, count);
    bool weighted = false;
    for (size_t i = 0; i < count; i++)
        weighted = weighted || (blocks[i].edges->weight && !blocks[i].unweighted);

    uint32_t outlets = graph->first_outlet[nodes];
    graph->total = g_new(float, outlets + 1);
    graph->departures = ow_sparse_new(outlets, nodes, edges, weighted);
    for (uint32_t outlet = 0; outlet < outlets; outlet++)
        fill_outlet(graph, outlet, &blocks[graph->block_of[outlet]], spans[outlet]);
    graph->arrivals = ow_sparse_transpose(graph->departures);
    return graph;
}

static void clear_graph(void *data)
{
    OwWalkGraph *graph = data;
    g_free(graph->slot_of);
    g_free(graph->node_of);
    g_free(graph->stage_start);
    g_free(graph->first_outlet);
    g_free(graph->block_of);
    g_free(graph->total);
    ow_sparse_unref(graph->departures);
    ow_sparse_unref(graph->arrivals);
}

void ow_walk_graph_unref(OwWalkGraph *graph)
{
    g_atomic_rc_box_release_full(graph, clear_graph);
}

size_t ow_walk_graph_bytes(const OwWalkGraph *graph)
{
    return ow_sparse_bytes(graph->departures) + ow_sparse_bytes(graph->arrivals);
}
