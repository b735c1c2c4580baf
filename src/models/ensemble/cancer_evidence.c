#include "models/ensemble/cancer_evidence.h"

#include <string.h>

#include "base/order.h"
#include "propagate/dense.h"
#include "propagate/kernel.h"

/* Sets of genes: the seeds, every cancer gene once, and those of related and of all other cancers. */
enum { OWN, ALL, RELATED, OTHERS, STARTS };
enum { MERGED_STEPS = 4 };
/* Each share of the queries needs tens of megabytes, so no more are described at once. */
enum { SHARES = 8 };

typedef struct {
    OwFeatures features[OW_LANES];
    unsigned lanes; /* in use */
    OwLanes *starts[STARTS], *near, *far, *sum;
    uint32_t *identity; /* per gene */
} Block;

static void clear_block(Block *block)
{
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        ow_features_clear(&block->features[lane]);
    g_aligned_free(block->near);
    g_free(block->identity);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Block, clear_block)

static Block block_new(size_t genes)
{
    OwLanes *storage = ow_lanes_unset((STARTS + 3) * genes);
    Block block = {.near = storage, storage + genes, storage + 2 * genes, ow_sequence(genes)};
    for (unsigned start = 0; start < STARTS; start++)
        block.starts[start] = storage + (start + 3) * genes;
    return block;
}

/* The genes that another cancer shares with the query's and an edge between the two each count 1, and the
 * other cancer spreads that over its genes. */
static float closeness_of(const OwScene *scene, const OwQuery *query, uint32_t cancer, const OwLanes *own,
                          unsigned lane)
{
    const OwSparse *links = scene->links[OW_CANCERS];
    const OwSparse *similar = ow_scene_links(scene, OW_CANCER, OW_CANCER);
    uint32_t edge =
        similar && query->kind == OW_FROM_CANCER ? ow_sparse_find(similar, query->subject, cancer) : OW_NONE;
    float shared = edge == OW_NONE ? 0 : ow_sparse_weight(similar, edge);
    float genes = 0;
    for (uint32_t entry = links->start[cancer]; entry < links->start[cancer + 1]; entry++) {
        if (!ow_query_holds(query, cancer, links->column[entry])) {
            shared += own[links->column[entry]].lane[lane];
            genes++;
        }
    }
    return shared / MAX(genes, 1);
}

static void set_starts(const OwScene *scene, const OwQuery *query, OwLanes *const *starts, unsigned lane)
{
    const OwSparse *links = scene->links[OW_CANCERS];
    for (uint32_t i = 0; i < query->seed_count; i++)
        starts[OWN][query->seeds[i].node].lane[lane] = starts[ALL][query->seeds[i].node].lane[lane] = 1;
    for (uint32_t cancer = 0; cancer < links->rows; cancer++) {
        if (query->kind == OW_FROM_CANCER && cancer == query->subject)
            continue;
        float closeness = closeness_of(scene, query, cancer, starts[OWN], lane);
        for (uint32_t entry = links->start[cancer]; entry < links->start[cancer + 1]; entry++) {
            uint32_t gene = links->column[entry];
            if (!ow_query_holds(query, cancer, gene)) {
                starts[RELATED][gene].lane[lane] += closeness;
                starts[OTHERS][gene].lane[lane]++;
                starts[ALL][gene].lane[lane] = 1;
            }
        }
    }
}

static void add_column(Block *block, const OwLanes *amounts, OwEvidence kind)
{
    float *columns[OW_LANES] = {0};
    for (unsigned lane = 0; lane < block->lanes; lane++)
        columns[lane] = ow_features_add(&block->features[lane], kind);
    ow_lanes_unpack(amounts->lane, OW_LANES, block->identity, block->features->genes,
                    (1U << block->lanes) - 1, NULL, columns);
    for (unsigned lane = 0; lane < block->lanes; lane++)
        ow_features_compress(&block->features[lane], columns[lane]);
}

/* Two steps find the genes that have the same partners. */
static void spread(Block *block, const OwSparse *network, const OwLanes *start, OwEvidence kind)
{
    ow_multiply(network, start, block->near);
    if (kind == OW_BY_OWN_GENES)
        add_column(block, block->near, OW_BY_NEIGHBORS);
    ow_multiply(network, block->near, block->far);
    add_column(block, block->far, kind);
}

/* Paths that may change networks reach the genes with few edges too. */
static void spread_merged(Block *block, const OwSparse *merged, const OwLanes *start, OwEvidence kind)
{
    ow_multiply(merged, start, block->sum);
    const OwLanes *from = block->sum;
    for (unsigned step = 2; step <= MERGED_STEPS; step++) {
        OwLanes *to = step % 2 ? block->near : block->far;
        ow_multiply(merged, from, to);
        OW_SIMD(ow_add_scaled)(block->sum, to, 1, merged->rows);
        from = to;
    }
    add_column(block, block->sum, kind);
}

static void describe_block(Block *block, const OwRun *run, const OwChannels *channels, const OwQuery *queries)
{
    memset(block->starts[0], 0, sizeof(OwLanes) * STARTS * channels->fixed.genes);
    for (unsigned lane = 0; lane < block->lanes; lane++) {
        set_starts(run->scene, &queries[lane], block->starts, lane);
        ow_features_restart(&block->features[lane], channels->fixed.genes);
        ow_features_borrow(&block->features[lane], &channels->fixed);
    }
    for (unsigned start = OWN; start <= ALL && !ow_job_cancelled(run->job); start++) {
        OwEvidence kind = start == ALL ? OW_BY_ALL_GENES : OW_BY_OWN_GENES;
        for (unsigned i = 0; i < channels->count; i++)
            spread(block, channels->network[i], block->starts[start], kind);
        if (channels->merged)
            spread_merged(block, channels->merged, block->starts[start], kind);
    }
    add_column(block, block->starts[RELATED], OW_BY_OTHER_CANCERS);
    add_column(block, block->starts[OTHERS], OW_BY_OTHER_CANCERS);
}

typedef struct {
    const OwRun *run;
    const OwChannels *channels;
    const OwQuery *queries;
    size_t count;
    OwFeatureSink sink;
    void *context;
} Describing;

static void describe_share(size_t share, unsigned worker, void *context)
{
    const Describing *describing = context;
    g_auto(Block) block = block_new(describing->channels->fixed.genes);
    for (size_t first = share * OW_LANES; first < describing->count; first += (size_t)SHARES * OW_LANES) {
        block.lanes = (unsigned)MIN(OW_LANES, describing->count - first);
        describe_block(&block, describing->run, describing->channels, describing->queries + first);
        if (ow_job_cancelled(describing->run->job))
            return;
        for (unsigned lane = 0; lane < block.lanes; lane++)
            describing->sink(first + lane, &block.features[lane], describing->context, worker);
    }
}

bool ow_describe_genes(const OwRun *run, const OwChannels *channels, const OwQuery *queries, size_t count,
                       OwFeatureSink sink, void *context, GError **error)
{
    return ow_parallel_for(MIN(SHARES, ow_blocks_for(count)), describe_share,
                           &(Describing){run, channels, queries, count, sink, context}, "weighing evidence",
                           run->job, error);
}
