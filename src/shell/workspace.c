#include "shell/workspace.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "io/text/small_text.h"
#include "io/write/table_writer.h"
#include "shell/saved_script.h"

enum { MOST_UNDO_STEPS = 200, MOST_UNDO_DATASETS = 8, DEEPEST_SCRIPT = 16, LONGEST_SCRIPT = 16 << 20 };

/* A state that undo or redo leads to, and the command that lies between it and the present one. */
typedef struct {
    OwState *state;
    char *command;
} Step;

static void free_step(void *data)
{
    Step *step = data;
    ow_unref(step->state);
    g_free(step->command);
    g_free(step);
}

struct OwWorkspace {
    GMutex lock; /* guards `present` against readers on other threads */
    OwState *present;
    GQueue earlier, later; /* Step, the nearest first */
    bool amending;
    atomic_bool quit;
    unsigned script_depth;
};

/* Takes over the reference. */
static OwWorkspace *workspace_at(OwState *state)
{
    OwWorkspace *workspace = g_new0(OwWorkspace, 1);
    g_mutex_init(&workspace->lock);
    workspace->present = state;
    return workspace;
}

OwWorkspace *ow_workspace_new(void)
{
    return workspace_at(ow_state_new(NULL));
}

void ow_workspace_clear_history(OwWorkspace *workspace)
{
    g_queue_clear_full(&workspace->earlier, free_step);
    g_queue_clear_full(&workspace->later, free_step);
}

void ow_workspace_free(OwWorkspace *workspace)
{
    ow_workspace_clear_history(workspace);
    ow_unref(workspace->present);
    g_mutex_clear(&workspace->lock);
    g_free(workspace);
}

OwState *ow_workspace_state(OwWorkspace *workspace)
{
    g_mutex_lock(&workspace->lock);
    OwState *state = ow_ref(workspace->present);
    g_mutex_unlock(&workspace->lock);
    return state;
}

bool ow_workspace_has_quit(const OwWorkspace *workspace)
{
    return workspace->quit;
}

void ow_workspace_start_with_example(OwWorkspace *workspace)
{
    workspace->present->example = true;
}

bool ow_run_quit(OwCall *call, G_GNUC_UNUSED GError **error)
{
    call->workspace->quit = true;
    return true;
}

void ow_workspace_amend(OwWorkspace *workspace)
{
    workspace->amending = true;
}

static OwState *swap_in(OwWorkspace *workspace, OwState *state)
{
    g_mutex_lock(&workspace->lock);
    OwState *replaced = workspace->present;
    workspace->present = state;
    g_mutex_unlock(&workspace->lock);
    return replaced;
}

/* Old datasets are what costs memory, so the history is cut by their number too. */
static void trim_history(GQueue *earlier)
{
    unsigned steps = 0;
    unsigned datasets = 0;
    const OwDataset *data = NULL;
    for (GList *link = earlier->head; link && steps < MOST_UNDO_STEPS; link = link->next, steps++) {
        const OwState *state = ((const Step *)link->data)->state;
        if (state->scene->data != data && ++datasets > MOST_UNDO_DATASETS)
            break;
        data = state->scene->data;
    }
    while (earlier->length > steps)
        free_step(g_queue_pop_tail(earlier));
}

/* Takes over both `next` and `command`. */
static void advance(OwWorkspace *workspace, OwState *next, char *command)
{
    Step *step = g_new(Step, 1);
    *step = (Step){swap_in(workspace, next), command};
    if (workspace->amending && workspace->earlier.length > 0) {
        Step *amended = g_queue_pop_head(&workspace->earlier);
        ow_unref(step->state);
        step->state = ow_ref(amended->state);
        free_step(amended);
    }
    g_queue_push_head(&workspace->earlier, step);
    g_queue_clear_full(&workspace->later, free_step);
    workspace->amending = false;
    trim_history(&workspace->earlier);
}

/* False if there is none to take. */
static bool take_step(const OwCall *call, GQueue *from, GQueue *to, const char *verb)
{
    Step *step = g_queue_pop_head(from);
    if (!step)
        return false;
    step->state = swap_in(call->workspace, step->state);
    g_queue_push_head(to, step);
    ow_job_note(call->job, "%s: %s", verb, step->command);
    return true;
}

bool ow_run_undo(OwCall *call, GError **error)
{
    return take_step(call, &call->workspace->earlier, &call->workspace->later, "undid") ||
           ow_fail(error, "nothing to undo");
}

bool ow_run_redo(OwCall *call, GError **error)
{
    return take_step(call, &call->workspace->later, &call->workspace->earlier, "redid") ||
           ow_fail(error, "nothing to redo");
}

/* Its words, cut to about a line. */
static char *describe_statement(const OwStatement *statement)
{
    enum { LONG_ENOUGH = 60 };
    GString *text = g_string_new(NULL);
    unsigned i = 0;
    for (; i < statement->words->len && text->len < LONG_ENOUGH; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", g_array_index(statement->words, OwWord, i).text);
    if (i < statement->words->len)
        g_string_append(text, " ...");
    return g_string_free(text, false);
}

static void clear_call(OwCall *call)
{
    g_strfreev(call->args);
    g_clear_pointer(&call->options, g_hash_table_unref);
    g_free(call->output);
    g_clear_pointer(&call->next, ow_unref);
    g_clear_pointer(&call->table, ow_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwCall, clear_call)

static bool refuse_option(const OwCommand *command, const char *key, GError **error)
{
    OwSuggester suggester = {.typed = key};
    for (unsigned i = 0; ow_command_option(command, i); i++)
        ow_suggester_offer(&suggester, ow_command_option(command, i)->name);
    g_autofree char *advice = g_strdup_printf("see help %s, or quote a name that holds \"=\"", command->name);
    ow_suggester_fail(&suggester, "option", advice, error);
    g_prefix_error(error, "%s has ", command->name);
    return false;
}

bool ow_call_take_word(OwCall *call, const OwWord *word, GError **error)
{
    g_autofree char *key = word->equals > 0 ? g_strndup(word->text, (size_t)word->equals) : NULL;
    const OwOption *option = key ? ow_command_find_option(call->command, key) : NULL;
    bool is_path = key && call->command->noun == OW_A_PATH && strchr(key, '/');
    if (key && !option && !is_path && !(call->command->flags & OW_TAKES_PAIRS))
        return refuse_option(call->command, key, error);
    /* An unset variable of the shell must not stand for the whole folder. */
    if (!*word->text && call->command->noun == OW_A_PATH)
        return ow_fail(error, "the file name is empty");
    if (!option)
        call->args[call->arg_count++] = g_strdup(word->text);
    else if (word->text[word->equals + 1] == '\0')
        return ow_fail(error, "%s= needs a value: %s=%s", key, option->name, option->usage);
    else if (!g_hash_table_insert(call->options, (char *)option->name,
                                  g_strdup(word->text + word->equals + 1)))
        return ow_fail(error, "%s= is given twice", key);
    return true;
}

/* Known before the work is done, not after it. */
static bool check_writable(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return ow_fail(error, "cannot write %s: there is no folder %s", path, folder);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return ow_fail(error, "cannot write %s: it is a folder", path);
    return access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) == 0 ||
           ow_fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool take_output(OwCall *call, const char *path, GError **error)
{
    double number = 0;
    if (path[0] == '=' || ow_parse_number(path, &number))
        return ow_fail(error,
                       "\">\" starts the name of a file; put a condition in quotes, as in \"age>=50\"");
    if (call->command->flags & OW_NO_TABLE)
        return ow_fail(error, "%s gives no table to write to a file", call->command->name);
    /* The command has not yet asked for the files that it reads. */
    for (char **word = call->args; call->command->noun == OW_A_PATH && *word; word++)
        g_free(ow_call_path(call, *word));
    call->output = ow_call_output_path(call, path, error);
    if (!call->output || !check_writable(call->output, error))
        return false;
    OwTableFormat format = OW_TSV;
    return (call->command->flags & OW_OWN_OUTPUT) || ow_table_format_of(call->output, &format, error);
}

static bool prepare(OwCall *call, const OwStatement *statement, GError **error)
{
    const OwCommand *command = ow_command_find(g_array_index(statement->words, OwWord, 0).text, error);
    if (!command)
        return false;
    call->command = command;
    call->args = g_new0(char *, statement->words->len);
    call->options = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (unsigned i = 1; i < statement->words->len; i++)
        if (!ow_call_take_word(call, &g_array_index(statement->words, OwWord, i), error))
            return false;
    if (call->arg_count > 0 && command->most_args == 0)
        return ow_fail(error, "%s takes no \"%s\"; see help %s", command->name, call->args[0], command->name);
    if (call->arg_count < command->least_args || call->arg_count > command->most_args)
        return ow_fail(error, "usage: %s %s", command->name, command->usage);
    return !statement->output || take_output(call, statement->output, error);
}

static bool deliver(const OwCall *call, GError **error)
{
    if (!call->table)
        return !call->output || (call->command->flags & OW_OWN_OUTPUT) ||
               ow_fail(error, "%s gives a table only when it has no arguments; leave out \"> FILE\"",
                       call->command->name);
    if (!call->output)
        return !call->viewer || call->viewer->show(call->command, call->table, call->viewer->context, error);
    if (!ow_save_table(call->output, call->table, error))
        return false;
    size_t rows = ow_table_rows(call->table);
    ow_job_note(call->job, "wrote %zu row%s to %s", rows, ow_plural(rows), call->output);
    return true;
}

static OwParts parts_needed(const OwStatement *statement)
{
    const OwCommand *command = ow_command_find(g_array_index(statement->words, OwWord, 0).text, NULL);
    for (unsigned i = 0; i < statement->words->len; i++)
        if (g_ascii_strncasecmp(g_array_index(statement->words, OwWord, i).text,
                                "subnetwork=", strlen("subnetwork=")) == 0)
            return OW_ALL_PARTS;
    if (!command || command->needs == OW_NEEDS_DRIVERS)
        return command ? OW_PART_BIT(OW_PART_DRIVERS) : 0;
    /* `builtin` and `layers builtin:network` ask about the parts themselves. */
    const char *last = g_array_index(statement->words, OwWord, statement->words->len - 1).text;
    bool asks = ow_same_name(last, "builtin") ||
                (command->noun == OW_A_NETWORK && g_str_has_prefix(last, OW_BUILTIN));
    return command->needs == OW_NEEDS_EVERYTHING || asks ? OW_ALL_PARTS : 0;
}

void ow_workspace_want(OwWorkspace *workspace, OwParts parts)
{
    if (!(parts & ~workspace->present->wanted))
        return;
    OwState *state = ow_state_copy(workspace->present);
    state->wanted |= parts;
    ow_unref(swap_in(workspace, state));
}

OwParts ow_parts_needed(const char *text)
{
    g_autoptr(GPtrArray) statements = ow_parse(text, NULL, NULL);
    OwParts parts = 0;
    for (unsigned i = 0; statements && i < statements->len; i++)
        parts |= parts_needed(statements->pdata[i]);
    return parts;
}

/* `setting` holds what all the calls of one text have in common. */
static bool run_statement(const OwCall *setting, const OwStatement *statement, GError **error)
{
    OwWorkspace *workspace = setting->workspace;
    g_autoptr(OwState) earlier = ow_workspace_state(workspace);
    g_autoptr(OwState) state = ow_state_with_parts(earlier, parts_needed(statement), setting->job, error);
    g_auto(OwCall) call = *setting;
    call.state = state;
    if (!state || !ow_job_check(call.job, error) || !prepare(&call, statement, error) ||
        !call.command->run(&call, error) || !deliver(&call, error))
        return false;
    /* Parts that join are no step to undo. */
    if (state != earlier)
        ow_unref(swap_in(workspace, ow_ref(state)));
    if (!g_str_equal(call.command->name, "input"))
        g_hash_table_remove_all(call.listed);
    if (call.next)
        advance(workspace, g_steal_pointer(&call.next), describe_statement(statement));
    return true;
}

bool ow_workspace_run(OwWorkspace *workspace, const char *text, const char *script, const OwViewer *viewer,
                      OwJob *job, GError **error)
{
    g_autofree char *migrated = ow_script_migrate(text, job, error);
    g_autoptr(GPtrArray) statements = migrated ? ow_parse(migrated, script, error) : NULL;
    g_autofree char *script_folder = script ? g_path_get_dirname(script) : g_strdup(".");
    g_autofree char *folder = g_canonicalize_filename(script_folder, NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    OwCall setting = {
        .folder = folder, .job = job, .workspace = workspace, .viewer = viewer, .listed = listed};
    bool succeeded = statements != NULL;
    for (unsigned i = 0; succeeded && i < statements->len && !workspace->quit; i++) {
        const OwStatement *statement = statements->pdata[i];
        succeeded = run_statement(&setting, statement, error);
        if (!succeeded && script)
            g_prefix_error(error, "%s:%u: ", script, statement->line);
    }
    workspace->amending = false;
    return succeeded;
}

bool ow_call_source(OwCall *call, const char *path, GError **error)
{
    OwWorkspace *workspace = call->workspace;
    if (workspace->script_depth == DEEPEST_SCRIPT)
        return ow_fail(error, "scripts are nested more than %d deep; does one source itself?",
                       DEEPEST_SCRIPT);
    g_autofree char *text = ow_read_small_text(path, LONGEST_SCRIPT, "script", error);
    if (!text)
        return false;
    /* The script works on a workspace of its own, so nothing shows until all of it has succeeded. */
    g_autoptr(OwWorkspace) trial = workspace_at(ow_ref(call->state));
    trial->script_depth = workspace->script_depth + 1;
    ow_workspace_want(trial, ow_parts_needed(text));
    g_autoptr(OwState) start = ow_workspace_state(trial);
    if (!ow_workspace_run(trial, text, path, call->viewer, call->job, error))
        return false;
    if (trial->present != start)
        call->next = ow_workspace_state(trial);
    workspace->quit = trial->quit;
    return true;
}

OwTable *ow_state_ask(const OwState *state, const char *command, OwJob *job, GError **error)
{
    g_autoptr(GPtrArray) statements = ow_job_check(job, error) ? ow_parse(command, NULL, error) : NULL;
    if (!statements)
        return NULL;
    if (statements->len != 1)
        return ow_fail_null(error, "expected one command");
    g_autofree char *folder = g_get_current_dir();
    g_autoptr(OwState) joined = ow_state_with_parts(state, parts_needed(statements->pdata[0]), job, error);
    g_auto(OwCall) call = {.state = joined, .folder = folder, .job = job};
    if (!joined || !prepare(&call, statements->pdata[0], error))
        return NULL;
    if (call.output || (call.command->flags & (OW_STEERS | OW_NO_TABLE)))
        return ow_fail_null(error, "%s gives no table here", call.command->name);
    if (!call.command->run(&call, error))
        return NULL;
    return call.table ? g_steal_pointer(&call.table)
                      : ow_fail_null(error, "%s gave no table", call.command->name);
}

OwTable *ow_call_ask(const OwCall *call, const char *name, const char *own, GError **error)
{
    g_autofree char *words = ow_passed_words(call, own);
    g_autofree char *command = g_strconcat(name, words, NULL);
    return ow_state_ask(call->state, command, call->job, error);
}
