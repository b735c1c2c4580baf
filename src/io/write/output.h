/* Files are written whole or not at all. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef bool (*OwWriter)(FILE *stream, void *context, GError **error);

/* Lets `writer` fill a temporary file, which replaces `path` only if all went well. The writer need not
 * check its writes. A device or a pipe is written in place. */
bool ow_write_file(const char *path, OwWriter writer, void *context, GError **error);
bool ow_write_text(const char *path, const char *text, GError **error);
/* `ending` includes the dot; letter case is ignored. */
bool ow_path_ends_in(const char *path, const char *ending);
