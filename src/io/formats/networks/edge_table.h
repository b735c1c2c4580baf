/* Rows that link their first two columns, with no weight, one weight, or one for each of several networks. */
#pragma once

#include "io/formats/format.h"

bool ow_pairs_begin(OwReading *reading, GError **error);
bool ow_pairs_read(OwReading *reading, const OwRow *row, GError **error);
