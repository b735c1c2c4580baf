#include "analysis/cohort/driver_seeds.h"

#include "analysis/drivers/drivers.h"
#include "data/cohort/grouping.h"
#include "models/adjustments.h"

/* A small cohort calls few drivers, so its likeliest genes make up the number. */
enum { LEAST_SITE_SEEDS = 5, MOST_SITE_SEEDS = 200 };
/* Every seed keeps some weight, so that it stays a seed for models and pictures. */
static const float LEAST_WEIGHT = 1e-6F;

bool ow_can_weigh_by_drivers(const OwScene *scene)
{
    return scene->data->cohort->patient_count >= OW_LEAST_PATIENTS_TO_JUDGE;
}

static int compare_nodes(const void *first, const void *second)
{
    const OwSeed *a = first;
    const OwSeed *b = second;
    return (a->node > b->node) - (a->node < b->node);
}

static void take_site_drivers(const OwDrivers *drivers, OwQuery *query)
{
    g_autoptr(GArray) leading = ow_drivers_leading(drivers, LEAST_SITE_SEEDS, MOST_SITE_SEEDS);
    query->seeds = g_renew(OwSeed, query->seeds, leading->len + 1);
    query->seed_count = leading->len;
    for (unsigned i = 0; i < leading->len; i++) {
        uint32_t node = g_array_index(leading, uint32_t, i);
        const OwDriverGene *gene = &drivers->genes[node];
        double driven = gene->chance * ow_driver_excess(gene) * gene->patients / MAX(gene->assayed, 1);
        /* By the share itself, the neighbours of one common driver would fill the list. */
        query->seeds[i] = (OwSeed){OW_GENE, node, fmaxf((float)sqrt(driven), LEAST_WEIGHT)};
    }
    qsort(query->seeds, query->seed_count, sizeof(OwSeed), compare_nodes);
    query->by_drivers = true;
}

static OwCohortEvidence *evidence_of(const OwDrivers *drivers)
{
    OwCohortEvidence *evidence =
        ow_refcounted_new(sizeof *evidence + drivers->gene_count * sizeof *evidence->of, NULL);
    evidence->gene_count = drivers->gene_count;
    for (uint32_t i = 0; i < drivers->gene_count; i++) {
        const OwDriverGene *gene = &drivers->genes[i];
        evidence->of[i] =
            (OwGeneEvidence){gene->assayed ? (float)gene->mutated : NAN, gene->expected, (float)gene->p};
    }
    evidence->key = ow_cache_key("evidence");
    OW_KEY_ADD_ARRAY(&evidence->key, evidence->of, evidence->gene_count);
    return evidence;
}

/* Some queries that one group of tumors judges. */
typedef struct {
    const OwRun *run;
    bool by_drivers;
    const OwGrouping *sites;
    GPtrArray *queries;
    const OwDrivers *drivers;
    GError *error;
} Weighing;

static void free_weighing(void *data)
{
    Weighing *weighing = data;
    g_ptr_array_unref(weighing->queries);
    g_clear_error(&weighing->error);
    g_free(weighing);
}

static void weigh_sample(const Weighing *weighing, OwQuery *query)
{
    for (uint32_t i = 0; i < query->seed_count; i++)
        query->seeds[i].weight = LEAST_WEIGHT;
    g_autoptr(GArray) alterations =
        ow_drivers_in_sample(weighing->drivers, weighing->run->scene, query->subject);
    for (unsigned i = 0; i < alterations->len; i++) {
        const OwDriverAlteration *alteration = &g_array_index(alterations, OwDriverAlteration, i);
        OwSeed *seed = bsearch(&(OwSeed){.node = alteration->gene}, query->seeds, query->seed_count,
                               sizeof(OwSeed), compare_nodes);
        if (seed)
            seed->weight = fmaxf(seed->weight, alteration->chance);
    }
    query->by_drivers = true;
}

static void weigh_query(size_t index, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Weighing *weighing = context;
    OwQuery *query = weighing->queries->pdata[index];
    if (query->kind == OW_FROM_SITE)
        take_site_drivers(weighing->drivers, query);
    else if (query->kind == OW_FROM_SAMPLE)
        weigh_sample(weighing, query);
}

/* The site whose patients judge a tumor, or OW_NONE for the whole cohort. */
static uint32_t judging_site(const OwGrouping *sites, const OwQuery *query)
{
    return query->kind == OW_FROM_SAMPLE ? ow_judging_site(sites, query->subject) : OW_NONE;
}

static OwGroup *judging_group(const OwCohort *cohort, const OwGrouping *sites, const OwQuery *query,
                              GError **error)
{
    if (query->kind == OW_FROM_SITE)
        return ow_group_new(cohort, query->group, error);
    uint32_t site = judging_site(sites, query);
    return site == OW_NONE ? ow_group_everyone(cohort) : ow_grouping_group(sites, site, NULL);
}

static void weigh_by_group(size_t index, G_GNUC_UNUSED unsigned worker, void *weighings)
{
    Weighing *weighing = ((GPtrArray *)weighings)->pdata[index];
    const OwRun *run = weighing->run;
    g_autoptr(OwGroup) group = judging_group(run->scene->data->cohort, weighing->sites,
                                             weighing->queries->pdata[0], &weighing->error);
    g_autoptr(OwDrivers) drivers =
        group ? ow_drivers_of(run->scene, group, run->job, &weighing->error) : NULL;
    if (!drivers)
        return;
    weighing->drivers = drivers;
    if (run->params.value[OW_EVIDENCE] > 0) {
        OwCohortEvidence *evidence = evidence_of(drivers);
        for (unsigned i = 0; i < weighing->queries->len; i++)
            ((OwQuery *)weighing->queries->pdata[i])->evidence = ow_ref(evidence);
        ow_unref(evidence);
    }
    if (weighing->by_drivers)
        ow_parallel_for(weighing->queries->len, weigh_query, weighing, NULL, run->job, &weighing->error);
}

bool ow_weigh_queries(const OwRun *run, bool by_drivers, OwQuery *queries, size_t count, GError **error)
{
    if (count == 0 || queries->kind == OW_FROM_LIST || !ow_can_weigh_by_drivers(run->scene))
        return true;
    if (queries->kind == OW_FROM_CANCER ||
        (queries->kind == OW_FROM_SAMPLE && ow_model_reads_cohort(run->model)))
        by_drivers = false;
    if (!by_drivers && run->params.value[OW_EVIDENCE] == 0)
        return true;
    g_autoptr(OwGrouping) sites = ow_grouping_new(run->scene->data, "site", NULL);
    /* All that one group judges go together, so that its drivers are found once. */
    g_autoptr(GPtrArray) weighings = g_ptr_array_new_with_free_func(free_weighing);
    g_autoptr(GHashTable) of_site = g_hash_table_new(NULL, NULL);
    for (OwQuery *query = queries; query < queries + count; query++) {
        void *site = GUINT_TO_POINTER(judging_site(sites, query));
        Weighing *weighing = query->kind == OW_FROM_SITE ? NULL : g_hash_table_lookup(of_site, site);
        if (!weighing) {
            weighing = g_new(Weighing, 1);
            *weighing = (Weighing){run, by_drivers, sites, .queries = g_ptr_array_new()};
            g_ptr_array_add(weighings, weighing);
            g_hash_table_insert(of_site, site, weighing);
        }
        g_ptr_array_add(weighing->queries, query);
    }
    if (!ow_parallel_for(weighings->len, weigh_by_group, weighings, "weighing the seeds", run->job, error))
        return false;
    for (unsigned i = 0; i < weighings->len; i++) {
        Weighing *weighing = weighings->pdata[i];
        if (weighing->error) {
            g_propagate_error(error, g_steal_pointer(&weighing->error));
            return false;
        }
    }
    return true;
}
