/* What sets each subtype apart. */
#pragma once

#include "analysis/subtypes/subtypes.h"

/* Given who is in which subtype, sets their genes and all figures of burden. */
void ow_describe_subtypes(OwSubtypes *found);
