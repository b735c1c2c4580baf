/* What varies in the table of a sweep, for its charts on paper and in the terminal. */
#pragma once

#include "base/table.h"
#include "models/model.h"

/* The parameters (OwParam) that take several values in the table, in the order of its columns. */
GPtrArray *ow_swept_parameters(const OwTable *table, const OwModel *model);
size_t ow_distinct_cells(const OwTable *table, size_t column);
