/* plot and report. */
#include "base/text.h"
#include "commands/cohort/cohort_options.h"
#include "commands/evaluation/protocol.h"
#include "commands/pictures/plot_type.h"
#include "commands/report/report.h"
#include "io/write/table_writer.h"

enum { SHORTEST_SIDE = 30, LONGEST_SIDE = 1200 };
static const double POINTS_PER_MILLIMETRE = 72 / 25.4;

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
    if (!call->output)
        return ow_fail(error, "plot needs a file: plot %s > %s.svg, or .png or .pdf", call->args[0],
                       call->args[0]);
    bool as_table = ow_table_format_of(call->output, &(OwTableFormat){0}, NULL);
    if (!as_table && !ow_picture_format_of(call->output, &(OwPictureFormat){0}, error))
        return false;
    OwPoint size = {0};
    g_auto(OwPlot) plot = {0};
    g_autofree char *words = ow_passed_words(call, "title|size");
    if (!read_size(ow_call_text(call, "size"), &size, error) || !ow_call_plot(call, words, &plot, error))
        return false;
    if (as_table) {
        call->table = ow_ref(plot.table);
        return true;
    }
    const char *title = ow_call_text(call, "title");
    OwPlot shown = plot;
    shown.size = size;
    shown.title = title ? (char *)title : plot.title;
    if (g_strcmp0(title, "none") == 0)
        shown.title = shown.subtitle = NULL;
    if (!ow_save_plot(call->output, &shown, error))
        return false;
    ow_job_note(call->job, "wrote the plot to %s", call->output);
    return true;
}

/* Each type takes some of these, or those of the command whose result it draws. */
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
    {"length", "N",
     "lollipop: the protein's length (default: built in or loaded, else up to the last mutation)", OW_PLAIN},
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
