#include "analysis/significance/permutation.h"

#include <pthread.h>

#include "models/prediction.h"

/* Draws of seeds are lanes, and are scored about so many queries at a time. */
enum { BATCH_QUERIES = 8 * OW_LANES };
enum { LOCKS = 64 };
/* A score this near to the observed one counts as equal to it. */
static const float TOLERANCE = 1e-5F;

typedef struct Permuting Permuting;
struct Permuting {
    const OwNull *null;
    size_t first, end, batch;
    bool (*count)(Permuting *permuting, const OwRun *run, const OwQuery *queries, size_t draws,
                  GError **error);
    const OwScoreTest *scores;
    uint32_t *reached;
    OwKnownTest *known;
    pthread_mutex_t *locks; /* the counts of query q are behind number q % LOCKS */
    GError *failure;
};

static void run_batch(size_t batch, G_GNUC_UNUSED unsigned worker, void *context)
{
    Permuting *permuting = context;
    if (g_atomic_pointer_get(&permuting->failure))
        return;
    size_t first = permuting->first + batch * permuting->batch;
    size_t count = MIN(permuting->batch, permuting->end - first);
    g_auto(OwDraws) draws = ow_null_draw(permuting->null, first, count);
    const OwRun *real = permuting->null->run;
    OwJob quiet = {.parent = real->job};
    OwRun run = {draws.scene, real->model, real->params, &quiet};
    GError *error = NULL;
    if (permuting->count(permuting, &run, draws.queries, count, &error))
        return;
    g_prefix_error(&error, "in draw %zu: ", first + 1);
    if (!g_atomic_pointer_compare_and_exchange(&permuting->failure, NULL, error))
        g_error_free(error);
}

static bool run_draws(Permuting *permuting, GError **error)
{
    pthread_mutex_t locks[LOCKS];
    for (unsigned i = 0; i < LOCKS; i++)
        pthread_mutex_init(&locks[i], NULL);
    permuting->locks = locks;
    size_t batches = (permuting->end - permuting->first + permuting->batch - 1) / permuting->batch;
    bool finished =
        ow_parallel_for(batches, run_batch, permuting, "drawing", permuting->null->run->job, error);
    permuting->locks = NULL;
    for (unsigned i = 0; i < LOCKS; i++)
        pthread_mutex_destroy(&locks[i]);
    g_autoptr(GError) failure = permuting->failure;
    return finished && (!failure || ow_fail(error, "%s", failure->message));
}

static void keep_observed(size_t query, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    OwScoreTest *test = context;
    OwSparse *tested = test->tested;
    for (uint32_t entry = tested->start[query]; entry < tested->start[query + 1]; entry++)
        tested->weight[entry] = scores->values[test->layer][tested->column[entry]];
    if (query == 0)
        test->scale = scores->scale;
}

bool ow_observe_scores(const OwNull *null, OwScoreTest *test, GError **error)
{
    return null->run->model->score(null->run, null->queries, null->query_count, keep_observed, test, error);
}

typedef struct {
    Permuting *permuting;
    size_t draws;
} Batch;

static void count_reached(size_t index, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Batch *batch = context;
    const OwScoreTest *test = batch->permuting->scores;
    const OwSparse tested = *test->tested;
    size_t query = index / batch->draws;
    const float *values = scores->values[test->layer];
    float factor = (float)(scores->scale / test->scale);
    uint32_t *reached = batch->permuting->reached;
    pthread_mutex_t *lock = &batch->permuting->locks[query % LOCKS];
    pthread_mutex_lock(lock);
    for (size_t entry = tested.start[query], end = tested.start[query + 1]; entry < end; entry++) {
        float observed = tested.weight[entry];
        reached[entry] += factor * values[tested.column[entry]] >= observed - TOLERANCE * fabsf(observed);
    }
    pthread_mutex_unlock(lock);
}

static bool count_by_scores(Permuting *permuting, const OwRun *run, const OwQuery *queries, size_t draws,
                            GError **error)
{
    return run->model->score(run, queries, draws * permuting->null->query_count, count_reached,
                             &(Batch){permuting, draws}, error);
}

bool ow_permute_scores(const OwNull *null, const OwScoreTest *test, size_t first, size_t end,
                       uint32_t *reached, GError **error)
{
    size_t batch = null->kind == OW_NULL_SEEDS ? MAX(1, BATCH_QUERIES / null->query_count) : 1;
    Permuting permuting = {null, first, end, batch, count_by_scores, .scores = test, .reached = reached};
    return run_draws(&permuting, error);
}

static bool count_known(const OwRun *run, const OwQuery *queries, size_t count, const OwKnownTest *test,
                        uint32_t *found, GError **error)
{
    g_autoptr(GArray) links = ow_predict(run, queries, count, test->top, true, error);
    g_autofree bool *seen = g_new0(bool, ow_layer(run->scene->data, OW_GENE)->count);
    *found = 0;
    for (unsigned i = 0; links && i < links->len; i++) {
        uint32_t gene = g_array_index(links, OwPrediction, i).gene;
        *found += test->known[gene] && !seen[gene];
        seen[gene] = true;
    }
    return links != NULL;
}

bool ow_observe_known(const OwNull *null, OwKnownTest *test, GError **error)
{
    return count_known(null->run, null->queries, null->query_count, test, &test->observed, error);
}

static bool count_by_known(Permuting *permuting, const OwRun *run, const OwQuery *queries,
                           G_GNUC_UNUSED size_t draws, GError **error)
{
    OwKnownTest *test = permuting->known;
    uint32_t found = 0;
    if (!count_known(run, queries, permuting->null->query_count, test, &found, error))
        return false;
    pthread_mutex_lock(permuting->locks);
    test->reached += found >= test->observed;
    test->total += found;
    pthread_mutex_unlock(permuting->locks);
    return true;
}

bool ow_permute_known(const OwNull *null, OwKnownTest *test, size_t first, size_t end, GError **error)
{
    Permuting permuting = {null, first, end, 1, count_by_known, .known = test};
    return run_draws(&permuting, error);
}
