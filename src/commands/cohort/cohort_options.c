#include "commands/cohort/cohort_options.h"

#include "data/builtin/unasked.h"
#include "data/cohort/grouping.h"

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
