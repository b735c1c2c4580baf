/* Finds the text in a file: gz, bz2, xz, zst, zip and tar are known by their first bytes. */
#pragma once

#include "io/text/stream.h"

/* Visits the file's text, or that of each member of an archive. A member that proves OW_UNUSABLE adds its
 * GError to `skipped`; if that is NULL, it fails the whole. */
bool ow_unpack(const char *path, OwStreamVisitor visit, void *context, GPtrArray *skipped, OwJob *job,
               GError **error);
