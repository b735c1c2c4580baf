/* Models, or networks, on the same folds. */
#include "commands/evaluation/experiments.h"
#include "eval/model_comparison.h"
#include "models/baselines.h"

typedef struct {
    OwCall *call;
    OwProtocol protocol;
    OwEvaluation *first; /* what the others are tested against */
    bool by_network;
    size_t done, planned;
} Comparison;

static void clear_comparison(Comparison *comparison)
{
    ow_protocol_clear(&comparison->protocol);
    g_clear_pointer(&comparison->first, ow_evaluation_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, clear_comparison)

static void add_once(GPtrArray *models, const OwModel *model)
{
    if (!g_ptr_array_find(models, model, NULL))
        g_ptr_array_add(models, (void *)model);
}

static void add_suitable(GPtrArray *models, const OwProtocol *protocol, bool baselines)
{
    for (unsigned i = 0; i < ow_model_count(); i++)
        if (ow_model_at(i)->baseline == baselines && ow_protocol_suits(protocol, ow_model_at(i), NULL))
            add_once(models, ow_model_at(i));
}

static bool add_named(GPtrArray *models, const char *list, const OwProtocol *protocol, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        const OwModel *model = ow_model_find(g_strstrip(*name), error);
        if (!model)
            return false;
        if (!ow_protocol_suits(protocol, model, error)) {
            g_prefix_error(error, "models=%s: ", list);
            return false;
        }
        add_once(models, model);
    }
    return true;
}

static const char *named_models(const OwCall *call)
{
    const char *list = ow_call_text(call, "models");
    return list && g_ascii_strcasecmp(list, "all") != 0 ? list : NULL;
}

GPtrArray *ow_call_models(const OwCall *call, OwTask task, bool all_by_default, GError **error)
{
    return ow_call_models_for(call, &(OwProtocol){.task = task}, all_by_default, error);
}

GPtrArray *ow_call_models_for(const OwCall *call, const OwProtocol *protocol, bool all_by_default,
                              GError **error)
{
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    bool baselines = true;
    if (!ow_call_flag(call, "baselines", &baselines, error))
        return NULL;
    if (named_models(call)) {
        if (!add_named(models, named_models(call), protocol, error))
            return NULL;
    } else {
        add_once(models, ow_holds_seeds(protocol) ? call->state->model
                                                  : ow_state_model_for(call->state, protocol->task));
        if (all_by_default || ow_call_text(call, "models"))
            add_suitable(models, protocol, false);
    }
    if (baselines && ow_holds_seeds(protocol))
        add_once(models, ow_degree_model());
    else if (baselines)
        add_suitable(models, protocol, true);
    return g_steal_pointer(&models);
}

static unsigned measures_of(const Comparison *comparison)
{
    return ow_has_folds(&comparison->protocol) ? OW_MEASURES : 1;
}

static void open_table(const Comparison *comparison)
{
    static const char *const spreads[OW_MEASURES] = {"auc_sd", "auc_pooled_sd", "ap_sd"};
    static const char *const tests[OW_MEASURES] = {"p", "p_pooled", "p_ap"};
    OwTable *table = comparison->call->table =
        OW_TABLE({comparison->by_network ? "network" : "model", OW_TEXT});
    ow_add_figure_columns(table, &comparison->protocol);
    for (OwMeasure measure = 0; measure < measures_of(comparison); measure++) {
        ow_table_add_column(table, spreads[measure], OW_FIGURE);
        ow_table_add_column(table, tests[measure], OW_SCORE);
    }
    ow_table_add_column(table, "seconds", OW_SCORE);
}

static bool add_row(Comparison *comparison, const char *label, const OwScene *scene, const OwModel *model,
                    GError **error)
{
    OwCall *call = comparison->call;
    ow_job_progress(call->job, "comparing", (double)comparison->done++ / (double)comparison->planned);
    OwJob quiet = {.parent = call->job};
    OwRun run = ow_state_run(call->state, model, &quiet);
    run.scene = scene;
    g_autoptr(OwEvaluation) result = ow_evaluate(&run, &comparison->protocol, error);
    if (!result)
        return false;
    g_autofree char *remark = model->remark ? model->remark(&run) : NULL;
    if (remark)
        ow_job_note(call->job, "%s: %s", label, remark);

    ow_table_add_text(call->table, label);
    ow_add_metrics(call->table, &comparison->protocol, &result->metrics);
    for (OwMeasure measure = 0; measure < measures_of(comparison); measure++) {
        ow_table_add_number(call->table, ow_evaluation_spread(result, measure));
        ow_table_add_number(call->table,
                            comparison->first ? ow_evaluations_p(comparison->first, result, measure) : NAN);
    }
    ow_table_add_number(call->table, round(result->seconds * 1000) / 1000);
    if (!comparison->first)
        comparison->first = ow_evaluation_ref(result);
    return true;
}

/* What was not asked for by name is skipped if the data do not suit it. */
static bool try_row(Comparison *comparison, const char *label, const OwScene *scene, const OwModel *model,
                    GError **error)
{
    if (named_models(comparison->call) || (comparison->by_network && !comparison->first))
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
        g_autoptr(OwScene) alone = ow_scene_using(scene, (const char *[]){others->pdata[i], NULL});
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
    if (!comparison->first)
        return add_networks(comparison, model, error);
    g_autofree char *label = g_strconcat("baseline: ", model->name, NULL);
    return try_row(comparison, label, scene, model, error);
}

bool ow_run_compare(OwCall *call, GError **error)
{
    g_auto(Comparison) comparison = {.call = call};
    unsigned by = 0;
    if (!ow_call_choice(call, "by", &by, error) || !ow_call_protocol(call, &comparison.protocol, error))
        return false;
    comparison.by_network = by == 1;
    g_autoptr(GPtrArray) models =
        ow_call_models_for(call, &comparison.protocol, !comparison.by_network, error);
    if (!models)
        return false;
    for (unsigned i = 1; comparison.by_network && i < models->len; i++)
        if (!((const OwModel *)models->pdata[i])->baseline)
            return ow_fail(error, "by=network takes one model, and models= names several");
    comparison.planned = models->len;
    open_table(&comparison);
    for (unsigned i = 0; i < models->len; i++)
        if (!add_model(&comparison, models->pdata[i], error))
            return false;
    if (!comparison.first)
        return ow_fail(error, "no model can run on these data");
    ow_note_unjudged(call, comparison.first);
    if (isnan(ow_evaluation_spread(comparison.first, OW_AUC)))
        ow_job_note(call->job, "a single %s has no spread and allows no test",
                    ow_has_folds(&comparison.protocol) ? "split" : "cancer gene");
    return true;
}
