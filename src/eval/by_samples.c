#include <string.h>

#include "eval/fold_scoring.h"

/* Past this, a fold's scores are computed twice rather than held. */
enum { MOST_HELD_BYTES = 160 << 20 };

typedef struct {
    OwAucAccumulator *accumulator;
    const OwMembers *candidates;
    unsigned fold;
    size_t blocks; /* in a row of scores */
    bool holds_all;
    OwLanes *rows; /* one per row of the tally, or else one per worker */
} Folding;

static void take_positives(const Folding *folding, uint32_t row, const float *values)
{
    const OwAucAccumulator *accumulator = folding->accumulator;
    const OwSparse *links = accumulator->split->links;
    uint32_t sample = accumulator->sample_of[row];
    for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++)
        if (accumulator->split->fold_of[entry] == folding->fold)
            accumulator->positives[accumulator->place_of[entry]] = values[links->column[entry]];
}

static void take_negatives(const Folding *folding, uint32_t row, const float *values, OwLanes *scratch)
{
    const OwMembers *candidates = folding->candidates;
    const OwSparse *links = folding->accumulator->split->links;
    ow_lanes_fill(&scratch[folding->blocks - 1], -INFINITY);
    float *scores = (float *)scratch;
    for (uint32_t i = 0; i < candidates->count; i++)
        scores[i] = values[candidates->nodes[i]];
    uint32_t sample = folding->accumulator->sample_of[row];
    for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++)
        scores[candidates->place[links->column[entry]]] = -INFINITY;
}

static void count_row(size_t row, unsigned worker, void *context)
{
    const Folding *folding = context;
    OwCounting counting =
        ow_accumulator_counting(folding->accumulator, folding->fold, 1, (uint32_t)row, worker);
    OW_SIMD(ow_count_negatives)
    (&counting, folding->rows + (folding->holds_all ? row : worker) * folding->blocks, folding->blocks);
}

static void first_pass(size_t row, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Folding *folding = context;
    take_positives(folding, (uint32_t)row, scores->values[OW_GENE]);
    if (folding->holds_all)
        take_negatives(folding, (uint32_t)row, scores->values[OW_GENE],
                       folding->rows + row * folding->blocks);
}

static void second_pass(size_t row, const OwScores *scores, unsigned worker, void *context)
{
    const Folding *folding = context;
    take_negatives(folding, (uint32_t)row, scores->values[OW_GENE], folding->rows + worker * folding->blocks);
    count_row(row, worker, context);
}

static bool count_fold(const OwRun *run, Folding *folding, GError **error)
{
    OwAucAccumulator *accumulator = folding->accumulator;
    g_autoptr(OwSparse) links = ow_split_training(accumulator->split, folding->fold);
    g_autoptr(OwScene) training = ow_scene_with_links(run->scene, OW_TUMORS, links);
    g_autoptr(GArray) list = ow_queries_new();
    for (uint32_t row = 0; row < accumulator->rows; row++) {
        OwQuery query = ow_query_for_subject(training, OW_TUMORS, accumulator->sample_of[row]);
        g_array_append_val(list, query);
    }
    const OwQuery *queries = (const OwQuery *)list->data;
    OwJob quiet = {.parent = run->job};
    OwRun fold_run = {training, run->model, run->params, &quiet};
    if (!run->model->score(&fold_run, queries, accumulator->rows, first_pass, folding, error))
        return false;
    ow_accumulator_seal(accumulator, folding->fold);
    if (folding->holds_all)
        return ow_parallel_for(accumulator->rows, count_row, folding, NULL, run->job, error);
    return run->model->score(&fold_run, queries, accumulator->rows, second_pass, folding, error);
}

bool ow_accumulate_by_samples(const OwRun *run, OwAucAccumulator *accumulator, GError **error)
{
    Folding folding = {.accumulator = accumulator,
                       .candidates = ow_scene_candidates(run->scene),
                       .blocks = ow_blocks_for(accumulator->candidates)};
    folding.holds_all = accumulator->rows * folding.blocks * sizeof(OwLanes) <= MOST_HELD_BYTES;
    G_GNUC_UNUSED g_autoptr(OwLanes) rows = folding.rows =
        ow_lanes_unset((folding.holds_all ? accumulator->rows : ow_threads()) * folding.blocks);
    for (; folding.fold < accumulator->folds; folding.fold++) {
        ow_job_progress(run->job, "cross-validating", (double)folding.fold / accumulator->folds);
        if (!count_fold(run, &folding, error))
            return false;
    }
    return true;
}
