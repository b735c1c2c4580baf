#include "commands/report/report.h"

#include "base/memory.h"
#include "shell/workspace.h"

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

const OwTable *ow_report_table(OwReport *report, OwReportTexts texts, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (texts.section)
        ow_page_section(report->page, texts.section);
    g_autofree char *name = g_strndup(command, strcspn(command, " "));
    ow_job_progress(&report->job, ow_command_find(name, NULL)->summary, -1);
    g_autoptr(GError) failure = NULL;
    g_clear_pointer(&report->answer, ow_unref);
    report->answer = ow_state_ask(report->state, command, &report->job, &failure);
    if (failure) {
        ow_report_failure(report, failure);
    } else if (ow_table_rows(report->answer) == 0) {
        ow_page_paragraph(report->page, "Nothing was found.");
    } else {
        if (texts.intro)
            ow_page_paragraph(report->page, texts.intro);
        ow_page_table(report->page, report->answer, command, texts.columns);
    }
    if (!failure && texts.method)
        ow_report_method(report, texts.method);
    ow_report_notes(report, "Note");
    return report->answer;
}

/* Its notes would repeat those of the table that it draws. */
void ow_report_plot(OwReport *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    OwCall call = ow_report_call(report);
    call.job = &(OwJob){.parent = &report->job, .on_progress = report->job.on_progress, .context = report};
    g_autoptr(GError) failure = NULL;
    g_auto(OwPlot) plot = {0};
    ow_job_progress(&report->job, "drawing", -1);
    if (!ow_job_check(call.job, &failure) || !ow_call_plot(&call, words, &plot, &failure) ||
        !ow_job_check(call.job, &failure) || !ow_page_plot(report->page, &plot, &failure))
        ow_report_failure(report, failure);
}

void ow_report_method(OwReport *report, const char *sentences)
{
    g_string_append_printf(report->methods, " %s", sentences);
}
