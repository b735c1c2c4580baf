/* Small charts. */
#pragma once

#include "base/table.h"
#include "models/model.h"
#include "tui/screen/widgets/canvas.h"

/* The text at each end of an axis, and between them. Any may be NULL. */
typedef struct {
    const char *low, *title, *high;
} AxisText;

/* Draws the axes, and returns the room that is left between them. */
Rect chart_axes(Rect area, AxisText x, AxisText y);
/* A curve of figures, scaled to their range; x runs from 0 to 1. `mark` is the x of a point to stress. */
void chart_curve(Rect area, const Point *points, size_t count, AxisText x, double mark, Style style);

/* Whether the table is a sweep of the model's parameters. */
bool chart_suits(const OwTable *table, const OwModel *model);
/* The chart that ow_sweep_chart chooses. */
void chart_table(Rect area, const OwTable *table, const OwModel *model);
