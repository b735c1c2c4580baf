#include "commands/cohort/group_option.h"

OwGroup *ow_state_group(const OwState *state, GError **error)
{
    const OwDataset *data = state->scene->data;
    const char *const *sites = ow_cohort_column(data->cohort, "site", NULL);
    const char *name = NULL;
    if (state->pick.kind == OW_FROM_SITE)
        name = state->pick.names[0];
    else if (state->pick.kind == OW_FROM_SAMPLE && sites)
        name = sites[ow_dataset_find(data, OW_SAMPLE, state->pick.names[0], NULL)];
    return ow_group_new(data->cohort, name ? name : "all", error);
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
    g_autofree char *both = g_strconcat(site, " & ", group, NULL);
    return ow_group_new(cohort, both, error);
}
