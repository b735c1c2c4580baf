#include "data/cohort/group.h"

#include <string.h>

#include "base/entries.h"
#include "base/order.h"

OwGroup *ow_group_of_samples(const OwCohort *cohort, const bool *chosen, const char *name)
{
    OwGroup *group = g_new(OwGroup, 1);
    *group = (OwGroup){
        .cohort = cohort, .name = g_strdup(name), .patient_of = g_new(uint32_t, cohort->sample_count + 1)};
    g_autofree uint32_t *places = g_new0(uint32_t, cohort->patient_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        places[cohort->patient_of[sample]] |= chosen[sample];
        group->sample_count += chosen[sample];
    }
    for (uint32_t patient = 0; patient < cohort->patient_count; patient++)
        places[patient] = places[patient] ? group->patient_count++ : OW_NONE;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        group->patient_of[sample] = chosen[sample] ? places[cohort->patient_of[sample]] : OW_NONE;
    g_autofree uint32_t *samples = ow_sequence(cohort->sample_count);
    OwPairs pairs = {.count = cohort->sample_count, .row = group->patient_of, .column = samples};
    group->samples = ow_sparse_from_pairs(group->patient_count, cohort->sample_count, &pairs);
    return group;
}

static OwGroup *group_of_condition(const OwCohort *cohort, const bool *chosen, OwCondition *condition)
{
    g_autofree char *name = ow_condition_text(condition);
    OwGroup *group = ow_group_of_samples(cohort, chosen, name);
    group->condition = condition;
    return group;
}

OwGroup *ow_group_everyone(const OwCohort *cohort)
{
    g_autofree bool *chosen = memset(g_new(bool, cohort->sample_count + 1), true, cohort->sample_count);
    return group_of_condition(cohort, chosen, ow_condition_everyone());
}

static bool has_samples(const OwCohort *cohort, GError **error)
{
    return cohort->sample_count > 0 ||
           ow_fail(error, "no cohort is loaded; load a MAF, or any table of samples and genes");
}

OwGroup *ow_group_meeting(const OwCohort *cohort, const OwCondition *condition, GError **error)
{
    g_autofree uint8_t *verdicts =
        has_samples(cohort, error) ? ow_condition_test(condition, cohort, error) : NULL;
    if (!verdicts)
        return NULL;
    g_autofree bool *chosen = g_new(bool, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        chosen[sample] = verdicts[sample] == OW_HOLDS;
    g_autoptr(OwGroup) group = group_of_condition(cohort, chosen, ow_condition_copy(condition));
    if (group->sample_count == 0)
        return ow_fail_null(error, "no tumor is in the group \"%.200s\"", group->name);
    return g_steal_pointer(&group);
}

OwGroup *ow_group_new(const OwCohort *cohort, const char *text, GError **error)
{
    g_autoptr(OwCondition) condition =
        has_samples(cohort, error) ? ow_condition_parse(cohort, text, error) : NULL;
    return condition ? ow_group_meeting(cohort, condition, error) : NULL;
}

OwGroup *ow_group_narrow(const OwGroup *group, const OwCondition *condition, GError **error)
{
    g_autoptr(OwCondition) both = ow_condition_and(group->condition, condition);
    return ow_group_meeting(group->cohort, both, error);
}

bool ow_group_is_everyone(const OwGroup *group)
{
    return group->condition && ow_condition_is_everyone(group->condition);
}

const char *ow_group_label(const OwGroup *group)
{
    return ow_group_is_everyone(group) ? "the cohort" : group->name;
}

char *ow_group_title(const char *subject, const OwGroup *group)
{
    return ow_group_is_everyone(group) ? g_strdup(subject)
                                       : g_strdup_printf("%s in %s", subject, group->name);
}

OwGroup *ow_group_assayed_for(const OwGroup *group, OwKinds kinds)
{
    const OwCohort *cohort = group->cohort;
    g_autofree bool *chosen = g_new0(bool, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        for (OwKind kind = 0; kind < OW_KINDS && group->patient_of[sample] != OW_NONE; kind++)
            chosen[sample] |= kinds & OW_KIND(kind) && cohort->panels[kind][sample];
    OwGroup *assayed = ow_group_of_samples(cohort, chosen, group->name);
    assayed->condition = group->condition ? ow_condition_copy(group->condition) : NULL;
    return assayed;
}

void ow_group_free(OwGroup *group)
{
    g_free(group->name);
    g_clear_pointer(&group->condition, ow_condition_free);
    g_free(group->patient_of);
    ow_unref(group->samples);
    g_free(group);
}

void ow_key_add_group(OwCacheKey *key, const OwGroup *group)
{
    OW_KEY_ADD_ARRAY(key, group->patient_of, group->cohort->sample_count);
}

const char *ow_group_patient_name(const OwGroup *group, uint32_t patient)
{
    uint32_t sample = group->samples->column[group->samples->start[patient]];
    return group->cohort->patient_names[group->cohort->patient_of[sample]];
}

uint32_t ow_group_describing_sample(const OwGroup *group, uint32_t patient, const char *const *values)
{
    const OwSparse *samples = group->samples;
    for (uint32_t entry = samples->start[patient]; entry < samples->start[patient + 1]; entry++)
        if (values[samples->column[entry]])
            return samples->column[entry];
    return samples->column[samples->start[patient]];
}

void ow_group_alterations(const OwGroup *group, uint32_t patient, uint32_t gene, GArray *alterations)
{
    const OwCohort *cohort = group->cohort;
    const OwSparse *samples = group->samples;
    g_array_set_size(alterations, 0);
    for (uint32_t entry = samples->start[patient]; entry < samples->start[patient + 1]; entry++) {
        uint32_t sample = samples->column[entry];
        const OwAlteration *first = cohort->alterations + cohort->start[sample];
        uint32_t count = cohort->start[sample + 1] - cohort->start[sample];
        if (gene != OW_NONE)
            first = ow_cohort_find(cohort, sample, gene, &count);
        g_array_append_vals(alterations, first, count);
    }
    if (ow_sparse_degree(samples, patient) > 1)
        g_array_set_size(alterations,
                         ow_sort_alterations(cohort, (OwAlteration *)alterations->data, alterations->len));
}

static bool is_one_sample_each(const OwGroup *group)
{
    for (uint32_t sample = 0; sample < group->cohort->sample_count; sample++)
        if (group->patient_of[sample] != sample)
            return false;
    return true;
}

OwSparse *ow_group_pool_links(const OwGroup *group, const OwSparse *links)
{
    return is_one_sample_each(group) ? ow_ref(links) : ow_sparse_follow(group->samples, links);
}

OwSparse *ow_group_links(const OwGroup *group, OwKinds kinds)
{
    const OwCohort *cohort = group->cohort;
    if ((cohort->kinds & ~kinds) == 0)
        return ow_group_pool_links(group, cohort->links);
    g_autoptr(OwSparse) links = ow_cohort_links_of(cohort, kinds);
    return ow_group_pool_links(group, links);
}

bool ow_group_assayed(const OwGroup *group, uint32_t patient, uint32_t gene, OwKinds kinds)
{
    const OwSparse *samples = group->samples;
    for (uint32_t entry = samples->start[patient]; entry < samples->start[patient + 1]; entry++)
        if (ow_cohort_assayed(group->cohort, samples->column[entry], gene, kinds))
            return true;
    return false;
}

/* The patient's distinct panels. False if one of them is an exome, which makes the others moot. */
static bool list_panels(const OwGroup *group, uint32_t patient, OwKinds kinds, GPtrArray *panels)
{
    const OwSparse *samples = group->samples;
    g_ptr_array_set_size(panels, 0);
    for (uint32_t entry = samples->start[patient]; entry < samples->start[patient + 1]; entry++) {
        for (OwKind kind = 0; kind < OW_KINDS; kind++) {
            const OwPanel *panel = group->cohort->panels[kind][samples->column[entry]];
            if (!panel || !(kinds & OW_KIND(kind)))
                continue;
            if (!panel->has)
                return false;
            if (!g_ptr_array_find(panels, panel, NULL))
                g_ptr_array_add(panels, (void *)panel);
        }
    }
    return true;
}

static bool any_has(const OwPanel *const *panels, size_t count, uint32_t gene)
{
    for (size_t i = 0; i < count; i++)
        if (panels[i]->has[gene])
            return true;
    return false;
}

/* Patients with the same panels are counted at once, so the time does not grow as patients times genes. */
uint32_t *ow_group_assayed_counts(const OwGroup *group, OwKinds kinds)
{
    uint32_t gene_count = group->cohort->gene_count;
    uint32_t *counts = g_new0(uint32_t, gene_count + 1);
    uint32_t exomes = 0;
    g_autoptr(GHashTable) patients_by_panels =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GPtrArray) panels = g_ptr_array_new();
    g_autoptr(OwSparse) links = NULL;
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        if (!list_panels(group, patient, kinds, panels)) {
            exomes++;
            continue;
        }
        GBytes *key = g_bytes_new(panels->pdata, panels->len * sizeof(void *));
        unsigned earlier = GPOINTER_TO_UINT(g_hash_table_lookup(patients_by_panels, key));
        g_hash_table_insert(patients_by_panels, key, GUINT_TO_POINTER(earlier + 1));
        if (!links)
            links = ow_group_links(group, kinds);
        for (uint32_t entry = links->start[patient]; entry < links->start[patient + 1]; entry++)
            counts[links->column[entry]] +=
                !any_has((const OwPanel **)panels->pdata, panels->len, links->column[entry]);
    }
    for (uint32_t gene = 0; gene < gene_count; gene++)
        counts[gene] += exomes;
    GHashTableIter each;
    g_hash_table_iter_init(&each, patients_by_panels);
    for (void *key = NULL, *patients = NULL; g_hash_table_iter_next(&each, &key, &patients);) {
        size_t bytes = 0;
        const OwPanel *const *shared = g_bytes_get_data(key, &bytes);
        for (uint32_t gene = 0; gene < gene_count; gene++)
            counts[gene] += any_has(shared, bytes / sizeof *shared, gene) * GPOINTER_TO_UINT(patients);
    }
    return counts;
}
