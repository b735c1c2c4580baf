#include "eval/tuning.h"

#include <string.h>

#include "base/random.h"
#include "eval/leave_one_out.h"

/* Of the training links, unless the protocol says otherwise. */
static const double VALIDATION_SHARE = 0.2;

typedef struct {
    const OwRun *run;
    const OwProtocol *protocol;
    const OwGrid *grid;
    OwMeasure measure;
    uint64_t seed;
    double work, done; /* in evaluations of one setting on one fold */
    uint8_t *fold_of;  /* per gene for cancers, or per seed */
    GArray *parts;     /* tumors: the OwMetrics of each outer fold, before and under its pick */
    GArray *cases;     /* otherwise: the OwCase of all outer folds */
} Nest;

static OwJob *next_part(Nest *nest, OwJobPart *part, double size)
{
    nest->done += size;
    return ow_job_part(part, nest->run->job, "tuning", nest->done - size, size, nest->work);
}

static OwSplit *validation_split(const Nest *nest, const OwSparse *training, GError **error)
{
    const OwScene *scene = nest->run->scene;
    double share =
        nest->protocol->validation * ow_sparse_entries(scene->links[OW_TUMORS]) / ow_sparse_entries(training);
    OwSplit *split = ow_split_once(training, scene->data->cohort->patient_of,
                                   share > 0 ? MIN(share, 1) : VALIDATION_SHARE, nest->seed + 1, error);
    g_prefix_error(error, "inside the training links: ");
    return split;
}

/* It sees nothing but the training scene and seeds. */
static bool search(Nest *nest, const OwScene *scene, const OwQuery *seeds, size_t *best, GError **error)
{
    bool tumors = ow_has_folds(nest->protocol);
    g_autoptr(OwSplit) split = tumors ? validation_split(nest, scene->links[OW_TUMORS], error) : NULL;
    if (tumors && !split)
        return false;
    OwJobPart part;
    OwRun inner = {scene, nest->run->model, nest->run->params,
                   next_part(nest, &part, (double)ow_grid_size(nest->grid))};
    OwProtocol protocol = *nest->protocol;
    protocol.split = split;
    protocol.seeds = *seeds;
    protocol.auc_only = nest->measure == OW_AUC;
    g_autofree OwMetrics *metrics = ow_grid_evaluate(nest->grid, &inner, &protocol, error);
    *best = 0;
    for (size_t i = 1; metrics && i < ow_grid_size(nest->grid); i++)
        if (ow_measure_of(&metrics[i], nest->measure) > ow_measure_of(&metrics[*best], nest->measure))
            *best = i;
    return metrics != NULL;
}

/* Sets `picked` to the parameters that the training data favour. */
static bool pick_for_fold(Nest *nest, const OwScene *training, const OwQuery *seeds, OwTuning *tuning,
                          OwParams *picked, GError **error)
{
    size_t pick = 0;
    if (!search(nest, training, seeds, &pick, error))
        return false;
    tuning->picks[tuning->folds++] = pick;
    *picked = ow_grid_setting(nest->grid, pick, &nest->run->params);
    return true;
}

static bool run_tumor_fold(Nest *nest, unsigned fold, OwTuning *tuning, GError **error)
{
    const OwSplit *split = nest->protocol->split;
    uint32_t entries = ow_sparse_entries(split->links);
    g_autofree uint8_t *given = g_new(uint8_t, entries);
    for (uint32_t entry = 0; entry < entries; entry++)
        given[entry] = split->fold_of[entry] == fold ? 0 : OW_NEVER_HELD;
    g_autoptr(OwSplit) alone = ow_split_given(split->links, NULL, 1, given, error);
    g_autoptr(OwSparse) links = ow_split_training(split, fold);
    g_autoptr(OwScene) training = ow_scene_with_links(nest->run->scene, OW_TUMORS, links);
    OwParams settings[2] = {nest->run->params};
    if (!alone || !pick_for_fold(nest, training, &nest->protocol->seeds, tuning, &settings[1], error))
        return false;
    OwJobPart part;
    OwRun outer = *nest->run;
    outer.job = next_part(nest, &part, 2);
    OwMetrics metrics[2];
    OwProtocol held_out = *nest->protocol;
    held_out.split = alone;
    if (!ow_evaluate_settings(&outer, settings, 2, &held_out, metrics, error))
        return false;
    g_array_append_vals(nest->parts, metrics, 2);
    return true;
}

/* Holds out a fold of the cancer genes or of the seeds. Either way, those genes lose their cancer links. */
static bool run_gene_fold(Nest *nest, unsigned fold, OwTuning *tuning, GError **error)
{
    const OwProtocol *protocol = nest->protocol;
    const OwQuery *all = &protocol->seeds;
    const OwSparse *links = nest->run->scene->links[OW_CANCERS];
    uint32_t count = ow_holds_seeds(protocol) ? all->seed_count : links->columns;
    g_autofree bool *held = g_new0(bool, count + 1);
    g_autofree bool *lost = g_new0(bool, ow_layer(nest->run->scene->data, OW_GENE)->count + 1);
    for (uint32_t i = 0; i < count; i++) {
        OwSeed gene = ow_holds_seeds(protocol) ? all->seeds[i] : (OwSeed){OW_GENE, i, 1};
        held[i] = nest->fold_of[i] == fold;
        if (gene.layer == OW_GENE)
            lost[gene.node] = held[i];
    }
    g_autofree bool *keep = g_new(bool, ow_sparse_entries(links) + 1);
    for (uint32_t entry = 0; entry < ow_sparse_entries(links); entry++)
        keep[entry] = !lost[links->column[entry]];
    g_autoptr(OwSparse) kept = ow_sparse_filter(links, keep);
    g_autoptr(OwScene) training = ow_scene_with_links(nest->run->scene, OW_CANCERS, kept);
    g_auto(OwQuery) seeds = ow_query_without_seeds(all, held);
    OwProtocol held_out = *protocol;
    held_out.only = held;
    OwRun outer = *nest->run;
    if (!pick_for_fold(nest, training, &seeds, tuning, &outer.params, error))
        return false;
    OwJobPart part;
    outer.job = next_part(nest, &part, 2);
    g_autoptr(OwEvaluation) evaluation = ow_evaluate(&outer, &held_out, error);
    if (evaluation)
        g_array_append_vals(nest->cases, evaluation->cases->data, evaluation->cases->len);
    return evaluation != NULL;
}

static GArray *cancer_genes(const OwScene *scene)
{
    const OwSparse *cancers = ow_scene_links(scene, OW_GENE, OW_CANCER);
    GArray *genes = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t gene = 0; gene < cancers->rows; gene++)
        if (ow_sparse_degree(cancers, gene) > 0)
            g_array_append_val(genes, gene);
    return genes;
}

/* Each gene's outer fold, or each seed's. */
static uint8_t *deal_genes(const OwScene *scene, const OwProtocol *protocol, uint64_t seed, GError **error)
{
    bool seeds = ow_holds_seeds(protocol);
    g_autoptr(GArray) list =
        seeds ? ow_heaviest_seeds(&protocol->seeds, OW_MOST_HELD_SEEDS) : cancer_genes(scene);
    if (list->len < OW_GENE_FOLDS)
        return ow_fail_null(error, "too few %s: tuning needs %d %s for its folds, and there are %u",
                            seeds ? "seeds" : "links", OW_GENE_FOLDS, seeds ? "seeds" : "cancer genes",
                            list->len);
    uint32_t *genes = (uint32_t *)list->data;
    OwRandom random = ow_random_stream(seed, 0);
    ow_random_shuffle(&random, genes, list->len);
    size_t count = seeds ? protocol->seeds.seed_count : ow_layer(scene->data, OW_GENE)->count;
    uint8_t *fold_of = memset(g_malloc(count), OW_NEVER_HELD, count);
    for (uint32_t i = 0; i < list->len; i++)
        fold_of[genes[i]] = i % OW_GENE_FOLDS;
    return fold_of;
}

bool ow_tune(const OwRun *run, const OwProtocol *protocol, const OwGrid *grid, OwMeasure measure,
             uint64_t seed, OwTuning *tuning, GError **error)
{
    bool tumors = ow_has_folds(protocol);
    unsigned folds = tumors ? protocol->split->folds : OW_GENE_FOLDS;
    double work = (folds + (folds > 1)) * (double)ow_grid_size(grid) + 2.0 * folds;
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(OwMetrics));
    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(OwCase));
    g_autofree uint8_t *fold_of = tumors ? NULL : deal_genes(run->scene, protocol, seed, error);
    Nest nest = {run, protocol, grid, measure, seed, work, 0, fold_of, parts, cases};
    if (!tumors && !fold_of)
        return false;
    for (unsigned fold = 0; fold < folds; fold++)
        if (!(tumors ? run_tumor_fold : run_gene_fold)(&nest, fold, tuning, error))
            return false;
    if (tumors) {
        tuning->before = ow_mean_of_folds((const OwMetrics *)parts->data, folds, 2);
        tuning->held_out = ow_mean_of_folds((const OwMetrics *)parts->data + 1, folds, 2);
    } else {
        OwRun before = {run->scene, run->model, run->params, &(OwJob){.parent = run->job}};
        if (!ow_evaluate_settings(&before, &run->params, 1, protocol, &tuning->before, error))
            return false;
        tuning->held_out = ow_case_metrics((const OwCase *)cases->data, cases->len);
    }
    tuning->chosen = tuning->picks[0];
    return folds == 1 || search(&nest, run->scene, &protocol->seeds, &tuning->chosen, error);
}
