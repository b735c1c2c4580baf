/* The latest state of the explorer or the REPL, kept as a script in the XDG state folder. Batch can resume
 * it, but never keeps its own. */
#pragma once

#include "shell/command.h"

/* Call it after each change, from any thread: it replaces the script atomically, so that no way of ending
 * loses it. A state with nothing loaded is not kept, nor one that this process has kept or resumed, and
 * an example never replaces a user's data. Fails for data from a pipe. */
bool ow_resume_keep(const OwState *state, GError **error);
bool ow_run_resume(OwCall *call, GError **error);
/* Such as "LUAD and 2 more, site: LUAD, Mon 4 Jan 17:05", safe to show; NULL if nothing was kept. */
char *ow_resume_describe(void);
/* The script, which need not exist. */
char *ow_resume_path(void);
