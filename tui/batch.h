/* Runs commands with nobody at the keyboard. */
#pragma once

#include "shell/workspace.h"
#include "tui/console.h"

/* Stops at the first error, and returns the exit status. With `then_input`, the commands on standard
 * input follow the given ones. */
int ow_batch_run(OwWorkspace *workspace, const char *const *commands, bool then_input, OwStyle style);
