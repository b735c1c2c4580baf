/* Which built-in parts join the user's data unasked: those that are wanted, are for such genes, and hold a
 * kind of data that the user has not loaded. */
#pragma once

#include "data/builtin/parts.h"

/* Appends them to `sources`. With `as_loaded`, a network of the user's own gets nothing that would change its
 * scores: no gene is renamed, and no complexes are added. A damaged part gets a note. */
void ow_add_unasked_parts(GPtrArray *sources, OwParts wanted, bool as_loaded, OwJob *job);

/* Whether most names are spelled as a mouse's or a rat's genes are, such as Trp53. */
bool ow_names_look_rodent(const OwNames *names);
