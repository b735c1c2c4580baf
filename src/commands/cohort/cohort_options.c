#include "commands/cohort/cohort_options.h"

#include "analysis/drivers/drivers.h"
#include "commands/cohort/subnetworks_command.h"
#include "data/builtin/unasked.h"
#include "data/cohort/grouping.h"

/* What a figure has room for: by default, and at all. */
enum { MOST_LEADING = 25, MOST_GENES = 200 };

OwGroup *ow_state_group(const OwState *state, GError **error)
{
    const OwDataset *data = state->scene->data;
    if (state->pick.kind == OW_FROM_SITE)
        return ow_group_new(data->cohort, state->pick.names[0], error);
    if (state->pick.kind == OW_FROM_SAMPLE)
        return ow_judging_group(data->cohort, ow_dataset_find(data, OW_SAMPLE, state->pick.names[0], NULL));
    g_autoptr(OwCondition) everyone = ow_condition_everyone();
    return ow_group_meeting(data->cohort, everyone, error);
}

bool ow_call_names_group(const OwCall *call)
{
    return ow_call_text(call, "site") || ow_call_text(call, "group");
}

OwGroup *ow_call_group(const OwCall *call, GError **error)
{
    const OwCohort *cohort = call->state->scene->data->cohort;
    const char *site = ow_call_text(call, "site");
    const char *group = ow_call_text(call, "group");
    if (!site && !group)
        return ow_state_group(call->state, error);
    if (!site || !group)
        return ow_group_new(cohort, site ? site : group, error);
    g_autoptr(OwGroup) within = ow_group_new(cohort, site, error);
    g_autoptr(OwCondition) condition = within ? ow_condition_parse(cohort, group, error) : NULL;
    return condition ? ow_group_narrow(within, condition, error) : NULL;
}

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

OwGeneList *ow_call_gene_file(const OwCall *call, GError **error)
{
    const char *file = ow_call_text(call, "file");
    g_autofree char *path = ow_call_path(call, file);
    g_autoptr(OwGeneList) table = ow_gene_list_read(path, ow_call_text(call, "column"), call->job, error);
    const OwSource *network = ow_dataset_part(call->state->scene->data, OW_PART_NETWORK);
    if (!table || !network || !network->unasked)
        return g_steal_pointer(&table);
    g_autoptr(OwNames) names = ow_names_new(NULL, NULL);
    for (unsigned i = 0; i < table->genes->len; i++) {
        const char *name = g_array_index(table->genes, OwListedGene, i).name;
        ow_names_add(names, name, strlen(name));
    }
    if (table->genes->len > 0 &&
        (ow_names_look_rodent(names) || g_str_has_prefix(ow_names_text(names, 0), "ENSMUSG")))
        return ow_fail_null(
            error,
            "%s: these look like mouse genes (such as %s), and the built-in network is human; "
            "load a network of that species, or load builtin:network to match them by name",
            file, ow_names_text(names, 0));
    return g_steal_pointer(&table);
}
