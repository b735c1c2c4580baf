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
        document->first_table = ow_table_ref(table);
        return true;
    }
    ow_console_finish(NULL);
    if (document->tables == 2)
        print_list_item("[", document->first_command, document->first_table);
    print_list_item(",", command, table);
    return ow_console_flush(error);
}

static bool end_document(Document *document, GError **error)
{
    if (document->tables == 0)
        return true;
    ow_console_finish(NULL);
    if (document->tables == 1)
        ow_write_table(stdout, document->first_table, OW_JSON);
    else
        puts("\n]");
    ow_table_unref(document->first_table);
    return ow_console_flush(error);
}

static bool run_all(OwWorkspace *workspace, const char *const *commands, const char *input,
                    const OwViewer *viewer, GError **error)
{
    OwJob *job = ow_console_job();
    for (const char *const *command = commands; *command; command++)
        ow_workspace_want(workspace, ow_parts_needed(*command));
    if (input)
        ow_workspace_want(workspace, ow_parts_needed(input));
    for (; *commands && !ow_workspace_has_quit(workspace); commands++)
        if (!ow_workspace_run(workspace, *commands, NULL, viewer, job, error))
            return false;
    return !input || ow_workspace_has_quit(workspace) ||
           ow_workspace_run(workspace, input, "stdin", viewer, job, error);
}

int ow_batch_run(OwWorkspace *workspace, const char *const *commands, bool then_input, OwStyle style)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *input = then_input ? read_input(&error) : NULL;
    ow_console_catch_signals(false);
    Document document = {0};
    OwViewer viewer =
        style.format == OW_JSON ? (OwViewer){add_to_document, &document} : ow_console_viewer(&style);
    bool done = !error && run_all(workspace, commands, input, &viewer, &error);
    done = end_document(&document, done ? &error : NULL) && done;
    ow_console_finish(error);
    ow_console_obey_signals();
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
