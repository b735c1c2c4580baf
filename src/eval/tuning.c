#include "eval/tuning.h"

#include "base/random.h"

/* Of the training links, unless the protocol says otherwise. */
static const double VALIDATION_SHARE = 0.2;

typedef struct {
    const OwRun *run;
    const OwProtocol *protocol;
    const OwGrid *grid;
    OwMeasure measure;
    uint64_t seed;
    unsigned searches, searches_done;
    uint8_t *fold_of_gene; /* cancers */
    GArray *parts;         /* OwMetrics of each outer fold */
} Nest;

static void clear_nest(Nest *nest)
{
    g_free(nest->fold_of_gene);
    g_array_unref(nest->parts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Nest, clear_nest)

void ow_tuning_clear(OwTuning *tuning)
{
    g_clear_pointer(&tuning->picks, g_array_unref);
}

static OwSplit *validation_split(const Nest *nest, const OwSparse *training, GError **error)
{
    const OwScene *scene = nest->run->scene;
    double share =
        nest->protocol->validation * ow_sparse_entries(scene->links[OW_TUMORS]) / ow_sparse_entries(training);
    OwSplit *split = ow_split_once(training, ow_dataset_attribute(scene->data, OW_SAMPLE, "patient"),
                                   share > 0 ? MIN(share, 1) : VALIDATION_SHARE, nest->seed + 1, error);
    g_prefix_error(error, "inside the training links: ");
    return split;
}

/* It sees nothing but the training links. */
static bool search(Nest *nest, const OwSparse *training, size_t *best, GError **error)
{
    OwTask task = nest->protocol->task;
    g_autoptr(OwSplit) split = task == OW_TUMORS ? validation_split(nest, training, error) : NULL;
    if (task == OW_TUMORS && !split)
        return false;
    g_autoptr(OwScene) scene = ow_scene_with_links(nest->run->scene, task, training);
    OwRun inner = {scene, nest->run->model, nest->run->params, nest->run->job};
    OwProtocol protocol = {.task = task, .split = split, .hold = nest->protocol->hold};
    double done = nest->searches_done++;
    g_autofree OwMetrics *figures = ow_grid_evaluate(nest->grid, &inner, &protocol, done / nest->searches,
                                                     (done + 1) / nest->searches, error);
    *best = 0;
    for (size_t i = 1; figures && i < ow_grid_size(nest->grid); i++)
        if (ow_measure_of(&figures[i], nest->measure) > ow_measure_of(&figures[*best], nest->measure))
            *best = i;
    return figures != NULL;
}

static bool run_fold(Nest *nest, const OwSparse *training, const OwProtocol *held_out, OwTuning *tuning,
                     GError **error)
{
    size_t pick = 0;
    if (!search(nest, training, &pick, error))
        return false;
    g_array_append_val(tuning->picks, pick);
    const OwRun *run = nest->run;
    OwJob quiet = {.parent = run->job};
    OwRun picked = {run->scene, run->model, ow_grid_setting(nest->grid, pick, &run->params), &quiet};
    g_autoptr(OwEvaluation) evaluation = ow_evaluate(&picked, held_out, error);
    if (evaluation)
        g_array_append_val(nest->parts, evaluation->figures);
    return evaluation != NULL;
}

static bool run_tumor_fold(Nest *nest, unsigned fold, OwTuning *tuning, GError **error)
{
    const OwSplit *split = nest->protocol->split;
    uint32_t entries = ow_sparse_entries(split->links);
    g_autofree uint8_t *given = g_new(uint8_t, entries);
    for (uint32_t entry = 0; entry < entries; entry++)
        given[entry] = split->fold_of[entry] == fold ? 0 : OW_NEVER_HELD;
    g_autoptr(OwSplit) alone = ow_split_given(split->links, NULL, 1, given, error);
    g_autoptr(OwSparse) training = ow_split_training(split, fold);
    return alone && run_fold(nest, training, &(OwProtocol){.task = OW_TUMORS, .split = alone}, tuning, error);
}

static bool run_cancer_fold(Nest *nest, unsigned fold, OwTuning *tuning, GError **error)
{
    const OwSparse *links = nest->run->scene->links[OW_CANCERS];
    g_autofree bool *held = g_new(bool, links->columns);
    for (uint32_t gene = 0; gene < links->columns; gene++)
        held[gene] = nest->fold_of_gene[gene] == fold;
    g_autofree bool *keep = g_new(bool, ow_sparse_entries(links));
    for (uint32_t entry = 0; entry < ow_sparse_entries(links); entry++)
        keep[entry] = !held[links->column[entry]];
    g_autoptr(OwSparse) training = ow_sparse_filter(links, keep);
    OwProtocol held_out = {.task = OW_CANCERS, .hold = nest->protocol->hold, .genes = held};
    return run_fold(nest, training, &held_out, tuning, error);
}

static bool deal_genes(Nest *nest, GError **error)
{
    const OwSparse *cancers = ow_scene_links(nest->run->scene, OW_GENE, OW_CANCER);
    g_autofree uint32_t *genes = g_new(uint32_t, cancers->rows);
    uint32_t count = 0;
    for (uint32_t gene = 0; gene < cancers->rows; gene++)
        if (ow_sparse_degree(cancers, gene) > 0)
            genes[count++] = gene;
    if (count < OW_GENE_FOLDS)
        return ow_fail(error, "too few links: tuning needs %d cancer genes for its folds, and there are %u",
                       OW_GENE_FOLDS, count);
    OwRandom random = ow_random_stream(nest->seed, 0);
    ow_random_shuffle(&random, genes, count);
    nest->fold_of_gene = g_new0(uint8_t, cancers->rows);
    for (uint32_t i = 0; i < count; i++)
        nest->fold_of_gene[genes[i]] = i % OW_GENE_FOLDS;
    return true;
}

/* As in an evaluation, each fold of a cohort weighs the same, and so does each case of the cancers. */
static OwMetrics join_parts(const GArray *parts, OwTask task)
{
    OwMetrics all = {0};
    for (unsigned i = 0; i < parts->len; i++)
        all.cases += g_array_index(parts, OwMetrics, i).cases;
    for (unsigned i = 0; i < parts->len; i++) {
        const OwMetrics *part = &g_array_index(parts, OwMetrics, i);
        double weight = task == OW_TUMORS ? 1.0 / parts->len : (double)part->cases / (double)all.cases;
        all.auc += weight * part->auc;
        all.auc_pooled += weight * part->auc_pooled;
        all.ap += weight * part->ap;
        all.top1 += part->top1;
        all.top5 += part->top5;
        all.top10 += part->top10;
    }
    return all;
}

bool ow_tune(const OwRun *run, const OwProtocol *protocol, const OwGrid *grid, OwMeasure measure,
             uint64_t seed, OwTuning *tuning, GError **error)
{
    bool tumors = protocol->task == OW_TUMORS;
    unsigned folds = tumors ? protocol->split->folds : OW_GENE_FOLDS;
    g_auto(Nest) nest = {run,
                         protocol,
                         grid,
                         measure,
                         seed,
                         .searches = folds + (folds > 1),
                         .parts = g_array_new(false, false, sizeof(OwMetrics))};
    tuning->picks = g_array_new(false, false, sizeof(size_t));
    if (!tumors && !deal_genes(&nest, error))
        return false;
    for (unsigned fold = 0; fold < folds; fold++)
        if (!(tumors ? run_tumor_fold : run_cancer_fold)(&nest, fold, tuning, error))
            return false;
    tuning->held_out = join_parts(nest.parts, protocol->task);
    tuning->chosen = g_array_index(tuning->picks, size_t, 0);
    return folds == 1 || search(&nest, run->scene->links[protocol->task], &tuning->chosen, error);
}
