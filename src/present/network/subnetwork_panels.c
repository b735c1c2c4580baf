/* Altered subnetworks, a panel each. */
#include "present/network/network.h"

enum { PAGE_WIDTH = 480, LEAST_WIDTH = 150, LONE_WIDTH = 300, PANEL_GAP = 6, PADDING = 5, KEY_GAP = 6 };
enum { HEADING = 30, LONGEST_LABEL = 80, AREA_PER_NODE = 1700, SPARE_NODES = 4 };
static const double WIDTH_BY_HEIGHT = 1.35, LEAST_RADIUS = 2.2, MOST_RADIUS = 7.5;
static const OwColour FRAME = 0xd0d0d0, CANDIDATE_FILL = 0xd9d9d9;

static double area_for(const OwSubnetworkPanel *panel)
{
    return AREA_PER_NODE * ((double)panel->excerpt->node_count + SPARE_NODES);
}

static double width_for(const OwSubnetworkPanel *panel)
{
    return fmax(LEAST_WIDTH, sqrt(WIDTH_BY_HEIGHT * area_for(panel)));
}

/* The panels of a row share its width, and may be squeezed a little. Returns the size of them all. */
static OwPoint arrange(const GArray *figure, OwBox *boxes)
{
    const OwSubnetworkPanel *panels = (const OwSubnetworkPanel *)figure->data;
    unsigned count = figure->len;
    OwPoint size = {PAGE_WIDTH, 0};
    if (count == 1)
        size.x = CLAMP(1.3 * width_for(&panels[0]), LONE_WIDTH, PAGE_WIDTH);
    for (unsigned first = 0, end = 0; first < count; first = end) {
        double used = width_for(&panels[end++]);
        while (end < count && used + width_for(&panels[end]) <= 1.15 * PAGE_WIDTH)
            used += width_for(&panels[end++]);
        double stretch = (size.x + PANEL_GAP) / used;
        if (count > 1 && end == first + 1)
            stretch = fmin(stretch, 1.6);
        double x = 0;
        double height = 0;
        for (unsigned i = first; i < end; i++) {
            double width = stretch * width_for(&panels[i]);
            boxes[i] = (OwBox){x, size.y, width - PANEL_GAP, 0};
            height = fmax(height, area_for(&panels[i]) / fmin(width, width_for(&panels[i])));
            x += width;
        }
        for (unsigned i = first; i < end; i++)
            boxes[i].height = HEADING + height;
        size.y += HEADING + height + PANEL_GAP;
    }
    return size;
}

static double largest_size(const GArray *panels)
{
    double largest = 1;
    for (unsigned index = 0; index < panels->len; index++) {
        const OwSubnetworkPanel *panel = &g_array_index(panels, OwSubnetworkPanel, index);
        for (uint32_t i = 0; i < panel->excerpt->node_count; i++)
            largest = fmax(largest, panel->excerpt->nodes[i].score);
    }
    return largest;
}

static OwMarker marker_of(double size, double largest, OwColour fill)
{
    return (OwMarker){OW_CIRCLE, fmax(LEAST_RADIUS, MOST_RADIUS * sqrt(fmax(size, 0) / largest)), fill,
                      OW_INK};
}

static GArray *keys_of(const OwPlot *plot, double largest)
{
    GArray *keys = ow_keys_new();
    if (g_array_index((GArray *)plot->data, OwSubnetworkPanel, 0).excerpt->nodes[0].sign) {
        ow_keys_add(keys, (OwKey){.label = "up", .marker = {OW_CIRCLE, 3.5, OW_UP_FILL, OW_INK}});
        ow_keys_add(keys, (OwKey){.label = "down", .marker = {OW_CIRCLE, 3.5, OW_DOWN_FILL, OW_INK}});
    }
    ow_keys_add(keys, (OwKey){.label = plot->value_title});
    double shown = 0;
    for (unsigned step = 3; step > 0; step--) {
        double size = fmax(1, floor(largest / (step * step)));
        g_autofree char *label = g_strdup_printf("%.0f", size);
        if (size > shown)
            ow_keys_add(
                keys, (OwKey){.label = g_intern_string(label), .marker = marker_of(size, largest, OW_PAPER)});
        shown = size;
    }
    return keys;
}

static OwPoint figure_size(cairo_t *pen G_GNUC_UNUSED, const OwPlot *plot)
{
    const GArray *panels = plot->data;
    g_autofree OwBox *boxes = g_new0(OwBox, panels->len);
    OwPoint size = arrange(panels, boxes);
    return (OwPoint){size.x, size.y + KEY_GAP + OW_LINE_HEIGHT};
}

/* Returns its height. */
static double draw_heading(cairo_t *pen, const OwSubnetworkPanel *panel, OwBox box)
{
    cairo_rectangle(pen, box.x, box.y, box.width, box.height);
    ow_pen_stroke(pen, (OwStroke){FRAME, panel->significant ? 0 : 1, 0.6});
    OwBox inside = ow_box_grown(box, -PADDING);
    OwLettering title = {
        .size = 7.5, .colour = panel->significant ? OW_INK : OW_GREY, .bold = true, .room = inside.width};
    OwLettering detail = {.size = 6.5, .colour = OW_GREY, .room = inside.width};
    double y = ow_pen_paragraph(pen, (OwPoint){inside.x, inside.y - 1}, panel->title, title, 2);
    return ow_pen_paragraph(pen, (OwPoint){inside.x, y}, panel->detail, detail, 1) - box.y;
}

static void draw_panel(cairo_t *pen, const OwSubnetworkPanel *panel, double largest, OwBox box)
{
    const OwExcerpt *excerpt = panel->excerpt;
    double heading = draw_heading(pen, panel, box);
    g_autofree OwNodeLook *looks = g_new0(OwNodeLook, excerpt->node_count);
    for (uint32_t i = 0; i < excerpt->node_count; i++) {
        OwColour fill = panel->significant ? OW_BLUE : CANDIDATE_FILL;
        if (excerpt->nodes[i].sign)
            fill = excerpt->nodes[i].sign > 0 ? OW_UP_FILL : OW_DOWN_FILL;
        looks[i] = (OwNodeLook){marker_of(excerpt->nodes[i].score, largest, fill),
                                {.size = 6.5, .halo = true, .room = LONGEST_LABEL}};
    }
    g_autofree OwStroke *strokes = g_new0(OwStroke, excerpt->edge_count + 1);
    for (uint32_t i = 0; i < excerpt->drawn_count; i++)
        strokes[i] = (OwStroke){0x999999, 0, 0.7};
    /* A small subnetwork beside a large one is not stretched to fill its panel. */
    double width = fmin(box.width - PADDING, 1.3 * width_for(panel));
    double height = fmin(box.height - heading, 1.6 * area_for(panel) / width);
    ow_draw_network(
        pen, excerpt, looks, strokes,
        (OwBox){box.x + (box.width - width) / 2, box.y + (box.height + heading - height) / 2, width, height});
}

static void draw_figure(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    const GArray *panels = plot->data;
    g_autofree OwBox *boxes = g_new0(OwBox, panels->len);
    OwPoint size = arrange(panels, boxes);
    double largest = largest_size(panels);
    for (unsigned i = 0; i < panels->len; i++)
        draw_panel(pen, &g_array_index(panels, OwSubnetworkPanel, i), largest,
                   (OwBox){box.x + boxes[i].x, box.y + boxes[i].y, boxes[i].width, boxes[i].height});
    g_autoptr(GArray) keys = keys_of(plot, largest);
    ow_pen_key_lines(pen, (OwBox){box.x, box.y + size.y + KEY_GAP, box.width, 0}, keys, true);
}

const OwPainter ow_subnetwork_panels_painter = {figure_size, draw_figure};
