#include "models/linear.h"

/* A first step that follows only the seeds' edges adds without the kernel's care for long sums. The choice
 * goes by the network's largest hub, so that a query's bits do not depend on the other queries of its block.
 */
enum { MOST_PUSHED_DEGREE = 20000 };

OwPackedNetwork *ow_scene_packed(const OwScene *scene)
{
    OwPackedNetwork *network = ow_scene_cache_get(scene, OW_FROM_NETWORKS, "packed");
    if (!network) {
        network = ow_packed_network_new(ow_scene_merged(scene));
        ow_scene_cache_put(scene, OW_FROM_NETWORKS, "packed", network,
                           (GDestroyNotify)ow_packed_network_unref, ow_sparse_bytes(network->matrix));
    }
    return network;
}

OwDiffusion *ow_run_diffusion(const OwRun *run, GError **error)
{
    g_autofree char *key = ow_run_key(run, "diffusion", "");
    g_autoptr(OwDiffusion) diffusion = ow_scene_cache_get(run->scene, OW_FROM_NETWORKS, key);
    if (diffusion)
        return g_steal_pointer(&diffusion);
    diffusion = ow_networks_ready(run, error) ? run->model->diffusion(run, error) : NULL;
    if (!diffusion || !ow_job_check(run->job, error))
        return NULL;
    ow_scene_cache_put(run->scene, OW_FROM_NETWORKS, key, diffusion, (GDestroyNotify)ow_diffusion_unref,
                       3 * sizeof(float) * diffusion->network->nodes);
    return g_steal_pointer(&diffusion);
}

const float *ow_spread_from_cache(const OwRun *run, const OwDiffuser *diffuser,
                                  const OwPolynomial *polynomial, const char *start_name)
{
    const char *matrix_name = diffuser->diffusion->matrix_name;
    if (!matrix_name)
        return ow_diffuser_spread(diffuser, polynomial, run->job);
    g_autofree char *key = g_strjoin(" ", "powers", matrix_name, start_name, NULL);
    g_autoptr(OwPowers) known = ow_scene_cache_get(run->scene, OW_FROM_NETWORKS, key);
    g_autoptr(OwPowers) powers = NULL;
    const float *spread = ow_diffuser_combine(diffuser, polynomial, known, &powers, run->job);
    if (powers && powers != known)
        ow_scene_cache_put(run->scene, OW_FROM_NETWORKS, key, powers, g_atomic_rc_box_release, powers->bytes);
    return spread;
}

typedef struct {
    const OwRun *run;
    const OwDiffusion *diffusion;
    const OwQuery *queries;
    size_t count;
    OwScoreSink sink;
    void *context;
    OwDiffuser diffusers[OW_MAX_THREADS];
    float *values[OW_MAX_THREADS];
} Scoring;

static double total_weight(const OwQuery *query)
{
    double total = 0;
    for (uint32_t i = 0; i < query->seed_count; i++)
        total += query->seeds[i].weight;
    return total;
}

static void add_floor_and_isolated_seeds(const OwDiffusion *diffusion, const OwQuery *query, float *values)
{
    float total = (float)total_weight(query);
    for (uint32_t node = 0; node < diffusion->network->nodes; node++)
        values[node] += total * diffusion->floor[node];
    for (const OwSeed *seed = query->seeds; seed < query->seeds + query->seed_count; seed++)
        if (diffusion->network->slot_of[seed->node] == OW_NONE)
            values[seed->node] += diffusion->isolated * seed->weight;
}

static void score_block(size_t block, unsigned worker, void *context)
{
    Scoring *scoring = context;
    const OwDiffusion *diffusion = scoring->diffusion;
    const OwPackedNetwork *network = diffusion->network;
    OwDiffuser *diffuser = &scoring->diffusers[worker];
    if (!diffuser->values) {
        *diffuser = ow_diffuser_new(diffusion, scoring->count);
        diffuser->has_few_seeds =
            network->matrix->rows > 0 && ow_sparse_degree(network->matrix, 0) <= MOST_PUSHED_DEGREE;
        scoring->values[worker] = g_new(float, (size_t)network->nodes *MIN(scoring->count, OW_LANES));
    }
    size_t first = block * OW_LANES;
    unsigned lanes = (unsigned)MIN(OW_LANES, scoring->count - first);
    const OwQuery *queries = scoring->queries + first;
    float *values[OW_LANES];
    float *start = ow_diffuser_start(diffuser);
    unsigned width = diffuser->kernel->width;
    for (unsigned lane = 0; lane < lanes; lane++) {
        values[lane] = scoring->values[worker] + (size_t)lane * network->nodes;
        for (const OwSeed *seed = queries[lane].seeds; seed < queries[lane].seeds + queries[lane].seed_count;
             seed++)
            if (network->slot_of[seed->node] != OW_NONE)
                start[(size_t)network->slot_of[seed->node] * width + lane] += seed->weight;
    }
    g_autofree char *digest = width == 1 ? ow_queries_digest(queries, 1) : NULL;
    const float *spread = digest
                              ? ow_spread_from_cache(scoring->run, diffuser, &diffusion->polynomial, digest)
                              : ow_diffuser_spread(diffuser, &diffusion->polynomial, scoring->run->job);
    ow_lanes_unpack(spread, width, network->slot_of, network->nodes, (1U << lanes) - 1, NULL, values);
    for (unsigned lane = 0; lane < lanes && !ow_job_cancelled(scoring->run->job); lane++) {
        add_floor_and_isolated_seeds(diffusion, &queries[lane], values[lane]);
        ow_give_gene_scores(scoring->run->scene, values[lane], diffusion->scale, first + lane, worker,
                            scoring->sink, scoring->context);
    }
}

bool ow_linear_score(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink, void *context,
                     GError **error)
{
    g_autoptr(OwDiffusion) diffusion = ow_run_diffusion(run, error);
    if (!diffusion)
        return false;
    Scoring scoring = {.run = run,
                       .diffusion = diffusion,
                       .queries = queries,
                       .count = count,
                       .sink = sink,
                       .context = context};
    bool finished =
        ow_parallel_for(ow_blocks_for(count), score_block, &scoring, "diffusing", run->job, error);
    for (unsigned worker = 0; worker < ow_threads(); worker++) {
        ow_diffuser_clear(&scoring.diffusers[worker]);
        g_free(scoring.values[worker]);
    }
    return finished;
}

bool ow_linear_explain(const OwRun *run, const OwQuery *query, G_GNUC_UNUSED unsigned layer, uint32_t node,
                       GArray *shares, GError **error)
{
    g_autoptr(OwDiffusion) diffusion = ow_run_diffusion(run, error);
    if (!diffusion)
        return false;
    const uint32_t *slot_of = diffusion->network->slot_of;
    g_auto(OwDiffuser) diffuser = ow_diffuser_new(diffusion, 1);
    const float *influence =
        slot_of[node] == OW_NONE ? NULL : ow_diffuser_influence(&diffuser, &slot_of[node], 1, 0, run->job);
    for (const OwSeed *seed = query->seeds; seed < query->seeds + query->seed_count; seed++) {
        double left = seed->node == node ? diffusion->isolated : 0;
        if (influence)
            left = slot_of[seed->node] == OW_NONE ? 0 : influence[slot_of[seed->node]];
        OwShare share = {OW_GENE, seed->node, NULL, diffusion->scale * seed->weight * left};
        if (share.amount > 0)
            g_array_append_val(shares, share);
    }
    OwShare teleport = {OW_GENE, OW_NONE, "teleport",
                        diffusion->scale * total_weight(query) * diffusion->floor[node]};
    if (teleport.amount > 0)
        g_array_append_val(shares, teleport);
    return ow_job_check(run->job, error);
}
