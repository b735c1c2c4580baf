/* Stress is lowered by stochastic gradient descent (Zheng, Pawar and Goodman 2019). igraph's layout of
 * Kamada and Kawai is as good, but takes 7 times as long for 200 nodes and 20 times for 1,500. */
#include "graph/stress_layout.h"

#include <math.h>

#include "base/random.h"
#include "graph/communities.h"

/* A large graph gets fewer rounds, to stay quick. */
enum { ROUNDS = 30, LARGE_ROUNDS = 12, LARGE = 300 };
static const double LAST_STEP = 0.1; /* of the way, for the nearest pairs */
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

/* Bellman and Ford's sweeps, there and back, of which a sparse drawing needs few. igraph's Dijkstra would
 * triple the time of a large layout. */
static void find_distances(const OwGraph *graph, uint32_t from, float *distances)
{
    const OwGraphEdge *edges = ow_graph_edges(graph);
    size_t count = graph->edges->len;
    for (uint32_t node = 0; node < graph->nodes; node++)
        distances[node] = node == from ? 0 : INFINITY;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < 2 * count; i++) {
            const OwGraphEdge *edge = &edges[i < count ? i : 2 * count - 1 - i];
            float reach = MIN(distances[edge->from], distances[edge->to]) + (float)edge->weight;
            uint32_t further = distances[edge->from] < distances[edge->to] ? edge->to : edge->from;
            if (reach < distances[further]) {
                distances[further] = reach;
                changed = true;
            }
        }
    }
}

typedef struct {
    uint32_t a, b;
    float distance;
} Pair;

static GArray *pairs_of(const OwGraph *graph)
{
    GArray *pairs = g_array_sized_new(false, false, sizeof(Pair), 1);
    g_autofree float *distances = g_new0(float, graph->nodes + 1);
    for (uint32_t a = 1; a < graph->nodes; a++) {
        find_distances(graph, a, distances);
        for (uint32_t b = 0; b < a; b++)
            g_array_append_vals(pairs, &(Pair){a, b, distances[b]}, 1);
    }
    return pairs;
}

static void shuffle_pairs(Pair *pairs, uint32_t count, OwRandom *random)
{
    for (uint32_t left = count; left > 1; left--) {
        uint32_t chosen = ow_random_below(random, left);
        Pair pair = pairs[chosen];
        pairs[chosen] = pairs[left - 1];
        pairs[left - 1] = pair;
    }
}

/* Each pair in turn moves towards its distance, by a step that falls from round to round. */
static void lower_stress(const OwGraph *graph, OwPoint *points)
{
    uint32_t nodes = graph->nodes;
    g_autoptr(GArray) all_pairs = pairs_of(graph);
    Pair *pairs = (Pair *)(void *)all_pairs->data;
    double shortest = INFINITY;
    double longest = 0;
    for (unsigned i = 0; i < all_pairs->len; i++) {
        shortest = fmin(shortest, pairs[i].distance);
        longest = fmax(longest, pairs[i].distance);
    }
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, 0);
    for (uint32_t node = 0; node < nodes; node++)
        points[node] = (OwPoint){ow_random_real(&random), ow_random_real(&random)};
    unsigned rounds = nodes > LARGE ? LARGE_ROUNDS : ROUNDS;
    double first_step = longest * longest;
    for (unsigned round = 0; round < rounds && nodes > 1; round++) {
        double step = first_step * pow(LAST_STEP * shortest * shortest / first_step, round / (rounds - 1.0));
        if (round == 0 || nodes <= LARGE)
            shuffle_pairs(pairs, all_pairs->len, &random);
        for (const Pair *pair = pairs; pair < pairs + all_pairs->len; pair++) {
            OwPoint *a = &points[pair->a];
            OwPoint *b = &points[pair->b];
            double share = MIN(step / (pair->distance * pair->distance), 1);
            double pull = share * (1 - pair->distance / (distance(*a, *b) + 1e-9)) / 2;
            OwPoint move = {pull * (b->x - a->x), pull * (b->y - a->y)};
            *a = (OwPoint){a->x + move.x, a->y + move.y};
            *b = (OwPoint){b->x - move.x, b->y - move.y};
        }
    }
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
        lower_stress(&part, own);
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
