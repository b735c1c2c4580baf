/* A script or a config, which is read all at once. */
#pragma once

#include "base/error.h"

/* Refuses a file of more than `most` bytes, or one that is not text, calling it a `noun`. */
char *ow_read_small_text(const char *path, size_t most, const char *noun, GError **error);
