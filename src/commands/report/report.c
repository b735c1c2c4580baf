#include "commands/report/report.h"

#include "base/text.h"
#include "commands/cohort/cohort_options.h"
#include "commands/ranking/excerpt_call.h"
#include "io/write/output.h"
#include "shell/parser.h"
#include "shell/saved_script.h"
#include "shell/workspace.h"

enum { EXPLAINED = 3, MOST_EXPLAINED = 50 };

const OwOption ow_report_options[] = {
    {"title", "TEXT", "the page's title (default: the seeds or the group)", OW_PLAIN},
    OW_GROUP_OPTIONS,
    {"top", "N", "how many drivers and candidates are listed (default: 20, at most 1000)", OW_PLAIN},
    {"why", "N", "how many candidates are explained (default: 3)", OW_PLAIN},
    {"layer", "NAME", "the layer of the candidates (default: genes)", OW_A_LAYER},
    {"contrast", "SITE|A,B",
     "also contrast the picked site with this one, or any two sites or clinical groups", OW_A_SITE},
    {"scope", "all|seeds", "what the evaluation holds out (default: the seeds, but for a cancer)",
     OW_A_CHOICE},
    {0},
};

static void keep_note(const char *line, void *context)
{
    g_async_queue_push(((OwReport *)context)->notes, g_strdup(line));
}

static void pass_progress(const char *activity, double fraction, void *context)
{
    ow_job_progress(((OwReport *)context)->call->job, activity, fraction);
}

static void clear_report(OwReport *report)
{
    g_clear_pointer(&report->page, ow_page_free);
    g_clear_pointer(&report->ranking, ow_unref);
    g_clear_pointer(&report->answer, ow_unref);
    g_clear_pointer(&report->group, ow_group_free);
    g_clear_error(&report->shortage);
    g_async_queue_unref(report->notes);
    g_hash_table_unref(report->shown_notes);
    g_string_free(report->methods, true);
    g_free(report->contrasted);
    ow_query_clear(&report->query);
    ow_protocol_clear(&report->protocol);
    ow_unref(report->state);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwReport, clear_report)

static void add_script(OwReport *report)
{
    const OwCall *call = report->call;
    g_autofree char *folder = g_path_get_dirname(call->output);
    g_autoptr(GError) failure = NULL;
    g_autofree char *state = ow_state_script(call->state, folder, OW_TO_SHOW, &failure);
    ow_page_section(report->page, "Script");
    if (!state) {
        ow_report_failure(report, failure);
        return;
    }
    g_autofree char *options = ow_passed_words(call, "");
    g_autofree char *name = g_path_get_basename(call->output);
    g_autofree char *quoted = ow_quote(name);
    g_autofree char *script = g_strdup_printf("%sreport%s > %s\n", state, options, quoted);
    ow_page_paragraph(
        report->page,
        "Saved beside the input files and run with oncowalk -f FILE, this makes the page again.");
    ow_page_code(report->page, script);
}

/* A script writes some characters of a path with escapes. */
static void hide_folder_of(OwPage *page, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *quoted = ow_quote(folder);
    g_autofree char *escaped = *quoted == '"' ? g_strndup(quoted + 1, strlen(quoted) - 2) : g_strdup(folder);
    ow_page_hide_folder(page, folder);
    ow_page_hide_folder(page, escaped);
}

/* Each input keeps its name, and its folder's too if another input has that name. */
static void hide_folders(const OwReport *report)
{
    const GPtrArray *sources = report->state->scene->data->sources;
    g_autoptr(GHashTable) paths_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < sources->len; i++) {
        const OwSource *source = sources->pdata[i];
        const char *path = source->command[1];
        if (!path || source->part || !g_path_is_absolute(path))
            continue;
        char *name = g_path_get_basename(path);
        const char *namesake = g_hash_table_lookup(paths_by_name, name);
        g_hash_table_insert(paths_by_name, name, (char *)path);
        g_autofree char *folder = g_path_get_dirname(path);
        hide_folder_of(report->page, namesake && !g_str_equal(namesake, path) ? folder : path);
    }
    if (ow_call_text(report->call, "folds")) {
        g_autofree char *folds = ow_call_path(report->call, ow_call_text(report->call, "folds"));
        hide_folder_of(report->page, folds);
    }
}

static char *cohort_title(const OwGroup *group)
{
    if (!ow_group_is_everyone(group))
        return g_strconcat("Findings in ", group->name, NULL);
    return g_strdup_printf("Findings in a cohort of %u patient%s", group->patient_count,
                           ow_plural(group->patient_count));
}

static void start_page(OwReport *report)
{
    g_autofree char *subtitle = ow_report_subtitle(report);
    g_autofree char *subject = report->group ? cohort_title(report->group) : ow_pick_title(report->state);
    const char *title = ow_call_text(report->call, "title");
    report->page = ow_page_new(title ? title : subject, subtitle);
    hide_folders(report);
    if (report->state->demo)
        ow_page_remark(
            report->page, "Note",
            "this is the demo, a model-labelled teaching set with simulated tumors. It is not for research");
}

/* It is about a cohort if a group is named or picked, or if nothing is picked and there are tumors. */
static bool take_subject(OwReport *report, GError **error)
{
    const OwCall *call = report->call;
    OwSeedKind picked = call->state->pick.kind;
    bool named = ow_call_names_group(call);
    if (!named && picked != OW_FROM_SITE &&
        (picked != OW_NO_SEEDS || call->state->scene->data->cohort->sample_count == 0))
        return true;
    report->group = ow_call_group(call, error);
    if (report->group && (named || picked == OW_NO_SEEDS))
        ow_state_set_pick(report->state, OW_FROM_SITE, (const char *[]){report->group->name, NULL}, NULL,
                          NULL);
    return report->group != NULL;
}

/* `text` is A,B, or a site to set the picked one against. Fails as contrast would. */
static bool take_contrast(OwReport *report, const char *text, GError **error)
{
    const OwState *state = report->state;
    bool has_site = state->pick.kind == OW_FROM_SITE;
    g_auto(GStrv) parts = g_strsplit(text, ",", 2);
    bool is_pair = parts[1] && !(has_site && ow_cohort_value(state->scene->data->cohort, "site", text));
    if (!is_pair && !has_site)
        return ow_fail(error,
                       "contrast= takes two groups as A,B, or a site after you pick one with: site NAME");
    g_autofree char *first = ow_quote(is_pair ? parts[0] : state->pick.names[0]);
    g_autofree char *second = ow_quote(is_pair ? parts[1] : text);
    report->contrasted = g_strconcat(first, " ", second, NULL);
    g_autofree char *trial = g_strconcat("contrast ", report->contrasted, NULL);
    g_autoptr(OwTable) table = ow_state_ask(state, trial, &(OwJob){.parent = report->call->job}, error);
    return table != NULL;
}

/* What the user asked for by name must be there, so a mistake in it fails the command. */
static bool check_request(OwReport *report, GError **error)
{
    OwCall call = ow_report_call(report);
    if (!call.output || !(ow_path_ends_in(call.output, ".html") || ow_path_ends_in(call.output, ".htm")))
        return ow_fail(error, "report needs an HTML file: report > report.html");
    if (!ow_call_count(&call, "top", 1, OW_EXCERPT_MOST, &report->top, error) ||
        !ow_call_count(&call, "why", 0, MOST_EXPLAINED, &report->explained, error) ||
        !take_subject(report, error))
        return false;
    g_autofree char *options = ow_passed_options(&call, ow_protocol_options);
    if ((*options || ow_call_text(&call, "scope")) && !ow_call_protocol(&call, &report->protocol, error))
        return false;
    return !ow_call_text(&call, "contrast") || take_contrast(report, ow_call_text(&call, "contrast"), error);
}

static bool rank(OwReport *report, GError **error)
{
    if (!ow_state_query(report->state, &report->job, &report->query, error))
        return false;
    OwCall call = ow_report_call(report);
    g_autoptr(OwRanking) ranking = ow_state_ranking(report->state, &report->job, error);
    if (!ranking || !ow_call_layer(&call, ranking, &report->layer, error))
        return false;
    report->ranking = g_steal_pointer(&ranking);
    return true;
}

static void *list_inputs(void *call)
{
    return ow_inputs_table(((const OwCall *)call)->state->scene->data, ((const OwCall *)call)->job);
}

static void add_sections(OwReport *report)
{
    /* A large network's checksum takes as long as several sections. */
    GThread *checksums = g_thread_try_new("checksums", list_inputs, (void *)report->call, NULL);
    if (report->group)
        ow_report_cohort(report);
    if (report->contrasted)
        ow_report_contrast(report);
    g_autofree char *findings = g_strdup(report->methods->str);
    g_string_truncate(report->methods, 0);
    /* A cohort has its findings even with no network to rank on. */
    g_autoptr(GError) failure = NULL;
    if (report->ranking || rank(report, &failure)) {
        ow_report_ranking(report);
    } else {
        ow_page_section(report->page, "Ranking");
        ow_report_failure(report, failure);
    }
    ow_report_methods(report, findings);
    ow_page_section(report->page, "Inputs");
    g_autoptr(OwTable) inputs = checksums ? g_thread_join(checksums) : list_inputs((void *)report->call);
    ow_page_table(report->page, inputs, NULL, NULL);
    add_script(report);
}

bool ow_run_report(OwCall *call, GError **error)
{
    g_auto(OwReport) report = {
        .call = call,
        .state = ow_state_copy(call->state),
        .job = {.parent = call->job, .on_note = keep_note, .on_progress = pass_progress, .context = &report},
        .notes = g_async_queue_new_full(g_free),
        .shown_notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .methods = g_string_new(NULL),
        .top = OW_EXCERPT_TOP,
        .explained = EXPLAINED};
    if (!check_request(&report, error))
        return false;
    if ((!report.group || ow_call_text(call, "layer")) && !rank(&report, error))
        return false;
    start_page(&report);
    add_sections(&report);
    if (!ow_job_check(call->job, error))
        return false;
    if (report.shortage)
        return ow_fail(error, "%s", report.shortage->message);
    g_autofree char *html = ow_page_html(report.page);
    if (!ow_write_text(call->output, html, error))
        return false;
    ow_job_note(call->job, "wrote the report to %s", call->output);
    return true;
}
