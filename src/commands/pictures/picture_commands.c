/* plot and report. */
#include "base/text.h"
#include "commands/cohort/group_option.h"
#include "commands/pictures/plots.h"
#include "commands/report/report.h"
#include "io/write/table_writer.h"

enum { SHORTEST_SIDE = 30, LONGEST_SIDE = 1200 };
static const double POINTS_PER_MILLIMETRE = 72 / 25.4;

static const OwPlotType *const types[] = {&ow_oncoplot_plot, &ow_lollipop_plot, &ow_subnetworks_plot,
                                          &ow_pairs_plot,    &ow_contrast_plot, &ow_survival_plot,
                                          &ow_excerpt_plot,  &ow_roc_plot,      &ow_precision_plot,
                                          &ow_sweep_plot,    &ow_compare_plot,  &ow_pvalues_plot};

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
        if (ow_call_text(call, key))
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

/* From WIDTH or WIDTHxHEIGHT in millimetres to points. */
static bool read_size(const char *text, OwPoint *size, GError **error)
{
    g_auto(GStrv) sides = g_strsplit_set(text ? text : "", "xX", 2);
    for (size_t i = 0; sides[i]; i++) {
        double side = 0;
        if (!ow_parse_number(sides[i], &side) || side < SHORTEST_SIDE || side > LONGEST_SIDE)
            return ow_fail(
                error, "size= takes WIDTH or WIDTHxHEIGHT in millimetres, from %d to %d, as in size=85x60",
                SHORTEST_SIDE, LONGEST_SIDE);
        *(i == 0 ? &size->x : &size->y) = side * POINTS_PER_MILLIMETRE;
    }
    return true;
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
    OwPoint size = {0};
    if (!read_size(ow_call_text(call, "size"), &size, error))
        return false;
    /* These two are the page's, and the other options the type's. */
    g_autofree char *title = g_strdup(ow_call_text(call, "title"));
    g_hash_table_remove(call->options, "title");
    g_hash_table_remove(call->options, "size");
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
    if (title)
        retitle(&plot, title);
    plot.size = size;
    if (!ow_save_plot(call->output, &plot, error))
        return false;
    ow_job_note(call->job, "wrote the plot to %s", call->output);
    return true;
}

/* For help and completion. Each type checks its own options, and may have more than these. */
static const OwOption plot_options[] = {
    {"title", "TEXT|none", "another title, or no heading at all", OW_PLAIN},
    {"size", "WIDTH[xHEIGHT]", "of the page, in millimetres", OW_PLAIN},
    OW_GROUP_OPTIONS,
    {"top", "N", "oncoplot, contrast, subnetworks, subnet: how many genes, subnetworks or candidates",
     OW_PLAIN},
    {"genes", "GENE,...", "oncoplot, pairs: these genes instead of the leading ones", OW_A_GENE},
    {"subnetwork", "N", "oncoplot, subnetworks, pairs, survival: that row of `subnetworks`", OW_PLAIN},
    {"rows", "genes|subnetworks|pathways", "oncoplot: group the rows", OW_A_CHOICE},
    {"tracks", "COLUMN,...|none",
     "oncoplot: clinical columns to draw below (default: the site, if there are several)", OW_A_COLUMN},
    {"by", "COLUMN|GENE",
     "oncoplot, contrast, survival: what divides the patients; compare: model or network", OW_A_COLUMN},
    {"adjust", "COLUMN,...", "survival: clinical columns, site, burden or genes to allow for", OW_A_COLUMN},
    {"names", "yes|no", "oncoplot: name the patients, up to 80 (default: no)", OW_A_CHOICE},
    {"gene", "GENE", "lollipop: whose mutations; subnet: this gene's neighbourhood", OW_A_GENE},
    {"length", "N", "lollipop: the protein's length (default: as loaded, else up to the last mutation)",
     OW_PLAIN},
    {"file", "FILE", "subnetworks: a table of scores instead of the cohort", OW_A_PATH},
    {"seeds", "N", "subnet: how many seeds", OW_PLAIN},
    {"layer", "NAME", "subnet: the layer of the candidates", OW_A_LAYER},
    {"models", "NAME,...|all", "roc, pr, compare: the models to draw", OW_A_MODEL},
    {"baselines", "yes|no", "roc, pr: draw the baselines too (default: yes)", OW_A_CHOICE},
    {"pooled", "yes|no", "roc of tumors: over all pairs, not within each sample (default: no)", OW_A_CHOICE},
    OW_SCOPE_OPTION,
    {"figure", "COLUMN", "sweep, compare: the figure to draw (default: auc)", OW_PLAIN},
    {"as", "curve|map|histogram", "sweep: by default for one, two and more parameters in turn", OW_A_CHOICE},
    {0},
};

const OwCommand ow_picture_commands[] = {
    {.name = "plot",
     .usage = "oncoplot|lollipop|subnetworks|pairs|contrast|survival|subnet|roc|pr|sweep|compare|pvalues "
              "[WORD...]",
     .summary = "draw a figure into an SVG, PNG or PDF file",
     .details =
         "The file follows \">\", and its ending picks the format; .tsv, .csv or .json gives the numbers "
         "behind a chart instead.\n"
         "oncoplot draws a cohort's leading genes by its patients, and lollipop one gene's mutations along "
         "the protein. subnetworks, pairs, contrast and survival draw the results of those commands, and "
         "take their options. subnet draws the best candidates of the ranking.\n"
         "roc and pr draw the current model and the baselines on the same held-out links.\n"
         "sweep and compare run those commands with the other words, and draw their tables. pvalues does so "
         "with permute, or with merge if it is given files.",
     .example = "plot oncoplot site=LUAD tracks=stage > luad.pdf; plot lollipop gene=TP53 > tp53.svg",
     .least_args = 1,
     .most_args = OW_MANY,
     .noun = OW_A_CHOICE,
     .options = plot_options,
     .shared_options = ow_protocol_options,
     .flags = OW_OWN_OUTPUT | OW_TAKES_PAIRS,
     .run = run_plot},
    {.name = "report",
     .usage = "",
     .summary = "write one HTML page with the findings and all that stands behind them",
     .details =
         "The file follows \">\". For a cohort or a group of its tumors, the page opens with the findings: "
         "summary, drivers, subnetworks, pairs, pathways, subtypes and survival. For any seeds it holds the "
         "ranking, why the best candidates rank where they do, enrichment, and the evaluation.\n"
         "It ends with the methods, the inputs' checksums and the script that makes the page again. It needs "
         "no other file and holds no full paths. A section that the loaded data cannot give says why.",
     .example = "site GBM; report > gbm.html",
     .options = ow_report_options,
     .shared_options = ow_protocol_options,
     .flags = OW_OWN_OUTPUT,
     .run = ow_run_report},
    {0},
};
