/* Scripts: writing the state as one, running one, and going back. */
#include <string.h>

#include "base/text.h"
#include "io/write/output.h"
#include "shell/parser.h"
#include "shell/workspace.h"

#define HEADING "# oncowalk script"

static void append_quoted(GString *script, const char *before, const char *word)
{
    g_autofree char *quoted = ow_quote(word);
    g_string_append_printf(script, "%s%s", before, quoted);
}

static void append_path(GString *script, const char *path, const char *folder)
{
    g_autofree char *inside = g_build_filename(folder ? folder : "", "/", NULL);
    if (!folder || g_str_equal(inside, "/") || !g_str_has_prefix(path, inside)) {
        append_quoted(script, " ", g_strcmp0(path, folder) == 0 ? "." : path);
        return;
    }
    /* "./" keeps a file called demo, - or ~ from meaning something else. */
    g_autofree char *relative = g_strconcat("./", path + strlen(inside), NULL);
    append_quoted(script, " ", relative);
}

static void append_command(GString *script, char **words, const char *folder)
{
    g_string_append(script, words[0]);
    const OwCommand *command = ow_command_find(words[0], NULL);
    for (char **word = words + 1; *word; word++) {
        g_autofree char *key = g_strndup(*word, strcspn(*word, "="));
        if (g_path_is_absolute(*word)) {
            append_path(script, *word, folder);
        } else if ((*word)[strlen(key)] == '=' && ow_command_find_option(command, key)) {
            g_string_append_printf(script, " %s", key);
            append_quoted(script, "=", *word + strlen(key) + 1);
        } else {
            append_quoted(script, " ", *word);
        }
    }
    g_string_append_c(script, '\n');
}

static bool append_sources(GString *script, const GPtrArray *sources, const char *folder, GError **error)
{
    for (unsigned i = 0; i < sources->len; i++) {
        const OwSource *source = sources->pdata[i];
        const char *const *words = (const char *const *)source->command;
        if (!source->path && g_strv_contains(words, "-"))
            return ow_fail(error, "%s came from standard input, so no script can load it again",
                           source->name);
        bool written = false;
        for (unsigned j = 0; j < i && !written; j++)
            written =
                g_strv_equal(words, (const char *const *)((const OwSource *)sources->pdata[j])->command);
        if (!written)
            append_command(script, source->command, folder);
    }
    return true;
}

static void append_params(GString *script, const OwState *state, const OwModel *model)
{
    OwRun run = ow_state_run(state, model, NULL);
    g_autofree char *settings = ow_run_words(&run);
    g_string_append_printf(script, "model %s\n", model->name);
    if (*settings)
        g_string_append_printf(script, "set%s\n", settings);
}

static bool differs_from_standard(const OwModel *model, const OwParams *params)
{
    OwParams standard = ow_params_standard(model->params);
    for (unsigned slot = 0; slot < OW_PARAM_SLOTS; slot++)
        if (params->value[slot] != standard.value[slot])
            return true;
    return false;
}

static void append_pick(GString *script, const OwPick *pick)
{
    static const char *const commands[] = {[OW_FROM_SAMPLE] = "sample",
                                           [OW_FROM_SITE] = "site",
                                           [OW_FROM_LIST] = "seeds",
                                           [OW_FROM_CANCER] = "cancer"};
    g_string_append(script, commands[pick->kind]);
    for (size_t i = 0; pick->names[i]; i++) {
        append_quoted(script, " ", pick->names[i]);
        g_autofree char *weight = ow_number_text(pick->weights[i]);
        if (pick->kind == OW_FROM_LIST && (pick->weights[i] != 1 || strchr(pick->names[i], '=')))
            g_string_append_printf(script, "=%s", weight);
    }
    g_string_append_c(script, '\n');
}

char *ow_state_script(const OwState *state, const char *folder, GError **error)
{
    g_autoptr(GString) script = g_string_new(HEADING ", format 1\nreset all\n");
    if (!append_sources(script, state->scene->data->sources, folder, error))
        return NULL;
    for (size_t i = 0; state->in_use && state->in_use[i]; i++)
        append_quoted(script, i == 0 ? "use " : " ", state->in_use[i]);
    if (state->in_use)
        g_string_append_c(script, '\n');
    if (state->pick.kind)
        append_pick(script, &state->pick);
    for (unsigned i = 0; i < ow_model_count(); i++)
        if (ow_model_at(i) != state->model && differs_from_standard(ow_model_at(i), &state->params[i]))
            append_params(script, state, ow_model_at(i));
    append_params(script, state, state->model);
    return g_string_free(g_steal_pointer(&script), false);
}

/* "save cohort.tsv" is an easy slip for one who means to save a table. */
static bool check_replaceable(const char *path, GError **error)
{
    if (ow_path_ends_in(path, ".ow") || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (!file)
        return false;
    size_t length = MIN(g_mapped_file_get_length(file), strlen(HEADING));
    return length == 0 || memcmp(g_mapped_file_get_contents(file), HEADING, length) == 0 ||
           ow_fail(error,
                   "%s is no saved script, so save does not replace it; choose another name, or for a table "
                   "put \"> FILE\" after its command",
                   path);
}

static bool run_save(OwCall *call, GError **error)
{
    g_autofree char *path = ow_call_output_path(call, call->args[0], error);
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
    g_autofree char *script = path ? ow_state_script(call->state, folder, error) : NULL;
    if (!script || !check_replaceable(path, error) || !ow_write_text(path, script, error))
        return false;
    ow_job_note(call->job, "saved the state to %s", path);
    return true;
}

static bool run_source(OwCall *call, GError **error)
{
    g_autofree char *path = ow_call_path(call, call->args[0]);
    return ow_workspace_source(call->workspace, path, call->viewer, call->job, error);
}

static bool run_undo(OwCall *call, GError **error)
{
    return ow_workspace_undo(call->workspace, error);
}

static bool run_quit(OwCall *call, G_GNUC_UNUSED GError **error)
{
    ow_workspace_quit(call->workspace);
    return true;
}

const OwCommand ow_script_commands[] = {
    {.name = "save",
     .usage = "FILE",
     .summary = "write the script that rebuilds the present state",
     .details = "The script starts afresh, loads the same files, and sets the networks, seeds, model and "
                "parameters. Files under the script's folder are named relative to it, so the folder can be "
                "moved. Of existing files it replaces only a saved script or one that ends in .ow. To save a "
                "table, put \"> FILE\" after its command instead.",
     .example = "cancer \"Breast cancer\"; set gamma=0.4; save breast.ow",
     .least_args = 1,
     .most_args = 1,
     .noun = OW_A_PATH,
     .flags = OW_NO_TABLE,
     .run = run_save},
    {.name = "source",
     .usage = "FILE",
     .summary = "run a script",
     .details = "Paths in the script are relative to it. It is one step to undo, and if it fails the state "
                "stays as it was. A script may be 16 MB long, and scripts nest 16 deep.",
     .example = "site BRCA; save brca.ow; site COAD; source brca.ow; rank top=3",
     .least_args = 1,
     .most_args = 1,
     .noun = OW_A_PATH,
     .flags = OW_CHANGES | OW_STEERS | OW_NO_TABLE,
     .run = run_source},
    {.name = "undo",
     .usage = "",
     .summary = "go back to the state before the last change",
     .details = "It reaches back 200 changes, or 8 changes of the loaded data. Files that were written stay.",
     .example = "set alpha=2; undo; params",
     .flags = OW_CHANGES | OW_STEERS | OW_NO_TABLE,
     .run = run_undo},
    {.name = "quit",
     .usage = "",
     .summary = "leave the program",
     .details = "In a script, the commands after it are not run.",
     .example = "quit",
     .flags = OW_STEERS | OW_NO_TABLE,
     .run = run_quit},
    {0},
};
