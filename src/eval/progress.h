/* One bar for work of many parts, each of which reports its own progress from 0 to 1. */
#pragma once

#include "base/job.h"

/* The work of a part takes `job`. Its notes are muted, and its progress fills the part's stretch of the whole
 * job's bar, never backwards. It must stay where it was begun. */
typedef struct {
    OwJob job;
    OwJob *whole;
    const char *activity;
    double from, to;
    _Atomic double reached;
} OwJobPart;

/* Of work that is `total` in all, this part runs from `done` to `done + size`. Returns its job. */
OwJob *ow_job_part(OwJobPart *part, OwJob *whole, const char *activity, double done, double size,
                   double total);
