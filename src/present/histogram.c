#include "present/axis.h"

enum { WIDTH = 260, HEIGHT = 170, BINS_PER_TICK = 4, MOST_BINS = 64 };

typedef struct {
    OwAxis across, up;
    unsigned bins;
    double counts[MOST_BINS];
    double total;
} Histogram;

static Histogram histogram_of(const OwPlot *plot)
{
    int column = ow_table_find_column(plot->table, plot->x);
    double low = 0;
    double high = 1;
    if (!(plot->flags & OW_UNIT_RANGE))
        ow_column_range(plot->table, column, &low, &high);
    Histogram histogram = {.across = ow_axis_over(low, high)};
    double width = histogram.across.step / BINS_PER_TICK;
    histogram.bins = CLAMP(lround((histogram.across.high - histogram.across.low) / width), 1, MOST_BINS);
    double tallest = 0;
    for (size_t row = 0; row < ow_table_rows(plot->table); row++) {
        double value = ow_plotted_number(plot->table, row, column);
        if (!isfinite(value))
            continue;
        /* A bin holds its upper end, as "p <= 0.05" does. */
        double place = ceil((value - histogram.across.low) / width - 1e-6) - 1;
        tallest = fmax(tallest, ++histogram.counts[(unsigned)CLAMP(place, 0, histogram.bins - 1)]);
        histogram.total++;
    }
    histogram.up = ow_axis_over(0, MAX(tallest, 4));
    return histogram;
}

static GArray *keys_of(const OwPlot *plot)
{
    GArray *keys = g_array_new(false, false, sizeof(OwKey));
    if (plot->flags & OW_CHANCE)
        g_array_append_vals(keys, &(OwKey){.label = "by chance", .stroke = {OW_VERMILION, 1, 1.2}}, 1);
    return keys;
}

static OwPoint histogram_size(cairo_t *pen, const OwPlot *plot)
{
    Histogram histogram = histogram_of(plot);
    g_autoptr(GArray) keys = keys_of(plot);
    OwPoint margins = ow_frame_margins(pen, &histogram.up, plot->y_title);
    OwPoint inside = ow_stretching_size(plot, WIDTH, HEIGHT);
    return (OwPoint){inside.x + margins.x + ow_legend_size(pen, keys).x, inside.y + margins.y};
}

static void draw_histogram(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    Histogram histogram = histogram_of(plot);
    g_autoptr(GArray) keys = keys_of(plot);
    ow_pen_legend(pen, &box, keys);
    OwFrame frame = ow_frame_draw(pen, box, &histogram.across, plot->x_title, &histogram.up, plot->y_title);
    double width = frame.box.width / histogram.bins;
    for (unsigned bin = 0; bin < histogram.bins; bin++) {
        double top = ow_frame_point(&frame, 0, histogram.counts[bin]).y;
        ow_pen_fill(
            pen,
            (OwBox){frame.box.x + bin * width + 0.5, top, width - 1, frame.box.y + frame.box.height - top},
            OW_BLUE);
    }
    double even = histogram.total / histogram.bins;
    if (keys->len)
        ow_pen_line(pen, ow_frame_point(&frame, histogram.across.low, even),
                    ow_frame_point(&frame, histogram.across.high, even),
                    g_array_index(keys, OwKey, 0).stroke);
}

const OwPainter ow_histogram_painter = {histogram_size, draw_histogram};
