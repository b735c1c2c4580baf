/* Plots of other commands' tables: sweep, compare and permute. */
#include "base/text.h"
#include "commands/evaluation/protocol.h"
#include "commands/pictures/plot_type.h"
#include "commands/ranking/permute.h"
#include "present/sweep_chart.h"
#include "shell/parser.h"
#include "shell/workspace.h"

enum { MOST_CURVES = 12 };

static void pass_option(const OwCall *call, const OwOption *option, GString *command)
{
    const char *value = ow_call_text(call, option->name);
    if (!value)
        return;
    double number = 0;
    bool is_path = option->noun == OW_A_PATH && !ow_parse_number(value, &number);
    g_autofree char *path = is_path ? ow_call_path(call, value) : NULL;
    g_autofree char *quoted = ow_quote(path ? path : value);
    g_string_append_printf(command, " %s=%s", option->name, quoted);
}

char *ow_passed_options(const OwCall *call, const OwOption *options)
{
    GString *words = g_string_new(NULL);
    for (; options->name; options++)
        pass_option(call, options, words);
    return g_string_free(words, false);
}

char *ow_passed_words(const OwCall *call, const char *own)
{
    GString *words = g_string_new(NULL);
    for (unsigned i = 0; i < call->arg_count; i++) {
        /* It may be KEY=VALUE for another command, so its "=" stays outside the quotes. But if KEY is one
         * of this command's options, the user has quoted it, as in "site=GBM & stage=late". */
        g_auto(GStrv) sides = g_strsplit(call->args[i], "=", 2);
        bool is_pair = sides[0] && sides[1] && !ow_command_find_option(call->command, sides[0]);
        g_autofree char *key = ow_quote(is_pair ? sides[0] : call->args[i]);
        g_autofree char *value = is_pair ? ow_quote(sides[1]) : NULL;
        g_string_append_printf(words, " %s%s%s", key, value ? "=" : "", value ? value : "");
    }
    for (unsigned i = 0; ow_command_option(call->command, i); i++)
        if (!ow_text_is(ow_command_option(call->command, i)->name, own))
            pass_option(call, ow_command_option(call->command, i), words);
    return g_string_free(words, false);
}

/* Runs the command with all the call's words but those in `own`. */
static OwTable *ask(const OwCall *call, const char *name, const char *own, GError **error)
{
    g_autofree char *words = ow_passed_words(call, own);
    g_autofree char *command = g_strconcat(name, words, NULL);
    return ow_state_ask(call->state, command, call->job, error);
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
    plot->table = ask(call, "sweep", "figure|as", error);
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
    g_autofree char *caption = ow_protocol_caption(&protocol);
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
    g_autoptr(OwTable) table = ask(call, "compare", "figure", error);
    const char *figure = table ? shown_figure(call, table, error) : NULL;
    if (!figure)
        return false;
    *plot = (OwPlot){.painter = &ow_chart_painter,
                     .chart = OW_DOTS,
                     .flags = ow_text_is(figure, "auc|auc_pooled") ? OW_CHANCE : 0,
                     .table = compared_rows(table, figure),
                     .subtitle = ow_protocol_caption(&protocol)};
    plot->y = ow_table_column(plot->table, 0)->name;
    plot->x = ow_table_column(plot->table, 1)->name;
    g_autofree char *title = figure_title(figure);
    const char *spread = ow_has_folds(&protocol) ? " ± SD over folds" : " ± SD over genes";
    plot->title = g_strdup_printf("%s by %s", title, plot->y);
    plot->x_title = g_strconcat(title, isnan(ow_table_number(plot->table, 0, 2)) ? "" : spread, NULL);
    return true;
}

static OwTable *merged_results(const OwCall *call, bool *whole, GError **error)
{
    if (g_hash_table_size(call->options) > 0)
        return ow_fail_null(
            error, "the shards hold their options, so plot pvalues FILE... takes only title= and size=");
    g_autoptr(OwShard) shard = ow_call_merge(call, call->args, error);
    if (!shard)
        return NULL;
    *whole = shard->listed->len == shard->reached->len;
    return ow_shard_results(shard, call->job);
}

/* Unless top= says otherwise, only a test of a whole cohort's new links leaves rows out. */
static bool lists_every_hypothesis(const OwCall *call)
{
    const char *top = ow_call_text(call, "top");
    if (top)
        return g_ascii_strcasecmp(top, "all") == 0;
    bool of_cohort = ow_call_text(call, "task") || ow_call_text(call, "site") ||
                     g_strcmp0(ow_call_text(call, "scope"), "cohort") == 0;
    return !of_cohort || ow_call_text(call, "split");
}

bool ow_plot_pvalues(const OwCall *call, OwPlot *plot, GError **error)
{
    bool has_files = false;
    for (unsigned i = 0; i < call->arg_count; i++)
        has_files |= !strchr(call->args[i], '=');
    bool whole = lists_every_hypothesis(call);
    *plot = (OwPlot){
        .painter = &ow_chart_painter, .chart = OW_HISTOGRAM, .flags = OW_UNIT_RANGE | OW_CHANCE, .x = "p"};
    plot->table = has_files ? merged_results(call, &whole, error) : ask(call, "permute", "", error);
    if (!plot->table)
        return false;
    if (ow_table_find_column(plot->table, "p") < 0)
        return ow_fail(error, "that gives no p-values; plot a whole run, or the files of all its shards");
    plot->title = g_strdup("Permutation p-values");
    /* A histogram of the top rows alone leans to small p, so it must say what it is. */
    plot->subtitle = g_strdup_printf(whole ? "All %zu hypotheses" : "The %zu best-scoring hypotheses",
                                     ow_table_rows(plot->table));
    plot->x_title = g_strdup("p");
    plot->y_title = g_strdup("Hypotheses");
    return true;
}
