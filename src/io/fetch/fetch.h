/* The program's only use of the network. */
#pragma once

#include "base/job.h"

/* Downloads over HTTP or HTTPS into PATH.part, continuing an earlier attempt if the server still has the
 * same file, and renames that to the absolute `path` only once it is whole and matches `md5` (optional). */
bool ow_fetch(const char *url, const char *path, const char *md5, OwJob *job, GError **error);
