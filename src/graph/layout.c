#include "graph/layout.h"

#include <math.h>

#include "graph/communities.h"
#include "graph/igraph_lock.h"

/* Each move costs a pass over all nodes, so a large graph gets fewer moves for each node. */
enum { MOVES_PER_NODE = 50, MOST_MOVES = 6000 };
static const double WIDTH_BY_HEIGHT = 1.5, GOLDEN_ANGLE = 2.39996323;

static double turn_of(OwPoint a, OwPoint b, OwPoint c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool ow_lines_cross(OwPoint a, OwPoint b, OwPoint c, OwPoint d)
{
    return turn_of(a, b, c) * turn_of(a, b, d) < 0 && turn_of(c, d, a) * turn_of(c, d, b) < 0;
}

static double distance(OwPoint a, OwPoint b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

OwPoint ow_nearest_on_line(OwPoint point, OwPoint a, OwPoint b)
{
    OwPoint line = {b.x - a.x, b.y - a.y};
    double along = ((point.x - a.x) * line.x + (point.y - a.y) * line.y) /
                   fmax(line.x * line.x + line.y * line.y, DBL_MIN);
    along = CLAMP(along, 0, 1);
    return (OwPoint){a.x + along * line.x, a.y + along * line.y};
}

/* Kamada and Kawai's layout of a connected graph, scaled so that its edges have their length on average. */
static void relax_springs(const OwGraph *graph, OwPoint *points)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = ow_igraph_lock();
    g_auto(OwIgraph) copy = ow_igraph_copy(graph, false);
    igraph_matrix_t places;
    igraph_matrix_init(&places, 0, 0);
    igraph_layout_kamada_kawai(&copy.graph, &places, false, MIN(MOVES_PER_NODE * graph->nodes, MOST_MOVES), 0,
                               graph->nodes, &copy.weights, NULL, NULL, NULL, NULL);
    for (uint32_t node = 0; node < graph->nodes; node++)
        points[node] = (OwPoint){MATRIX(places, node, 0), MATRIX(places, node, 1)};
    igraph_matrix_destroy(&places);
    double drawn = 0;
    for (unsigned i = 0; i < graph->edges->len; i++)
        drawn += distance(points[ow_graph_edges(graph)[i].from], points[ow_graph_edges(graph)[i].to]);
    double scale = drawn > 0 ? igraph_vector_sum(&copy.weights) / drawn : 1;
    for (uint32_t node = 0; node < graph->nodes; node++)
        points[node] = (OwPoint){scale * points[node].x, scale * points[node].y};
}

static void centre_lengthwise(OwPoint *points, uint32_t count)
{
    OwPoint mean = {0};
    for (uint32_t i = 0; i < count; i++)
        mean = (OwPoint){mean.x + points[i].x / count, mean.y + points[i].y / count};
    double stretch = 0;
    double shear = 0;
    for (uint32_t i = 0; i < count; i++) {
        points[i] = (OwPoint){points[i].x - mean.x, points[i].y - mean.y};
        stretch += points[i].x * points[i].x - points[i].y * points[i].y;
        shear += 2 * points[i].x * points[i].y;
    }
    double angle = atan2(shear, stretch) / 2;
    for (uint32_t i = 0; i < count; i++)
        points[i] = (OwPoint){points[i].x * cos(angle) + points[i].y * sin(angle),
                              points[i].y * cos(angle) - points[i].x * sin(angle)};
}

/* Evenly spread points, from the origin outwards. */
static OwPoint on_spiral(unsigned spot, double gap)
{
    double radius = gap * sqrt(spot) / 4;
    return (OwPoint){WIDTH_BY_HEIGHT * radius * cos(GOLDEN_ANGLE * spot), radius * sin(GOLDEN_ANGLE * spot)};
}

static bool is_clear(const GArray *taken, const OwPoint *points, uint32_t count, OwPoint shift, double gap)
{
    for (uint32_t i = 0; i < count; i++)
        for (unsigned j = taken->len; j-- > 0;)
            if (distance((OwPoint){points[i].x + shift.x, points[i].y + shift.y},
                         g_array_index(taken, OwPoint, j)) < gap)
                return false;
    return true;
}

void ow_graph_lay_out(const OwGraph *graph, double gap, OwPoint *points)
{
    g_autofree uint32_t *components = ow_graph_components(graph, NULL);
    g_autofree uint32_t *nodes = g_new0(uint32_t, graph->nodes + 1);
    g_autofree OwPoint *own = g_new0(OwPoint, graph->nodes + 1);
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(OwPoint));
    unsigned spot = 0;
    for (uint32_t component = 0; taken->len < graph->nodes; component++) {
        g_auto(OwGraph) part = ow_graph_part(graph, components, component, nodes);
        relax_springs(&part, own);
        centre_lengthwise(own, part.nodes);
        while (!is_clear(taken, own, part.nodes, on_spiral(spot, gap), gap))
            spot++;
        OwPoint shift = on_spiral(spot, gap);
        for (uint32_t i = 0; i < part.nodes; i++) {
            points[nodes[i]] = (OwPoint){own[i].x + shift.x, own[i].y + shift.y};
            g_array_append_val(taken, points[nodes[i]]);
        }
    }
}
