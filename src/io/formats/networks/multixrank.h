/* A MultiXrank project: its config.yml and the files that it names. */
#pragma once

#include "data/source.h"

/* Appends a source for the config, whose `settings` are an OwProject, and one for each file. */
bool ow_read_multixrank(const char *path, GPtrArray *sources, OwJob *job, GError **error);
