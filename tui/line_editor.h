/* The readline set-up that the REPL and the explorer's prompt share: history and completion. */
#pragma once

#include "shell/workspace.h"

/* Loads the history, and makes Tab complete against the workspace's present state. It calls
 * rl_initialize, so set readline's hooks first. Tab lists its choices, all printable, through
 * rl_completion_display_matches_hook if that is set. */
void ow_line_editor_start(OwWorkspace *workspace);
/* Adds a line to the history and, at once, to its file, so nothing is left to do at exit. */
void ow_line_editor_remember(const char *line);
