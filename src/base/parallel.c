#include "base/parallel.h"

#include <pthread.h>

#include "base/system.h"

typedef struct {
    size_t count;
    OwLoopBody body;
    void *context;
    const char *activity;
    OwJob *job;
    atomic_size_t next;
    atomic_uint workers;
} Loop;

static atomic_uint thread_count;
static _Thread_local bool inside_loop;

void ow_set_threads(unsigned count)
{
    thread_count = MIN(count, OW_MAX_THREADS);
}

unsigned ow_threads(void)
{
    if (thread_count == 0)
        ow_set_threads(ow_usable_processors());
    return thread_count;
}

static void *work(void *data)
{
    Loop *loop = data;
    unsigned worker = loop->workers++;
    bool was_inside = inside_loop;
    inside_loop = was_inside || loop->count > 1;
    for (size_t index = loop->next++; index < loop->count && !ow_job_cancelled(loop->job);
         index = loop->next++) {
        if (worker == 0 && loop->activity)
            ow_job_progress(loop->job, loop->activity, (double)index / (double)loop->count);
        loop->body(index, worker, loop->context);
    }
    inside_loop = was_inside;
    return NULL;
}

bool ow_parallel_for(size_t count, OwLoopBody body, void *context, const char *activity, OwJob *job,
                     GError **error)
{
    Loop loop = {.count = count, .body = body, .context = context, .activity = activity, .job = job};
    size_t wanted = inside_loop ? 1 : MIN(count, ow_threads());
    pthread_t helpers[OW_MAX_THREADS];
    size_t started = 0;
    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, work, &loop) == 0)
        started++;
    work(&loop);
    for (size_t i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
    return ow_job_check(job, error);
}
