#include "tui/repl.h"

#include <errno.h>
#include <signal.h>
#include <sys/select.h>
#include <unistd.h>

#include <readline/readline.h>

#include "shell/resume.h"
#include "tui/line_editor.h"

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
static bool wait_for_key(const OwJob *job)
{
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    fd_set input;
    FD_ZERO(&input);
    FD_SET(STDIN_FILENO, &input);
    bool ready = !job->cancelled &&
                 (pselect(STDIN_FILENO + 1, &input, NULL, NULL, NULL, &usual) > 0 || errno != EINTR);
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
static char *read_line(const OwJob *job)
{
    line_is_entered = false;
    rl_callback_handler_install(PACKAGE "> ", take_line);
    while (!line_is_entered) {
        if (wait_for_key(job))
            rl_callback_read_char();
        else
            pass_signal_on();
        if (job->cancelled && !line_is_entered)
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
    ow_job_note(ow_console_job(), "the state is not kept for --resume: %s", error->message);
    warned = true;
}

static void run_line(OwWorkspace *workspace, const char *line, OwStyle *style)
{
    OwViewer viewer = ow_console_viewer(style);
    OwJob *job = ow_console_job();
    job->cancelled = false;
    ow_console_obey_signals();
    g_autoptr(GError) error = NULL;
    ow_workspace_run(workspace, line, NULL, &viewer, job, &error);
    ow_console_finish(error);
    job->cancelled = false;
    ow_console_obey_signals();
}

int ow_repl_run(OwWorkspace *workspace, const char *const *startup_commands, OwStyle style)
{
    ow_console_catch_signals(true);
    for (; *startup_commands; startup_commands++)
        run_line(workspace, *startup_commands, &style);
    ow_workspace_clear_history(workspace);

    bool typed = isatty(STDIN_FILENO);
    g_autofree char *kept = typed ? ow_resume_describe() : NULL;
    if (typed)
        ow_job_note(ow_console_job(), "Type help for the commands. Tab completes, and Ctrl-D quits.");
    g_autoptr(OwState) first = ow_workspace_state(workspace);
    if (kept && first->example)
        ow_job_note(ow_console_job(), "Type resume to go back to %s.", kept);
    /* The prompt stays out of results that are redirected. */
    rl_outstream = isatty(STDOUT_FILENO) ? stdout : stderr;
    rl_persistent_signal_handlers = true;
    ow_line_editor_start(workspace);
    for (char *line; !ow_workspace_has_quit(workspace) && (line = read_line(ow_console_job())); free(line)) {
        if (typed)
            ow_line_editor_remember(line);
        run_line(workspace, line, &style);
        keep_state(workspace);
    }
    ow_console_obey_signals();
    return EXIT_SUCCESS;
}
