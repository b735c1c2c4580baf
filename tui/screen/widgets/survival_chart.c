#include "tui/screen/widgets/survival_chart.h"

#include "tui/screen/widgets/chart.h"

enum { SAMPLE_WIDTH = 3 };

static const Style styles[] = {STYLE_ACCENT, STYLE_SEED, STYLE_GREEN, STYLE_MARK, STYLE_OCHRE, STYLE_PLAIN};
static const Stroke strokes[] = {STROKE_SOLID, STROKE_DASHED, STROKE_DOTTED, STROKE_DASH_DOT, STROKE_SPARSE};

static Style style_of(unsigned curve)
{
    return styles[curve % G_N_ELEMENTS(styles)];
}

/* Strokes are harder to follow than colors, so they come in only when the colors run out. */
static Stroke stroke_of(unsigned curve)
{
    return strokes[(draw_has_color() ? curve / G_N_ELEMENTS(styles) : curve) % G_N_ELEMENTS(strokes)];
}

static void draw_key(Rect *line, unsigned curve, const char *name)
{
    g_auto(Canvas) canvas = canvas_new(cut_left(line, SAMPLE_WIDTH));
    canvas_line(&canvas, (Point){0, 2}, (Point){canvas.width, 2}, stroke_of(curve), style_of(curve));
    canvas_show(&canvas);
    draw_format(line, style_of(curve), " %s  ", name);
}

void survival_chart(Rect area, const OwTable *times)
{
    size_t group = (size_t)ow_table_find_column(times, "group");
    size_t time = (size_t)ow_table_find_column(times, "time");
    size_t survival = (size_t)ow_table_find_column(times, "survival");
    size_t rows = ow_table_rows(times);
    double last = DBL_MIN;
    for (size_t row = 0; row < rows; row++)
        last = fmax(last, ow_table_number(times, row, time));
    Rect keys = cut_top(&area, 1);
    g_autofree char *end = g_strdup_printf("%.0f", last);
    g_auto(Canvas) canvas =
        canvas_new(chart_axes(area, (AxisText){"0", "time", end}, (AxisText){"0%", NULL, "100%"}));
    g_autofree Point *steps = g_new(Point, 2 * rows + 1);
    for (size_t row = 0, curve = 0; row < rows; curve++) {
        const char *name = ow_table_text(times, row, group, NULL);
        size_t count = 1;
        steps[0] = (Point){0, 1};
        for (; row < rows && g_str_equal(ow_table_text(times, row, group, NULL), name); row++, count += 2) {
            double x = ow_table_number(times, row, time) / last;
            steps[count] = (Point){x, steps[count - 1].y};
            steps[count + 1] = (Point){x, ow_table_number(times, row, survival)};
        }
        canvas_curve(&canvas, steps, count, stroke_of(curve), style_of(curve));
        draw_key(&keys, curve, name);
    }
    canvas_show(&canvas);
}
