#include "analysis/cohort/strata.h"

#include "analysis/cohort/confounders.h"

static void find_batches(OwStrata *strata, const uint32_t *sites)
{
    const OwGroup *group = strata->group;
    GArray *batches = g_array_new(false, false, sizeof(OwBatch));
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        OwBatch batch = {.site = sites ? sites[patient] : 0};
        for (OwKind kind = 0; kind < OW_KINDS; kind++)
            batch.panels[kind] = ow_group_panel(group, patient, kind);
        g_autoptr(GBytes) key = g_bytes_new(&batch, sizeof batch);
        void *place = NULL;
        if (!g_hash_table_lookup_extended(places, key, NULL, &place)) {
            place = GUINT_TO_POINTER(batches->len);
            g_hash_table_insert(places, g_bytes_ref(key), place);
            g_array_append_val(batches, batch);
        }
        strata->batch_of[patient] = GPOINTER_TO_UINT(place);
        g_array_index(batches, OwBatch, strata->batch_of[patient]).size++;
    }
    strata->batch_count = batches->len;
    strata->batches = (OwBatch *)g_array_free(batches, false);
}

static OwSparse *find_carriers(const OwStrata *strata, OwKind kind)
{
    g_autoptr(OwSparse) links = ow_group_links(strata->group, OW_KIND(kind));
    g_autofree bool *on_panel = g_new(bool, ow_sparse_entries(links) + 1);
    for (uint32_t patient = 0; patient < links->rows; patient++) {
        const OwPanel *panel = strata->batches[strata->batch_of[patient]].panels[kind];
        for (uint32_t entry = links->start[patient]; entry < links->start[patient + 1]; entry++)
            on_panel[entry] = ow_panel_has(panel, links->column[entry]);
    }
    g_autoptr(OwSparse) kept = ow_sparse_filter(links, on_panel);
    return ow_sparse_transpose(kept);
}

OwStrata *ow_strata_by(const OwGroup *group, const uint32_t *sites)
{
    OwStrata *strata = g_new(OwStrata, 1);
    *strata = (OwStrata){.group = group, .batch_of = g_new(uint32_t, group->patient_count + 1)};
    find_batches(strata, sites);
    for (OwKind kind = 0; kind < OW_KINDS; kind++) {
        strata->burdens[kind] = ow_burdens(group, OW_KIND(kind));
        strata->carriers[kind] =
            group->cohort->kinds & OW_KIND(kind)
                ? find_carriers(strata, kind)
                : ow_sparse_new(group->cohort->gene_count, group->patient_count, 0, false);
    }
    return strata;
}

OwStrata *ow_strata_new(const OwGroup *group)
{
    g_autofree uint32_t *sites = ow_group_sites(group, NULL);
    return ow_strata_by(group, sites);
}

void ow_strata_free(OwStrata *strata)
{
    for (OwKind kind = 0; kind < OW_KINDS; kind++) {
        ow_unref(strata->carriers[kind]);
        g_free(strata->burdens[kind]);
    }
    g_free(strata->batches);
    g_free(strata->batch_of);
    g_free(strata);
}

OwKinds ow_batch_assays(const OwBatch *batch, uint32_t gene)
{
    OwKinds kinds = 0;
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        kinds |= ow_panel_has(batch->panels[kind], gene) ? OW_KIND(kind) : 0;
    return kinds;
}

GArray *ow_strata_carriers(const OwStrata *strata, const uint32_t *genes, uint32_t count, OwKinds kinds)
{
    GArray *patients = g_array_new(false, false, sizeof(uint32_t));
    uint32_t *list = (uint32_t *)g_array_set_size(patients, strata->group->patient_count + 1)->data;
    g_autofree bool *is_listed = g_new0(bool, strata->group->patient_count + 1);
    unsigned listed = 0;
    for (OwKind kind = 0; kind < OW_KINDS; kind++) {
        const OwSparse *of_gene = strata->carriers[kind];
        for (const uint32_t *gene = genes; kinds & OW_KIND(kind) && gene < genes + count; gene++)
            for (uint32_t entry = of_gene->start[*gene]; entry < of_gene->start[*gene + 1]; entry++) {
                uint32_t patient = list[listed] = of_gene->column[entry];
                listed += !is_listed[patient]; /* with no branch, which would often be guessed wrong */
                is_listed[patient] = true;
            }
    }
    return g_array_set_size(patients, listed);
}
