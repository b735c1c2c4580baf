#include "analysis/cohort/drivers.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "analysis/cohort/alterations.h"
#include "base/order.h"
#include "base/statistics.h"

static void count_patients(OwDrivers *drivers, const OwGroup *group)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(OwAlteration));
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        ow_group_alterations(group, patient, OW_NONE, found);
        for (uint32_t i = 0, last = OW_NONE; i < found->len; i++) {
            const OwAlteration *alteration = &g_array_index(found, OwAlteration, i);
            const OwVariant *variant = ow_variant_of(group->cohort, alteration);
            if (!variant->counts || alteration->gene == last)
                continue;
            OwDriverGene *gene = &drivers->genes[last = alteration->gene];
            gene->patients++;
            gene->mutated += ow_class_kind(variant->class) == OW_MUTATION;
            gene->missense += variant->class == OW_MISSENSE;
            gene->truncating += ow_class_truncates(variant->class);
        }
    }
}

static void test_genes(OwDrivers *drivers, const OwGroup *group, const OwBackground *background)
{
    g_autofree uint32_t *assayed = ow_group_assayed_counts(group, OW_ANY_KIND);
    g_autofree double *p = g_new(double, drivers->gene_count + 1);
    g_autofree float *scores = g_new0(float, drivers->gene_count + 1);
    double links = 0;
    for (uint32_t i = 0; i < drivers->gene_count; i++)
        links += drivers->genes[i].patients;
    for (uint32_t i = 0; i < drivers->gene_count; i++) {
        OwDriverGene *gene = &drivers->genes[i];
        double mean = links * background->share[i] + 0.01;
        gene->assayed = assayed[i];
        gene->expected = (float)mean;
        p[i] = gene->patients ? gsl_cdf_negative_binomial_Q(gene->patients - 1, 8 / (8 + mean), 8) : 1;
        gene->p = p[i] = MAX(p[i], 1e-300);
        gene->z = (float)gsl_cdf_ugaussian_Qinv(MIN(p[i], 0.99));
        gene->score = scores[i] = gene->patients ? (float)(1e-6 - log10(p[i])) : 0;
        if (gene->patients > 0)
            drivers->order[drivers->altered_count++] = i;
    }
    ow_order_best(scores, drivers->order, drivers->altered_count, drivers->altered_count);
    g_autofree double *q = ow_benjamini_hochberg(p, drivers->gene_count);
    for (uint32_t i = 0; i < drivers->gene_count; i++) {
        drivers->genes[i].q = drivers->genes[i].q_no_network = q[i];
        drivers->genes[i].chance = (float)(1 / (1 + 1e4 * p[i]));
        drivers->called_count += q[i] < OW_DRIVER_Q;
    }
}

OwDrivers *ow_drivers_of(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error)
{
    g_autofree char *digest = ow_group_digest(group);
    g_autofree char *key = g_strconcat("drivers ", digest, NULL);
    OwDrivers *drivers = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (drivers)
        return drivers;
    g_autoptr(OwBackground) background = ow_background_new(scene, error);
    if (!background || !ow_job_check(job, error))
        return NULL;
    uint32_t count = group->cohort->gene_count;
    drivers = g_atomic_rc_box_new(OwDrivers);
    *drivers = (OwDrivers){.genes = g_new0(OwDriverGene, count),
                           .order = g_new(uint32_t, count),
                           .gene_count = count,
                           .patient_count = group->patient_count};
    count_patients(drivers, group);
    test_genes(drivers, group, background);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, drivers, (GDestroyNotify)ow_drivers_unref,
                       count * sizeof(OwDriverGene));
    return drivers;
}

OwDrivers *ow_drivers_without_network(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error)
{
    return ow_drivers_of(scene, group, job, error);
}

static void clear_drivers(void *data)
{
    OwDrivers *drivers = data;
    g_free(drivers->genes);
    g_free(drivers->order);
}

void ow_drivers_unref(OwDrivers *drivers)
{
    g_atomic_rc_box_release_full(drivers, clear_drivers);
}

GArray *ow_drivers_leading(const OwDrivers *drivers, uint32_t least, uint32_t most)
{
    uint32_t count = MIN(MAX(drivers->called_count, least), MIN(most, drivers->altered_count));
    return g_array_append_vals(g_array_new(false, false, sizeof(uint32_t)), drivers->order, count);
}

double ow_driver_excess(const OwDriverGene *gene)
{
    return fmax(0, 1 - gene->expected / (gene->patients + 1.0));
}

const char *ow_driver_role_name(OwDriverRole role)
{
    static const char *const NAMES[] = {NULL, "oncogene", "tumor suppressor"};
    return NAMES[role];
}

static int likeliest_first(const void *first, const void *second)
{
    const OwDriverAlteration *a = first;
    const OwDriverAlteration *b = second;
    return (a->chance < b->chance) - (a->chance > b->chance);
}

GArray *ow_drivers_in_sample(const OwDrivers *drivers, const OwScene *scene, uint32_t sample)
{
    const OwCohort *cohort = scene->data->cohort;
    GArray *found = g_array_new(false, false, sizeof(OwDriverAlteration));
    for (uint32_t i = cohort->start[sample]; i < cohort->start[sample + 1]; i++) {
        uint32_t gene = cohort->alterations[i].gene;
        OwDriverAlteration one = {gene, ow_variant_of(cohort, &cohort->alterations[i]),
                                  drivers->genes[gene].chance, drivers->genes[gene].patients, 0};
        if (one.variant->counts && ow_sparse_find(scene->links[OW_TUMORS], sample, gene) != OW_NONE)
            g_array_append_val(found, one);
    }
    g_array_sort(found, likeliest_first);
    return found;
}

GArray *ow_driver_genes_in_sample(const OwDrivers *drivers, const OwScene *scene, uint32_t sample)
{
    GArray *found = ow_drivers_in_sample(drivers, scene, sample);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    OwDriverAlteration *all = (OwDriverAlteration *)found->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < found->len; i++)
        if (g_hash_table_add(seen, GUINT_TO_POINTER(all[i].gene)))
            all[kept++] = all[i];
    return g_array_set_size(found, kept);
}
