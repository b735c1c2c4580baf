#include "eval/evaluation.h"

#include <string.h>

#include "base/memory.h"
#include "eval/fold_scoring.h"
#include "eval/leave_one_out.h"
#include "models/linear.h"

/* An estimate takes one fold of as many samples as cost about this many edge visits per step. */
enum { ESTIMATE_WORK = 200000000, LEAST_ESTIMATE_SAMPLES = 2 * OW_LANES, MOST_ESTIMATE_SAMPLES = 512 };

/* More would need more memory than they save time; the more so if scores must be held for pooling. */
enum { SETTINGS_AT_ONCE = 16, POOLED_SETTINGS_AT_ONCE = 4 };
/* About what each thread's counts take. */
enum { BYTES_PER_LINK = 64 };

static void clear_evaluation(void *data)
{
    OwEvaluation *evaluation = data;
    g_array_unref(evaluation->folds);
    g_array_unref(evaluation->groups);
    g_array_unref(evaluation->cases);
}

static OwEvaluation *evaluation_new(void)
{
    OwEvaluation *evaluation = ow_refcounted_new(sizeof(OwEvaluation), clear_evaluation);
    evaluation->folds = g_array_new(false, false, sizeof(OwMetrics));
    evaluation->groups = g_array_new(false, false, sizeof(OwMetrics));
    evaluation->cases = g_array_new(false, false, sizeof(OwCase));
    return evaluation;
}

static OwAucAccumulator *accumulator_for_estimate(const OwScene *scene, const OwCandidates *candidates)
{
    const OwSplit *split = candidates->split;
    const OwSparse *links = split->links;
    uint32_t wanted = ESTIMATE_WORK / (ow_sparse_entries(ow_scene_merged(scene)) + 16 * links->columns);
    uint32_t stride = MAX(1, links->rows / CLAMP(wanted, LEAST_ESTIMATE_SAMPLES, MOST_ESTIMATE_SAMPLES));
    g_autofree uint32_t *chosen = g_new(uint32_t, links->rows);
    for (uint32_t sample = 0, seen = 0; sample < links->rows; sample++) {
        bool has_case = memchr(split->fold_of + links->start[sample], 0, ow_sparse_degree(links, sample));
        seen += sample % stride == 0;
        chosen[sample] = has_case && seen > 0 ? 0 : OW_NONE;
        seen -= has_case && seen > 0;
    }
    return ow_accumulator_new(candidates, 1, chosen, 1);
}

/* Whether diffusing each candidate is less work than diffusing so many samples. */
static bool goes_by_genes(const OwRun *run, size_t samples)
{
    if (!run->model->diffusion)
        return false;
    g_autoptr(OwPackedNetwork) network = ow_scene_packed(run->scene);
    return MIN(ow_scene_candidates(run->scene)->count, network->matrix->rows) < samples;
}

static bool accumulate(const OwRun *run, const OwProtocol *protocol, const OwParams *settings,
                       const GPtrArray *accumulators, GError **error)
{
    OwAucAccumulator *first = accumulators->pdata[0];
    if (run->model->from_counts)
        return ow_accumulate_by_counts(run, first, error);
    if (accumulators->len == 1 && goes_by_genes(run, (size_t)first->rows * first->folds))
        return ow_accumulate_by_genes(run, protocol, first, error);
    return ow_accumulate_by_samples(run, protocol, settings, (OwAucAccumulator *const *)accumulators->pdata,
                                    accumulators->len, error);
}

static bool check_size(const OwCandidates *candidates, size_t accumulators, GError **error)
{
    const OwSparse *links = candidates->split->links;
    uint32_t genes = ow_assay(candidates, 0)->count;
    if ((uint64_t)links->rows * genes > UINT32_MAX)
        return ow_fail(error,
                       "%u samples times %u genes is past the limit of 4.29 billion pairs for an evaluation",
                       links->rows, genes);
    size_t held = 0;
    for (uint32_t entry = 0; entry < ow_sparse_entries(links); entry++)
        held += candidates->split->fold_of[entry] != OW_NEVER_HELD;
    return ow_memory_check(accumulators * held * BYTES_PER_LINK * ow_threads(), "the evaluation", error);
}

static OwAucAccumulator *accumulator_for(const OwScene *scene, const OwProtocol *protocol,
                                         const OwCandidates *candidates)
{
    if (protocol->estimate)
        return accumulator_for_estimate(scene, candidates);
    const OwGrouping *groups = protocol->groups;
    OwAucAccumulator *accumulator = ow_accumulator_new(
        candidates, protocol->split->folds, groups ? groups->of_sample : NULL, groups ? groups->count : 1);
    accumulator->pools = !protocol->auc_only;
    return accumulator;
}

static void summarise(OwAucAccumulator *accumulator, const OwProtocol *protocol, OwEvaluation *result)
{
    const OwGrouping *groups = protocol->estimate ? NULL : protocol->groups;
    g_autofree OwMetrics *metrics = g_new0(OwMetrics, (size_t)accumulator->folds * accumulator->groups + 1);
    ow_accumulator_finish(accumulator, metrics, &result->curves);
    result->metrics = ow_mean_of_folds(metrics, (size_t)accumulator->folds * accumulator->groups, 1);
    result->unjudged = accumulator->held - result->metrics.cases;
    if (!groups)
        g_array_append_vals(result->folds, metrics, accumulator->folds);
    for (uint32_t group = 0; groups && group < groups->count; group++) {
        OwMetrics mean = ow_mean_of_folds(metrics + group, accumulator->folds, accumulator->groups);
        g_array_append_val(result->groups, mean);
    }
}

/* A single setting is the run's own. Several need a diffusion, whose work they share. */
static bool cross_validate(const OwRun *run, const OwProtocol *protocol, const OwParams *settings,
                           OwEvaluation *const *results, size_t count, GError **error)
{
    g_auto(OwCandidates) candidates = ow_candidates_of(protocol->split, run->scene->data->cohort);
    if (!check_size(&candidates, count, error))
        return false;
    g_autoptr(GPtrArray) accumulators = g_ptr_array_new_with_free_func((GDestroyNotify)ow_accumulator_free);
    while (accumulators->len < count)
        g_ptr_array_add(accumulators, accumulator_for(run->scene, protocol, &candidates));
    if (!accumulate(run, protocol, settings, accumulators, error))
        return false;
    for (size_t i = 0; i < count; i++)
        summarise(accumulators->pdata[i], protocol, results[i]);
    return results[0]->metrics.cases > 0 ||
           ow_fail(error,
                   "nothing to measure: no sample has both a held-out gene and an assayed gene that it "
                   "lacks, among the genes that other tumors have; load a larger cohort");
}

OwEvaluation *ow_evaluate(const OwRun *run, const OwProtocol *protocol, GError **error)
{
    if (!ow_protocol_suits(protocol, run->model, error) ||
        (!ow_holds_seeds(protocol) && !ow_task_ready(run->scene, protocol->task, error)))
        return NULL;
    OwCacheKey key = ow_run_key(run, "evaluation");
    ow_key_add_protocol(&key, protocol, run->scene);
    g_autoptr(OwEvaluation) result = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (result)
        return g_steal_pointer(&result);

    int64_t began = g_get_monotonic_time();
    result = evaluation_new();
    if (ow_has_folds(protocol) ? !cross_validate(run, protocol, &run->params, &result, 1, error)
                               : !ow_leave_one_out(run, protocol, result, error))
        return NULL;
    result->seconds = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
    ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, result,
                       sizeof *result + result->cases->len * sizeof(OwCase));
    return g_steal_pointer(&result);
}

size_t ow_settings_at_once(const OwRun *run, const OwProtocol *protocol)
{
    if (!ow_has_folds(protocol) || !run->model->diffusion ||
        goes_by_genes(run, (size_t)protocol->split->links->rows * protocol->split->folds))
        return 1;
    return protocol->auc_only ? SETTINGS_AT_ONCE : POOLED_SETTINGS_AT_ONCE;
}

static bool evaluate_together(const OwRun *run, const OwParams *settings, size_t count,
                              const OwProtocol *protocol, OwMetrics *metrics, GError **error)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(ow_unref);
    while (results->len < count)
        g_ptr_array_add(results, evaluation_new());
    if (!cross_validate(run, protocol, settings, (OwEvaluation *const *)results->pdata, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        metrics[i] = ((const OwEvaluation *)results->pdata[i])->metrics;
    return true;
}

bool ow_evaluate_settings(const OwRun *run, const OwParams *settings, size_t count,
                          const OwProtocol *protocol, OwMetrics *metrics, GError **error)
{
    if (count > 1 && ow_settings_at_once(run, protocol) > 1)
        return evaluate_together(run, settings, count, protocol, metrics, error);
    for (size_t i = 0; i < count; i++) {
        OwJobPart part;
        OwRun trial = {run->scene, run->model, settings[i],
                       ow_job_part(&part, run->job, "evaluating", (double)i, 1, (double)count)};
        g_autoptr(OwEvaluation) result = ow_evaluate(&trial, protocol, error);
        if (!result)
            return false;
        metrics[i] = result->metrics;
    }
    return true;
}
