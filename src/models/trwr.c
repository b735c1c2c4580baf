/* The two-round walk, and the one-round walks that its paper compares it with. Round one starts from all
 * cancers; round two from one cancer, on the genes that round one kept. Other walks have only round two. */
#include <string.h>

#include "base/order.h"
#include "models/adjustments.h"
#include "models/transitions.h"

enum { GAMMA, ALPHA, DELTA, SIGMA, ETA };
typedef enum { ROUND_ONE, ROUND_TWO, ROUNDS } Round;
/* Both rounds of a batch are held in memory at once. */
enum { BATCH_BYTES = 96 << 20 };
/* For each unit of damping. Without them a rare cancer or an RNA hands all that reaches it to its one gene,
 * which then stands high for every cancer. */
static const float BLANK_LINKS = 3;

/* A round's visits by node, for each query of a batch. Queries with the same walk share a row. */
typedef struct {
    OwLanes *storage;
    float **rows;
} Visits;

static void clear_visits(void *data)
{
    Visits *visits = data;
    g_aligned_free(visits->storage);
    g_free(visits->rows);
}

typedef struct {
    const OwRun *run;
    OwScoreSink sink;
    void *context;
    OwLayerWalk *walk;
    OwWalkRates rates;
    double weight[ROUNDS];
    double kept; /* the share of the genes that round two walks on */
    double eta[OW_WALK_LAYERS];
    GArray *all_cancers; /* round one's seeds */

    const OwQuery *queries; /* the present batch */
    size_t start;           /* its place among all queries */
    Visits *visits[ROUNDS]; /* NULL for a round that it does not need */
    OwWalker *walkers[OW_MAX_THREADS];
} Walks;

static void clear_batch(Walks *walks)
{
    for (Round round = 0; round < ROUNDS; round++)
        g_clear_pointer(&walks->visits[round], ow_unref);
}

static void clear_walks(Walks *walks)
{
    clear_batch(walks);
    g_clear_pointer(&walks->walk, ow_unref);
    g_clear_pointer(&walks->all_cancers, g_array_unref);
    for (unsigned worker = 0; worker < ow_threads(); worker++)
        g_clear_pointer(&walks->walkers[worker], ow_walker_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walks, clear_walks)

static void add_seed(GArray *seeds, unsigned layer, uint32_t node)
{
    OwSeed seed = {layer, node, 1};
    g_array_append_val(seeds, seed);
}

/* All cancers and everything linked to one. */
static GArray *seeds_of_all_cancers(const Walks *walks)
{
    const OwScene *scene = walks->run->scene;
    GArray *seeds = g_array_new(false, false, sizeof(OwSeed));
    for (unsigned layer = 0; layer < OW_CANCER; layer++) {
        const OwSparse *cancers =
            ow_is_walked(walks->walk, layer) ? ow_scene_links(scene, layer, OW_CANCER) : NULL;
        for (uint32_t node = 0; cancers && node < cancers->rows; node++)
            if (ow_sparse_degree(cancers, node) > 0)
                add_seed(seeds, layer, node);
    }
    const OwMembers *cancers = ow_scene_members(scene, OW_CANCERS, OW_CANCER);
    for (uint32_t i = 0; i < cancers->count; i++)
        add_seed(seeds, OW_CANCER, cancers->nodes[i]);
    return seeds;
}

static GArray *seeds_of_query(const Walks *walks, const OwQuery *query)
{
    GArray *seeds = g_array_new(false, false, sizeof(OwSeed));
    g_autoptr(GArray) all = ow_query_all_seeds(walks->run->scene, query);
    for (unsigned i = 0; i < all->len; i++)
        if (ow_is_walked(walks->walk, g_array_index(all, OwSeed, i).layer))
            g_array_append_val(seeds, g_array_index(all, OwSeed, i));
    if (query->kind == OW_FROM_CANCER && ow_is_walked(walks->walk, OW_CANCER))
        add_seed(seeds, OW_CANCER, query->subject);
    return seeds;
}

/* A layer's seeds share its eta; layers with no seed drop out. */
static void place_seeds(const Walks *walks, OwWalker *walker, unsigned lane, const GArray *list,
                        uint32_t lost_gene)
{
    const OwSeed *seeds = (const OwSeed *)list->data;
    double weight[OW_WALK_LAYERS] = {0};
    for (unsigned i = 0; i < list->len; i++)
        if (seeds[i].layer != OW_GENE || seeds[i].node != lost_gene)
            weight[seeds[i].layer] += seeds[i].weight;
    double total = 0;
    for (unsigned layer = 0; layer < OW_WALK_LAYERS; layer++)
        total += weight[layer] > 0 ? walks->eta[layer] : 0;
    for (const OwSeed *seed = seeds; total > 0 && seed < seeds + list->len; seed++)
        if (seed->layer != OW_GENE || seed->node != lost_gene)
            ow_walker_seed(walker, lane, walks->walk->offset[seed->layer] + seed->node,
                           (float)(walks->eta[seed->layer] / total * seed->weight / weight[seed->layer]));
}

/* Closes all genes but the best of round one and the query's own. */
static void close_genes(const Walks *walks, OwWalker *walker, const uint32_t *query_of, unsigned lanes)
{
    const OwMembers *genes = ow_scene_members(walks->run->scene, OW_CANCERS, OW_GENE);
    const uint32_t *slot_of = walker->graph->slot_of;
    for (uint32_t gene = 0; gene < walks->walk->offset[OW_GENE + 1]; gene++)
        ow_lanes_fill(&walker->leak[slot_of[gene]], 0);
    float *const *first = walks->visits[ROUND_ONE]->rows;
    g_autofree uint32_t *best = g_new(uint32_t, genes->count);
    size_t kept = 0;
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (lane == 0 || first[query_of[lane]] != first[query_of[lane - 1]]) {
            memcpy(best, genes->nodes, genes->count * sizeof *best);
            kept = ow_keep_best(first[query_of[lane]], best, genes->count,
                                (size_t)(walks->kept * genes->count + 1e-9));
        }
        for (size_t i = 0; i < kept; i++)
            walker->leak[slot_of[best[i]]].lane[lane] = 1;
        const OwQuery *query = &walks->queries[query_of[lane]];
        for (uint32_t i = 0; i < query->seed_count; i++)
            walker->leak[slot_of[query->seeds[i].node]].lane[lane] = 1;
    }
}

/* `query_of` has each lane's place in the batch. */
static OwWalker *prepare_block(Walks *walks, Round round, const uint32_t *query_of, unsigned lanes,
                               unsigned worker)
{
    const OwScene *scene = walks->run->scene;
    if (!walks->walkers[worker])
        walks->walkers[worker] = ow_walker_new(walks->walk->graph);
    OwWalker *walker = walks->walkers[worker];
    ow_walker_open(walker);
    const OwQuery *queries[OW_LANES];
    for (unsigned lane = 0; lane < lanes; lane++) {
        queries[lane] = &walks->queries[query_of[lane]];
        g_autoptr(GArray) seeds =
            round == ROUND_ONE ? g_array_ref(walks->all_cancers) : seeds_of_query(walks, queries[lane]);
        place_seeds(walks, walker, lane, seeds, ow_query_lost_gene(scene, queries[lane]));
    }
    bool closes = round == ROUND_TWO && walks->kept < 1;
    if (closes)
        close_genes(walks, walker, query_of, lanes);
    ow_layer_walk_set_transitions(walks->walk, scene, walker, queries, lanes, closes, walks->rates);
    return walker;
}

/* The distinct walks of one round. */
typedef struct {
    Walks *walks;
    Round round;
    uint32_t *query_of;
    size_t count;
} Distinct;

static void walk_block(size_t block, unsigned worker, void *context)
{
    const Distinct *distinct = context;
    Walks *walks = distinct->walks;
    const uint32_t *query_of = distinct->query_of + block * OW_LANES;
    unsigned lanes = (unsigned)MIN(OW_LANES, distinct->count - block * OW_LANES);
    float *results[OW_LANES];
    for (unsigned lane = 0; lane < lanes; lane++)
        results[lane] = walks->visits[distinct->round]->rows[query_of[lane]];
    OwWalker *walker = prepare_block(walks, distinct->round, query_of, lanes, worker);
    ow_walker_solve(walker, walks->run->params.value[GAMMA], results, lanes, walks->run->job);
}

/* Round one sees of a query only what it holds out. */
static bool same_round_one(const OwQuery *a, const OwQuery *b)
{
    return a->hold == b->hold && (!a->hold || ow_query_holds(a, b->subject, b->held_gene));
}

/* It leaves out what does not bear on the round, so that a slider repeats only the rounds that it changes. */
static OwCacheKey key_of(const Walks *walks, Round round, size_t count)
{
    bool sees_queries = round == ROUND_TWO;
    for (size_t i = 0; i < count; i++)
        sees_queries = sees_queries || walks->queries[i].hold;
    OwRun run = ow_run_without_evidence(walks->run);
    run.params.value[ALPHA] = 0;
    if (round == ROUND_ONE)
        run.params.value[SIGMA] = 1;
    OwCacheKey key = ow_run_key(&run, round == ROUND_ONE ? "first round" : "second round");
    ow_key_add_queries(&key, walks->queries, sees_queries ? count : 0);
    OW_KEY_ADD(&key, count);
    return key;
}

static bool walk_round(Walks *walks, Round round, size_t count, GError **error)
{
    const OwRun *run = walks->run;
    OwCacheKey key = key_of(walks, round, count);
    walks->visits[round] = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (walks->visits[round])
        return true;

    g_autofree uint32_t *query_of = g_new(uint32_t, count);
    g_autofree size_t *walk_of = g_new(size_t, count);
    Distinct distinct = {walks, round, query_of, 0};
    for (uint32_t i = 0; i < count; i++) {
        if (round == ROUND_TWO || i == 0 || !same_round_one(&walks->queries[i - 1], &walks->queries[i]))
            query_of[distinct.count++] = i;
        walk_of[i] = distinct.count - 1;
    }
    size_t row_size = ow_blocks_for(walks->walk->graph->nodes);
    Visits *visits = walks->visits[round] = ow_refcounted_new(sizeof(Visits), clear_visits);
    *visits = (Visits){ow_lanes_unset(distinct.count * row_size), g_new(float *, count)};
    for (size_t i = 0; i < count; i++)
        visits->rows[i] = (float *)(visits->storage + walk_of[i] * row_size);
    if (!ow_parallel_for(ow_blocks_for(distinct.count), walk_block, &distinct,
                         round == ROUND_ONE ? "walking round one" : "walking", run->job, error))
        return false;
    ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, visits, distinct.count * row_size * sizeof(OwLanes));
    return true;
}

static bool walk_batch(Walks *walks, const OwQuery *queries, size_t count, GError **error)
{
    clear_batch(walks);
    walks->queries = queries;
    if ((walks->weight[ROUND_ONE] > 0 || walks->kept < 1) && !walk_round(walks, ROUND_ONE, count, error))
        return false;
    return walks->weight[ROUND_TWO] == 0 || walk_round(walks, ROUND_TWO, count, error);
}

static bool eta_weighs_a_seed(const Walks *walks, const OwQuery *query)
{
    g_autoptr(GArray) seeds = seeds_of_query(walks, query);
    for (unsigned i = 0; i < seeds->len; i++)
        if (walks->eta[g_array_index(seeds, OwSeed, i).layer] > 0)
            return true;
    return false;
}

static bool begin(Walks *walks, const OwQuery *queries, size_t count, GError **error)
{
    const OwRun *run = walks->run;
    bool two_rounds = run->model->walk->has_two_rounds;
    if (!ow_networks_ready(run, error) || (two_rounds && !ow_task_ready(run->scene, OW_CANCERS, error)))
        return false;
    const double *value = run->params.value;
    walks->walk = ow_layer_walk(run->scene, run->model->walk);
    unsigned other_layers = walks->walk->layer_count - 1;
    walks->rates =
        (OwWalkRates){(float)value[GAMMA], other_layers > 0 ? (float)(value[DELTA] / other_layers) : 0,
                      ow_damping_degree(run), BLANK_LINKS * (float)value[OW_DAMPING]};
    walks->weight[ROUND_ONE] = two_rounds ? value[ALPHA] : 0;
    walks->weight[ROUND_TWO] = 1 - walks->weight[ROUND_ONE];
    walks->kept = two_rounds ? value[SIGMA] : 1;
    walks->all_cancers = two_rounds ? seeds_of_all_cancers(walks) : NULL;
    for (unsigned layer = 0; layer < OW_WALK_LAYERS; layer++)
        walks->eta[layer] = two_rounds ? value[ETA + layer] : 1;
    bool seeded = !two_rounds || count == 0;
    for (size_t i = 0; i < count && !seeded; i++)
        seeded = eta_weighs_a_seed(walks, &queries[i]);
    return seeded || ow_fail(error, "eta is 0 on every layer that has a seed; raise one of them");
}

static void give_visits(const Walks *walks, size_t index, const float *visits, unsigned worker)
{
    const float **layers = g_newa0(const float *, walks->run->scene->data->layers->len);
    for (unsigned layer = 0; layer < OW_WALK_LAYERS; layer++)
        layers[layer] = ow_is_walked(walks->walk, layer) ? visits + walks->walk->offset[layer] : NULL;
    walks->sink(index, &(OwScores){layers, 1}, worker, walks->context);
}

static void give_scores(size_t index, unsigned worker, void *context)
{
    const Walks *walks = context;
    uint32_t nodes = walks->walk->graph->nodes;
    g_autofree float *mixed = g_new0(float, nodes);
    for (Round round = 0; round < ROUNDS; round++) {
        const float *visits = walks->visits[round] ? walks->visits[round]->rows[index] : NULL;
        for (uint32_t node = 0; visits && node < nodes; node++)
            mixed[node] += (float)walks->weight[round] * visits[node];
    }
    ow_apply_evidence(walks->run, &walks->queries[index], mixed);
    give_visits(walks, walks->start + index, mixed, worker);
}

static bool score_walks(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                        void *context, GError **error)
{
    g_auto(Walks) walks = {.run = run, .sink = sink, .context = context};
    if (!begin(&walks, queries, count, error))
        return false;
    size_t batch =
        OW_LANES * MAX(ow_threads(), BATCH_BYTES / (2 * sizeof(OwLanes) * (walks.walk->graph->nodes + 1)));
    for (; walks.start < count; walks.start += batch) {
        size_t size = MIN(batch, count - walks.start);
        if (!walk_batch(&walks, queries + walks.start, size, error) ||
            !ow_parallel_for(size, give_scores, &walks, NULL, run->job, error))
            return false;
    }
    return true;
}

/* For a block in which every lane is the batch's one query. */
static const uint32_t only_query[OW_LANES] = {0};

static void explain_round(Walks *walks, Round round, uint32_t target, GArray *shares)
{
    static const char *const labels[ROUNDS] = {"round one", "round two"};
    const OwRun *run = walks->run;
    double score = walks->visits[round] ? walks->weight[round] * walks->visits[round]->rows[0][target] : 0;
    if (score == 0)
        return;
    const char *label = run->model->walk->has_two_rounds ? labels[round] : NULL;
    OwWalker *walker = prepare_block(walks, round, only_query, 1, 0);
    g_autofree double *traced = ow_walker_trace(walker, run->params.value[GAMMA], target, run->job);
    const uint32_t *offset = walks->walk->offset;
    for (unsigned layer = 0; layer < OW_WALK_LAYERS; layer++) {
        for (uint32_t node = offset[layer]; node < offset[layer + 1]; node++) {
            OwShare share = {layer, node - offset[layer], label, score * traced[node]};
            if (share.amount > 0)
                g_array_append_val(shares, share);
        }
    }
}

static bool explain_walks(const OwRun *run, const OwQuery *query, unsigned layer, uint32_t node,
                          GArray *shares, GError **error)
{
    g_auto(Walks) walks = {.run = run};
    if (!begin(&walks, query, 1, error) || !walk_batch(&walks, query, 1, error))
        return false;
    for (Round round = 0; round < ROUNDS; round++)
        explain_round(&walks, round, walks.walk->offset[layer] + node, shares);
    return ow_job_check(run->job, error);
}

enum { SEEDS_IN_A_BLOCK = OW_LANES - 1 };

/* The query's genes, and last its cancer. */
static size_t count_parts(const Walks *walks)
{
    const OwQuery *query = walks->queries;
    return query->seed_count + (query->kind == OW_FROM_CANCER && ow_is_walked(walks->walk, OW_CANCER));
}

/* Lane 0 is the whole walk, and each other lane restarts at one seed alone. */
static void split_block(size_t block, unsigned worker, void *context)
{
    Walks *walks = context;
    const OwQuery *query = walks->queries;
    size_t first = block * SEEDS_IN_A_BLOCK;
    unsigned lanes = 1 + (unsigned)MIN(SEEDS_IN_A_BLOCK, count_parts(walks) - first);
    OwWalker *walker = prepare_block(walks, ROUND_TWO, only_query, lanes, worker);
    uint32_t nodes = walker->graph->nodes;
    g_autofree float *storage = g_new(float, (size_t)lanes *nodes);
    float *visits[OW_LANES] = {storage};
    float weights[OW_LANES];
    for (unsigned lane = 1; lane < lanes; lane++) {
        size_t seed = first + lane - 1;
        uint32_t node = seed < query->seed_count ? query->seeds[seed].node
                                                 : walks->walk->offset[OW_CANCER] + query->subject;
        uint32_t own = walker->graph->slot_of[node];
        weights[lane] = walker->restart[own].lane[0];
        visits[lane] = storage + (size_t)lane * nodes;
        for (uint32_t slot = 0; slot < nodes; slot++)
            walker->restart[slot].lane[lane] = (float)(slot == own);
    }
    ow_walker_solve(walker, walks->run->params.value[GAMMA], visits, lanes, walks->run->job);
    for (unsigned lane = 1; lane < lanes && !ow_job_cancelled(walks->run->job); lane++) {
        float share = weights[lane] * walker->restart_rate[0] / walker->restart_rate[lane];
        for (uint32_t node = 0; node < nodes; node++)
            visits[lane][node] = visits[lane][node] * share * (float)walks->weight[ROUND_TWO];
        give_visits(walks, first + lane - 1, visits[lane], worker);
    }
}

/* Round one is the same for all cancers, so it is no seed's part. */
static bool split_walks(const OwRun *run, const OwQuery *query, OwScoreSink sink, void *context,
                        GError **error)
{
    g_auto(Walks) walks = {.run = run, .sink = sink, .context = context};
    if (!begin(&walks, query, 1, error) || !walk_batch(&walks, query, 1, error))
        return false;
    size_t blocks = (count_parts(&walks) + SEEDS_IN_A_BLOCK - 1) / SEEDS_IN_A_BLOCK;
    return ow_parallel_for(blocks, split_block, &walks, "walking", run->job, error);
}

#define SHARE(name_, greek_, meaning_, slot_, low_, standard_)                                               \
    .name = (name_), .greek = (greek_), .meaning = (meaning_), .slot = (slot_), .low = (low_), .high = 1,    \
    .standard = (standard_), .step = 0.05, .key = (name_)[0]

/* With the paper's alpha, round one, which is the same for all cancers, decides every ranking. With its eta,
 * the many miRNAs of a cancer outweigh its genes. docs/findings.md says how the defaults were chosen. */
static const OwParam trwr_params[] = {
    {SHARE("alpha", "α", "round-one weight", ALPHA, 0, 0.1), .paper = (const double[]){0.9}, .reuse = 2,
     .tuned = "0:1:0.1"},
    {SHARE("gamma", "γ", "restart", GAMMA, 0.01, 0.6), .tuned = "0.2:0.8:0.2"},
    {SHARE("delta", "δ", "layer jump", DELTA, 0, 0.5)},
    {SHARE("sigma", "σ", "genes kept", SIGMA, 0, 0.6), .reuse = 1, .tuned = "0.3:0.9:0.3"},
    {.name = "eta",
     .greek = "η",
     .meaning = "starts at genes, miRNAs, lncRNAs, cancers",
     .slot = ETA,
     .width = OW_WALK_LAYERS,
     .high = 1,
     .standard_list = (const double[]){0.6, 0.1, 0.05, 0.25},
     .paper = (const double[]){0.25, 0.25, 0.25, 0.25}},
    {OW_DAMPING_PARAM(3)},
    /* The tumors that are loaded need not be of the cancer that is picked. */
    {OW_EVIDENCE_PARAM(0)},
    {0},
};

static const OwParam one_layer_params[] = {{OW_RESTART_PARAM(0.7)}, {0}};

static const OwParam two_layer_params[] = {
    {OW_RESTART_PARAM(0.7)},
    {SHARE("delta", "δ", "layer jump", DELTA, 0, 0.5), .tuned = "0.1:0.9:0.2"},
    {0},
};

#define WALK                                                                                                 \
    .tasks = {[OW_CANCERS] = true}, .score = score_walks, .explain = explain_walks, .split = split_walks

const OwModel ow_trwr_models[] = {
    {.name = "trwr",
     .summary = "two-round random walk over genes, miRNAs, lncRNAs and cancers (Zhang, Lei and Bian 2019)",
     .method = "a two-round random walk with restart on a multilayer network",
     .citation = "Zhang W, Lei X, Bian C. Identifying Cancer genes by combining two-rounds RWR based on "
                 "multiple biological data. BMC Bioinformatics, 2019.",
     .takes = OW_FROM_CANCER,
     .params = trwr_params,
     .walk = &(const OwWalkDesign){{true, true, true, true}, .uses_complexes = true, .has_two_rounds = true},
     WALK},
    {.name = "rwr",
     .summary = "random walk with restart on the merged gene networks",
     .method = "a random walk with restart",
     .citation = "Köhler S, Bauer S, Horn D, Robinson PN. Walking the interactome for prioritization of "
                 "candidate disease genes. Am J Hum Genet 82:949–958, 2008.",
     .takes = OW_FROM_CANCER | OW_FROM_LIST,
     .params = one_layer_params,
     .walk = &(const OwWalkDesign){{[OW_GENE] = true}, .merges_networks = true},
     .needs_edges = true,
     WALK},
    {.name = "rwrh",
     .summary = "random walk on the merged gene networks and the cancers",
     .takes = OW_FROM_CANCER | OW_FROM_LIST,
     .params = two_layer_params,
     .walk = &(const OwWalkDesign){{[OW_GENE] = true, [OW_CANCER] = true}, .merges_networks = true},
     WALK},
    {.name = "rwrm",
     .summary = "random walk on the mean of the gene networks, and the cancers",
     .takes = OW_FROM_CANCER | OW_FROM_LIST,
     .params = two_layer_params,
     .walk = &(const OwWalkDesign){.layers = {[OW_GENE] = true, [OW_CANCER] = true}},
     WALK},
    {0},
};
