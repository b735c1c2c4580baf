/* The baselines propagate nothing, so a model that cannot beat them has learnt nothing from its seeds. */
#include "data/network/project.h"
#include "models/model.h"
#include "models/patients.h"

static float by_links(float link_count, G_GNUC_UNUSED float frequency)
{
    return link_count;
}

static float by_frequency(G_GNUC_UNUSED float link_count, float frequency)
{
    return frequency;
}

static float by_product(float link_count, float frequency)
{
    return link_count * frequency;
}

static void count_patients(const OwRun *run, const OwQuery *query, const void *data, float *values)
{
    const OwPatients *patients = data;
    g_auto(OwQuery) tumor = ow_query_as_tumor(query);
    float link_count = ow_link_count(&tumor);
    for (uint32_t gene = 0; gene < patients->genes->columns; gene++)
        values[gene] = run->model->from_counts(link_count, ow_gene_frequency(patients, gene, 0));
    uint32_t count = 0;
    const uint32_t *siblings = ow_sibling_genes(patients, query, &count);
    for (uint32_t i = 0; i < count; i++)
        values[siblings[i]] =
            run->model->from_counts(link_count, ow_gene_frequency(patients, siblings[i], 1));
}

static void count_cancers(const OwRun *run, const OwQuery *query, const void *data, float *values)
{
    const uint32_t *cancers = data;
    for (uint32_t gene = 0; gene < run->scene->links[OW_CANCERS]->columns; gene++)
        values[gene] = (float)cancers[gene];
    if (query->hold)
        values[query->held_gene] = query->hold == OW_HOLD_GENE ? 0 : values[query->held_gene] - 1;
}

static bool score_from_counts(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                              void *context, GError **error)
{
    if (count > 0 && queries->kind == OW_FROM_CANCER) {
        g_autofree uint32_t *cancers = ow_sparse_column_counts(run->scene->links[OW_CANCERS]);
        return ow_score_each(run, queries, count, count_cancers, cancers, sink, context, error);
    }
    g_autoptr(OwPatients) patients = ow_scene_patients(run->scene);
    return ow_score_each(run, queries, count, count_patients, patients, sink, context, error);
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
     .from_counts = by_links},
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
     .from_counts = by_frequency},
    {.name = "product",
     .summary = "baseline: burden times frequency",
     .tasks = {[OW_TUMORS] = true},
     .takes = OW_FROM_TUMORS,
     .baseline = true,
     .score = score_from_counts,
     .from_counts = by_product},
    {0},
};
