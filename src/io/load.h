/* Turns a path into sources. The format is known from the content. */
#pragma once

#include "layers/source.h"

/* `path` is a file, a folder, an archive, or "-" for standard input. `options` maps the keys of `load`
 * to their values. Appends a source per file that it understands, or fails and appends nothing.
 * The caller sets each source's `command`. */
bool ow_load(const char *path, GHashTable *options, GPtrArray *sources, OwJob *job, GError **error);
