#include "analysis/significance/rewire.h"

#include "base/simd.h"

/* The pairs that are edges are a bit each, unless that takes more than this and more than a hash set. */
enum { MOST_BIT_BYTES = 64 << 20 };
/* Trials are drawn this many at a time, so that their cache misses overlap. */
enum { BATCH = 32 };

typedef struct {
    bool bipartite;
    uint32_t columns, edges;
    uint32_t *ends; /* edge e joins ends[2 e], its row, and ends[2 e + 1] */
    float *weights;
    uint64_t *bits; /* allocated as lanes, which get huge pages */
    /* Or pair + 1 in the first free slot from its home on. GLib's table cannot be fetched ahead. */
    uint64_t *slots;
    unsigned slot_bits;
} Graph;

static void clear_graph(Graph *graph)
{
    g_free(graph->ends);
    g_free(graph->weights);
    g_aligned_free(graph->bits);
    g_aligned_free(graph->slots);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, clear_graph)

static inline uint64_t pair_of(const Graph *graph, uint64_t row, uint64_t column)
{
    if (graph->bipartite)
        return row * graph->columns + column;
    /* MAX becomes a branch here, which is mispredicted every other time. */
    uint64_t exchange = (row ^ column) & -(uint64_t)(row < column);
    uint64_t high = row ^ exchange;
    return high * (high + 1) / 2 + (column ^ exchange);
}

static inline size_t home_of(const Graph *graph, uint64_t pair)
{
    return pair * 0x9e3779b97f4a7c15U >> (64 - graph->slot_bits);
}

static inline const uint64_t *word_of(const Graph *graph, uint64_t pair)
{
    return graph->bits ? &graph->bits[pair / 64] : &graph->slots[home_of(graph, pair)];
}

static inline size_t wrapped(const Graph *graph, size_t slot)
{
    return slot & (((size_t)1 << graph->slot_bits) - 1);
}

/* The pair's slot, or the free one that it would get. */
static inline size_t slot_of(const Graph *graph, uint64_t pair)
{
    size_t slot = home_of(graph, pair);
    while (graph->slots[slot] != 0 && graph->slots[slot] != pair + 1)
        slot = wrapped(graph, slot + 1);
    return slot;
}

static inline bool has(const Graph *graph, uint64_t pair)
{
    return graph->bits ? graph->bits[pair / 64] >> pair % 64 & 1 : graph->slots[slot_of(graph, pair)] != 0;
}

/* The pairs after a freed slot move up, if that keeps them at or past their homes. */
static void toggle_slot(const Graph *graph, uint64_t pair)
{
    uint64_t *slots = graph->slots;
    size_t hole = slot_of(graph, pair);
    if (slots[hole] == 0) {
        slots[hole] = pair + 1;
        return;
    }
    for (size_t slot = wrapped(graph, hole + 1); slots[slot] != 0; slot = wrapped(graph, slot + 1)) {
        if (wrapped(graph, slot - home_of(graph, slots[slot] - 1)) >= wrapped(graph, slot - hole)) {
            slots[hole] = slots[slot];
            hole = slot;
        }
    }
    slots[hole] = 0;
}

static inline void toggle(const Graph *graph, uint64_t pair)
{
    if (graph->bits)
        graph->bits[pair / 64] ^= (uint64_t)1 << pair % 64;
    else
        toggle_slot(graph, pair);
}

static Graph graph_of(const OwSparse *matrix, bool bipartite)
{
    size_t edges = ow_sparse_entries(matrix) / (bipartite ? 1 : 2);
    Graph graph = {bipartite, matrix->columns, .ends = g_new(uint32_t, 2 * edges + 1),
                   .weights = matrix->weight ? g_new(float, edges + 1) : NULL};
    size_t words = pair_of(&graph, matrix->rows, matrix->columns) / 64 + 1;
    graph.slot_bits = g_bit_storage(3 * edges + OW_LANES);
    size_t slots = (size_t)1 << graph.slot_bits;
    if (words <= MAX(slots, MOST_BIT_BYTES / sizeof *graph.bits))
        graph.bits = (uint64_t *)ow_lanes_new(words * sizeof *graph.bits / sizeof(OwLanes) + 1);
    else
        graph.slots = (uint64_t *)ow_lanes_new(slots * sizeof *graph.slots / sizeof(OwLanes));
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++) {
            if (!bipartite && matrix->column[entry] >= row)
                break;
            graph.ends[2 * (size_t)graph.edges] = row;
            graph.ends[2 * (size_t)graph.edges + 1] = matrix->column[entry];
            if (graph.weights)
                graph.weights[graph.edges] = matrix->weight[entry];
            graph.edges++;
            toggle(&graph, pair_of(&graph, row, matrix->column[entry]));
        }
    }
    return graph;
}

/* `i` and `j` are places in `ends`, and an end's partner is at the place with the last bit flipped. */
static inline void try_swap(const Graph *graph, uint32_t i, uint32_t j)
{
    uint32_t *ends = graph->ends;
    uint32_t a = ends[i ^ 1];
    uint32_t b = ends[i];
    uint32_t c = ends[j ^ 1];
    uint32_t d = ends[j];
    bool self_pair = !graph->bipartite && (a == d || c == b);
    if (self_pair || has(graph, pair_of(graph, a, d)) || has(graph, pair_of(graph, c, b)))
        return;
    toggle(graph, pair_of(graph, a, b));
    toggle(graph, pair_of(graph, c, d));
    toggle(graph, pair_of(graph, a, d));
    toggle(graph, pair_of(graph, c, b));
    ends[i] = d;
    ends[j] = b;
}

/* Tries each of `count` consecutive edges with a random other. */
static inline void try_batch(const Graph *graph, OwRandom *random, uint32_t first, unsigned count)
{
    uint32_t places[2 * BATCH];
    uint64_t sides = graph->bipartite ? UINT64_MAX : ow_random_bits(random);
    for (unsigned i = 0; i < count; i++) {
        places[2 * i] = 2 * (first + i) + (sides >> i & 1);
        places[2 * i + 1] = ow_random_below(random, 2 * graph->edges) | graph->bipartite;
        __builtin_prefetch(&graph->ends[places[2 * i + 1]]);
    }
    for (unsigned i = 0; i < 2 * count; i++) {
        uint32_t partner = graph->ends[places[i] ^ 1];
        __builtin_prefetch(word_of(graph, pair_of(graph, partner, graph->ends[places[i]])));
        __builtin_prefetch(word_of(graph, pair_of(graph, partner, graph->ends[places[i ^ 1]])));
    }
    for (unsigned i = 0; i < 2 * count; i += 2)
        try_swap(graph, places[i], places[i + 1]);
}

static OwSparse *rewire(const OwSparse *matrix, bool bipartite, OwRandom *random, const OwJob *job)
{
    g_auto(Graph) graph = graph_of(matrix, bipartite);
    for (unsigned pass = 0; pass < OW_TRIALS_PER_EDGE && !ow_job_cancelled(job); pass++)
        for (uint32_t first = 0; first < graph.edges; first += BATCH)
            try_batch(&graph, random, first, MIN(BATCH, graph.edges - first));
    g_autofree uint32_t *rows = g_new(uint32_t, graph.edges + 1);
    for (size_t edge = 0; edge < graph.edges; edge++) {
        rows[edge] = graph.ends[2 * edge];
        graph.ends[edge] = graph.ends[2 * edge + 1];
    }
    return ow_sparse_from_pairs(matrix->rows, matrix->columns,
                                &(OwPairs){graph.edges, rows, graph.ends, graph.weights, !bipartite});
}

OwSparse *ow_rewire_network(const OwSparse *symmetric, OwRandom *random, const OwJob *job)
{
    return rewire(symmetric, false, random, job);
}

OwSparse *ow_rewire_links(const OwSparse *links, OwRandom *random, const OwJob *job)
{
    return rewire(links, true, random, job);
}
