#include "tui/console.h"

#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"
#include "tui/aligned.h"

enum { PROGRESS_PERIOD_US = 200000, GRACE_SECONDS = 3 };

static void print_note(const char *line, void *context);
static void print_progress(const char *activity, double fraction, void *context);

static OwJob job = {.on_note = print_note};
static atomic_int fatal_signal;

/* Guarded by the lock of stderr. */
static gint64 next_progress_time;
static bool progress_shown;

OwJob *ow_console_job(void)
{
    bool redraws = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    job.on_progress = redraws ? print_progress : NULL;
    return &job;
}

static void wipe_progress(void)
{
    flockfile(stderr);
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
    next_progress_time = 0;
    funlockfile(stderr);
}

static void print_line(FILE *stream, const char *prefix, const char *line)
{
    g_autofree char *shown = ow_printable(line);
    fprintf(stream, "%s%s\n", prefix, shown);
}

static void print_note(const char *line, void *context G_GNUC_UNUSED)
{
    flockfile(stderr);
    wipe_progress();
    print_line(stderr, "", line);
    funlockfile(stderr);
}

/* 0 for a file or a pipe. */
static int terminal_width(int descriptor)
{
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static void draw_progress(const char *activity, double fraction)
{
    g_autofree char *line = fraction < 0 ? g_strdup_printf("     %s", activity)
                                         : g_strdup_printf("%3d%% %s", (int)(100 * fraction), activity);
    /* A line that wrapped could not be wiped. */
    int columns = terminal_width(STDERR_FILENO) > 0 ? terminal_width(STDERR_FILENO) : 80;
    g_autofree char *cut = g_strndup(line, columns - 1);
    g_autofree char *shown = ow_printable(cut);
    fprintf(stderr, "\r%s\033[K", shown);
    progress_shown = true;
}

/* Work that ends within one period shows none. */
static void print_progress(const char *activity, double fraction, void *context G_GNUC_UNUSED)
{
    gint64 now = g_get_monotonic_time();
    flockfile(stderr);
    if (now >= next_progress_time) {
        if (next_progress_time > 0)
            draw_progress(activity, fraction);
        next_progress_time = now + PROGRESS_PERIOD_US;
    }
    funlockfile(stderr);
}

bool ow_console_flush(GError **error)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    int cause = errno;
    clearerr(stdout);
    if (cause == EPIPE) {
        fatal_signal = SIGPIPE;
        job.cancelled = true;
    }
    return ow_job_check(&job, error) &&
           ow_fail(error, "cannot write to standard output: %s", g_strerror(cause));
}

static bool show_table(const OwCommand *command, OwTable *table, void *context, GError **error)
{
    const OwStyle *style = context;
    wipe_progress();
    if (command->flags & OW_PROSE && (style->aligned || style->format == OW_TSV)) {
        for (size_t row = 0; row < ow_table_rows(table); row++)
            print_line(stdout, "", ow_table_text(table, row, 0, NULL));
    } else if (style->aligned) {
        g_autofree char *lost = ow_print_aligned(stdout, table, terminal_width(STDOUT_FILENO), &job);
        if (lost)
            ow_job_note(&job, "no room for %s; \"> FILE\" after the command keeps everything", lost);
    } else {
        ow_write_table(stdout, table, style->format);
    }
    return ow_console_flush(error);
}

OwViewer ow_console_viewer(OwStyle *style)
{
    return (OwViewer){show_table, style};
}

void ow_console_finish(const GError *error)
{
    wipe_progress();
    if (error && !fatal_signal)
        print_line(stderr, PACKAGE ": ", error->message);
}

void ow_console_obey_signals(void)
{
    int number = fatal_signal;
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void cancel_job(int number G_GNUC_UNUSED)
{
    job.cancelled = true;
}

/* The alarm ends work that never looks at its job. */
static void cancel_and_end(int number)
{
    if (atomic_exchange(&fatal_signal, number) == 0)
        alarm(GRACE_SECONDS);
    job.cancelled = true;
}

static void end_now(int number G_GNUC_UNUSED)
{
    ow_console_obey_signals();
}

/* Without SA_RESTART, so that a wait for a pipe ends too. What nohup ignores stays ignored. */
static void catch_signal(int number, void (*handler)(int))
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

void ow_console_catch_signals(bool interactive)
{
    catch_signal(SIGINT, interactive ? cancel_job : cancel_and_end);
    catch_signal(SIGTERM, cancel_and_end);
    catch_signal(SIGHUP, cancel_and_end);
    catch_signal(SIGALRM, end_now);
}
