/* A negative can be counted only once all positives of its fold are known. So the first pass holds as many
 * rows of scores as fit, and a second scores the others again. */
#include "base/memory.h"
#include "eval/fold_scoring.h"
#include "eval/progress.h"

enum { MOST_HELD_BYTES = 160 << 20 };

typedef struct {
    OwAucAccumulator *accumulator;
    unsigned fold;
    size_t blocks; /* in a row of scores */
    /* The last rows are held. They have the most links, which makes them the slowest to score. */
    uint32_t first_held;
    OwLanes *held;
    OwLanes *scratch; /* a row per worker */
} Folding;

static const OwMembers *assay_of_row(const OwAucAccumulator *accumulator, size_t row)
{
    return ow_assay(accumulator->candidates, accumulator->candidates->assay_of[accumulator->sample_of[row]]);
}

static void take_positives(const Folding *folding, size_t row, const float *values)
{
    const OwAucAccumulator *accumulator = folding->accumulator;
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

static void take_negatives(const Folding *folding, size_t row, const float *values, OwLanes *out)
{
    const OwAucAccumulator *accumulator = folding->accumulator;
    const OwMembers assay = *assay_of_row(accumulator, row);
    float *scores = (float *)out;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < assay.count; i++)
        scores[i] = values[assay.nodes[i]];
    for (uint32_t i = assay.count; i % OW_LANES != 0; i++)
        scores[i] = -INFINITY;
    rule_out(scores, &assay, accumulator->split->links, accumulator->sample_of[row]);
    rule_out(scores, &assay, accumulator->candidates->absent_genes, folding->fold);
}

static void count_row(const Folding *folding, size_t row, const OwLanes *negatives, unsigned worker)
{
    OwAucAccumulator *accumulator = folding->accumulator;
    if (accumulator->candidates->sample_absent_in[accumulator->sample_of[row]] == folding->fold)
        return;
    OwCounting counting = ow_accumulator_counting(accumulator, folding->fold, 1, (uint32_t)row, worker);
    OW_SIMD(ow_count_negatives)(&counting, negatives, ow_blocks_for(assay_of_row(accumulator, row)->count));
}

static void first_pass(size_t row, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Folding *folding = context;
    take_positives(folding, row, scores->values[OW_GENE]);
    if (row >= folding->first_held)
        take_negatives(folding, row, scores->values[OW_GENE],
                       folding->held + (row - folding->first_held) * folding->blocks);
}

static void count_held(size_t index, unsigned worker, void *context)
{
    const Folding *folding = context;
    count_row(folding, folding->first_held + index, folding->held + index * folding->blocks, worker);
}

static void second_pass(size_t row, const OwScores *scores, unsigned worker, void *context)
{
    const Folding *folding = context;
    OwLanes *negatives = folding->scratch + worker * folding->blocks;
    take_negatives(folding, row, scores->values[OW_GENE], negatives);
    count_row(folding, row, negatives, worker);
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
    double work = accumulator->rows + folding->first_held;
    OwJobPart part;
    OwRun fold_run = *run;
    fold_run.scene = training;
    fold_run.job = ow_job_part(&part, run->job, "cross-validating", folding->fold * work, accumulator->rows,
                               accumulator->folds * work);
    if (!run->model->score(&fold_run, queries, accumulator->rows, first_pass, folding, error))
        return false;
    ow_accumulator_seal(accumulator, folding->fold);
    if (!ow_parallel_for(accumulator->rows - folding->first_held, count_held, folding, NULL, run->job, error))
        return false;
    fold_run.job = ow_job_part(&part, run->job, "cross-validating", folding->fold * work + accumulator->rows,
                               folding->first_held, accumulator->folds * work);
    return folding->first_held == 0 ||
           run->model->score(&fold_run, queries, folding->first_held, second_pass, folding, error);
}

bool ow_accumulate_by_samples(const OwRun *run, OwAucAccumulator *accumulator, GError **error)
{
    size_t blocks = ow_blocks_for(ow_assay(accumulator->candidates, 0)->count);
    size_t fitting = MIN(MOST_HELD_BYTES, ow_memory_left() / 3) / (blocks * sizeof(OwLanes));
    uint32_t held_rows = (uint32_t)MIN(accumulator->rows, fitting);
    g_autoptr(OwLanes) held = ow_lanes_unset(held_rows * blocks);
    g_autoptr(OwLanes) scratch = ow_lanes_unset(ow_threads() * blocks);
    Folding folding = {accumulator, 0, blocks, accumulator->rows - held_rows, held, scratch};
    for (; accumulator->rows > 0 && folding.fold < accumulator->folds; folding.fold++)
        if (!count_fold(run, &folding, error))
            return false;
    return true;
}
