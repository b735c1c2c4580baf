#include "analysis/significance/permutation.h"

#include "analysis/cohort/driver_seeds.h"
#include "analysis/significance/matched_seeds.h"
#include "analysis/significance/rewire.h"
#include "base/memory.h"
#include "base/order.h"
#include "data/cohort/rewired_cohort.h"
#include "models/prediction.h"

enum { MOST_HYPOTHESES = 50000000 };
/* A hypothesis has a node, a score, a count and a place in the order. A thread that rewires holds the edges,
 * a set of them, the new network, and that again packed for the kernel. */
enum { BYTES_PER_HYPOTHESIS = 20, COPIES_PER_DRAW = 4 };
/* Draws of seeds are lanes, and are scored about so many queries at a time. */
enum { BATCH_QUERIES = 8 * OW_LANES };
/* The streams below this index draw the folds. */
static const uint64_t FIRST_STREAM = (uint64_t)1 << 40;
/* A score this near to the observed one counts as equal to it. */
static const float TOLERANCE = 1e-5F;

/* The counts of query q are behind number q % LOCKS. */
enum { LOCKS = 64 };
static GMutex locks[LOCKS];

typedef struct {
    const OwPermutationTest *test;
    const OwQuery *queries;
    OwTask task;
    OwShard *shard;
    size_t first, end, batch; /* of the draws */
    OwMatcher *matcher;       /* for OW_NULL_SEEDS */
    /* A row per query, with the nodes to test as columns and their observed values as weights. */
    OwSparse *tested;
    double scale; /* of those values */
    GError *failure;
} Permuting;

static void clear_permuting(Permuting *permuting)
{
    g_clear_pointer(&permuting->matcher, ow_matcher_free);
    g_clear_pointer(&permuting->tested, ow_unref);
    g_clear_error(&permuting->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Permuting, clear_permuting)

/* A scene and queries as chance would have made them. Only draws of seeds share a scene. */
typedef struct {
    const Permuting *permuting;
    size_t count;
    OwScene *scene;
    GArray *queries; /* all draws of the first query, then those of the next */
} Draws;

static Draws draw_networks(const Permuting *permuting, OwRandom *random)
{
    const OwRun *run = permuting->test->run;
    g_autoptr(GPtrArray) networks = g_ptr_array_new_with_free_func(ow_unref);
    for (unsigned i = 0; i < run->scene->network_count; i++)
        g_ptr_array_add(networks, ow_rewire_network(run->scene->networks[i], random, run->job));
    return (Draws){permuting, 1, ow_scene_with_networks(run->scene, (OwSparse *const *)networks->pdata),
                   g_array_ref(permuting->test->queries)};
}

/* Just as the observed seeds were weighed. */
static void weigh_draws(const OwPermutationTest *test, const OwSparse *links, OwQuery *draws,
                        OwRandom *random)
{
    const OwQuery *observed = (const OwQuery *)test->queries->data;
    OwJob quiet = {.parent = test->run->job};
    g_auto(OwRewiredCohort) rewired = ow_rewired_cohort(test->run->scene->data, links, random);
    OwRun run = {rewired.scene, test->run->model, test->run->params, &quiet};
    ow_weigh_queries(&run, observed->by_drivers, draws, test->queries->len, NULL);
    /* Rewiring dilutes the drivers. Unless the totals agree, that alone would give every gene a small p. */
    for (size_t i = 0; i < test->queries->len && observed->by_drivers; i++) {
        double factor = ow_query_total_weight(&observed[i]) / fmax(ow_query_total_weight(&draws[i]), FLT_MIN);
        for (uint32_t seed = 0; seed < draws[i].seed_count; seed++)
            draws[i].seeds[seed].weight *= (float)factor;
    }
}

static Draws draw_links(const Permuting *permuting, OwRandom *random)
{
    const OwPermutationTest *test = permuting->test;
    const OwQuery *observed = permuting->queries;
    OwTask task = permuting->task;
    g_autoptr(OwSparse) links = ow_rewire_links(test->run->scene->links[task], random, test->run->job);
    OwScene *scene = ow_scene_with_links(test->run->scene, task, links);
    GArray *queries = g_array_set_size(ow_queries_new(), test->queries->len);
    OwQuery *draws = (OwQuery *)queries->data;
    for (size_t i = 0; i < queries->len; i++)
        draws[i] = ow_query_for_subject(scene, task, observed[i].subject);
    if (task == OW_TUMORS && (observed->by_drivers || observed->evidence))
        weigh_draws(test, links, draws, random);
    else if (observed->evidence)
        ow_weigh_queries(test->run, false, draws, queries->len, NULL);
    return (Draws){permuting, 1, scene, queries};
}

static Draws draw_seeds(const Permuting *permuting, size_t first, size_t count)
{
    const OwPermutationTest *test = permuting->test;
    GArray *queries = ow_queries_new();
    for (size_t i = 0; i < test->queries->len; i++)
        ow_matcher_draw(permuting->matcher, &permuting->queries[i], test->seed,
                        (i + 1) * FIRST_STREAM + first, count, queries);
    /* A scene of their own, so that what models cache for these queries goes with it. */
    const OwScene *scene = test->run->scene;
    return (Draws){permuting, count, ow_scene_with_links(scene, OW_TUMORS, scene->links[OW_TUMORS]), queries};
}

static Draws draw(const Permuting *permuting, size_t first)
{
    if (permuting->test->null == OW_NULL_SEEDS)
        return draw_seeds(permuting, first, MIN(permuting->batch, permuting->end - first));
    OwRandom random = ow_random_stream(permuting->test->seed, FIRST_STREAM + first);
    return permuting->test->null == OW_NULL_NETWORK ? draw_networks(permuting, &random)
                                                    : draw_links(permuting, &random);
}

static void count_reached(size_t index, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Draws *draws = context;
    const Permuting *permuting = draws->permuting;
    const OwSparse tested = *permuting->tested;
    size_t query = index / draws->count;
    const float *values = scores->values[permuting->test->layer];
    float factor = (float)(scores->scale / permuting->scale);
    uint32_t *reached = (uint32_t *)permuting->shard->reached->data;
    g_mutex_lock(&locks[query % LOCKS]);
    for (size_t entry = tested.start[query], end = tested.start[query + 1]; entry < end; entry++) {
        float observed = tested.weight[entry];
        reached[entry] += factor * values[tested.column[entry]] >= observed - TOLERANCE * fabsf(observed);
    }
    g_mutex_unlock(&locks[query % LOCKS]);
}

/* The distinct known genes in the best new links of all queries together. */
static bool count_known(const OwPermutationTest *test, const OwRun *run, const GArray *queries,
                        uint32_t *found, GError **error)
{
    g_autoptr(GArray) links =
        ow_predict(run, (const OwQuery *)queries->data, queries->len, test->top, true, error);
    g_autofree bool *seen = g_new0(bool, ow_layer(run->scene->data, OW_GENE)->count);
    *found = 0;
    for (unsigned i = 0; links && i < links->len; i++) {
        uint32_t gene = g_array_index(links, OwPrediction, i).gene;
        *found += test->known[gene] && !seen[gene];
        seen[gene] = true;
    }
    return links != NULL;
}

static bool count_draws(Draws *draws, GError **error)
{
    const OwPermutationTest *test = draws->permuting->test;
    OwJob quiet = {.parent = test->run->job};
    OwRun run = {draws->scene, test->run->model, test->run->params, &quiet};
    if (!test->known)
        return run.model->score(&run, (const OwQuery *)draws->queries->data, draws->queries->len,
                                count_reached, draws, error);
    uint32_t found = 0;
    if (!count_known(test, &run, draws->queries, &found, error))
        return false;
    OwShard *shard = draws->permuting->shard;
    g_mutex_lock(locks);
    g_array_index(shard->reached, uint32_t, 0) += found >= g_array_index(shard->scores, double, 0);
    shard->total += found;
    g_mutex_unlock(locks);
    return true;
}

static void run_batch(size_t batch, G_GNUC_UNUSED unsigned worker, void *context)
{
    Permuting *permuting = context;
    if (g_atomic_pointer_get(&permuting->failure))
        return;
    size_t first = permuting->first + batch * permuting->batch;
    Draws draws = draw(permuting, first);
    GError *error = NULL;
    bool counted = count_draws(&draws, &error);
    ow_unref(draws.scene);
    g_array_unref(draws.queries);
    if (counted)
        return;
    g_prefix_error(&error, "in draw %zu: ", first + 1);
    if (!g_atomic_pointer_compare_and_exchange(&permuting->failure, NULL, error))
        g_error_free(error);
}

/* Writes the nodes that are tested for one query, and returns how many they are. */
static uint32_t list_nodes(const OwPermutationTest *test, const OwQuery *query, const OwMembers *members,
                           uint32_t *nodes)
{
    uint32_t count = 0;
    if (test->held_out) {
        const OwSplit *split = test->held_out;
        for (uint32_t entry = split->links->start[query->subject];
             entry < split->links->start[query->subject + 1]; entry++)
            if (split->fold_of[entry] == 0)
                nodes[count++] = split->links->column[entry];
        return count;
    }
    const OwSeed *seed = query->seeds;
    for (const uint32_t *node = members->nodes; node < members->nodes + members->count; node++) {
        bool is_seed = seed < query->seeds + query->seed_count && seed->node == *node;
        seed += is_seed;
        if (test->ranking ? !test->ranking->known[test->layer][*node] : !is_seed)
            nodes[count++] = *node;
    }
    return count;
}

static bool list_hypotheses(Permuting *permuting, GError **error)
{
    const OwPermutationTest *test = permuting->test;
    const OwScene *scene = test->run->scene;
    const OwMembers *members = ow_scene_members(scene, permuting->task, test->layer);
    size_t most = test->held_out ? ow_sparse_entries(test->held_out->links)
                                 : (size_t)test->queries->len * members->count;
    if (most > MOST_HYPOTHESES)
        return ow_fail(error, "%zu links are past the limit of %d for one test; take one site= at a time",
                       most, MOST_HYPOTHESES);
    if (!ow_memory_check(most * BYTES_PER_HYPOTHESIS, "the hypotheses", error))
        return false;
    OwSparse *tested = permuting->tested =
        ow_sparse_new(test->queries->len, ow_layer(scene->data, test->layer)->count, most, true);
    for (uint32_t i = 0; i < tested->rows; i++)
        tested->start[i + 1] = tested->start[i] + list_nodes(test, &permuting->queries[i], members,
                                                             tested->column + tested->start[i]);
    if (MIN(test->top, ow_sparse_entries(tested)) > OW_MAX_LISTED_LINKS)
        return ow_fail(error,
                       "a table is limited to %d links; lower top=, as all are tested whatever it lists",
                       OW_MAX_LISTED_LINKS);
    return ow_sparse_entries(tested) > 0 || ow_fail(error, "there is no link to test");
}

static void list_best(const Permuting *permuting)
{
    const OwPermutationTest *test = permuting->test;
    OwShard *shard = permuting->shard;
    const OwDataset *data = test->run->scene->data;
    const OwSparse *tested = permuting->tested;
    unsigned subject_layer = ow_task_layer(permuting->task);
    shard->label_columns = test->ranking ? 1 : 2;
    if (!test->ranking)
        ow_shard_add_label(shard, ow_layer(data, subject_layer)->name);
    ow_shard_add_label(shard, ow_layer(data, test->layer)->name);
    g_autofree uint32_t *entries = ow_sequence(ow_sparse_entries(tested));
    size_t count = ow_order_best(tested->weight, entries, ow_sparse_entries(tested), test->top);
    g_array_append_vals(shard->listed, entries, (unsigned)count);
    for (size_t i = 0; i < count; i++) {
        double score = permuting->scale * tested->weight[entries[i]];
        g_array_append_val(shard->scores, score);
        uint32_t subject = permuting->queries[ow_sparse_row_of(tested, entries[i])].subject;
        if (!test->ranking)
            ow_shard_add_label(shard, ow_node_name(data, subject_layer, subject));
        ow_shard_add_label(shard, ow_node_name(data, test->layer, tested->column[entries[i]]));
    }
}

static void keep_observed(size_t query, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    Permuting *permuting = context;
    OwSparse *tested = permuting->tested;
    for (uint32_t entry = tested->start[query]; entry < tested->start[query + 1]; entry++)
        tested->weight[entry] = scores->values[permuting->test->layer][tested->column[entry]];
    if (query == 0)
        permuting->scale = scores->scale;
}

static bool observe_scores(Permuting *permuting, GError **error)
{
    const OwPermutationTest *test = permuting->test;
    if (!list_hypotheses(permuting, error) ||
        !test->run->model->score(test->run, permuting->queries, test->queries->len, keep_observed, permuting,
                                 error))
        return false;
    list_best(permuting);
    g_array_set_size(permuting->shard->reached, ow_sparse_entries(permuting->tested));
    return true;
}

static bool observe_known(const OwPermutationTest *test, OwShard *shard, GError **error)
{
    if (test->top > OW_MAX_LISTED_LINKS)
        return ow_fail(error, "test=known takes a number up to %d as top=, such as the paper's 100",
                       OW_MAX_LISTED_LINKS);
    uint32_t found = 0;
    if (!count_known(test, test->run, test->queries, &found, error))
        return false;
    shard->top = (uint32_t)test->top;
    g_array_set_size(shard->reached, 1);
    g_array_append_vals(shard->listed, &(uint32_t){0}, 1);
    g_array_append_vals(shard->scores, &(double){found}, 1);
    return true;
}

bool ow_permutation_run(const OwPermutationTest *test, OwShard *shard, GError **error)
{
    const OwScene *scene = test->run->scene;
    const OwQuery *queries = (const OwQuery *)test->queries->data;
    g_auto(Permuting) permuting = {.test = test,
                                   .queries = queries,
                                   .task = ow_run_task(test->run, queries),
                                   .shard = shard,
                                   .first = ow_shard_start(shard, shard->shard),
                                   .end = ow_shard_start(shard, shard->shard + 1),
                                   .batch = 1};
    size_t draws = permuting.end - permuting.first;
    size_t rewired = 0;
    for (unsigned i = 0; test->null == OW_NULL_NETWORK && i < scene->network_count; i++)
        rewired += ow_sparse_bytes(scene->networks[i]);
    if (!ow_memory_check(rewired * COPIES_PER_DRAW * MIN(ow_threads(), draws), "rewiring the networks",
                         error))
        return false;
    if (test->known ? !observe_known(test, shard, error) : !observe_scores(&permuting, error))
        return false;
    if (test->null == OW_NULL_SEEDS) {
        permuting.matcher = ow_matcher_new(scene, permuting.task);
        permuting.batch = test->known ? 1 : MAX(1, BATCH_QUERIES / test->queries->len);
    }
    size_t batches = (draws + permuting.batch - 1) / permuting.batch;
    return ow_parallel_for(batches, run_batch, &permuting, "drawing", test->run->job, error) &&
           (!permuting.failure || ow_fail(error, "%s", permuting.failure->message));
}

static void digest_matrix(OwCacheKey *key, const OwSparse *matrix)
{
    OW_KEY_ADD_ARRAY(key, matrix->start, matrix->rows + 1);
    OW_KEY_ADD_ARRAY(key, matrix->column, ow_sparse_entries(matrix));
    OW_KEY_ADD_ARRAY(key, matrix->weight, ow_sparse_entries(matrix));
}

char *ow_permutation_digest(const OwPermutationTest *test, const OwShard *shard)
{
    const OwScene *scene = test->run->scene;
    const OwQuery *queries = (const OwQuery *)test->queries->data;
    OwCacheKey key = ow_cache_key("permutation");
    ow_key_add_queries(&key, queries, test->queries->len);
    for (unsigned i = 0; i < scene->network_count; i++)
        digest_matrix(&key, scene->networks[i]);
    for (unsigned i = 0; i < scene->data->edge_sets->len; i++) {
        const OwEdgeSet *set = scene->data->edge_sets->pdata[i];
        OW_KEY_ADD(&key, set->first_row);
        digest_matrix(&key, set->matrix);
    }
    digest_matrix(&key, scene->links[ow_run_task(test->run, queries)]);
    OW_KEY_ADD_ARRAY(&key, test->known, ow_layer(scene->data, OW_GENE)->count);
    OW_KEY_ADD_ARRAY(&key, shard->labels->data, shard->labels->len);
    ow_key_add_bytes(&key, shard->scores->data, shard->scores->len * sizeof(double));
    return g_base64_encode(key.digest, sizeof key.digest);
}
