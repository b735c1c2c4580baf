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

double *ow_scaled_burdens(const OwGroup *group)
{
    OwKinds kinds = ow_burden_kinds(group->cohort);
    g_autoptr(OwSparse) links = ow_group_links(group, kinds);
    uint32_t widest = 0;
    for (uint32_t patient = 0; patient < group->patient_count; patient++)
        widest = MAX(widest, ow_group_assay_size(group, patient, kinds));
    double *burdens = g_new(double, group->patient_count + 1);
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        uint32_t assayed = ow_group_assay_size(group, patient, kinds);
        burdens[patient] = assayed > 0 ? (double)ow_sparse_degree(links, patient) * widest / assayed : NAN;
    }
    return burdens;
}

uint32_t *ow_group_sites(const OwGroup *group, uint32_t *count)
{
    const char *const *values = ow_cohort_column(group->cohort, "site", NULL);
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
