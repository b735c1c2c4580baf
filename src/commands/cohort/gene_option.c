/* The genes that a figure or a test is about. */
#include "analysis/drivers/drivers.h"
#include "commands/cohort/cohort_options.h"
#include "commands/cohort/subnetworks_command.h"

/* What a figure has room for: by default, and at all. */
enum { MOST_LEADING = 25, MOST_GENES = 200 };

static GArray *named_genes(const OwDataset *data, const char *list, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    if (g_strv_length(names) > MOST_GENES)
        return ow_fail_null(error, "there is room for at most %d genes, not %u", MOST_GENES,
                            g_strv_length(names));
    g_autoptr(GArray) genes = g_array_new(false, false, sizeof(uint32_t));
    g_autofree bool *is_listed = g_new0(bool, data->cohort->gene_count + 1);
    for (char **name = names; *name; name++) {
        uint32_t gene = ow_dataset_find(data, OW_GENE, g_strstrip(*name), error);
        if (gene == OW_NONE)
            return NULL;
        if (!is_listed[gene])
            g_array_append_val(genes, gene);
        is_listed[gene] = true;
    }
    return g_steal_pointer(&genes);
}

GArray *ow_call_genes(const OwCall *call, const OwGroup *group, const char *count_key, uint32_t least,
                      GError **error)
{
    const char *list = ow_call_text(call, "genes");
    bool of_subnetwork = ow_call_text(call, "subnetwork") != NULL;
    size_t count = 0;
    if (!ow_call_count(call, count_key, 1, MOST_GENES, &count, error))
        return NULL;
    if ((list != NULL) + of_subnetwork + (count > 0) > 1)
        return ow_fail_null(error, "give only one of genes=, subnetwork= and %s=", count_key);
    if (list)
        return named_genes(group->cohort->data, list, error);
    if (of_subnetwork) {
        g_autofree char *members = ow_call_subnetwork_genes(call, error);
        return members ? named_genes(group->cohort->data, members, error) : NULL;
    }
    g_autoptr(OwDrivers) drivers = ow_drivers_of(call->state->scene, group, call->job, error);
    if (!drivers)
        return NULL;
    if (drivers->altered_count == 0)
        return ow_fail_null(error, "no gene is altered in %s", ow_group_label(group));
    return count > 0 ? ow_drivers_leading(drivers, count, count)
                     : ow_drivers_leading(drivers, least, MOST_LEADING);
}
