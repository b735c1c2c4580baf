/* Bytes that travel in a table with the text columns `key` and `value`, and so come back exactly from TSV,
 * CSV or JSON. They are compressed, with a checksum. Rows with other keys are for people to read. */
#pragma once

#include "base/job.h"
#include "base/table.h"

void ow_encoded_counts_add(OwTable *table, const void *bytes, size_t size);
/* Messages call the file a `noun`. */
GBytes *ow_encoded_counts_read(const char *path, const char *noun, OwJob *job, GError **error);
