/* A negative can be pooled only once all positives of its fold are known. So the first pass holds as many
 * rows of scores as fit, and a second scores the others again. Without a pool, one pass is enough. */
#include "base/memory.h"
#include "eval/fold_scoring.h"
#include "models/adjustments.h"
#include "models/linear.h"

enum { MOST_HELD_BYTES = 160 << 20 };

typedef struct {
    const OwProtocol *protocol;
    const OwParams *settings;
    OwAucAccumulator *const *accumulators; /* one for each setting, all with the same rows */
    size_t count;
    bool weighs; /* under any setting */
    unsigned fold;
    size_t tiles; /* in a row of scores */
    /* The last rows are held. They have the most links, which makes them the slowest to score. */
    uint32_t rows, first_held;
    OwTile *held;    /* by setting, then row */
    OwTile *scratch; /* a row per worker */
} Folding;

static size_t tiles_for(size_t lanes)
{
    return (lanes + OW_TILE - 1) / OW_TILE;
}

static const OwMembers *assay_of_row(const Folding *folding, size_t row)
{
    const OwAucAccumulator *any = folding->accumulators[0];
    return ow_assay(any->candidates, any->candidates->assay_of[any->sample_of[row]]);
}

static void take_positives(const Folding *folding, size_t setting, size_t row, const float *values)
{
    const OwAucAccumulator *accumulator = folding->accumulators[setting];
    const OwSparse *links = accumulator->split->links;
    uint32_t sample = accumulator->sample_of[row];
    for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++)
        if (ow_is_positive(accumulator, entry, folding->fold))
            accumulator->positives[accumulator->place_of[entry]] = values[links->column[entry]];
}

static void rule_out(float *scores, const OwMembers *assay, const OwSparse *matrix, uint32_t row)
{
    for (uint32_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
        if (assay->place[matrix->column[entry]] != OW_NONE)
            scores[assay->place[matrix->column[entry]]] = -INFINITY;
}

static void take_negatives(const Folding *folding, size_t row, const float *values, OwTile *out)
{
    const OwAucAccumulator *accumulator = folding->accumulators[0];
    const OwMembers assay = *assay_of_row(folding, row);
    float *scores = (float *)out;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < assay.count; i++)
        scores[i] = values[assay.nodes[i]];
    for (uint32_t i = assay.count; i % OW_TILE != 0; i++)
        scores[i] = -INFINITY;
    rule_out(scores, &assay, accumulator->split->links, accumulator->sample_of[row]);
    rule_out(scores, &assay, accumulator->candidates->absent_genes, folding->fold);
}

static void count_row(const Folding *folding, size_t setting, size_t row, const OwTile *negatives,
                      unsigned worker)
{
    OwAucAccumulator *accumulator = folding->accumulators[setting];
    if (accumulator->candidates->sample_absent_in[accumulator->sample_of[row]] == folding->fold)
        return;
    OwCounting counting = ow_accumulator_counting(accumulator, folding->fold, 1, (uint32_t)row, worker);
    OW_SIMD(ow_count_negatives)(&counting, negatives, tiles_for(assay_of_row(folding, row)->count));
}

static void count_scores(const Folding *folding, size_t setting, size_t row, const float *values,
                         unsigned worker)
{
    OwTile *negatives = folding->scratch + worker * folding->tiles;
    take_negatives(folding, row, values, negatives);
    count_row(folding, setting, row, negatives, worker);
}

static void first_pass(size_t index, const OwScores *scores, unsigned worker, void *context)
{
    const Folding *folding = context;
    size_t setting = index / folding->rows;
    size_t row = index % folding->rows;
    take_positives(folding, setting, row, scores->values[OW_GENE]);
    if (!folding->accumulators[setting]->pools)
        count_scores(folding, setting, row, scores->values[OW_GENE], worker);
    else if (row >= folding->first_held)
        take_negatives(folding, row, scores->values[OW_GENE],
                       folding->held +
                           (setting * (folding->rows - folding->first_held) + row - folding->first_held) *
                               folding->tiles);
}

static void count_held(size_t index, unsigned worker, void *context)
{
    const Folding *folding = context;
    size_t held = folding->rows - folding->first_held;
    count_row(folding, index / held, folding->first_held + index % held,
              folding->held + index * folding->tiles, worker);
}

static void second_pass(size_t index, const OwScores *scores, unsigned worker, void *context)
{
    const Folding *folding = context;
    count_scores(folding, index / folding->first_held, index % folding->first_held, scores->values[OW_GENE],
                 worker);
}

static bool score_rows(const OwRun *run, Folding *folding, const GArray *list, size_t rows, OwScoreSink sink,
                       GError **error)
{
    const OwQuery *queries = (const OwQuery *)list->data;
    if (run->model->diffusion)
        return ow_linear_score_batch(
            run, &(OwLinearBatch){folding->settings, folding->count, queries, .count = rows}, sink, folding,
            error);
    return run->model->score(run, queries, rows, sink, folding, error);
}

/* Weighing takes a test of drivers on the training links, so its result is kept for other settings and
 * models. Those without evidence ignore it. */
GArray *ow_fold_queries(const OwRun *run, const OwProtocol *protocol, const OwAucAccumulator *accumulator,
                        unsigned fold, bool weighs, GError **error)
{
    OwCacheKey key = accumulator->split->key;
    unsigned choices[] = {fold, protocol->by_drivers};
    OW_KEY_ADD(&key, choices);
    OW_KEY_ADD_ARRAY(&key, accumulator->sample_of, accumulator->rows);
    g_autoptr(GArray) queries = weighs ? ow_queries_from_cache(run->scene, key) : NULL;
    if (queries)
        return g_steal_pointer(&queries);
    g_autoptr(OwSparse) links = ow_split_training(accumulator->split, fold);
    g_autoptr(OwScene) training = ow_scene_with_links(run->scene, OW_TUMORS, links);
    queries = g_array_set_size(ow_queries_new(), accumulator->rows);
    OwQuery *first = (OwQuery *)queries->data;
    for (uint32_t row = 0; row < accumulator->rows; row++)
        first[row] = ow_query_for_subject(training, OW_TUMORS, accumulator->sample_of[row]);
    OwRun blind = {training, run->model, {{[OW_EVIDENCE] = 1}}, &(OwJob){.parent = run->job}};
    if (weighs && !protocol->weigh(&blind, protocol->by_drivers, first, accumulator->rows, error))
        return NULL;
    if (weighs)
        ow_queries_to_cache(run->scene, key, queries);
    return g_steal_pointer(&queries);
}

static bool count_fold(const OwRun *run, Folding *folding, GError **error)
{
    const OwAucAccumulator *any = folding->accumulators[0];
    g_autoptr(OwSparse) links = ow_split_training(any->split, folding->fold);
    g_autoptr(OwScene) training = ow_scene_with_links(run->scene, OW_TUMORS, links);
    g_autoptr(GArray) queries =
        ow_fold_queries(run, folding->protocol, any, folding->fold, folding->weighs, error);
    if (!queries)
        return false;
    uint32_t again = any->pools ? folding->first_held : 0;
    double work = folding->rows + again;
    OwJobPart part;
    OwRun fold_run = {training, run->model, folding->settings[0],
                      ow_job_part(&part, run->job, "cross-validating", folding->fold * work, folding->rows,
                                  any->folds * work)};
    if (!score_rows(&fold_run, folding, queries, folding->rows, first_pass, error))
        return false;
    for (size_t setting = 0; setting < folding->count; setting++)
        ow_accumulator_seal(folding->accumulators[setting], folding->fold);
    if (!ow_parallel_for(folding->count * (folding->rows - folding->first_held), count_held, folding, NULL,
                         run->job, error))
        return false;
    fold_run.job = ow_job_part(&part, run->job, "cross-validating", folding->fold * work + folding->rows,
                               again, any->folds * work);
    return again == 0 || score_rows(&fold_run, folding, queries, again, second_pass, error);
}

bool ow_accumulate_by_samples(const OwRun *run, const OwProtocol *protocol, const OwParams *settings,
                              OwAucAccumulator *const *accumulators, size_t count, GError **error)
{
    const OwAucAccumulator *any = accumulators[0];
    Folding folding = {protocol, settings, accumulators, count, .rows = any->rows};
    for (size_t i = 0; i < count; i++)
        folding.weighs |=
            ow_protocol_weighs(protocol, &(OwRun){run->scene, run->model, .params = settings[i]});
    size_t tiles = folding.tiles = MAX(1, tiles_for(ow_assay(any->candidates, 0)->count));
    size_t bytes = any->pools ? MIN(MOST_HELD_BYTES, ow_memory_left() / 3) : 0;
    uint32_t held_rows = (uint32_t)MIN(any->rows, bytes / (MAX(count, 1) * tiles * sizeof(OwTile)));
    folding.first_held = any->rows - held_rows;
    G_GNUC_UNUSED g_autoptr(OwTile) held = folding.held = ow_tiles_unset(count * held_rows * tiles);
    G_GNUC_UNUSED g_autoptr(OwTile) scratch = folding.scratch = ow_tiles_unset(ow_threads() * tiles);
    for (; any->rows > 0 && folding.fold < any->folds; folding.fold++)
        if (!count_fold(run, &folding, error))
            return false;
    return true;
}
