#include "present/axis.h"

enum { TICK = 3, LABEL_GAP = 3, TITLE_ROOM = 14, HEADROOM = 4, LONGEST_LABEL = 170, INTERVALS = 6 };

/* Beyond this, or within its inverse, rounding an axis outwards could leave the range of a double. */
static const double FARTHEST = 1e100;
static const OwStroke GRID = {OW_PALE, 0, 0.5};

OwAxis ow_axis_over(double low, double high)
{
    if (!isfinite(low) || !isfinite(high))
        return (OwAxis){0, 1, 0.2, NULL, false};
    low = CLAMP(low, -FARTHEST, FARTHEST);
    high = CLAMP(high, -FARTHEST, FARTHEST);
    if (high - low <= fmax(1e-9 * fabs(high), 1 / FARTHEST)) {
        double room = fabs(high) <= 1 / FARTHEST ? 1 : 0.01 * fabs(high);
        low -= room;
        high += room;
    }
    double least = (high - low) / INTERVALS;
    double power = pow(10, floor(log10(least)));
    static const double multiples[] = {1, 2, 5, 10};
    const double *multiple = multiples;
    while (*multiple < 10 && *multiple * power < least)
        multiple++;
    double step = *multiple * power;
    return (OwAxis){step * floor(low / step + 1e-6), step * ceil(high / step - 1e-6), step, NULL, false};
}

void ow_axis_clear(OwAxis *axis)
{
    g_clear_pointer(&axis->categories, g_ptr_array_unref);
}

/* Ticks stand at the multiples of the step. */
static double tick_value(const OwAxis *axis, unsigned tick)
{
    return axis->categories ? tick : (ceil(axis->low / axis->step - 1e-6) + tick) * axis->step;
}

static unsigned tick_count(const OwAxis *axis)
{
    return axis->categories ? axis->categories->len
                            : (unsigned)((axis->high - tick_value(axis, 0)) / axis->step + 1e-6) + 1;
}

static const char *tick_label(const OwAxis *axis, unsigned tick, char *buffer)
{
    if (axis->categories)
        return axis->categories->pdata[tick];
    double value = tick_value(axis, tick);
    double precision = axis->logarithmic ? value : floor(log10(axis->step) + 1e-6);
    g_snprintf(buffer, OW_CELL_SIZE, "%.*f", (int)CLAMP(-precision, 0, 12),
               axis->logarithmic ? pow(10, value) : value);
    return buffer;
}

double ow_axis_breadth(cairo_t *pen, const OwAxis *axis)
{
    double widest = 0;
    char buffer[OW_CELL_SIZE];
    for (unsigned tick = 0; tick < tick_count(axis); tick++)
        widest = fmax(widest, ow_pen_measure(pen, tick_label(axis, tick, buffer),
                                             (OwLettering){.room = LONGEST_LABEL}));
    return widest;
}

/* Every how many ticks there is room for a label. */
static unsigned label_stride(const OwAxis *axis, double length, double label_room)
{
    return (unsigned)MAX(1, ceil(label_room * (axis->high - axis->low) / (axis->step * length)));
}

OwPoint ow_frame_point(const OwFrame *frame, double x, double y)
{
    double across = (x - frame->x->low) / (frame->x->high - frame->x->low);
    double up = (y - frame->y->low) / (frame->y->high - frame->y->low);
    return (OwPoint){frame->box.x + across * frame->box.width, frame->box.y + (1 - up) * frame->box.height};
}

static void draw_x_ticks(cairo_t *pen, const OwFrame *frame)
{
    const OwAxis *axis = frame->x;
    unsigned stride = label_stride(axis, frame->box.width, ow_axis_breadth(pen, axis) + 2 * LABEL_GAP);
    char buffer[OW_CELL_SIZE];
    for (unsigned tick = 0; tick < tick_count(axis); tick += stride) {
        OwPoint at = ow_frame_point(frame, tick_value(axis, tick), frame->y->low);
        if (!axis->categories)
            ow_pen_line(pen, at, (OwPoint){at.x, frame->box.y}, GRID);
        ow_pen_line(pen, at, (OwPoint){at.x, at.y + TICK}, OW_RULE);
        ow_pen_text(pen, (OwPoint){at.x, at.y + TICK + OW_LINE_HEIGHT / 2.0}, tick_label(axis, tick, buffer),
                    (OwLettering){.align = 0.5, .room = LONGEST_LABEL});
    }
}

void ow_frame_draw_scale(cairo_t *pen, const OwFrame *frame, OwSide side, double text_size, const char *title)
{
    const OwAxis *axis = frame->y;
    OwBox box = frame->box;
    double x = side == OW_LEFT ? box.x : box.x + box.width;
    ow_pen_line(pen, (OwPoint){x, box.y}, (OwPoint){x, box.y + box.height}, OW_RULE);
    unsigned stride = label_stride(axis, box.height, OW_TEXT_SIZE + 1);
    char buffer[OW_CELL_SIZE];
    for (unsigned tick = 0; tick < tick_count(axis); tick += stride) {
        double y = ow_frame_point(frame, 0, tick_value(axis, tick)).y;
        ow_pen_line(pen, (OwPoint){x, y}, (OwPoint){x + side * TICK, y}, OW_RULE);
        ow_pen_text(pen, (OwPoint){x + side * (TICK + LABEL_GAP), y}, tick_label(axis, tick, buffer),
                    (OwLettering){.size = text_size, .align = side == OW_LEFT, .room = LONGEST_LABEL});
    }
    x += side * (TICK + LABEL_GAP + ow_axis_breadth(pen, axis) + TITLE_ROOM - OW_TEXT_SIZE / 2.0);
    if (title)
        ow_pen_text(pen, (OwPoint){x, box.y + box.height / 2}, title,
                    (OwLettering){.size = text_size, .align = 0.5, .upright = true, .room = box.height});
}

OwPoint ow_frame_margins(cairo_t *pen, const OwAxis *y, const char *y_title)
{
    return (OwPoint){(y_title ? TITLE_ROOM : 0) + ow_axis_breadth(pen, y) + LABEL_GAP + TICK + OW_OVERHANG,
                     HEADROOM + TICK + OW_LINE_HEIGHT + TITLE_ROOM};
}

OwFrame ow_frame_draw(cairo_t *pen, OwBox box, const OwAxis *x, const char *x_title, const OwAxis *y,
                      const char *y_title)
{
    OwPoint margins = ow_frame_margins(pen, y, y_title);
    OwFrame frame = {
        {box.x + margins.x - OW_OVERHANG, box.y + HEADROOM, box.width - margins.x, box.height - margins.y},
        x,
        y};
    for (unsigned tick = 0; tick < tick_count(y); tick++)
        ow_pen_line(pen, ow_frame_point(&frame, x->low, tick_value(y, tick)),
                    ow_frame_point(&frame, x->high, tick_value(y, tick)), GRID);
    draw_x_ticks(pen, &frame);
    ow_frame_draw_scale(pen, &frame, OW_LEFT, OW_TEXT_SIZE, y_title);
    OwPoint origin = ow_frame_point(&frame, x->low, y->low);
    ow_pen_line(pen, origin, ow_frame_point(&frame, x->high, y->low), OW_RULE);
    if (x_title)
        ow_pen_text(pen, (OwPoint){origin.x + frame.box.width / 2, box.y + box.height - OW_TEXT_SIZE / 2.0},
                    x_title, (OwLettering){.align = 0.5, .room = frame.box.width + 2 * OW_OVERHANG});
    return frame;
}
