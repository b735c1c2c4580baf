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
} Contest;

static void clear_contest(Contest *contest)
{
    ow_protocol_clear(&contest->protocol);
    g_clear_pointer(&contest->first, ow_evaluation_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contest, clear_contest)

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

static unsigned measures_of(const Contest *contest)
{
    return ow_has_folds(&contest->protocol) ? OW_MEASURES : 1;
}

static void open_table(const Contest *contest)
{
    static const char *const spreads[OW_MEASURES] = {"auc_sd", "auc_pooled_sd", "ap_sd"};
    static const char *const tests[OW_MEASURES] = {"p", "p_pooled", "p_ap"};
    OwTable *table = contest->call->table = OW_TABLE({contest->by_network ? "network" : "model", OW_TEXT});
    ow_add_figure_columns(table, &contest->protocol);
    for (OwMeasure measure = 0; measure < measures_of(contest); measure++) {
        ow_table_add_column(table, spreads[measure], OW_FIGURE);
        ow_table_add_column(table, tests[measure], OW_SCORE);
    }
    ow_table_add_column(table, "seconds", OW_SCORE);
}

static bool add_row(Contest *contest, const char *label, const OwScene *scene, const OwModel *model,
                    GError **error)
{
    OwCall *call = contest->call;
    ow_job_progress(call->job, "comparing", (double)contest->done++ / (double)contest->planned);
    OwJob quiet = {.parent = call->job};
    OwRun run = ow_state_run(call->state, model, &quiet);
    run.scene = scene;
    g_autoptr(OwEvaluation) result = ow_evaluate(&run, &contest->protocol, error);
    if (!result)
        return false;
    g_autofree char *remark = model->remark ? model->remark(&run) : NULL;
    if (remark)
        ow_job_note(call->job, "%s: %s", label, remark);

    ow_table_add_text(call->table, label);
    ow_add_metrics(call->table, &contest->protocol, &result->figures);
    for (OwMeasure measure = 0; measure < measures_of(contest); measure++) {
        ow_table_add_number(call->table, ow_evaluation_spread(result, measure));
        ow_table_add_number(call->table,
                            contest->first ? ow_evaluations_p(contest->first, result, measure) : NAN);
    }
    ow_table_add_number(call->table, round(result->seconds * 1000) / 1000);
    if (!contest->first)
        contest->first = ow_evaluation_ref(result);
    return true;
}

/* What was not asked for by name is skipped if the data do not suit it. */
static bool try_row(Contest *contest, const char *label, const OwScene *scene, const OwModel *model,
                    GError **error)
{
    if (named_models(contest->call) || (contest->by_network && !contest->first))
        return add_row(contest, label, scene, model, error);
    g_autoptr(GError) reason = NULL;
    if (!add_row(contest, label, scene, model, &reason) && !ow_job_cancelled(contest->call->job))
        ow_job_note(contest->call->job, "skipped %s: %s", label, reason->message);
    return ow_job_check(contest->call->job, error);
}

/* The networks in use come first, merged; then each network that is loaded, alone. */
static bool add_networks(Contest *contest, const OwModel *model, GError **error)
{
    const OwScene *scene = contest->call->state->scene;
    const OwEdgeSet *only = scene->network_count == 1 ? scene->network_sets[0] : NULL;
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (unsigned i = 0; i < scene->data->edge_sets->len; i++) {
        const OwEdgeSet *set = scene->data->edge_sets->pdata[i];
        if (ow_is_gene_network(set) && set != only)
            g_ptr_array_add(others, (void *)set->name);
    }
    contest->planned += others->len;
    OwRun run = ow_state_run(contest->call->state, model, NULL);
    g_autofree char *merged = g_strdup_printf("%u in use, merged", scene->network_count);
    if (!ow_networks_ready(&run, error) || !try_row(contest, only ? only->name : merged, scene, model, error))
        return false;
    for (unsigned i = 0; i < others->len; i++) {
        g_autoptr(OwScene) alone = ow_scene_using(scene, (const char *[]){others->pdata[i], NULL});
        if (!try_row(contest, others->pdata[i], alone, model, error))
            return false;
    }
    return true;
}

static bool add_model(Contest *contest, const OwModel *model, GError **error)
{
    const OwScene *scene = contest->call->state->scene;
    if (!contest->by_network)
        return try_row(contest, model->name, scene, model, error);
    if (!contest->first)
        return add_networks(contest, model, error);
    g_autofree char *label = g_strconcat("baseline: ", model->name, NULL);
    return try_row(contest, label, scene, model, error);
}

bool ow_run_compare(OwCall *call, GError **error)
{
    g_auto(Contest) contest = {.call = call};
    unsigned by = 0;
    if (!ow_call_choice(call, "by", &by, error) || !ow_call_protocol(call, &contest.protocol, error))
        return false;
    contest.by_network = by == 1;
    g_autoptr(GPtrArray) models = ow_call_models_for(call, &contest.protocol, !contest.by_network, error);
    if (!models)
        return false;
    for (unsigned i = 1; contest.by_network && i < models->len; i++)
        if (!((const OwModel *)models->pdata[i])->baseline)
            return ow_fail(error, "by=network takes one model, and models= names several");
    contest.planned = models->len;
    open_table(&contest);
    for (unsigned i = 0; i < models->len; i++)
        if (!add_model(&contest, models->pdata[i], error))
            return false;
    if (!contest.first)
        return ow_fail(error, "no model can run on these data");
    if (isnan(ow_evaluation_spread(contest.first, OW_AUC)))
        ow_job_note(call->job, "a single %s has no spread and allows no test",
                    ow_has_folds(&contest.protocol) ? "split" : "cancer gene");
    return true;
}
