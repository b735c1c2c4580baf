#include "eval/progress.h"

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
