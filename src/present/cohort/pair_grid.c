/* A triangle of all pairs of some genes, coloured by how surely they exclude each other or go together. */
#include "analysis/cohort/exclusivity.h"
#include "present/pen.h"

enum { LARGEST_CELL = 18, USUAL_SIDE = 330, SMALLEST_CELL = 7, GAP = 4, LONGEST_NAME = 70 };
enum { KEY_WIDTH = 120, KEY_HEIGHT = 78, BAR_HEIGHT = 7, BAR_STEPS = 48 };
/* The -log10 p at which a colour is at its fullest. */
enum { FULLEST = 6 };
enum { ONE_EVENT = 0x8c8c8c };

typedef struct {
    double cell, side;
    double label_room;
    OwLettering lettering;
} Layout;

static Layout layout_of(cairo_t *pen, const GPtrArray *names)
{
    unsigned rows = names->len - 1;
    Layout layout = {.cell = CLAMP((double)USUAL_SIDE / rows, SMALLEST_CELL, LARGEST_CELL)};
    layout.side = layout.cell * rows;
    layout.lettering =
        (OwLettering){.size = MIN(OW_TEXT_SIZE, layout.cell - 1), .align = 1, .room = LONGEST_NAME};
    for (unsigned i = 0; i < names->len; i++)
        layout.label_room = fmax(layout.label_room, ow_pen_measure(pen, names->pdata[i], layout.lettering));
    layout.label_room += GAP;
    return layout;
}

static OwPoint grid_size(cairo_t *pen, const OwPlot *plot)
{
    Layout layout = layout_of(pen, plot->data);
    double width = MAX(layout.side, KEY_WIDTH + KEY_HEIGHT + 2 * layout.cell);
    return (OwPoint){layout.label_room + width, MAX(layout.side + layout.label_room, KEY_HEIGHT)};
}

/* From -1, surely exclusive, to 1. */
static OwColour colour_of(double lean)
{
    return ow_blend(0xf4f4f4, lean < 0 ? OW_BLUE : OW_VERMILION, fabs(lean));
}

/* The sign tells the two relations apart in grey print too. */
static void draw_call(cairo_t *pen, OwPoint at, double radius, bool together)
{
    ow_pen_marker(pen, at, (OwMarker){OW_CIRCLE, radius, OW_PAPER, OW_INK});
    OwStroke stroke = {OW_INK, 0, 0.8};
    double arm = 0.6 * radius;
    ow_pen_line(pen, (OwPoint){at.x - arm, at.y}, (OwPoint){at.x + arm, at.y}, stroke);
    if (together)
        ow_pen_line(pen, (OwPoint){at.x, at.y - arm}, (OwPoint){at.x, at.y + arm}, stroke);
}

static void draw_pair(cairo_t *pen, OwBox cell, const OwTable *table, size_t row)
{
    double p = ow_number_under(table, row, "p");
    if (isnan(p))
        return;
    bool together = ow_number_under(table, row, "both") > ow_number_under(table, row, "expected");
    double strength = fmin(1, -log10(p) / FULLEST);
    ow_pen_fill(pen, ow_box_grown(cell, -0.4), colour_of(together ? strength : -strength));
    OwPoint middle = {cell.x + cell.width / 2, cell.y + cell.height / 2};
    if (ow_number_under(table, row, "q") < OW_PAIR_Q)
        draw_call(pen, middle, MIN(3.6, 0.3 * cell.width), together);
}

static void draw_key(cairo_t *pen, OwPoint corner, bool has_one_event)
{
    OwLettering small = {.size = OW_SMALL_TEXT, .align = 0.5};
    ow_pen_text(pen, (OwPoint){corner.x, corner.y + 4}, "exclusive", (OwLettering){.size = OW_SMALL_TEXT});
    ow_pen_text(pen, (OwPoint){corner.x + KEY_WIDTH, corner.y + 4}, "co-occurring",
                (OwLettering){.size = OW_SMALL_TEXT, .align = 1});
    double y = corner.y + 10;
    /* Each step covers the rest of the bar, or viewers would show seams. */
    for (unsigned step = 0; step < BAR_STEPS; step++) {
        double start = (double)KEY_WIDTH * step / BAR_STEPS;
        ow_pen_fill(pen, (OwBox){corner.x + start, y, KEY_WIDTH - start, BAR_HEIGHT},
                    colour_of(2 * (step + 0.5) / BAR_STEPS - 1));
    }
    y += BAR_HEIGHT;
    for (int tick = -FULLEST; tick <= FULLEST; tick += 2) {
        double x = corner.x + KEY_WIDTH * (tick + FULLEST) / (2.0 * FULLEST);
        g_autofree char *label = g_strdup_printf("%s%d", abs(tick) == FULLEST ? "≥" : "", abs(tick));
        ow_pen_line(pen, (OwPoint){x, y}, (OwPoint){x, y + 2}, (OwStroke){OW_INK, 0, 0.5});
        ow_pen_text(pen, (OwPoint){x, y + 7}, label, small);
    }
    ow_pen_text(pen, (OwPoint){corner.x + KEY_WIDTH / 2.0, y + 17}, "−log10 p", small);
    for (unsigned together = 0; together < 2; together++) {
        OwPoint at = {corner.x + 20, y + 32 + together * 11};
        g_autofree char *label =
            g_strdup_printf("%s, q < %g", together ? "co-occurring" : "exclusive", OW_PAIR_Q);
        draw_call(pen, at, 3.6, together);
        ow_pen_text(pen, (OwPoint){at.x + 8, at.y}, label, (OwLettering){.size = OW_SMALL_TEXT});
    }
    if (has_one_event) {
        ow_pen_fill(pen, (OwBox){corner.x + 16.5, y + 50.5, 7, 7}, ONE_EVENT);
        ow_pen_text(pen, (OwPoint){corner.x + 28, y + 54}, "one event alters both",
                    (OwLettering){.size = OW_SMALL_TEXT});
    }
}

static void draw_grid(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    GPtrArray *names = plot->data;
    Layout layout = layout_of(pen, names);
    double left = box.x + layout.label_room;
    bool has_one_event = false;
    for (size_t row = 0; row < ow_table_rows(plot->table); row++) {
        unsigned first = 0;
        unsigned second = 0;
        g_ptr_array_find_with_equal_func(names, ow_text_under(plot->table, row, "gene1"), g_str_equal,
                                         &first);
        g_ptr_array_find_with_equal_func(names, ow_text_under(plot->table, row, "gene2"), g_str_equal,
                                         &second);
        OwBox cell = {left + first * layout.cell, box.y + (second - 1) * layout.cell, layout.cell,
                      layout.cell};
        if (g_str_equal(ow_text_under(plot->table, row, "relation"), "one event")) {
            has_one_event = true;
            ow_pen_fill(pen, ow_box_grown(cell, -0.4), ONE_EVENT);
        }
        draw_pair(pen, cell, plot->table, row);
    }
    OwLettering upright = layout.lettering;
    upright.upright = true;
    for (unsigned i = 0; i + 1 < names->len; i++) {
        double along = (i + 0.5) * layout.cell;
        ow_pen_text(pen, (OwPoint){left - GAP, box.y + along}, names->pdata[i + 1], layout.lettering);
        ow_pen_text(pen, (OwPoint){left + along, box.y + layout.side + GAP}, names->pdata[i], upright);
    }
    /* The key stands in the corner that the triangle leaves empty. */
    draw_key(pen, (OwPoint){box.x + box.width - KEY_WIDTH - GAP, box.y}, has_one_event);
}

const OwPainter ow_pair_grid_painter = {grid_size, draw_grid};
