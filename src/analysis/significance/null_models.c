#include "analysis/significance/null_models.h"

#include <float.h>
#include <math.h>

#include "analysis/cohort/driver_seeds.h"
#include "analysis/significance/matched_seeds.h"
#include "analysis/significance/rewire.h"
#include "data/cohort/rewired_cohort.h"

/* The streams below this index draw the folds. */
static const uint64_t FIRST_STREAM = (uint64_t)1 << 40;

void ow_draws_clear(OwDraws *draws)
{
    g_clear_pointer(&draws->scene, ow_scene_unref);
    g_clear_pointer(&draws->own_queries, g_array_unref);
}

static OwDraws draw_networks(const OwNull *null, OwRandom *random)
{
    const OwScene *scene = null->run->scene;
    g_autoptr(GPtrArray) networks = g_ptr_array_new_with_free_func((GDestroyNotify)ow_sparse_unref);
    for (unsigned i = 0; i < scene->network_count; i++)
        g_ptr_array_add(networks, ow_rewire_network(scene->networks[i], random, null->run->job));
    return (OwDraws){ow_scene_with_networks(scene, (OwSparse *const *)networks->pdata), NULL, null->queries};
}

/* Just as the observed seeds were weighed. */
static void weigh_draws(const OwNull *null, const OwSparse *links, OwQuery *draws, OwRandom *random)
{
    OwJob quiet = {.parent = null->run->job};
    g_auto(OwRewiredCohort) rewired = ow_rewired_cohort(null->run->scene->data, links, random);
    OwRun run = {rewired.scene, null->run->model, null->run->params, &quiet};
    ow_weigh_queries(&run, null->queries->by_drivers, draws, null->query_count, NULL);
    /* Rewiring dilutes the drivers. Unless the totals agree, that alone would give every gene a small p. */
    for (size_t i = 0; i < null->query_count && null->queries->by_drivers; i++) {
        double factor =
            ow_query_total_weight(&null->queries[i]) / fmax(ow_query_total_weight(&draws[i]), FLT_MIN);
        for (uint32_t seed = 0; seed < draws[i].seed_count; seed++)
            draws[i].seeds[seed].weight *= (float)factor;
    }
}

static OwDraws draw_links(const OwNull *null, OwRandom *random)
{
    OwTask task = ow_run_task(null->run, null->queries);
    g_autoptr(OwSparse) links = ow_rewire_links(null->run->scene->links[task], random, null->run->job);
    OwScene *scene = ow_scene_with_links(null->run->scene, task, links);
    GArray *queries = g_array_set_size(ow_queries_new(), (unsigned)null->query_count);
    for (size_t i = 0; i < null->query_count; i++)
        g_array_index(queries, OwQuery, i) = ow_query_for_subject(scene, task, null->queries[i].subject);
    OwQuery *draws = (OwQuery *)queries->data;
    if (task == OW_TUMORS && null->query_count > 0 && (null->queries->by_drivers || null->queries->evidence))
        weigh_draws(null, links, draws, random);
    else if (null->query_count > 0 && null->queries->evidence)
        ow_weigh_queries(null->run, false, draws, null->query_count, NULL);
    return (OwDraws){scene, queries, draws};
}

static OwDraws draw_seeds(const OwNull *null, size_t first, size_t count)
{
    GArray *queries = ow_queries_new();
    for (size_t i = 0; i < null->query_count; i++) {
        g_autoptr(OwMatcher) matcher = ow_matcher_new(null->run, &null->queries[i]);
        for (size_t index = first; index < first + count; index++) {
            OwQuery draw = ow_matcher_draw(matcher, null->seed, (i + 1) * FIRST_STREAM + index);
            g_array_append_val(queries, draw);
        }
    }
    /* A scene of their own, so that what models cache for these queries goes with it. */
    const OwScene *scene = null->run->scene;
    return (OwDraws){ow_scene_with_links(scene, OW_TUMORS, scene->links[OW_TUMORS]), queries,
                     (const OwQuery *)queries->data};
}

OwDraws ow_null_draw(const OwNull *null, size_t first, size_t count)
{
    if (null->kind == OW_NULL_SEEDS)
        return draw_seeds(null, first, count);
    OwRandom random = ow_random_stream(null->seed, FIRST_STREAM + first);
    return null->kind == OW_NULL_NETWORK ? draw_networks(null, &random) : draw_links(null, &random);
}
