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
static bool capped;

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

/* GLib's own words for it, and those of igraph and of this program. */
static void on_log(const char *domain, GLogLevelFlags level, const char *message, void *context)
{
    if (level & G_LOG_LEVEL_ERROR &&
        (strstr(message, "failed to allocate") || strstr(message, "creating thread") ||
         strcasestr(message, "out of memory")))
        give_up();
    g_log_default_handler(domain, level, message, context);
}

/* With no memory left even for its message, GLib aborts. So do other libraries. */
static void on_crash(int number)
{
    if (capped && errno == ENOMEM)
        give_up();
    if (restore_terminal)
        restore_terminal();
    raise(number);
}

void ow_prepare_for_little_memory(void)
{
    static const int crashes[] = {SIGABRT, SIGTRAP, SIGSEGV, SIGBUS};
    size_t left = ow_memory_left();
    capped = left != SIZE_MAX;
    g_log_set_default_handler(on_log, NULL);
    struct sigaction earlier;
    /* A sanitizer's handler stays, since it says more. */
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        if (sigaction(crashes[i], NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
            sigaction(crashes[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND},
                      NULL);
    if (left / BYTES_PER_THREAD < 8 * (size_t)ow_threads())
        ow_use_one_heap();
    ow_set_threads((unsigned)CLAMP(left / BYTES_PER_THREAD, 1, ow_threads()));
}
