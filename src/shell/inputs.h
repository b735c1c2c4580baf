/* The files that a workspace has read: so that no output replaces one, and a script can tell if one changed.
 * Safe from any thread. */
#pragma once

#include "data/source.h"

typedef struct OwInputs OwInputs;

/* Absolute, with "~" expanded and relative to `folder`; free with g_free. */
char *ow_resolve_path(const char *folder, const char *path);
/* Whether two absolute paths lead to one existing file. Either may be NULL. */
bool ow_same_file(const char *a, const char *b);
/* The first kilobyte of a plain file, by which our own are known; else "". Free with g_free. */
char *ow_file_start(const char *path);

OwInputs *ow_inputs_new(void);

/* Paths are absolute throughout. */
void ow_inputs_add(OwInputs *inputs, const char *path);
/* Adds the files of the sources, and records how those of new sources look. */
void ow_inputs_add_sources(OwInputs *inputs, const GPtrArray *sources);
/* A file that is not as a script recorded it. */
void ow_inputs_add_changed(OwInputs *inputs, const char *path);
/* Those since the last call, for a screen that shows few notes but must show this. */
GStrv ow_inputs_take_changed(OwInputs *inputs);
/* Whether the path leads to one of the files, by whatever name. */
bool ow_inputs_have(OwInputs *inputs, const char *path);

/* The files (char *, which the source owns) that it was read from. */
GPtrArray *ow_source_files(const OwSource *source);

/* Such as "crc32:8d7f3a10:1204", which ends with the size in bytes; free with g_free. It guards against
 * accidents, and takes a small part of the time that loading does. */
char *ow_file_checksum(const char *path, OwJob *job, GError **error);
/* The same for a file of a source, computed only once. Fails if no script could load the file again as it
 * was. With `may_differ`, that of a file that has changed since is "changed". The inputs own the result. */
const char *ow_inputs_checksum(OwInputs *inputs, const OwSource *source, const char *path, bool may_differ,
                               GError **error);
