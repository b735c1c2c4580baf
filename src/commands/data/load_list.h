/* The list of loaded sources, kept such that running their commands in order builds it again.
 * The sources of one folder or archive are a group. One that leaves its group is replaced by an empty,
 * nameless source whose command is the `unload` that removes it. */
#pragma once

#include "data/source.h"

GPtrArray *ow_sources_copy(const GPtrArray *sources);
/* Appends the new sources of each of `paths`, as ow_load gives them, in place of any that came from the same
 * files. It gives them their command, and names that no other has. */
void ow_sources_add(GPtrArray *sources, const GPtrArray *groups, const char *const *paths,
                    GHashTable *options, OwJob *job);
/* Removes what `word` names, or else what came from `path`. */
bool ow_sources_remove(GPtrArray *sources, const char *word, const char *path, OwJob *job, GError **error);
