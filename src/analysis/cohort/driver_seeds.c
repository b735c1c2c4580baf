#include "analysis/cohort/driver_seeds.h"

#include "analysis/cohort/drivers.h"
#include "data/cohort/grouping.h"

/* A small cohort calls few drivers, so its likeliest genes make up the number. */
enum { LEAST_SITE_SEEDS = 5, MOST_SITE_SEEDS = 200 };
/* Every seed keeps some weight, so that it stays a seed for models and pictures. */
static const float LEAST_WEIGHT = 1e-6F;

bool ow_can_weigh_by_drivers(const OwScene *scene)
{
    return scene->data->cohort->patient_count >= OW_LEAST_PATIENTS_TO_WEIGH;
}

static int compare_nodes(const void *first, const void *second)
{
    const OwSeed *a = first;
    const OwSeed *b = second;
    return (a->node > b->node) - (a->node < b->node);
}

static bool take_site_drivers(const OwScene *scene, OwQuery *query, OwJob *job, GError **error)
{
    g_autoptr(OwGroup) group = ow_group_new(scene->data->cohort, query->group, error);
    g_autoptr(OwDrivers) drivers = group ? ow_drivers_without_network(scene, group, job, error) : NULL;
    if (!drivers)
        return false;
    g_autoptr(GArray) leading = ow_drivers_leading(drivers, LEAST_SITE_SEEDS, MOST_SITE_SEEDS);
    query->seeds = g_renew(OwSeed, query->seeds, leading->len + 1);
    query->seed_count = leading->len;
    for (unsigned i = 0; i < leading->len; i++) {
        uint32_t node = g_array_index(leading, uint32_t, i);
        const OwDriverGene *gene = &drivers->genes[node];
        double driven = gene->chance * ow_driver_excess(gene) * gene->patients / MAX(gene->assayed, 1);
        query->seeds[i] = (OwSeed){OW_GENE, node, fmaxf((float)driven, LEAST_WEIGHT)};
    }
    qsort(query->seeds, query->seed_count, sizeof(OwSeed), compare_nodes);
    query->by_drivers = true;
    return true;
}

typedef struct {
    const OwScene *scene;
    const OwDrivers *drivers;
    OwQuery **tumors;
} Weighing;

static void weigh_sample(size_t index, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Weighing *weighing = context;
    OwQuery *query = weighing->tumors[index];
    for (uint32_t i = 0; i < query->seed_count; i++)
        query->seeds[i].weight = LEAST_WEIGHT;
    g_autoptr(GArray) genes = ow_driver_genes_in_sample(weighing->drivers, weighing->scene, query->subject);
    for (unsigned i = 0; i < genes->len; i++) {
        const OwDriverAlteration *gene = &g_array_index(genes, OwDriverAlteration, i);
        OwSeed *seed = bsearch(&(OwSeed){.node = gene->gene}, query->seeds, query->seed_count, sizeof(OwSeed),
                               compare_nodes);
        if (seed)
            seed->weight = fmaxf(gene->chance, LEAST_WEIGHT);
    }
    query->by_drivers = true;
}

/* The site whose patients judge the sample, or OW_NONE for the whole cohort. */
static uint32_t judging_site(const OwGrouping *sites, uint32_t sample)
{
    uint32_t site = sites ? sites->of_sample[sample] : OW_NONE;
    return site != OW_NONE && sites->patients[site] >= OW_LEAST_PATIENTS_TO_WEIGH ? site : OW_NONE;
}

/* Weighs every tumor among the queries that this site judges, so that its drivers are looked up once. */
static bool weigh_samples_of(const OwScene *scene, const OwGrouping *sites, uint32_t site, OwQuery *queries,
                             size_t count, OwJob *job, GError **error)
{
    g_autoptr(OwGroup) group = site == OW_NONE ? ow_group_new(scene->data->cohort, "all", error)
                                               : ow_grouping_group(sites, site, NULL);
    g_autoptr(OwDrivers) drivers = group ? ow_drivers_without_network(scene, group, job, error) : NULL;
    if (!drivers)
        return false;
    g_autoptr(GPtrArray) tumors = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        if (queries[i].kind == OW_FROM_SAMPLE && judging_site(sites, queries[i].subject) == site)
            g_ptr_array_add(tumors, &queries[i]);
    Weighing weighing = {scene, drivers, (OwQuery **)tumors->pdata};
    return ow_parallel_for(tumors->len, weigh_sample, &weighing, "weighing the seeds", job, error);
}

bool ow_weigh_by_drivers(const OwScene *scene, OwQuery *queries, size_t count, OwJob *job, GError **error)
{
    if (!ow_can_weigh_by_drivers(scene))
        return true;
    g_autoptr(OwGrouping) sites = ow_grouping_new(scene->data, "site", NULL);
    for (size_t i = 0; i < count; i++) {
        OwQuery *query = &queries[i];
        if (query->by_drivers)
            continue;
        if (query->kind == OW_FROM_SITE && !take_site_drivers(scene, query, job, error))
            return false;
        if (query->kind == OW_FROM_SAMPLE &&
            !weigh_samples_of(scene, sites, judging_site(sites, query->subject), query, count - i, job,
                              error))
            return false;
    }
    return true;
}
