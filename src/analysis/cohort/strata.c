#include "analysis/cohort/strata.h"

#include "analysis/cohort/confounders.h"

OwStrata *ow_strata_by(const OwGroup *group, const uint32_t *sites)
{
    OwStrata *strata = g_new(OwStrata, 1);
    *strata = (OwStrata){.group = group, .batch_of = g_new(uint32_t, group->patient_count + 1)};
    for (OwKind kind = 0; kind < OW_KINDS; kind++) {
        if (group->cohort->kinds & OW_KIND(kind)) {
            strata->carriers[kind] = ow_carriers_of(group, kind);
            strata->burdens[kind] = ow_burdens(group, OW_KIND(kind));
        }
    }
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
        ow_carriers_clear(&strata->carriers[kind]);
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

uint32_t ow_strata_carrier_count(const OwStrata *strata, uint32_t gene, OwKind kind)
{
    return strata->carriers[kind].of_gene ? ow_sparse_degree(strata->carriers[kind].of_gene, gene) : 0;
}

GArray *ow_strata_carriers(const OwStrata *strata, uint32_t gene, OwKinds kinds)
{
    GArray *patients = g_array_new(false, false, sizeof(uint32_t));
    g_autofree bool *is_listed = g_new0(bool, strata->group->patient_count + 1);
    for (OwKind kind = 0; kind < OW_KINDS; kind++) {
        const OwSparse *of_gene = strata->carriers[kind].of_gene;
        for (uint32_t i = 0; kinds & OW_KIND(kind) && i < ow_strata_carrier_count(strata, gene, kind); i++) {
            uint32_t patient = of_gene->column[of_gene->start[gene] + i];
            if (!is_listed[patient])
                g_array_append_val(patients, patient);
            is_listed[patient] = true;
        }
    }
    return patients;
}
