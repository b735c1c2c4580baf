#include <string.h>

#include "base/order.h"
#include "eval/fold_scoring.h"
#include "models/patients.h"

typedef struct {
    const OwRun *run;
    OwAucAccumulator *accumulator;
} Folding;

/* A fold's candidate genes, in classes of equal frequency. */
typedef struct {
    const OwRun *run;
    OwAucAccumulator *accumulator;
    unsigned fold, worker;
    const OwSparse *training;
    const OwPatients *patients;
    uint32_t count;
    uint32_t *of_gene;  /* OW_NONE for a gene that is no candidate */
    float *frequencies; /* per class */
    uint32_t *sizes;    /* per assay and class */
} Classes;

static void find_classes(Classes *classes)
{
    const OwCandidates *candidates = classes->accumulator->candidates;
    uint32_t count = classes->training->columns;
    g_autofree uint32_t *genes = ow_sequence(count);
    g_autofree uint32_t *keys = g_new(uint32_t, count);
    for (uint32_t gene = 0; gene < count; gene++)
        keys[gene] = (uint32_t)ow_score_key(ow_gene_frequency(classes->patients, gene, 0));
    ow_sort_keys(keys, genes, count);
    for (uint32_t i = 0; i < count; i++) {
        if (keys[i] > 0 && (i == 0 || keys[i] != keys[i - 1]))
            classes->frequencies[classes->count++] = ow_gene_frequency(classes->patients, genes[i], 0);
        classes->of_gene[genes[i]] = keys[i] > 0 ? classes->count - 1 : OW_NONE;
    }
    classes->sizes = g_new0(uint32_t, (size_t)candidates->assays->len * classes->count + 1);
    for (size_t i = 0; i < candidates->assays->len; i++) {
        const OwMembers *assay = ow_assay(candidates, (uint32_t)i);
        for (const uint32_t *gene = assay->nodes; gene < assay->nodes + assay->count; gene++)
            if (classes->of_gene[*gene] != OW_NONE)
                classes->sizes[i * classes->count + classes->of_gene[*gene]]++;
    }
}

/* Sets the number of a row's negatives in each class. Those that the patient's other samples have are of a
 * lower frequency to this sample, and are counted here and now. */
static void size_classes(const Classes *classes, uint32_t row, const OwCounting *counting, uint32_t *sizes)
{
    const OwCandidates *candidates = classes->accumulator->candidates;
    const OwSparse *links = candidates->split->links;
    const OwSparse *siblings = classes->patients->sibling_genes;
    uint32_t sample = classes->accumulator->sample_of[row];
    const uint32_t *place = ow_assay(candidates, candidates->assay_of[sample])->place;
    memcpy(sizes, classes->sizes + (size_t)candidates->assay_of[sample] * classes->count,
           classes->count * sizeof *sizes);
    for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++) {
        uint32_t gene = links->column[entry];
        if (place[gene] != OW_NONE && classes->of_gene[gene] != OW_NONE)
            sizes[classes->of_gene[gene]]--;
    }
    for (uint32_t entry = siblings->start[sample]; entry < siblings->start[sample + 1]; entry++) {
        uint32_t gene = siblings->column[entry];
        if (place[gene] == OW_NONE || ow_sparse_find(links, sample, gene) != OW_NONE)
            continue;
        sizes[classes->of_gene[gene]]--;
        ow_count_equal_negatives(
            counting,
            classes->run->model->from_counts((float)ow_sparse_degree(classes->training, sample),
                                             ow_gene_frequency(classes->patients, gene, 1)),
            1);
    }
}

/* Rows of one group and burden have the same scores, so they enter the pool together. */
static void count_negatives(const Classes *classes)
{
    OwAucAccumulator *accumulator = classes->accumulator;
    g_autofree uint32_t *rows = ow_sequence(accumulator->rows);
    g_autofree uint32_t *burdens = g_new(uint32_t, accumulator->rows + 1);
    for (uint32_t row = 0; row < accumulator->rows; row++)
        burdens[row] = ow_sparse_degree(classes->training, accumulator->sample_of[row]);
    ow_sort_keys(burdens, rows, accumulator->rows);
    uint32_t first = 0;
    while (first < accumulator->rows && burdens[first] == 0)
        first++;

    g_autofree float *scores = g_new(float, classes->count + 1);
    g_autofree uint32_t *sizes = g_new(uint32_t, classes->count + 1);
    g_autofree uint32_t *together = g_new(uint32_t, classes->count + 1);
    for (uint32_t end = first; first < accumulator->rows && !ow_job_cancelled(classes->run->job);
         first = end) {
        for (uint32_t i = 0; i < classes->count; i++) {
            scores[i] = classes->run->model->from_counts((float)burdens[first], classes->frequencies[i]);
            together[i] = 0;
        }
        for (; end < accumulator->rows && burdens[end] == burdens[first] &&
               accumulator->group_of[rows[end]] == accumulator->group_of[rows[first]];
             end++) {
            OwCounting counting =
                ow_accumulator_counting(accumulator, classes->fold, 1, rows[end], classes->worker);
            size_classes(classes, rows[end], &counting, sizes);
            OW_SIMD(ow_count_tied_negatives)(&counting, scores, sizes, classes->count);
            for (uint32_t i = 0; i < classes->count; i++)
                together[i] += sizes[i];
        }
        OwPool *pool =
            ow_accumulator_counting(accumulator, classes->fold, 1, rows[first], classes->worker).pools;
        for (uint32_t i = 0; pool && i < classes->count; i++)
            ow_pool_add_tied(pool, ow_score_key(scores[i]), together[i]);
    }
}

static void count_fold(size_t fold, unsigned worker, void *context)
{
    const Folding *folding = context;
    OwAucAccumulator *accumulator = folding->accumulator;
    const OwSparse *links = accumulator->split->links;
    g_autoptr(OwSparse) training = ow_split_training(accumulator->split, (unsigned)fold);
    g_autoptr(OwScene) scene = ow_scene_with_links(folding->run->scene, OW_TUMORS, training);
    g_autoptr(OwPatients) patients = ow_scene_patients(scene);
    for (uint32_t row = 0; row < accumulator->rows; row++) {
        uint32_t sample = accumulator->sample_of[row];
        for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++)
            if (ow_is_positive(accumulator, entry, (unsigned)fold))
                accumulator->positives[accumulator->place_of[entry]] =
                    folding->run->model->from_counts((float)ow_sparse_degree(training, sample),
                                                     ow_gene_frequency(patients, links->column[entry], 0));
    }
    ow_accumulator_seal(accumulator, (unsigned)fold);
    g_autofree uint32_t *of_gene = g_new(uint32_t, links->columns);
    g_autofree float *frequencies = g_new(float, links->columns);
    Classes classes = {folding->run, accumulator, (unsigned)fold,     worker,
                       training,     patients,    .of_gene = of_gene, .frequencies = frequencies};
    find_classes(&classes);
    count_negatives(&classes);
    g_free(classes.sizes);
}

bool ow_accumulate_by_counts(const OwRun *run, OwAucAccumulator *accumulator, GError **error)
{
    Folding folding = {run, accumulator};
    return ow_parallel_for(accumulator->folds, count_fold, &folding, "cross-validating", run->job, error);
}
