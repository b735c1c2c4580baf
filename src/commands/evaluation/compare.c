/* Models, or networks, on the same folds. */
#include "commands/evaluation/protocol.h"

typedef struct {
    OwCall *call;
    const OwProtocol *protocol;
    GPtrArray *labels, *results; /* of the rows so far; the first is what the others are tested against */
    bool by_network;
    unsigned done, planned; /* rows */
} Comparison;

static OwTable *tabulate(const Comparison *comparison)
{
    static const char *const spreads[OW_MEASURES] = {"auc_sd", "auc_pooled_sd", "ap_sd"};
    static const char *const tests[OW_MEASURES] = {"p", "p_pooled", "p_ap"};
    unsigned measures = ow_has_folds(comparison->protocol) ? OW_MEASURES : 1;
    OwTable *table = OW_TABLE({comparison->by_network ? "network" : "model", OW_TEXT});
    ow_add_metric_columns(table, comparison->protocol);
    for (OwMeasure measure = 0; measure < measures; measure++) {
        ow_table_add_column(table, spreads[measure], OW_FIGURE);
        ow_table_add_column(table, tests[measure], OW_SCORE);
    }
    ow_table_add_column(table, "seconds", OW_SCORE);
    for (unsigned row = 0; row < comparison->results->len; row++) {
        const OwEvaluation *result = comparison->results->pdata[row];
        ow_table_add_text(table, comparison->labels->pdata[row]);
        ow_add_metrics(table, comparison->protocol, &result->metrics);
        for (OwMeasure measure = 0; measure < measures; measure++) {
            ow_table_add_number(table, ow_evaluation_spread(result, measure));
            ow_table_add_number(
                table, row > 0 ? ow_evaluations_p(comparison->results->pdata[0], result, measure) : NAN);
        }
        ow_table_add_number(table, round(result->seconds * 1000) / 1000);
    }
    return table;
}

static bool add_row(Comparison *comparison, const char *label, const OwScene *scene, const OwModel *model,
                    GError **error)
{
    OwCall *call = comparison->call;
    OwJobPart part;
    OwJob *job = ow_job_part(&part, call->job, "comparing", comparison->done++, 1, comparison->planned);
    OwRun run = ow_state_run(call->state, model, job);
    run.scene = scene;
    g_autoptr(OwEvaluation) result = ow_evaluate(&run, comparison->protocol, error);
    if (!result)
        return false;
    g_autofree char *remark = model->remark ? model->remark(&run) : NULL;
    if (remark)
        ow_job_note(call->job, "%s: %s", label, remark);
    g_ptr_array_add(comparison->labels, g_strdup(label));
    g_ptr_array_add(comparison->results, g_steal_pointer(&result));
    g_autoptr(OwTable) so_far = tabulate(comparison);
    ow_job_rows(call->job, so_far);
    return true;
}

/* What was not asked for by name is skipped if the data do not suit it. */
static bool try_row(Comparison *comparison, const char *label, const OwScene *scene, const OwModel *model,
                    GError **error)
{
    if (ow_named_models(comparison->call) || (comparison->by_network && comparison->results->len == 0))
        return add_row(comparison, label, scene, model, error);
    g_autoptr(GError) reason = NULL;
    if (!add_row(comparison, label, scene, model, &reason) && !ow_job_cancelled(comparison->call->job))
        ow_job_note(comparison->call->job, "skipped %s: %s", label, reason->message);
    return ow_job_check(comparison->call->job, error);
}

/* The networks in use come first, merged; then each network that is loaded, alone. */
static bool add_networks(Comparison *comparison, const OwModel *model, GError **error)
{
    const OwScene *scene = comparison->call->state->scene;
    const OwEdgeSet *only = scene->network_count == 1 ? scene->network_sets[0] : NULL;
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (unsigned i = 0; i < scene->data->edge_sets->len; i++) {
        const OwEdgeSet *set = scene->data->edge_sets->pdata[i];
        if (ow_is_gene_network(set) && set != only)
            g_ptr_array_add(others, (void *)set->name);
    }
    comparison->planned += others->len;
    OwRun run = ow_state_run(comparison->call->state, model, NULL);
    g_autofree char *merged = g_strdup_printf("%u in use, merged", scene->network_count);
    if (!ow_networks_ready(&run, error) ||
        !try_row(comparison, only ? only->name : merged, scene, model, error))
        return false;
    for (unsigned i = 0; i < others->len; i++) {
        g_autoptr(OwScene) alone = ow_scene_on(scene, scene->data, (const char *[]){others->pdata[i], NULL});
        if (!try_row(comparison, others->pdata[i], alone, model, error))
            return false;
    }
    return true;
}

static bool add_model(Comparison *comparison, const OwModel *model, GError **error)
{
    const OwScene *scene = comparison->call->state->scene;
    if (!comparison->by_network)
        return try_row(comparison, model->name, scene, model, error);
    if (comparison->results->len == 0)
        return add_networks(comparison, model, error);
    g_autofree char *label = g_strconcat("baseline: ", model->name, NULL);
    return try_row(comparison, label, scene, model, error);
}

static bool run_compare(OwCall *call, GError **error)
{
    g_auto(OwProtocol) protocol = {0};
    unsigned by = 0;
    if (!ow_call_choice(call, "by", &by, error) || !ow_call_protocol(call, &protocol, error))
        return false;
    bool by_network = by == 1;
    g_autoptr(GPtrArray) models = ow_call_models_for(call, &protocol, !by_network, error);
    if (!models)
        return false;
    for (unsigned i = 1; by_network && i < models->len; i++)
        if (!((const OwModel *)models->pdata[i])->baseline)
            return ow_fail(error, "by=network takes one model, and models= names several");
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(ow_unref);
    Comparison comparison = {call, &protocol, labels, results, by_network, .planned = models->len};
    for (unsigned i = 0; i < models->len; i++)
        if (!add_model(&comparison, models->pdata[i], error))
            return false;
    if (results->len == 0)
        return ow_fail(error, "no model can run on these data");
    call->table = tabulate(&comparison);
    ow_note_unjudged(call, results->pdata[0]);
    if (isnan(ow_evaluation_spread(results->pdata[0], OW_AUC)))
        ow_job_note(call->job, "a single %s has no spread and allows no test",
                    ow_has_folds(&protocol) ? "split" : "gene");
    return true;
}

static const OwOption compare_options[] = {
    {"by", "model|network", "a row for each model (default), or for each gene network", OW_A_CHOICE},
    {"models", "NAME,...|all", "the models, the first being the one to test against (default all)",
     OW_A_MODEL},
    OW_SCOPE_OPTION,
    OW_BASELINES_OPTION,
    {0},
};

const OwCommand ow_compare_commands[] = {
    {.name = "compare",
     .usage = "",
     .summary = "evaluate all models, or all networks, on the same folds",
     .details =
         "The figures are those of eval. auc_sd is the standard deviation over folds (tumors) or genes "
         "(cancers and seeds), and p is the two-sided paired t-test of auc against the first row, which is "
         "the current model. Tumors have the same for auc_pooled and ap. Folds share their training links, "
         "so read p beside the size of the difference.\n"
         "Each model runs with its own present parameters. One that cannot run on the data is skipped, "
         "with the reason. by=network runs one model on the networks in use, and then on each loaded "
         "network alone.",
     .example = "compare models=heat,pagerank,jaccard; compare by=network task=cancers",
     .options = compare_options,
     .shared_options = ow_protocol_options,
     .run = run_compare},
    {0},
};
