#include "analysis/explain/specificity.h"

#include <gsl/gsl_cdf.h>

#include "analysis/cohort/driver_seeds.h"
#include "analysis/excerpt/merged_graph.h"
#include "analysis/significance/matched_seeds.h"
#include "analysis/significance/null_draws.h"
#include "base/order.h"
#include "base/random.h"
#include "data/cohort/grouping.h"
#include "models/adjustments.h"

/* A hub is in the first twentieth by neighbours, and by its score for random seeds. */
enum { HUB_PART = 20, HUB_Z = 2 };
/* With some thousands of genes in each, these draws can tell a z of 4. */
enum { CALIBRATING_DRAWS = 48 };

typedef struct {
    const OwRun *run;
    const OwQuery *query;
    const OwRanking *ranking;
    unsigned layer;
    uint32_t count;
    bool as_shares;
    const OwQuery *others;
    size_t first_draw;
    OwNullDraws *null;
} Comparison;

static float *comparable(const Comparison *comparison, const float *values, double scale)
{
    double total = 0;
    for (uint32_t node = 0; comparison->as_shares && node < comparison->count; node++)
        total += fabsf(values[node]);
    double factor = comparison->as_shares ? 1 / total : scale / comparison->ranking->scale;
    float *scaled = g_new(float, comparison->count);
    for (uint32_t node = 0; node < comparison->count; node++)
        scaled[node] = (float)(values[node] * factor);
    return scaled;
}

static void add_other(size_t index, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Comparison *comparison = context;
    const OwQuery *other = &comparison->others[index];
    unsigned layer = comparison->layer;
    if (!scores->values[layer])
        return;
    g_autofree float *values = comparable(comparison, scores->values[layer], scores->scale);
    /* What a gene scores as a seed says nothing of it as a candidate. */
    for (const OwSeed *seed = other->seeds; seed < other->seeds + other->seed_count; seed++)
        if (seed->layer == layer && !comparison->ranking->known[layer][seed->node])
            values[seed->node] = NAN;
    ow_null_draws_add(comparison->null, comparison->first_draw + index, values);
}

static bool add_others(Comparison comparison, OwNullDraws *null, const GArray *others, size_t first_draw,
                       GError **error)
{
    comparison.null = null;
    comparison.others = (const OwQuery *)others->data;
    comparison.first_draw = first_draw;
    const OwRun *run = comparison.run;
    return others->len == 0 ||
           run->model->score(run, comparison.others, others->len, add_other, &comparison, error);
}

static OwNullDraws *compare_with(Comparison comparison, const GArray *others, GError **error)
{
    g_autoptr(OwNullDraws) null = ow_null_draws_new(comparison.count, 0);
    if (!add_others(comparison, null, others, 0, error))
        return NULL;
    const OwRanking *ranking = comparison.ranking;
    g_autofree float *own = comparable(&comparison, ranking->values[comparison.layer], ranking->scale);
    ow_null_draws_observe(null, own);
    return g_steal_pointer(&null);
}

static OwNullDraws *compare_with_random_seeds(Comparison comparison, GError **error)
{
    const OwQuery *query = comparison.query;
    g_autoptr(OwMatcher) matcher = ow_matcher_new(comparison.run->scene, comparison.ranking->task);
    g_autoptr(GArray) pilot =
        ow_matcher_draw(matcher, query, OW_DEFAULT_SEED, 0, OW_PILOT_DRAWS, ow_queries_new());
    g_autoptr(GArray) further =
        ow_matcher_draw(matcher, query, OW_DEFAULT_SEED, OW_PILOT_DRAWS, CALIBRATING_DRAWS, ow_queries_new());
    g_autoptr(OwNullDraws) null = compare_with(comparison, pilot, error);
    return null && add_others(comparison, null, further, OW_PILOT_DRAWS, error) ? g_steal_pointer(&null)
                                                                                : NULL;
}

/* Scores are far from normal: a gene with one edge scores nothing until its neighbour is drawn, and then
 * stands a thousand deviations out. So a z is cut to the normal one that is as rare among further draws. */
static float *find_z(const OwNullDraws *random, uint32_t count)
{
    g_autofree double *p = ow_null_draws_p(random);
    float *z = g_new(float, count);
    for (uint32_t node = 0; node < count; node++) {
        z[node] = (float)random->z[node];
        if (z[node] > 0)
            z[node] = fminf(z[node], (float)gsl_cdf_ugaussian_Qinv(fmin(p[node], 0.5)));
    }
    return z;
}

static void add_other_sites(GArray *others, const OwRun *run, uint32_t own)
{
    g_autoptr(OwGrouping) sites = ow_grouping_new(run->scene->data, "site", NULL);
    for (uint32_t site = 0; sites && site < sites->count && others->len < OW_PILOT_DRAWS; site++) {
        OwQuery query = {0};
        if (site != own && !ow_job_cancelled(run->job) &&
            ow_query_for_site(run->scene, sites->names[site], &query, NULL))
            g_array_append_val(others, query);
    }
}

/* The other cancers, sites or samples, or a fixed random choice of them. */
static GArray *other_subjects(const OwRun *run, const OwQuery *query, OwTask task)
{
    GArray *others = ow_queries_new();
    if (query->kind == OW_FROM_SITE) {
        add_other_sites(others, run, query->subject);
        return others;
    }
    if (!(run->model->takes & (task == OW_TUMORS ? OW_FROM_SAMPLE : OW_FROM_CANCER)))
        return others;
    const OwSparse *links = run->scene->links[task];
    g_autofree uint32_t *subjects = ow_sequence(links->rows);
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, 0);
    ow_random_shuffle(&random, subjects, links->rows);
    for (uint32_t i = 0; i < links->rows && others->len < OW_PILOT_DRAWS; i++) {
        if (subjects[i] == query->subject || ow_sparse_degree(links, subjects[i]) == 0)
            continue;
        OwQuery other = ow_query_for_subject(run->scene, task, subjects[i]);
        g_array_append_val(others, other);
    }
    return others;
}

/* No slider changes them, and each other site takes a test of drivers. */
static GArray *weighed_subjects(const OwRun *run, const OwQuery *query, OwTask task, GError **error)
{
    OwCacheKey key = ow_cache_key("other subjects");
    uint32_t choices[] = {ow_model_index(run->model), task, query->kind, query->subject, query->by_drivers};
    OW_KEY_ADD(&key, choices);
    g_autoptr(GArray) others = ow_queries_from_cache(run->scene, key);
    if (others)
        return g_steal_pointer(&others);
    others = other_subjects(run, query, task);
    if (!ow_weigh_queries(run, query->by_drivers, (OwQuery *)others->data, others->len, error))
        return NULL;
    ow_queries_to_cache(run->scene, key, others);
    return g_steal_pointer(&others);
}

static void flag_hubs(uint8_t *flags, const Comparison *comparison, const OwNullDraws *random)
{
    const OwScene *scene = comparison->run->scene;
    g_autofree bool *layers = ow_scored_layers(comparison->ranking);
    g_autoptr(OwMergedGraph) graph = ow_merged_graph_new(scene, layers);
    g_autofree float *degrees = g_new0(float, comparison->count);
    g_autofree float *by_chance = g_new0(float, comparison->count);
    for (uint32_t node = 0; node < comparison->count; node++) {
        degrees[node] = (float)ow_sparse_degree(graph->in, graph->first[comparison->layer] + node);
        by_chance[node] = (float)fmax(random->mean[node], -FLT_MAX);
    }
    const OwMembers *members = ow_scene_members(scene, comparison->ranking->task, comparison->layer);
    g_autofree uint32_t *nodes = g_memdup2(members->nodes, members->count * sizeof *nodes);
    g_autofree bool *favoured = g_new0(bool, comparison->count);
    for (size_t i = ow_keep_best(by_chance, nodes, members->count, members->count / HUB_PART); i-- > 0;)
        favoured[nodes[i]] = true;
    memcpy(nodes, members->nodes, members->count * sizeof *nodes);
    const float *values = comparison->ranking->values[comparison->layer];
    for (size_t i = ow_keep_best(degrees, nodes, members->count, members->count / HUB_PART); i-- > 0;) {
        uint32_t node = nodes[i];
        bool earned = random->z[node] >= HUB_Z && values[node] >= 2 * by_chance[node];
        if (favoured[node] && !earned)
            flags[node] = OW_FLAG_HUB;
    }
}

/* That such a gene is a seed of round one explains its score better than its neighbours do. */
static void flag_other_cancers(uint8_t *flags, const Comparison *comparison)
{
    if (comparison->layer != OW_GENE || comparison->query->kind != OW_FROM_CANCER)
        return;
    const OwSparse *links = comparison->run->scene->links[OW_CANCERS];
    for (uint32_t entry = 0; entry < ow_sparse_entries(links); entry++)
        if (!comparison->ranking->known[OW_GENE][links->column[entry]])
            flags[links->column[entry]] = OW_FLAG_OTHER_CANCER;
}

static void clear_specificity(void *data)
{
    OwSpecificity *specificity = data;
    g_free(specificity->z);
    g_free(specificity->specificity);
    g_free(specificity->flags);
}

static OwSpecificity *measure(Comparison comparison, GError **error)
{
    const OwRanking *ranking = comparison.ranking;
    g_autoptr(OwNullDraws) random = compare_with_random_seeds(comparison, error);
    g_autoptr(GArray) subjects =
        random ? weighed_subjects(comparison.run, comparison.query, ranking->task, error) : NULL;
    comparison.as_shares = true;
    g_autoptr(OwNullDraws) others = subjects ? compare_with(comparison, subjects, error) : NULL;
    if (!others)
        return NULL;
    OwSpecificity *result = ow_refcounted_new(sizeof(OwSpecificity), clear_specificity);
    *result = (OwSpecificity){find_z(random, comparison.count),
                              comparable(&comparison, ranking->values[comparison.layer], 1),
                              g_new0(uint8_t, comparison.count)};
    for (uint32_t node = 0; node < comparison.count; node++) {
        double usual = others->mean[node];
        result->specificity[node] = usual > 0 ? (float)fmin(result->specificity[node] / usual, FLT_MAX) : NAN;
    }
    flag_hubs(result->flags, &comparison, random);
    flag_other_cancers(result->flags, &comparison);
    return result;
}

OwSpecificity *ow_specificity_new(const OwRun *run, const OwQuery *query, unsigned layer, GError **error)
{
    OwRun plain = ow_run_without_evidence(run);
    OwCacheKey key = ow_run_key(&plain, "specificity");
    ow_key_add_queries(&key, query, 1);
    OW_KEY_ADD(&key, layer);
    OwSpecificity *result = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (result)
        return result;
    g_autoptr(OwRanking) ranking = ow_ranking_new(&plain, query, error);
    uint32_t count = ow_layer(run->scene->data, layer)->count;
    Comparison comparison = {
        .run = &plain, .query = query, .ranking = ranking, .layer = layer, .count = count};
    result = ranking ? measure(comparison, error) : NULL;
    if (result)
        ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, result, count * (2 * sizeof(float) + 1));
    return result;
}

const char *ow_flag_text(OwNodeFlag flag)
{
    static const char *const texts[] = {NULL, "hub", "other cancer"};
    return texts[flag];
}
