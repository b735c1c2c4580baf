#include "analysis/explain/via.h"

#include "models/adjustments.h"

typedef struct {
    const OwQuery *query;
    const float *totals;
    unsigned layer;
    uint32_t count;
    OwVia *via; /* its shares are amounts until all seeds are in */
    GMutex lock;
} Search;

static void keep_largest(size_t index, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    Search *search = context;
    const float *amounts = scores->values[search->layer];
    uint32_t seed = index < search->query->seed_count ? search->query->seeds[index].node : OW_NONE;
    OwVia *via = search->via;
    g_mutex_lock(&search->lock);
    for (uint32_t node = 0; node < search->count; node++) {
        /* The cancer also walks to all of its genes, so it would outweigh each of them everywhere. */
        if (seed == OW_NONE && 2 * amounts[node] <= search->totals[node])
            continue;
        /* Seeds arrive in any order, so equal ones go by name. */
        if (amounts[node] > via->share[node] ||
            (amounts[node] == via->share[node] && seed < via->seed[node])) {
            via->share[node] = amounts[node];
            via->seed[node] = seed;
        }
    }
    g_mutex_unlock(&search->lock);
}

static void clear_via(void *data)
{
    OwVia *via = data;
    g_free(via->seed);
    g_free(via->name);
    g_free(via->share);
}

OwVia *ow_via_new(const OwRun *run, const OwQuery *query, unsigned layer, GError **error)
{
    OwRun plain = ow_run_without_evidence(run);
    OwCacheKey key = ow_run_key(&plain, "via");
    ow_key_add_queries(&key, query, 1);
    OW_KEY_ADD(&key, layer);
    g_autoptr(OwVia) via = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (via)
        return g_steal_pointer(&via);
    g_autoptr(OwRanking) ranking = ow_ranking_new(&plain, query, error);
    if (!ranking)
        return NULL;

    uint32_t count = ow_layer(run->scene->data, layer)->count;
    via = ow_refcounted_new(sizeof(OwVia), clear_via);
    *via = (OwVia){g_new0(uint32_t, count), g_new0(const char *, count), g_new0(float, count)};
    Search search = {query, ranking->values[layer], layer, count, via, {0}};
    g_mutex_init(&search.lock);
    bool finished = !run->model->split || run->model->split(&plain, query, keep_largest, &search, error);
    g_mutex_clear(&search.lock);
    if (!finished)
        return NULL;
    for (uint32_t node = 0; node < count; node++) {
        bool reached = via->share[node] > 0;
        via->share[node] = reached ? fminf(via->share[node] / ranking->values[layer][node], 1) : NAN;
        via->seed[node] = reached ? via->seed[node] : OW_NONE;
        if (via->seed[node] != OW_NONE)
            via->name[node] = ow_node_name(run->scene->data, OW_GENE, via->seed[node]);
        else if (reached)
            via->name[node] = ow_node_label(run->scene->data, OW_CANCER, query->subject);
    }
    ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, via,
                       count * (sizeof *via->seed + sizeof *via->name + sizeof *via->share));
    return g_steal_pointer(&via);
}
