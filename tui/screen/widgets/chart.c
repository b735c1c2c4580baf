#include "tui/screen/widgets/chart.h"

#include "present/plot.h"
#include "present/sweep_chart.h"

enum { SHADES = 5, SAMPLE_WIDTH = 3, WIDE = 150, MOST_CHART_WIDTH = 90 };

/* An axis of AUCs spans at least this, so that a difference that is of no account looks flat. */
static const double LEAST_SPAN = 0.1;

Rect chart_axes(Rect area, AxisText x, AxisText y)
{
    Rect below = cut_bottom(&area, 1);
    Rect side = cut_left(&area, MAX(text_width(y.low), text_width(y.high)));
    draw_right(cut_top(&side, 1), STYLE_FAINT, "%s", y.high);
    draw_right(cut_bottom(&side, 1), STYLE_FAINT, "%s", y.low);
    draw_fill(cut_left(&area, 1), STYLE_FAINT, "│");
    cut_left(&below, side.width);
    draw_fill(below, STYLE_FAINT, "─");
    draw_text(&below, STYLE_FAINT, "╰");
    draw_text(&below, STYLE_FAINT, x.low);
    draw_left(cut_right(&below, text_width(x.high)), STYLE_FAINT, x.high);
    if (*x.title && text_width(x.title) + 2 <= below.width) {
        cut_left(&below, (below.width - text_width(x.title) - 2) / 2);
        draw_format(&below, STYLE_FAINT, " %s ", x.title);
    }
    return area;
}

typedef struct {
    double low, high;
} Range;

/* In whole hundredths. */
static Range range_of(const AucCurve *curve)
{
    double low = curve->baseline;
    double high = curve->baseline;
    for (size_t i = 0; i < curve->count; i++) {
        low = fmin(low, curve->points[i].y - fmax(curve->errors[i], 0));
        high = fmax(high, curve->points[i].y + fmax(curve->errors[i], 0));
    }
    high = fmin(ceil(100 * (high + fmax(LEAST_SPAN - (high - low), 0) / 2)) / 100, 1);
    return (Range){floor(100 * fmin(low, high - LEAST_SPAN) + 1e-6) / 100, high};
}

static double share_of(const Range *range, double value)
{
    return (value - range->low) / (range->high - range->low);
}

int auc_decimals(double error)
{
    return error > 0 && error < 0.01 ? 3 : 2;
}

const char *auc_text(double auc, double error, char *buffer)
{
    int decimals = auc_decimals(error);
    g_autofree char *spread = g_strdup_printf("%.*f", decimals, error);
    g_snprintf(buffer, OW_CELL_SIZE, "%.*f%s%s", decimals, auc, isnan(error) ? "" : "±",
               isnan(error) ? "" : spread + 1);
    return buffer;
}

static Rect cell_of(Rect area, Point point)
{
    int x = (int)lround(point.x * (area.width * DOTS_ACROSS - 1)) / DOTS_ACROSS;
    int y = (int)lround((1 - CLAMP(point.y, 0, 1)) * (area.height * DOTS_DOWN - 1)) / DOTS_DOWN;
    return (Rect){area.x + x, area.y + y, MIN(area.width, 1), MIN(area.height, 1)};
}

void chart_auc(Rect area, const AucCurve *curve)
{
    Range range = range_of(curve);
    g_autofree char *low = g_strdup_printf("%.2f", range.low);
    g_autofree char *high = g_strdup_printf("%.2f", range.high);
    area = chart_axes(area, curve->x, (AxisText){low, "", high});
    g_auto(Canvas) canvas = canvas_new(area);
    double level = share_of(&range, curve->baseline);
    canvas_curve(&canvas, (Point[]){{0, level}, {1, level}}, 2, STROKE_DASHED, STYLE_FAINT);
    g_autofree Point *line = g_new(Point, curve->count);
    for (int side = -1; side <= 1; side++) {
        for (size_t i = 0; i < curve->count; i++)
            line[i] = (Point){curve->points[i].x,
                              share_of(&range, curve->points[i].y + (side ? side * curve->errors[i] : 0))};
        canvas_curve(&canvas, line, curve->count, side ? STROKE_SPARSE : STROKE_SOLID, STYLE_ACCENT);
    }
    canvas_show(&canvas);
    if (!isnan(level))
        draw_right((Rect){area.x, cell_of(area, (Point){0, level}).y, area.width, MIN(area.height, 1)},
                   STYLE_FAINT, " %s", curve->baseline_name);
    if (!isnan(curve->paper))
        draw_left(cell_of(area, (Point){curve->paper, 0}), STYLE_SEED, "┃");
    if (!isnan(curve->present.y))
        draw_left(cell_of(area, (Point){curve->present.x, share_of(&range, curve->present.y)}), STYLE_HEADING,
                  "●");
}

/* A column's distinct values in the order of first sight, and each row's index among them. */
typedef struct {
    const char *name;
    GPtrArray *values;
    unsigned *of_row;
} Levels;

static void clear_levels(Levels *levels)
{
    g_ptr_array_unref(levels->values);
    g_free(levels->of_row);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Levels, clear_levels)

static Levels levels_of(const OwTable *table, const OwParam *param)
{
    size_t column = (size_t)ow_table_find_column(table, param->name);
    Levels levels = {param->name, g_ptr_array_new_with_free_func(g_free),
                     g_new(unsigned, ow_table_rows(table))};
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        char buffer[OW_CELL_SIZE];
        const char *text = ow_table_text(table, row, column, buffer);
        levels.of_row[row] = levels.values->len;
        if (!g_ptr_array_find_with_equal_func(levels.values, text, g_str_equal, &levels.of_row[row]))
            g_ptr_array_add(levels.values, g_strdup(text));
    }
    return levels;
}

static AxisText levels_text(const Levels *levels)
{
    return (AxisText){levels->values->pdata[0], levels->name, levels->values->pdata[levels->values->len - 1]};
}

static void draw_sweep_curve(Rect area, const OwTable *table, const Levels *levels, size_t marked)
{
    size_t count = ow_table_rows(table);
    g_autofree Point *points = g_new0(Point, count);
    g_autofree double *errors = g_new(double, count);
    for (size_t row = 0; row < count; row++) {
        points[row].x = (double)levels->of_row[row] / (levels->values->len - 1);
        points[row].y = ow_number_under(table, row, "auc");
        errors[row] = ow_number_under(table, row, "auc_se");
    }
    chart_auc(area, &(AucCurve){points, errors, count, levels_text(levels), points[marked], NAN, NAN, NULL});
}

static int level_start(const Levels *levels, unsigned level, int size)
{
    return (int)((size_t)level * size / levels->values->len);
}

/* The darkest shade is within one standard error of the best setting, the next within two, and so on. */
static void draw_heat_map(Rect area, const OwTable *table, const Levels *x, const Levels *y, size_t marked)
{
    static const char *const shades[SHADES] = {"█", "▓", "▒", "░", "·"};
    size_t best = chart_best_row(table);
    double highest = ow_number_under(table, best, "auc");
    double error = fmax(ow_number_under(table, best, "auc_se"), DBL_EPSILON);
    Rect key = cut_top(&area, 1);
    draw_format(&key, STYLE_STRONG, "%s by %s ", y->name, x->name);
    for (int shade = 0; shade < SHADES; shade++) {
        draw_fill(cut_left(&key, 2), STYLE_ACCENT, shades[shade]);
        if (shade + 1 < SHADES)
            draw_format(&key, STYLE_FAINT, " %.*f ", auc_decimals(error), highest - (shade + 1) * error);
    }
    area = chart_axes(area, levels_text(x), levels_text(y));
    Rect middles[2] = {0};
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        double errors = (highest - ow_number_under(table, row, "auc")) / error;
        int left = level_start(x, x->of_row[row], area.width);
        int top = MAX(level_start(y, y->of_row[row] + 1, area.height), 1);
        Rect cell = {area.x + left, area.y + area.height - top,
                     level_start(x, x->of_row[row] + 1, area.width) - left,
                     top - level_start(y, y->of_row[row], area.height)};
        draw_fill(cell, STYLE_ACCENT, shades[(int)fmin(errors, SHADES - 1)]);
        if (row == best || row == marked)
            middles[row == best] =
                (Rect){cell.x + cell.width / 2, cell.y + cell.height / 2, 1, MIN(area.height, 1)};
    }
    draw_left(middles[0], STYLE_STRONG, "●");
    draw_left(middles[1], STYLE_WARNING, "◆");
}

size_t chart_best_row(const OwTable *table)
{
    size_t best = 0;
    for (size_t row = 1; row < ow_table_rows(table); row++)
        if (ow_number_under(table, row, "auc") > fmax(ow_number_under(table, best, "auc"), 0))
            best = row;
    return best;
}

char *chart_setting(const OwTable *table, const OwModel *model, size_t row)
{
    GString *text = g_string_new(NULL);
    for (size_t column = 0; column < ow_table_columns(table); column++) {
        char buffer[OW_CELL_SIZE];
        const OwParam *param = ow_param_find(model->params, ow_table_column(table, column)->name);
        if (param)
            g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", param->name,
                                   ow_table_text(table, row, column, buffer));
    }
    return g_string_free(text, false);
}

static void draw_best(Rect *area, const OwTable *table, const OwModel *model)
{
    size_t best = chart_best_row(table);
    double auc = ow_number_under(table, best, "auc");
    double error = ow_number_under(table, best, "auc_se");
    size_t alike = 0;
    for (size_t row = 0; row < ow_table_rows(table); row++)
        alike += row != best && !auc_beyond_noise(auc - ow_number_under(table, row, "auc"), error);
    char figure[OW_CELL_SIZE];
    g_autofree char *setting = chart_setting(table, model, best);
    g_autofree char *text =
        g_strdup_printf("◆ highest at %s: %s; %zu of the %zu others are within its noise", setting,
                        auc_text(auc, error, figure), alike, ow_table_rows(table) - 1);
    draw_paragraph(area, STYLE_STRONG, text);
}

void chart_sweep(Rect *inside, const OwTable *table, const OwModel *model, size_t marked)
{
    g_autoptr(GPtrArray) swept = ow_swept_parameters(table, model);
    if (swept->len == 0 || swept->len > 2) {
        draw_best(inside, table, model);
        return;
    }
    Rect area = inside->width >= WIDE ? cut_right(inside, inside->width * 2 / 5)
                                      : cut_top(inside, inside->height * 3 / 5);
    area.width = MIN(area.width, MOST_CHART_WIDTH);
    area = rect_inset(area, 1, 0);
    draw_best(&area, table, model);
    g_auto(Levels) first = levels_of(table, swept->pdata[0]);
    g_auto(Levels) last = levels_of(table, swept->pdata[swept->len - 1]);
    if (swept->len == 2)
        draw_heat_map(area, table, &first, &last, marked);
    else
        draw_sweep_curve(area, table, &first, marked);
}

void chart_survival(Rect area, const OwTable *times)
{
    static const Style styles[] = {STYLE_ACCENT, STYLE_SEED,  STYLE_GREEN,
                                   STYLE_MARK,   STYLE_OCHRE, STYLE_PLAIN};
    static const Stroke strokes[] = {STROKE_SOLID, STROKE_DASHED, STROKE_DOTTED, STROKE_DASH_DOT,
                                     STROKE_SPARSE};
    size_t rows = ow_table_rows(times);
    double last = DBL_MIN;
    for (size_t row = 0; row < rows; row++)
        last = fmax(last, ow_number_under(times, row, "time"));
    Rect keys = cut_top(&area, 1);
    g_autofree char *end = g_strdup_printf("%.0f", last);
    g_auto(Canvas) canvas =
        canvas_new(chart_axes(area, (AxisText){"0", "time", end}, (AxisText){"0%", "", "100%"}));
    g_autofree Point *steps = g_new(Point, 2 * rows + 1);
    for (size_t row = 0, curve = 0; row < rows; curve++) {
        const char *name = ow_text_under(times, row, "group");
        size_t count = 1;
        steps[0] = (Point){0, 1};
        for (; row < rows && g_str_equal(ow_text_under(times, row, "group"), name); row++, count += 2) {
            double x = ow_number_under(times, row, "time") / last;
            steps[count] = (Point){x, steps[count - 1].y};
            steps[count + 1] = (Point){x, ow_number_under(times, row, "survival")};
        }
        /* Strokes are harder to follow than colors, so they come in only when the colors run out. */
        size_t turn = draw_has_color() ? curve / G_N_ELEMENTS(styles) : curve;
        Stroke stroke = strokes[turn % G_N_ELEMENTS(strokes)];
        Style style = styles[curve % G_N_ELEMENTS(styles)];
        canvas_curve(&canvas, steps, count, stroke, style);
        canvas_sample(cut_left(&keys, SAMPLE_WIDTH), stroke, style);
        draw_format(&keys, style, " %s  ", name);
    }
    canvas_show(&canvas);
}
