#include "present/cohort/survival_curves.h"

#include "present/axis.h"

enum { WIDTH = 280, HEIGHT = 170, ROW = 11, SAMPLE = 14, GAP = 5, COLUMN_GAP = 12, LONGEST_NAME = 190 };
enum { LONGEST_RISK_LABEL = 64, MOST_BANDS = 3, MEDIAN_COLUMN = 2, ADJUSTED_COLUMN = 4, FIGURE_COLUMNS = 5 };
static const double DAYS_IN_YEAR = 365.25;
static const OwLettering SMALL = {.size = 7};

typedef struct {
    const OwSurvival *survival;
    OwAxis across, up;
    double scale; /* the column's units in one of the axis */
    const char *unit;
    GPtrArray *cells; /* the heading and then a row per arm: its name, and FIGURE_COLUMNS figures */
    double widths[FIGURE_COLUMNS + 1]; /* 0 for a column that is left out */
    double indent; /* what the labels of the numbers at risk need beyond the frame's margin */
} Figure;

static void clear_figure(Figure *figure)
{
    g_ptr_array_unref(figure->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Figure, clear_figure)

static const OwSurvivalStep *step_at(const OwArm *arm, unsigned index)
{
    return &g_array_index(arm->steps, OwSurvivalStep, index);
}

/* Long follow-up reads best in whole years. */
static void choose_time_axis(Figure *figure)
{
    const OwSurvival *survival = figure->survival;
    double last = 0;
    for (const OwArm *arm = survival->arms; arm < survival->arms + survival->arm_count; arm++)
        last = fmax(last, step_at(arm, arm->steps->len - 1)->time);
    figure->unit = survival->follow_up.unit;
    figure->scale = 1;
    if (g_strcmp0(figure->unit, "days") == 0 && last > 3 * DAYS_IN_YEAR) {
        figure->unit = "years";
        figure->scale = DAYS_IN_YEAR;
    }
    double year = g_strcmp0(figure->unit, "months") == 0 && last > 36 ? 12 : 1;
    figure->across = ow_axis_over(0, last > 0 ? last / figure->scale / year : 1);
    figure->across.high *= year;
    figure->across.step *= year;
}

static char *rounded(double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    const char *format = "%.2f";
    if (number >= 100)
        format = "%.0f";
    else if (number >= 10)
        format = "%.1f";
    else if (number < 0.1)
        format = "%.2g";
    return g_strdup(g_ascii_formatd(text, sizeof text, format, number));
}

static char *describe_ratio(const OwHazardRatio *hazard)
{
    if (isnan(hazard->ratio))
        return g_strdup("no estimate");
    if (isnan(hazard->low))
        return g_strdup("reference");
    g_autofree char *ratio = rounded(hazard->ratio);
    g_autofree char *low = rounded(hazard->low);
    g_autofree char *high = rounded(hazard->high);
    return g_strdup_printf("%s (%s–%s)", ratio, low, high);
}

static Figure figure_of(cairo_t *pen, const OwPlot *plot)
{
    static const char *const HEADINGS[] = {
        "", "Events", "Median", "Hazard ratio (95% CI)", "Adjusted (95% CI)", "p"};
    const OwSurvival *survival = plot->data;
    Figure figure = {
        .survival = survival, .up = ow_axis_over(0, 1), .cells = g_ptr_array_new_with_free_func(g_free)};
    choose_time_axis(&figure);
    for (size_t i = 0; i < G_N_ELEMENTS(HEADINGS); i++)
        g_ptr_array_add(figure.cells, i == MEDIAN_COLUMN && figure.unit
                                          ? g_strdup_printf("Median (%s)", figure.unit)
                                          : g_strdup(HEADINGS[i]));
    for (const OwArm *arm = survival->arms; arm < survival->arms + survival->arm_count; arm++) {
        g_ptr_array_add(figure.cells, g_strdup(arm->name));
        g_ptr_array_add(figure.cells, g_strdup_printf("%u/%u", arm->events, arm->patients));
        g_ptr_array_add(figure.cells,
                        isnan(arm->median) ? g_strdup("not reached") : rounded(arm->median / figure.scale));
        g_ptr_array_add(figure.cells, describe_ratio(&arm->unadjusted));
        g_ptr_array_add(figure.cells, describe_ratio(&arm->hazard));
        g_ptr_array_add(figure.cells, isnan(arm->p) ? g_strdup("") : g_strdup_printf("%.2g", arm->p));
    }
    for (unsigned i = 0; i < figure.cells->len; i++) {
        OwLettering lettering = {.size = SMALL.size, .bold = i <= FIGURE_COLUMNS, .room = LONGEST_NAME};
        double *width = &figure.widths[i % (FIGURE_COLUMNS + 1)];
        *width = fmax(*width, ow_pen_measure(pen, figure.cells->pdata[i], lettering));
    }
    if (!survival->is_adjusted)
        figure.widths[ADJUSTED_COLUMN] = 0;
    double labels = SAMPLE + GAP + MIN(figure.widths[0], LONGEST_RISK_LABEL) + COLUMN_GAP + 2 * GAP;
    figure.indent = fmax(0, labels - ow_frame_margins(pen, &figure.up, plot->y_title).x + 10);
    return figure;
}

/* Of the figures above the curves, and of the numbers at risk below. */
static double block_height(const Figure *figure)
{
    return (figure->survival->arm_count + 1) * ROW + GAP;
}

static OwPoint curves_size(cairo_t *pen, const OwPlot *plot)
{
    g_auto(Figure) figure = figure_of(pen, plot);
    OwPoint margins = ow_frame_margins(pen, &figure.up, plot->y_title);
    double figures = SAMPLE + GAP + figure.widths[0];
    for (size_t column = 1; column <= FIGURE_COLUMNS; column++)
        figures += figure.widths[column] > 0 ? COLUMN_GAP + figure.widths[column] : 0;
    OwPoint inside = ow_stretching_size(plot, WIDTH, HEIGHT);
    return (OwPoint){fmax(figures, figure.indent + margins.x + inside.x),
                     inside.y + margins.y + 2 * block_height(&figure)};
}

static OwStroke stroke_of(const Figure *figure, uint32_t arm)
{
    double grade = figure->survival->arms[arm].grade;
    OwStroke stroke = ow_series_stroke(arm);
    if (!isnan(grade))
        stroke.colour = ow_graded_colour(grade);
    return stroke;
}

static void draw_name(cairo_t *pen, const Figure *figure, uint32_t arm, OwPoint at, double room)
{
    ow_pen_line(pen, at, (OwPoint){at.x + SAMPLE, at.y}, stroke_of(figure, arm));
    ow_pen_text(pen, (OwPoint){at.x + SAMPLE + GAP, at.y}, figure->survival->arms[arm].name,
                (OwLettering){.size = SMALL.size, .room = room});
}

static void draw_figures(cairo_t *pen, const Figure *figure, OwBox box)
{
    for (uint32_t row = 0; row <= figure->survival->arm_count; row++) {
        OwPoint at = {box.x, box.y + (row + 0.5) * ROW};
        if (row > 0)
            draw_name(pen, figure, row - 1, at, LONGEST_NAME);
        at.x += SAMPLE + GAP + figure->widths[0];
        for (size_t column = 1; column <= FIGURE_COLUMNS; column++) {
            if (figure->widths[column] == 0)
                continue;
            at.x += COLUMN_GAP + figure->widths[column];
            ow_pen_text(pen, at, figure->cells->pdata[(size_t)row * (FIGURE_COLUMNS + 1) + column],
                        (OwLettering){.size = SMALL.size, .bold = row == 0, .align = 1});
        }
    }
}

static void line_to(cairo_t *pen, const Figure *figure, const OwFrame *frame, double time, double share)
{
    OwPoint point = ow_frame_point(frame, time / figure->scale, share);
    cairo_line_to(pen, point.x, point.y);
}

static void draw_band(cairo_t *pen, const Figure *figure, const OwFrame *frame, uint32_t index)
{
    const OwArm *arm = &figure->survival->arms[index];
    for (unsigned i = 1; i < arm->steps->len; i++) {
        line_to(pen, figure, frame, step_at(arm, i - 1)->time, step_at(arm, i - 1)->high);
        line_to(pen, figure, frame, step_at(arm, i)->time, step_at(arm, i - 1)->high);
    }
    for (unsigned i = arm->steps->len - 1; i > 0; i--) {
        line_to(pen, figure, frame, step_at(arm, i)->time, step_at(arm, i - 1)->low);
        line_to(pen, figure, frame, step_at(arm, i - 1)->time, step_at(arm, i - 1)->low);
    }
    OwColour colour = stroke_of(figure, index).colour;
    cairo_set_source_rgba(pen, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0,
                          0.12);
    cairo_fill(pen);
}

static void draw_curve(cairo_t *pen, const Figure *figure, const OwFrame *frame, uint32_t index)
{
    const OwArm *arm = &figure->survival->arms[index];
    OwStroke stroke = stroke_of(figure, index);
    double share = 1;
    line_to(pen, figure, frame, 0, share);
    for (unsigned i = 0; i < arm->steps->len; i++) {
        line_to(pen, figure, frame, step_at(arm, i)->time, share);
        share = step_at(arm, i)->survival;
        line_to(pen, figure, frame, step_at(arm, i)->time, share);
    }
    stroke.width = 1.1;
    ow_pen_stroke(pen, stroke);
    for (unsigned i = 0; i < arm->steps->len; i++) {
        if (step_at(arm, i)->censored == 0)
            continue;
        OwPoint at = ow_frame_point(frame, step_at(arm, i)->time / figure->scale, step_at(arm, i)->survival);
        cairo_move_to(pen, at.x, at.y - 2);
        cairo_line_to(pen, at.x, at.y + 2);
    }
    ow_pen_stroke(pen, (OwStroke){stroke.colour, 0, 0.4});
}

static void draw_numbers_at_risk(cairo_t *pen, const Figure *figure, const OwFrame *frame, OwPoint corner)
{
    ow_pen_text(pen, (OwPoint){corner.x, corner.y + ROW / 2.0}, "Number at risk",
                (OwLettering){.size = SMALL.size, .bold = true});
    long ticks = lround(figure->across.high / figure->across.step);
    for (uint32_t arm = 0; arm < figure->survival->arm_count; arm++) {
        double y = corner.y + (arm + 1.5) * ROW;
        draw_name(pen, figure, arm, (OwPoint){corner.x, y}, LONGEST_RISK_LABEL);
        for (long tick = 0; tick <= ticks; tick++) {
            double time = (double)tick * figure->across.step;
            g_autofree char *count =
                g_strdup_printf("%u", ow_at_risk(figure->survival->arms[arm].steps, time * figure->scale));
            ow_pen_text(pen, (OwPoint){ow_frame_point(frame, time, 0).x, y}, count,
                        (OwLettering){.size = SMALL.size, .align = 0.5});
        }
    }
}

static void draw_curves(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    g_auto(Figure) figure = figure_of(pen, plot);
    const OwSurvival *survival = figure.survival;
    double block = block_height(&figure);
    draw_figures(pen, &figure, box);
    g_autofree char *x_title =
        g_strdup_printf("Time (%s)", figure.unit ? figure.unit : survival->follow_up.time_column);
    OwBox middle = {box.x + figure.indent, box.y + block, box.width - figure.indent, box.height - 2 * block};
    OwFrame frame = ow_frame_draw(pen, middle, &figure.across, x_title, &figure.up, plot->y_title);
    for (uint32_t arm = 0; survival->arm_count <= MOST_BANDS && arm < survival->arm_count; arm++)
        draw_band(pen, &figure, &frame, arm);
    for (uint32_t arm = 0; arm < survival->arm_count; arm++)
        draw_curve(pen, &figure, &frame, arm);
    draw_numbers_at_risk(pen, &figure, &frame, (OwPoint){box.x, middle.y + middle.height + GAP});
}

const OwPainter ow_survival_painter = {curves_size, draw_curves};
