/* Which format a file is. */
#pragma once

#include "io/formats/format.h"

/* Sets the reading's format, header and places. */
bool ow_recognise_table(OwReading *reading, GError **error);
/* The same for the formats that are no tables; false if the stream is none of them. */
bool ow_recognise_text(OwReading *reading, const OwStream *stream);
