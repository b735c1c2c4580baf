/* Where the program's own files are. Free each result with g_free. */
#pragma once

#include "base/error.h"

/* The absolute path of a file or folder of data/, such as "demo": in the source tree for a program that
 * runs from its build tree, and otherwise where `make install` put it. */
char *ow_data_path(const char *name, GError **error);

/* The folder of the built-in parts, as `make` or `make install` left them. Not to be freed. */
const char *ow_builtin_folder(void);

/* Files in the user's XDG folders, which need not exist. */
char *ow_startup_path(void);
char *ow_state_path(const char *name);
char *ow_cache_path(const char *name);
