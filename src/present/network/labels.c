#include "present/network/labels.h"

enum { DIRECTIONS = 12, RINGS = 4, RING_GAP = 7 };
static const double CLEARANCE = 1.2;

static bool overlap(OwBox a, OwBox b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static OwBox node_box(const OwLabelled *node)
{
    return ow_box_grown((OwBox){node->at.x, node->at.y, 0, 0}, node->radius);
}

static bool crosses(OwBox box, OwPoint a, OwPoint b)
{
    if (!overlap(box, (OwBox){MIN(a.x, b.x), MIN(a.y, b.y), fabs(a.x - b.x), fabs(a.y - b.y)}))
        return false;
    OwPoint normal = {a.y - b.y, b.x - a.x};
    double offset = normal.x * (box.x + box.width / 2 - a.x) + normal.y * (box.y + box.height / 2 - a.y);
    return fabs(offset) <= (fabs(normal.x) * box.width + fabs(normal.y) * box.height) / 2;
}

static OwBox box_towards(const OwLabelled *node, double angle, unsigned ring)
{
    double reach = node->radius + 1.5 + ring * RING_GAP;
    OwPoint lean = {CLAMP(1.6 * cos(angle), -1, 1), CLAMP(1.6 * sin(angle), -1, 1)};
    return (OwBox){node->at.x + reach * cos(angle) + (lean.x - 1) * node->size.x / 2,
                   node->at.y + reach * sin(angle) + (lean.y - 1) * node->size.y / 2, node->size.x,
                   node->size.y};
}

/* INFINITY where the label cannot go. Lying close to another node is a fault too, as it might name that. */
static double fault_of(OwBox box, const OwLabelled *nodes, uint32_t own, const OwGraph *graph, OwBox page)
{
    if (box.x < page.x || box.y < page.y || box.x + box.width > page.x + page.width ||
        box.y + box.height > page.y + page.height)
        return INFINITY;
    double fault = 0;
    OwBox padded = ow_box_grown(box, CLEARANCE);
    for (uint32_t i = 0; i < graph->nodes; i++) {
        if (i == own)
            continue;
        if (overlap(padded, node_box(&nodes[i])) || (nodes[i].placed && overlap(padded, nodes[i].box)))
            return INFINITY;
        fault += 2 * overlap(ow_box_grown(box, RING_GAP), node_box(&nodes[i]));
    }
    for (unsigned i = 0; i < graph->edges->len; i++) {
        const OwGraphEdge *edge = &g_array_index(graph->edges, OwGraphEdge, i);
        fault += crosses(box, nodes[edge->from].at, nodes[edge->to].at);
    }
    return fault;
}

void ow_place_labels(OwLabelled *nodes, const OwGraph *graph, OwBox page)
{
    for (uint32_t i = 0; i < graph->nodes; i++) {
        double least = INFINITY;
        for (unsigned ring = 0; ring < RINGS && isinf(least) && nodes[i].size.x > 0; ring++)
            for (unsigned direction = 0; direction < DIRECTIONS; direction++) {
                OwBox box = box_towards(&nodes[i], 2 * G_PI * direction / DIRECTIONS, ring);
                double fault = fault_of(box, nodes, i, graph, page) + (direction % 3 ? 0.3 : 0);
                if (fault < least) {
                    least = fault;
                    nodes[i].box = box;
                    nodes[i].far = ring > 0;
                }
            }
        nodes[i].placed = isfinite(least);
    }
}

void ow_draw_label(cairo_t *pen, const OwLabelled *node, const char *text, OwLettering lettering)
{
    OwBox box = node->box;
    if (!node->placed)
        return;
    OwPoint end = {CLAMP(node->at.x, box.x, box.x + box.width), CLAMP(node->at.y, box.y, box.y + box.height)};
    double rim = node->radius / hypot(end.x - node->at.x, end.y - node->at.y);
    OwPoint start = {node->at.x + rim * (end.x - node->at.x), node->at.y + rim * (end.y - node->at.y)};
    if (node->far)
        ow_pen_line(pen, start, end, (OwStroke){OW_INK, 0, 0.3});
    /* The side that faces the node stays put in a narrower font. */
    lettering.align = round(2 * (end.x - box.x) / box.width) / 2;
    ow_pen_text(pen, (OwPoint){box.x + lettering.align * box.width, box.y + box.height / 2}, text, lettering);
}
