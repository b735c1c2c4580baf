#include "models/ensemble/cancer_evidence.h"

#include <gsl/gsl_statistics_float.h>
#include <string.h>

#include "base/order.h"
#include "propagate/kernel.h"

/* More networks than this are merged, since each costs weights that few links must pay for. */
enum { MOST_CHANNELS = 3 };
enum { MERGED_STEPS = 4 };
/* Each share of the queries needs tens of megabytes, so no more are described at once. */
enum { SHARES = 8 };
/* Of the genes, by length. The cap is then about 2,000 amino acids. */
static const double UNCAPPED_SHARE = 0.97;

struct OwChannels {
    unsigned count;
    OwSparse *network[MOST_CHANNELS];
    OwSparse *merged; /* all networks as one, in which each counts alike; NULL without any */
    OwFeatures fixed;
};

/* Divides each weight by the roots of its two genes' sums, so that hubs neither give nor
 * gather in proportion to their size. */
static OwSparse *balanced(const OwSparse *matrix)
{
    uint32_t entries = ow_sparse_entries(matrix);
    g_autofree double *sums = g_new(double, matrix->rows);
    for (uint32_t row = 0; row < matrix->rows; row++)
        sums[row] = ow_sparse_row_sum(matrix, row);
    OwSparse *result = ow_sparse_new(matrix->rows, matrix->columns, entries, true);
    memcpy(result->start, matrix->start, (matrix->rows + 1) * sizeof(uint32_t));
    memcpy(result->column, matrix->column, entries * sizeof(uint32_t));
    for (uint32_t row = 0; row < matrix->rows; row++)
        for (uint32_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
            result->weight[entry] =
                (float)(ow_sparse_weight(matrix, entry) / sqrt(sums[row] * sums[matrix->column[entry]]));
    return result;
}

static void add_degree(OwFeatures *features, const OwSparse *links)
{
    if (!links)
        return;
    float *column = ow_features_add(features, OW_BY_DEGREE);
    for (uint32_t gene = 0; gene < links->rows; gene++)
        column[gene] = 1 + (float)ow_sparse_degree(links, gene);
    ow_features_log(features, column);
}

static void add_networks(OwChannels *channels, const OwScene *scene)
{
    bool merges = scene->network_count > MOST_CHANNELS;
    g_autoptr(OwSparse) all = NULL;
    for (unsigned i = 0; i < (merges ? 1 : scene->network_count); i++) {
        const OwSparse *network = merges ? ow_scene_merged(scene) : scene->networks[i];
        if (ow_sparse_entries(network) == 0)
            continue;
        const OwSparse *own = channels->network[channels->count++] = balanced(network);
        add_degree(&channels->fixed, network);
        g_autoptr(OwSparse) earlier = all;
        all = earlier ? ow_sparse_union(earlier, own) : ow_ref(own);
    }
    channels->merged = all && channels->count > 1 ? balanced(all) : g_steal_pointer(&all);
}

/* A gene with no link may just go by another name in the cohort, so it counts as an ordinary one. */
static void add_frequency(OwFeatures *features, const OwSparse *by_gene)
{
    float *counts = ow_features_add(features, OW_BY_COHORT);
    for (uint32_t gene = 0; gene < by_gene->rows; gene++)
        counts[gene] = log1pf((float)ow_sparse_degree(by_gene, gene));
    ow_features_fill_gaps(features, counts);
}

/* Cancer genes tend to be long, but a gene of thirty times the usual length is no likelier for that. */
static void cap_lengths(float *lengths, uint32_t genes)
{
    g_autofree float *sorted = g_memdup2(lengths, genes * sizeof *lengths);
    float cap = gsl_stats_float_select(sorted, 1, genes, (size_t)(genes * UNCAPPED_SHARE));
    for (uint32_t gene = 0; gene < genes; gene++)
        lengths[gene] = MIN(lengths[gene], cap);
}

static void clear_channels(void *data)
{
    OwChannels *channels = data;
    for (unsigned i = 0; i < channels->count; i++)
        ow_unref(channels->network[i]);
    g_clear_pointer(&channels->merged, ow_unref);
    ow_features_clear(&channels->fixed);
}

OwChannels *ow_channels_of(const OwScene *scene, bool for_cancer)
{
    OwCacheKey key = ow_cache_key(for_cancer ? "channels of cancers" : "channels of seeds");
    OwChannels *channels = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (channels)
        return channels;
    channels = ow_refcounted_new(sizeof(OwChannels), clear_channels);
    OwFeatures *fixed = &channels->fixed;
    fixed->genes = ow_layer(scene->data, OW_GENE)->count;
    add_networks(channels, scene);
    add_degree(fixed, ow_scene_links(scene, OW_GENE, OW_MIRNA));
    add_degree(fixed, ow_scene_links(scene, OW_GENE, OW_LNCRNA));
    if (for_cancer && ow_scene_links(scene, OW_GENE, OW_SAMPLE))
        add_frequency(fixed, ow_scene_links(scene, OW_GENE, OW_SAMPLE));
    float *lengths = ow_features_add_length(fixed, scene->data);
    if (lengths && !for_cancer)
        cap_lengths(lengths, fixed->genes);
    size_t bytes = (size_t)fixed->count * fixed->genes * sizeof(float);
    bytes += channels->count > 1 ? ow_sparse_bytes(channels->merged) : 0;
    for (unsigned i = 0; i < channels->count; i++)
        bytes += ow_sparse_bytes(channels->network[i]);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, channels, bytes);
    return channels;
}

/* The queries that are described side by side. */
typedef struct {
    OwFeatures features[OW_LANES];
    unsigned lanes; /* in use */
    /* Sets of genes: the seeds, every cancer gene once, and those of related and of all other cancers. */
    OwLanes *own, *all, *related, *others;
    OwLanes *near, *far, *sum;
    uint32_t *identity; /* per gene */
} Block;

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

static void set_starts(const Block *block, const OwScene *scene, const OwQuery *query, unsigned lane)
{
    const OwSparse *links = scene->links[OW_CANCERS];
    for (uint32_t i = 0; i < query->seed_count; i++)
        block->own[query->seeds[i].node].lane[lane] = block->all[query->seeds[i].node].lane[lane] = 1;
    for (uint32_t cancer = 0; cancer < links->rows; cancer++) {
        if (query->kind == OW_FROM_CANCER && cancer == query->subject)
            continue;
        float closeness = closeness_of(scene, query, cancer, block->own, lane);
        for (uint32_t entry = links->start[cancer]; entry < links->start[cancer + 1]; entry++) {
            uint32_t gene = links->column[entry];
            if (!ow_query_holds(query, cancer, gene)) {
                block->related[gene].lane[lane] += closeness;
                block->others[gene].lane[lane]++;
                block->all[gene].lane[lane] = 1;
            }
        }
    }
}

/* Turns amounts into log(1 + amount / mean), so that they compare between queries. */
static void compress(const OwFeatures *features, float *column)
{
    OwLanes sums = {0};
    size_t blocks = ow_blocks_for(features->genes);
    memset(column + features->genes, 0, (blocks * OW_LANES - features->genes) * sizeof *column);
    for (size_t block = 0; block < blocks; block++)
        for (unsigned lane = 0; lane < OW_LANES; lane++)
            sums.lane[lane] += column[block * OW_LANES + lane];
    double sum = 0;
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        sum += sums.lane[lane];
    float scale = sum > 1e-20 ? (float)(features->genes / sum) : 0;
    for (size_t gene = 0; gene < blocks * OW_LANES; gene++)
        column[gene] = 1 + scale * column[gene];
    ow_features_log(features, column);
}

static void add_column(Block *block, const OwLanes *amounts, OwEvidence kind)
{
    float *columns[OW_LANES] = {0};
    for (unsigned lane = 0; lane < block->lanes; lane++)
        columns[lane] = ow_features_add(&block->features[lane], kind);
    ow_lanes_unpack(amounts->lane, OW_LANES, block->identity, block->features->genes,
                    (1U << block->lanes) - 1, NULL, columns);
    for (unsigned lane = 0; lane < block->lanes; lane++)
        compress(&block->features[lane], columns[lane]);
}

static void spread(Block *block, const OwChannels *channels, const OwLanes *start, OwEvidence kind)
{
    /* Two steps find the genes that have the same partners. */
    for (unsigned i = 0; i < channels->count; i++) {
        ow_multiply(channels->network[i], start, block->near);
        if (kind == OW_BY_OWN_GENES)
            add_column(block, block->near, OW_BY_NEIGHBORS);
        ow_multiply(channels->network[i], block->near, block->far);
        add_column(block, block->far, kind);
    }
    if (!channels->merged)
        return;
    /* Paths that may change networks reach the genes with few edges too. */
    ow_multiply(channels->merged, start, block->sum);
    const OwLanes *from = block->sum;
    for (unsigned step = 2; step <= MERGED_STEPS; step++) {
        OwLanes *to = step % 2 ? block->near : block->far;
        ow_multiply(channels->merged, from, to);
        OW_SIMD(ow_add_scaled)(block->sum, to, 1, channels->merged->rows);
        from = to;
    }
    add_column(block, block->sum, kind);
}

static void describe_block(Block *block, const OwRun *run, const OwChannels *channels, const OwQuery *queries)
{
    memset(block->own, 0, (size_t)(block->near - block->own) * sizeof(OwLanes));
    for (unsigned lane = 0; lane < block->lanes; lane++) {
        set_starts(block, run->scene, &queries[lane], lane);
        block->features[lane].count = channels->fixed.count;
    }
    spread(block, channels, block->own, OW_BY_OWN_GENES);
    if (!ow_job_cancelled(run->job))
        spread(block, channels, block->all, OW_BY_ALL_GENES);
    /* This orders the genes of other cancers among themselves, which no AUC of `eval` shows. */
    add_column(block, block->related, OW_BY_OTHER_CANCERS);
    add_column(block, block->others, OW_BY_OTHER_CANCERS);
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
    const OwFeatures *fixed = &describing->channels->fixed;
    size_t genes = fixed->genes;
    g_autoptr(OwLanes) storage = ow_lanes_unset(7 * genes);
    g_autofree uint32_t *identity = ow_sequence(genes);
    Block block = {.own = storage,
                   .all = storage + genes,
                   .related = storage + 2 * genes,
                   .others = storage + 3 * genes,
                   .near = storage + 4 * genes,
                   .far = storage + 5 * genes,
                   .sum = storage + 6 * genes,
                   .identity = identity};
    /* Every lane begins with the fixed columns, which it does not own. */
    for (unsigned lane = 0; lane < OW_LANES; lane++) {
        block.features[lane] = *fixed;
        memset(block.features[lane].storage, 0, sizeof fixed->storage);
    }
    for (size_t first = share * OW_LANES; first < describing->count; first += (size_t)SHARES * OW_LANES) {
        block.lanes = (unsigned)MIN(OW_LANES, describing->count - first);
        describe_block(&block, describing->run, describing->channels, describing->queries + first);
        if (ow_job_cancelled(describing->run->job))
            break;
        for (unsigned lane = 0; lane < block.lanes; lane++)
            describing->sink(first + lane, &block.features[lane], describing->context, worker);
    }
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        ow_features_clear(&block.features[lane]);
}

bool ow_describe_genes(const OwRun *run, const OwChannels *channels, const OwQuery *queries, size_t count,
                       OwFeatureSink sink, void *context, GError **error)
{
    return ow_parallel_for(MIN(SHARES, ow_blocks_for(count)), describe_share,
                           &(Describing){run, channels, queries, count, sink, context}, "weighing evidence",
                           run->job, error);
}
