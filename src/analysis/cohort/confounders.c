#include "analysis/cohort/confounders.h"

#include <math.h>

enum { EXOME_GENES = 20000 };

OwKinds ow_burden_kinds(const OwCohort *cohort)
{
    return cohort->kinds & OW_KIND(OW_MUTATION) ? OW_KIND(OW_MUTATION) : OW_ANY_KIND;
}

uint32_t ow_group_assay_size(const OwGroup *group, uint32_t patient, OwKinds kinds)
{
    const OwSparse *samples = group->samples;
    uint32_t widest = 0;
    for (uint32_t entry = samples->start[patient]; entry < samples->start[patient + 1]; entry++) {
        for (OwKind kind = 0; kind < OW_KINDS; kind++) {
            const OwPanel *panel = group->cohort->panels[kind][samples->column[entry]];
            if (panel && kinds & OW_KIND(kind))
                widest = MAX(widest, panel->has ? panel->gene_count : EXOME_GENES);
        }
    }
    return widest;
}

static double burden_of(const OwCohort *cohort, const GArray *alterations, OwKinds kinds)
{
    double burden = 0;
    uint32_t last_gene = OW_NONE;
    for (unsigned i = 0; i < alterations->len; i++) {
        const OwAlteration *alteration = &g_array_index(alterations, OwAlteration, i);
        const OwVariant *variant = ow_variant_of(cohort, alteration);
        if (!variant->counts || !ow_variant_is_of(variant, kinds))
            continue;
        burden += kinds != OW_ANY_KIND || alteration->gene != last_gene;
        last_gene = alteration->gene;
    }
    return burden;
}

double *ow_burdens(const OwGroup *group)
{
    OwKinds kinds = ow_burden_kinds(group->cohort);
    double *burdens = g_new(double, group->patient_count + 1);
    g_autoptr(GArray) alterations = g_array_new(false, false, sizeof(OwAlteration));
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        ow_group_alterations(group, patient, OW_NONE, alterations);
        bool is_assayed = ow_group_assay_size(group, patient, kinds) > 0;
        burdens[patient] = is_assayed ? burden_of(group->cohort, alterations, kinds) : NAN;
    }
    return burdens;
}

double *ow_scaled_burdens(const OwGroup *group)
{
    OwKinds kinds = ow_burden_kinds(group->cohort);
    uint32_t widest = 0;
    for (uint32_t patient = 0; patient < group->patient_count; patient++)
        widest = MAX(widest, ow_group_assay_size(group, patient, kinds));
    double *burdens = ow_burdens(group);
    for (uint32_t patient = 0; patient < group->patient_count; patient++)
        burdens[patient] *= (double)widest / MAX(ow_group_assay_size(group, patient, kinds), 1);
    return burdens;
}

uint32_t *ow_group_sites(const OwGroup *group, uint32_t *count)
{
    const char *const *values = ow_cohort_column(group->cohort, "site", NULL);
    if (!values)
        values = ow_cohort_column(group->cohort, "file", NULL);
    g_autoptr(OwNames) names = ow_names_new(NULL, NULL);
    uint32_t *sites = g_new(uint32_t, group->patient_count + 1);
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        const char *site = values ? values[ow_group_describing_sample(group, patient, values)] : NULL;
        sites[patient] = ow_names_add_folded(names, site ? site : "");
    }
    if (count)
        *count = ow_names_count(names);
    return sites;
}
