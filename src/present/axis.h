/* Private to the plots: axes, and the frame that two of them make. */
#pragma once

#include "present/pen.h"

/* The room on the right of a frame, for half of its last label. */
enum { OW_OVERHANG = 10 };
static const OwStroke OW_RULE = {OW_INK, 0, 0.6};

/* Numbers from `low` to `high`, or else categories, which stand at 0, 1, 2 and so on. */
typedef struct {
    double low, high;
    double step; /* between ticks */
    GPtrArray *categories;
    bool logarithmic; /* `low`, `high` and places on it are then exponents of ten */
} OwAxis;

/* Widened to round numbers; from 0 to 1 if an end is no number. */
OwAxis ow_axis_over(double low, double high);
void ow_axis_clear(OwAxis *axis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwAxis, ow_axis_clear)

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

typedef enum { OW_LEFT = -1, OW_RIGHT = 1 } OwSide;

/* The y axis alone, outside the frame, with an optional title. */
void ow_frame_draw_scale(cairo_t *pen, const OwFrame *frame, OwSide side, double text_size,
                         const char *title);
