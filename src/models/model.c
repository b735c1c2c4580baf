#include "models/model.h"

#include "base/memory.h"
#include "base/text.h"

static const OwModel *const families[] = {
    ow_heat_models,      ow_trwr_models,       ow_ensemble_models,
    ow_multiplex_models, ow_comparison_models, ow_baseline_models,
};

const OwModel *ow_model_at(unsigned index)
{
    for (size_t family = 0; family < G_N_ELEMENTS(families); family++)
        for (const OwModel *model = families[family]; model->name; model++)
            if (index-- == 0)
                return model;
    return NULL;
}

unsigned ow_model_index(const OwModel *model)
{
    unsigned index = 0;
    while (ow_model_at(index) != model)
        index++;
    g_assert(index < OW_MAX_MODELS);
    return index;
}

unsigned ow_model_count(void)
{
    return ow_model_index(NULL);
}

const OwModel *ow_model_find(const char *name, GError **error)
{
    OwSuggester suggester = {.typed = name};
    for (unsigned i = 0; ow_model_at(i); i++) {
        if (g_ascii_strcasecmp(ow_model_at(i)->name, name) == 0)
            return ow_model_at(i);
        ow_suggester_offer(&suggester, ow_model_at(i)->name);
    }
    ow_suggester_fail(&suggester, "model", "model alone lists them", error);
    return NULL;
}

const OwModel *ow_model_for_task(OwTask task)
{
    return task == OW_TUMORS ? ow_heat_models : ow_trwr_models;
}

OwTask ow_run_task(const OwRun *run, const OwQuery *query)
{
    return query->kind == OW_FROM_CANCER || !run->model->tasks[OW_TUMORS] ? OW_CANCERS : OW_TUMORS;
}

OwCacheKey ow_run_key(const OwRun *run, const char *purpose)
{
    OwCacheKey key = ow_cache_key(purpose);
    ow_key_add_text(&key, run->model->name);
    OW_KEY_ADD(&key, run->params);
    return key;
}

bool ow_task_ready(const OwScene *scene, OwTask task, GError **error)
{
    if (ow_scene_has_task(scene, task))
        return true;
    if (task == OW_TUMORS)
        return ow_fail(error, "no cohort is loaded; load a MAF, or a table with the columns sample and gene");
    return ow_fail(error, "no cancer-gene links are loaded; load a table with the columns cancer and gene");
}

/* Each model lays the networks out anew for the kernel, after merging them if there are several. It keeps the
 * result, so only the first use has to ask. */
static bool networks_fit(const OwScene *scene, GError **error)
{
    OwCacheKey key = ow_cache_key("networks fit");
    void *asked = ow_scene_cache_get(scene, OW_FROM_NETWORKS, key);
    if (!asked) {
        size_t bytes = 0;
        for (unsigned i = 0; i < scene->network_count; i++)
            bytes += ow_sparse_bytes(scene->networks[i]) * MIN(scene->network_count, 2);
        if (!ow_memory_check(bytes, "propagating over the networks", error))
            return false;
        asked = ow_refcounted_new(sizeof(bool), NULL);
        ow_scene_cache_put(scene, OW_FROM_NETWORKS, key, asked, 0);
    }
    ow_unref(asked);
    return true;
}

bool ow_networks_ready(const OwRun *run, GError **error)
{
    if (run->scene->network_count == 0)
        return ow_fail(error,
                       "%s needs a gene network; load one, such as STRING or a table with the columns "
                       "gene1 and gene2, or pick one with use",
                       run->model->name);
    return networks_fit(run->scene, error);
}

void ow_give_gene_scores(const OwScene *scene, const float *values, double scale, size_t query,
                         unsigned worker, OwScoreSink sink, void *context)
{
    const float **layers = g_newa0(const float *, scene->data->layers->len);
    layers[OW_GENE] = values;
    sink(query, &(OwScores){layers, scale}, worker, context);
}

typedef struct {
    const OwRun *run;
    const OwQuery *queries;
    OwGeneScorer scorer;
    const void *data;
    OwScoreSink sink;
    void *context;
    OwLanes *values[OW_MAX_THREADS];
} Scoring;

static void score_one(size_t index, unsigned worker, void *context)
{
    Scoring *scoring = context;
    const OwScene *scene = scoring->run->scene;
    if (!scoring->values[worker])
        scoring->values[worker] = ow_lanes_new(ow_blocks_for(ow_layer(scene->data, OW_GENE)->count));
    float *values = (float *)scoring->values[worker];
    scoring->scorer(scoring->run, &scoring->queries[index], scoring->data, values);
    ow_give_gene_scores(scene, values, 1, index, worker, scoring->sink, scoring->context);
}

bool ow_score_each(const OwRun *run, const OwQuery *queries, size_t count, OwGeneScorer scorer,
                   const void *data, OwScoreSink sink, void *context, GError **error)
{
    Scoring scoring = {run, queries, scorer, data, sink, .context = context};
    bool finished = ow_parallel_for(count, score_one, &scoring, "scoring", run->job, error);
    for (unsigned worker = 0; worker < ow_threads(); worker++)
        g_aligned_free(scoring.values[worker]);
    return finished;
}

void ow_run_note_remark(const OwRun *run)
{
    g_autofree char *remark = run->model->remark ? run->model->remark(run) : NULL;
    if (remark)
        ow_job_note(run->job, "%s", remark);
}

const OwParam *ow_model_param(const OwModel *model, const char *name, GError **error)
{
    const OwParam *found = ow_param_find(model->params, name);
    if (found)
        return found;
    g_autoptr(GString) names = g_string_new(NULL);
    for (const OwParam *param = model->params; param && param->name; param++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", param->name);
    return ow_fail_null(error, "%s has no parameter \"%s\"; it has %s", model->name, name,
                        names->len ? names->str : "none");
}
