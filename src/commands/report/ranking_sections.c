/* The report's sections on a ranking. */
#include "commands/report/report.h"
#include "shell/parser.h"

enum { SHARES_LISTED = 6, LEADERS_NAMED = 5 };

/* Those that score 0 are merely first in the alphabet. */
static void add_leaders(OwReport *report)
{
    const OwScene *scene = report->state->scene;
    g_autoptr(GArray) best = ow_ranking_order(report->ranking, scene, report->layer, false, LEADERS_NAMED);
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < best->len; i++) {
        uint32_t node = g_array_index(best, uint32_t, i);
        if (report->ranking->values[report->layer][node] != 0)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   ow_node_label(scene->data, report->layer, node));
    }
    if (names->len > 0)
        ow_page_finding(report->page, "The first candidates, which are leads and no calls: %s.", names->str);
}

/* Here and below, `layer` is the option layer= or "". */
static void add_ranking(OwReport *report, const char *layer)
{
    /* A cohort's drivers have a section of their own. */
    const char *known = ow_state_shows_seeds(report->state) ? " known=no" : "";
    ow_page_section(report->page, "Ranking");
    add_leaders(report);
    ow_page_paragraph(report->page, "The best candidates, leaving out the seeds and known links.");
    OwReportTexts with_z = {
        .intro = "via is the seed that gives a gene most, and via_share its part of the score. z is the "
                 "propagated score against random seeds of like degree, and specificity is how many times "
                 "higher it is than for others of its kind. Real drivers are often hubs, so a flag is a "
                 "reason to look closer, not to discard.",
        .method =
            "A candidate's z compares its propagated score with those from random seeds of like degree."};
    if (!ow_report_table(report, with_z, "rank top=%zu%s%s z=yes", report->top, layer, known))
        ow_report_table(report, (OwReportTexts){0}, "rank top=%zu%s%s", report->top, layer, known);
}

static void add_subnetwork(OwReport *report, const char *layer)
{
    ow_page_section(report->page, report->group ? "Candidates' network" : "Subnetwork");
    ow_report_plot(report, "subnet top=%zu%s", report->top, layer);
    ow_page_heading(report->page, "Modules");
    OwReportTexts texts = {
        .intro = "The communities of this subnetwork. A gene set's name describes a module, and is no test."};
    ow_report_table(report, texts, "modules top=%zu%s", report->top, layer);
}

static void add_explanations(OwReport *report, const char *layer)
{
    const OwScene *scene = report->state->scene;
    g_autoptr(GArray) best =
        ow_ranking_order(report->ranking, scene, report->layer, false, report->explained);
    if (best->len == 0)
        return;
    ow_page_section(report->page, "Why");
    ow_page_paragraph(
        report->page,
        "What each top candidate's score is made of. A path is the strongest one from that seed.");
    OwReportTexts texts = {.method = "A score was explained by splitting it into terms that add up to it."};
    for (unsigned i = 0; i < best->len; i++) {
        uint32_t node = g_array_index(best, uint32_t, i);
        g_autofree char *heading =
            g_strdup_printf("%u. %s", i + 1, ow_node_label(scene->data, report->layer, node));
        g_autofree char *name = ow_quote(ow_node_name(scene->data, report->layer, node));
        ow_page_heading(report->page, heading);
        if (!ow_report_table(report, i == 0 ? texts : (OwReportTexts){0}, "why %s top=%d%s", name,
                             SHARES_LISTED, layer))
            return;
    }
}

static void add_enrichment(OwReport *report)
{
    OwReportTexts texts = {
        .section = "Enrichment",
        .intro =
            "Gene sets at the top of the ranking. Propagation makes any top list look enriched, so go by q, "
            "which is measured against matched random seeds.",
        .method = "The overlap of each gene set with the top of the ranking, weighted by score, was compared "
                  "with that for random seeds of like degree."};
    ow_report_table(report, texts, "enrich top=%d", OW_REPORT_ROWS);
}

static void add_likely_drivers(OwReport *report, const OwTable *drivers)
{
    g_autoptr(GPtrArray) genes = g_ptr_array_new_null_terminated(1, NULL, true);
    for (size_t row = 0; row < ow_table_rows(drivers); row++) {
        const char *gene = ow_text_under(drivers, row, "gene");
        if (ow_number_under(drivers, row, "chance") > 0.5 &&
            !g_ptr_array_find_with_equal_func(genes, gene, g_str_equal, NULL))
            g_ptr_array_add(genes, (char *)gene);
    }
    g_autofree char *names = g_strjoinv(", ", (char **)genes->pdata);
    ow_page_finding(report->page, "More likely than not to drive this tumor: %s.",
                    *names ? names : "no gene");
}

/* Of the picked tumor, or of a list as if it were a tumor's altered genes. */
static void add_drivers_and_pathways(OwReport *report)
{
    bool of_sample = report->query.kind == OW_FROM_SAMPLE;
    g_autofree char *name = of_sample ? ow_quote(report->state->pick.names[0]) : NULL;
    g_autofree char *scope = of_sample ? g_strconcat(" sample=", name, NULL) : g_strdup("");
    OwReportTexts texts = {.section = "Drivers",
                           .intro = "The likeliest drivers among the altered genes, judged by the cohort.",
                           .method = "An alteration's chance of being a driver was estimated from its gene's "
                                     "alterations in the cohort, against a model of passengers, with "
                                     "IntOGen's compendium as the prior where it is in use."};
    const OwTable *drivers = ow_report_table(report, texts, "drivers%s top=%zu", scope, report->top);
    if (drivers && of_sample)
        add_likely_drivers(report, drivers);
    ow_report_pathways(report, scope);
}

/* The table's first row is the model's, and the others are the baselines'. */
static void add_verdict(OwReport *report, const OwTable *metrics)
{
    size_t best = 0;
    for (size_t row = 1; row < ow_table_rows(metrics); row++)
        if (ow_number_under(metrics, row, "auc") >= ow_number_under(metrics, best, "auc"))
            best = row;
    g_autofree char *sentence =
        g_strdup_printf("%s does not beat the baseline %s, which propagates nothing",
                        ow_table_text(metrics, 0, 0, NULL), ow_table_text(metrics, best, 0, NULL));
    double error = ow_number_under(metrics, 0, "auc_se");
    if (ow_holds_seeds(&report->protocol) && ow_table_rows(metrics) > 1 && !isnan(error))
        ow_page_finding(report->page,
                        "The seeds find each other with an AUC of %.3f ± %.3f; %s alone has %.3f.",
                        ow_number_under(metrics, 0, "auc"), error, ow_table_text(metrics, 1, 0, NULL),
                        ow_number_under(metrics, 1, "auc"));
    if (best > 0)
        ow_page_remark(report->page, "Caution", sentence);
}

/* Returns the table's introduction, and sets `method`. */
static const char *describe_evaluation(const OwProtocol *protocol, GString *method)
{
    if (ow_holds_seeds(protocol)) {
        g_string_assign(
            method,
            "Each seed was held out in turn, and ranked from the others against the genes that are no seed.");
        return "How well the model finds each seed from the others, beside a baseline that propagates "
               "nothing. Seeds count by their weights, so cases is their effective number. top1, top5 and "
               "top10 count those in the top 1, 5 and 10 per cent, and auc_se is the standard error.";
    }
    if (protocol->task == OW_CANCERS) {
        const char *with =
            protocol->hold == OW_HOLD_GENE ? ", together with the gene's other cancer links" : "";
        g_string_printf(method,
                        "Each cancer-gene link was held out in turn%s, and its gene was ranked against all "
                        "genes with no cancer link.",
                        with);
        return "How well the model finds held-out genes, over all cancers, beside baselines that propagate "
               "nothing. top1, top5 and top10 count the cases in the top 1, 5 and 10 per cent.";
    }
    if (protocol->split->folds == 1)
        g_string_assign(method, "A part of the sample-gene links was held out");
    else
        g_string_printf(method, "The sample-gene links were split into %u folds. Each was held out in turn",
                        protocol->split->folds);
    g_string_append(method, ", and ranked against all pairs that are no link.");
    return "How well the model finds held-out links, over the whole cohort, beside baselines that propagate "
           "nothing. auc is taken within each sample, auc_pooled over all pairs, and ap is the average "
           "precision.";
}

/* Unless told otherwise, seeds from tumors or a list are judged themselves: folds of a whole cohort take far
 * longer, and say nothing of this ranking. */
static void add_evaluation(OwReport *report)
{
    g_autofree char *options = ow_passed_options(report->call, ow_protocol_options);
    g_autoptr(GError) failure = NULL;
    ow_page_section(report->page, "Evaluation");
    if (!*options && !ow_call_text(report->call, "scope")) {
        bool of_cancer = report->query.kind == OW_FROM_CANCER;
        if (!(of_cancer ? ow_default_protocol : ow_seeds_protocol)(report->state, &report->protocol,
                                                                   &failure)) {
            ow_report_failure(report, failure);
            return;
        }
    }
    const char *scope = ow_holds_seeds(&report->protocol) ? " scope=seeds" : "";
    g_autoptr(GString) method = g_string_new(NULL);
    OwReportTexts texts = {.intro = describe_evaluation(&report->protocol, method)};
    g_string_append(method, " Ties counted half. The baselines were measured on the same cases.");
    texts.method = method->str;
    const OwTable *metrics = ow_report_table(report, texts, "eval%s%s", scope, options);
    if (!metrics)
        return;
    add_verdict(report, metrics);
    ow_report_plot(report, "roc%s%s", scope, options);
    if (!ow_holds_seeds(&report->protocol))
        ow_report_plot(report, "pr%s", options);
}

void ow_report_ranking(OwReport *report)
{
    g_autofree char *layer = ow_passed_options(report->call, (OwOption[]){{.name = "layer"}, {0}});
    /* What drives a tumor is the first thing to know of it, and is what its ranking starts from. */
    if (report->query.kind == OW_FROM_SAMPLE)
        add_drivers_and_pathways(report);
    add_ranking(report, layer);
    add_subnetwork(report, layer);
    add_explanations(report, layer);
    add_enrichment(report);
    if (report->query.kind == OW_FROM_LIST && report->ranking->task == OW_TUMORS &&
        ow_scene_has_task(report->state->scene, OW_TUMORS))
        add_drivers_and_pathways(report);
    if (!ow_job_cancelled(&report->job))
        add_evaluation(report);
}
