/* ROC and precision-recall curves of several models on the same held-out links. */
#include "commands/plots.h"

typedef enum { ROC, POOLED_ROC, PRECISION } Curve;

static void add_model(GPtrArray *models, const OwModel *model)
{
    if (!g_ptr_array_find(models, model, NULL))
        g_ptr_array_add(models, (void *)model);
}

static bool add_named_models(GPtrArray *models, const char *list, OwTask task, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        const OwModel *model = ow_model_find(*name, error);
        if (!model)
            return false;
        if (!model->tasks[task])
            return ow_fail(error, "models=%s: %s is no model for %s", list, model->name, ow_task_name(task));
        add_model(models, model);
    }
    return true;
}

static GPtrArray *models_to_draw(const OwCall *call, OwTask task, GError **error)
{
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    const char *list = ow_call_text(call, "models");
    bool all = list && g_ascii_strcasecmp(list, "all") == 0;
    bool baselines = true;
    if (!ow_call_flag(call, "baselines", &baselines, error))
        return NULL;
    if (!list || all)
        add_model(models, ow_state_model_for(call->state, task));
    else if (!add_named_models(models, list, task, error))
        return NULL;
    for (unsigned i = 0; all && i < ow_model_count(); i++)
        if (ow_model_at(i)->tasks[task] && !ow_model_at(i)->baseline)
            add_model(models, ow_model_at(i));
    for (unsigned i = 0; baselines && i < ow_model_count(); i++)
        if (ow_model_at(i)->tasks[task] && ow_model_at(i)->baseline)
            add_model(models, ow_model_at(i));
    return g_steal_pointer(&models);
}

static char *curve_name(const OwModel *model, const OwEvaluation *evaluation, Curve curve)
{
    const OwFigures *figures = &evaluation->figures;
    if (curve == PRECISION && evaluation->task == OW_CANCERS)
        return g_strdup(model->name);
    char number[OW_CELL_SIZE];
    if (curve == PRECISION)
        g_ascii_formatd(number, sizeof number, "%#.3g", figures->ap);
    else
        g_ascii_formatd(number, sizeof number, "%.3f", curve == ROC ? figures->auc : figures->auc_pooled);
    return g_strdup_printf("%s (%s %s)", model->name, curve == PRECISION ? "AP" : "AUC", number);
}

static void add_point(OwTable *table, const char *name, const OwModel *model, double x, double y)
{
    ow_table_add_text(table, name);
    ow_table_add_text(table, model->baseline ? "yes" : "no");
    ow_table_add_number(table, x);
    ow_table_add_number(table, y);
}

static void add_curve(OwTable *table, const OwModel *model, const OwEvaluation *evaluation, Curve curve)
{
    const OwCurves *curves = &evaluation->curves;
    const double *const values[] = {
        [ROC] = curves->roc, [POOLED_ROC] = curves->roc_pooled, [PRECISION] = curves->precision};
    g_autofree char *name = curve_name(model, evaluation, curve);
    if (curve != PRECISION && values[curve][0] > 0)
        add_point(table, name, model, 0, 0);
    /* Precision is not defined until something is recalled. */
    for (unsigned i = curve == PRECISION; i < OW_CURVE_POINTS; i++)
        add_point(table, name, model, (double)i / (OW_CURVE_POINTS - 1), values[curve][i]);
}

char *ow_protocol_caption(const OwProtocol *protocol)
{
    if (protocol->task == OW_CANCERS)
        return g_strdup(protocol->hold == OW_HOLD_GENE
                            ? "Leave-one-out, with all cancer links of the gene held out"
                            : "Leave-one-out, with one link held out; the gene keeps its other cancers");
    if (protocol->split->folds == 1)
        return g_strdup("One split of the sample-gene links");
    return g_strdup_printf("%u-fold cross-validation of the sample-gene links", protocol->split->folds);
}

static void describe(OwPlot *plot, const OwProtocol *protocol, Curve curve)
{
    static const char *const scopes[] = {
        [ROC] = "within each sample", [POOLED_ROC] = "all pairs pooled", [PRECISION] = "all pairs pooled"};
    g_autofree char *caption = ow_protocol_caption(protocol);
    plot->title = g_strdup_printf("%s for held-out %s", curve == PRECISION ? "Precision and recall" : "ROC",
                                  protocol->task == OW_TUMORS ? "altered genes" : "cancer genes");
    plot->subtitle =
        protocol->task == OW_TUMORS ? g_strdup_printf("%s, %s", caption, scopes[curve]) : g_strdup(caption);
    plot->x_title = g_strdup(curve == PRECISION ? "Recall" : "False positive rate");
    plot->y_title = g_strdup(curve == PRECISION ? "Precision" : "True positive rate");
}

static bool plot_curves(const OwCall *call, Curve curve, OwPlot *plot, GError **error)
{
    g_auto(OwProtocol) protocol = {0};
    if (!ow_call_protocol(call, &protocol, error))
        return false;
    if (curve == POOLED_ROC && protocol.task != OW_TUMORS)
        return ow_fail(error, "pooled=yes is for tumors; cancers have one ROC curve");
    g_autoptr(GPtrArray) models = models_to_draw(call, protocol.task, error);
    if (!models)
        return false;
    *plot = (OwPlot){.kind = OW_CURVES,
                     .flags = OW_UNIT_RANGE | OW_FROM_ZERO | (curve == PRECISION ? OW_WIDE_RANGE : OW_CHANCE),
                     .x = curve == PRECISION ? "recall" : "false_positive_rate",
                     .y = curve == PRECISION ? "precision" : "true_positive_rate",
                     .series = "model",
                     .muted = "baseline"};
    plot->table =
        OW_TABLE({plot->series, OW_TEXT}, {plot->muted, OW_TEXT}, {plot->x, OW_FIGURE}, {plot->y, OW_SCORE});
    describe(plot, &protocol, curve);
    for (unsigned i = 0; i < models->len; i++) {
        OwRun run = ow_state_run(call->state, models->pdata[i], call->job);
        g_autoptr(OwEvaluation) evaluation = ow_evaluate(&run, &protocol, error);
        if (!evaluation)
            return false;
        add_curve(plot->table, run.model, evaluation, curve);
    }
    return true;
}

bool ow_call_roc_plot(const OwCall *call, OwPlot *plot, GError **error)
{
    bool pooled = false;
    return ow_call_flag(call, "pooled", &pooled, error) &&
           plot_curves(call, pooled ? POOLED_ROC : ROC, plot, error);
}

bool ow_call_precision_plot(const OwCall *call, OwPlot *plot, GError **error)
{
    return plot_curves(call, PRECISION, plot, error);
}
