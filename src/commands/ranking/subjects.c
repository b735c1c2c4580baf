#include "commands/ranking/subjects.h"
#include "analysis/cohort/driver_seeds.h"
#include "commands/evaluation/protocol.h"
#include "data/cohort/group.h"

const OwOption ow_subject_options[] = {
    {"task", "tumors|cancers", "all samples, or all cancers (default: the current model's)", OW_A_CHOICE},
    {"site", "GROUP", "only the samples of this site or group", OW_A_SITE},
    {"weights", "drivers|equal", "of a sample's genes (default: as for rank)", OW_A_CHOICE},
    {0},
};

void ow_subjects_clear(OwSubjects *subjects)
{
    g_clear_pointer(&subjects->queries, g_array_unref);
}

const OwMembers *ow_subjects_genes(const OwSubjects *subjects)
{
    return ow_scene_members(subjects->run.scene, subjects->task, OW_GENE);
}

static bool task_of(const OwCall *call, OwTask *task, GError **error)
{
    bool for_tumors = ow_call_text(call, "site") || ow_call_text(call, "split");
    unsigned chosen = for_tumors ? OW_TUMORS : ow_state_task(call->state);
    if (!ow_call_choice(call, "task", &chosen, error))
        return false;
    *task = chosen;
    if (for_tumors && chosen == OW_CANCERS)
        return ow_fail(error, "%s= is for tumors, not cancers",
                       ow_call_text(call, "site") ? "site" : "split");
    return ow_task_ready(call->state->scene, chosen, error);
}

bool ow_call_subjects(const OwCall *call, OwSubjects *subjects, GError **error)
{
    if (!task_of(call, &subjects->task, error))
        return false;
    OwTask task = subjects->task;
    const OwScene *scene = call->state->scene;
    const char *site = ow_call_text(call, "site");
    g_autoptr(OwGroup) group = site ? ow_group_new(scene->data->cohort, site, error) : NULL;
    if (site && !group)
        return false;
    subjects->run = ow_state_run(call->state, ow_state_model_for(call->state, task), call->job);
    subjects->queries = ow_queries_new();
    const OwMembers *members = ow_scene_members(scene, task, ow_task_layer(task));
    for (const uint32_t *subject = members->nodes; subject < members->nodes + members->count; subject++) {
        /* A name that only a clinical table has is no part of the cohort. */
        if (task == OW_TUMORS && ow_sparse_degree(scene->links[task], *subject) == 0)
            continue;
        if (group && group->patient_of[*subject] == OW_NONE)
            continue;
        OwQuery query = ow_query_for_subject(scene, task, *subject);
        g_array_append_val(subjects->queries, query);
    }
    if (site && subjects->queries->len == 0)
        return ow_fail(error, "no sample of %s has an alteration that counts; pick another site=", site);
    ow_run_note_remark(&subjects->run);
    bool by_drivers = ow_state_weighs_tumors(call->state);
    return ow_call_weights(call, &by_drivers, error) &&
           ow_weigh_queries(&subjects->run, by_drivers, (OwQuery *)subjects->queries->data,
                            subjects->queries->len, error);
}
