/* TSan cannot see the order that GLib's locks, queues and reference counts give, since GLib is not built
 * with it. sanitize.sh links these wrappers in to say so. */
#include <glib.h>
#include <pthread.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define WRAP(type, name, ...)                                                                                \
    type __real_##name(__VA_ARGS__);                                                                         \
    type __wrap_##name(__VA_ARGS__);                                                                         \
    type __wrap_##name(__VA_ARGS__)

WRAP(void, g_mutex_lock, GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(void, g_async_queue_push, GAsyncQueue *queue, void *item)
{
    __tsan_release(queue);
    __real_g_async_queue_push(queue, item);
}

WRAP(void *, g_async_queue_pop, GAsyncQueue *queue)
{
    void *item = __real_g_async_queue_pop(queue);
    __tsan_acquire(queue);
    return item;
}

WRAP(void *, g_async_queue_try_pop, GAsyncQueue *queue)
{
    void *item = __real_g_async_queue_try_pop(queue);
    __tsan_acquire(queue);
    return item;
}

WRAP(gboolean, g_once_init_enter, void *location)
{
    gboolean is_first = __real_g_once_init_enter(location);
    __tsan_acquire(location);
    return is_first;
}

WRAP(void, g_once_init_leave, void *location, gsize result)
{
    __tsan_release(location);
    __real_g_once_init_leave(location, result);
}

/* GLib copies the text under a lock of its own, for which this one stands. */
WRAP(const char *, g_intern_string, const char *text)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    const char *interned = __real_g_intern_string(text);
    pthread_mutex_unlock(&mutex);
    return interned;
}

static _Thread_local GDestroyNotify pending_clear;

static void clear_after_all_users(void *box)
{
    __tsan_acquire(box);
    if (pending_clear)
        pending_clear(box);
}

WRAP(void, g_atomic_rc_box_release_full, void *box, GDestroyNotify clear)
{
    __tsan_release(box);
    pending_clear = clear;
    __real_g_atomic_rc_box_release_full(box, clear_after_all_users);
}
