/* Turns paths into sources. The format is known from the content. */
#pragma once

#include "data/source.h"

/* Each of `paths` (NULL-terminated) is a file, a folder, an archive, or "-" for standard input. `options`
 * (optional) maps the keys of `load` to their values. Gives, for each path, an array with a source per file
 * that it understands. Files that it skips get a note. The caller sets each source's `command`. */
GPtrArray *ow_load(const char *const *paths, GHashTable *options, OwJob *job, GError **error);
