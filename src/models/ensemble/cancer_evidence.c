#include "models/ensemble/cancer_evidence.h"

#include <string.h>

#include "base/order.h"
#include "models/rounds.h"

/* Sets of genes: the seeds, every cancer gene once, and those of related and of all other cancers. */
enum { OWN, ALL, RELATED, OTHERS, STARTS };
enum { MERGED_STEPS = 4 };
/* The walks of a batch are held in memory at once. */
enum { BATCH = 8 * OW_LANES };

/* One worker's scratch space. */
typedef struct {
    OwFeatures features[OW_LANES];
    OwLanes *starts[STARTS], *near, *far, *sum;
} Scratch;

typedef struct {
    const OwScene *scene;
    const OwChannels *channels;
    const OwQuery *queries;
    size_t first, count; /* of the batch */
    OwFeatureSink sink;
    void *context;
    OwVisits *visits;
    uint32_t *identity; /* per gene */
    Scratch *scratch[BATCH / OW_LANES];
} Describing;

static Scratch *scratch_new(const OwChannels *channels)
{
    Scratch *scratch = g_new0(Scratch, 1);
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        scratch->features[lane].genes = channels->fixed.genes;
    for (unsigned start = 0; start < STARTS; start++)
        scratch->starts[start] = ow_lanes_unset(channels->fixed.genes);
    scratch->near = ow_lanes_unset(channels->widest);
    scratch->far = ow_lanes_unset(channels->widest);
    scratch->sum = ow_lanes_unset(channels->fixed.genes);
    return scratch;
}

static void scratch_free(Scratch *scratch)
{
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        ow_features_clear(&scratch->features[lane]);
    for (unsigned start = 0; start < STARTS; start++)
        g_aligned_free(scratch->starts[start]);
    g_aligned_free(scratch->near);
    g_aligned_free(scratch->far);
    g_aligned_free(scratch->sum);
    g_free(scratch);
}

static void clear_describing(Describing *describing)
{
    for (size_t i = 0; i < G_N_ELEMENTS(describing->scratch); i++)
        g_clear_pointer(&describing->scratch[i], scratch_free);
    g_free(describing->identity);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Describing, clear_describing)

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

static void add_block(const Describing *describing, Scratch *scratch, unsigned lanes, const OwLanes *amounts,
                      OwEvidence kind)
{
    float *columns[OW_LANES] = {0};
    for (unsigned lane = 0; lane < lanes; lane++)
        columns[lane] = ow_features_add(&scratch->features[lane], kind);
    ow_lanes_unpack(amounts->lane, OW_LANES, describing->identity, scratch->features->genes,
                    (1U << lanes) - 1, NULL, columns);
    for (unsigned lane = 0; lane < lanes; lane++)
        ow_features_compress(&scratch->features[lane], columns[lane]);
}

static OwEvidence kind_of(unsigned start)
{
    return start == ALL ? OW_BY_ALL_GENES : OW_BY_OWN_GENES;
}

/* Two steps find the genes that have the same partners, complexes or sites. */
static void spread(const Describing *describing, Scratch *scratch, unsigned lanes, const OwChannel *channel,
                   unsigned start)
{
    ow_multiply(channel->out, scratch->starts[start], scratch->near);
    if (!channel->kind && start == OWN)
        add_block(describing, scratch, lanes, scratch->near, OW_BY_NEIGHBORS);
    ow_multiply(channel->back, scratch->near, scratch->far);
    add_block(describing, scratch, lanes, scratch->far, channel->kind ? channel->kind : kind_of(start));
}

/* Paths that may change networks reach the genes with few edges too. */
static void spread_merged(const Describing *describing, Scratch *scratch, unsigned lanes, unsigned start)
{
    const OwSparse *merged = describing->channels->merged;
    ow_multiply(merged, scratch->starts[start], scratch->sum);
    const OwLanes *from = scratch->sum;
    for (unsigned step = 2; step <= MERGED_STEPS; step++) {
        OwLanes *to = step % 2 ? scratch->near : scratch->far;
        ow_multiply(merged, from, to);
        for (uint32_t gene = 0; gene < merged->rows; gene++)
            for (unsigned lane = 0; lane < OW_LANES; lane++)
                scratch->sum[gene].lane[lane] += to[gene].lane[lane];
        from = to;
    }
    add_block(describing, scratch, lanes, scratch->sum, kind_of(start));
}

static void add_walk(OwFeatures *features, const float *visits)
{
    float *column = ow_features_add(features, OW_BY_LAYERS);
    memcpy(column, visits, features->genes * sizeof *column);
    ow_features_compress(features, column);
}

static void describe_block(size_t block, unsigned worker, void *context)
{
    Describing *describing = context;
    const OwChannels *channels = describing->channels;
    if (!describing->scratch[worker])
        describing->scratch[worker] = scratch_new(channels);
    Scratch *scratch = describing->scratch[worker];
    size_t first = block * OW_LANES;
    unsigned lanes = (unsigned)MIN(OW_LANES, describing->count - first);
    for (unsigned start = 0; start < STARTS; start++)
        memset(scratch->starts[start], 0, channels->fixed.genes * sizeof(OwLanes));
    for (unsigned lane = 0; lane < lanes; lane++) {
        set_starts(describing->scene, &describing->queries[describing->first + first + lane], scratch->starts,
                   lane);
        scratch->features[lane].count = 0;
        ow_features_borrow(&scratch->features[lane], &channels->fixed);
        add_walk(&scratch->features[lane], describing->visits->rows[first + lane]);
    }
    for (unsigned start = OWN; start <= ALL; start++) {
        for (unsigned i = 0; i < channels->count; i++)
            spread(describing, scratch, lanes, &channels->channel[i], start);
        if (channels->merged)
            spread_merged(describing, scratch, lanes, start);
    }
    add_block(describing, scratch, lanes, scratch->starts[RELATED], OW_BY_OTHER_CANCERS);
    add_block(describing, scratch, lanes, scratch->starts[OTHERS], OW_BY_OTHER_CANCERS);
    for (unsigned lane = 0; lane < lanes; lane++)
        describing->sink(describing->first + first + lane, &scratch->features[lane], describing->context,
                         worker);
}

bool ow_describe_genes(const OwRun *run, const OwChannels *channels, const OwQuery *queries, size_t count,
                       OwFeatureSink sink, void *context, GError **error)
{
    /* Round two of trwr with its paper's values, but on all genes. */
    OwWalkDesign design = {.layers = {true, true, true, true}, .uses_complexes = true};
    g_autoptr(OwLayerWalk) walk = ow_layer_walk(run->scene, &design);
    g_auto(OwRounds)
        rounds = {.run = run, .walk = walk, .restart = 0.6, .jump = 0.5, .kept = 1, .eta = {1, 1, 1, 1}};
    g_auto(Describing)
        describing = {run->scene,   channels,           queries,
                      .sink = sink, .context = context, .identity = ow_sequence(channels->fixed.genes)};
    for (; describing.first < count; describing.first += BATCH) {
        describing.count = MIN(BATCH, count - describing.first);
        g_autoptr(OwVisits) visits = describing.visits =
            ow_round_two(&rounds, queries + describing.first, describing.count, NULL, error);
        if (!visits || !ow_parallel_for(ow_blocks_for(describing.count), describe_block, &describing, NULL,
                                        run->job, error))
            return false;
    }
    return true;
}
