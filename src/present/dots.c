/* A dot plot, since bars that do not start at 0 would overstate small differences. */
#include "present/axis.h"

enum { WIDTH = 240, ROW_HEIGHT = 13, FIGURE_ROOM = 26, LEAST_ROWS = 3 };

static double spread_of(const OwPlot *plot, size_t row)
{
    int column = plot->spread ? ow_table_find_column(plot->table, plot->spread) : -1;
    return column < 0 ? 0 : fmax(ow_plotted_number(plot->table, row, column), 0);
}

static double figure_of(const OwPlot *plot, size_t row)
{
    return ow_plotted_number(plot->table, row, ow_table_find_column(plot->table, plot->x));
}

static int by_figure(const void *a, const void *b, void *plot)
{
    double gap = figure_of(plot, *(const uint32_t *)a) - figure_of(plot, *(const uint32_t *)b);
    return (gap > 0) - (gap < 0);
}

/* The rows that have a figure, from the bottom of the plot up. */
static GArray *rows_by_figure(const OwPlot *plot)
{
    GArray *rows = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t row = ow_table_rows(plot->table); row-- > 0;)
        if (isfinite(figure_of(plot, row)))
            g_array_append_val(rows, row);
    g_array_sort_with_data(rows, by_figure, (void *)plot);
    return rows;
}

static OwAxis axis_of_names(const OwPlot *plot, const GArray *rows)
{
    OwAxis axis = {-0.6, MAX(rows->len, 1) - 0.4, 1, g_ptr_array_new_with_free_func(g_free), false};
    int column = ow_table_find_column(plot->table, plot->y);
    char buffer[OW_CELL_SIZE];
    for (unsigned i = 0; i < rows->len; i++)
        g_ptr_array_add(axis.categories, g_strdup(ow_table_text(plot->table, g_array_index(rows, uint32_t, i),
                                                                column, buffer)));
    return axis;
}

static OwAxis axis_of_metrics(const OwPlot *plot)
{
    double low = NAN;
    double high = NAN;
    for (size_t row = 0; row < ow_table_rows(plot->table); row++) {
        low = fmin(low, figure_of(plot, row) - spread_of(plot, row));
        high = fmax(high, figure_of(plot, row) + spread_of(plot, row));
    }
    if (plot->flags & OW_CHANCE)
        high = fmin(high, 1);
    return isnan(high) ? ow_axis_over(0, 1)
                       : ow_axis_over(plot->flags & OW_FROM_ZERO ? 0 : fmax(low, 0), high);
}

static OwMarker marker_of(bool muted)
{
    return (OwMarker){OW_CIRCLE, 2.8, muted ? OW_PAPER : OW_BLUE, muted ? OW_GREY : OW_BLUE};
}

static GArray *keys_of(const OwPlot *plot)
{
    GArray *keys = g_array_new(false, false, sizeof(OwKey));
    for (size_t row = 0; row < ow_table_rows(plot->table) && keys->len == 0; row++)
        if (ow_row_is_muted(plot, row))
            g_array_append_vals(keys,
                                (OwKey[]){{.label = plot->y, .marker = marker_of(false)},
                                          {.label = plot->muted, .marker = marker_of(true)}},
                                2);
    return keys;
}

static OwPoint dots_size(cairo_t *pen, const OwPlot *plot)
{
    g_autoptr(GArray) rows = rows_by_figure(plot);
    g_autoptr(GArray) keys = keys_of(plot);
    g_auto(OwAxis) names = axis_of_names(plot, rows);
    OwPoint margins = ow_frame_margins(pen, &names, NULL);
    return (OwPoint){ow_stretching_size(plot, WIDTH, 0).x + margins.x + FIGURE_ROOM +
                         ow_legend_size(pen, keys).x,
                     (double)MAX(rows->len, LEAST_ROWS) * ROW_HEIGHT + margins.y};
}

static void draw_row(cairo_t *pen, const OwPlot *plot, const OwFrame *frame, size_t row, double y)
{
    double figure = figure_of(plot, row);
    double spread = spread_of(plot, row);
    OwMarker marker = marker_of(ow_row_is_muted(plot, row));
    ow_pen_line(pen, ow_frame_point(frame, fmax(figure - spread, frame->x->low), y),
                ow_frame_point(frame, fmin(figure + spread, frame->x->high), y),
                (OwStroke){marker.rim, 0, 1.1});
    ow_pen_marker(pen, ow_frame_point(frame, figure, y), marker);
    char buffer[OW_CELL_SIZE];
    OwPoint end = ow_frame_point(frame, frame->x->high, y);
    ow_pen_text(pen, (OwPoint){end.x + 7, end.y},
                g_ascii_formatd(buffer, sizeof buffer, frame->x->step < 0.01 ? "%.4f" : "%.3f", figure),
                (OwLettering){.colour = OW_GREY});
}

static void draw_dots(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    g_autoptr(GArray) rows = rows_by_figure(plot);
    g_autoptr(GArray) keys = keys_of(plot);
    g_auto(OwAxis) names = axis_of_names(plot, rows);
    OwAxis metrics = axis_of_metrics(plot);
    ow_pen_legend(pen, &box, keys);
    box.width -= FIGURE_ROOM;
    OwFrame frame = ow_frame_draw(pen, box, &metrics, plot->x_title, &names, NULL);
    if (plot->flags & OW_CHANCE && metrics.low < 0.5 && metrics.high > 0.5)
        ow_pen_line(pen, ow_frame_point(&frame, 0.5, names.low), ow_frame_point(&frame, 0.5, names.high),
                    ow_muted_stroke(0));
    for (unsigned i = 0; i < rows->len; i++)
        draw_row(pen, plot, &frame, g_array_index(rows, uint32_t, i), i);
}

const OwPainter ow_dots_painter = {dots_size, draw_dots};
