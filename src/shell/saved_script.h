/* The state as a script: the one format that users store. See ow_state_script for writing it. */
#pragma once

#include "shell/state.h"

#define OW_SCRIPT_HEADING "# oncowalk script"

/* As ow_state_script, but a file that has changed since it was loaded is listed as changed and not refused.
 */
char *ow_state_script_as_loaded(const OwState *state, GError **error);

/* As ow_state_script, but for a report: it lists no samples. */
char *ow_state_script_to_show(const OwState *state, const char *folder, GError **error);

/* A script of any format as commands of the present one, line for line. Other text stays as it is. */
char *ow_script_migrate(const char *text, OwJob *job, GError **error);
