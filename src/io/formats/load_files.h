/* Turns paths into sources. The format is known from the content. */
#pragma once

#include "data/source.h"

/* All are optional. */
typedef struct {
    GHashTable *options;     /* the keys of `load` and their values */
    const GPtrArray *loaded; /* sources whose names may show the layers of a file with no header */
    GHashTable *only;        /* a set of paths: the other files of a folder are passed over in silence */
} OwLoadSettings;

/* Each of `paths` (NULL-terminated) is a file, a folder, an archive, or "-" for standard input. Gives, for
 * each path, an array with a source per file that it understands. Files that it skips get a note. The caller
 * sets each source's `command`. */
GPtrArray *ow_load(const char *const *paths, OwLoadSettings settings, OwJob *job, GError **error);
/* Fails if so many are more than may be loaded at once. */
bool ow_check_file_count(size_t count, GError **error);
