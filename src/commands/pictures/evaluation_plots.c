/* ROC and precision-recall curves on the same held-out links, and the tables of sweep and compare. */
#include "base/text.h"
#include "commands/evaluation/protocol.h"
#include "commands/pictures/plot_type.h"
#include "present/sweep_chart.h"

enum { MOST_CURVES = 12 };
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

static char *protocol_caption(const OwProtocol *protocol)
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
    g_autofree char *caption = protocol_caption(protocol);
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

/* The column that figure= names. The table owns the name. */
static const char *shown_figure(const OwCall *call, const OwTable *table, GError **error)
{
    const char *name = ow_call_text(call, "figure") ? ow_call_text(call, "figure") : "auc";
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < ow_table_columns(table); i++) {
        const OwColumn *column = ow_table_column(table, i);
        if (column->type == OW_TEXT)
            continue;
        if ((int)i == ow_table_find_column(table, name))
            return column->name;
        g_string_append_printf(known, " %s", column->name);
    }
    return ow_fail_null(error, "figure=%s: the table's figures are%s", name, known->str);
}

static char *figure_title(const char *name)
{
    static const char *const titles[][2] = {{"auc", "AUC"},
                                            {"auc_pooled", "Pooled AUC"},
                                            {"ap", "Average precision"},
                                            {"top1", "Cases in the top 1%"},
                                            {"top5", "Cases in the top 5%"},
                                            {"top10", "Cases in the top 10%"}};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        if (g_str_equal(name, titles[i][0]))
            return g_strdup(titles[i][1]);
    return g_strdup(name);
}

static const char *symbol_of(const OwParam *param)
{
    return param->greek ? param->greek : param->name;
}

static char *parameter_title(const OwParam *param)
{
    return g_strdup_printf("%s (%s)", symbol_of(param), param->meaning);
}

/* With two parameters, the one with fewer values gives the lines. */
static bool as_curves(OwPlot *plot, const GPtrArray *swept, GError **error)
{
    size_t sizes[2] = {0};
    for (unsigned i = 0; i < swept->len; i++)
        sizes[i] = ow_distinct_cells(plot->table,
                                     ow_table_find_column(plot->table, ((OwParam *)swept->pdata[i])->name));
    unsigned across = sizes[1] > sizes[0];
    if (sizes[!across] > MOST_CURVES)
        return ow_fail(error, "as=curve draws at most %d lines, not %zu; use as=map", MOST_CURVES,
                       sizes[!across]);
    const OwParam *x = swept->pdata[across];
    const OwParam *series = swept->len > 1 ? swept->pdata[!across] : NULL;
    plot->chart = OW_CURVES;
    plot->x = x->name;
    plot->y = plot->value;
    plot->series = series ? series->name : NULL;
    plot->x_title = parameter_title(x);
    plot->y_title = g_steal_pointer(&plot->value_title);
    plot->value_title = series ? g_strdup(symbol_of(series)) : NULL;
    return true;
}

static char *sweep_title(const char *figure, const OwModel *model, const GPtrArray *swept)
{
    GString *title = g_string_new(NULL);
    g_string_printf(title, "%s of %s by ", figure, model->name);
    for (unsigned i = 0; i < swept->len; i++) {
        const OwParam *param = swept->pdata[i];
        const char *joint = i + 1 == swept->len ? " and " : ", ";
        g_string_append_printf(title, "%s%s", i ? joint : "", symbol_of(param));
    }
    return g_string_free(title, false);
}

bool ow_plot_sweep(const OwCall *call, OwPlot *plot, GError **error)
{
    enum { CURVE, MAP, HISTOGRAM };
    unsigned form = CURVE;
    g_auto(OwProtocol) protocol = {0};
    if (!ow_call_choice(call, "as", &form, error) || !ow_call_protocol(call, &protocol, error))
        return false;
    plot->table = ow_call_ask(call, "sweep", "figure|as", error);
    plot->value = plot->table ? shown_figure(call, plot->table, error) : NULL;
    if (!plot->value)
        return false;
    const OwModel *model = ow_state_model_for(call->state, protocol.task);
    g_autoptr(GPtrArray) swept = ow_swept_parameters(plot->table, model);
    if (swept->len == 0)
        return ow_fail(error, "a plot needs a parameter with several values, such as alpha=0:1:0.1");
    if (!ow_call_text(call, "as"))
        form = MIN(swept->len - 1, HISTOGRAM); /* for one, two and more parameters */
    if ((form == CURVE && swept->len > 2) || (form == MAP && swept->len != 2))
        return ow_fail(error, "as=curve shows one or two parameters and as=map two, but the sweep has %u",
                       swept->len);
    plot->painter = &ow_chart_painter;
    plot->value_title = figure_title(plot->value);
    plot->title = sweep_title(plot->value_title, model, swept);
    g_autofree char *caption = protocol_caption(&protocol);
    plot->subtitle = g_strconcat(caption, form == MAP ? "; the best is outlined" : "", NULL);
    if (form == CURVE)
        return as_curves(plot, swept, error);
    if (form == MAP) {
        plot->chart = OW_HEAT_MAP;
        plot->x = ((const OwParam *)swept->pdata[0])->name;
        plot->y = ((const OwParam *)swept->pdata[1])->name;
        plot->x_title = parameter_title(swept->pdata[0]);
        plot->y_title = parameter_title(swept->pdata[1]);
    } else {
        plot->chart = OW_HISTOGRAM;
        plot->x = plot->value;
        plot->x_title = g_steal_pointer(&plot->value_title);
        plot->y_title = g_strdup("Settings");
    }
    return true;
}

static bool names_baseline(const char *label, bool by_model)
{
    const OwModel *model = by_model ? ow_model_find(label, NULL) : NULL;
    return model ? model->baseline : g_str_has_prefix(label, "baseline: ");
}

/* `NAME FIGURE sd baseline` */
static OwTable *compared_rows(const OwTable *table, const char *figure)
{
    const char *kind = ow_table_column(table, 0)->name;
    g_autofree char *spread_name = g_strconcat(figure, "_sd", NULL);
    int value = ow_table_find_column(table, figure);
    OwTable *rows =
        OW_TABLE({kind, OW_TEXT}, *ow_table_column(table, value), {"sd", OW_FIGURE}, {"baseline", OW_TEXT});
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        const char *label = ow_table_text(table, row, 0, NULL);
        ow_table_add_text(rows, label);
        ow_table_add_number(rows, ow_table_number(table, row, value));
        ow_table_add_number(rows, ow_number_under(table, row, spread_name));
        ow_table_add_text(rows, names_baseline(label, g_str_equal(kind, "model")) ? "yes" : "no");
    }
    return rows;
}

bool ow_plot_compare(const OwCall *call, OwPlot *plot, GError **error)
{
    g_auto(OwProtocol) protocol = {0};
    if (!ow_call_protocol(call, &protocol, error))
        return false;
    g_autoptr(OwTable) table = ow_call_ask(call, "compare", "figure", error);
    const char *figure = table ? shown_figure(call, table, error) : NULL;
    if (!figure)
        return false;
    *plot = (OwPlot){.painter = &ow_chart_painter,
                     .chart = OW_DOTS,
                     .flags = ow_text_is(figure, "auc|auc_pooled") ? OW_CHANCE : 0,
                     .table = compared_rows(table, figure),
                     .subtitle = protocol_caption(&protocol)};
    plot->y = ow_table_column(plot->table, 0)->name;
    plot->x = ow_table_column(plot->table, 1)->name;
    g_autofree char *title = figure_title(figure);
    const char *spread = ow_has_folds(&protocol) ? " ± SD over folds" : " ± SD over genes";
    plot->title = g_strdup_printf("%s by %s", title, plot->y);
    plot->x_title = g_strconcat(title, isnan(ow_table_number(plot->table, 0, 2)) ? "" : spread, NULL);
    return true;
}
