/* plot and report. */
#include "base/text.h"
#include "commands/pictures/plots.h"
#include "commands/ranking/subnet_call.h"
#include "io/write/table_writer.h"
#include "shell/parser.h"

#define PROTOCOL "task", "folds", "split", "hold", "seed"

typedef struct {
    const char *name;
    bool (*fill)(const OwCall *call, OwPlot *plot, GError **error);
    const char *const *options; /* besides title=; NULL if another command judges them */
} Kind;

static const Kind kinds[] = {
    {"subnet", ow_call_subnet_plot, (const char *const[]){"top", "seeds", "layer", NULL}},
    {"roc", ow_call_roc_plot, (const char *const[]){"models", "baselines", "pooled", PROTOCOL, NULL}},
    {"pr", ow_call_precision_plot, (const char *const[]){"models", "baselines", PROTOCOL, NULL}},
    {"sweep", ow_call_sweep_plot, NULL},
    {"compare", ow_call_compare_plot, NULL},
    {"pvalues", ow_call_pvalue_plot, NULL},
};

void ow_call_pass_option(const OwCall *call, const OwOption *option, GString *command)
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

char *ow_pick_title(const OwState *state)
{
    char *title = ow_state_describe_pick(state);
    *title = g_ascii_toupper(*title);
    return title;
}

bool ow_call_subnet_plot(const OwCall *call, OwPlot *plot, GError **error)
{
    *plot = (OwPlot){.kind = OW_NETWORK, .subnet = ow_call_subnet(call, OW_SUBNET_TOP, error)};
    if (!plot->subnet || !ow_subnet_lay_out(plot->subnet, NULL, error))
        return false;
    size_t candidates = 0;
    for (uint32_t i = 0; i < plot->subnet->node_count; i++)
        candidates += plot->subnet->nodes[i].rank > 0;

    g_autofree char *omissions = ow_subnet_omissions(plot->subnet);
    plot->title = ow_pick_title(call->state);
    plot->subtitle =
        g_strdup_printf("Subnetwork of the top %zu candidate%s by %s%s%s", candidates, ow_plural(candidates),
                        call->state->model->name, *omissions ? "; shown are " : "", omissions);
    return true;
}

static const Kind *find_kind(const char *name, GError **error)
{
    OwSuggester suggester = {.typed = name};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_ascii_strcasecmp(name, kinds[i].name) == 0)
            return &kinds[i];
        ow_suggester_offer(&suggester, kinds[i].name);
    }
    ow_suggester_fail(&suggester, "kind of plot", "there are subnet, roc, pr, sweep, compare and pvalues",
                      error);
    return NULL;
}

static bool check_words(const OwCall *call, const Kind *kind, GError **error)
{
    if (kind->options && call->arg_count > 1)
        return ow_fail(error, "plot %s takes no \"%s\"; see help plot", kind->name, call->args[1]);
    for (unsigned i = 0; kind->options && ow_command_option(call->command, i); i++) {
        const char *key = ow_command_option(call->command, i)->name;
        if (ow_call_text(call, key) && !g_str_equal(key, "title") && !g_strv_contains(kind->options, key))
            return ow_fail(error, "plot %s takes no %s=; see help plot", kind->name, key);
    }
    return true;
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
    const Kind *kind = find_kind(call->args[0], error);
    if (!kind || !check_words(call, kind, error))
        return false;
    if (!call->output)
        return ow_fail(error, "plot needs a file: plot %s > %s.svg, or .png or .pdf", kind->name, kind->name);
    OwTableFormat table_format = OW_TSV;
    OwPictureFormat format = OW_SVG;
    bool as_table =
        kind->fill != ow_call_subnet_plot && ow_table_format_of(call->output, &table_format, NULL);
    g_auto(OwPlot) plot = {0};
    if ((!as_table && !ow_picture_format_of(call->output, &format, error)) || !kind->fill(call, &plot, error))
        return false;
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
     .usage = "subnet|roc|pr|sweep|compare|pvalues [WORD...]",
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
