#include "base/job.h"

bool ow_job_cancelled(const OwJob *job)
{
    for (; job; job = job->parent)
        if (job->cancelled)
            return true;
    return false;
}

bool ow_job_check(const OwJob *job, GError **error)
{
    if (!ow_job_cancelled(job))
        return true;
    g_set_error_literal(error, OW_ERROR, OW_ERROR_CANCELLED, "cancelled");
    return false;
}

void ow_job_progress(OwJob *job, const char *activity, double fraction)
{
    if (job && job->on_progress)
        job->on_progress(activity, fraction, job->context);
}

void ow_job_rows(OwJob *job, struct OwTable *so_far)
{
    if (job && job->on_rows)
        job->on_rows(so_far, job->context);
}

void ow_job_note(OwJob *job, const char *format, ...)
{
    if (!job || !job->on_note)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    job->on_note(line, job->context);
}

static void pass_on(G_GNUC_UNUSED const char *activity, double fraction, void *context)
{
    OwJobPart *part = context;
    if (fraction > part->reached)
        part->reached = fraction;
    ow_job_progress(part->whole, part->activity, part->from + (part->to - part->from) * part->reached);
}

OwJob *ow_job_part(OwJobPart *part, OwJob *whole, const char *activity, double done, double size,
                   double total)
{
    *part = (OwJobPart){.job = {.parent = whole, .on_progress = pass_on, .context = part},
                        .whole = whole,
                        .activity = activity,
                        .from = done / total,
                        .to = (done + size) / total};
    pass_on(activity, 0, part);
    return &part->job;
}
