#include "models/rounds.h"

#include <string.h>

#include "base/order.h"
#include "models/adjustments.h"

/* For each unit of damping. Without them a rare cancer or an RNA hands all that reaches it to its one gene,
 * which then stands high for every cancer. */
static const float BLANK_LINKS = 3;

void ow_rounds_clear(OwRounds *rounds)
{
    for (unsigned worker = 0; worker < OW_MAX_THREADS; worker++)
        g_clear_pointer(&rounds->walkers[worker], ow_walker_free);
}

static void clear_visits(void *data)
{
    OwVisits *visits = data;
    g_aligned_free(visits->storage);
    g_free(visits->rows);
}

void ow_visits_unref(OwVisits *visits)
{
    g_atomic_rc_box_release_full(visits, clear_visits);
}

static void add_seed(GArray *seeds, unsigned layer, uint32_t node)
{
    OwSeed seed = {layer, node, 1};
    g_array_append_val(seeds, seed);
}

/* All cancers and everything linked to one. */
static GArray *seeds_of_all_cancers(const OwRounds *rounds)
{
    const OwScene *scene = rounds->run->scene;
    GArray *seeds = g_array_new(false, false, sizeof(OwSeed));
    for (unsigned layer = 0; layer < OW_CANCER; layer++) {
        const OwSparse *cancers =
            ow_is_walked(rounds->walk, layer) ? ow_scene_links(scene, layer, OW_CANCER) : NULL;
        for (uint32_t node = 0; cancers && node < cancers->rows; node++)
            if (ow_sparse_degree(cancers, node) > 0)
                add_seed(seeds, layer, node);
    }
    const OwMembers *cancers = ow_scene_members(scene, OW_CANCERS, OW_CANCER);
    for (uint32_t i = 0; i < cancers->count; i++)
        add_seed(seeds, OW_CANCER, cancers->nodes[i]);
    return seeds;
}

static GArray *seeds_of_query(const OwRounds *rounds, const OwQuery *query)
{
    GArray *seeds = g_array_new(false, false, sizeof(OwSeed));
    g_autoptr(GArray) all = ow_query_all_seeds(rounds->run->scene, query);
    for (unsigned i = 0; i < all->len; i++)
        if (ow_is_walked(rounds->walk, g_array_index(all, OwSeed, i).layer))
            g_array_append_val(seeds, g_array_index(all, OwSeed, i));
    if (query->kind == OW_FROM_CANCER && ow_is_walked(rounds->walk, OW_CANCER))
        add_seed(seeds, OW_CANCER, query->subject);
    return seeds;
}

bool ow_round_has_seeds(const OwRounds *rounds, const OwQuery *query)
{
    g_autoptr(GArray) seeds = seeds_of_query(rounds, query);
    for (unsigned i = 0; i < seeds->len; i++)
        if (rounds->eta[g_array_index(seeds, OwSeed, i).layer] > 0)
            return true;
    return false;
}

/* A layer's seeds share its eta; layers with no seed drop out. */
static void place_seeds(const OwRounds *rounds, OwWalker *walker, unsigned lane, const GArray *list,
                        uint32_t lost_gene)
{
    const OwSeed *seeds = (const OwSeed *)list->data;
    double weight[OW_WALK_LAYERS] = {0};
    for (unsigned i = 0; i < list->len; i++)
        if (seeds[i].layer != OW_GENE || seeds[i].node != lost_gene)
            weight[seeds[i].layer] += seeds[i].weight;
    double total = 0;
    for (unsigned layer = 0; layer < OW_WALK_LAYERS; layer++)
        total += weight[layer] > 0 ? rounds->eta[layer] : 0;
    for (const OwSeed *seed = seeds; total > 0 && seed < seeds + list->len; seed++)
        if (seed->layer != OW_GENE || seed->node != lost_gene)
            ow_walker_seed(walker, lane, rounds->walk->offset[seed->layer] + seed->node,
                           (float)(rounds->eta[seed->layer] / total * seed->weight / weight[seed->layer]));
}

/* Closes all genes but the best of round one and the query's own. */
static void close_genes(const OwRounds *rounds, OwWalker *walker, const OwQuery *const *queries,
                        const float *const *first, unsigned lanes)
{
    const OwMembers *genes = ow_scene_members(rounds->run->scene, OW_CANCERS, OW_GENE);
    const uint32_t *slot_of = walker->graph->slot_of;
    uint32_t gene_count = rounds->walk->offset[OW_GENE + 1];
    g_autofree uint16_t *open = g_new0(uint16_t, gene_count);
    g_autofree uint32_t *best = g_new(uint32_t, genes->count);
    size_t kept = 0;
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (lane == 0 || first[lane] != first[lane - 1]) {
            memcpy(best, genes->nodes, genes->count * sizeof *best);
            kept =
                ow_keep_best(first[lane], best, genes->count, (size_t)(rounds->kept * genes->count + 1e-9));
        }
        for (size_t i = 0; i < kept; i++)
            open[best[i]] |= 1U << lane;
        for (uint32_t i = 0; i < queries[lane]->seed_count; i++)
            open[queries[lane]->seeds[i].node] |= 1U << lane;
    }
    static const int bit[OW_LANES] = {1,   2,   4,    8,    16,   32,   64,    128,
                                      256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    for (uint32_t gene = 0; gene < gene_count; gene++)
        for (unsigned lane = 0; lane < OW_LANES; lane++)
            walker->leak[slot_of[gene]].lane[lane] = open[gene] & bit[lane] ? 1 : 0;
}

/* The distinct walks of one round. */
typedef struct {
    OwRounds *rounds;
    GArray *all_cancers; /* round one's seeds; NULL in round two */
    size_t count;
    const OwQuery **queries;
    const float **first; /* round two: each walk's round one, or NULL if all genes are kept */
    float **results;
} Round;

static void clear_round(Round *round)
{
    g_clear_pointer(&round->all_cancers, g_array_unref);
    g_free(round->queries);
    g_free(round->results);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, clear_round)

static OwWalker *prepare_block(const Round *round, size_t start, unsigned lanes, unsigned worker)
{
    OwRounds *rounds = round->rounds;
    const OwScene *scene = rounds->run->scene;
    if (!rounds->walkers[worker])
        rounds->walkers[worker] = ow_walker_new(rounds->walk->graph);
    OwWalker *walker = rounds->walkers[worker];
    const OwQuery *const *queries = round->queries + start;
    ow_walker_open(walker);
    for (unsigned lane = 0; lane < lanes; lane++) {
        g_autoptr(GArray) seeds =
            round->all_cancers ? g_array_ref(round->all_cancers) : seeds_of_query(rounds, queries[lane]);
        place_seeds(rounds, walker, lane, seeds, ow_query_lost_gene(scene, queries[lane]));
    }
    if (round->first)
        close_genes(rounds, walker, queries, round->first + start, lanes);
    unsigned other_layers = rounds->walk->layer_count - 1;
    OwWalkRates rates = {(float)rounds->restart, other_layers > 0 ? (float)(rounds->jump / other_layers) : 0,
                         rounds->damping_degree, BLANK_LINKS * (float)rounds->run->params.value[OW_DAMPING]};
    ow_layer_walk_set_transitions(rounds->walk, scene, walker, queries, lanes, round->first, rates);
    return walker;
}

static void walk_block(size_t block, unsigned worker, void *context)
{
    const Round *round = context;
    size_t start = block * OW_LANES;
    unsigned lanes = (unsigned)MIN(OW_LANES, round->count - start);
    OwWalker *walker = prepare_block(round, start, lanes, worker);
    ow_walker_solve(walker, round->rounds->restart, round->results + start, lanes, round->rounds->run->job);
}

/* Round one sees of a query only what it holds out. */
static bool same_round_one(const OwQuery *a, const OwQuery *b)
{
    return a->hold == b->hold && (!a->hold || ow_query_holds(a, b->subject, b->held_gene));
}

static Round round_new(OwRounds *rounds, bool second, const OwVisits *first, size_t most)
{
    return (Round){.rounds = rounds,
                   .all_cancers = second ? NULL : seeds_of_all_cancers(rounds),
                   .queries = g_new(const OwQuery *, most),
                   .first = second && rounds->kept < 1 ? (const float **)first->rows : NULL,
                   .results = g_new(float *, most)};
}

static OwCacheKey key_of(const OwRounds *rounds, bool second, const OwQuery *queries, size_t count)
{
    bool holds_any = false;
    for (size_t i = 0; i < count; i++)
        holds_any = holds_any || queries[i].hold;
    OwCacheKey key = ow_cache_key(second ? "second round" : "first round");
    double settings[] = {rounds->restart, rounds->jump, rounds->run->params.value[OW_DAMPING],
                         second ? rounds->kept : 1};
    ow_key_add_text(&key, rounds->run->model->name);
    ow_key_add_queries(&key, queries, second || holds_any ? count : 0);
    OW_KEY_ADD(&key, count);
    OW_KEY_ADD(&key, settings);
    OW_KEY_ADD_ARRAY(&key, rounds->eta, OW_WALK_LAYERS);
    return key;
}

static OwVisits *walk_round(OwRounds *rounds, bool second, const OwQuery *queries, size_t count,
                            const OwVisits *first, GError **error)
{
    const OwRun *run = rounds->run;
    OwCacheKey key = key_of(rounds, second, queries, count);
    g_autoptr(OwVisits) visits = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (visits)
        return g_steal_pointer(&visits);

    g_auto(Round) round = round_new(rounds, second, first, count);
    g_autofree size_t *walk_of = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        if (second || i == 0 || !same_round_one(&queries[i - 1], &queries[i]))
            round.queries[round.count++] = &queries[i];
        walk_of[i] = round.count - 1;
    }
    size_t row_size = ow_blocks_for(rounds->walk->graph->nodes);
    visits = g_atomic_rc_box_new(OwVisits);
    *visits = (OwVisits){ow_lanes_unset(round.count * row_size), g_new(float *, count)};
    for (size_t i = 0; i < count; i++)
        visits->rows[i] = round.results[walk_of[i]] = (float *)(visits->storage + walk_of[i] * row_size);
    if (!ow_parallel_for(ow_blocks_for(round.count), walk_block, &round,
                         second ? "walking" : "walking round one", run->job, error))
        return NULL;
    ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, visits, (GDestroyNotify)ow_visits_unref,
                       round.count * row_size * sizeof(OwLanes));
    return g_steal_pointer(&visits);
}

OwVisits *ow_round_one(OwRounds *rounds, const OwQuery *queries, size_t count, GError **error)
{
    return walk_round(rounds, false, queries, count, NULL, error);
}

OwVisits *ow_round_two(OwRounds *rounds, const OwQuery *queries, size_t count, const OwVisits *first,
                       GError **error)
{
    return walk_round(rounds, true, queries, count, first, error);
}

double *ow_round_trace(OwRounds *rounds, const OwQuery *query, bool second, const OwVisits *first,
                       uint32_t node)
{
    g_auto(Round) round = round_new(rounds, second, first, 1);
    round.queries[0] = query;
    return ow_walker_trace(prepare_block(&round, 0, 1, 0), rounds->restart, node, rounds->run->job);
}

typedef struct {
    Round round; /* the same walk in every lane */
    size_t seed_count;
    OwVisitSink sink;
    void *context;
} Split;

enum { SEEDS_IN_A_BLOCK = OW_LANES - 1 };

/* Lane 0 is the whole walk, and each other lane restarts at one seed alone. */
static void split_block(size_t block, unsigned worker, void *context)
{
    const Split *split = context;
    const OwRounds *rounds = split->round.rounds;
    const OwQuery *query = split->round.queries[0];
    size_t first = block * SEEDS_IN_A_BLOCK;
    unsigned lanes = 1 + (unsigned)MIN(SEEDS_IN_A_BLOCK, split->seed_count - first);
    OwWalker *walker = prepare_block(&split->round, 0, lanes, worker);
    uint32_t nodes = walker->graph->nodes;
    g_autofree float *storage = g_new(float, (size_t)lanes *nodes);
    float *visits[OW_LANES] = {storage};
    float weights[OW_LANES];
    for (unsigned lane = 1; lane < lanes; lane++) {
        size_t seed = first + lane - 1;
        uint32_t node = seed < query->seed_count ? query->seeds[seed].node
                                                 : rounds->walk->offset[OW_CANCER] + query->subject;
        uint32_t own = walker->graph->slot_of[node];
        weights[lane] = walker->restart[own].lane[0];
        visits[lane] = storage + (size_t)lane * nodes;
        for (uint32_t slot = 0; slot < nodes; slot++)
            walker->restart[slot].lane[lane] = (float)(slot == own);
    }
    ow_walker_solve(walker, rounds->restart, visits, lanes, rounds->run->job);
    for (unsigned lane = 1; lane < lanes && !ow_job_cancelled(rounds->run->job); lane++) {
        float share = weights[lane] * walker->restart_rate[0] / walker->restart_rate[lane];
        for (uint32_t node = 0; node < nodes; node++)
            visits[lane][node] *= share;
        split->sink(first + lane - 1, visits[lane], worker, split->context);
    }
}

bool ow_round_split(OwRounds *rounds, const OwQuery *query, const OwVisits *first, OwVisitSink sink,
                    void *context, GError **error)
{
    const OwQuery *queries[OW_LANES];
    const float *first_rows[OW_LANES];
    for (unsigned lane = 0; lane < OW_LANES; lane++) {
        queries[lane] = query;
        first_rows[lane] = first ? first->rows[0] : NULL;
    }
    size_t count =
        query->seed_count + (query->kind == OW_FROM_CANCER && ow_is_walked(rounds->walk, OW_CANCER));
    Split split = {
        {rounds, .queries = queries, .first = rounds->kept < 1 ? first_rows : NULL}, count, sink, context};
    return ow_parallel_for((count + SEEDS_IN_A_BLOCK - 1) / SEEDS_IN_A_BLOCK, split_block, &split, "walking",
                           rounds->run->job, error);
}
