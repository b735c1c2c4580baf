/* The one parallel loop. Its threads live only as long as the loop, so an idle program has none,
 * and they inherit the caller's priority and CPU affinity. */
#pragma once

#include "base/job.h"

enum { OW_MAX_THREADS = 256 };

/* `worker` is below ow_threads(), and no two calls of one loop run at once with the same worker. */
typedef void (*OwLoopBody)(size_t index, unsigned worker, void *context);

/* 0 means as many as the process may run on. Call it only while no work is running. */
void ow_set_threads(unsigned count);
unsigned ow_threads(void);

/* Calls body for each index below count, handing them out in order; a loop inside a loop runs on the
 * calling thread. Progress is reported as `activity` unless that is NULL. False if cancelled. */
bool ow_parallel_for(size_t count, OwLoopBody body, void *context, const char *activity, OwJob *job,
                     GError **error);
