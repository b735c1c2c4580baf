#include "present/axis.h"

enum { WIDTH = 270, HEIGHT = 210, BAR_GAP = 4, BAR_WIDTH = 9, BAR_STEPS = 64, SCALE_ROOM = 22 };

static OwAxis axis_of_values(const OwPlot *plot, double *highest)
{
    double low = 0;
    ow_column_range(plot->table, ow_table_find_column(plot->table, plot->value), &low, highest);
    return ow_axis_over(low, *highest);
}

static double scale_width(cairo_t *pen, const OwAxis *values)
{
    return BAR_GAP + BAR_WIDTH + SCALE_ROOM + ow_axis_breadth(pen, values);
}

static OwPoint heat_map_size(cairo_t *pen, const OwPlot *plot)
{
    double highest = 0;
    OwAxis values = axis_of_values(plot, &highest);
    g_auto(OwAxis) up = ow_axis_of_cells(plot->table, ow_table_find_column(plot->table, plot->y));
    OwPoint margins = ow_frame_margins(pen, &up, plot->y_title);
    OwPoint inside = ow_stretching_size(plot, WIDTH, HEIGHT);
    return (OwPoint){inside.x + margins.x + scale_width(pen, &values), inside.y + margins.y};
}

static void draw_scale(cairo_t *pen, OwBox bar, const OwAxis *values, const char *title)
{
    /* Each step covers the rest of the bar, or viewers would show seams. */
    for (unsigned step = 0; step < BAR_STEPS; step++)
        ow_pen_fill(pen, (OwBox){bar.x, bar.y, bar.width, bar.height * (BAR_STEPS - step) / BAR_STEPS},
                    ow_shade((step + 0.5) / BAR_STEPS));
    OwAxis across = {.high = 1};
    ow_frame_draw_scale(pen, &(OwFrame){bar, &across, values}, title);
}

static void draw_cell(cairo_t *pen, OwBox cell, double value, const OwAxis *values, bool best)
{
    double share = (value - values->low) / (values->high - values->low);
    double gap = MIN(0.3, MIN(cell.width, cell.height) / 20);
    ow_pen_fill(pen, (OwBox){cell.x + gap, cell.y + gap, cell.width - 2 * gap, cell.height - 2 * gap},
                ow_shade(share));
    char buffer[OW_CELL_SIZE];
    g_ascii_formatd(buffer, sizeof buffer, values->step < 0.002 ? "%.4f" : "%.3f", value);
    OwLettering lettering = {.size = 6.5, .colour = share > 0.56 ? OW_PAPER : OW_INK, .align = 0.5};
    if (cell.height > lettering.size + 2 && ow_pen_measure(pen, buffer, lettering) + 3 < cell.width)
        ow_pen_text(pen, (OwPoint){cell.x + cell.width / 2, cell.y + cell.height / 2}, buffer, lettering);
    if (best) {
        cairo_rectangle(pen, cell.x + 0.9, cell.y + 0.9, cell.width - 1.8, cell.height - 1.8);
        ow_pen_stroke(pen, (OwStroke){OW_ORANGE, 0, 1.4});
    }
}

static void draw_heat_map(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    const OwTable *table = plot->table;
    int x = ow_table_find_column(table, plot->x);
    int y = ow_table_find_column(table, plot->y);
    double highest = 0;
    OwAxis values = axis_of_values(plot, &highest);
    g_auto(OwAxis) across = ow_axis_of_cells(table, x);
    g_auto(OwAxis) up = ow_axis_of_cells(table, y);
    box.width -= scale_width(pen, &values);
    OwFrame frame = ow_frame_draw(pen, box, &across, plot->x_title, &up, plot->y_title);
    ow_pen_fill(pen, (OwBox){frame.box.x + 0.3, frame.box.y, frame.box.width, frame.box.height - 0.3},
                OW_PAPER);
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        double value = ow_plotted_number(table, row, ow_table_find_column(table, plot->value));
        OwPoint corner = ow_frame_point(&frame, ow_axis_value(&across, table, row, x) - 0.5,
                                        ow_axis_value(&up, table, row, y) + 0.5);
        OwBox cell = {corner.x, corner.y, frame.box.width / across.categories->len,
                      frame.box.height / up.categories->len};
        if (isfinite(value))
            draw_cell(pen, cell, value, &values, value == highest);
    }
    draw_scale(pen, (OwBox){box.x + box.width + BAR_GAP, frame.box.y, BAR_WIDTH, frame.box.height}, &values,
               plot->value_title);
}

const OwPainter ow_heat_map_painter = {heat_map_size, draw_heat_map};
