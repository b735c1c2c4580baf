#include "present/network/network.h"

#include "present/network/labels.h"

enum { INSET_X = 26, INSET_Y = 16 };
static const double CORNERS = 1.25; /* how far they reach, in radii */

static OwLabelled *place_nodes(cairo_t *pen, const OwExcerpt *excerpt, const OwNodeLook *looks,
                               const OwStroke *strokes, OwBox box)
{
    OwLabelled *places = g_new0(OwLabelled, excerpt->node_count + 1);
    for (uint32_t i = 0; i < excerpt->node_count; i++) {
        const OwExcerptNode *node = &excerpt->nodes[i];
        const OwNodeLook *look = &looks[i];
        places[i] =
            (OwLabelled){.at = {box.x + INSET_X + node->x * (box.width - 2 * INSET_X),
                                box.y + INSET_Y + node->y * (box.height - 2 * INSET_Y)},
                         .radius = look->marker.radius * (look->marker.shape == OW_CIRCLE ? 1 : CORNERS),
                         .size = {ow_pen_measure(pen, node->label, look->lettering), look->lettering.size}};
    }
    g_auto(OwGraph) graph = ow_graph_empty(excerpt->node_count, false);
    for (uint32_t i = 0; i < excerpt->edge_count; i++)
        if (strokes[i].width > 0)
            ow_graph_add_edge(&graph, excerpt->edges[i].from, excerpt->edges[i].to, 1);
    ow_place_labels(places, &graph, box);
    return places;
}

static void draw_edge(cairo_t *pen, const OwExcerptEdge *edge, const OwLabelled *places, OwStroke stroke)
{
    OwPoint from = places[edge->from].at;
    OwPoint to = places[edge->to].at;

    ow_pen_line(pen, from, to, stroke);
    if (!edge->directed)
        return;
    cairo_save(pen);
    cairo_translate(pen, to.x, to.y);
    cairo_rotate(pen, atan2(from.y - to.y, from.x - to.x));
    double tip = places[edge->to].radius + 0.5;
    cairo_move_to(pen, tip, 0);
    cairo_line_to(pen, tip + 6, 2.2);
    cairo_line_to(pen, tip + 6, -2.2);
    cairo_fill(pen);
    cairo_restore(pen);
}

void ow_draw_network(cairo_t *pen, const OwExcerpt *excerpt, const OwNodeLook *looks, const OwStroke *strokes,
                     OwBox box)
{
    g_autofree OwLabelled *places = place_nodes(pen, excerpt, looks, strokes, box);
    for (uint32_t i = excerpt->edge_count; i-- > 0;)
        if (strokes[i].width > 0)
            draw_edge(pen, &excerpt->edges[i], places, strokes[i]);
    unsigned unnamed = 0;
    for (uint32_t i = 0; i < excerpt->node_count; i++) {
        ow_pen_marker(pen, places[i].at, looks[i].marker);
        unnamed += !places[i].placed;
    }
    for (uint32_t i = 0; i < excerpt->node_count; i++)
        ow_draw_label(pen, &places[i], excerpt->nodes[i].label, looks[i].lettering);
    g_autofree char *note = g_strdup_printf("%u not labelled", unnamed);
    if (unnamed)
        ow_pen_text(pen, (OwPoint){box.x + box.width, box.y + box.height}, note,
                    (OwLettering){.size = OW_SMALL_TEXT, .colour = OW_GREY, .align = 1});
}
