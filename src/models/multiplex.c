/* rwrmh: a loaded project's walk, or else the gene networks as one multiplex and the cancers as another. */
#include "models/model.h"
#include "models/multiplex_walk.h"

enum { GAMMA, DELTA };

typedef struct {
    const OwRun *run;
    const OwMultiplexWalk *walk;
    const OwQuery *queries;
    size_t count;
    OwScoreSink sink;
    void *context;
    OwWalker *walkers[OW_MAX_THREADS];
    float *visits[OW_MAX_THREADS];
} Scoring;

/* Fills each multiplex's restart per unit of seed weight. False if there is none. */
static bool weigh_multiplexes(const OwMultiplexWalk *walk, const GArray *seeds, double *shares)
{
    double weights[OW_MAX_PROJECT_LAYERS] = {0};
    double counts[OW_MAX_PROJECT_LAYERS] = {0};
    for (unsigned i = 0; i < seeds->len; i++) {
        OwSeed seed = g_array_index(seeds, OwSeed, i);
        weights[seed.layer] += seed.weight;
        counts[seed.layer]++;
    }
    double total = 0;
    for (unsigned m = 0; m < walk->project->multiplex_count; m++) {
        double given = walk->project->multiplexes[m].restart_share;
        shares[m] = 0;
        if (weights[m] != 0)
            shares[m] = isnan(given) ? 1 / counts[m] : given;
        total += shares[m];
    }
    for (unsigned m = 0; m < walk->project->multiplex_count; m++)
        shares[m] = shares[m] > 0 ? shares[m] / total / weights[m] : 0;
    return total > 0;
}

/* With the multiplex in place of the layer. */
static GArray *seeds_of(const OwMultiplexWalk *walk, const OwQuery *query)
{
    GArray *seeds = g_array_new(false, false, sizeof(OwSeed));
    for (uint32_t i = 0; i < query->seed_count + (query->kind == OW_FROM_CANCER); i++) {
        OwSeed seed = i < query->seed_count ? query->seeds[i] : (OwSeed){OW_CANCER, query->subject, 1};
        seed.layer = ow_multiplex_of_layer(walk, seed.layer);
        if (seed.layer != OW_NONE)
            g_array_append_val(seeds, seed);
    }
    return seeds;
}

static void place_seeds(const OwMultiplexWalk *walk, OwWalker *walker, unsigned lane, const OwQuery *query)
{
    g_autoptr(GArray) seeds = seeds_of(walk, query);
    double shares[OW_MAX_PROJECT_LAYERS] = {0};
    weigh_multiplexes(walk, seeds, shares);
    for (unsigned i = 0; i < seeds->len; i++) {
        OwSeed seed = g_array_index(seeds, OwSeed, i);
        const OwMultiplex *multiplex = &walk->project->multiplexes[seed.layer];
        for (unsigned network = multiplex->first; network < multiplex->first + multiplex->count; network++)
            ow_walker_seed(walker, lane, walk->offset[network] + seed.node,
                           (float)(shares[seed.layer] * seed.weight * walk->project->network_share[network]));
    }
}

static void hold_out(const Scoring *scoring, OwWalker *walker, unsigned lane, const OwQuery *query)
{
    const OwScene *scene = scoring->run->scene;
    const uint32_t *offset = scoring->walk->offset;
    const OwSparse *cancers = ow_scene_links(scene, OW_GENE, OW_CANCER);
    uint32_t gene = query->held_gene;
    for (uint32_t entry = cancers->start[gene]; entry < cancers->start[gene + 1]; entry++)
        for (unsigned network = 0; network < scene->network_count; network++)
            if (ow_query_holds(query, cancers->column[entry], gene))
                ow_walker_cut(walker, lane, offset[network] + gene,
                              offset[scene->network_count] + cancers->column[entry]);
}

/* A node's score is the geometric mean of its copies. It is left in the first of them. */
static void give_scores(const Scoring *scoring, size_t query, float *visits, unsigned worker)
{
    const OwMultiplexWalk *walk = scoring->walk;
    const float **layers = g_newa0(const float *, scoring->run->scene->data->layers->len);
    for (unsigned m = 0; m < walk->project->multiplex_count; m++) {
        unsigned copies = walk->project->multiplexes[m].count;
        float *scores = visits + walk->offset[walk->project->multiplexes[m].first];
        for (uint32_t node = 0; copies > 1 && node < walk->size[m]; node++) {
            double logarithms = 0;
            for (size_t copy = 0; copy < copies; copy++)
                logarithms += log((double)scores[copy * walk->size[m] + node]);
            scores[node] = (float)exp(logarithms / copies);
        }
        layers[walk->layer[m]] = scores;
    }
    scoring->sink(query, &(OwScores){layers, 1}, worker, scoring->context);
}

static void walk_block(size_t block, unsigned worker, void *context)
{
    Scoring *scoring = context;
    const OwMultiplexWalk *walk = scoring->walk;
    const OwRun *run = scoring->run;
    if (!scoring->walkers[worker]) {
        scoring->walkers[worker] = ow_walker_new(walk->graph);
        scoring->visits[worker] = g_new(float, MIN(scoring->count, OW_LANES) * walk->graph->nodes + 1);
    }
    OwWalker *walker = scoring->walkers[worker];
    size_t first = block * OW_LANES;
    unsigned lanes = (unsigned)MIN(OW_LANES, scoring->count - first);
    float *visits[OW_LANES];
    ow_walker_open(walker);
    ow_walker_weigh_outlets(walker, false);
    for (unsigned lane = 0; lane < lanes; lane++) {
        visits[lane] = scoring->visits[worker] + (size_t)lane * walk->graph->nodes;
        place_seeds(walk, walker, lane, &scoring->queries[first + lane]);
        if (scoring->queries[first + lane].hold)
            hold_out(scoring, walker, lane, &scoring->queries[first + lane]);
    }
    ow_multiplex_set_transitions(walk, walker, run->params.value[GAMMA], run->params.value[DELTA]);
    ow_walker_solve(walker, run->params.value[GAMMA], visits, lanes, run->job);
    for (unsigned lane = 0; lane < lanes && !ow_job_cancelled(run->job); lane++)
        give_scores(scoring, first + lane, visits[lane], worker);
}

static bool check_seeds(const OwMultiplexWalk *walk, const OwQuery *query, GError **error)
{
    g_autoptr(GArray) seeds = seeds_of(walk, query);
    double shares[OW_MAX_PROJECT_LAYERS];
    if (seeds->len < query->seed_count)
        return ow_fail(error, "some seeds are in none of the project's multiplexes");
    return weigh_multiplexes(walk, seeds, shares) ||
           ow_fail(error, "eta is 0 for every multiplex that has a seed");
}

static bool score_multiplex(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                            void *context, GError **error)
{
    bool for_cancers =
        (count > 0 && queries->kind == OW_FROM_CANCER) || !ow_dataset_project(run->scene->data);
    if (for_cancers && !ow_networks_ready(run, error))
        return false;
    g_autoptr(OwMultiplexWalk) walk = ow_multiplex_walk(run->scene, for_cancers, error);
    if (!walk || (count == 1 && !check_seeds(walk, queries, error)))
        return false;
    Scoring scoring = {
        .run = run, .walk = walk, .queries = queries, .count = count, .sink = sink, .context = context};
    bool finished = ow_parallel_for(ow_blocks_for(count), walk_block, &scoring, "walking", run->job, error);
    for (unsigned worker = 0; worker < ow_threads(); worker++) {
        g_clear_pointer(&scoring.walkers[worker], ow_walker_free);
        g_free(scoring.visits[worker]);
    }
    return finished;
}

const OwModel ow_multiplex_models[] = {
    {.name = "rwrmh",
     .summary = "random walk with each gene network a layer of a multiplex, or over a MultiXrank project",
     .method = "a random walk with restart on a multiplex heterogeneous network",
     .citation = "Baptista A, Gonzalez A, Baudot A. Universal multilayer network exploration by random walk "
                 "with restart. Commun Phys 5:170, 2022.",
     .tasks = {[OW_CANCERS] = true},
     .takes = OW_FROM_CANCER | OW_FROM_LIST,
     .walks_projects = true,
     .params = (const OwParam[]){{.name = "gamma",
                                  .greek = "γ",
                                  .meaning = "restart",
                                  .slot = GAMMA,
                                  .low = 0.01,
                                  .high = 1,
                                  .standard = 0.7,
                                  .step = 0.05,
                                  .tuned = "0.1:0.9:0.2",
                                  .key = 'g'},
                                 {.name = "delta",
                                  .greek = "δ",
                                  .meaning = "layer coupling",
                                  .slot = DELTA,
                                  .high = 1,
                                  .standard = OW_PARAM_WORD,
                                  .step = 0.05,
                                  .tuned = "0.1:0.9:0.2",
                                  .key = 'd',
                                  .word = "auto"},
                                 {0}},
     .score = score_multiplex},
    {0},
};
