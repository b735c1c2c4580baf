/* Genes that are altered together by one event: the partners of a fusion, or neighbours on a chromosome that
 * are gained or lost at once. */
#pragma once

#include "data/cohort/group.h"

/* Whether that is so in most of the patients who have both genes altered. `carriers` (uint32_t) are the first
 * gene's, and `fewest_carriers` is the number of the rarer gene's. */
bool ow_is_one_event(const OwGroup *group, const uint32_t genes[2], const GArray *carriers,
                     uint32_t fewest_carriers);
