/* The list of loaded sources, kept such that running their commands in order builds it again.
 * The sources of one folder or archive are a group, and stand together. One that leaves its group is replaced
 * by a marker at the group's end: an empty, nameless source whose command is the `unload` that removes it.
 * If the others' names depend on it, a second such source keeps its place, with its `load`. */
#pragma once

#include "data/source.h"

/* A new list: `loaded` (optional), and then the sources of each of `paths`, as ow_load gives them, in place
 * of any that came from the same files. It gives them their command, and names that no other has. */
GPtrArray *ow_sources_with(const GPtrArray *loaded, const GPtrArray *groups, const char *const *paths,
                           GHashTable *options, OwJob *job);
/* A new list without what `word` names, or else without what came from `path`. */
GPtrArray *ow_sources_without(const GPtrArray *loaded, const char *word, const char *path, OwJob *job,
                              GError **error);
