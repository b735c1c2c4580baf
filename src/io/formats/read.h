/* Reads one file: finds its format, and runs that format over its rows. */
#pragma once

#include "io/formats/format.h"

/* Fails with OW_UNUSABLE if the layout is unknown or nothing is left of it. */
OwSource *ow_read_source(OwStream *stream, const OwRequest *request, GError **error);
