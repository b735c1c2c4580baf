#include "tui/out_of_memory.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/system.h"

/* A thread's stack and its scratch. */
enum { BYTES_PER_THREAD = 64 << 20 };

static void (*volatile restore_terminal)(void);

void ow_before_last_resort(void (*restore)(void))
{
    restore_terminal = restore;
}

static void give_up(void)
{
    static const char line[] = PACKAGE ": out of memory; raise the cap on memory, or load less\n";
    static atomic_flag began = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&began))
        pause();
    if (restore_terminal)
        restore_terminal();
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, line, sizeof line - 1);
    _exit(EXIT_FAILURE);
}

static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message, void *context)
{
    if (strstr(message, "failed to allocate") || strstr(message, "creating thread"))
        give_up();
    g_log_default_handler(domain, level, message, context);
}

/* With no memory left even for its message, GLib aborts. So do other libraries. */
static void on_abort(int number)
{
    if (errno == ENOMEM)
        give_up();
    if (restore_terminal)
        restore_terminal();
    raise(number);
}

void ow_prepare_for_little_memory(void)
{
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
    size_t left = ow_memory_left();
    if (left == SIZE_MAX)
        return;
    struct sigaction aborting = {.sa_handler = on_abort, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGABRT, &aborting, NULL);
    sigaction(SIGTRAP, &aborting, NULL);
    if (left / BYTES_PER_THREAD < 8 * (size_t)ow_threads())
        ow_use_one_heap();
    ow_set_threads((unsigned)CLAMP(left / BYTES_PER_THREAD, 1, ow_threads()));
}
