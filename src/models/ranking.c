#include "models/ranking.h"

#include "base/order.h"
#include "models/adjustments.h"

static void clear_ranking(void *data)
{
    OwRanking *ranking = data;
    for (unsigned layer = 0; layer < ranking->layer_count; layer++) {
        g_free(ranking->values[layer]);
        g_free(ranking->known[layer]);
    }
    g_free(ranking->values);
    g_free(ranking->known);
}

typedef struct {
    const OwDataset *data;
    OwRanking *ranking;
    size_t bytes;
} Collector;

static void collect_scores(G_GNUC_UNUSED size_t query, const OwScores *scores, G_GNUC_UNUSED unsigned worker,
                           void *context)
{
    Collector *collector = context;
    OwRanking *ranking = collector->ranking;
    ranking->scale = scores->scale;
    for (unsigned layer = 0; layer < ranking->layer_count; layer++) {
        size_t count = ow_layer(collector->data, layer)->count;
        if (!scores->values[layer] || count == 0)
            continue;
        ranking->values[layer] = g_memdup2(scores->values[layer], count * sizeof(float));
        ranking->known[layer] = g_new0(bool, count);
        collector->bytes += count * (sizeof(float) + sizeof(bool));
    }
}

static void mark_known(OwRanking *ranking, const OwScene *scene, const OwQuery *query)
{
    g_autoptr(GArray) seeds = ow_query_all_seeds(scene, query);
    for (unsigned i = 0; i < seeds->len; i++) {
        const OwSeed *seed = &g_array_index(seeds, OwSeed, i);
        if (ranking->known[seed->layer])
            ranking->known[seed->layer][seed->node] = true;
    }
    if (query->kind == OW_FROM_CANCER && ranking->known[OW_CANCER])
        ranking->known[OW_CANCER][query->subject] = true;
}

bool ow_query_spreads(const OwRun *run, const OwQuery *query)
{
    bool spreads = !run->model->needs_edges;
    for (uint32_t i = 0; !spreads && i < query->seed_count; i++)
        spreads = ow_sparse_degree(ow_scene_merged(run->scene), query->seeds[i].node) > 0;
    return spreads;
}

static bool check_seeds(const OwRun *run, const OwQuery *query, GError **error)
{
    const OwModel *model = run->model;
    if (!(model->takes & query->kind))
        return ow_fail(error, "%s cannot start from these seeds; pick %s, or use model %s", model->name,
                       model->takes & OW_FROM_CANCER ? "a cancer" : "a sample, a site or seeds",
                       ow_model_for_task(query->kind == OW_FROM_CANCER ? OW_CANCERS : OW_TUMORS)->name);
    for (uint32_t i = 0; !model->walks_projects && i < query->seed_count; i++)
        if (query->seeds[i].layer != OW_GENE)
            return ow_fail(error,
                           "%s starts from genes, and these seeds are a project's nodes; use model rwrmh",
                           model->name);
    if (!model->needs_edges)
        return true;
    if (!ow_networks_ready(run, error))
        return false;
    if (query->seed_count == 0)
        return ow_fail(error, "this %s is linked to no gene, so there is nothing to spread",
                       query->kind == OW_FROM_CANCER ? "cancer" : "sample or site");
    if (ow_query_spreads(run, query))
        return true;
    return ow_fail(
        error,
        "no seed (%s%s) has an edge in the networks in use, so the ranking would be teleport alone; "
        "pick other seeds, or use other networks",
        ow_node_name(run->scene->data, query->seeds->layer, query->seeds->node),
        query->seed_count > 1 ? ", ..." : "");
}

/* " with delta=0": the parameters that stand at an end of their range, where they cut a walk off. */
static char *extreme_settings(const OwRun *run)
{
    GString *text = g_string_new(NULL);
    for (const OwParam *param = run->model->params; param && param->name; param++) {
        double value = run->params.value[param->slot];
        if (param->choices || param->slot >= OW_DAMPING || value == param->standard ||
            (value != param->low && value != param->high))
            continue;
        g_autofree char *written = ow_param_text(param, &run->params);
        g_string_append_printf(text, "%s %s=%s (%s)", text->len ? " and" : "with", param->name, written,
                               param->meaning);
    }
    return g_string_free(text, false);
}

bool ow_ranking_check_scores(const OwRanking *ranking, const OwRun *run, unsigned layer, bool with_known,
                             GError **error)
{
    const OwMembers *members = ow_scene_members(run->scene, ranking->task, layer);
    uint32_t listed = 0;
    bool has_seeds = layer == OW_GENE;
    for (const uint32_t *node = members->nodes; node < members->nodes + members->count; node++) {
        has_seeds |= ranking->known[layer][*node];
        if (!with_known && ranking->known[layer][*node])
            continue;
        if (ranking->values[layer][*node] != 0)
            return true;
        listed++;
    }
    if (listed == 0)
        return true;
    /* One layer of a project may well be out of reach. */
    if (!has_seeds && with_known) {
        ow_job_note(run->job, "every score is 0: no link leads from the seeds to this layer");
        return true;
    }
    g_autofree char *settings = extreme_settings(run);
    if (*settings)
        return ow_fail(error, "every score is 0: %s, %s reaches no candidate; change that, or reset",
                       settings, run->model->name);
    return ow_fail(error,
                   "every score is 0: %s finds no way from the seeds to a candidate in the networks in use; "
                   "pick other seeds, or use other networks",
                   run->model->name);
}

OwRanking *ow_ranking_new(const OwRun *run, const OwQuery *query, GError **error)
{
    if (!check_seeds(run, query, error))
        return NULL;
    OwCacheKey key = ow_run_key(run, "ranking");
    ow_key_add_queries(&key, query, 1);
    if (ow_uses_evidence(run, query))
        OW_KEY_ADD(&key, query->evidence->key);
    g_autoptr(OwRanking) ranking = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (ranking)
        return g_steal_pointer(&ranking);

    unsigned layers = run->scene->data->layers->len;
    ranking = ow_refcounted_new(sizeof(OwRanking), clear_ranking);
    *ranking =
        (OwRanking){ow_run_task(run, query), layers, g_new0(float *, layers), g_new0(bool *, layers), 1};
    Collector collector = {run->scene->data, ranking, 0};
    if (!run->model->score(run, query, 1, collect_scores, &collector, error))
        return NULL;
    mark_known(ranking, run->scene, query);
    ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, ranking, collector.bytes);
    return g_steal_pointer(&ranking);
}

GArray *ow_ranking_order(const OwRanking *ranking, const OwScene *scene, unsigned layer, bool with_known,
                         size_t top)
{
    const OwMembers *members = ow_scene_members(scene, ranking->task, layer);
    GArray *order = g_array_set_size(g_array_new(false, false, sizeof(uint32_t)), members->count);
    uint32_t *nodes = (uint32_t *)order->data;
    size_t count = 0;
    for (uint32_t i = 0; i < members->count; i++)
        if (with_known || !ranking->known[layer][members->nodes[i]])
            nodes[count++] = members->nodes[i];
    return g_array_set_size(order, (unsigned)ow_order_best(ranking->values[layer], nodes, count, top));
}
