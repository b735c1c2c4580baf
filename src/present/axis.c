#include "present/axis.h"

#include "base/text.h"

enum {
    TICK = 3,
    LABEL_GAP = 3,
    TITLE_ROOM = 14,
    OVERHANG = 10,
    HEADROOM = 4,
    LONGEST_LABEL = 170,
    INTERVALS = 6
};

/* Beyond this, or within its inverse, rounding an axis outwards could leave the range of a double. */
static const double FARTHEST = 1e100;
static const double LEAST_WIDE_RANGE = 50;
static const OwStroke RULE = {OW_INK, 0, 0.6};
static const OwStroke GRID = {OW_PALE, 0, 0.5};

OwAxis ow_axis_over(double low, double high)
{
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

bool ow_axis_logarithmic(const OwTable *table, int column, OwAxis *axis)
{
    double low = INFINITY;
    double high = 0;
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        double number = ow_plotted_number(table, row, column);
        low = number > 0 ? fmin(low, number) : low;
        high = fmax(high, number);
    }
    if (high < LEAST_WIDE_RANGE * low)
        return false;
    *axis = (OwAxis){floor(log10(low)), ceil(log10(high)), 1, NULL, true};
    return true;
}

static double category_of(const OwAxis *axis, const char *text)
{
    unsigned index = 0;
    return g_ptr_array_find_with_equal_func(axis->categories, text, g_str_equal, &index) ? (double)index
                                                                                         : NAN;
}

OwAxis ow_axis_of_cells(const OwTable *table, int column)
{
    OwAxis axis = {-0.5, 0, 1, g_ptr_array_new_with_free_func(g_free), false};
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        char buffer[OW_CELL_SIZE];
        const char *text = ow_table_text(table, row, column, buffer);
        if (isnan(category_of(&axis, text)))
            g_ptr_array_add(axis.categories, g_strdup(text));
    }
    axis.high = MAX(axis.categories->len, 1) - 0.5;
    return axis;
}

void ow_axis_clear(OwAxis *axis)
{
    g_clear_pointer(&axis->categories, g_ptr_array_unref);
}

double ow_plotted_number(const OwTable *table, size_t row, int column)
{
    if (ow_table_column(table, column)->type != OW_TEXT)
        return ow_table_number(table, row, column);
    double number = NAN;
    return ow_parse_number(ow_table_text(table, row, column, NULL), &number) ? number : NAN;
}

double ow_axis_value(const OwAxis *axis, const OwTable *table, size_t row, int column)
{
    char buffer[OW_CELL_SIZE];
    if (axis->categories)
        return category_of(axis, ow_table_text(table, row, column, buffer));
    double number = ow_plotted_number(table, row, column);
    return axis->logarithmic ? log10(number) : number;
}

bool ow_column_range(const OwTable *table, int column, double *low, double *high)
{
    *low = *high = NAN;
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        *low = fmin(*low, ow_plotted_number(table, row, column));
        *high = fmax(*high, ow_plotted_number(table, row, column));
    }
    if (isfinite(*low) && isfinite(*high))
        return true;
    *low = 0;
    *high = 1;
    return false;
}

static unsigned tick_count(const OwAxis *axis)
{
    return axis->categories ? axis->categories->len
                            : (unsigned)lround((axis->high - axis->low) / axis->step) + 1;
}

static double tick_value(const OwAxis *axis, unsigned tick)
{
    return axis->categories ? tick : axis->low + tick * axis->step;
}

static const char *tick_label(const OwAxis *axis, unsigned tick, char *buffer)
{
    if (axis->categories)
        return axis->categories->pdata[tick];
    double value = tick_value(axis, tick);
    double precision = axis->logarithmic ? value : floor(log10(axis->step) + 1e-6);
    char format[16];
    g_snprintf(format, sizeof format, "%%.%df", (int)CLAMP(-precision, 0, 12));
    if (axis->logarithmic)
        return g_ascii_formatd(buffer, OW_CELL_SIZE, format, pow(10, value));
    return g_ascii_formatd(buffer, OW_CELL_SIZE, format, fabs(value) < axis->step / 2 ? 0 : value);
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
        ow_pen_line(pen, at, (OwPoint){at.x, at.y + TICK}, RULE);
        ow_pen_text(pen, (OwPoint){at.x, at.y + TICK + OW_LINE_HEIGHT / 2.0}, tick_label(axis, tick, buffer),
                    (OwLettering){.align = 0.5, .room = LONGEST_LABEL});
    }
}

/* `side` is -1 for the left and 1 for the right. */
static void draw_y_ticks(cairo_t *pen, const OwFrame *frame, int side)
{
    const OwAxis *axis = frame->y;
    unsigned stride = label_stride(axis, frame->box.height, OW_TEXT_SIZE + 1);
    char buffer[OW_CELL_SIZE];
    for (unsigned tick = 0; tick < tick_count(axis); tick += stride) {
        OwPoint at = ow_frame_point(frame, side < 0 ? frame->x->low : frame->x->high, tick_value(axis, tick));
        if (side < 0)
            ow_pen_line(pen, at, (OwPoint){at.x + frame->box.width, at.y}, GRID);
        ow_pen_line(pen, at, (OwPoint){at.x + side * TICK, at.y}, RULE);
        ow_pen_text(pen, (OwPoint){at.x + side * (TICK + LABEL_GAP), at.y}, tick_label(axis, tick, buffer),
                    (OwLettering){.align = side < 0, .room = LONGEST_LABEL});
    }
}

static void draw_y_title(cairo_t *pen, const OwFrame *frame, double x, const char *title)
{
    ow_pen_text(pen, (OwPoint){x, frame->box.y + frame->box.height / 2}, title,
                (OwLettering){.align = 0.5, .upright = true, .room = frame->box.height});
}

OwPoint ow_frame_margins(cairo_t *pen, const OwAxis *y, const char *y_title)
{
    return (OwPoint){(y_title ? TITLE_ROOM : 0) + ow_axis_breadth(pen, y) + LABEL_GAP + TICK + OVERHANG,
                     HEADROOM + TICK + OW_LINE_HEIGHT + TITLE_ROOM};
}

OwFrame ow_frame_draw(cairo_t *pen, OwBox box, const OwAxis *x, const char *x_title, const OwAxis *y,
                      const char *y_title)
{
    OwPoint margins = ow_frame_margins(pen, y, y_title);
    OwFrame frame = {
        {box.x + margins.x - OVERHANG, box.y + HEADROOM, box.width - margins.x, box.height - margins.y},
        x,
        y};
    draw_x_ticks(pen, &frame);
    draw_y_ticks(pen, &frame, -1);
    OwPoint origin = ow_frame_point(&frame, x->low, y->low);
    cairo_move_to(pen, origin.x, frame.box.y);
    cairo_line_to(pen, origin.x, origin.y);
    cairo_line_to(pen, origin.x + frame.box.width, origin.y);
    ow_pen_stroke(pen, RULE);
    if (x_title)
        ow_pen_text(pen, (OwPoint){origin.x + frame.box.width / 2, box.y + box.height - OW_TEXT_SIZE / 2.0},
                    x_title, (OwLettering){.align = 0.5, .room = frame.box.width + 2 * OVERHANG});
    if (y_title)
        draw_y_title(pen, &frame, box.x + OW_TEXT_SIZE / 2.0, y_title);
    return frame;
}

void ow_frame_draw_scale(cairo_t *pen, const OwFrame *frame, const char *title)
{
    draw_y_ticks(pen, frame, 1);
    double labels_end = frame->box.x + frame->box.width + TICK + LABEL_GAP + ow_axis_breadth(pen, frame->y);
    draw_y_title(pen, frame, labels_end + TITLE_ROOM - OW_TEXT_SIZE / 2.0, title);
}
