/* rwrmh: a walk over multiplexes, as in RWR-MH and MultiXrank. A node has a copy in each network of its
 * multiplex. They are a loaded project's, or else the gene networks are one and the cancers another. */
#include <string.h>

#include "data/network/project.h"
#include "models/model.h"
#include "propagate/walk.h"

enum { GAMMA, DELTA };

/* The kinds of edges. Their roles name multiplexes. */
enum { EDGES, COPIES, LINKS };
G_STATIC_ASSERT(OW_MAX_PROJECT_LAYERS <= UINT8_MAX);

typedef struct {
    const OwProject *project;
    OwProject *own_project;                     /* without a loaded one: the gene networks, and the cancers */
    unsigned layer[OW_MAX_PROJECT_LAYERS];      /* per multiplex: the dataset's */
    uint32_t size[OW_MAX_PROJECT_LAYERS];       /* per multiplex: its nodes */
    uint32_t offset[OW_MAX_PROJECT_LAYERS + 1]; /* per network: where its copies begin */
    OwWalkGraph *graph;
} Walk;

static void clear_walk(void *data)
{
    Walk *walk = data;
    g_clear_pointer(&walk->own_project, ow_project_free);
    g_clear_pointer(&walk->graph, ow_unref);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, ow_unref)

typedef struct {
    Walk *walk;
    GArray *blocks;
    GPtrArray *made; /* matrices that only the blocks need */
} Plan;

/* From each node's copy in one network to its copies in all the others. */
static const OwSparse *other_copies(Plan *plan, uint32_t nodes, unsigned networks, unsigned own)
{
    OwSparse *copies = ow_sparse_new(nodes, nodes * networks, (size_t)nodes * (networks - 1), false);
    for (uint32_t node = 0, entry = 0; node < nodes; node++) {
        for (unsigned network = 0; network < networks; network++)
            if (network != own)
                copies->column[entry++] = network * nodes + node;
        copies->start[node + 1] = entry;
    }
    g_ptr_array_add(plan->made, copies);
    return copies;
}

static void add_networks(Plan *plan, const OwSparse *const *networks)
{
    const Walk *walk = plan->walk;
    for (unsigned m = 0; m < walk->project->multiplex_count; m++) {
        const OwMultiplex *multiplex = &walk->project->multiplexes[m];
        for (unsigned i = 0; i < multiplex->count; i++) {
            uint32_t offset = walk->offset[multiplex->first + i];
            OwWalkBlock edges = {networks[multiplex->first + i], offset, offset, .role = {EDGES, m, m}};
            g_array_append_val(plan->blocks, edges);
            if (multiplex->count == 1)
                continue;
            OwWalkBlock copies = {other_copies(plan, walk->size[m], multiplex->count, i), offset,
                                  walk->offset[multiplex->first], .role = {COPIES, m, m}};
            g_array_append_val(plan->blocks, copies);
        }
    }
}

static void add_links(Plan *plan, const OwSparse *links, unsigned from, unsigned to, bool cuttable)
{
    const Walk *walk = plan->walk;
    const OwMultiplex *a = &walk->project->multiplexes[from];
    const OwMultiplex *b = &walk->project->multiplexes[to];
    for (unsigned i = a->first; i < a->first + a->count; i++) {
        for (unsigned j = b->first; j < b->first + b->count; j++) {
            OwWalkBlock block = {
                links, walk->offset[i], walk->offset[j], {LINKS, from, to}, .cuttable = cuttable};
            g_array_append_val(plan->blocks, block);
        }
    }
}

static void lay_out(Walk *walk, const OwDataset *data)
{
    for (unsigned m = 0; m < walk->project->multiplex_count; m++) {
        const OwMultiplex *multiplex = &walk->project->multiplexes[m];
        walk->layer[m] = ow_dataset_find_layer(data, multiplex->layer);
        walk->size[m] = walk->layer[m] == OW_NONE ? 0 : ow_layer(data, walk->layer[m])->count;
        for (unsigned i = multiplex->first; i < multiplex->first + multiplex->count; i++)
            walk->offset[i + 1] = walk->offset[i] + walk->size[m];
    }
}

static bool plan_scene(Plan *plan, const OwScene *scene, GError **error)
{
    if (scene->network_count >= OW_MAX_PROJECT_LAYERS)
        return ow_fail(error, "rwrmh takes at most %d gene networks; pick some with use",
                       OW_MAX_PROJECT_LAYERS - 1);
    Walk *walk = plan->walk;
    walk->project = walk->own_project = ow_project_new();
    ow_project_add_multiplex(walk->own_project, "gene", scene->network_count);
    ow_project_add_multiplex(walk->own_project, "cancer", 1);
    ow_project_set_usual_jumps(walk->own_project);
    lay_out(walk, scene->data);

    const OwSparse *networks[OW_MAX_PROJECT_LAYERS] = {0};
    for (unsigned i = 0; i < scene->network_count; i++)
        networks[i] = scene->networks[i];
    networks[scene->network_count] = ow_scene_links(scene, OW_CANCER, OW_CANCER);
    add_networks(plan, networks);
    add_links(plan, ow_scene_links(scene, OW_GENE, OW_CANCER), 0, 1, true);
    add_links(plan, ow_scene_links(scene, OW_CANCER, OW_GENE), 1, 0, true);
    return true;
}

static const OwEdgeSet *edges_of_file(const OwDataset *data, const OwSource *file, GError **error)
{
    for (unsigned i = 0; i < data->edge_sets->len; i++)
        if (((const OwEdgeSet *)data->edge_sets->pdata[i])->source == file)
            return data->edge_sets->pdata[i];
    return ow_fail_null(error, "the project's file %s is no longer loaded; load its config again",
                        file->path);
}

/* Several files for one pair of multiplexes merge by largest weight. */
static void add_project_links(Plan *plan, const GPtrArray *sets, unsigned from, unsigned to)
{
    const Walk *walk = plan->walk;
    const OwSparse *links = NULL;
    for (unsigned i = walk->project->network_count; i < sets->len; i++) {
        const OwEdgeSet *set = sets->pdata[i];
        bool forward = set->from == walk->layer[from] && set->to == walk->layer[to];
        bool backward =
            set->from == walk->layer[to] && set->to == walk->layer[from] && !(set->flags & OW_DIRECTED);
        if (!forward && !backward)
            continue;
        g_autoptr(OwSparse) own = forward ? ow_ref(set->matrix) : ow_sparse_transpose(set->matrix);
        links = links ? ow_sparse_union(links, own) : ow_ref(own);
        g_ptr_array_add(plan->made, (OwSparse *)links);
    }
    add_links(plan, links, from, to, false);
}

static bool plan_project(Plan *plan, const OwDataset *data, GError **error)
{
    const OwProject *project = plan->walk->project;
    lay_out(plan->walk, data);
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    const OwSparse *networks[OW_MAX_PROJECT_LAYERS] = {0};
    for (unsigned i = 0; i < project->files->len; i++) {
        const OwEdgeSet *set = edges_of_file(data, project->files->pdata[i], error);
        if (!set)
            return false;
        g_ptr_array_add(sets, (OwEdgeSet *)set);
        if (i < project->network_count)
            networks[i] = set->matrix;
    }
    add_networks(plan, networks);
    for (unsigned from = 0; from < project->multiplex_count; from++)
        for (unsigned to = 0; to < project->multiplex_count; to++)
            add_project_links(plan, sets, from, to);
    return true;
}

/* `project` is NULL for the scene's own layers. */
static Walk *walk_of(const OwScene *scene, const OwProject *project, GError **error)
{
    OwCacheKey key = ow_cache_key(project ? "project walk" : "multiplex walk");
    g_autoptr(Walk) walk = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (walk)
        return g_steal_pointer(&walk);
    walk = ow_refcounted_new(sizeof(Walk), clear_walk);
    walk->project = project;
    g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(OwWalkBlock));
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func(ow_unref);
    Plan plan = {walk, blocks, made};
    if (!(project ? plan_project(&plan, scene->data, error) : plan_scene(&plan, scene, error)))
        return NULL;
    walk->graph = ow_walk_graph_new(walk->offset[walk->project->network_count], (OwWalkBlock *)blocks->data,
                                    blocks->len);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, walk, ow_walk_graph_bytes(walk->graph));
    return g_steal_pointer(&walk);
}

static float weight_of(const OwProject *project, OwWalkRole role, double coupling)
{
    const OwMultiplex *multiplex = &project->multiplexes[role.from];
    if (role.kind == LINKS || multiplex->count == 1)
        return 1;
    coupling = coupling == OW_PARAM_WORD ? multiplex->coupling : coupling;
    return (float)(role.kind == EDGES ? 1 - coupling : coupling / (multiplex->count - 1));
}

/* Turns the weight into each multiplex into the chance of a move there per unit of weight. */
static void share_among_multiplexes(const OwProject *project, unsigned own, OwLanes *into, OwLanes *leak,
                                    float restart)
{
    OwLanes leaving = {0};
    for (unsigned to = 0; to < project->multiplex_count; to++)
        for (unsigned lane = 0; to != own && lane < OW_LANES; lane++)
            leaving.lane[lane] += into[to].lane[lane] > 0 ? (float)project->jump[own][to] : 0;
    OwLanes scale;
    for (unsigned lane = 0; lane < OW_LANES; lane++) {
        /* With no move inside, a node leaves by its links alone. */
        float moves = into[own].lane[lane] > 0 ? 1 : leaving.lane[lane];
        scale.lane[lane] = moves > 0 ? (1 - restart) / moves : 0;
        leak->lane[lane] = moves > 0 ? restart : 1;
    }
    for (unsigned to = 0; to < project->multiplex_count; to++) {
        for (unsigned lane = 0; lane < OW_LANES; lane++) {
            float chance = to == own ? MAX(1 - leaving.lane[lane], 0) : (float)project->jump[own][to];
            into[to].lane[lane] =
                into[to].lane[lane] > 0 ? scale.lane[lane] * chance / into[to].lane[lane] : 0;
        }
    }
}

/* Turns the walker's open weights into shares and leaks. */
static void set_transitions(const Walk *walk, OwWalker *walker, double restart, double coupling)
{
    const OwWalkGraph *graph = walk->graph;
    OwLanes into[OW_MAX_PROJECT_LAYERS];
    for (uint32_t slot = 0; slot < graph->nodes; slot++) {
        uint32_t first = graph->first_outlet[slot];
        uint32_t end = graph->first_outlet[slot + 1];
        if (first == end)
            continue;
        memset(into, 0, walk->project->multiplex_count * sizeof *into);
        for (uint32_t outlet = first; outlet < end; outlet++) {
            OwWalkRole role = graph->role_of[outlet];
            float weight = weight_of(walk->project, role, coupling);
            for (unsigned lane = 0; lane < OW_LANES; lane++)
                into[role.to].lane[lane] += weight * walker->open_weight[outlet].lane[lane];
        }
        share_among_multiplexes(walk->project, graph->role_of[first].from, into, &walker->leak[slot],
                                (float)restart);
        for (uint32_t outlet = first; outlet < end; outlet++) {
            OwWalkRole role = graph->role_of[outlet];
            float weight = weight_of(walk->project, role, coupling);
            OwLanes open_weight = walker->open_weight[outlet];
            for (unsigned lane = 0; lane < OW_LANES; lane++)
                walker->share[outlet].lane[lane] =
                    open_weight.lane[lane] > 0 ? weight * into[role.to].lane[lane] : 0;
        }
    }
}

typedef struct {
    const OwRun *run;
    const Walk *walk;
    const OwQuery *queries;
    size_t count;
    OwScoreSink sink;
    void *context;
    OwWalker *walkers[OW_MAX_THREADS];
    float *visits[OW_MAX_THREADS];
} Scoring;

/* Fills each multiplex's restart per unit of seed weight. False if there is none. */
static bool weigh_multiplexes(const Walk *walk, const GArray *seeds, double *shares)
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
static GArray *seeds_of(const Walk *walk, const OwQuery *query)
{
    GArray *seeds = g_array_new(false, false, sizeof(OwSeed));
    for (uint32_t i = 0; i < query->seed_count + (query->kind == OW_FROM_CANCER); i++) {
        OwSeed seed = i < query->seed_count ? query->seeds[i] : (OwSeed){OW_CANCER, query->subject, 1};
        unsigned m = 0;
        while (m < walk->project->multiplex_count && walk->layer[m] != seed.layer)
            m++;
        if (m < walk->project->multiplex_count)
            g_array_append_vals(seeds, &(OwSeed){m, seed.node, seed.weight}, 1);
    }
    return seeds;
}

static void place_seeds(const Walk *walk, OwWalker *walker, unsigned lane, const OwQuery *query)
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
    const Walk *walk = scoring->walk;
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
    const Walk *walk = scoring->walk;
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
    set_transitions(walk, walker, run->params.value[GAMMA], run->params.value[DELTA]);
    ow_walker_solve(walker, run->params.value[GAMMA], visits, lanes, run->job);
    for (unsigned lane = 0; lane < lanes && !ow_job_cancelled(run->job); lane++)
        give_scores(scoring, first + lane, visits[lane], worker);
}

static bool check_seeds(const Walk *walk, const OwQuery *query, GError **error)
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
    bool for_cancers = count > 0 && queries->kind == OW_FROM_CANCER;
    const OwProject *project = for_cancers ? NULL : ow_dataset_project(run->scene->data);
    if (!project && !ow_networks_ready(run, error))
        return false;
    g_autoptr(Walk) walk = walk_of(run->scene, project, error);
    if (!walk || (count == 1 && !check_seeds(walk, queries, error)))
        return false;
    Scoring scoring = {run, walk, queries, count, sink, .context = context};
    bool finished = ow_parallel_for(ow_blocks_for(count), walk_block, &scoring, "walking", run->job, error);
    for (unsigned worker = 0; worker < ow_threads(); worker++) {
        g_clear_pointer(&scoring.walkers[worker], ow_walker_free);
        g_free(scoring.visits[worker]);
    }
    return finished;
}

static const OwParam multiplex_params[] = {
    {OW_RESTART_PARAM(0.7)},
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
    {0},
};

const OwModel ow_multiplex_models[] = {
    {.name = "rwrmh",
     .summary = "random walk with each gene network a layer of a multiplex, or over a MultiXrank project",
     .method = "a random walk with restart on a multiplex heterogeneous network",
     .citation = "Baptista A, Gonzalez A, Baudot A. Universal multilayer network exploration by random walk "
                 "with restart. Commun Phys 5:170, 2022.",
     .tasks = {[OW_CANCERS] = true},
     .takes = OW_FROM_CANCER | OW_FROM_LIST,
     .walks_projects = true,
     .params = multiplex_params,
     .score = score_multiplex},
    {0},
};
