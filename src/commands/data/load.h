/* What `load` does, for other commands that end in it. */
#pragma once

#include "shell/command.h"

/* Adds the files at `paths` (NULL-terminated) to the call's next state, or changes nothing.
 * `options` (optional) are those of `load`. */
bool ow_call_load(OwCall *call, const char *const *paths, GHashTable *options, GError **error);
