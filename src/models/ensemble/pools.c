#include "models/ensemble/pools.h"

#include "base/memory.h"
#include "data/cohort/grouping.h"

/* About what a pool takes for each gene, here and in a fit. */
enum { BYTES_PER_GENE = 16 };

static void clear_pools(void *data)
{
    OwPools *pools = data;
    for (OwPatientPool *pool = pools->pool; pool < pools->pool + pools->count; pool++) {
        g_array_unref(pool->patients);
        g_free(pool->carriers);
        g_free(pool->coverage);
        ow_partners_clear(&pool->partners);
    }
    g_free(pools->pool);
    ow_unref(pools->patients);
    g_free(pools->of_patient);
    g_free(pools->of_site);
    g_free(pools->log_link_sums);
    ow_features_clear(&pools->lengths);
}

static GArray *list_patients(const OwSparse *links, const uint32_t *site_of, uint32_t site)
{
    GArray *patients = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t patient = 0; patient < links->rows; patient++)
        if (ow_sparse_degree(links, patient) > 0 && (!site_of || site_of[patient] == site))
            g_array_append_val(patients, patient);
    return patients;
}

/* A patient's site is that of the first sample that has one. */
static void find_members(OwPools *pools, const OwDataset *data)
{
    const OwSparse *links = pools->patients->genes;
    g_autoptr(OwGrouping) sites = ow_grouping_new(data, "site", NULL);
    uint32_t site_count = sites ? sites->count : 0;
    pools->pool = g_new0(OwPatientPool, site_count + 1);
    pools->of_patient = g_new0(uint32_t, links->rows + 1);
    pools->of_site = g_new0(uint32_t, site_count + 1);
    const GArray *all = pools->pool[pools->count++].patients = list_patients(links, NULL, 0);
    g_autofree uint32_t *site_of = g_new(uint32_t, links->rows + 1);
    for (uint32_t patient = 0; patient < links->rows; patient++)
        site_of[patient] = OW_NONE;
    for (uint32_t sample = 0; sites && sample < data->cohort->sample_count; sample++)
        if (site_of[pools->patients->of_sample[sample]] == OW_NONE)
            site_of[pools->patients->of_sample[sample]] = sites->of_sample[sample];
    for (uint32_t site = 0; site < site_count; site++) {
        g_autoptr(GArray) members = list_patients(links, site_of, site);
        if (members->len < OW_LEAST_POOL || members->len == all->len)
            continue;
        pools->of_site[site] = pools->count;
        pools->pool[pools->count++].patients = g_steal_pointer(&members);
    }
    for (uint32_t patient = 0; patient < links->rows; patient++)
        if (site_of[patient] != OW_NONE)
            pools->of_patient[patient] = pools->of_site[site_of[patient]];
}

typedef struct {
    OwPools *pools;
    const OwCohort *cohort;
    const OwJob *job;
} Counting;

static void count_pool(size_t index, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Counting *counting = context;
    const OwPools *pools = counting->pools;
    const OwSparse *links = pools->patients->genes;
    OwPatientPool *pool = &pools->pool[index];
    pool->carriers = g_new0(float, links->columns + 1);
    for (unsigned member = 0; member < pool->patients->len; member++) {
        uint32_t patient = g_array_index(pool->patients, uint32_t, member);
        pool->links += ow_sparse_degree(links, patient);
        for (uint32_t entry = links->start[patient]; entry < links->start[patient + 1]; entry++)
            pool->carriers[links->column[entry]]++;
    }
    const OwCohort *cohort = counting->cohort;
    g_autofree bool *chosen = g_new(bool, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        chosen[sample] = index == OW_WHOLE_COHORT || pools->of_patient[cohort->patient_of[sample]] == index;
    g_autoptr(OwGroup) group = ow_group_of_samples(cohort, chosen, "pool");
    pool->coverage = ow_group_coverage(group);
    pool->partners = ow_partners_fit(links, pool->patients, pool->carriers, counting->job);
}

static void sum_log_links(OwPools *pools)
{
    const OwSparse *links = pools->patients->genes;
    const GArray *patients = pools->pool[OW_WHOLE_COHORT].patients;
    pools->log_link_sums = g_new0(float, links->columns + 1);
    double total = 0;
    pools->least_links = INFINITY;
    for (unsigned member = 0; member < patients->len; member++) {
        uint32_t patient = g_array_index(patients, uint32_t, member);
        float count = (float)ow_sparse_degree(links, patient);
        float log_links = log1pf(count);
        for (uint32_t entry = links->start[patient]; entry < links->start[patient + 1]; entry++)
            pools->log_link_sums[links->column[entry]] += log_links;
        total += (double)log_links * count;
        pools->least_links = MIN(pools->least_links, count);
        pools->most_links = MAX(pools->most_links, count);
    }
    pools->usual_log_links = (float)(total / ow_sparse_entries(links));
}

OwPools *ow_pools_of(const OwScene *scene, OwJob *job, GError **error)
{
    OwCacheKey key = ow_cache_key("pools");
    g_autoptr(OwPools) pools = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (pools)
        return g_steal_pointer(&pools);
    pools = ow_refcounted_new(sizeof(OwPools), clear_pools);
    pools->patients = ow_scene_patients(scene);
    find_members(pools, scene->data);
    sum_log_links(pools);
    pools->lengths.genes = pools->patients->genes->columns;
    ow_features_add_length(&pools->lengths, scene->data);
    size_t bytes = (size_t)pools->count * pools->lengths.genes * BYTES_PER_GENE;
    if (!ow_memory_check(bytes, "the ensemble", error) ||
        !ow_parallel_for(pools->count, count_pool, &(Counting){pools, scene->data->cohort, job}, NULL, job,
                         error))
        return NULL;
    for (uint32_t pool = 0; pool < pools->count; pool++)
        bytes += ow_partners_bytes(&pools->pool[pool].partners);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, pools, bytes);
    return g_steal_pointer(&pools);
}

uint32_t ow_pool_of_query(const OwPools *pools, const OwQuery *query)
{
    if (query->kind == OW_FROM_SAMPLE)
        return pools->of_patient[pools->patients->of_sample[query->subject]];
    if (query->kind == OW_FROM_SITE && query->subject != OW_NONE)
        return pools->of_site[query->subject];
    return OW_WHOLE_COHORT;
}
