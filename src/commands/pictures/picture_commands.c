/* plot and report. */
#include "base/text.h"
#include "commands/pictures/plots.h"
#include "io/write/table_writer.h"

static const OwPlotType *const types[] = {&ow_oncoplot_plot, &ow_lollipop_plot,  &ow_subnetworks_plot,
                                          &ow_pairs_plot,    &ow_survival_plot,  &ow_subnet_plot,
                                          &ow_roc_plot,      &ow_precision_plot, &ow_sweep_plot,
                                          &ow_compare_plot,  &ow_pvalues_plot};

static const OwPlotType *find_type(const char *name, GError **error)
{
    OwSuggester suggester = {.typed = name};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_ascii_strcasecmp(name, types[i]->name) == 0)
            return types[i];
        ow_suggester_offer(&suggester, types[i]->name);
    }
    ow_suggester_fail(&suggester, "kind of plot", "help plot lists them", error);
    return NULL;
}

static bool fill_plot(const OwCall *call, const OwPlotType *type, OwPlot *plot, GError **error)
{
    if (type->takes_any_words)
        return type->fill(call, plot, error);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 1; i < call->arg_count; i++)
        g_ptr_array_add(words, g_strdup(call->args[i]));
    for (unsigned i = 0; ow_command_option(call->command, i); i++) {
        const char *key = ow_command_option(call->command, i)->name;
        if (ow_call_text(call, key) && !g_str_equal(key, "title"))
            g_ptr_array_add(words, g_strconcat(key, "=", ow_call_text(call, key), NULL));
    }
    g_ptr_array_add(words, NULL);
    return ow_call_plot(call, type, (const char *const *)words->pdata, plot, error);
}

static void retitle(OwPlot *plot, const char *title)
{
    g_free(plot->title);
    plot->title = g_str_equal(title, "none") ? NULL : g_strdup(title);
    if (!plot->title)
        g_clear_pointer(&plot->subtitle, g_free);
}

static bool run_plot(OwCall *call, GError **error)
{
    const OwPlotType *type = find_type(call->args[0], error);
    if (!type)
        return false;
    if (!call->output)
        return ow_fail(error, "plot needs a file: plot %s > %s.svg, or .png or .pdf", type->name, type->name);
    OwTableFormat table_format = OW_TSV;
    OwPictureFormat format = OW_SVG;
    bool as_table = ow_table_format_of(call->output, &table_format, NULL);
    g_auto(OwPlot) plot = {0};
    if ((!as_table && !ow_picture_format_of(call->output, &format, error)) ||
        !fill_plot(call, type, &plot, error))
        return false;
    if (as_table && !plot.table)
        return ow_picture_format_of(call->output, &format, error);
    if (as_table) {
        call->table = ow_table_ref(plot.table);
        return true;
    }
    if (ow_call_text(call, "title"))
        retitle(&plot, ow_call_text(call, "title"));
    if (!ow_save_plot(call->output, &plot, error))
        return false;
    ow_job_note(call->job, "wrote the plot to %s", call->output);
    return true;
}

static const OwOption plot_options[] = {
    {"title", "TEXT|none", "another title, or no heading at all", OW_PLAIN},
    {"top", "N", "subnet: how many candidates (default: 20)", OW_PLAIN},
    {"seeds", "N", "subnet: how many seeds", OW_PLAIN},
    {"layer", "NAME", "subnet: the layer of the candidates", OW_A_LAYER},
    {"models", "NAME,...|all", "roc, pr, compare: the models to draw", OW_A_MODEL},
    {"baselines", "yes|no", "roc, pr: draw the baselines too (default: yes)", OW_A_CHOICE},
    {"pooled", "yes|no", "roc of tumors: over all pairs, not within each sample (default: no)", OW_A_CHOICE},
    {"figure", "COLUMN", "sweep, compare: the figure to draw (default: auc)", OW_PLAIN},
    {"as", "curve|map|histogram", "sweep: by default for one, two and more parameters in turn", OW_A_CHOICE},
    {0},
};

static const OwOption report_options[] = {
    {"title", "TEXT", "the page's title (default: the seeds)", OW_PLAIN},
    {"top", "N", "how many candidates are listed and drawn (default: 20, at most 1000)", OW_PLAIN},
    {"why", "N", "how many of them are explained (default: 3)", OW_PLAIN},
    {"layer", "NAME", "the layer of the candidates (default: genes)", OW_A_LAYER},
    {"contrast", "SITE|A,B",
     "also contrast the picked site with this one, or any two sites or clinical groups", OW_A_SITE},
    {0},
};

const OwCommand ow_picture_commands[] = {
    {.name = "plot",
     .usage = "oncoplot|lollipop|subnetworks|pairs|survival|subnet|roc|pr|sweep|compare|pvalues [WORD...]",
     .summary = "draw a figure into an SVG, PNG or PDF file",
     .details =
         "The file follows \">\", and its ending picks the format; .tsv, .csv or .json gives the numbers "
         "behind a chart instead. roc and pr draw the current model and the baselines on the same held-out "
         "links.\n"
         "sweep and compare run those commands with the other words, and draw their tables. pvalues does so "
         "with permute, or with merge if it is given files.",
     .example = "cancer \"Breast cancer\"; plot subnet top=12 > breast.svg; plot roc > roc.pdf",
     .least_args = 1,
     .most_args = OW_MANY,
     .noun = OW_A_CHOICE,
     .options = plot_options,
     .shared_options = ow_protocol_options,
     .flags = OW_OWN_OUTPUT | OW_TAKES_PAIRS,
     .run = run_plot},
    {.name = "report",
     .usage = "",
     .summary = "write one HTML page with the ranking and all that stands behind it",
     .details =
         "The file follows \">\". The page holds the ranking, its subnetwork and modules, why the best "
         "candidates rank where they do, enrichment, a cohort's drivers and pathways, the evaluation against "
         "the baselines, a methods paragraph with citations, the inputs' checksums and the script that makes "
         "the page again. It needs no other file and no network. A section that the loaded data cannot give "
         "says why.",
     .example = "cancer \"Breast cancer\"; report > breast.html",
     .options = report_options,
     .shared_options = ow_protocol_options,
     .flags = OW_OWN_OUTPUT,
     .run = ow_run_report},
    {0},
};
