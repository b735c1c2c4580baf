/* Genes that are altered together by one event: the partners of a fusion, or neighbours on a chromosome that
 * are gained or lost at once. */
#pragma once

#include "data/cohort/group.h"

/* Whether that is so in most of the `count` patients, who have both genes altered. `fewest_carriers` is the
 * number of carriers of the rarer gene. */
bool ow_is_one_event(const OwGroup *group, const uint32_t genes[2], const uint32_t *patients, uint32_t count,
                     uint32_t fewest_carriers);
