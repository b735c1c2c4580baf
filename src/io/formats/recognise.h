/* Which format a file is. */
#pragma once

#include "io/formats/format.h"

/* Sets the reading's format, header and places. */
bool ow_recognise_table(OwReading *reading, GError **error);
/* NULL if the stream is none of the formats that are no tables. */
const OwFormat *ow_recognise_text(const OwReading *reading, const OwStream *stream);
