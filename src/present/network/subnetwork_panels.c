#include "present/network/subnetwork_panels.h"

#include <math.h>
#include <string.h>

#include "present/network/network.h"

enum { PAGE_WIDTH = 480, LEAST_WIDTH = 150, LONE_WIDTH = 300, PANEL_GAP = 6, PADDING = 5, KEY_GAP = 6 };
enum { HEADING = 30, LEADING = 9, LONGEST_LABEL = 80, AREA_PER_NODE = 1700, SPARE_NODES = 4 };
static const double WIDTH_BY_HEIGHT = 1.35, LEAST_RADIUS = 2.2, MOST_RADIUS = 7.5;
static const OwColour FRAME = 0xd0d0d0, CANDIDATE_FILL = 0xd9d9d9;

typedef struct {
    GArray *panels;
    const char *size_title;
    double largest;
} Figure;

static const OwSubnetworkPanel *panel_at(const Figure *figure, unsigned index)
{
    return &g_array_index(figure->panels, OwSubnetworkPanel, index);
}

static double area_for(const OwSubnetworkPanel *panel)
{
    return AREA_PER_NODE * ((double)panel->excerpt->node_count + SPARE_NODES);
}

static double width_for(const OwSubnetworkPanel *panel)
{
    return fmax(LEAST_WIDTH, sqrt(WIDTH_BY_HEIGHT * area_for(panel)));
}

/* The panels of a row share its width, and may be squeezed a little. Returns the size of them all. */
static OwPoint arrange(const Figure *figure, OwBox *boxes)
{
    unsigned count = figure->panels->len;
    OwPoint size = {PAGE_WIDTH, 0};
    if (count == 1)
        size.x = CLAMP(1.3 * width_for(panel_at(figure, 0)), LONE_WIDTH, PAGE_WIDTH);
    for (unsigned first = 0, end = 0; first < count; first = end) {
        double used = width_for(panel_at(figure, end++));
        while (end < count && used + width_for(panel_at(figure, end)) <= 1.15 * PAGE_WIDTH)
            used += width_for(panel_at(figure, end++));
        double stretch = (size.x + PANEL_GAP) / used;
        if (count > 1 && end == first + 1)
            stretch = fmin(stretch, 1.6);
        double x = 0;
        double height = 0;
        for (unsigned i = first; i < end; i++) {
            double width = stretch * width_for(panel_at(figure, i));
            boxes[i] = (OwBox){x, size.y, width - PANEL_GAP, 0};
            height =
                fmax(height, area_for(panel_at(figure, i)) / fmin(width, width_for(panel_at(figure, i))));
            x += width;
        }
        for (unsigned i = first; i < end; i++)
            boxes[i].height = HEADING + height;
        size.y += HEADING + height + PANEL_GAP;
    }
    return size;
}

static double radius_of(const Figure *figure, double size)
{
    return fmax(LEAST_RADIUS, MOST_RADIUS * sqrt(fmax(size, 0) / figure->largest));
}

static void add_key(GArray *keys, OwKey key)
{
    g_array_append_val(keys, key);
}

/* `texts` holds the labels. */
static GArray *keys_of(const Figure *figure, GStringChunk *texts)
{
    bool has_signs = panel_at(figure, 0)->excerpt->nodes[0].sign != 0;
    GArray *keys = g_array_new(false, false, sizeof(OwKey));
    if (has_signs) {
        add_key(keys, ow_sign_key(1));
        add_key(keys, ow_sign_key(-1));
    }
    add_key(keys, (OwKey){.label = figure->size_title});
    double shown = 0;
    for (unsigned step = 3; step > 0; step--) {
        double size = fmax(1, floor(figure->largest / (step * step)));
        g_autofree char *label = g_strdup_printf("%.0f", size);
        if (size > shown)
            add_key(keys, (OwKey){.label = g_string_chunk_insert(texts, label),
                                  .marker = {OW_CIRCLE, radius_of(figure, size), OW_PAPER, OW_INK}});
        shown = size;
    }
    return keys;
}

static OwPoint figure_size(cairo_t *pen G_GNUC_UNUSED, const OwPlot *plot)
{
    const Figure *figure = plot->data;
    g_autofree OwBox *boxes = g_new0(OwBox, figure->panels->len);
    OwPoint size = arrange(figure, boxes);
    return (OwPoint){size.x, size.y + KEY_GAP + OW_LINE_HEIGHT};
}

/* The length of what fits on one line, up to a space. */
static size_t first_line(cairo_t *pen, const char *text, OwLettering lettering, double room)
{
    g_autofree char *line = g_strdup(text);
    for (char *space = NULL; ow_pen_measure(pen, line, lettering) > room && (space = strrchr(line, ' '));)
        *space = '\0';
    return strlen(line);
}

/* Returns its height, with the title on one line or two. */
static double draw_heading(cairo_t *pen, const OwSubnetworkPanel *panel, OwBox box)
{
    cairo_rectangle(pen, box.x, box.y, box.width, box.height);
    ow_pen_stroke(pen, (OwStroke){FRAME, panel->significant ? 0 : 1, 0.6});
    double room = box.width - 2 * PADDING;
    OwLettering lettering = {.size = 7.5, .colour = panel->significant ? OW_INK : OW_GREY, .bold = true};
    g_autofree char *line = g_strndup(panel->title, first_line(pen, panel->title, lettering, room));
    const char *rest = panel->title + strlen(line);
    lettering.room = room;
    OwPoint at = {box.x + PADDING, box.y + LEADING};
    ow_pen_text(pen, at, line, lettering);
    if (*rest) {
        at.y += LEADING;
        ow_pen_text(pen, at, rest + 1, lettering);
    }
    at.y += LEADING;
    ow_pen_text(pen, at, panel->detail, (OwLettering){.size = 6.5, .colour = OW_GREY, .room = room});
    return at.y + PADDING - box.y;
}

static void draw_panel(cairo_t *pen, const Figure *figure, const OwSubnetworkPanel *panel, OwBox box)
{
    const OwExcerpt *excerpt = panel->excerpt;
    double heading = draw_heading(pen, panel, box);
    g_autofree OwNodeLook *looks = g_new0(OwNodeLook, excerpt->node_count);
    for (uint32_t i = 0; i < excerpt->node_count; i++) {
        OwColour fill = panel->significant ? OW_BLUE : CANDIDATE_FILL;
        if (excerpt->nodes[i].sign)
            fill = ow_sign_key(excerpt->nodes[i].sign).marker.fill;
        looks[i] = (OwNodeLook){{OW_CIRCLE, radius_of(figure, panel->sizes[i]), fill, OW_INK},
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
    const Figure *figure = plot->data;
    g_autofree OwBox *boxes = g_new0(OwBox, figure->panels->len);
    OwPoint size = arrange(figure, boxes);
    for (unsigned i = 0; i < figure->panels->len; i++)
        draw_panel(pen, figure, panel_at(figure, i),
                   (OwBox){box.x + boxes[i].x, box.y + boxes[i].y, boxes[i].width, boxes[i].height});
    g_autoptr(GStringChunk) texts = g_string_chunk_new(OW_CELL_SIZE);
    g_autoptr(GArray) keys = keys_of(figure, texts);
    ow_draw_key_lines(pen, keys, (OwBox){box.x, box.y + size.y + KEY_GAP, box.width, OW_LINE_HEIGHT});
}

static void clear_panel(void *data)
{
    OwSubnetworkPanel *panel = data;
    ow_excerpt_unref(panel->excerpt);
    g_free(panel->sizes);
    g_free(panel->title);
    g_free(panel->detail);
}

static void free_figure(void *data)
{
    Figure *figure = data;
    g_array_unref(figure->panels);
    g_free(figure);
}

void ow_subnetwork_panels_start(OwPlot *plot, const char *size_title)
{
    static const OwPainter painter = {figure_size, draw_figure};
    Figure *figure = g_new(Figure, 1);
    *figure = (Figure){g_array_new(false, false, sizeof(OwSubnetworkPanel)), size_title, 1};
    g_array_set_clear_func(figure->panels, clear_panel);
    plot->painter = &painter;
    plot->data = figure;
    plot->free_data = free_figure;
}

void ow_subnetwork_panels_add(OwPlot *plot, OwSubnetworkPanel panel)
{
    Figure *figure = plot->data;
    g_array_append_val(figure->panels, panel);
    for (uint32_t i = 0; i < panel.excerpt->node_count; i++)
        figure->largest = fmax(figure->largest, panel.sizes[i]);
}
