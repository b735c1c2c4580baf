#include <string.h>

#include "base/order.h"
#include "eval/fold_scoring.h"

typedef struct {
    const OwRun *run;
    OwAucAccumulator *accumulator;
} Folding;

/* The candidates by their frequency in a fold's training links. */
typedef struct {
    uint32_t count;
    uint32_t *of_gene, *sizes;
    float *frequencies;
} Classes;

static void clear_classes(Classes *classes)
{
    g_free(classes->of_gene);
    g_free(classes->sizes);
    g_free(classes->frequencies);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Classes, clear_classes)

static Classes classes_of(const OwSparse *training, const OwMembers *candidates)
{
    Classes classes = {0, ow_sparse_column_counts(training), g_new0(uint32_t, candidates->count),
                       g_new0(float, candidates->count)};
    g_autofree uint32_t *numbers = g_new0(uint32_t, training->rows + 1);
    for (uint32_t i = 0; i < candidates->count; i++) {
        uint32_t frequency = classes.of_gene[candidates->nodes[i]];
        if (numbers[frequency] == 0) {
            classes.frequencies[classes.count] = (float)frequency;
            numbers[frequency] = ++classes.count;
        }
        classes.of_gene[candidates->nodes[i]] = numbers[frequency] - 1;
        classes.sizes[numbers[frequency] - 1]++;
    }
    return classes;
}

/* Rows of one group and burden have the same scores, so they enter the pool together. */
static void count_negatives(const Folding *folding, unsigned fold, const OwSparse *training,
                            const Classes *classes, unsigned worker)
{
    OwAucAccumulator *accumulator = folding->accumulator;
    const OwSparse *links = accumulator->split->links;
    g_autofree uint32_t *rows = ow_sequence(accumulator->rows);
    g_autofree uint32_t *burdens = g_new(uint32_t, accumulator->rows + 1);
    for (uint32_t row = 0; row < accumulator->rows; row++)
        burdens[row] = ow_sparse_degree(training, accumulator->sample_of[row]);
    ow_sort_keys(burdens, rows, accumulator->rows);

    g_autofree float *scores = g_new(float, classes->count + 1);
    g_autofree uint32_t *sizes = g_new(uint32_t, classes->count + 1);
    g_autofree uint32_t *together = g_new(uint32_t, classes->count + 1);
    for (uint32_t first = 0, end = 0; first < accumulator->rows && !ow_job_cancelled(folding->run->job);
         first = end) {
        for (uint32_t i = 0; i < classes->count; i++) {
            scores[i] = folding->run->model->from_counts((float)burdens[first], classes->frequencies[i]);
            together[i] = 0;
        }
        for (; end < accumulator->rows && burdens[end] == burdens[first] &&
               accumulator->group_of[rows[end]] == accumulator->group_of[rows[first]];
             end++) {
            uint32_t sample = accumulator->sample_of[rows[end]];
            memcpy(sizes, classes->sizes, classes->count * sizeof *sizes);
            for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++)
                sizes[classes->of_gene[links->column[entry]]]--;
            OwCounting counting = ow_accumulator_counting(accumulator, fold, 1, rows[end], worker);
            OW_SIMD(ow_count_tied_negatives)(&counting, scores, sizes, classes->count);
            for (uint32_t i = 0; i < classes->count; i++)
                together[i] += sizes[i];
        }
        OwBins *pooled = ow_accumulator_counting(accumulator, fold, 1, rows[first], worker).pooled;
        for (uint32_t i = 0; i < classes->count; i++)
            ow_interval_counts_add_tied(&pooled->marked, scores[i], together[i]);
    }
}

static void count_fold(size_t fold, unsigned worker, void *context)
{
    const Folding *folding = context;
    OwAucAccumulator *accumulator = folding->accumulator;
    float (*score)(float, float) = folding->run->model->from_counts;
    const OwSparse *links = accumulator->split->links;
    g_autoptr(OwSparse) training = ow_split_training(accumulator->split, (unsigned)fold);
    g_auto(Classes) classes = classes_of(training, ow_scene_candidates(folding->run->scene));
    for (uint32_t row = 0; row < accumulator->rows; row++) {
        uint32_t sample = accumulator->sample_of[row];
        for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++)
            if (accumulator->split->fold_of[entry] == fold)
                accumulator->positives[accumulator->place_of[entry]] =
                    score((float)ow_sparse_degree(training, sample),
                          classes.frequencies[classes.of_gene[links->column[entry]]]);
    }
    ow_accumulator_seal(accumulator, (unsigned)fold);

    count_negatives(folding, (unsigned)fold, training, &classes, worker);
}

bool ow_accumulate_by_counts(const OwRun *run, OwAucAccumulator *accumulator, GError **error)
{
    Folding folding = {run, accumulator};
    return ow_parallel_for(accumulator->folds, count_fold, &folding, "cross-validating", run->job, error);
}
