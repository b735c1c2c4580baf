/* A job links running work to whoever waits for it: cancelling, progress and reports.
 * Every function takes NULL for work that nobody watches, and may be called from any thread. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"

struct OwTable;

typedef struct OwJob {
    atomic_bool cancelled; /* may be set from a signal handler */
    /* Cancelling the parent cancels this job. `OwJob quiet = {.parent = job}` mutes an inner loop. */
    const struct OwJob *parent;
    /* All are optional, and may be called from several threads at once. */
    void (*on_note)(const char *line, void *context);
    void (*on_progress)(const char *activity, double fraction, void *context); /* negative: unknown */
    void (*on_rows)(struct OwTable *so_far, void *context); /* takes a reference of its own */
    void *context;
} OwJob;

bool ow_job_cancelled(const OwJob *job);
/* False, with OW_ERROR_CANCELLED, once the job is cancelled. */
bool ow_job_check(const OwJob *job, GError **error);
void ow_job_progress(OwJob *job, const char *activity, double fraction);
/* The rows of a slow result that are ready, in a table that will not change any more. */
void ow_job_rows(OwJob *job, struct OwTable *so_far);
/* One line for the user that is no part of the result. */
void ow_job_note(OwJob *job, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* One bar for work of many parts. A part's work takes `job`: its notes are muted, and its progress from 0 to
 * 1 fills the part's stretch of the whole job's bar, never backwards. It must stay where it was begun. */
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
