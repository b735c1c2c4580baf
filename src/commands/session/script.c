/* Scripts: writing the state as one, running one, and going back. */
#include <glib/gstdio.h>

#include "io/write/output.h"
#include "shell/resume.h"
#include "shell/saved_script.h"
#include "shell/workspace.h"

/* A saved script is the one input that may be replaced: one opens it, works on, and saves it again. */
static char *path_to_save(const OwCall *call, GError **error)
{
    g_autofree char *path = ow_resolve_path(call->folder, call->args[0]);
    g_autofree char *start = ow_file_start(path);
    if (g_str_has_prefix(start, OW_SCRIPT_HEADING))
        return g_steal_pointer(&path);
    g_autofree char *output = ow_call_output_path(call, call->args[0], error);
    GStatBuf status;
    /* "save cohort.tsv" is an easy slip for one who means to save a table. */
    bool has_content =
        output && g_stat(output, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    if (has_content && !ow_path_ends_in(output, ".ow"))
        return ow_fail_null(error,
                            "%s is no saved script, so save does not replace it; choose another name, "
                            "or for a table put \"> FILE\" after its command",
                            output);
    return g_steal_pointer(&output);
}

/* A state can outlast what it was built from, so only running the script shows that it runs. */
static bool try_script(const char *script, const char *path, OwJob *job, GError **error)
{
    ow_job_progress(job, "checking the script", 0);
    OwJob quiet = {.parent = job};
    g_autoptr(OwWorkspace) trial = ow_workspace_new();
    if (ow_workspace_run(trial, script, path, NULL, &quiet, error))
        return true;
    if (!ow_job_cancelled(job))
        g_prefix_error(error, "nothing was saved, since the script would fail: ");
    return false;
}

static bool run_save(OwCall *call, GError **error)
{
    g_autofree char *path = path_to_save(call, error);
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
    g_autofree char *script = path ? ow_state_script(call->state, folder, OW_TO_SAVE, error) : NULL;
    if (!script || !try_script(script, path, call->job, error) || !ow_write_text(path, script, error))
        return false;
    ow_job_note(call->job, "saved the state to %s", path);
    return true;
}

static bool run_input(OwCall *call, GError **error)
{
    g_autofree char *path = ow_call_path(call, call->args[0]);
    g_autofree char *checksum = ow_file_checksum(path, call->job, error);
    if (!checksum)
        return false;
    const char *saved = ow_call_text(call, "checksum");
    if (!saved)
        ow_job_note(call->job, "%s has checksum=%s", path, checksum);
    if (saved && !g_str_equal(saved, checksum)) {
        const char *name = ow_part_named(call->args[0]) ? call->args[0] : path;
        ow_job_note(call->job, "%s has changed since the script was saved, so results may differ", name);
        ow_inputs_add_changed(call->state->inputs, name);
    }
    g_hash_table_add(call->listed, g_steal_pointer(&path));
    return true;
}

static bool run_source(OwCall *call, GError **error)
{
    g_autofree char *path = ow_call_path(call, call->args[0]);
    return ow_call_source(call, path, error);
}

const OwCommand ow_script_commands[] = {
    {.name = "save",
     .usage = "FILE",
     .summary = "write the script that rebuilds the present state",
     .details =
         "The script starts afresh, loads the same files, and sets the networks, seeds, model and "
         "parameters. It lists each file with its checksum, so a file that is added to a folder later stays "
         "out. Files under the script's folder are named relative to it, so the folder can be moved.\n"
         "The script is run once before it is written. Data from a pipe cannot be saved, nor a file that has "
         "changed since it was loaded. Of existing files it replaces only a saved script or one that ends in "
         ".ow. To save a table, put \"> FILE\" after its command instead.",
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
                "stays as it was. For a saved script it says which files have changed since. One of format 1 "
                "or 2 runs as after \"builtin off\", and format 1 as after \"reset paper\" too. A script may "
                "be 16 MB long, and scripts nest 16 deep.",
     .example = "site BRCA; save brca.ow; site COAD; source brca.ow; rank top=3",
     .least_args = 1,
     .most_args = 1,
     .noun = OW_A_PATH,
     .flags = OW_CHANGES | OW_STEERS | OW_NO_TABLE,
     .needs = OW_NEEDS_NOTHING,
     .run = run_source},
    {.name = "input",
     .usage = "FILE",
     .summary = "name a file that the next load reads, and check it",
     .details = "save writes these lines. The load that follows them takes from a folder only the files that "
                "they name. Without checksum=, it gives the file's.",
     .example = "save demo.ow; input demo.ow",
     .least_args = 1,
     .most_args = 1,
     .noun = OW_A_PATH,
     .options =
         (const OwOption[]){{"checksum", "SUM", "say so if the file no longer has this one", OW_PLAIN}, {0}},
     .flags = OW_STEERS | OW_NO_TABLE,
     .needs = OW_NEEDS_NOTHING,
     .run = run_input},
    {.name = "undo",
     .usage = "",
     .summary = "go back to the state before the last change",
     .details = "It names the command that it took back. It reaches back 200 changes, or 8 changes of the "
                "loaded data. Files that were written stay.",
     .example = "set alpha=2; undo; params",
     .flags = OW_CHANGES | OW_STEERS | OW_NO_TABLE,
     .needs = OW_NEEDS_NOTHING,
     .run = ow_run_undo},
    {.name = "redo",
     .usage = "",
     .summary = "do again what undo took back",
     .details = "Any other change in between leaves nothing to redo.",
     .example = "set alpha=2; undo; redo; params",
     .flags = OW_CHANGES | OW_STEERS | OW_NO_TABLE,
     .needs = OW_NEEDS_NOTHING,
     .run = ow_run_redo},
    {.name = "resume",
     .usage = "",
     .summary = "restore the last state of the explorer or the prompt",
     .details = "Both keep their state after each change, in oncowalk/resume.ow under $XDG_STATE_HOME, so it "
                "outlasts a hang-up or a crash. Batch can resume it, but never replaces it. Data from a pipe "
                "is not kept.",
     .example = "help resume",
     .flags = OW_CHANGES | OW_STEERS | OW_NO_TABLE,
     .needs = OW_NEEDS_NOTHING,
     .run = ow_run_resume},
    {.name = "quit",
     .usage = "",
     .summary = "leave the program",
     .details = "In a script, the commands after it are not run.",
     .example = "quit",
     .flags = OW_STEERS | OW_NO_TABLE,
     .needs = OW_NEEDS_NOTHING,
     .run = ow_run_quit},
    {.name = "exit",
     .usage = "",
     .summary = "the same as quit",
     .details = "It leaves the program.",
     .example = "exit",
     .flags = OW_STEERS | OW_NO_TABLE,
     .needs = OW_NEEDS_NOTHING,
     .run = ow_run_quit},
    {0},
};
