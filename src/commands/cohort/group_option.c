#include "commands/cohort/group_option.h"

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
