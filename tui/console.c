#include "tui/console.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <unistd.h>

#include <readline/readline.h>

#include "base/text.h"
#include "shell/resume.h"
#include "tui/aligned.h"
#include "tui/line_editor.h"

enum { PROGRESS_PERIOD_US = 200000, GRACE_SECONDS = 3, LARGEST_INPUT_MB = 64 };

static OwJob job;
static atomic_int fatal_signal;

/* Guarded by the lock of stderr. */
static gint64 next_progress_time;
static bool progress_shown;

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

/* Fails if the results could not be written, or their reader has gone. */
static bool flush_results(GError **error)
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
    return flush_results(error);
}

void ow_console_finish(const GError *error)
{
    wipe_progress();
    if (error && !fatal_signal)
        print_line(stderr, PACKAGE ": ", error->message);
}

/* Ends the process by the signal, or the closed pipe, that asked for that, if any did. */
static void obey_signals(void)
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
    obey_signals();
}

/* Without SA_RESTART, so that a wait for a pipe ends too. What nohup ignores stays ignored. */
static void catch_signal(int number, void (*handler)(int))
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

/* Ctrl-C, a hang-up and SIGTERM cancel the job, so that it can remove what it half wrote. With `interactive`,
 * Ctrl-C does no more than that. */
static void start_job(bool interactive)
{
    bool redraws = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    job.on_note = print_note;
    job.on_progress = redraws ? print_progress : NULL;
    catch_signal(SIGINT, interactive ? cancel_job : cancel_and_end);
    catch_signal(SIGTERM, cancel_and_end);
    catch_signal(SIGHUP, cancel_and_end);
    catch_signal(SIGALRM, end_now);
}

static char *read_input(GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, stdin)) > 0;) {
        if (memchr(block, '\0', size))
            return ow_fail_null(error, "standard input is not text, so it holds no commands");
        if (g_string_append_len(text, block, (gssize)size)->len > (size_t)LARGEST_INPUT_MB << 20)
            return ow_fail_null(error, "standard input has over %d MB of commands", LARGEST_INPUT_MB);
    }
    if (ferror(stdin))
        return ow_fail_null(error, "cannot read standard input: %s", g_strerror(errno));
    return g_string_free(g_steal_pointer(&text), false);
}

/* The output is one JSON document: a lone table's rows, or else a list of tables. So the first table waits
 * until it is known which. */
typedef struct {
    const OwCommand *first_command;
    OwTable *first_table;
    size_t tables;
} Document;

static void print_list_item(const char *opening, const OwCommand *command, const OwTable *table)
{
    printf("%s\n{\"command\": \"%s\", \"rows\": ", opening, command->name);
    ow_write_table(stdout, table, OW_JSON);
    putchar('}');
}

static bool add_to_document(const OwCommand *command, OwTable *table, void *context, GError **error)
{
    Document *document = context;
    if (++document->tables == 1) {
        document->first_command = command;
        document->first_table = ow_ref(table);
        return true;
    }
    wipe_progress();
    if (document->tables == 2)
        print_list_item("[", document->first_command, document->first_table);
    print_list_item(",", command, table);
    return flush_results(error);
}

static bool end_document(Document *document, GError **error)
{
    if (document->tables == 0)
        return true;
    wipe_progress();
    if (document->tables == 1)
        ow_write_table(stdout, document->first_table, OW_JSON);
    else
        puts("\n]");
    ow_unref(document->first_table);
    return flush_results(error);
}

static bool run_all(OwWorkspace *workspace, const char *const *commands, const char *input,
                    const OwViewer *viewer, GError **error)
{
    for (const char *const *command = commands; *command; command++)
        ow_workspace_want(workspace, ow_parts_needed(*command));
    if (input)
        ow_workspace_want(workspace, ow_parts_needed(input));
    for (; *commands && !ow_workspace_has_quit(workspace); commands++)
        if (!ow_workspace_run(workspace, *commands, NULL, viewer, &job, error))
            return false;
    return !input || ow_workspace_has_quit(workspace) ||
           ow_workspace_run(workspace, input, "stdin", viewer, &job, error);
}

int ow_batch_run(OwWorkspace *workspace, const char *const *commands, bool then_input, OwStyle style)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *input = then_input ? read_input(&error) : NULL;
    start_job(false);
    Document document = {0};
    OwViewer viewer =
        style.format == OW_JSON ? (OwViewer){add_to_document, &document} : (OwViewer){show_table, &style};
    bool done = !error && run_all(workspace, commands, input, &viewer, &error);
    done = end_document(&document, done ? &error : NULL) && done;
    ow_console_finish(error);
    obey_signals();
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Readline's line handler takes no context. */
static char *entered_line;
static bool line_is_entered;

static void take_line(char *line)
{
    entered_line = line;
    line_is_entered = true;
    rl_callback_handler_remove();
}

/* False if a signal came first. The signals are held back between the look at the job and the wait. */
static bool wait_for_key(void)
{
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    fd_set input;
    FD_ZERO(&input);
    FD_SET(STDIN_FILENO, &input);
    bool ready =
        !job.cancelled && (pselect(STDIN_FILENO + 1, &input, NULL, NULL, NULL, &usual) > 0 || errno != EINTR);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return ready;
}

/* Readline itself restores the terminal around a stop, and follows a resize. */
static void pass_signal_on(void)
{
    bool stops = rl_pending_signal() == SIGTSTP;
    rl_check_signals();
    if (stops)
        rl_forced_update_display();
}

static void abandon_line(void)
{
    rl_callback_sigcleanup();
    rl_free_line_state();
    rl_crlf();
    take_line(strdup(""));
}

/* NULL at the end of input, and an empty line after Ctrl-C. Free it with free. */
static char *read_line(void)
{
    line_is_entered = false;
    rl_callback_handler_install(PACKAGE "> ", take_line);
    while (!line_is_entered) {
        if (wait_for_key())
            rl_callback_read_char();
        else
            pass_signal_on();
        if (job.cancelled && !line_is_entered)
            abandon_line();
    }
    return entered_line;
}

static void keep_state(OwWorkspace *workspace)
{
    static bool warned;
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    g_autoptr(GError) error = NULL;
    if (ow_resume_keep(state, &error) || warned)
        return;
    ow_job_note(&job, "the state is not kept for --resume: %s", error->message);
    warned = true;
}

static void run_line(OwWorkspace *workspace, const char *line, OwStyle *style)
{
    job.cancelled = false;
    obey_signals();
    g_autoptr(GError) error = NULL;
    ow_workspace_run(workspace, line, NULL, &(OwViewer){show_table, style}, &job, &error);
    ow_console_finish(error);
    job.cancelled = false;
    obey_signals();
}

int ow_repl_run(OwWorkspace *workspace, const char *const *commands, OwStyle style)
{
    start_job(true);
    for (; *commands; commands++)
        run_line(workspace, *commands, &style);
    ow_workspace_clear_history(workspace);

    bool typed = isatty(STDIN_FILENO);
    g_autofree char *kept = typed ? ow_resume_describe() : NULL;
    if (typed)
        ow_job_note(&job, "Type help for the commands. Tab completes, and Ctrl-D quits.");
    g_autoptr(OwState) first = ow_workspace_state(workspace);
    if (kept && first->example)
        ow_job_note(&job, "Type resume to go back to %s.", kept);
    /* The prompt stays out of results that are redirected. */
    rl_outstream = isatty(STDOUT_FILENO) ? stdout : stderr;
    rl_persistent_signal_handlers = true;
    ow_line_editor_start(workspace);
    for (char *line; !ow_workspace_has_quit(workspace) && (line = read_line()); free(line)) {
        if (typed)
            ow_line_editor_remember(line);
        run_line(workspace, line, &style);
        keep_state(workspace);
    }
    obey_signals();
    return EXIT_SUCCESS;
}
