/* The explorer: the full-screen view of a workspace. */
#pragma once

#include "shell/workspace.h"

/* Takes over the terminal until the user quits, and returns the exit status. `startup_commands`
 * (NULL-terminated) run first, with progress, and cannot be undone. The caller has set the locale. */
int ow_screen_run(OwWorkspace *workspace, const char *const *startup_commands);
