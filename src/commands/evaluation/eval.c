/* Cross-validating the current model, beside the baselines. */
#include "commands/evaluation/protocol.h"

typedef struct {
    OwCall *call;
    const OwProtocol *protocol;
    bool by_cancer, by_seed;
} Job;

static bool open_table(Job *job, GError **error)
{
    const char *by = ow_call_text(job->call, "by");
    OwTable *table = job->call->table = OW_TABLE({"model", OW_TEXT});
    if (by && ow_holds_seeds(job->protocol)) {
        if (g_ascii_strcasecmp(by, "seed") != 0)
            return ow_fail(error, "by=%s: the seeds' figures can only be broken down by=seed", by);
        job->by_seed = true;
        ow_table_add_column(table, "seed", OW_TEXT);
        ow_table_add_column(table, "weight", OW_SCORE);
    } else if (by && job->protocol->task == OW_CANCERS) {
        if (g_ascii_strcasecmp(by, "cancer") != 0)
            return ow_fail(error, "by=%s: the cancers' figures can only be broken down by=cancer", by);
        job->by_cancer = true;
        ow_table_add_column(table, "cancer", OW_TEXT);
        ow_table_add_column(table, "name", OW_TEXT);
    } else if (by) {
        g_autofree char *column = g_utf8_strdown(by, -1);
        ow_table_add_column(table, column, OW_TEXT);
        ow_table_add_column(table, "samples", OW_INTEGER);
    }
    ow_add_metric_columns(table, job->protocol);
    return true;
}

static void add_groups(const Job *job, const OwModel *model, const OwEvaluation *result, bool tell)
{
    OwTable *table = job->call->table;
    for (uint32_t group = 0; group < job->protocol->groups->count; group++) {
        const OwMetrics *metrics = &g_array_index(result->groups, OwMetrics, group);
        if (metrics->cases == 0) {
            ow_job_note(tell ? job->call->job : NULL, "%s has no held-out link to measure",
                        job->protocol->groups->names[group]);
            continue;
        }
        ow_table_add_text(table, model->name);
        ow_table_add_text(table, job->protocol->groups->names[group]);
        ow_table_add_number(table, job->protocol->groups->sizes[group]);
        ow_add_metrics(table, job->protocol, metrics);
    }
}

/* A row for each seed, or for the cases of each cancer. */
static void add_cases(const Job *job, const OwModel *model, const OwEvaluation *result)
{
    const OwDataset *data = job->call->state->scene->data;
    OwTable *table = job->call->table;
    const OwCase *cases = (const OwCase *)result->cases->data;
    for (size_t first = 0, end = 1; first < result->cases->len; first = end++) {
        const OwCase *held = &cases[first];
        while (job->by_cancer && end < result->cases->len && cases[end].subject == held->subject)
            end++;
        ow_table_add_text(table, model->name);
        if (job->by_cancer) {
            ow_table_add_node(table, OW_CANCER, ow_node_name(data, OW_CANCER, held->subject));
            ow_table_add_text(table, ow_node_label(data, OW_CANCER, held->subject));
        } else {
            ow_table_add_node(table, held->layer, ow_node_name(data, held->layer, held->node));
            ow_table_add_number(table, held->weight);
        }
        OwMetrics metrics = ow_case_metrics(held, end - first);
        ow_add_metrics(table, job->protocol, &metrics);
    }
}

static bool add_model(const Job *job, const OwModel *model, bool current, GError **error)
{
    /* The baselines take no time, and would only set the progress bar back. */
    OwJob quiet = {.parent = job->call->job};
    OwRun run = ow_state_run(job->call->state, model, current ? job->call->job : &quiet);
    g_autoptr(OwEvaluation) result = ow_evaluate(&run, job->protocol, error);
    if (!result)
        return false;
    ow_run_note_remark(&run);
    if (current)
        ow_note_unjudged(job->call, result);
    if (job->protocol->groups) {
        add_groups(job, model, result, current);
    } else if (job->by_seed || job->by_cancer) {
        add_cases(job, model, result);
    } else {
        ow_table_add_text(job->call->table, model->name);
        ow_add_metrics(job->call->table, job->protocol, &result->metrics);
    }
    return true;
}

static bool run_eval(OwCall *call, GError **error)
{
    g_auto(OwProtocol) protocol = {0};
    Job job = {.call = call, .protocol = &protocol};
    if (!ow_call_protocol(call, &protocol, error) || !open_table(&job, error))
        return false;
    const char *column = ow_has_folds(&protocol) ? ow_call_text(call, "by") : NULL;
    g_autoptr(OwGrouping) groups = column ? ow_grouping_new(call->state->scene->data, column, error) : NULL;
    if (column && !groups)
        return false;
    protocol.groups = groups;
    g_autoptr(GPtrArray) models = ow_call_models_for(call, &protocol, false, error);
    if (!models)
        return false;
    if (protocol.validation > 0)
        ow_job_note(
            call->job,
            "eval picks no parameters, so it trains on the validation part too; tune uses it to pick them");
    if (call->state->pick.kind & (OW_FROM_SITE | OW_FROM_LIST) && !ow_holds_seeds(&protocol))
        ow_job_note(call->job,
                    "this tests the links of all %s; eval scope=seeds tests the ranking of the present seeds",
                    ow_task_name(protocol.task));
    for (unsigned i = 0; i < models->len; i++)
        if (!add_model(&job, models->pdata[i], i == 0, error))
            return false;
    return true;
}

const OwCommand ow_eval_commands[] = {
    {.name = "eval",
     .usage = "",
     .summary = "cross-validate the current model, beside the baselines",
     .details = "For tumors, auc is taken within each sample, auc_pooled over all pairs as in the paper, and "
                "ap is the average precision; each is the mean over the folds. A fold judges the pairs of a "
                "sample and a gene that each have a training link in it, and a gene is a negative only where "
                "it was assayed. A link that a patient's samples share is held out for all of them at once.\n"
                "For cancers, each cancer-gene link is held out in turn and ranked against the genes of no "
                "cancer. top1, top5 and top10 count the cases in the top 1, 5 and 10 per cent.\n"
                "scope=seeds asks how well the present seeds find each other. Each is held out in turn, or "
                "the 200 heaviest, and ranked against the genes that are no seed; auc is the mean, weighted "
                "as the seeds are, and cases their effective number. A held-out gene loses its cancer links "
                "too. The evidence that chose a tumor's or a site's seeds is left out, and a model that "
                "reads the cohort does not see their patients. auc_se is the standard error.\n"
                "The baselines propagate nothing. A model that does not beat them has learnt nothing from "
                "its seeds.",
     .example = "eval; eval hold=gene; site all; eval scope=seeds",
     .options =
         (const OwOption[]){{"by", "site|cancer|seed|COLUMN",
                             "a row for each site, cancer, seed or value of a clinical column", OW_A_COLUMN},
                            OW_SCOPE_OPTION,
                            OW_BASELINES_OPTION,
                            {0}},
     .shared_options = ow_protocol_options,
     .run = run_eval},
    {0},
};
