#include "models/linear.h"

#include "base/memory.h"
#include "models/adjustments.h"

/* A first step that follows only the seeds' edges adds without the kernel's care for long sums. The choice
 * goes by the network's largest hub, so that a query's bits do not depend on the other queries of its block.
 */
enum { MOST_PUSHED_DEGREE = 20000 };
/* More powers would crowd all else out of the scene's cache. */
enum { MOST_CACHED_BYTES = 128 << 20 };

OwPackedNetwork *ow_scene_packed(const OwScene *scene)
{
    OwCacheKey key = ow_cache_key("packed");
    OwPackedNetwork *network = ow_scene_cache_get(scene, OW_FROM_NETWORKS, key);
    if (!network) {
        network = ow_packed_network_new(ow_scene_merged(scene));
        ow_scene_cache_put(scene, OW_FROM_NETWORKS, key, network, network->bytes);
    }
    return network;
}

OwDiffusion *ow_run_diffusion(const OwRun *run, GError **error)
{
    g_autoptr(OwDiffusion) diffusion =
        ow_networks_ready(run, error) ? run->model->diffusion(run, error) : NULL;
    return diffusion && ow_job_check(run->job, error) ? g_steal_pointer(&diffusion) : NULL;
}

const float *ow_spread_from_cache(const OwRun *run, const OwDiffuser *diffuser,
                                  const OwPolynomial *polynomial, OwCacheKey key)
{
    const char *matrix_name = diffuser->diffusion->matrix_name;
    if (!matrix_name)
        return ow_diffuser_spread(diffuser, polynomial, run->job);
    ow_key_add_text(&key, matrix_name);
    OW_KEY_ADD(&key, diffuser->diffusion->damping);
    g_autoptr(OwPowers) known = ow_scene_cache_get(run->scene, OW_FROM_NETWORKS, key);
    g_autoptr(OwPowers) powers = NULL;
    const float *spread = ow_diffuser_combine(diffuser, polynomial, known, &powers, run->job);
    if (powers && powers != known)
        ow_scene_cache_put(run->scene, OW_FROM_NETWORKS, key, powers, powers->bytes);
    return spread;
}

typedef struct {
    const OwRun *run;
    const GPtrArray *diffusions; /* one for each setting */
    OwLinearBatch batch;
    OwScoreSink sink;
    void *context;
    OwDiffuser diffusers[OW_MAX_THREADS];
    float *values[OW_MAX_THREADS];
} Scoring;

static void finish_scores(const Scoring *scoring, unsigned setting, const OwQuery *query, float *values)
{
    const OwDiffusion *diffusion = scoring->diffusions->pdata[setting];
    float total = scoring->batch.without_floor ? 0 : (float)ow_query_total_weight(query);
    for (uint32_t node = 0; node < diffusion->network->nodes; node++)
        values[node] += total * diffusion->floor[node];
    for (const OwSeed *seed = query->seeds; seed < query->seeds + query->seed_count; seed++)
        if (diffusion->network->slot_of[seed->node] == OW_NONE)
            values[seed->node] += diffusion->isolated * seed->weight;
    OwRun run = *scoring->run;
    run.params = scoring->batch.settings[setting];
    ow_apply_evidence(&run, query, values);
}

static void set_start(const OwDiffuser *diffuser, const OwQuery *queries, unsigned lanes)
{
    const uint32_t *slot_of = diffuser->diffusion->network->slot_of;
    float *start = ow_diffuser_start(diffuser);
    for (unsigned lane = 0; lane < lanes; lane++)
        for (const OwSeed *seed = queries[lane].seeds; seed < queries[lane].seeds + queries[lane].seed_count;
             seed++)
            if (slot_of[seed->node] != OW_NONE)
                start[(size_t)slot_of[seed->node] * diffuser->kernel->width + lane] += seed->weight;
}

/* `powers` are the block's under the setting before, or NULL, and become those under this one. */
static const float *spread_block(const Scoring *scoring, OwDiffuser *diffuser, size_t block, unsigned setting,
                                 OwPowers **powers)
{
    const OwDiffusion *diffusion = diffuser->diffusion = scoring->diffusions->pdata[setting];
    if (scoring->batch.key) {
        OwCacheKey key = *scoring->batch.key;
        OW_KEY_ADD(&key, block);
        return ow_spread_from_cache(scoring->run, diffuser, &diffusion->polynomial, key);
    }
    if (scoring->diffusions->len == 1 || !diffusion->matrix_name)
        return ow_diffuser_spread(diffuser, &diffusion->polynomial, scoring->run->job);
    g_autoptr(OwPowers) known = g_steal_pointer(powers);
    const OwDiffusion *before = scoring->diffusions->pdata[setting - (setting > 0)];
    bool serve =
        g_strcmp0(before->matrix_name, diffusion->matrix_name) == 0 && before->damping == diffusion->damping;
    return ow_diffuser_combine(diffuser, &diffusion->polynomial, serve ? known : NULL, powers,
                               scoring->run->job);
}

static void score_block(size_t block, unsigned worker, void *context)
{
    Scoring *scoring = context;
    const OwDiffusion *any = scoring->diffusions->pdata[0];
    const OwPackedNetwork *network = any->network;
    OwDiffuser *diffuser = &scoring->diffusers[worker];
    if (!diffuser->values) {
        *diffuser = ow_diffuser_new(any, scoring->batch.count);
        diffuser->has_few_seeds =
            network->matrix->rows > 0 && ow_sparse_degree(network->matrix, 0) <= MOST_PUSHED_DEGREE;
        scoring->values[worker] = g_new(float, (size_t)network->nodes *MIN(scoring->batch.count, OW_LANES));
    }
    size_t first = block * OW_LANES;
    unsigned lanes = (unsigned)MIN(OW_LANES, scoring->batch.count - first);
    const OwQuery *queries = scoring->batch.queries + first;
    float *values[OW_LANES];
    for (unsigned lane = 0; lane < lanes; lane++)
        values[lane] = scoring->values[worker] + (size_t)lane * network->nodes;
    g_autoptr(OwPowers) powers = NULL;
    for (unsigned setting = 0; setting < scoring->diffusions->len; setting++) {
        set_start(diffuser, queries, lanes);
        const float *spread = spread_block(scoring, diffuser, block, setting, &powers);
        ow_lanes_unpack(spread, diffuser->kernel->width, network->slot_of, network->nodes, (1U << lanes) - 1,
                        NULL, values);
        for (unsigned lane = 0; lane < lanes && !ow_job_cancelled(scoring->run->job); lane++) {
            finish_scores(scoring, setting, &queries[lane], values[lane]);
            ow_give_gene_scores(scoring->run->scene, values[lane], diffuser->diffusion->scale,
                                setting * scoring->batch.count + first + lane, worker, scoring->sink,
                                scoring->context);
        }
    }
}

bool ow_linear_score_batch(const OwRun *run, const OwLinearBatch *batch, OwScoreSink sink, void *context,
                           GError **error)
{
    g_autoptr(GPtrArray) diffusions = g_ptr_array_new_with_free_func(ow_unref);
    for (size_t i = 0; i < batch->setting_count; i++) {
        OwRun trial = *run;
        trial.params = batch->settings[i];
        OwDiffusion *diffusion = ow_run_diffusion(&trial, error);
        if (!diffusion)
            return false;
        g_ptr_array_add(diffusions, diffusion);
    }
    const OwDiffusion *first = diffusions->pdata[0];
    size_t bytes =
        batch->count * first->polynomial.coefficients->len * first->network->matrix->rows * sizeof(float);
    Scoring scoring = {run, diffusions, *batch, sink, .context = context};
    if (bytes > MIN(MOST_CACHED_BYTES, ow_memory_left() / 4))
        scoring.batch.key = NULL;
    bool finished =
        ow_parallel_for(ow_blocks_for(batch->count), score_block, &scoring, "diffusing", run->job, error);
    for (unsigned worker = 0; worker < ow_threads(); worker++) {
        ow_diffuser_clear(&scoring.diffusers[worker]);
        g_free(scoring.values[worker]);
    }
    return finished;
}

bool ow_linear_score(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink, void *context,
                     GError **error)
{
    OwCacheKey key = ow_cache_key("powers of a query");
    if (count == 1)
        ow_key_add_queries(&key, queries, 1);
    return ow_linear_score_batch(
        run, &(OwLinearBatch){&run->params, 1, queries, count, .key = count == 1 ? &key : NULL}, sink,
        context, error);
}

bool ow_linear_split(const OwRun *run, const OwQuery *query, OwScoreSink sink, void *context, GError **error)
{
    g_autofree OwQuery *alone = g_new(OwQuery, query->seed_count);
    for (uint32_t i = 0; i < query->seed_count; i++)
        alone[i] = (OwQuery){.seeds = &query->seeds[i], .seed_count = 1};
    OwLinearBatch batch = {&run->params, 1, alone, query->seed_count, .without_floor = true};
    return ow_linear_score_batch(run, &batch, sink, context, error);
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
                        diffusion->scale * ow_query_total_weight(query) * diffusion->floor[node]};
    if (teleport.amount > 0)
        g_array_append_val(shares, teleport);
    return ow_job_check(run->job, error);
}
