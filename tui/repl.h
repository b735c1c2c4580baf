/* The plain prompt. */
#pragma once

#include "shell/workspace.h"
#include "tui/console.h"

/* Runs `startup_commands` (NULL-terminated), then what is typed until `quit` or the end of input.
 * Errors do not end it. Returns the exit status. */
int ow_repl_run(OwWorkspace *workspace, const char *const *startup_commands, OwStyle style);
