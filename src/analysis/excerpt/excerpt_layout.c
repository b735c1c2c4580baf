/* Fits a subnetwork's frame to a square, makes room for labels, and adds the edges that there is room for. */
#include <math.h>

#include "analysis/excerpt/excerpt.h"
#include "graph/communities.h"
#include "graph/layout.h"

enum { PARTING_ROUNDS = 40, GRID = 24, MOST_NODES_TO_TIDY = 200 };
/* With fewer old nodes than this, holding them still would only give a tangle. */
static const double LEAST_SHARE_KEPT = 0.75;
/* The room of a node is this much wider than high. */
static const double LABEL_ASPECT = 2;
/* An edge between modules is this much longer, and separate parts lie this far apart. */
static const double BETWEEN_MODULES = 1.35, BETWEEN_PARTS = 2.4;
/* A layout is stretched to fill the square, but its height by at most this much more than its width. */
static const double MOST_STRETCH = 3;
/* Past this a drawing turns into a hairball. */
static const double DRAWN_EDGES_PER_NODE = 1.4;

/* The distance that nodes keep from each other, from top to bottom. */
static double room_for(uint32_t count)
{
    return 0.62 / sqrt(LABEL_ASPECT * count);
}

/* An edge grows with the crowd around its ends. */
static void first_layout(const OwExcerpt *excerpt, OwPoint *points)
{
    g_auto(OwGraph) graph = ow_excerpt_graph(excerpt, excerpt->frame_count);
    OwGraphEdge *edges = ow_graph_edges(&graph);
    g_autofree uint32_t *degrees = g_new0(uint32_t, graph.nodes);
    for (unsigned i = 0; i < graph.edges->len; i++) {
        degrees[edges[i].from]++;
        degrees[edges[i].to]++;
        edges[i].weight = 1;
    }
    g_autofree uint32_t *modules = ow_graph_communities(&graph, NULL);
    for (unsigned i = 0; i < graph.edges->len; i++) {
        edges[i].weight = (sqrt(degrees[edges[i].from]) + sqrt(degrees[edges[i].to]) + 1) / 2;
        if (excerpt->kind == OW_EXCERPT_OF_RANKING && modules[edges[i].from] != modules[edges[i].to])
            edges[i].weight *= BETWEEN_MODULES;
    }
    ow_graph_lay_out(&graph, BETWEEN_PARTS, points);
}

static void fit_to_square(OwPoint *points, uint32_t count)
{
    OwPoint low = points[0];
    OwPoint high = points[0];
    for (uint32_t i = 1; i < count; i++) {
        low = (OwPoint){fmin(low.x, points[i].x), fmin(low.y, points[i].y)};
        high = (OwPoint){fmax(high.x, points[i].x), fmax(high.y, points[i].y)};
    }
    double width = fmax(high.x - low.x, 1);
    double height = fmax(high.y - low.y, width / MOST_STRETCH);
    for (uint32_t i = 0; i < count; i++) {
        double x = 0.5 + (points[i].x - (low.x + high.x) / 2) / width;
        double y = 0.5 + (points[i].y - (low.y + high.y) / 2) / height;
        points[i] = (OwPoint){CLAMP(x, 0, 1), CLAMP(y, 0, 1)};
    }
}

static void nudge(OwPoint *point, double dx, double dy)
{
    *point = (OwPoint){CLAMP(point->x + dx, 0, 1), CLAMP(point->y + dy, 0, 1)};
}

/* True if the two were too close. */
static bool part_pair(OwPoint *points, uint32_t a, uint32_t b, double room)
{
    OwPoint gap = {(points[a].x - points[b].x) / LABEL_ASPECT, points[a].y - points[b].y};
    if (gap.x * gap.x + gap.y * gap.y >= room * room * 0.9)
        return false;
    /* The slant frees points that coincide or are stuck on one border. */
    gap = (OwPoint){gap.x + room * 0.02 * cos(a + b), gap.y + room * 0.02 * sin(a + b)};
    double push = (room / hypot(gap.x, gap.y) - 1) / 2;
    nudge(&points[a], push * gap.x * LABEL_ASPECT, push * gap.y);
    nudge(&points[b], -push * gap.x * LABEL_ASPECT, -push * gap.y);
    return true;
}

static OwPoint offset_from_line(const OwPoint *points, uint32_t node, uint32_t from, uint32_t to)
{
    OwPoint nearest = ow_nearest_on_line(points[node], points[from], points[to]);
    return (OwPoint){points[node].x - nearest.x, points[node].y - nearest.y};
}

/* A node that lies on another's edge seems to be part of it. True if it did. */
static bool move_off_edge(OwPoint *points, uint32_t node, const OwExcerptEdge *edge, double clearance)
{
    OwPoint gap = offset_from_line(points, node, edge->from, edge->to);
    double squared = gap.x * gap.x + gap.y * gap.y;
    if (node == edge->from || node == edge->to || squared == 0 || squared >= 0.8 * clearance * clearance)
        return false;
    double push = (clearance / sqrt(squared) - 1) / 2;
    nudge(&points[node], push * gap.x, push * gap.y);
    nudge(&points[edge->from], -push * gap.x / 2, -push * gap.y / 2);
    nudge(&points[edge->to], -push * gap.x / 2, -push * gap.y / 2);
    return true;
}

static void part_crowds(const OwExcerpt *excerpt, OwPoint *points)
{
    uint32_t count = excerpt->node_count;
    uint32_t edges = count <= MOST_NODES_TO_TIDY ? excerpt->frame_count : 0;
    double room = room_for(count);
    bool crowded = true;
    for (unsigned round = 0; crowded && round < PARTING_ROUNDS; round++) {
        crowded = false;
        for (uint32_t a = 0; a < count; a++)
            for (uint32_t i = 0; i < edges; i++)
                crowded |= move_off_edge(points, a, &excerpt->edges[i], room / 2);
        for (uint32_t a = 0; a < count; a++)
            for (uint32_t b = 0; b < a; b++)
                crowded |= part_pair(points, a, b, room);
    }
}

static uint32_t pin_old_nodes(const OwExcerpt *excerpt, const OwExcerpt *previous, OwPoint *points,
                              bool *placed)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < excerpt->node_count; i++) {
        uint32_t old = ow_excerpt_find(previous, excerpt->nodes[i].layer, excerpt->nodes[i].node);
        if (old == OW_NONE)
            continue;
        placed[i] = true;
        points[i] = (OwPoint){previous->nodes[old].x, previous->nodes[old].y};
        count++;
    }
    return count;
}

/* The drawn edges between placed nodes that a line would cross, and the placed nodes that it would touch. */
static unsigned obstacles(const OwExcerpt *excerpt, const OwPoint *points, const bool *placed, uint32_t from,
                          uint32_t to)
{
    unsigned count = 0;
    for (const OwExcerptEdge *edge = excerpt->edges; edge < excerpt->edges + excerpt->drawn_count; edge++)
        if (placed[edge->from] && placed[edge->to])
            count += ow_lines_cross(points[from], points[to], points[edge->from], points[edge->to]);
    double clearance = room_for(excerpt->node_count) / 2;
    for (uint32_t node = 0; node < excerpt->node_count; node++)
        if (placed[node] && node != from && node != to) {
            OwPoint gap = offset_from_line(points, node, from, to);
            count += gap.x * gap.x + gap.y * gap.y < clearance * clearance;
        }
    return count;
}

/* Of a new node's present point: crowding, and long or obstructed edges. It stops counting at `enough`. */
static double fault_of(const OwExcerpt *excerpt, const OwPoint *points, const bool *placed, uint32_t node,
                       double enough)
{
    double room = 1.3 * room_for(excerpt->node_count);
    double fault = 0;
    for (uint32_t other = 0; other < excerpt->node_count; other++) {
        OwPoint gap = {(points[node].x - points[other].x) / LABEL_ASPECT, points[node].y - points[other].y};
        if (placed[other] && fabs(gap.y) < room)
            fault += 3 * fmax(0, 1 - hypot(gap.x, gap.y) / room);
    }
    for (uint32_t i = 0; i < excerpt->frame_count && fault < enough; i++) {
        const OwExcerptEdge *edge = &excerpt->edges[i];
        uint32_t other = edge->from == node ? edge->to : edge->from;
        if ((edge->from != node && edge->to != node) || !placed[other])
            continue;
        fault += 2 * hypot(points[node].x - points[other].x, points[node].y - points[other].y);
        if (fault < enough)
            fault += 0.3 * obstacles(excerpt, points, placed, node, other);
    }
    return fault;
}

/* One that has an edge to a placed node, if there is any. */
static uint32_t next_to_place(const OwExcerpt *excerpt, const bool *placed)
{
    for (const OwExcerptEdge *edge = excerpt->edges; edge < excerpt->edges + excerpt->frame_count; edge++)
        if (placed[edge->from] != placed[edge->to])
            return placed[edge->from] ? edge->to : edge->from;
    for (uint32_t node = 0; node < excerpt->node_count; node++)
        if (!placed[node])
            return node;
    return OW_NONE;
}

static void place_new_nodes(const OwExcerpt *excerpt, bool *placed, OwPoint *points)
{
    for (uint32_t node = 0; (node = next_to_place(excerpt, placed)) != OW_NONE; placed[node] = true) {
        OwPoint best = {0};
        double least = INFINITY;
        for (unsigned row = 0; row <= GRID; row++)
            for (unsigned column = 0; column <= GRID; column++) {
                points[node] = (OwPoint){(double)column / GRID, (double)row / GRID};
                double fault = fault_of(excerpt, points, placed, node, least);
                if (fault < least) {
                    least = fault;
                    best = points[node];
                }
            }
        points[node] = best;
    }
}

/* Short edges that meet no obstacle add to what a picture tells, and take nothing from its clarity. */
static void add_clear_edges(OwExcerpt *excerpt, const OwPoint *points, const bool *placed)
{
    double longest = 6 * room_for(excerpt->node_count);
    uint32_t most = excerpt->frame_count + (uint32_t)((DRAWN_EDGES_PER_NODE - 1) * excerpt->node_count);
    for (uint32_t i = excerpt->drawn_count; i < excerpt->edge_count && excerpt->drawn_count < most; i++) {
        OwExcerptEdge edge = excerpt->edges[i];
        OwPoint from = points[edge.from];
        OwPoint to = points[edge.to];
        if (hypot(from.x - to.x, from.y - to.y) > longest ||
            obstacles(excerpt, points, placed, edge.from, edge.to) > 0)
            continue;
        OwExcerptEdge *next = &excerpt->edges[excerpt->drawn_count++];
        memmove(next + 1, next, (size_t)(&excerpt->edges[i] - next) * sizeof edge);
        *next = edge;
    }
}

void ow_excerpt_arrange(OwExcerpt *excerpt, const OwExcerpt *previous)
{
    uint32_t count = excerpt->node_count;
    if (count == 0)
        return;
    excerpt->drawn_count = excerpt->frame_count;
    g_autofree OwPoint *points = g_new0(OwPoint, count + 1);
    g_autofree bool *placed = g_new0(bool, count);
    bool comparable = previous && previous->data == excerpt->data;
    uint32_t kept = comparable ? pin_old_nodes(excerpt, previous, points, placed) : 0;
    bool only_selection = kept > 0 && excerpt->selected == kept;
    if (comparable && (only_selection || kept >= LEAST_SHARE_KEPT * MAX(count, previous->node_count))) {
        place_new_nodes(excerpt, placed, points);
    } else {
        first_layout(excerpt, points);
        fit_to_square(points, count);
        part_crowds(excerpt, points);
        memset(placed, true, count);
    }
    if (count <= MOST_NODES_TO_TIDY)
        add_clear_edges(excerpt, points, placed);
    for (uint32_t i = 0; i < count; i++) {
        excerpt->nodes[i].x = points[i].x;
        excerpt->nodes[i].y = points[i].y;
    }
}
