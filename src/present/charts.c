/* The charts of a table. They share a frame and a legend, and differ in their axes and marks. */
#include "base/statistics.h"
#include "base/text.h"
#include "present/axis.h"
#include "present/legend.h"

enum { SQUARE_SIDE = 200, WIDE_SIDE = 260, LOW_SIDE = 170 };
enum { MOST_POINTS_MARKED = 40, BINS_PER_TICK = 4, MOST_BINS = 64 };
enum { DOT_ROW = 13, LEAST_DOT_ROWS = 3, FIGURE_ROOM = 26 };
enum { BAR_GAP = 4, BAR_WIDTH = 9, BAR_STEPS = 64, SCALE_ROOM = 22 };
/* Values that span less than this factor gain nothing from a logarithmic axis. */
static const double LEAST_WIDE_RANGE = 50;

typedef struct {
    const OwPlot *plot;
    const OwTable *table;
    size_t rows;
    int x, y, value, series, spread; /* columns, or -1 */
    OwAxis across, up;
    OwAxis third; /* of the lines, or of the colours */
    GArray *keys;
    OwPoint inside;  /* what the frame needs */
    double beside;   /* what is needed between the frame and the legend */
    uint32_t *order; /* of the dots' rows, from the top */
    unsigned bins;
    double counts[MOST_BINS], total;
} Chart;

static void clear_chart(Chart *chart)
{
    ow_axis_clear(&chart->across);
    ow_axis_clear(&chart->up);
    ow_axis_clear(&chart->third);
    g_array_unref(chart->keys);
    g_free(chart->order);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chart, clear_chart)

/* Also if the column holds text; NAN if the cell is no number. */
static double number_at(const Chart *chart, size_t row, int column)
{
    if (ow_table_column(chart->table, column)->type != OW_TEXT)
        return ow_table_number(chart->table, row, column);
    double number = NAN;
    return ow_parse_number(ow_table_text(chart->table, row, column, NULL), &number) ? number : NAN;
}

static bool is_baseline(const Chart *chart, size_t row)
{
    return g_str_equal(ow_text_under(chart->table, row, "baseline"), "yes");
}

typedef struct {
    double low, high, least_positive; /* NAN if there is none */
    bool all_numbers;
} Range;

static Range range_of(const Chart *chart, int column)
{
    Range range = {NAN, NAN, NAN, true};
    for (size_t row = 0; row < chart->rows; row++) {
        double number = number_at(chart, row, column);
        range.low = fmin(range.low, number);
        range.high = fmax(range.high, number);
        range.least_positive = number > 0 ? fmin(range.least_positive, number) : range.least_positive;
        range.all_numbers &= isfinite(number);
    }
    return range;
}

static OwAxis axis_across(const Chart *chart)
{
    Range range = range_of(chart, chart->x);
    return chart->plot->flags & OW_UNIT_RANGE ? ow_axis_over(0, 1) : ow_axis_over(range.low, range.high);
}

static double category_of(const OwAxis *axis, const char *text)
{
    unsigned index = 0;
    bool found = g_ptr_array_find_with_equal_func(axis->categories, text, g_str_equal, &index);
    return found ? (double)index : NAN;
}

/* A column's distinct cells, in their order. */
static OwAxis axis_of_cells(const Chart *chart, int column)
{
    OwAxis axis = {-0.5, 0, 1, g_ptr_array_new_with_free_func(g_free), false};
    for (size_t row = 0; row < chart->rows; row++) {
        char buffer[OW_CELL_SIZE];
        const char *text = ow_table_text(chart->table, row, column, buffer);
        if (isnan(category_of(&axis, text)))
            g_ptr_array_add(axis.categories, g_strdup(text));
    }
    axis.high = MAX(axis.categories->len, 1) - 0.5;
    return axis;
}

/* NAN for an empty cell. */
static double place_on(const Chart *chart, const OwAxis *axis, size_t row, int column)
{
    char buffer[OW_CELL_SIZE];
    if (axis->categories)
        return category_of(axis, ow_table_text(chart->table, row, column, buffer));
    return axis->logarithmic ? log10(number_at(chart, row, column)) : number_at(chart, row, column);
}

static unsigned line_of(const Chart *chart, size_t row)
{
    return chart->series < 0 ? 0 : (unsigned)place_on(chart, &chart->third, row, chart->series);
}

/* There is a key for each line, in their order, after the heading if there is one. */
static void plan_curves(Chart *chart)
{
    const OwPlot *plot = chart->plot;
    /* A parameter such as M may end in a word, and then its values stand evenly spaced. */
    chart->across =
        range_of(chart, chart->x).all_numbers ? axis_across(chart) : axis_of_cells(chart, chart->x);
    Range range = range_of(chart, chart->y);
    if (plot->flags & OW_WIDE_RANGE && range.high >= LEAST_WIDE_RANGE * range.least_positive)
        chart->up = (OwAxis){floor(log10(range.least_positive)), ceil(log10(range.high)), 1, NULL, true};
    else
        chart->up = ow_axis_over(plot->flags & OW_FROM_ZERO ? 0 : range.low, range.high);
    if (plot->flags & OW_UNIT_RANGE)
        chart->inside = ow_stretching_size(plot, SQUARE_SIDE, SQUARE_SIDE);
    if (chart->series < 0)
        return;
    chart->third = axis_of_cells(chart, chart->series);
    if (plot->value_title)
        ow_keys_add(chart->keys, (OwKey){.label = plot->value_title});
    unsigned counts[2] = {0};
    for (size_t row = 0; row < chart->rows; row++) {
        bool muted = is_baseline(chart, row);
        if (line_of(chart, row) == counts[false] + counts[true])
            ow_keys_add(chart->keys,
                        (OwKey){.label = chart->third.categories->pdata[line_of(chart, row)],
                                .stroke = (muted ? ow_muted_stroke : ow_series_stroke)(counts[muted]++)});
    }
}

static int by_x(const void *a, const void *b)
{
    double gap = ((const OwPoint *)a)->x - ((const OwPoint *)b)->x;
    return (gap > 0) - (gap < 0);
}

static void draw_line(cairo_t *pen, const Chart *chart, const OwFrame *frame, unsigned line, OwStroke stroke)
{
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(OwPoint));
    for (size_t row = 0; row < chart->rows; row++) {
        OwPoint point = ow_frame_point(frame, place_on(chart, &chart->across, row, chart->x),
                                       place_on(chart, &chart->up, row, chart->y));
        if (isfinite(point.y) && line_of(chart, row) == line)
            g_array_append_val(points, point);
    }
    g_array_sort(points, by_x);
    for (unsigned i = 0; i < points->len; i++)
        cairo_line_to(pen, g_array_index(points, OwPoint, i).x, g_array_index(points, OwPoint, i).y);
    ow_pen_stroke(pen, stroke);
    for (unsigned i = 0; points->len <= MOST_POINTS_MARKED && i < points->len; i++)
        ow_pen_marker(pen, g_array_index(points, OwPoint, i),
                      (OwMarker){OW_CIRCLE, 2.2, stroke.colour, OW_PAPER});
}

static void draw_curves(cairo_t *pen, const Chart *chart, const OwFrame *frame)
{
    if (chart->plot->flags & OW_CHANCE)
        ow_pen_line(pen, ow_frame_point(frame, 0, 0), ow_frame_point(frame, 1, 1),
                    (OwStroke){0xbbbbbb, 0, 0.5});
    if (chart->series < 0)
        draw_line(pen, chart, frame, 0, ow_series_stroke(0));
    /* The first line is the one that matters, so it lies on top. */
    unsigned first = chart->plot->value_title != NULL;
    for (unsigned key = chart->keys->len; key-- > first;)
        draw_line(pen, chart, frame, key - first, g_array_index(chart->keys, OwKey, key).stroke);
}

static OwMarker dot_of(bool baseline)
{
    return (OwMarker){OW_CIRCLE, 2.8, baseline ? OW_PAPER : OW_BLUE, baseline ? OW_GREY : OW_BLUE};
}

static double spread_at(const Chart *chart, size_t row)
{
    return fmax(number_at(chart, row, chart->spread), 0);
}

/* Dots, since bars that do not start at 0 would overstate small differences. */
static void plan_dots(Chart *chart)
{
    g_autofree double *figures = g_new(double, chart->rows + 1);
    double low = NAN;
    double high = NAN;
    bool has_baseline = false;
    for (size_t row = 0; row < chart->rows; row++) {
        figures[row] = number_at(chart, row, chart->x);
        low = fmin(low, figures[row] - spread_at(chart, row));
        high = fmax(high, figures[row] + spread_at(chart, row));
        has_baseline |= is_baseline(chart, row);
    }
    chart->across =
        chart->plot->flags & OW_CHANCE ? ow_axis_over(fmax(low, 0), fmin(high, 1)) : ow_axis_over(0, high);
    chart->order = ow_order_falling(figures, chart->rows);
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < chart->rows && isfinite(figures[chart->order[i]]); i++)
        g_ptr_array_add(names, (char *)ow_table_text(chart->table, chart->order[i], chart->y, NULL));
    chart->up = (OwAxis){MAX(names->len, 1) - 0.4, -0.6, 1, names, false};
    chart->inside.y = (double)MAX(names->len, LEAST_DOT_ROWS) * DOT_ROW;
    chart->beside = FIGURE_ROOM;
    if (has_baseline) {
        ow_keys_add(chart->keys, (OwKey){.label = chart->plot->y, .marker = dot_of(false)});
        ow_keys_add(chart->keys, (OwKey){.label = "baseline", .marker = dot_of(true)});
    }
}

static void draw_dots(cairo_t *pen, const Chart *chart, const OwFrame *frame)
{
    const OwAxis *across = &chart->across;
    if (chart->plot->flags & OW_CHANCE && across->low < 0.5 && across->high > 0.5)
        ow_pen_line(pen, ow_frame_point(frame, 0.5, chart->up.low),
                    ow_frame_point(frame, 0.5, chart->up.high), ow_muted_stroke(0));
    for (unsigned y = 0; y < chart->up.categories->len; y++) {
        double figure = number_at(chart, chart->order[y], chart->x);
        double spread = spread_at(chart, chart->order[y]);
        OwMarker dot = dot_of(is_baseline(chart, chart->order[y]));
        ow_pen_line(pen, ow_frame_point(frame, fmax(figure - spread, across->low), y),
                    ow_frame_point(frame, fmin(figure + spread, across->high), y),
                    (OwStroke){dot.rim, 0, 1.1});
        ow_pen_marker(pen, ow_frame_point(frame, figure, y), dot);
        g_autofree char *text = g_strdup_printf("%.*f", across->step < 0.01 ? 4 : 3, figure);
        OwPoint end = ow_frame_point(frame, across->high, y);
        ow_pen_text(pen, (OwPoint){end.x + 7, end.y}, text, (OwLettering){.colour = OW_GREY});
    }
}

static void plan_heat_map(cairo_t *pen, Chart *chart)
{
    Range range = range_of(chart, chart->value);
    chart->across = axis_of_cells(chart, chart->x);
    chart->up = axis_of_cells(chart, chart->y);
    chart->third = ow_axis_over(range.low, range.high);
    chart->inside = ow_stretching_size(chart->plot, WIDE_SIDE, SQUARE_SIDE);
    chart->beside = BAR_GAP + BAR_WIDTH + SCALE_ROOM + ow_axis_breadth(pen, &chart->third);
}

static void draw_cell(cairo_t *pen, OwBox cell, double value, const OwAxis *values, bool best)
{
    double share = (value - values->low) / (values->high - values->low);
    ow_pen_fill(pen, ow_box_grown(cell, -MIN(0.3, MIN(cell.width, cell.height) / 20)), ow_shade(share));
    g_autofree char *text = g_strdup_printf("%.*f", values->step < 0.002 ? 4 : 3, value);
    OwLettering lettering = {.size = 6.5, .colour = share > 0.56 ? OW_PAPER : OW_INK, .align = 0.5};
    if (cell.height > lettering.size + 2 && ow_pen_measure(pen, text, lettering) + 3 < cell.width)
        ow_pen_text(pen, (OwPoint){cell.x + cell.width / 2, cell.y + cell.height / 2}, text, lettering);
    if (best) {
        cairo_rectangle(pen, cell.x + 0.9, cell.y + 0.9, cell.width - 1.8, cell.height - 1.8);
        ow_pen_stroke(pen, (OwStroke){OW_ORANGE, 0, 1.4});
    }
}

static void draw_heat_map(cairo_t *pen, const Chart *chart, const OwFrame *frame)
{
    OwBox box = frame->box;
    double highest = range_of(chart, chart->value).high;
    ow_pen_fill(pen, (OwBox){box.x + 0.3, box.y, box.width, box.height - 0.3}, OW_PAPER);
    for (size_t row = 0; row < chart->rows; row++) {
        double value = number_at(chart, row, chart->value);
        OwPoint corner = ow_frame_point(frame, place_on(chart, &chart->across, row, chart->x) - 0.5,
                                        place_on(chart, &chart->up, row, chart->y) + 0.5);
        OwBox cell = {corner.x, corner.y, box.width / chart->across.categories->len,
                      box.height / chart->up.categories->len};
        if (isfinite(value))
            draw_cell(pen, cell, value, &chart->third, value == highest);
    }
    OwBox bar = {box.x + box.width + OW_OVERHANG + BAR_GAP, box.y, BAR_WIDTH, box.height};
    /* Each step covers the rest of the bar, or viewers would show seams. */
    for (unsigned step = 0; step < BAR_STEPS; step++)
        ow_pen_fill(pen, (OwBox){bar.x, bar.y, bar.width, bar.height * (BAR_STEPS - step) / BAR_STEPS},
                    ow_shade((step + 0.5) / BAR_STEPS));
    ow_frame_draw_scale(pen, &(OwFrame){bar, frame->x, &chart->third}, OW_RIGHT, OW_TEXT_SIZE,
                        chart->plot->value_title);
}

static void plan_histogram(Chart *chart)
{
    chart->across = axis_across(chart);
    double width = chart->across.step / BINS_PER_TICK;
    chart->bins = CLAMP(lround((chart->across.high - chart->across.low) / width), 1, MOST_BINS);
    double tallest = 0;
    for (size_t row = 0; row < chart->rows; row++) {
        double value = number_at(chart, row, chart->x);
        if (!isfinite(value))
            continue;
        /* A bin holds its upper end, as "p <= 0.05" does. */
        double place = ceil((value - chart->across.low) / width - 1e-6) - 1;
        tallest = fmax(tallest, ++chart->counts[(unsigned)CLAMP(place, 0, chart->bins - 1)]);
        chart->total++;
    }
    chart->up = ow_axis_over(0, MAX(tallest, 4));
    if (chart->plot->flags & OW_CHANCE)
        ow_keys_add(chart->keys, (OwKey){.label = "by chance", .stroke = {OW_VERMILION, 1, 1.2}});
}

static void draw_histogram(cairo_t *pen, const Chart *chart, const OwFrame *frame)
{
    OwBox box = frame->box;
    double width = box.width / chart->bins;
    for (unsigned bin = 0; bin < chart->bins; bin++) {
        double top = ow_frame_point(frame, 0, chart->counts[bin]).y;
        ow_pen_fill(pen, (OwBox){box.x + bin * width + 0.5, top, width - 1, box.y + box.height - top},
                    OW_BLUE);
    }
    double even = ow_frame_point(frame, 0, chart->total / chart->bins).y;
    if (chart->keys->len)
        ow_pen_line(pen, (OwPoint){box.x, even}, (OwPoint){box.x + box.width, even},
                    g_array_index(chart->keys, OwKey, 0).stroke);
}

static int column_named(const OwPlot *plot, const char *name)
{
    return name ? ow_table_find_column(plot->table, name) : -1;
}

static Chart chart_of(cairo_t *pen, const OwPlot *plot)
{
    Chart chart = {.plot = plot,
                   .table = plot->table,
                   .rows = ow_table_rows(plot->table),
                   .x = column_named(plot, plot->x),
                   .y = column_named(plot, plot->y),
                   .value = column_named(plot, plot->value),
                   .series = column_named(plot, plot->series),
                   .spread = column_named(plot, "sd"),
                   .keys = ow_keys_new(),
                   .inside = ow_stretching_size(plot, WIDE_SIDE, LOW_SIDE)};
    if (plot->chart == OW_CURVES)
        plan_curves(&chart);
    else if (plot->chart == OW_DOTS)
        plan_dots(&chart);
    else if (plot->chart == OW_HEAT_MAP)
        plan_heat_map(pen, &chart);
    else
        plan_histogram(&chart);
    return chart;
}

static OwPoint chart_size(cairo_t *pen, const OwPlot *plot)
{
    g_auto(Chart) chart = chart_of(pen, plot);
    OwPoint margins = ow_frame_margins(pen, &chart.up, plot->y_title);
    OwPoint legend = ow_legend_size(pen, chart.keys);
    return (OwPoint){margins.x + chart.inside.x + chart.beside + legend.x,
                     MAX(margins.y + chart.inside.y, legend.y)};
}

static void draw_chart(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    static void (*const draw_marks[])(cairo_t *, const Chart *,
                                      const OwFrame *) = {[OW_CURVES] = draw_curves,
                                                          [OW_DOTS] = draw_dots,
                                                          [OW_HEAT_MAP] = draw_heat_map,
                                                          [OW_HISTOGRAM] = draw_histogram};
    g_auto(Chart) chart = chart_of(pen, plot);
    ow_pen_legend(pen, &box, chart.keys);
    box.width -= chart.beside;
    OwFrame frame = ow_frame_draw(pen, box, &chart.across, plot->x_title, &chart.up, plot->y_title);
    draw_marks[plot->chart](pen, &chart, &frame);
}

const OwPainter ow_chart_painter = {chart_size, draw_chart};
