/* The state as a script: the one format that users store. */
#pragma once

#include "shell/state.h"

#define OW_SCRIPT_HEADING "# oncowalk script"

typedef enum {
    OW_TO_SAVE,
    OW_TO_RESUME, /* a file that has changed since it was loaded is listed as changed, and not refused */
    OW_TO_SHOW,   /* in a report, so it lists no samples */
} OwScriptPurpose;

/* The script that rebuilds the state, with paths relative to `folder` (optional) where they lie under it.
 * Fails if a file cannot be loaded again as it was. */
char *ow_state_script(const OwState *state, const char *folder, OwScriptPurpose purpose, GError **error);

/* A script of any format as commands of the present one, line for line. Other text stays as it is,
 * but for a byte order mark. */
char *ow_script_migrate(const char *text, OwJob *job, GError **error);
