/* A forest plot of a contrast: each gene's odds ratio and interval, between its shares and its q. */
#include "analysis/cohort/contrast.h"
#include "present/axis.h"

enum { AXIS_WIDTH = 190, ROW = 12, HEADING = 12, GAP = 8, LONGEST_NAME = 80, RATIO_WIDTH = 92, Q_WIDTH = 40 };
static const OwColour SIDE_COLOURS[] = {OW_VERMILION, OW_BLUE};
static const OwLettering GENE = {.italic = true, .align = 1, .room = LONGEST_NAME};

static OwLettering side_lettering(unsigned side)
{
    return (OwLettering){.colour = SIDE_COLOURS[side], .bold = true, .align = 1, .room = LONGEST_NAME};
}

/* Where the genes end, and each side's shares. */
static void find_edges(cairo_t *pen, const OwPlot *plot, double edges[3])
{
    edges[0] = 0;
    for (size_t row = 0; row < ow_table_rows(plot->table); row++)
        edges[0] = fmax(edges[0], ow_pen_measure(pen, ow_text_under(plot->table, row, "gene"), GENE));
    for (unsigned side = 0; side < 2; side++)
        edges[side + 1] = edges[side] + GAP +
                          fmax(ow_pen_measure(pen, ((char **)plot->data)[side], side_lettering(side)),
                               ow_pen_measure(pen, "100.0%", GENE));
}

static OwPoint forest_size(cairo_t *pen, const OwPlot *plot)
{
    double edges[3];
    find_edges(pen, plot, edges);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    OwPoint margins = ow_frame_margins(pen, &(OwAxis){.categories = none}, NULL);
    return (OwPoint){edges[2] + AXIS_WIDTH + RATIO_WIDTH + Q_WIDTH,
                     HEADING + (double)ROW * (double)ow_table_rows(plot->table) + margins.y};
}

static OwAxis axis_of_ratios(const OwPlot *plot)
{
    double low = 1;
    double high = 1;
    for (size_t row = 0; row < ow_table_rows(plot->table); row++) {
        const double ends[] = {ow_number_under(plot->table, row, "low"),
                               ow_number_under(plot->table, row, "high")};
        for (unsigned end = 0; end < 2; end++) {
            low = isnormal(ends[end]) ? fmin(low, ends[end]) : low;
            high = isnormal(ends[end]) ? fmax(high, ends[end]) : high;
        }
    }
    return (OwAxis){fmin(floor(log10(low)), -1), fmax(ceil(log10(high)), 1), 1, NULL, true};
}

/* 0 and infinity are at the ends of the axis. */
static OwPoint point_of(const OwFrame *frame, double ratio, size_t row)
{
    return ow_frame_point(frame, CLAMP(log10(ratio), frame->x->low, frame->x->high), (double)row);
}

static void draw_interval(cairo_t *pen, const OwPlot *plot, const OwFrame *frame, size_t row)
{
    double ratio = ow_number_under(plot->table, row, "odds_ratio");
    double low = ow_number_under(plot->table, row, "low");
    double high = ow_number_under(plot->table, row, "high");
    double q = ow_number_under(plot->table, row, "q");
    bool is_called = q < OW_CONTRAST_Q;
    OwColour colour = is_called ? SIDE_COLOURS[ratio < 1] : OW_GREY;
    ow_pen_line(pen, point_of(frame, low, row), point_of(frame, high, row), (OwStroke){colour, 0, 1.1});
    ow_pen_marker(pen, point_of(frame, ratio, row),
                  (OwMarker){OW_SQUARE, 2.6, is_called ? colour : OW_PAPER, colour});
    OwPoint end = point_of(frame, INFINITY, row);
    g_autofree char *interval = ow_ratio_text(ratio, low, high);
    g_autofree char *q_text = g_strdup_printf(q < 0.0001 ? "%.0e" : "%.2g", q);
    ow_pen_text(pen, (OwPoint){end.x + GAP, end.y}, interval, (OwLettering){.room = RATIO_WIDTH});
    ow_pen_text(pen, (OwPoint){end.x + RATIO_WIDTH + Q_WIDTH, end.y}, q_text, (OwLettering){.align = 1});
}

static void draw_forest(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    static const char *const SHARES[] = {"share_a", "share_b"};
    char **names = plot->data;
    double edges[3];
    find_edges(pen, plot, edges);
    size_t rows = ow_table_rows(plot->table);
    OwAxis ratios = axis_of_ratios(plot);
    g_auto(OwAxis) places = {(double)rows - 0.5, -0.5, 1, g_ptr_array_new(), false};
    g_autofree char *title = g_strdup_printf("Odds ratio, %s to %s", names[0], names[1]);
    OwBox inside = {box.x + edges[2], box.y + HEADING, box.width - edges[2] - RATIO_WIDTH - Q_WIDTH,
                    box.height - HEADING};
    OwFrame frame = ow_frame_draw(pen, inside, &ratios, title, &places, NULL);
    ow_pen_line(pen, ow_frame_point(&frame, 0, places.low), ow_frame_point(&frame, 0, places.high),
                ow_muted_stroke(0));
    OwPoint corner = {frame.box.x + frame.box.width, box.y + HEADING / 2.0};
    ow_pen_text(pen, (OwPoint){corner.x + GAP, corner.y}, "Ratio (95% CI)", (OwLettering){.bold = true});
    ow_pen_text(pen, (OwPoint){corner.x + RATIO_WIDTH + Q_WIDTH, corner.y}, "q",
                (OwLettering){.bold = true, .align = 1});
    for (unsigned side = 0; side < 2; side++)
        ow_pen_text(pen, (OwPoint){box.x + edges[side + 1], corner.y}, names[side], side_lettering(side));
    for (size_t row = 0; row < rows; row++) {
        double y = ow_frame_point(&frame, 0, (double)row).y;
        ow_pen_text(pen, (OwPoint){box.x + edges[0], y}, ow_text_under(plot->table, row, "gene"), GENE);
        for (unsigned side = 0; side < 2; side++) {
            g_autofree char *share =
                g_strdup_printf("%.1f%%", 100 * ow_number_under(plot->table, row, SHARES[side]));
            ow_pen_text(pen, (OwPoint){box.x + edges[side + 1], y}, share, (OwLettering){.align = 1});
        }
        if (!isnan(ow_number_under(plot->table, row, "odds_ratio")))
            draw_interval(pen, plot, &frame, row);
    }
}

const OwPainter ow_forest_painter = {forest_size, draw_forest};
