#include "commands/report/report.h"

#include "base/text.h"
#include "commands/cohort/group_option.h"
#include "commands/ranking/excerpt_call.h"
#include "commands/report/sections.h"
#include "io/write/output.h"
#include "present/methods.h"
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

/* `findings` has the methods of the cohort's sections, and the report those of the ranking's. */
static void add_methods(OwReport *report, const char *findings)
{
    ow_page_section(report->page, "Methods");
    g_autofree char *credits = ow_builtin_credits(report->state->scene->data, report->ranking);
    g_autofree char *opening =
        g_strconcat("The analysis was made with oncowalk " PACKAGE_VERSION ".", credits, findings, NULL);
    ow_page_paragraph(report->page, opening);
    OwRun run = ow_state_run(report->state, NULL, NULL);
    if (report->ranking)
        ow_page_ranking_methods(report->page, &run, &report->query, report->ranking,
                                report->evaluated ? &report->protocol : NULL, report->methods->str);
}

static void add_script(OwReport *report)
{
    const OwCall *call = report->call;
    g_autofree char *folder = g_path_get_dirname(call->output);
    g_autoptr(GError) failure = NULL;
    g_autofree char *state = ow_state_script_to_show(call->state, folder, &failure);
    ow_page_section(report->page, "Script");
    if (!state) {
        ow_report_failure(report, failure);
        return;
    }
    g_autofree char *own = ow_passed_options(call, call->command->options);
    g_autofree char *shared = ow_passed_options(call, call->command->shared_options);
    g_autofree char *name = g_path_get_basename(call->output);
    g_autofree char *quoted = ow_quote(name);
    g_autofree char *script = g_strdup_printf("%sreport%s%s > %s\n", state, own, shared, quoted);
    ow_page_paragraph(
        report->page,
        "Saved beside the input files and run with oncowalk -f FILE, this makes the page again.");
    ow_page_code(report->page, script);
}

/* A script writes some characters of a path with escapes. */
static void add_folder_of(GPtrArray *folders, const char *path)
{
    char *folder = g_path_get_dirname(path);
    g_autofree char *quoted = ow_quote(folder);
    if (*quoted == '"')
        g_ptr_array_add(folders, g_strndup(quoted + 1, strlen(quoted) - 2));
    g_ptr_array_add(folders, folder);
}

/* Each input keeps its name, and its folder's too if another input has that name. */
static void hide_folders(const OwReport *report)
{
    const GPtrArray *sources = report->state->scene->data->sources;
    g_autoptr(GHashTable) paths_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < sources->len; i++) {
        const OwSource *source = sources->pdata[i];
        const char *path = source->command[1];
        if (!path || source->part || !g_path_is_absolute(path))
            continue;
        char *name = g_path_get_basename(path);
        const char *namesake = g_hash_table_lookup(paths_by_name, name);
        g_hash_table_insert(paths_by_name, name, (char *)path);
        g_autofree char *folder = g_path_get_dirname(path);
        add_folder_of(folders, namesake && !g_str_equal(namesake, path) ? folder : path);
    }
    if (ow_call_text(report->call, "folds")) {
        g_autofree char *folds = ow_call_path(report->call, ow_call_text(report->call, "folds"));
        add_folder_of(folders, folds);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = folders->len; i-- > 0;)
        if (g_hash_table_contains(seen, folders->pdata[i]))
            g_ptr_array_remove_index_fast(folders, i);
        else
            g_hash_table_add(seen, folders->pdata[i]);
    ow_page_hide_folders(report->page, folders);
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
    OwRun run = ow_state_run(report->state, NULL, NULL);
    g_autofree char *settings = ow_run_settings(&run);
    g_autofree char *networks = ow_networks_in_use(run.scene);
    g_autoptr(GString) subtitle = g_string_new(NULL);
    if (!report->group)
        g_string_printf(subtitle, "Model %s%s%s · ", run.model->name, *settings ? ": " : "", settings);
    if (*networks)
        g_string_append_printf(subtitle, "Networks: %s · ", networks);
    g_string_append(subtitle, "oncowalk " PACKAGE_VERSION);
    g_autofree char *subject = report->group ? cohort_title(report->group) : ow_pick_title(report->state);
    const char *title = ow_call_text(report->call, "title");
    report->page = ow_page_new(title ? title : subject, subtitle->str);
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
    bool named = ow_call_text(call, "site") || ow_call_text(call, "group");
    if (!named && picked != OW_FROM_SITE &&
        (picked != OW_NO_SEEDS || call->state->scene->data->cohort->sample_count == 0))
        return true;
    report->group = ow_call_group(call, error);
    if (report->group && (named || picked == OW_NO_SEEDS))
        ow_state_set_pick(report->state, OW_FROM_SITE, (const char *[]){report->group->name, NULL}, NULL,
                          NULL);
    return report->group != NULL;
}

/* What the user asked for by name must be there, so a mistake in it fails the command. */
static bool check_request(OwReport *report, GError **error)
{
    OwCall call = ow_report_call(report);
    if (!call.output || !(ow_path_ends_in(call.output, ".html") || ow_path_ends_in(call.output, ".htm")))
        return ow_fail(error, "report needs an HTML file: report > report.html");
    report->top = OW_EXCERPT_TOP;
    report->explained = EXPLAINED;
    if (!ow_call_count(&call, "top", 1, OW_EXCERPT_MOST, &report->top, error) ||
        !ow_call_count(&call, "why", 0, MOST_EXPLAINED, &report->explained, error) ||
        !take_subject(report, error))
        return false;
    g_autofree char *options = ow_passed_options(&call, ow_protocol_options);
    if ((*options || ow_call_text(&call, "scope")) && !ow_call_protocol(&call, &report->protocol, error))
        return false;
    return !ow_call_text(&call, "contrast") ||
           ow_report_take_contrast(report, ow_call_text(&call, "contrast"), error);
}

static bool rank(OwReport *report, GError **error)
{
    if (!ow_state_query_in(report->state, &report->job, &report->query, error))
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
    if (report->group) {
        ow_report_cohort(report);
        ow_report_outcomes(report);
    }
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
    add_methods(report, findings);
    ow_page_section(report->page, "Inputs");
    g_autoptr(OwTable) inputs = checksums ? g_thread_join(checksums) : list_inputs((void *)report->call);
    ow_page_table(report->page, inputs, NULL, NULL);
    add_script(report);
}

bool ow_run_report(OwCall *call, GError **error)
{
    g_auto(OwReport) report;
    ow_report_init(&report, call);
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
