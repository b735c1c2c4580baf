/* ROC and precision-recall curves of several models on the same held-out links. */
#include "commands/evaluation/experiments.h"
#include "commands/pictures/plot_type.h"

typedef enum { ROC, POOLED_ROC, PRECISION } Curve;

static char *curve_name(const OwModel *model, const OwMetrics *metrics, Curve curve)
{
    if (curve != PRECISION)
        return g_strdup_printf("%s (AUC %.3f)", model->name,
                               curve == ROC ? metrics->auc : metrics->auc_pooled);
    return metrics->ap > 0 ? g_strdup_printf("%s (AP %#.3g)", model->name, metrics->ap)
                           : g_strdup(model->name);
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
    g_autofree char *name = curve_name(model, &evaluation->metrics, curve);
    if (curve != PRECISION && values[curve][0] > 0)
        add_point(table, name, model, 0, 0);
    /* Precision is not defined until something is recalled. */
    for (unsigned i = curve == PRECISION; i < OW_CURVE_POINTS; i++)
        add_point(table, name, model, (double)i / (OW_CURVE_POINTS - 1), values[curve][i]);
}

char *ow_protocol_caption(const OwProtocol *protocol)
{
    if (ow_holds_seeds(protocol))
        return g_strdup("Each seed held out in turn, and ranked from the others");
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
    const char *scope = curve == ROC ? "within each sample" : "all pairs pooled";
    g_autofree char *caption = ow_protocol_caption(protocol);
    const char *held = protocol->task == OW_TUMORS ? "altered genes" : "cancer genes";
    plot->title = g_strdup_printf("%s for held-out %s", curve == PRECISION ? "Precision and recall" : "ROC",
                                  ow_holds_seeds(protocol) ? "seeds" : held);
    plot->subtitle = ow_has_folds(protocol) ? g_strdup_printf("%s, %s", caption, scope) : g_strdup(caption);
    plot->x_title = g_strdup(curve == PRECISION ? "Recall" : "False positive rate");
    plot->y_title = g_strdup(curve == PRECISION ? "Precision" : "True positive rate");
}

/* Under models=all, one that the data do not suit is skipped, as `compare` does. */
static bool add_curves(const OwCall *call, const GPtrArray *models, const OwProtocol *protocol, Curve curve,
                       OwTable *table, GError **error)
{
    bool all = ow_call_text(call, "models") && g_ascii_strcasecmp(ow_call_text(call, "models"), "all") == 0;
    for (unsigned i = 0; i < models->len && !ow_job_cancelled(call->job); i++) {
        OwRun run = ow_state_run(call->state, models->pdata[i], call->job);
        g_autoptr(GError) reason = NULL;
        g_autoptr(OwEvaluation) evaluation = ow_evaluate(&run, protocol, all && i > 0 ? &reason : error);
        if (evaluation)
            add_curve(table, run.model, evaluation, curve);
        else if (!reason)
            return false;
        else if (!ow_job_cancelled(call->job))
            ow_job_note(call->job, "skipped %s: %s", run.model->name, reason->message);
    }
    return ow_job_check(call->job, error);
}

static bool plot_curves(const OwCall *call, Curve curve, OwPlot *plot, GError **error)
{
    g_auto(OwProtocol) protocol = {0};
    if (!ow_call_protocol(call, &protocol, error))
        return false;
    if (curve == POOLED_ROC && !ow_has_folds(&protocol))
        return ow_fail(error, "pooled=yes is for tumors; cancers and seeds have one ROC curve");
    g_autoptr(GPtrArray) models = ow_call_models_for(call, &protocol, false, error);
    if (!models)
        return false;
    *plot = (OwPlot){.painter = &ow_chart_painter,
                     .chart = OW_CURVES,
                     .flags = OW_UNIT_RANGE | OW_FROM_ZERO | (curve == PRECISION ? OW_WIDE_RANGE : OW_CHANCE),
                     .x = curve == PRECISION ? "recall" : "false_positive_rate",
                     .y = curve == PRECISION ? "precision" : "true_positive_rate",
                     .series = "model"};
    plot->table =
        OW_TABLE({plot->series, OW_TEXT}, {"baseline", OW_TEXT}, {plot->x, OW_FIGURE}, {plot->y, OW_SCORE});
    describe(plot, &protocol, curve);
    return add_curves(call, models, &protocol, curve, plot->table, error);
}

bool ow_plot_roc(const OwCall *call, OwPlot *plot, GError **error)
{
    bool pooled = false;
    return ow_call_flag(call, "pooled", &pooled, error) &&
           plot_curves(call, pooled ? POOLED_ROC : ROC, plot, error);
}

bool ow_plot_precision(const OwCall *call, OwPlot *plot, GError **error)
{
    return plot_curves(call, PRECISION, plot, error);
}
