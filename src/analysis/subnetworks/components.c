#include "analysis/subnetworks/components.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"

/* A gene is a member above this belief. It is under a half, since the weak members tie a module together. */
static const float LEAST_BELIEF = 0.3F;
/* Heat counts half at this much, so that a lone pair of genes does not outscore a module among hubs. */
static const double HALF_HEAT = 0.5;
/* Genes are shuffled within bins of at least this many. In smaller ones the largest hubs would stay put. */
enum { LEAST_BIN = 16 };

/* One thread's memory. */
typedef struct {
    OwLanes *ratios, *beliefs, *heat; /* one allocation */
    uint16_t *unvisited;              /* per slot: a bit for each lane in which it is a member */
    uint32_t *members;                /* the slots that have any such bit */
    uint32_t member_count;
    uint32_t *queue; /* the slots of the component that is being followed */
} Scratch;

enum { SCRATCH_BLOCKS = 3 };

static Scratch scratch_new(size_t slots)
{
    OwLanes *blocks = ow_lanes_new(SCRATCH_BLOCKS * slots + 1);
    return (Scratch){.ratios = blocks,
                     .beliefs = blocks + slots,
                     .heat = blocks + 2 * slots,
                     .unvisited = g_new0(uint16_t, slots + 1),
                     .members = g_new0(uint32_t, slots + 1),
                     .queue = g_new0(uint32_t, slots + 1)};
}

static void scratch_clear(Scratch *scratch)
{
    g_aligned_free(scratch->ratios);
    g_free(scratch->unvisited);
    g_free(scratch->members);
    g_free(scratch->queue);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scratch, scratch_clear)

static void find_members(const OwBeliefNetwork *network, Scratch *scratch)
{
    OW_SIMD(ow_find_beliefs)(network, scratch->ratios, scratch->beliefs, scratch->heat);
    scratch->member_count = 0;
    for (uint32_t slot = 0; slot < network->packed->matrix->rows; slot++) {
        unsigned lanes = 0;
        for (unsigned lane = 0; lane < OW_LANES; lane++)
            if (scratch->beliefs[slot].lane[lane] > LEAST_BELIEF)
                lanes |= 1U << lane;
        scratch->unvisited[slot] = (uint16_t)lanes;
        if (lanes)
            scratch->members[scratch->member_count++] = slot;
    }
}

static bool visit(Scratch *scratch, uint32_t slot, unsigned lane)
{
    if (!(scratch->unvisited[slot] & 1U << lane))
        return false;
    scratch->unvisited[slot] ^= 1U << lane;
    return true;
}

/* A member's evidence times the heat that it gets from the other members. Their number alone would not do: in
 * a large clique, ordinary genes heat each other by chance. */
static double member_score(double belief, double ratio, double heat)
{
    return belief * log(ratio) * heat / (heat + HALF_HEAT);
}

/* Of the component around a slot; 0 if that is no member or has been visited. */
static double component_score(const OwSparse *matrix, Scratch *scratch, uint32_t first, unsigned lane)
{
    double score = 0;
    scratch->queue[0] = first;
    for (uint32_t next = 0, size = visit(scratch, first, lane); next < size; next++) {
        uint32_t slot = scratch->queue[next];
        double heat = 0;
        for (uint32_t entry = matrix->start[slot]; entry < matrix->start[slot + 1]; entry++) {
            uint32_t other = matrix->column[entry];
            if (visit(scratch, other, lane))
                scratch->queue[size++] = other;
            if (scratch->beliefs[other].lane[lane] > LEAST_BELIEF)
                heat += matrix->weight[entry] * scratch->beliefs[other].lane[lane];
        }
        score += member_score(scratch->beliefs[slot].lane[lane], scratch->ratios[slot].lane[lane], heat);
    }
    return score;
}

double ow_score_group(const OwBelievedGenes *believed, const uint32_t *groups, uint32_t group)
{
    g_autofree double *heat = g_new0(double, believed->graph.nodes);
    for (unsigned i = 0; i < believed->graph.edges->len; i++) {
        const OwGraphEdge *edge = &ow_graph_edges(&believed->graph)[i];
        if (groups[edge->from] == group && groups[edge->to] == group) {
            heat[edge->from] += edge->weight * believed->beliefs[edge->to];
            heat[edge->to] += edge->weight * believed->beliefs[edge->from];
        }
    }
    double score = 0;
    for (uint32_t node = 0; node < believed->graph.nodes; node++)
        if (heat[node] > 0)
            score += member_score(believed->beliefs[node], believed->ratios[node], heat[node]);
    return score;
}

OwBelievedGenes ow_believed_genes(const OwBeliefNetwork *network, const float *z)
{
    const OwSparse *matrix = network->packed->matrix;
    g_auto(Scratch) scratch = scratch_new(matrix->rows);
    for (uint32_t slot = 0; slot < matrix->rows; slot++)
        scratch.ratios[slot].lane[0] = ow_likelihood_ratio(z[network->packed->node_of[slot]]);
    find_members(network, &scratch);

    uint32_t count = scratch.member_count;
    OwBelievedGenes believed = {ow_graph_empty(count, false), g_new(uint32_t, count), g_new(float, count),
                                g_new(float, count)};
    g_autofree uint32_t *node_of = g_new0(uint32_t, matrix->rows + 1);
    for (uint32_t node = 0; node < count; node++) {
        uint32_t slot = scratch.members[node];
        node_of[slot] = node;
        believed.genes[node] = network->packed->node_of[slot];
        believed.beliefs[node] = scratch.beliefs[slot].lane[0];
        believed.ratios[node] = scratch.ratios[slot].lane[0];
        for (uint32_t entry = matrix->start[slot]; entry < matrix->start[slot + 1]; entry++)
            if (matrix->column[entry] < slot && scratch.unvisited[matrix->column[entry]])
                ow_graph_add_edge(&believed.graph, node_of[matrix->column[entry]], node,
                                  matrix->weight[entry]);
    }
    return believed;
}

void ow_believed_genes_clear(OwBelievedGenes *believed)
{
    ow_graph_clear(&believed->graph);
    g_free(believed->genes);
    g_free(believed->beliefs);
    g_free(believed->ratios);
}

typedef struct {
    const OwBeliefNetwork *network;
    /* The measured genes by falling degree: each one's slot, likelihood ratio, and the first of its bin. */
    uint32_t count;
    uint32_t *slots, *bin_start;
    float *ratios;
    uint64_t seed;
    Scratch *scratches; /* per worker */
    double *best;       /* per shuffle */
} Shuffles;

/* Genes of equal degree share a bin, so that their names play no part. */
static void find_bins(Shuffles *shuffles)
{
    const OwSparse *matrix = shuffles->network->packed->matrix;
    for (uint32_t i = 1, start = 0; i < shuffles->count; i++) {
        uint32_t degree = ow_sparse_degree(matrix, shuffles->slots[i]);
        bool falls = degree < ow_sparse_degree(matrix, shuffles->slots[i - 1]);
        if (falls && i - start >= LEAST_BIN && shuffles->count - i >= LEAST_BIN)
            start = i;
        shuffles->bin_start[i] = start;
    }
}

/* Fisher and Yates's shuffle, inside out. */
static void shuffle_block(const Shuffles *shuffles, size_t block, OwLanes *ratios)
{
    OwRandom random = ow_random_stream(shuffles->seed, block);
    for (uint32_t i = 0; i < shuffles->count; i++) {
        uint32_t start = shuffles->bin_start[i];
        OwLanes *own = &ratios[shuffles->slots[i]];
        for (unsigned lane = 0; lane < OW_LANES; lane++) {
            OwLanes *other = &ratios[shuffles->slots[start + ow_random_below(&random, i - start + 1)]];
            own->lane[lane] = other->lane[lane];
            other->lane[lane] = shuffles->ratios[i];
        }
    }
}

static void score_block(size_t block, unsigned worker, void *context)
{
    const Shuffles *shuffles = context;
    const OwSparse *matrix = shuffles->network->packed->matrix;
    Scratch *scratch = &shuffles->scratches[worker];
    if (!scratch->ratios)
        *scratch = scratch_new(matrix->rows);
    shuffle_block(shuffles, block, scratch->ratios);
    find_members(shuffles->network, scratch);
    double *best = &shuffles->best[block * OW_LANES];
    for (uint32_t i = 0; i < scratch->member_count; i++)
        for (unsigned lane = 0; lane < OW_LANES; lane++)
            best[lane] = fmax(best[lane], component_score(matrix, scratch, scratch->members[i], lane));
}

double *ow_shuffled_best_scores(const OwBeliefNetwork *network, const float *z, size_t count, uint64_t seed,
                                OwJob *job, GError **error)
{
    size_t all_slots = network->packed->matrix->rows;
    size_t blocks = ow_blocks_for(count);
    size_t bytes = MIN(blocks, ow_threads()) * all_slots * (SCRATCH_BLOCKS + 1) * sizeof(OwLanes);
    if (!ow_memory_check(bytes, "the shuffles", error))
        return NULL;
    g_autofree uint32_t *slots = g_new0(uint32_t, all_slots + 1);
    g_autofree uint32_t *bin_start = g_new0(uint32_t, all_slots + 1);
    g_autofree float *ratios = g_new0(float, all_slots + 1);
    g_autofree Scratch *scratches = g_new0(Scratch, ow_threads());
    g_autofree double *best = g_new0(double, blocks *OW_LANES + 1);
    Shuffles shuffles = {network, 0, slots, bin_start, ratios, seed, scratches, best};
    for (uint32_t slot = 0; slot < all_slots; slot++) {
        float own = z[network->packed->node_of[slot]];
        if (!isnan(own)) {
            slots[shuffles.count] = slot;
            ratios[shuffles.count++] = ow_likelihood_ratio(own);
        }
    }
    find_bins(&shuffles);
    bool done = ow_parallel_for(blocks, score_block, &shuffles, "shuffling", job, error);
    for (unsigned worker = 0; worker < ow_threads(); worker++)
        scratch_clear(&scratches[worker]);
    return done ? g_steal_pointer(&best) : NULL;
}
