#include "eval/evaluation.h"

#include <string.h>

#include "base/memory.h"
#include "eval/fold_scoring.h"
#include "eval/leave_one_out.h"
#include "models/baselines.h"

/* An estimate takes one fold of as many samples as cost about this many edge visits per step. */
enum { ESTIMATE_WORK = 200000000, LEAST_ESTIMATE_SAMPLES = 2 * OW_LANES, MOST_ESTIMATE_SAMPLES = 512 };

/* About what each thread's counts take. */
enum { BYTES_PER_LINK = 64 };

OwEvaluation *ow_evaluation_ref(const OwEvaluation *evaluation)
{
    return g_atomic_rc_box_acquire((OwEvaluation *)evaluation);
}

static void clear_evaluation(void *data)
{
    OwEvaluation *evaluation = data;
    g_array_unref(evaluation->folds);
    g_array_unref(evaluation->groups);
    g_array_unref(evaluation->cases);
}

void ow_evaluation_unref(OwEvaluation *evaluation)
{
    g_atomic_rc_box_release_full(evaluation, clear_evaluation);
}

OwMetrics ow_mean_of_folds(const OwMetrics *metrics, size_t count, size_t stride)
{
    OwMetrics mean = {0};
    size_t measured = 0;
    for (size_t i = 0; i < count; i++)
        measured += metrics[i * stride].cases > 0;
    for (size_t i = 0; measured > 0 && i < count; i++) {
        const OwMetrics *one = &metrics[i * stride];
        mean.auc += one->auc / (double)measured;
        mean.auc_pooled += one->auc_pooled / (double)measured;
        mean.ap += one->ap / (double)measured;
        mean.cases += one->cases;
    }
    return mean;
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

static bool fill_accumulator(const OwRun *run, OwAucAccumulator *accumulator, GError **error)
{
    if (run->model->from_counts)
        return ow_accumulate_by_counts(run, accumulator, error);
    if (run->model->diffusion && ow_by_genes_is_less_work(run, accumulator))
        return ow_accumulate_by_genes(run, accumulator, error);
    return ow_accumulate_by_samples(run, accumulator, error);
}

static bool cross_validate(const OwRun *run, const OwProtocol *protocol, OwEvaluation *result, GError **error)
{
    const OwSplit *split = protocol->split;
    const OwGrouping *groups = protocol->estimate ? NULL : protocol->groups;
    g_auto(OwCandidates) candidates = ow_candidates_of(split, run->scene->data->cohort);
    uint32_t genes = ow_assay(&candidates, 0)->count;
    if ((uint64_t)split->links->rows * genes > UINT32_MAX)
        return ow_fail(error,
                       "%u samples times %u genes is past the limit of 4.29 billion pairs for an evaluation",
                       split->links->rows, genes);
    size_t links = ow_sparse_entries(split->links);
    if (!ow_memory_check(links * BYTES_PER_LINK * ow_threads(), "the evaluation", error))
        return false;
    g_autoptr(OwAucAccumulator) accumulator = NULL;
    if (protocol->estimate)
        accumulator = accumulator_for_estimate(run->scene, &candidates);
    else if (groups)
        accumulator = ow_accumulator_new(&candidates, split->folds, groups->of_sample, groups->count);
    else
        accumulator = ow_accumulator_new(&candidates, split->folds, NULL, 1);
    if (!fill_accumulator(run, accumulator, error))
        return false;
    g_autofree OwMetrics *metrics = g_new0(OwMetrics, (size_t)accumulator->folds * accumulator->groups + 1);
    ow_accumulator_finish(accumulator, metrics, &result->curves);
    result->metrics = ow_mean_of_folds(metrics, (size_t)accumulator->folds * accumulator->groups, 1);
    if (!groups)
        g_array_append_vals(result->folds, metrics, accumulator->folds);
    for (uint32_t group = 0; groups && group < groups->count; group++) {
        OwMetrics mean = ow_mean_of_folds(metrics + group, accumulator->folds, accumulator->groups);
        g_array_append_val(result->groups, mean);
    }
    for (uint32_t row = 0; row < accumulator->rows; row++) {
        const uint32_t *start = split->links->start + accumulator->sample_of[row];
        for (uint32_t entry = start[0]; entry < start[1]; entry++)
            result->unjudged += split->fold_of[entry] < accumulator->folds;
    }
    result->unjudged -= result->metrics.cases;
    return result->metrics.cases > 0 ||
           ow_fail(error,
                   "nothing to measure: no sample has both a held-out gene and an assayed gene that it "
                   "lacks, among the genes that other tumors have; load a larger cohort");
}

char *ow_protocol_digest(const OwProtocol *protocol, const OwScene *scene)
{
    g_autoptr(GChecksum) selection = g_checksum_new(G_CHECKSUM_MD5);
    const OwSparse *links = scene->links[protocol->task];
    if (protocol->groups)
        g_checksum_update(selection, (const guchar *)protocol->groups->of_sample,
                          (gssize)(links->rows * sizeof(uint32_t)));
    if (protocol->only)
        g_checksum_update(selection, (const guchar *)protocol->only,
                          ow_holds_seeds(protocol) ? protocol->seeds.seed_count : links->columns);
    g_autofree char *seeds = ow_queries_digest(&protocol->seeds, 1);
    return g_strdup_printf("%d %s %s %s %d %d %s", protocol->task,
                           ow_has_folds(protocol) ? protocol->split->digest : "", seeds,
                           protocol->seeds.group ? protocol->seeds.group : "", protocol->hold,
                           protocol->estimate, g_checksum_get_string(selection));
}

bool ow_protocol_suits(const OwProtocol *protocol, const OwModel *model, GError **error)
{
    const OwQuery *query = &protocol->seeds;
    if (!ow_holds_seeds(protocol))
        return model->tasks[protocol->task] ||
               ow_fail(error, "%s is no model for %s", model->name, ow_task_name(protocol->task));
    if (model == ow_degree_model())
        return true;
    bool takes = model->takes & query->kind;
    for (uint32_t i = 0; model != ow_multiplex_models && i < query->seed_count; i++)
        takes = takes && query->seeds[i].layer == OW_GENE;
    return takes || ow_fail(error, "%s cannot start from these seeds; pick another model", model->name);
}

OwEvaluation *ow_evaluate(const OwRun *run, const OwProtocol *protocol, GError **error)
{
    if (!ow_protocol_suits(protocol, run->model, error) ||
        (!ow_holds_seeds(protocol) && !ow_task_ready(run->scene, protocol->task, error)))
        return NULL;
    g_autofree char *digest = ow_protocol_digest(protocol, run->scene);
    g_autofree char *key = ow_run_key(run, "evaluation", digest);
    g_autoptr(OwEvaluation) result = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (result)
        return g_steal_pointer(&result);

    int64_t began = g_get_monotonic_time();
    result = g_atomic_rc_box_new0(OwEvaluation);
    result->task = protocol->task;
    result->folds = g_array_new(false, false, sizeof(OwMetrics));
    result->groups = g_array_new(false, false, sizeof(OwMetrics));
    result->cases = g_array_new(false, false, sizeof(OwCase));
    if (!(ow_has_folds(protocol) ? cross_validate : ow_leave_one_out)(run, protocol, result, error))
        return NULL;
    result->seconds = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
    ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, result, (GDestroyNotify)ow_evaluation_unref,
                       sizeof *result + result->cases->len * sizeof(OwCase));
    return g_steal_pointer(&result);
}
