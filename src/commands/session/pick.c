/* Picking a tumor, a group of tumors or a cancer as the seeds. */
#include "analysis/cohort/driver_seeds.h"
#include "base/text.h"
#include "commands/cohort/cohort_options.h"
#include "commands/cohort/subnetworks_command.h"
#include "data/cohort/grouping.h"
#include "shell/command.h"

enum { NAMED_SEEDS = 5 };

/* It sorts the query's seeds. */
static void note_drivers(const OwDataset *data, OwQuery *query, OwJob *job)
{
    qsort(query->seeds, query->seed_count, sizeof *query->seeds, ow_compare_seed_weights);
    const char *names[NAMED_SEEDS];
    for (size_t i = 0; i < MIN(query->seed_count, NAMED_SEEDS); i++)
        names[i] = ow_node_name(data, OW_GENE, query->seeds[i].node);
    g_autofree char *list = ow_list_names(names, query->seed_count, NAMED_SEEDS);
    ow_job_note(job, "the seeds of %s are its %u likeliest driver%s: %s", query->group, query->seed_count,
                ow_plural(query->seed_count), list);
}

static bool pick_one(OwCall *call, OwSeedKind kind, const char *name, GError **error)
{
    OwState *state = ow_call_change(call);
    ow_state_set_pick(state, kind, (const char *const[]){name, NULL}, NULL, call->job);
    if (!ow_call_weights(call, &state->pick.by_drivers, error))
        return false;
    if (kind != OW_FROM_CANCER && state->pick.by_drivers && !ow_can_weigh_by_drivers(state->scene))
        ow_job_note(call->job, "with fewer than %d patients drivers cannot be told, so the seeds weigh %s",
                    OW_LEAST_PATIENTS_TO_JUDGE, kind == OW_FROM_SITE ? "by frequency" : "the same");
    /* The drivers are found here, where the work can be cancelled. */
    g_auto(OwQuery) query = {0};
    if (!ow_state_query(state, call->job, &query, error))
        return false;
    if (kind == OW_FROM_SITE && query.by_drivers && query.seed_count > 0)
        note_drivers(state->scene->data, &query, call->job);
    return true;
}

static OwTable *list_subjects(const OwScene *scene, OwTask task)
{
    unsigned layer = ow_task_layer(task);
    const char *const *details =
        ow_dataset_attribute(scene->data, layer, task == OW_TUMORS ? "site" : "name");
    OwTable *table = OW_TABLE({ow_layer(scene->data, layer)->name, OW_TEXT},
                              {task == OW_TUMORS ? "site" : "name", OW_TEXT}, {"genes", OW_INTEGER});
    for (uint32_t subject = 0; subject < scene->links[task]->rows; subject++) {
        ow_table_add_node(table, layer, ow_node_name(scene->data, layer, subject));
        ow_table_add_text(table, details ? details[subject] : NULL);
        ow_table_add_number(table, ow_sparse_degree(scene->links[task], subject));
    }
    return table;
}

static bool pick_subject(OwCall *call, OwTask task, GError **error)
{
    const OwScene *scene = call->state->scene;
    if (!ow_task_ready(scene, task, error))
        return false;
    if (call->arg_count == 0) {
        call->table = list_subjects(scene, task);
        return !ow_call_text(call, "weights") || ow_fail(error, "weights= needs a sample; name one too");
    }
    g_autofree char *name = g_strjoinv(" ", call->args);
    unsigned layer = ow_task_layer(task);
    uint32_t subject = ow_dataset_find(scene->data, layer, name, error);
    if (subject == OW_NONE)
        return false;
    return pick_one(call, task == OW_TUMORS ? OW_FROM_SAMPLE : OW_FROM_CANCER,
                    ow_node_name(scene->data, layer, subject), error);
}

static bool run_sample(OwCall *call, GError **error)
{
    return pick_subject(call, OW_TUMORS, error);
}

static bool run_cancer(OwCall *call, GError **error)
{
    return pick_subject(call, OW_CANCERS, error);
}

static OwTable *list_sites(const OwDataset *data)
{
    OwTable *table = OW_TABLE({"site", OW_TEXT}, {"samples", OW_INTEGER}, {"patients", OW_INTEGER});
    g_autoptr(OwGrouping) sites = ow_grouping_new(data, "site", NULL);
    for (uint32_t site = 0; sites && site < sites->count; site++) {
        ow_table_add_text(table, sites->names[site]);
        ow_table_add_number(table, sites->sizes[site]);
        ow_table_add_number(table, sites->patients[site]);
    }
    if (!sites) {
        ow_table_add_text(table, "all");
        ow_table_add_number(table, data->cohort->sample_count);
        ow_table_add_number(table, data->cohort->patient_count);
    }
    return table;
}

static bool pick_carriers(OwCall *call, GError **error)
{
    if (call->arg_count > 0)
        return ow_fail(
            error,
            "subnetwork= narrows the picked group; pick the group first, with a site command of its own");
    g_autofree char *genes = ow_call_subnetwork_genes(call, error);
    g_autoptr(OwGroup) within = genes ? ow_state_group(call->state, error) : NULL;
    if (!within)
        return false;
    g_auto(GStrv) names = g_strsplit(genes, ",", -1);
    g_autoptr(OwCondition) carriers = ow_condition_carriers(within->cohort, (const char *const *)names);
    g_autoptr(OwGroup) group = ow_group_narrow(within, carriers, error);
    return group && pick_one(call, OW_FROM_SITE, group->name, error);
}

static bool run_site(OwCall *call, GError **error)
{
    const OwScene *scene = call->state->scene;
    if (!ow_task_ready(scene, OW_TUMORS, error))
        return false;
    if (ow_call_text(call, "subnetwork"))
        return pick_carriers(call, error);
    if (call->arg_count == 0) {
        call->table = list_sites(scene->data);
        return !ow_call_text(call, "weights") || ow_fail(error, "weights= needs a group; name one too");
    }
    g_autofree char *name = g_strjoinv(" ", call->args);
    g_autoptr(OwGroup) group = ow_group_new(scene->data->cohort, name, error);
    return group && pick_one(call, OW_FROM_SITE, group->name, error);
}

const OwCommand ow_pick_commands[] = {
    {.name = "sample",
     .usage = "[ID]",
     .summary = "start from a tumor's altered genes",
     .details =
         "Each gene weighs by the chance that it drives this tumor, as the other patients of its site tell "
         "it; no network enters that. With fewer than 10 patients loaded the weights are equal, as they are "
         "for models that learn from the cohort themselves. Without an id, it lists the samples.",
     .example = "sample BRCA-001; rank top=5",
     .most_args = OW_MANY,
     .noun = OW_A_SAMPLE,
     .options =
         (const OwOption[]){
             {"weights", "drivers|equal", "how the genes weigh (default drivers)", OW_A_CHOICE}, {0}},
     .flags = OW_CHANGES,
     .needs = OW_NEEDS_DRIVERS,
     .run = run_sample},
    {.name = "site",
     .usage = "[GROUP]",
     .summary = "start from a site, all tumors, or any other group of them",
     .details =
         "The seeds are the group's drivers, found without any network. Each weighs the square root of the "
         "share of the group's patients whom it is expected to drive. With weights=frequency every altered "
         "gene is a seed, and weighs the share that has it altered. Without a name, it lists the sites.\n"
         "A group is all, a site (LUAD), one of several loaded MAFs by its name, a clinical value "
         "(stage=I,II), a range (\"age<50\" or \"age>=50\", in quotes), or the carriers of a gene or of any "
         "of several (KRAS,NRAS). Put \"not\" before a condition for its opposite, and join conditions with "
         "&, as in LUAD & not TP53. A tumor with no value, or in which the gene was not assayed, meets "
         "neither a condition nor its opposite. Cohort commands then work on this group, and their group= is "
         "written the same way.",
     .example = "site COAD; rank top=5; site COAD & not KRAS; seeds",
     .most_args = OW_MANY,
     .noun = OW_A_SITE,
     .options =
         (const OwOption[]){
             {"weights", "drivers|frequency", "which genes are seeds (default drivers)", OW_A_CHOICE},
             {"subnetwork", "N", "the carriers of that row of `subnetworks`, in the picked group", OW_PLAIN},
             {0}},
     .flags = OW_CHANGES | OW_TAKES_PAIRS,
     .needs = OW_NEEDS_DRIVERS,
     .run = run_site},
    {.name = "cancer",
     .usage = "[ID-OR-NAME]",
     .summary = "start from a cancer and its genes, miRNAs and lncRNAs",
     .details = "Without a name, it lists the cancers. Like sample, site and seeds, it switches to heat or "
                "trwr if the model cannot take its seeds.",
     .example = "cancer \"Breast cancer\"; rank top=5",
     .most_args = OW_MANY,
     .noun = OW_A_CANCER,
     .flags = OW_CHANGES,
     .run = run_cancer},
    {0},
};
