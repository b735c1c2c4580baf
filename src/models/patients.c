#include "models/patients.h"

static void clear_patients(void *data)
{
    OwPatients *patients = data;
    ow_unref(patients->genes);
    g_free(patients->carriers);
    g_free(patients->coverage);
    ow_unref(patients->sibling_genes);
}

float *ow_group_coverage(const OwGroup *group)
{
    g_autoptr(OwGroup) tested = ow_group_assayed_for(group, OW_ANY_KIND);
    g_autofree uint32_t *assayed = ow_group_assayed_counts(tested, OW_ANY_KIND);
    float *coverage = g_new(float, group->cohort->gene_count + 1);
    for (uint32_t gene = 0; gene < group->cohort->gene_count; gene++)
        coverage[gene] = (float)MAX(assayed[gene], 1) / (float)MAX(tested->patient_count, 1);
    return coverage;
}

static OwSparse *find_sibling_genes(const OwPatients *patients, const OwSparse *links)
{
    const OwSparse *pooled = patients->genes;
    size_t count = 0;
    for (uint32_t sample = 0; sample < links->rows; sample++)
        count += ow_sparse_degree(pooled, patients->of_sample[sample]) - ow_sparse_degree(links, sample);
    OwSparse *genes = ow_sparse_new(links->rows, links->columns, count, false);
    for (uint32_t sample = 0, next = 0; sample < links->rows; genes->start[++sample] = next) {
        uint32_t patient = patients->of_sample[sample];
        if (ow_sparse_degree(pooled, patient) == ow_sparse_degree(links, sample))
            continue;
        for (uint32_t entry = pooled->start[patient]; entry < pooled->start[patient + 1]; entry++)
            if (ow_sparse_find(links, sample, pooled->column[entry]) == OW_NONE)
                genes->column[next++] = pooled->column[entry];
    }
    return genes;
}

OwPatients *ow_scene_patients(const OwScene *scene)
{
    OwCacheKey key = ow_cache_key("patients");
    OwPatients *patients = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (patients)
        return patients;
    const OwCohort *cohort = scene->data->cohort;
    g_autoptr(OwGroup) all = ow_group_everyone(cohort);
    patients = ow_refcounted_new(sizeof(OwPatients), clear_patients);
    patients->of_sample = cohort->patient_of;
    patients->genes = ow_group_pool_links(all, scene->links[OW_TUMORS]);
    patients->carriers = ow_sparse_column_counts(patients->genes);
    patients->coverage = ow_group_coverage(all);
    patients->sibling_genes = find_sibling_genes(patients, scene->links[OW_TUMORS]);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, patients,
                       ow_sparse_bytes(patients->genes) + ow_sparse_bytes(patients->sibling_genes));
    return patients;
}

/* A sample surely has its genes, whatever they weigh as seeds. A site's shares are chances already. */
OwQuery ow_query_as_tumor(const OwQuery *query)
{
    OwQuery tumor = ow_query_copy(query);
    float largest = query->kind == OW_FROM_SITE ? 1 : FLT_MIN;
    for (uint32_t i = 0; i < query->seed_count; i++)
        largest = MAX(largest, query->seeds[i].weight);
    for (uint32_t i = 0; i < query->seed_count; i++)
        tumor.seeds[i].weight = query->kind == OW_FROM_SAMPLE ? 1 : query->seeds[i].weight / largest;
    return tumor;
}

const uint32_t *ow_sibling_genes(const OwPatients *patients, const OwQuery *query, uint32_t *count)
{
    *count = 0;
    if (query->kind != OW_FROM_SAMPLE)
        return NULL;
    *count = ow_sparse_degree(patients->sibling_genes, query->subject);
    return patients->sibling_genes->column + patients->sibling_genes->start[query->subject];
}
