/* The report runs the commands that a user would, and puts their tables, notes and plots on one page. */
#include "base/text.h"
#include "commands/pictures/plots.h"
#include "commands/ranking/subnet_call.h"
#include "io/write/output.h"
#include "present/methods.h"
#include "shell/parser.h"
#include "shell/workspace.h"

enum { EXPLAINED = 3, MOST_EXPLAINED = 50, LISTED = 10, SHARES_LISTED = 6 };

typedef struct {
    const OwCall *call;
    OwPage *page;
    OwJob job; /* collects the commands' notes for the page */
    GAsyncQueue *notes;
    OwQuery query;
    OwRanking *ranking;
    unsigned layer;
    size_t top, explained;
    char *groups;    /* the arguments of contrast, or NULL */
    OwTable *answer; /* the last command's */
    OwProtocol protocol;
    bool evaluated;
} Report;

static void clear_report(Report *report)
{
    g_clear_pointer(&report->page, ow_page_free);
    g_clear_pointer(&report->notes, g_async_queue_unref);
    g_clear_pointer(&report->ranking, ow_ranking_unref);
    g_clear_pointer(&report->answer, ow_table_unref);
    g_free(report->groups);
    ow_query_clear(&report->query);
    ow_protocol_clear(&report->protocol);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, clear_report)

static void keep_note(const char *line, void *context)
{
    g_async_queue_push(((Report *)context)->notes, g_strdup(line));
}

static void pass_progress(const char *activity, double fraction, void *context)
{
    ow_job_progress(((Report *)context)->call->job, activity, fraction);
}

static void add_notes(Report *report)
{
    for (char *note = NULL; (note = g_async_queue_try_pop(report->notes)); g_free(note))
        ow_page_remark(report->page, "Note", note);
}

static void add_failure(Report *report, const GError *failure)
{
    ow_page_remark(report->page, "Left out", failure->message);
}

/* Adds `intro` (optional) and the command's table, which it returns, or else why the command failed. */
G_GNUC_PRINTF(3, 4)
static const OwTable *add_answer(Report *report, const char *intro, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GError) failure = NULL;
    g_clear_pointer(&report->answer, ow_table_unref);
    const OwTable *table = report->answer =
        ow_state_ask(report->call->state, command, &report->job, &failure);
    if (table && intro)
        ow_page_paragraph(report->page, intro);
    if (!table)
        add_failure(report, failure);
    else if (ow_table_rows(table) == 0)
        ow_page_paragraph(report->page, "Nothing was found.");
    else
        ow_page_table(report->page, table, command);
    add_notes(report);
    return table;
}

static void add_plot(Report *report, bool (*fill)(const OwCall *, OwPlot *, GError **))
{
    OwJob quiet = {.parent = &report->job};
    OwCall call = *report->call;
    call.job = &quiet;
    g_autoptr(GError) failure = NULL;
    g_auto(OwPlot) plot = {0};
    if (!fill(&call, &plot, &failure) || !ow_page_plot(report->page, &plot, &failure))
        add_failure(report, failure);
}

static char *passed_options(const OwCall *call, const OwOption *options)
{
    GString *words = g_string_new(NULL);
    for (; options->name; options++)
        ow_call_pass_option(call, options, words);
    return g_string_free(words, false);
}

static char *layer_option(const Report *report)
{
    return passed_options(report->call, (OwOption[]){{.name = "layer"}, {0}});
}

static void add_ranking(Report *report)
{
    g_autofree char *layer = layer_option(report);
    ow_page_section(report->page, "Ranking");
    ow_page_paragraph(report->page, "The best candidates, leaving out the seeds and known links.");
    if (!add_answer(report,
                    "z is the score against random seeds of like degree, and specificity is how many times "
                    "higher it is than for others of its kind. Real drivers are often hubs, so a flag is a "
                    "reason to look closer, not to discard.",
                    "rank top=%zu%s z=yes", report->top, layer))
        add_answer(report, NULL, "rank top=%zu%s", report->top, layer);
}

static void add_subnetwork(Report *report)
{
    g_autofree char *layer = layer_option(report);
    ow_page_section(report->page, "Subnetwork");
    add_plot(report, ow_subnet_plot.fill);
    ow_page_heading(report->page, "Modules");
    add_answer(report,
               "The communities of this subnetwork. A gene set's name describes a module, and is no test.",
               "modules top=%zu%s", report->top, layer);
}

static void add_explanations(Report *report)
{
    const OwScene *scene = report->call->state->scene;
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
        explains = add_answer(report, NULL, "why %s top=%d%s", name, SHARES_LISTED, layer) != NULL;
    }
}

static void add_enrichment(Report *report)
{
    ow_page_section(report->page, "Enrichment");
    add_answer(
        report,
        "Gene sets at the top of the ranking. Propagation makes any top list look enriched, so go by q, "
        "which is measured against matched random seeds.",
        "enrich top=%d", LISTED);
}

/* " sample=ID", " site=NAME", or "" for the whole cohort. */
static char *cohort_scope(const OwPick *pick)
{
    if (pick->kind != OW_FROM_SAMPLE && pick->kind != OW_FROM_SITE)
        return g_strdup("");
    g_autofree char *name = ow_quote(pick->names[0]);
    return g_strdup_printf(" %s=%s", pick->kind == OW_FROM_SAMPLE ? "sample" : "site", name);
}

static void add_cohort(Report *report)
{
    const OwState *state = report->call->state;
    if (report->ranking->task != OW_TUMORS || !ow_scene_has_task(state->scene, OW_TUMORS))
        return;
    g_autofree char *scope = cohort_scope(&state->pick);
    ow_page_section(report->page, "Drivers");
    add_answer(report,
               "The likeliest drivers among the altered genes. tumors counts those with the gene altered, "
               "and expected is how many passengers alone would give.",
               "drivers%s top=%zu", scope, report->top);
    ow_page_section(report->page, "Pathways");
    add_answer(report,
               "The gene sets that more tumors have altered than gene length and burden explain. If p_rest "
               "is large, the finding is the set's first gene and not the pathway.",
               "pathways%s top=%d", scope, LISTED);
}

static void add_contrast(Report *report)
{
    if (!report->groups)
        return;
    ow_page_section(report->page, "Contrast");
    add_answer(report,
               "The genes that set the two groups apart, after diffusion. z and q come from shuffling the "
               "groups' labels.",
               "contrast %s top=%zu", report->groups, report->top);
}

/* The table's first row is the model's, and the others are the baselines'. */
static void add_verdict(Report *report, const OwTable *figures)
{
    int auc = ow_table_find_column(figures, "auc");
    size_t best = 0;
    for (size_t row = 1; row < ow_table_rows(figures); row++)
        if (ow_table_number(figures, row, auc) >= ow_table_number(figures, best, auc))
            best = row;
    g_autofree char *sentence =
        g_strdup_printf("%s does not beat the baseline %s, which propagates nothing",
                        ow_table_text(figures, 0, 0, NULL), ow_table_text(figures, best, 0, NULL));
    if (best > 0)
        ow_page_remark(report->page, "Caution", sentence);
}

static void add_evaluation(Report *report)
{
    g_autofree char *options = passed_options(report->call, ow_protocol_options);
    ow_page_section(report->page, "Evaluation");
    static const char *const intros[OW_TASKS] = {
        [OW_TUMORS] = "How well the model finds held-out links, over the whole cohort, beside baselines that "
                      "propagate nothing. auc is taken within each sample, auc_pooled over all pairs, and ap "
                      "is the average precision.",
        [OW_CANCERS] =
            "How well the model finds held-out genes, over all cancers, beside baselines that propagate "
            "nothing. top1, top5 and top10 count the cases in the top 1, 5 and 10 per cent."};
    const OwTable *figures = add_answer(report, intros[report->protocol.task], "eval%s", options);
    if (!figures)
        return;
    report->evaluated = true;
    add_verdict(report, figures);
    add_plot(report, ow_roc_plot.fill);
    add_plot(report, ow_precision_plot.fill);
}

static void add_methods(Report *report)
{
    OwRun run = ow_state_run(report->call->state, NULL, NULL);
    ow_page_section(report->page, "Methods");
    ow_page_methods(report->page, &run, &report->query, report->ranking,
                    report->evaluated ? &report->protocol : NULL);
}

static void add_inputs(Report *report)
{
    ow_page_section(report->page, "Inputs");
    ow_page_inputs(report->page, report->call->state->scene->data, &report->job, NULL);
}

static void add_script(Report *report)
{
    const OwCall *call = report->call;
    g_autofree char *folder = g_path_get_dirname(call->output);
    g_autoptr(GError) failure = NULL;
    g_autofree char *state = ow_state_script(call->state, folder, &failure);
    ow_page_section(report->page, "Script");
    if (!state) {
        add_failure(report, failure);
        return;
    }
    g_autofree char *own = passed_options(call, call->command->options);
    g_autofree char *shared = passed_options(call, call->command->shared_options);
    g_autofree char *name = g_path_get_basename(call->output);
    g_autofree char *quoted = ow_quote(name);
    g_autofree char *script = g_strdup_printf("%sreport%s%s > %s\n", state, own, shared, quoted);
    ow_page_paragraph(report->page,
                      "Saved beside this page and run with oncowalk -f FILE, this makes the page again.");
    ow_page_code(report->page, script);
}

static OwPage *start_page(const OwCall *call)
{
    OwRun run = ow_state_run(call->state, NULL, NULL);
    g_autofree char *pick = ow_pick_title(call->state);
    g_autofree char *settings = ow_run_settings(&run);
    g_autofree char *networks = ow_networks_in_use(run.scene);
    g_autofree char *subtitle =
        g_strdup_printf("Model %s%s%s%s%s · oncowalk " PACKAGE_VERSION, run.model->name,
                        *settings ? ": " : "", settings, *networks ? " · networks: " : "", networks);

    OwPage *page = ow_page_new(ow_call_text(call, "title") ? ow_call_text(call, "title") : pick, subtitle);
    if (call->state->demo)
        ow_page_remark(
            page, "Note",
            "this is the demo, a model-labelled teaching set with simulated tumors. It is not for research");
    return page;
}

/* contrast=A,B, or a site to set the picked one against. */
static bool take_groups(Report *report, const char *text, GError **error)
{
    const OwState *state = report->call->state;
    bool has_site = state->pick.kind == OW_FROM_SITE;
    g_auto(GStrv) parts = g_strsplit(text, ",", 2);
    g_auto(OwQuery) site = {0};
    bool pair = parts[1] && !(has_site && ow_query_for_site(state->scene, text, &site, NULL));
    if (!pair && !has_site)
        return ow_fail(error,
                       "contrast= takes two groups as A,B, or a site after you pick one with: site NAME");
    g_autofree char *first = ow_quote(pair ? parts[0] : state->pick.names[0]);
    g_autofree char *second = ow_quote(pair ? parts[1] : text);
    report->groups = g_strjoin(" ", first, second, NULL);
    g_autofree char *trial = g_strdup_printf("contrast %s n=1", report->groups);
    g_autoptr(OwTable) table = ow_state_ask(state, trial, &(OwJob){.parent = report->call->job}, error);
    return table != NULL;
}

/* What the user asked for by name must be there, so a mistake in it fails the command. */
static bool check_request(Report *report, GError **error)
{
    const OwCall *call = report->call;
    if (!call->output || !(ow_path_ends_in(call->output, ".html") || ow_path_ends_in(call->output, ".htm")))
        return ow_fail(error, "report needs an HTML file: report > report.html");
    if (!ow_call_count(call, "top", 1, OW_SUBNET_MOST, &report->top, error) ||
        !ow_call_count(call, "why", 0, MOST_EXPLAINED, &report->explained, error))
        return false;
    g_autofree char *options = passed_options(call, ow_protocol_options);
    if (!ow_call_protocol(call, &report->protocol, *options ? error : NULL) && *options)
        return false;
    return !ow_call_text(call, "contrast") || take_groups(report, ow_call_text(call, "contrast"), error);
}

bool ow_run_report(OwCall *call, GError **error)
{
    static void (*const sections[])(Report *) = {
        add_ranking,  add_subnetwork, add_explanations, add_enrichment, add_cohort,
        add_contrast, add_evaluation, add_methods,      add_inputs,     add_script};
    g_auto(Report) report = {.call = call, .top = OW_SUBNET_TOP, .explained = EXPLAINED};
    report.notes = g_async_queue_new_full(g_free);
    report.job =
        (OwJob){.parent = call->job, .on_note = keep_note, .on_progress = pass_progress, .context = &report};
    if (!check_request(&report, error) || !ow_state_query(call->state, &report.query, error))
        return false;
    report.ranking = ow_state_ranking(call->state, &report.job, error);
    if (!report.ranking || !ow_call_layer(call, report.ranking, &report.layer, error))
        return false;
    report.page = start_page(call);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        sections[i](&report);
        if (!ow_job_check(call->job, error))
            return false;
    }
    g_autofree char *html = ow_page_html(report.page);
    if (!ow_write_text(call->output, html, error))
        return false;
    ow_job_note(call->job, "wrote the report to %s", call->output);
    return true;
}
