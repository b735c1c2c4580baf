#include "present/subnetwork_panels.h"

#include <math.h>

#include "present/network.h"

/* Panels take whole columns of the page. */
enum { COLUMNS = 6, COLUMN_WIDTH = 81, PANEL_GAP = 6, HEADING = 27, PADDING = 5, LONGEST_LABEL = 80 };
enum { LEAST_HEIGHT = 62, AREA_PER_NODE = 1750, KEY_GAP = 4 };
static const double LEAST_RADIUS = 2.2, MOST_RADIUS = 9;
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

static unsigned columns_for(const OwSubnetworkPanel *panel)
{
    if (panel->subnet->node_count <= 8)
        return 2;
    return panel->subnet->node_count <= 30 ? 3 : COLUMNS;
}

/* The panels of a row share its width. Returns the size of them all. */
static OwPoint arrange(const Figure *figure, OwBox *boxes)
{
    unsigned count = figure->panels->len;
    OwPoint size = {COLUMN_WIDTH * COLUMNS - PANEL_GAP, 0};
    if (count == 1 && columns_for(panel_at(figure, 0)) < COLUMNS)
        size.x = COLUMN_WIDTH * 4;
    for (unsigned first = 0, end = 0; first < count; first = end) {
        unsigned used = 0;
        /* A row may be a column over, so that a large panel need not stand alone. */
        while (end < count && (used == 0 || used + columns_for(panel_at(figure, end)) <= COLUMNS + 1))
            used += columns_for(panel_at(figure, end++));
        double x = 0;
        double height = LEAST_HEIGHT;
        for (unsigned i = first; i < end; i++) {
            double width = (size.x + PANEL_GAP) * columns_for(panel_at(figure, i)) / used;
            boxes[i] = (OwBox){x, size.y, width - PANEL_GAP, 0};
            height = fmax(height, AREA_PER_NODE * (panel_at(figure, i)->subnet->node_count + 3.0) / width);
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
    bool has_signs = panel_at(figure, 0)->subnet->nodes[0].sign != 0;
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

static void draw_heading(cairo_t *pen, const OwSubnetworkPanel *panel, OwBox box)
{
    cairo_rectangle(pen, box.x, box.y, box.width, box.height);
    ow_pen_stroke(pen, (OwStroke){FRAME, panel->significant ? 0 : 1, 0.6});
    OwLettering lettering = {.size = 7.5, .bold = true, .room = box.width - 2 * PADDING};
    lettering.colour = panel->significant ? OW_INK : OW_GREY;
    ow_pen_text(pen, (OwPoint){box.x + PADDING, box.y + 9}, panel->title, lettering);
    ow_pen_text(pen, (OwPoint){box.x + PADDING, box.y + 19}, panel->detail,
                (OwLettering){.size = 6.5, .colour = OW_GREY, .room = lettering.room});
}

static void draw_panel(cairo_t *pen, const Figure *figure, const OwSubnetworkPanel *panel, OwBox box)
{
    const OwSubnet *subnet = panel->subnet;
    draw_heading(pen, panel, box);
    g_autofree OwNodeLook *looks = g_new0(OwNodeLook, subnet->node_count);
    for (uint32_t i = 0; i < subnet->node_count; i++) {
        OwColour fill = panel->significant ? OW_BLUE : CANDIDATE_FILL;
        if (subnet->nodes[i].sign)
            fill = ow_sign_key(subnet->nodes[i].sign).marker.fill;
        looks[i] = (OwNodeLook){{OW_CIRCLE, radius_of(figure, panel->sizes[i]), fill, OW_INK},
                                {.size = 6.5, .halo = true, .room = LONGEST_LABEL}};
    }
    g_autofree OwStroke *strokes = g_new0(OwStroke, subnet->edge_count + 1);
    for (uint32_t i = 0; i < subnet->drawn_count; i++)
        strokes[i] = (OwStroke){0x999999, 0, 0.7};
    ow_draw_network(pen, subnet, looks, strokes,
                    (OwBox){box.x + 2, box.y + HEADING - 2, box.width - 4, box.height - HEADING});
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
    ow_subnet_unref(panel->subnet);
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
    for (uint32_t i = 0; i < panel.subnet->node_count; i++)
        figure->largest = fmax(figure->largest, panel.sizes[i]);
}
