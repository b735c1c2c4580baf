/* A ranking's subnetwork, or a node's neighbourhood. Shape tells a node's layer and fill its role; colour and
 * dashes tell an edge's source. */
#include <math.h>

#include "base/order.h"
#include "present/network/network.h"

enum {
    LEAST_WIDTH = 260,
    PAGE_WIDTH = 480,
    PAGE_NODES = 70,
    WIDTH_PER_NODE = 68,
    LONGEST_LABEL = 110,
    KEY_GAP = 6
};
static const double HEIGHT_BY_WIDTH = 0.72;
static const double RADIUS = 4;
static const OwStroke SEVERAL_NETWORKS = {0x777777, 0, 1.4};
static const OwStroke OF_THE_SELECTION = {0xcfcfcf, 0, 0.5};

static const OwColour UNCONNECTED_SEED = 0xfbeac2;

static bool is_unconnected_seed(const OwExcerptNode *node)
{
    return node->role == OW_ROLE_SEED && node->degree == 0 && node->sign == 0;
}

static OwMarker role_marker(OwRole role, OwMarkerShape shape, double radius)
{
    static const OwColour fills[OW_ROLES] = {OW_ORANGE, OW_BLUE, OW_PAPER};
    return (OwMarker){shape, radius, fills[role], OW_INK};
}

/* The picture's layers take the shapes in turn, but the papers' four always have the same ones. */
static OwMarkerShape shape_of(const OwExcerpt *excerpt, unsigned layer)
{
    bool own_layers = ow_layer(excerpt->data, OW_GENE)->count == 0;
    if (layer < OW_FIXED_LAYERS)
        return layer % OW_MARKER_SHAPES;
    return (layer - OW_FIXED_LAYERS + (own_layers ? 0 : OW_WALK_LAYERS)) % OW_MARKER_SHAPES;
}

/* The networks that alone hold a drawn edge, the commonest first, since it gets the plainest stroke. */
static GArray *networks_drawn(const OwExcerpt *excerpt)
{
    uint32_t count = excerpt->networks->len;
    g_autofree float *edges = g_new0(float, count + 1);
    for (uint32_t i = 0; i < excerpt->drawn_count; i++)
        edges[excerpt->edges[i].network] += excerpt->edges[i].source_count == 1 ? 1.0F : 0;
    g_autofree uint32_t *order = ow_sequence(count);
    ow_order_best(edges, order, count, count);
    while (count > 0 && edges[order[count - 1]] == 0)
        count--;
    return g_array_append_vals(g_array_new(false, false, sizeof(uint32_t)), order, count);
}

static OwStroke network_stroke(unsigned place)
{
    static const OwColour colours[] = {0x8c8c8c, 0x3d9fd8, 0x009e73, 0xcc79a7, OW_VERMILION, OW_INK};
    return (OwStroke){colours[place % G_N_ELEMENTS(colours)], place, 0.8};
}

static OwStroke edge_stroke(const OwExcerptEdge *edge, const GArray *networks)
{
    for (unsigned place = 0; edge->source_count == 1 && place < networks->len; place++)
        if (g_array_index(networks, uint32_t, place) == edge->network)
            return network_stroke(place);
    return SEVERAL_NETWORKS;
}

static void add_key(GArray *keys, OwKey key)
{
    g_array_append_val(keys, key);
}

static bool seeds_differ(const OwExcerpt *excerpt)
{
    for (uint32_t i = 0; i < excerpt->node_count; i++)
        if (excerpt->nodes[i].role == OW_ROLE_SEED && excerpt->nodes[i].layer == OW_GENE &&
            excerpt->nodes[i].weight < 1)
            return true;
    return false;
}

static const char *meaning_of(const OwExcerpt *excerpt, OwRole role)
{
    if (role == OW_ROLE_SEED)
        return seeds_differ(excerpt) ? "seed, sized by weight" : "seed";
    if (role == OW_ROLE_LINK)
        return "linking node";
    if (excerpt->kind == OW_EXCERPT_OF_RANKING)
        return "candidate, sized by score";
    return isnan(excerpt->nodes[0].score) ? "neighbour" : "neighbour, sized by score";
}

static void add_node_keys(GArray *keys, const OwExcerpt *excerpt)
{
    bool roles[OW_ROLES] = {0};
    bool up = false;
    bool down = false;
    g_autofree bool *layers = g_new0(bool, excerpt->data->layers->len);
    bool mixed = false;
    bool unconnected = false;
    for (const OwExcerptNode *node = excerpt->nodes; node < excerpt->nodes + excerpt->node_count; node++) {
        roles[node->role] |= node->sign == 0;
        up |= node->sign > 0;
        down |= node->sign < 0;
        unconnected |= is_unconnected_seed(node);
        layers[node->layer] = true;
        mixed |= node->layer != excerpt->nodes[0].layer;
    }
    if (up)
        add_key(keys, (OwKey){.label = "seed, up", .marker = ow_sign_key(1).marker});
    if (down)
        add_key(keys, (OwKey){.label = "seed, down", .marker = ow_sign_key(-1).marker});
    OwMarkerShape plain = excerpt->node_count ? shape_of(excerpt, excerpt->nodes[0].layer) : OW_CIRCLE;
    for (OwRole role = 0; role < OW_ROLES; role++)
        if (roles[role])
            add_key(keys,
                    (OwKey){.label = meaning_of(excerpt, role), .marker = role_marker(role, plain, 3.5)});
    if (unconnected)
        add_key(keys, (OwKey){.label = "seed that the network lacks",
                              .marker = {plain, 3.5, UNCONNECTED_SEED, OW_INK}});
    for (unsigned layer = 0; mixed && layer < excerpt->data->layers->len; layer++)
        if (layers[layer])
            add_key(keys, (OwKey){.label = ow_layer_noun(excerpt->data, layer),
                                  .marker = {shape_of(excerpt, layer), 3.5, 0xcccccc, OW_INK}});
}

static void add_edge_keys(GArray *keys, const OwExcerpt *excerpt)
{
    g_autoptr(GArray) networks = networks_drawn(excerpt);
    bool shared = false;
    for (uint32_t i = 0; i < excerpt->drawn_count; i++)
        shared |= excerpt->edges[i].source_count > 1;
    for (unsigned place = 0; place < networks->len; place++)
        add_key(keys, (OwKey){.label = excerpt->networks->pdata[g_array_index(networks, uint32_t, place)],
                              .stroke = network_stroke(place)});
    if (shared)
        add_key(keys, (OwKey){.label = "in several networks", .stroke = SEVERAL_NETWORKS});
}

static GArray *keys_of(const OwExcerpt *excerpt)
{
    GArray *keys = g_array_new(false, false, sizeof(OwKey));
    add_node_keys(keys, excerpt);
    add_edge_keys(keys, excerpt);
    return keys;
}

/* It keeps to the width of a journal's page as long as the labels can be read. */
static OwPoint excerpt_size(cairo_t *pen, const OwPlot *plot)
{
    const OwExcerpt *excerpt = plot->data;
    uint32_t count = excerpt->node_count;
    double widest = PAGE_WIDTH * sqrt(fmax(1, (double)count / PAGE_NODES));
    double width = CLAMP(WIDTH_PER_NODE * sqrt(count), LEAST_WIDTH, widest);
    g_autoptr(GArray) keys = keys_of(excerpt);
    double key_height = ow_draw_key_lines(pen, keys, (OwBox){.width = width});
    return (OwPoint){width, HEIGHT_BY_WIDTH * width + KEY_GAP + key_height};
}

/* Area follows a candidate's score and a seed's weight, down to a size that can still be seen. */
static double radius_of(const OwExcerptNode *node, double best_score, bool by_weight)
{
    if (node->role == OW_ROLE_LINK)
        return 0.7 * RADIUS;
    if (node->role == OW_ROLE_SEED)
        return by_weight ? RADIUS * fmax(0.7, 2 * sqrt((double)node->weight)) : 1.15 * RADIUS;
    if (!(best_score > 0))
        return RADIUS;
    return RADIUS * fmax(0.7, 1.5 * sqrt(CLAMP(node->score / best_score, 0, 1)));
}

static OwNodeLook *looks_of(const OwExcerpt *excerpt)
{
    double best_score = 0;
    for (uint32_t i = 0; i < excerpt->node_count; i++)
        if (excerpt->nodes[i].role == OW_ROLE_CANDIDATE)
            best_score = fmax(best_score, excerpt->nodes[i].score);
    bool by_weight = seeds_differ(excerpt);
    OwNodeLook *looks = g_new0(OwNodeLook, excerpt->node_count + 1);
    for (uint32_t i = 0; i < excerpt->node_count; i++) {
        const OwExcerptNode *node = &excerpt->nodes[i];
        OwMarker marker =
            role_marker(node->role, shape_of(excerpt, node->layer), radius_of(node, best_score, by_weight));
        if (node->sign)
            marker.fill = ow_sign_key(node->sign).marker.fill;
        if (is_unconnected_seed(node))
            marker.fill = UNCONNECTED_SEED;
        bool is_centre = excerpt->kind == OW_EXCERPT_AROUND_NODE && i == 0;
        if (is_centre)
            marker.radius = 2 * RADIUS;
        bool stands_out = excerpt->kind == OW_EXCERPT_OF_RANKING ? node->role == OW_ROLE_SEED : is_centre;
        looks[i] = (OwNodeLook){marker,
                                {.size = 7,
                                 .colour = node->role == OW_ROLE_LINK ? OW_GREY : OW_INK,
                                 .bold = stands_out,
                                 .halo = true,
                                 .room = LONGEST_LABEL}};
    }
    return looks;
}

static void draw_excerpt(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    const OwExcerpt *excerpt = plot->data;
    g_autoptr(GArray) keys = keys_of(excerpt);
    double key_height = ow_draw_key_lines(pen, keys, (OwBox){.width = box.width});
    ow_draw_key_lines(pen, keys, (OwBox){box.x, box.y + box.height - key_height, box.width, key_height});
    box.height -= key_height + KEY_GAP;
    g_autoptr(GArray) networks = networks_drawn(excerpt);
    g_autofree OwStroke *strokes = g_new0(OwStroke, excerpt->edge_count + 1);
    for (uint32_t i = 0; i < excerpt->edge_count; i++) {
        const OwExcerptEdge *edge = &excerpt->edges[i];
        if (i < excerpt->drawn_count)
            strokes[i] = edge_stroke(edge, networks);
        else if (edge->from == excerpt->selected || edge->to == excerpt->selected)
            strokes[i] = OF_THE_SELECTION;
    }
    g_autofree OwNodeLook *looks = looks_of(excerpt);
    ow_draw_network(pen, excerpt, looks, strokes, box);
}

const OwPainter ow_network_painter = {excerpt_size, draw_excerpt};
