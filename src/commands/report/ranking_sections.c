/* The report's sections on a ranking. */
#include "commands/report/method_texts.h"
#include "commands/report/sections.h"
#include "shell/parser.h"

enum { SHARES_LISTED = 6, LEADERS_NAMED = 5 };

static char *layer_option(const OwReport *report)
{
    return ow_passed_options(report->call, (OwOption[]){{.name = "layer"}, {0}});
}

static void add_leaders(OwReport *report)
{
    const OwScene *scene = report->state->scene;
    g_autoptr(GArray) best = ow_ranking_order(report->ranking, scene, report->layer, false, LEADERS_NAMED);
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < best->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               ow_node_label(scene->data, report->layer, g_array_index(best, uint32_t, i)));
    if (best->len > 0)
        ow_report_finding(report, "The first candidates, which are leads and no calls: %s.", names->str);
}

static void add_ranking(OwReport *report)
{
    g_autofree char *layer = layer_option(report);
    /* A cohort's drivers have a section of their own. */
    const char *known = ow_state_shows_seeds(report->state) ? " known=no" : "";
    ow_page_section(report->page, "Ranking");
    add_leaders(report);
    ow_page_paragraph(report->page, "The best candidates, leaving out the seeds and known links.");
    if (ow_report_table(report,
                        "via is the seed that gives a gene most, and via_share its part of the score. z is "
                        "the propagated score against random seeds of like degree, and specificity is how "
                        "many times higher it is than for others of its kind. Real drivers are often hubs, "
                        "so a flag is a reason to look closer, not to discard.",
                        "rank top=%zu%s%s z=yes", report->top, layer, known))
        ow_report_method(report,
                         "A candidate's z compares its score with those from random seeds of like degree.");
    else
        ow_report_table(report, NULL, "rank top=%zu%s%s", report->top, layer, known);
}

static void add_subnetwork(OwReport *report)
{
    g_autofree char *layer = layer_option(report);
    g_autofree char *top = g_strdup_printf("top=%zu", report->top);
    g_autofree char *of_layer =
        *layer ? g_strconcat("layer=", ow_call_text(report->call, "layer"), NULL) : NULL;
    ow_page_section(report->page, report->group ? "Candidates' network" : "Subnetwork");
    ow_report_plot(report, &ow_excerpt_plot, (const char *[]){top, of_layer, NULL});
    ow_page_heading(report->page, "Modules");
    ow_report_table(
        report, "The communities of this subnetwork. A gene set's name describes a module, and is no test.",
        "modules top=%zu%s", report->top, layer);
}

static void add_explanations(OwReport *report)
{
    const OwScene *scene = report->state->scene;
    g_autofree char *layer = layer_option(report);
    g_autoptr(GArray) best =
        ow_ranking_order(report->ranking, scene, report->layer, false, report->explained);
    if (best->len == 0)
        return;
    ow_page_section(report->page, "Why");
    ow_page_paragraph(report->page,
                      "The share of each top candidate's score that comes from each seed, and the "
                      "strongest path from that seed with the source of each edge.");
    bool explains = true;
    for (unsigned i = 0; i < best->len && explains; i++) {
        uint32_t node = g_array_index(best, uint32_t, i);
        g_autofree char *heading =
            g_strdup_printf("%u. %s", i + 1, ow_node_label(scene->data, report->layer, node));
        g_autofree char *name = ow_quote(ow_node_name(scene->data, report->layer, node));
        ow_page_heading(report->page, heading);
        explains = ow_report_table(report, NULL, "why %s top=%d%s", name, SHARES_LISTED, layer) != NULL;
    }
    if (explains)
        ow_report_method(
            report,
            "A score was explained by splitting it into the seeds' contributions, which add up to it.");
}

static void add_enrichment(OwReport *report)
{
    ow_page_section(report->page, "Enrichment");
    if (ow_report_table(
            report,
            "Gene sets at the top of the ranking. Propagation makes any top list look enriched, so go by q, "
            "which is measured against matched random seeds.",
            "enrich top=%d", OW_REPORT_ROWS))
        ow_report_method(report, ENRICH_METHOD);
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
    ow_report_finding(report, "More likely than not to drive this tumor: %s.", *names ? names : "no gene");
}

static void add_drivers_and_pathways(OwReport *report, const char *scope)
{
    ow_page_section(report->page, "Drivers");
    const OwTable *drivers =
        ow_report_table(report, "The likeliest drivers among the altered genes, judged by the cohort.",
                        "drivers%s top=%zu", scope, report->top);
    if (drivers)
        ow_report_method(report, DRIVERS_METHOD);
    if (drivers && *scope)
        add_likely_drivers(report, drivers);
    ow_page_section(report->page, "Pathways");
    if (ow_report_table(report, "The gene sets that more patients have mutated than passengers explain.",
                        "pathways%s top=%d", scope, OW_REPORT_ROWS))
        ow_report_method(report, PATHWAYS_METHOD);
}

/* What drives a tumor is the first thing to know of it, and is what its ranking starts from. */
static void add_tumor(OwReport *report)
{
    if (report->query.kind != OW_FROM_SAMPLE)
        return;
    g_autofree char *name = ow_quote(report->state->pick.names[0]);
    g_autofree char *scope = g_strconcat(" sample=", name, NULL);
    add_drivers_and_pathways(report, scope);
}

static void add_list(OwReport *report)
{
    if (report->query.kind == OW_FROM_LIST && report->ranking->task == OW_TUMORS &&
        ow_scene_has_task(report->state->scene, OW_TUMORS))
        add_drivers_and_pathways(report, "");
}

/* The table's first row is the model's, and the others are the baselines'. */
static void add_verdict(OwReport *report, const OwTable *metrics)
{
    int auc = ow_table_find_column(metrics, "auc");
    size_t best = 0;
    for (size_t row = 1; row < ow_table_rows(metrics); row++)
        if (ow_table_number(metrics, row, auc) >= ow_table_number(metrics, best, auc))
            best = row;
    g_autofree char *sentence =
        g_strdup_printf("%s does not beat the baseline %s, which propagates nothing",
                        ow_table_text(metrics, 0, 0, NULL), ow_table_text(metrics, best, 0, NULL));
    double error = ow_number_under(metrics, 0, "auc_se");
    if (ow_holds_seeds(&report->protocol) && ow_table_rows(metrics) > 1 && !isnan(error))
        ow_report_finding(report, "The seeds find each other with an AUC of %.3f ± %.3f; %s alone has %.3f.",
                          ow_table_number(metrics, 0, auc), error, ow_table_text(metrics, 1, 0, NULL),
                          ow_table_number(metrics, 1, auc));
    if (best > 0)
        ow_page_remark(report->page, "Caution", sentence);
}

static const char *evaluation_intro(const OwProtocol *protocol)
{
    if (ow_holds_seeds(protocol))
        return "How well the model finds each seed from the others, beside a baseline that propagates "
               "nothing. Seeds count by their weights, so cases is their effective number. top1, top5 and "
               "top10 count those in the top 1, 5 and 10 per cent, and auc_se is the standard error.";
    if (ow_has_folds(protocol))
        return "How well the model finds held-out links, over the whole cohort, beside baselines that "
               "propagate nothing. auc is taken within each sample, auc_pooled over all pairs, and ap "
               "is the average precision.";
    return "How well the model finds held-out genes, over all cancers, beside baselines that propagate "
           "nothing. top1, top5 and top10 count the cases in the top 1, 5 and 10 per cent.";
}

/* The call's options of evaluation, as words for a plot. */
static GPtrArray *protocol_words(const OwReport *report)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (const OwOption *option = ow_protocol_options; option->name; option++)
        if (ow_call_text(report->call, option->name))
            g_ptr_array_add(words,
                            g_strconcat(option->name, "=", ow_call_text(report->call, option->name), NULL));
    if (ow_holds_seeds(&report->protocol))
        g_ptr_array_add(words, g_strdup("scope=seeds"));
    g_ptr_array_add(words, NULL);
    return words;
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
    const OwTable *metrics =
        ow_report_table(report, evaluation_intro(&report->protocol), "eval%s%s",
                        ow_holds_seeds(&report->protocol) ? " scope=seeds" : "", options);
    if (!metrics)
        return;
    report->evaluated = true;
    add_verdict(report, metrics);
    g_autoptr(GPtrArray) words = protocol_words(report);
    ow_report_plot(report, &ow_roc_plot, (const char *const *)words->pdata);
    if (!ow_holds_seeds(&report->protocol))
        ow_report_plot(report, &ow_precision_plot, (const char *const *)words->pdata);
}

void ow_report_ranking(OwReport *report)
{
    static void (*const sections[])(OwReport *) = {
        add_tumor, add_ranking, add_subnetwork, add_explanations, add_enrichment, add_list, add_evaluation};
    for (size_t i = 0; i < G_N_ELEMENTS(sections) && !ow_job_cancelled(&report->job); i++)
        sections[i](report);
}
