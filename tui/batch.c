#include "tui/batch.h"

#include <errno.h>
#include <string.h>

enum { LARGEST_INPUT_MB = 64 };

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

static bool run_all(OwWorkspace *workspace, const char *const *commands, const char *input, OwStyle *style,
                    GError **error)
{
    OwViewer viewer = ow_console_viewer(style);
    OwJob *job = ow_console_job();
    for (; *commands && !ow_workspace_has_quit(workspace); commands++)
        if (!ow_workspace_run(workspace, *commands, NULL, &viewer, job, error))
            return false;
    return !input || ow_workspace_has_quit(workspace) ||
           ow_workspace_run(workspace, input, "stdin", &viewer, job, error);
}

int ow_batch_run(OwWorkspace *workspace, const char *const *commands, bool then_input, OwStyle style)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *input = then_input ? read_input(&error) : NULL;
    ow_console_catch_signals(false);
    bool done = !error && run_all(workspace, commands, input, &style, &error);
    ow_console_finish(error);
    ow_console_obey_signals();
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
