#include "tui/screen/core/work.h"

#include <pthread.h>

#include "base/system.h"
#include "shell/workspace.h"
#include "tui/screen/core/terminal.h"

enum { NOTICEABLE_US = 150000 };

struct WorkQueue {
    Priority priority;
    pthread_t thread;
    GAsyncQueue *waiting; /* Work, and at last the queue itself, which ends its thread */
};

/* Guards the notes and the activity of all work. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void keep_note(const char *line, void *context)
{
    Work *work = context;
    pthread_mutex_lock(&lock);
    g_string_append_printf(work->notes, "%s%s", work->notes->len ? "\n" : "", line);
    pthread_mutex_unlock(&lock);
}

static void keep_progress(const char *activity, double fraction, void *context)
{
    Work *work = context;
    pthread_mutex_lock(&lock);
    g_strlcpy(work->activity, activity ? activity : "", sizeof work->activity);
    work->fraction = fraction;
    pthread_mutex_unlock(&lock);
}

static void clear_work(void *data)
{
    Work *work = data;
    if (work->value)
        work->free_value(work->value);
    g_clear_error(&work->error);
    g_string_free(work->notes, true);
    g_free(work->text);
    ow_unref(work->state);
}

Work *work_new(WorkFunction perform, GDestroyNotify free_value, const OwState *state, const char *text,
               void *context)
{
    Work *work = ow_refcounted_new(sizeof(Work), clear_work);
    work->perform = perform;
    work->free_value = free_value;
    work->state = ow_ref(state);
    work->text = g_strdup(text);
    work->context = context;
    work->job = (OwJob){.on_note = keep_note, .on_progress = keep_progress, .context = work};
    work->asked_at = g_get_monotonic_time();
    work->notes = g_string_new(NULL);
    work->fraction = -1;
    return work;
}

static void store_value(Work *work, void *value)
{
    void *untaken = atomic_exchange(&work->value, value);
    g_clear_pointer(&untaken, work->free_value);
}

void work_publish(Work *work, void *value)
{
    work->has_parts = true;
    store_value(work, value);
    terminal_wake();
}

static void publish_rows(OwTable *so_far, void *work)
{
    work_publish(work, ow_ref(so_far));
}

void *table_of_command(Work *work, GError **error)
{
    work->job.on_rows = publish_rows;
    return ow_state_ask(work->state, work->text, &work->job, error);
}

void *work_take(Work *work)
{
    return atomic_exchange(&work->value, NULL);
}

char *work_progress(Work *work)
{
    pthread_mutex_lock(&lock);
    const char *activity = *work->activity ? work->activity : "working";
    char *text = work->fraction < 0 ? g_strdup_printf("%s…", activity)
                                    : g_strdup_printf("%s %d%%", activity, (int)(100 * work->fraction));
    pthread_mutex_unlock(&lock);
    return text;
}

bool work_is_late(const Work *work)
{
    return !work->done && g_get_monotonic_time() - work->asked_at > NOTICEABLE_US;
}

static void *serve(void *data)
{
    WorkQueue *queue = data;
    ow_lower_thread_priority((int)queue->priority);
    for (Work *work; (work = g_async_queue_pop(queue->waiting)) != data;) {
        void *value = ow_job_check(&work->job, &work->error) ? work->perform(work, &work->error) : NULL;
        if (value)
            store_value(work, value);
        work->done = true;
        terminal_wake();
        ow_unref(work);
    }
    return NULL;
}

WorkQueue *work_queue_new(Priority priority)
{
    WorkQueue *queue = g_new(WorkQueue, 1);
    *queue = (WorkQueue){.priority = priority, .waiting = g_async_queue_new()};
    if (pthread_create(&queue->thread, NULL, serve, queue) != 0)
        g_error("out of memory for a thread");
    return queue;
}

void work_queue_add(WorkQueue *queue, Work *work)
{
    g_async_queue_push(queue->waiting, ow_ref(work));
}

void work_queue_free(WorkQueue *queue)
{
    g_async_queue_push(queue->waiting, queue);
    pthread_join(queue->thread, NULL);
    g_async_queue_unref(queue->waiting);
    g_free(queue);
}
