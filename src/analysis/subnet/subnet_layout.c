/* igraph finds the shape; the rest fits it to a square and makes room for labels. */
#include "analysis/subnet/subnet.h"

#include "base/order.h"

enum { PARTING_ROUNDS = 40 };
/* With fewer old nodes than this, holding them still would only give a tangle. */
static const double LEAST_SHARE_KEPT = 0.55;
/* The room of a node is this much wider than high. */
static const double LABEL_ASPECT = 2.2;
/* How far coordinates move towards even spacing, which opens up a dense core. */
static const double EVENNESS = 0.55;

/* Edges at crowded nodes are longer, and a hidden node holds separate parts together. */
static bool first_layout(const OwSubnet *subnet, OwPoint *points, GError **error)
{
    g_auto(OwGraph) graph = ow_subnet_graph(subnet, subnet->drawn_count);
    OwGraphEdge *edges = (OwGraphEdge *)(void *)graph.edges->data;
    g_autofree uint32_t *degrees = g_new0(uint32_t, graph.nodes);
    for (unsigned i = 0; i < graph.edges->len; i++) {
        degrees[edges[i].from]++;
        degrees[edges[i].to]++;
    }
    for (unsigned i = 0; i < graph.edges->len; i++)
        edges[i].weight = sqrt(MIN(degrees[edges[i].from], degrees[edges[i].to]) + 1);
    g_autofree uint32_t *parts = ow_graph_components(&graph, error);
    if (!parts)
        return false;
    g_autofree bool *held = g_new0(bool, graph.nodes);
    uint32_t hidden = graph.nodes++;
    for (uint32_t node = 0; node < hidden; node++) {
        if (!held[parts[node]])
            ow_graph_add_edge(&graph, hidden, node, parts[node] == 0 ? 1 : 3);
        held[parts[node]] = true;
    }
    return ow_graph_lay_out(&graph, points, error);
}

static void turn_lengthwise(OwPoint *points, uint32_t count)
{
    OwPoint mean = {0};
    for (uint32_t i = 0; i < count; i++)
        mean = (OwPoint){mean.x + points[i].x / count, mean.y + points[i].y / count};
    double stretch = 0;
    double shear = 0;
    for (uint32_t i = 0; i < count; i++) {
        OwPoint point = {points[i].x - mean.x, points[i].y - mean.y};
        stretch += point.x * point.x - point.y * point.y;
        shear += 2 * point.x * point.y;
    }
    double angle = atan2(shear, stretch) / 2;
    for (uint32_t i = 0; i < count; i++)
        points[i] = (OwPoint){points[i].x * cos(angle) + points[i].y * sin(angle),
                              points[i].y * cos(angle) - points[i].x * sin(angle)};
}

static void fill_axis(OwPoint *points, uint32_t count, bool across)
{
    g_autofree float *values = g_new0(float, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = (float)(across ? points[i].x : points[i].y);
    g_autofree uint32_t *order = ow_sequence(count);
    ow_order_best(values, order, count, count);
    double high = values[order[0]];
    double span = high - values[order[count - 1]];
    for (uint32_t place = 0; place < count; place++) {
        double even = count > 1 ? (double)place / (count - 1) : 0.5;
        double scaled = span > 0 ? (high - values[order[place]]) / span : even;
        *(across ? &points[order[place]].x : &points[order[place]].y) = scaled + EVENNESS * (even - scaled);
    }
}

static void nudge(OwPoint *point, double dx, double dy)
{
    *point = (OwPoint){CLAMP(point->x + dx, 0, 1), CLAMP(point->y + dy, 0, 1)};
}

/* True if the two were too close. */
static bool part_pair(OwPoint *points, const bool *pinned, uint32_t a, uint32_t b, double room)
{
    OwPoint gap = {(points[a].x - points[b].x) / LABEL_ASPECT, points[a].y - points[b].y};
    if (gap.x * gap.x + gap.y * gap.y >= room * room * 0.9)
        return false;
    /* The slant frees points that coincide or are stuck on one border. */
    gap = (OwPoint){gap.x + room * 0.02 * cos(a + b), gap.y + room * 0.02 * sin(a + b)};
    double push = (room / hypot(gap.x, gap.y) - 1) / 2;
    if (!pinned[a])
        nudge(&points[a], push * gap.x * LABEL_ASPECT, push * gap.y);
    if (!pinned[b])
        nudge(&points[b], -push * gap.x * LABEL_ASPECT, -push * gap.y);
    return true;
}

static void part_crowds(OwPoint *points, const bool *pinned, uint32_t count)
{
    double room = 0.8 / sqrt(LABEL_ASPECT * count);
    bool crowded = true;
    for (unsigned round = 0; crowded && round < PARTING_ROUNDS; round++) {
        crowded = false;
        for (uint32_t a = 0; a < count; a++)
            for (uint32_t b = 0; b < a; b++)
                crowded |= !(pinned[a] && pinned[b]) && part_pair(points, pinned, a, b, room);
    }
}

static uint32_t pin_old_nodes(const OwSubnet *subnet, const OwSubnet *previous, OwPoint *points, bool *pinned)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < subnet->node_count; i++) {
        uint32_t old = ow_subnet_find(previous, subnet->nodes[i].layer, subnet->nodes[i].node);
        pinned[i] = old != OW_NONE;
        count += pinned[i];
        points[i] = pinned[i] ? (OwPoint){previous->nodes[old].x, previous->nodes[old].y}
                              : (OwPoint){0.5 + 0.4 * cos(i), 0.5 + 0.4 * sin(i)};
    }
    return count;
}

static bool place_new_nodes(const OwSubnet *subnet, const bool *pinned, OwPoint *points, GError **error)
{
    g_auto(OwGraph) graph = ow_subnet_graph(subnet, subnet->drawn_count);
    return ow_graph_settle(&graph, pinned, points, error);
}

bool ow_subnet_lay_out(OwSubnet *subnet, const OwSubnet *previous, GError **error)
{
    uint32_t count = subnet->node_count;
    if (count == 0)
        return true;
    g_autofree OwPoint *points = g_new0(OwPoint, count + 1);
    g_autofree bool *pinned = g_new0(bool, count);
    bool comparable = previous && previous->data == subnet->data;
    uint32_t kept = comparable ? pin_old_nodes(subnet, previous, points, pinned) : 0;
    if (!comparable || kept < LEAST_SHARE_KEPT * MAX(count, previous->node_count)) {
        memset(pinned, 0, count * sizeof *pinned);
        if (!first_layout(subnet, points, error))
            return false;
        turn_lengthwise(points, count);
        fill_axis(points, count, true);
        fill_axis(points, count, false);
    } else if (kept < count && !place_new_nodes(subnet, pinned, points, error)) {
        return false;
    }
    part_crowds(points, pinned, count);
    for (uint32_t i = 0; i < count; i++) {
        subnet->nodes[i].x = points[i].x;
        subnet->nodes[i].y = points[i].y;
    }
    return true;
}
