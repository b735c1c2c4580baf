#include "commands/report/sections.h"

#include "base/memory.h"
#include "shell/workspace.h"

static void keep_note(const char *line, void *context)
{
    g_async_queue_push(((OwReport *)context)->notes, g_strdup(line));
}

static void pass_progress(const char *activity, double fraction, void *context)
{
    ow_job_progress(((OwReport *)context)->call->job, activity, fraction);
}

void ow_report_init(OwReport *report, const OwCall *call)
{
    *report = (OwReport){
        .call = call,
        .state = ow_state_copy(call->state),
        .job = {.parent = call->job, .on_note = keep_note, .on_progress = pass_progress, .context = report},
        .notes = g_async_queue_new_full(g_free),
        .shown_notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .methods = g_string_new(NULL)};
}

void ow_report_clear(OwReport *report)
{
    g_clear_pointer(&report->page, ow_page_free);
    g_clear_pointer(&report->ranking, ow_ranking_unref);
    g_clear_pointer(&report->answer, ow_table_unref);
    g_clear_pointer(&report->group, ow_group_free);
    g_clear_error(&report->shortage);
    g_async_queue_unref(report->notes);
    g_hash_table_unref(report->shown_notes);
    g_string_free(report->methods, true);
    g_strfreev(report->contrasted);
    ow_query_clear(&report->query);
    ow_protocol_clear(&report->protocol);
    ow_state_unref(report->state);
}

OwCall ow_report_call(OwReport *report)
{
    OwCall call = *report->call;
    call.state = report->state;
    call.job = &report->job;
    return call;
}

void ow_report_notes(OwReport *report, const char *lead)
{
    for (char *note = NULL; (note = g_async_queue_try_pop(report->notes));)
        if (g_hash_table_add(report->shown_notes, note))
            ow_page_remark(report->page, lead, note);
}

void ow_report_failure(OwReport *report, const GError *failure)
{
    ow_page_remark(report->page, "Left out", failure->message);
    if (failure->domain == OW_MEMORY_ERROR && !report->shortage) {
        report->shortage = g_error_copy(failure);
        report->job.cancelled = true;
    }
}

OwDrivers *ow_report_drivers(OwReport *report)
{
    g_autoptr(GError) failure = NULL;
    OwDrivers *drivers = ow_drivers_of(report->state->scene, report->group, &report->job, &failure);
    if (!drivers)
        ow_report_failure(report, failure);
    return drivers;
}

const OwTable *ow_report_ask(OwReport *report, const char *command)
{
    g_autoptr(GError) failure = NULL;
    g_clear_pointer(&report->answer, ow_table_unref);
    g_autofree char *name = g_strndup(command, strcspn(command, " "));
    ow_job_progress(&report->job, ow_command_find(name, NULL)->summary, -1);
    report->answer = ow_state_ask(report->state, command, &report->job, &failure);
    if (!report->answer)
        ow_report_failure(report, failure);
    return report->answer;
}

const OwTable *ow_report_columns(OwReport *report, const char *intro, const char *command,
                                 const char *const *columns)
{
    const OwTable *table = ow_report_ask(report, command);
    if (table && ow_table_rows(table) == 0) {
        ow_page_paragraph(report->page, "Nothing was found.");
    } else if (table) {
        if (intro)
            ow_page_paragraph(report->page, intro);
        ow_page_table(report->page, table, command, columns);
    }
    ow_report_notes(report, "Note");
    return table;
}

const OwTable *ow_report_table(OwReport *report, const char *intro, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ow_report_columns(report, intro, command, NULL);
}

/* Its notes would repeat those of the table that it draws. */
void ow_report_plot(OwReport *report, const OwPlotType *type, const char *const *words)
{
    OwCall call = ow_report_call(report);
    call.job = &(OwJob){.parent = &report->job, .on_progress = pass_progress, .context = report};
    g_autoptr(GError) failure = NULL;
    g_auto(OwPlot) plot = {0};
    ow_job_progress(&report->job, "drawing", -1);
    if (!ow_job_check(call.job, &failure) || !ow_call_plot(&call, type, words, &plot, &failure) ||
        !ow_job_check(call.job, &failure) || !ow_page_plot(report->page, &plot, &failure))
        ow_report_failure(report, failure);
}

void ow_report_finding(OwReport *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ow_page_finding(report->page, text);
}

void ow_report_method(OwReport *report, const char *sentences)
{
    g_string_append_printf(report->methods, " %s", sentences);
}

double ow_number_under(const OwTable *table, size_t row, const char *column)
{
    int index = ow_table_find_column(table, column);
    return index < 0 ? NAN : ow_table_number(table, row, index);
}

const char *ow_text_under(const OwTable *table, size_t row, const char *column)
{
    int index = ow_table_find_column(table, column);
    return index < 0 ? "" : ow_table_text(table, row, index, NULL);
}

char *ow_passed_options(const OwCall *call, const OwOption *options)
{
    GString *words = g_string_new(NULL);
    for (; options->name; options++)
        ow_call_pass_option(call, options, words);
    return g_string_free(words, false);
}
