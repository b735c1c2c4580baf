/* How the table of a sweep is drawn, on paper and in the terminal. */
#pragma once

#include "base/table.h"
#include "models/model.h"

/* In the order of the option as=. */
typedef enum { OW_SWEEP_CURVE, OW_SWEEP_MAP, OW_SWEEP_HISTOGRAM } OwSweepChart;

/* The parameters (OwParam) that take several values in the table, in the order of its columns. */
GPtrArray *ow_swept_parameters(const OwTable *table, const OwModel *model);
/* For at least one such parameter. */
OwSweepChart ow_sweep_chart(const GPtrArray *swept);
size_t ow_distinct_cells(const OwTable *table, size_t column);
