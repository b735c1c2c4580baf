/* Private to the plots: axes, and the frame that two of them make. */
#pragma once

#include "present/pen.h"

/* Numbers from `low` to `high`, or else categories, which stand at 0, 1, 2 and so on. */
typedef struct {
    double low, high;
    double step; /* between ticks */
    GPtrArray *categories;
    bool logarithmic; /* `low`, `high` and places on it are then exponents of ten */
} OwAxis;

/* Widened to round numbers. */
OwAxis ow_axis_over(double low, double high);
/* Over the positive numbers of a column, if they span enough for that to help. */
bool ow_axis_logarithmic(const OwTable *table, int column, OwAxis *axis);
/* A column's distinct cells, in their order. */
OwAxis ow_axis_of_cells(const OwTable *table, int column);
void ow_axis_clear(OwAxis *axis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwAxis, ow_axis_clear)

/* Where a cell lies on the axis; NAN if it is empty. */
double ow_axis_value(const OwAxis *axis, const OwTable *table, size_t row, int column);
/* A cell as a number, also if its column holds text; NAN if it is none. */
double ow_plotted_number(const OwTable *table, size_t row, int column);
/* False if no cell of the column is a number. */
bool ow_column_range(const OwTable *table, int column, double *low, double *high);
/* The width of the widest tick label. */
double ow_axis_breadth(cairo_t *pen, const OwAxis *axis);

typedef struct {
    OwBox box;
    const OwAxis *x, *y;
} OwFrame;

/* What the labels and titles of a frame take beside and under its inside. */
OwPoint ow_frame_margins(cairo_t *pen, const OwAxis *y, const char *y_title);
/* Draws the axes and their titles (optional) within the box. */
OwFrame ow_frame_draw(cairo_t *pen, OwBox box, const OwAxis *x, const char *x_title, const OwAxis *y,
                      const char *y_title);
OwPoint ow_frame_point(const OwFrame *frame, double x, double y);
/* Ticks and labels on the right of the frame, for a colour bar. */
void ow_frame_draw_scale(cairo_t *pen, const OwFrame *frame, const char *title);
