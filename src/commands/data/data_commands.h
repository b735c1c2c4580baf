/* What `load` and `derive` do, for `fetch`, which ends in them. Each changes the call's next state. */
#pragma once

#include "shell/command.h"

/* `paths` is NULL-terminated, and `options` (optional) are those of `load`. */
bool ow_call_load(OwCall *call, const char *const *paths, GHashTable *options, GError **error);
bool ow_run_derive(OwCall *call, GError **error);
