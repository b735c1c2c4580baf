/* Reads the text that names a group of tumors; group.h gives its grammar. */
#pragma once

#include "data/cohort/cohort.h"

typedef enum { OW_UNKNOWN_STATUS, OW_WILD_TYPE, OW_CARRIER } OwStatus;

/* A flag per sample; free with g_free. `name` becomes the text with a lone site spelled as the data do. */
bool *ow_samples_meeting(const OwCohort *cohort, const char *text, char **name, GError **error);

/* An OwStatus per sample, which is its patient's, for genes between commas; free with g_free. A carrier has
 * any of them altered, and a wild type was assayed for all that any sample was. */
uint8_t *ow_carrier_status(const OwCohort *cohort, const char *genes, GError **error);
