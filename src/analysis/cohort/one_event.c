#include "analysis/cohort/one_event.h"

/* As any of its variants gives it; 0 if none does. */
static unsigned chromosome_of(const OwCohort *cohort, uint32_t gene)
{
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        uint32_t count = 0;
        const OwAlteration *found = ow_cohort_find(cohort, sample, gene, &count);
        for (uint32_t i = 0; i < count; i++)
            if (ow_variant_of(cohort, &found[i])->chromosome)
                return ow_variant_of(cohort, &found[i])->chromosome;
    }
    return 0;
}

/* A bit for each class of copy number change that the gene has, and OW_REARRANGEMENT's if it is fused to
 * `other`. Any alteration sets ALTERED. */
enum { ALTERED = 1 << OW_CLASSES };
static unsigned classes_of(const OwGroup *group, uint32_t patient, uint32_t gene, uint32_t other,
                           GArray *scratch)
{
    unsigned classes = 0;
    ow_group_alterations(group, patient, gene, scratch);
    for (unsigned i = 0; i < scratch->len; i++) {
        const OwVariant *variant = ow_variant_of(group->cohort, &g_array_index(scratch, OwAlteration, i));
        bool fused = variant->class == OW_REARRANGEMENT && variant->change &&
                     ow_dataset_find(group->cohort->data, OW_GENE, variant->change, NULL) == other;
        if (variant->counts && (fused || ow_class_kind(variant->class) == OW_COPY_NUMBER))
            classes |= 1U << variant->class;
        classes |= variant->counts ? ALTERED : 0;
    }
    return classes;
}

bool ow_is_one_event(const OwGroup *group, const uint32_t genes[2], const GArray *carriers,
                     uint32_t fewest_carriers)
{
    g_autoptr(GArray) scratch = g_array_new(false, false, sizeof(OwAlteration));
    uint32_t fused = 0;
    uint32_t copied = 0;
    uint32_t count = 0;
    for (unsigned i = 0; i < carriers->len; i++) {
        uint32_t patient = g_array_index(carriers, uint32_t, i);
        unsigned second = classes_of(group, patient, genes[1], genes[0], scratch);
        if (!second)
            continue;
        unsigned first = classes_of(group, patient, genes[0], genes[1], scratch) & ~ALTERED;
        count++;
        if ((first | second) & 1U << OW_REARRANGEMENT)
            fused++;
        else if (first & second)
            copied++;
    }
    if (2 * fused > count || 2 * copied <= count)
        return 2 * fused > count;
    unsigned first = chromosome_of(group->cohort, genes[0]);
    unsigned second = chromosome_of(group->cohort, genes[1]);
    if (first && second)
        return first == second;
    /* A table of copy numbers gives no places, but only a neighbour follows a gene this closely. */
    return 4 * copied >= 3 * fewest_carriers;
}
