/* The baselines propagate nothing, so a model that cannot beat them has learnt nothing from its seeds. */
#include "data/network/project.h"
#include "models/model.h"
#include "models/patients.h"

typedef struct {
    const OwRun *run;
    const OwQuery *queries;
    OwScoreSink sink;
    void *context;
    const OwPatients *patients;
    const uint32_t *cancers; /* per gene */
} Counting;

static float burden_of(float burden, G_GNUC_UNUSED float frequency)
{
    return burden;
}

static float frequency_of(G_GNUC_UNUSED float burden, float frequency)
{
    return frequency;
}

static float product_of(float burden, float frequency)
{
    return burden * frequency;
}

static void score_counts(size_t index, unsigned worker, void *context)
{
    const Counting *counting = context;
    const OwRun *run = counting->run;
    const OwQuery *query = &counting->queries[index];
    uint32_t genes = ow_layer(run->scene->data, OW_GENE)->count;
    g_autofree float *values = g_new(float, genes);
    bool of_tumors = ow_run_task(run, query) == OW_TUMORS;
    float burden = (float)query->seed_count;
    for (uint32_t gene = 0; gene < genes; gene++)
        values[gene] =
            run->model->from_counts(burden, of_tumors ? ow_gene_frequency(counting->patients, gene, 0)
                                                      : (float)counting->cancers[gene]);
    uint32_t count = 0;
    const uint32_t *siblings = ow_sibling_genes(counting->patients, query, &count);
    for (uint32_t i = 0; i < count; i++)
        values[siblings[i]] =
            run->model->from_counts(burden, ow_gene_frequency(counting->patients, siblings[i], 1));
    if (query->hold)
        values[query->held_gene] =
            query->hold == OW_HOLD_GENE ? 0 : (float)counting->cancers[query->held_gene] - 1;
    ow_give_gene_scores(run->scene, values, 1, index, worker, counting->sink, counting->context);
}

static bool score_from_counts(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                              void *context, GError **error)
{
    g_autoptr(OwPatients) patients = ow_scene_patients(run->scene);
    g_autofree uint32_t *cancers = ow_sparse_column_counts(run->scene->links[OW_CANCERS]);
    Counting counting = {run, queries, sink, context, patients, cancers};
    return ow_parallel_for(count, score_counts, &counting, NULL, run->job, error);
}

static bool score_degree(const OwRun *run, G_GNUC_UNUSED const OwQuery *queries, size_t count,
                         OwScoreSink sink, void *context, GError **error)
{
    const OwDataset *data = run->scene->data;
    g_autoptr(GPtrArray) layers = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(layers, (int)data->layers->len);
    for (unsigned layer = 0; layer < (ow_dataset_project(data) ? layers->len : OW_GENE + 1); layer++) {
        const OwSparse *network = ow_scene_links(run->scene, layer, layer);
        float *values = layers->pdata[layer] = g_new0(float, ow_layer(data, layer)->count + 1);
        for (uint32_t node = 0; network && node < network->rows; node++)
            values[node] = (float)ow_sparse_degree(network, node);
    }
    for (size_t query = 0; query < count; query++)
        sink(query, &(OwScores){(const float *const *)layers->pdata, 1}, 0, context);
    return ow_job_check(run->job, error);
}

const OwModel ow_baseline_models[] = {
    {.name = "burden",
     .summary = "baseline: the sample's number of links",
     .tasks = {[OW_TUMORS] = true},
     .takes = OW_FROM_TUMORS,
     .baseline = true,
     .score = score_from_counts,
     .from_counts = burden_of},
    {.name = "degree",
     .summary = "baseline: the gene's number of neighbours",
     .tasks = {[OW_CANCERS] = true},
     .takes = OW_FROM_CANCER,
     .baseline = true,
     .ignores_seeds = true,
     .score = score_degree},
    {.name = "frequency",
     .summary = "baseline: the gene's number of patients, or of cancers",
     .tasks = {[OW_TUMORS] = true, [OW_CANCERS] = true},
     .takes = OW_FROM_TUMORS | OW_FROM_CANCER,
     .baseline = true,
     .score = score_from_counts,
     .from_counts = frequency_of},
    {.name = "product",
     .summary = "baseline: burden times frequency",
     .tasks = {[OW_TUMORS] = true},
     .takes = OW_FROM_TUMORS,
     .baseline = true,
     .score = score_from_counts,
     .from_counts = product_of},
    {0},
};
