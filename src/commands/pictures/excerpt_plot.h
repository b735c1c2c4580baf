/* Saving a subnetwork that is on the screen. */
#pragma once

#include "analysis/excerpt/excerpt.h"
#include "shell/state.h"

/* Exactly these nodes, at their positions, as a picture, a graph file or a table of nodes, by the ending of
 * the absolute `path`. The caller has made sure that it is no input. */
bool ow_save_shown_excerpt(const OwState *state, const OwExcerpt *excerpt, const char *path, GError **error);
