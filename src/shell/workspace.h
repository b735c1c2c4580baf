/* The present state, the earlier ones for undo, and the running of commands against them. */
#pragma once

#include "shell/command.h"
#include "shell/parser.h"

OwWorkspace *ow_workspace_new(void);
void ow_workspace_free(OwWorkspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwWorkspace, ow_workspace_free)

/* A new reference. Any thread may ask at any time, and it never waits for a command. */
OwState *ow_workspace_state(OwWorkspace *workspace);
bool ow_workspace_has_quit(const OwWorkspace *workspace);

/* The built-in parts that these commands will need. */
OwParts ow_parts_needed(const char *text);
/* Lets the next load join these parts at once, which saves joining everything again when they are needed. */
void ow_workspace_want(OwWorkspace *workspace, OwParts parts);

/* Before the first command, which then loads the example. */
void ow_workspace_start_with_example(OwWorkspace *workspace);

/* Runs commands until one fails or quits; one caller at a time. Nothing runs if the text does not parse.
 * `script` (optional) is the file that the text came from: errors name it, and paths are relative to it. */
bool ow_workspace_run(OwWorkspace *workspace, const char *text, const char *script, const OwViewer *viewer,
                      OwJob *job, GError **error);
/* Runs a script as the call: one step to undo, and no change at all if it fails. */
bool ow_call_source(OwCall *call, const char *path, GError **error);
/* The next change replaces the last one instead of adding a step to undo: for a cursor's previews. */
void ow_workspace_amend(OwWorkspace *workspace);
/* Makes the present state the oldest that undo can reach. */
void ow_workspace_clear_history(OwWorkspace *workspace);

/* Commands that act on the workspace itself. Undo and redo name in a note what they took back or did again.
 */
bool ow_run_undo(OwCall *call, GError **error);
bool ow_run_redo(OwCall *call, GError **error);
bool ow_run_quit(OwCall *call, GError **error);

/* Copies the word into the call's options or arguments, which must have room for it. */
bool ow_call_take_word(OwCall *call, const OwWord *word, GError **error);
/* The table of one command on a given state, from any thread. A change that it makes is thrown away. */
OwTable *ow_state_ask(const OwState *state, const char *command, OwJob *job, GError **error);
