#include "tui/screen/widgets/chart.h"

#include "present/sweep_chart.h"

enum { MOST_BINS = 20, SHADES = 5 };

/* Figures are shown to four decimals, so a curve must not magnify less than a few of those. */
static const double LEAST_SPAN = 0.002;

static const char *or_blank(const char *text)
{
    return text ? text : "";
}

Rect chart_axes(Rect area, AxisText x, AxisText y)
{
    Rect below = cut_bottom(&area, 1);
    Rect side = cut_left(&area, MAX(text_width(or_blank(y.low)), text_width(or_blank(y.high))));
    draw_right(cut_top(&side, 1), STYLE_FAINT, "%s", or_blank(y.high));
    draw_right(cut_bottom(&side, 1), STYLE_FAINT, "%s", or_blank(y.low));
    draw_fill(cut_left(&area, 1), STYLE_FRAME, "│");
    cut_left(&below, side.width);
    draw_fill(below, STYLE_FRAME, "─");
    draw_text(&below, STYLE_FRAME, "╰");
    draw_text(&below, STYLE_FAINT, or_blank(x.low));
    draw_left(cut_right(&below, text_width(or_blank(x.high))), STYLE_FAINT, or_blank(x.high));
    if (x.title && text_width(x.title) + 2 <= below.width) {
        cut_left(&below, (below.width - text_width(x.title) - 2) / 2);
        draw_format(&below, STYLE_FAINT, " %s ", x.title);
    }
    return area;
}

typedef struct {
    double low, high;
    char low_text[OW_CELL_SIZE], high_text[OW_CELL_SIZE];
} Range;

static const Range no_range = {.low = INFINITY, .high = -INFINITY};

static void widen(Range *range, double value)
{
    range->low = fmin(range->low, value);
    range->high = fmax(range->high, value);
}

static AxisText range_text(Range *range, const char *title)
{
    double missing = MAX(LEAST_SPAN - (range->high - range->low), 0);
    range->low -= missing / 2;
    range->high += missing / 2;
    g_snprintf(range->low_text, OW_CELL_SIZE, "%.3f", range->low);
    g_snprintf(range->high_text, OW_CELL_SIZE, "%.3f", range->high);
    return (AxisText){range->low_text, title, range->high_text};
}

static double share_of(const Range *range, double value)
{
    return (value - range->low) / (range->high - range->low);
}

void chart_curve(Rect area, const Point *points, size_t count, AxisText x, double mark, Style style)
{
    Range range = no_range;
    for (size_t i = 0; i < count; i++)
        widen(&range, points[i].y);
    if (range.low > range.high)
        return;
    g_auto(Canvas) canvas = canvas_new(chart_axes(area, x, range_text(&range, NULL)));
    g_autofree Point *scaled = g_new(Point, count);
    for (size_t i = 0; i < count; i++)
        scaled[i] = (Point){points[i].x, share_of(&range, points[i].y)};
    if (!isnan(mark))
        canvas_curve(&canvas, (Point[]){{mark, 0}, {mark, 1}}, 2, STROKE_DOTTED, STYLE_SEED);
    canvas_curve(&canvas, scaled, count, STROKE_SOLID, style);
    canvas_show(&canvas);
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
    Levels levels = {ow_table_column(table, column)->name, g_ptr_array_new_with_free_func(g_free),
                     g_new(unsigned, ow_table_rows(table))};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        char buffer[OW_CELL_SIZE];
        const char *text = ow_table_text(table, row, column, buffer);
        if (!g_hash_table_contains(seen, text)) {
            char *copy = g_strdup(text);
            g_hash_table_insert(seen, copy, GUINT_TO_POINTER(levels.values->len));
            g_ptr_array_add(levels.values, copy);
        }
        levels.of_row[row] = GPOINTER_TO_UINT(g_hash_table_lookup(seen, text));
    }
    return levels;
}

static AxisText levels_text(const Levels *levels)
{
    return (AxisText){levels->values->pdata[0], levels->name, levels->values->pdata[levels->values->len - 1]};
}

static Range range_of(const OwTable *table, size_t column)
{
    Range range = no_range;
    for (size_t row = 0; row < ow_table_rows(table); row++)
        widen(&range, ow_table_number(table, row, column));
    return range;
}

static void draw_sweep_curve(Rect area, const OwTable *table, size_t auc, const Levels *levels)
{
    g_autofree Point *points = g_new(Point, ow_table_rows(table));
    for (size_t row = 0; row < ow_table_rows(table); row++)
        points[row] = (Point){(double)levels->of_row[row] / (levels->values->len - 1),
                              ow_table_number(table, row, auc)};
    draw_left(cut_top(&area, 1), STYLE_STRONG, "auc");
    chart_curve(area, points, ow_table_rows(table), levels_text(levels), NAN, STYLE_ACCENT);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int level_start(const Levels *levels, unsigned level, int size)
{
    return (int)((size_t)level * size / levels->values->len);
}

/* Each shade holds a fifth of the settings, so one very poor corner does not flatten the rest. */
static void draw_heat_map(Rect area, const OwTable *table, size_t auc, const Levels *x, const Levels *y)
{
    static const char *const shades[SHADES] = {"·", "░", "▒", "▓", "█"};
    size_t rows = ow_table_rows(table);
    g_autofree double *sorted = g_new(double, rows);
    for (size_t row = 0; row < rows; row++)
        sorted[row] = fmax(ow_table_number(table, row, auc), 0);
    qsort(sorted, rows, sizeof *sorted, ascending);
    Rect key = cut_top(&area, 1);
    draw_format(&key, STYLE_STRONG, "%s by %s ", y->name, x->name);
    for (size_t shade = 0; shade < SHADES; shade++) {
        draw_format(&key, STYLE_FAINT, " %.3f ", sorted[shade * rows / SHADES]);
        draw_fill(cut_left(&key, 2), STYLE_ACCENT, shades[shade]);
    }
    draw_format(&key, STYLE_SEED, " ◆ %.3f", sorted[rows - 1]);
    area = chart_axes(area, levels_text(x), levels_text(y));
    Rect best = {0};
    for (size_t row = 0; row < rows; row++) {
        double value = ow_table_number(table, row, auc);
        size_t shade = 0;
        while (shade + 1 < SHADES && value >= sorted[(shade + 1) * rows / SHADES])
            shade++;
        int left = level_start(x, x->of_row[row], area.width);
        int top = MAX(level_start(y, y->of_row[row] + 1, area.height), 1);
        Rect cell = {area.x + left, area.y + area.height - top,
                     level_start(x, x->of_row[row] + 1, area.width) - left,
                     top - level_start(y, y->of_row[row], area.height)};
        draw_fill(cell, STYLE_ACCENT, shades[shade]);
        if (value == sorted[rows - 1])
            best = (Rect){cell.x + cell.width / 2, cell.y + cell.height / 2, 1, MIN(area.height, 1)};
    }
    draw_left(best, STYLE_WARNING, "◆");
}

static void draw_histogram(Rect area, const OwTable *table, size_t column, Range range)
{
    static const char *const eighths[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    AxisText x = range_text(&range, ow_table_column(table, column)->name);
    int counts[MOST_BINS] = {0};
    int most = 1;
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        double share = share_of(&range, ow_table_number(table, row, column));
        if (isnan(share))
            continue;
        int count = ++counts[CLAMP((int)(share * MOST_BINS), 0, MOST_BINS - 1)];
        most = MAX(most, count);
    }
    g_autofree char *top = g_strdup_printf("%d", most);
    area = chart_axes(area, x, (AxisText){"0", NULL, top});
    for (int bin = 0; bin < MOST_BINS; bin++) {
        Rect bar = cut_left(&area, area.width / (MOST_BINS - bin));
        cut_right(&bar, bar.width > 2);
        for (int left = (int)ceil(8.0 * bar.height * counts[bin] / most); left > 0; left -= 8)
            draw_fill(cut_bottom(&bar, 1), STYLE_ACCENT, eighths[MIN(left, 8)]);
    }
}

bool chart_suits(const OwTable *table, const OwModel *model)
{
    g_autoptr(GPtrArray) swept = ow_swept_parameters(table, model);
    return swept->len > 0 && ow_table_find_column(table, "auc") >= 0;
}

void chart_table(Rect area, const OwTable *table, const OwModel *model)
{
    g_autoptr(GPtrArray) swept = ow_swept_parameters(table, model);
    size_t auc = (size_t)ow_table_find_column(table, "auc");
    OwSweepChart chart = ow_sweep_chart(swept);
    if (chart == OW_SWEEP_HISTOGRAM) {
        draw_histogram(area, table, auc, range_of(table, auc));
        return;
    }
    g_auto(Levels) first = levels_of(table, swept->pdata[0]);
    g_auto(Levels) last = levels_of(table, swept->pdata[swept->len - 1]);
    if (chart == OW_SWEEP_MAP)
        draw_heat_map(area, table, auc, &first, &last);
    else
        draw_sweep_curve(area, table, auc, &first);
}
