#include "present/axis.h"

enum { SQUARE_SIDE = 200, WIDE_SIDE = 260, LOW_SIDE = 170, MOST_POINTS_MARKED = 40 };

typedef struct {
    const OwPlot *plot;
    int x, y, series;
    OwAxis across, up, lines;
    GArray *keys; /* the heading, if there is one, and then one per line */
    unsigned first_key;
} Curves;

static int column_named(const OwPlot *plot, const char *name)
{
    return name ? ow_table_find_column(plot->table, name) : -1;
}

/* A parameter such as M may end in a word, and then its values stand evenly spaced. */
static OwAxis axis_across(const OwPlot *plot, int column)
{
    for (size_t row = 0; row < ow_table_rows(plot->table); row++)
        if (!isfinite(ow_plotted_number(plot->table, row, column)))
            return ow_axis_of_cells(plot->table, column);
    double low = 0;
    double high = 1;
    if (!(plot->flags & OW_UNIT_RANGE))
        ow_column_range(plot->table, column, &low, &high);
    return ow_axis_over(low, high);
}

static unsigned line_of(const Curves *curves, size_t row)
{
    return curves->series < 0
               ? 0
               : (unsigned)ow_axis_value(&curves->lines, curves->plot->table, row, curves->series);
}

static void add_keys(Curves *curves)
{
    unsigned counts[2] = {0};
    if (curves->plot->value_title)
        g_array_append_vals(curves->keys, &(OwKey){.label = curves->plot->value_title}, 1);
    curves->first_key = curves->keys->len;
    for (size_t row = 0; curves->series >= 0 && row < ow_table_rows(curves->plot->table); row++) {
        unsigned line = line_of(curves, row);
        if (curves->first_key + line < curves->keys->len)
            continue;
        bool muted = ow_row_is_muted(curves->plot, row);
        OwKey key = {.label = curves->lines.categories->pdata[line],
                     .stroke = (muted ? ow_muted_stroke : ow_series_stroke)(counts[muted]++)};
        g_array_append_val(curves->keys, key);
    }
}

static Curves curves_of(const OwPlot *plot)
{
    Curves curves = {.plot = plot,
                     .x = column_named(plot, plot->x),
                     .y = column_named(plot, plot->y),
                     .series = column_named(plot, plot->series),
                     .keys = g_array_new(false, false, sizeof(OwKey))};
    double low = 0;
    double high = 1;
    ow_column_range(plot->table, curves.y, &low, &high);
    if (!(plot->flags & OW_WIDE_RANGE) || !ow_axis_logarithmic(plot->table, curves.y, &curves.up))
        curves.up = ow_axis_over(plot->flags & OW_FROM_ZERO ? 0 : low, high);
    curves.across = axis_across(plot, curves.x);
    if (curves.series >= 0)
        curves.lines = ow_axis_of_cells(plot->table, curves.series);
    add_keys(&curves);
    return curves;
}

static void clear_curves(Curves *curves)
{
    ow_axis_clear(&curves->across);
    ow_axis_clear(&curves->lines);
    g_array_unref(curves->keys);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Curves, clear_curves)

static int by_x(const void *a, const void *b)
{
    double gap = ((const OwPoint *)a)->x - ((const OwPoint *)b)->x;
    return (gap > 0) - (gap < 0);
}

static void draw_line(cairo_t *pen, const Curves *curves, const OwFrame *frame, unsigned line)
{
    const OwTable *table = curves->plot->table;
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(OwPoint));
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        OwPoint point = ow_frame_point(frame, ow_axis_value(&curves->across, table, row, curves->x),
                                       ow_axis_value(&curves->up, table, row, curves->y));
        if (isfinite(point.y) && line_of(curves, row) == line)
            g_array_append_val(points, point);
    }
    g_array_sort(points, by_x);
    for (unsigned i = 0; i < points->len; i++)
        cairo_line_to(pen, g_array_index(points, OwPoint, i).x, g_array_index(points, OwPoint, i).y);
    OwStroke stroke = curves->keys->len ? g_array_index(curves->keys, OwKey, curves->first_key + line).stroke
                                        : ow_series_stroke(0);
    ow_pen_stroke(pen, stroke);
    for (unsigned i = 0; points->len <= MOST_POINTS_MARKED && i < points->len; i++)
        ow_pen_marker(pen, g_array_index(points, OwPoint, i),
                      (OwMarker){OW_CIRCLE, 2.2, stroke.colour, OW_PAPER});
}

static OwPoint curves_size(cairo_t *pen, const OwPlot *plot)
{
    g_auto(Curves) curves = curves_of(plot);
    OwPoint inside = plot->flags & OW_UNIT_RANGE ? ow_stretching_size(plot, SQUARE_SIDE, SQUARE_SIDE)
                                                 : ow_stretching_size(plot, WIDE_SIDE, LOW_SIDE);
    OwPoint margins = ow_frame_margins(pen, &curves.up, plot->y_title);
    OwPoint legend = ow_legend_size(pen, curves.keys);
    return (OwPoint){inside.x + margins.x + legend.x, MAX(inside.y + margins.y, legend.y)};
}

static void draw_curves(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    g_auto(Curves) curves = curves_of(plot);
    ow_pen_legend(pen, &box, curves.keys);
    OwFrame frame = ow_frame_draw(pen, box, &curves.across, plot->x_title, &curves.up, plot->y_title);
    if (plot->flags & OW_CHANCE)
        ow_pen_line(pen, ow_frame_point(&frame, 0, 0), ow_frame_point(&frame, 1, 1),
                    (OwStroke){0xbbbbbb, 0, 0.5});
    /* The first line is the one that matters, so it lies on top. */
    for (unsigned line = MAX(curves.keys->len - curves.first_key, 1); line-- > 0;)
        draw_line(pen, &curves, &frame, line);
}

const OwPainter ow_curves_painter = {curves_size, draw_curves};
