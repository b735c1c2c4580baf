#include "analysis/cohort/carriers.h"

#include "analysis/cohort/confounders.h"
#include "base/text.h"

enum { LEAST_TUMORS = 5 };

OwSparse *ow_visible_links(const OwScene *scene, const OwGroup *group, OwKind kind)
{
    if (scene->links[OW_TUMORS] == group->cohort->links)
        return ow_group_links(group, OW_KIND(kind));
    g_autoptr(OwSparse) links = ow_cohort_links_of(group->cohort, OW_KIND(kind));
    g_autofree bool *seen = g_new(bool, ow_sparse_entries(links) + 1);
    for (uint32_t sample = 0; sample < links->rows; sample++)
        for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++)
            seen[entry] = ow_sparse_find(scene->links[OW_TUMORS], sample, links->column[entry]) != OW_NONE;
    g_autoptr(OwSparse) visible = ow_sparse_filter(links, seen);
    return ow_group_pool_links(group, visible);
}

OwCarriers ow_carriers_of(const OwGroup *group, OwKind kind)
{
    OwCarriers carriers = {.panels = g_ptr_array_new(),
                           .panel_of = g_new(uint32_t, group->patient_count + 1),
                           .altered_genes = g_new0(uint32_t, group->patient_count + 1)};
    g_autoptr(OwSparse) links = ow_group_links(group, OW_KIND(kind));
    g_autofree bool *on_panel = g_new(bool, ow_sparse_entries(links) + 1);
    bool all_on_panel = true;
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        const OwPanel *panel = ow_group_panel(group, patient, kind);
        unsigned place = carriers.panels->len;
        if (panel && !g_ptr_array_find(carriers.panels, panel, &place))
            g_ptr_array_add(carriers.panels, (void *)panel);
        carriers.panel_of[patient] = panel ? place : OW_NONE;
        for (uint32_t entry = links->start[patient]; entry < links->start[patient + 1]; entry++)
            carriers.altered_genes[patient] += on_panel[entry] = ow_panel_has(panel, links->column[entry]);
        all_on_panel &= carriers.altered_genes[patient] == ow_sparse_degree(links, patient);
    }
    g_autoptr(OwSparse) kept = all_on_panel ? ow_sparse_ref(links) : ow_sparse_filter(links, on_panel);
    carriers.of_gene = ow_sparse_transpose(kept);
    return carriers;
}

void ow_carriers_clear(OwCarriers *carriers)
{
    g_clear_pointer(&carriers->of_gene, ow_sparse_unref);
    g_clear_pointer(&carriers->panels, g_ptr_array_unref);
    g_clear_pointer(&carriers->panel_of, g_free);
    g_clear_pointer(&carriers->altered_genes, g_free);
}

bool ow_enough_tumors(uint32_t count, const char *name, GError **error)
{
    return count >= LEAST_TUMORS ||
           ow_fail(error, "%s has %u tumor%s, too few to tell anything from chance; it takes at least %d",
                   name, count, ow_plural(count), LEAST_TUMORS);
}
