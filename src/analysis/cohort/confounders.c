#include "analysis/cohort/confounders.h"

#include <math.h>

#include "base/text.h"

enum { EXOME_GENES = 20000 };

uint32_t ow_panel_size(const OwPanel *panel)
{
    if (!panel)
        return 0;
    return panel->has ? panel->gene_count : EXOME_GENES;
}

const OwPanel *ow_group_panel(const OwGroup *group, uint32_t patient, OwKind kind)
{
    const OwSparse *samples = group->samples;
    const OwPanel *widest = NULL;
    for (uint32_t entry = samples->start[patient]; entry < samples->start[patient + 1]; entry++) {
        const OwPanel *panel = group->cohort->panels[kind][samples->column[entry]];
        if (panel && !panel->has)
            return panel;
        if (!widest || ow_panel_size(panel) > ow_panel_size(widest))
            widest = panel;
    }
    return widest;
}

static uint32_t assay_size(const OwGroup *group, uint32_t patient, OwKinds kinds)
{
    uint32_t widest = 0;
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        if (kinds & OW_KIND(kind))
            widest = MAX(widest, ow_panel_size(ow_group_panel(group, patient, kind)));
    return widest;
}

OwKinds ow_burden_kinds(const OwCohort *cohort)
{
    return cohort->kinds & OW_KIND(OW_MUTATION) ? OW_KIND(OW_MUTATION) : OW_ANY_KIND;
}

uint32_t ow_burden_in(const OwGroup *group, uint32_t patient, uint32_t gene, OwKinds kinds, GArray *scratch)
{
    ow_group_alterations(group, patient, gene, scratch);
    uint32_t burden = 0;
    for (unsigned i = 0; i < scratch->len; i++) {
        const OwVariant *variant = ow_variant_of(group->cohort, &g_array_index(scratch, OwAlteration, i));
        burden += variant->counts && ow_variant_is_of(variant, kinds);
    }
    return burden;
}

double *ow_burdens(const OwGroup *group, OwKinds kinds)
{
    double *burdens = g_new(double, group->patient_count + 1);
    g_autoptr(GArray) scratch = g_array_new(false, false, sizeof(OwAlteration));
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        bool is_assayed = assay_size(group, patient, kinds) > 0;
        burdens[patient] = is_assayed ? (double)ow_burden_in(group, patient, OW_NONE, kinds, scratch) : NAN;
    }
    return burdens;
}

double *ow_scaled_burdens(const OwGroup *group)
{
    OwKinds kinds = ow_burden_kinds(group->cohort);
    uint32_t widest = 0;
    for (uint32_t patient = 0; patient < group->patient_count; patient++)
        widest = MAX(widest, assay_size(group, patient, kinds));
    double *burdens = ow_burdens(group, kinds);
    for (uint32_t patient = 0; patient < group->patient_count; patient++)
        burdens[patient] *= (double)widest / MAX(assay_size(group, patient, kinds), 1);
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

bool ow_enough_tumors(const char *name, uint32_t count, uint32_t least, GError **error)
{
    return count >= least ||
           ow_fail(error,
                   "%s has %u tumor%s, too few to tell anything from chance; choose a group of %u or more",
                   name, count, ow_plural(count), least);
}
