/* Kaplan-Meier curves, with each arm's figures above them and the numbers at risk below. */
#include "analysis/cohort/survival.h"
#include "present/axis.h"

enum { WIDTH = 280, HEIGHT = 170, ROW = 11, SAMPLE = 14, GAP = 5, COLUMN_GAP = 12, LONGEST_NAME = 190 };
enum { LONGEST_RISK_LABEL = 64, MOST_BANDS = 3 };
enum { EVENTS, MEDIAN, HAZARD, ADJUSTED, P, COLUMNS };
static const double DAYS_IN_YEAR = 365.25;
static const OwLettering SMALL = {.size = OW_SMALL_TEXT};

typedef struct {
    const OwSurvival *survival;
    OwAxis across, up;
    double scale; /* the column's units in one of the axis */
    const char *unit;
    double widest_name;
    double indent; /* what the labels of the numbers at risk need beyond the frame's margin */
} Figure;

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

static char *describe_ratio(const OwHazardRatio *hazard)
{
    if (isnan(hazard->ratio))
        return g_strdup("no estimate");
    if (isnan(hazard->low))
        return g_strdup("reference");
    return ow_ratio_text(hazard->ratio, hazard->low, hazard->high);
}

static char *cell_text(const Figure *figure, const OwArm *arm, unsigned column)
{
    if (column == EVENTS)
        return g_strdup_printf("%u/%u", arm->events, arm->patients);
    if (column == MEDIAN)
        return isnan(arm->median) ? g_strdup("not reached") : ow_short_number(arm->median / figure->scale);
    if (column == P)
        return isnan(arm->p) ? g_strdup("") : g_strdup_printf("%.2g", arm->p);
    return describe_ratio(column == ADJUSTED ? &arm->hazard : &arm->unadjusted);
}

static Figure figure_of(cairo_t *pen, const OwPlot *plot)
{
    const OwSurvival *survival = plot->data;
    Figure figure = {.survival = survival, .up = ow_axis_over(0, 1)};
    choose_time_axis(&figure);
    for (const OwArm *arm = survival->arms; arm < survival->arms + survival->arm_count; arm++)
        figure.widest_name = CLAMP(ow_pen_measure(pen, arm->name, SMALL), figure.widest_name, LONGEST_NAME);
    double labels = SAMPLE + GAP + MIN(figure.widest_name, LONGEST_RISK_LABEL) + COLUMN_GAP + 2 * GAP;
    figure.indent = fmax(0, labels - ow_frame_margins(pen, &figure.up, plot->y_title).x + OW_OVERHANG);
    return figure;
}

/* Of the figures above the curves, and of the numbers at risk below. */
static double block_height(const Figure *figure)
{
    return (figure->survival->arm_count + 1) * ROW + GAP;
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

/* Starts after `at`, and returns where it ends. */
static double draw_column(cairo_t *pen, const Figure *figure, unsigned column, OwPoint at)
{
    static const char *const HEADINGS[COLUMNS] = {"Events", "Median", "Hazard ratio (95% CI)",
                                                  "Adjusted (95% CI)", "p"};
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(cells, column == MEDIAN && figure->unit ? g_strdup_printf("Median (%s)", figure->unit)
                                                            : g_strdup(HEADINGS[column]));
    for (uint32_t arm = 0; arm < figure->survival->arm_count; arm++)
        g_ptr_array_add(cells, cell_text(figure, &figure->survival->arms[arm], column));
    double end = 0;
    for (unsigned row = 0; row < cells->len; row++) {
        OwLettering lettering = {.size = SMALL.size, .bold = row == 0};
        end = fmax(end, at.x + COLUMN_GAP + ow_pen_measure(pen, cells->pdata[row], lettering));
    }
    for (unsigned row = 0; row < cells->len; row++)
        ow_pen_text(pen, (OwPoint){end, at.y + (row + 0.5) * ROW}, cells->pdata[row],
                    (OwLettering){.size = SMALL.size, .bold = row == 0, .align = 1});
    return end;
}

/* Returns where they end. */
static double draw_figures(cairo_t *pen, const Figure *figure, OwPoint corner)
{
    for (uint32_t arm = 0; arm < figure->survival->arm_count; arm++)
        draw_name(pen, figure, arm, (OwPoint){corner.x, corner.y + (arm + 1.5) * ROW}, LONGEST_NAME);
    corner.x += SAMPLE + GAP + figure->widest_name;
    for (unsigned column = 0; column < COLUMNS; column++)
        if (column != ADJUSTED || figure->survival->is_adjusted)
            corner.x = draw_column(pen, figure, column, corner);
    return corner.x;
}

static OwPoint curves_size(cairo_t *pen, const OwPlot *plot)
{
    Figure figure = figure_of(pen, plot);
    OwPoint margins = ow_frame_margins(pen, &figure.up, plot->y_title);
    OwPoint inside = ow_stretching_size(plot, WIDTH, HEIGHT);
    return (OwPoint){fmax(draw_figures(pen, &figure, (OwPoint){0}), figure.indent + margins.x + inside.x),
                     inside.y + margins.y + 2 * block_height(&figure)};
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
    Figure figure = figure_of(pen, plot);
    const OwSurvival *survival = figure.survival;
    double block = block_height(&figure);
    draw_figures(pen, &figure, (OwPoint){box.x, box.y});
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
