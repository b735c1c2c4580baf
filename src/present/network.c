/* A subnetwork. Shape tells a node's layer and fill its role; colour and dashes tell an edge's source. */
#include "base/order.h"
#include "present/labels.h"

enum { LEAST_WIDTH = 260, WIDTH_PER_NODE = 62, INSET_X = 34, INSET_Y = 16, LONGEST_LABEL = 110 };
static const double HEIGHT_BY_WIDTH = 0.72;
static const double RADIUS = 4;
static const double CORNERS = 1.25; /* how far they reach, in radii */
static const OwStroke SEVERAL_NETWORKS = {0x666666, 0, 1.6};

static OwMarker role_marker(OwRole role, OwMarkerShape shape, double radius)
{
    static const OwColour fills[OW_ROLES] = {OW_ORANGE, OW_BLUE, OW_PAPER};
    return (OwMarker){shape, radius, fills[role], OW_INK};
}

/* The picture's layers take the shapes in turn, but the papers' four always have the same ones. */
static OwMarkerShape shape_of(const OwSubnet *subnet, unsigned layer)
{
    bool own_layers = ow_layer(subnet->data, OW_GENE)->count == 0;
    if (layer < OW_FIXED_LAYERS)
        return layer % OW_MARKER_SHAPES;
    return (layer - OW_FIXED_LAYERS + (own_layers ? 0 : OW_WALK_LAYERS)) % OW_MARKER_SHAPES;
}

/* The networks that alone hold a drawn edge, the commonest first, since it gets the plainest stroke. */
static GArray *networks_drawn(const OwSubnet *subnet)
{
    uint32_t count = subnet->networks->len;
    g_autofree float *edges = g_new0(float, count + 1);
    for (uint32_t i = 0; i < subnet->drawn_count; i++)
        edges[subnet->edges[i].network] += subnet->edges[i].source_count == 1 ? 1.0F : 0;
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

static OwStroke edge_stroke(const OwSubnetEdge *edge, const GArray *networks)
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

static void add_node_keys(GArray *keys, const OwSubnet *subnet)
{
    static const char *const meanings[OW_ROLES] = {"seed", "candidate, sized by score", "linking node"};
    bool roles[OW_ROLES] = {0};
    g_autofree bool *layers = g_new0(bool, subnet->data->layers->len);
    bool mixed = false;
    for (uint32_t i = 0; i < subnet->node_count; i++) {
        roles[subnet->nodes[i].role] = layers[subnet->nodes[i].layer] = true;
        mixed |= subnet->nodes[i].layer != subnet->nodes[0].layer;
    }
    OwMarkerShape plain = subnet->node_count ? shape_of(subnet, subnet->nodes[0].layer) : OW_CIRCLE;
    add_key(keys, (OwKey){.label = "Nodes"});
    for (OwRole role = 0; role < OW_ROLES; role++)
        if (roles[role])
            add_key(keys, (OwKey){.label = meanings[role], .marker = role_marker(role, plain, 3.5)});
    for (unsigned layer = 0; mixed && layer < subnet->data->layers->len; layer++)
        if (layers[layer])
            add_key(keys, (OwKey){.label = ow_layer_noun(subnet->data, layer),
                                  .marker = {shape_of(subnet, layer), 3.5, 0xcccccc, OW_INK}});
}

static void add_edge_keys(GArray *keys, const OwSubnet *subnet)
{
    g_autoptr(GArray) networks = networks_drawn(subnet);
    bool shared = false;
    for (uint32_t i = 0; i < subnet->drawn_count; i++)
        shared |= subnet->edges[i].source_count > 1;
    if (subnet->drawn_count)
        g_array_append_vals(keys, (OwKey[]){{.label = ""}, {.label = "Edges"}}, 2);
    for (unsigned place = 0; place < networks->len; place++)
        add_key(keys, (OwKey){.label = subnet->networks->pdata[g_array_index(networks, uint32_t, place)],
                              .stroke = network_stroke(place)});
    if (shared)
        add_key(keys, (OwKey){.label = "in several networks", .stroke = SEVERAL_NETWORKS});
}

static GArray *keys_of(const OwSubnet *subnet)
{
    GArray *keys = g_array_new(false, false, sizeof(OwKey));
    add_node_keys(keys, subnet);
    add_edge_keys(keys, subnet);
    return keys;
}

static OwPoint network_size(cairo_t *pen, const OwPlot *plot)
{
    g_autoptr(GArray) keys = keys_of(plot->subnet);
    OwPoint legend = ow_legend_size(pen, keys);
    double width = MAX(LEAST_WIDTH, WIDTH_PER_NODE * sqrt(plot->subnet->node_count));
    return (OwPoint){width + legend.x, MAX(HEIGHT_BY_WIDTH * width, legend.y + OW_LINE_HEIGHT)};
}

static OwLettering lettering_of(const OwSubnetNode *node)
{
    return (OwLettering){.size = 7.5,
                         .colour = node->role == OW_ROLE_LINK ? OW_GREY : OW_INK,
                         .bold = node->role == OW_ROLE_CANDIDATE,
                         .halo = true,
                         .room = LONGEST_LABEL};
}

/* A candidate's area follows its score, down to a size that can still be seen. */
static double radius_of(const OwSubnet *subnet, const OwSubnetNode *node)
{
    if (node->role != OW_ROLE_CANDIDATE)
        return node->role == OW_ROLE_SEED ? RADIUS : 0.75 * RADIUS;
    double share = subnet->nodes[0].score > 0 ? node->score / subnet->nodes[0].score : 0;
    return RADIUS * fmax(0.7, 1.9 * sqrt(CLAMP(share, 0, 1)));
}

static OwLabelled *place_nodes(cairo_t *pen, const OwSubnet *subnet, OwBox box)
{
    OwLabelled *places = g_new0(OwLabelled, subnet->node_count + 1);
    for (uint32_t i = 0; i < subnet->node_count; i++) {
        const OwSubnetNode *node = &subnet->nodes[i];
        OwLettering lettering = lettering_of(node);
        places[i] = (OwLabelled){.at = {box.x + INSET_X + node->x * (box.width - 2 * INSET_X),
                                        box.y + INSET_Y + node->y * (box.height - 2 * INSET_Y)},
                                 .radius = radius_of(subnet, node) *
                                           (shape_of(subnet, node->layer) == OW_CIRCLE ? 1 : CORNERS),
                                 .size = {ow_pen_measure(pen, node->label, lettering), lettering.size}};
    }
    g_auto(OwGraph) graph = ow_subnet_graph(subnet, subnet->drawn_count);
    ow_place_labels(places, &graph, box);
    return places;
}

static void draw_edge(cairo_t *pen, const OwSubnetEdge *edge, const OwLabelled *places, OwStroke stroke)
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

static void draw_leader(cairo_t *pen, const OwLabelled *place)
{
    OwBox box = place->box;
    OwPoint nearest = {CLAMP(place->at.x, box.x, box.x + box.width),
                       CLAMP(place->at.y, box.y, box.y + box.height)};
    ow_pen_line(pen, place->at, nearest, (OwStroke){OW_INK, 0, 0.3});
}

static void draw_network(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    const OwSubnet *subnet = plot->subnet;
    g_autoptr(GArray) keys = keys_of(subnet);
    OwPoint corner = {box.x + box.width, box.y + box.height - OW_TEXT_SIZE / 2.0};
    ow_pen_legend(pen, &box, keys);
    g_autofree OwLabelled *places = place_nodes(pen, subnet, box);
    g_autoptr(GArray) networks = networks_drawn(subnet);
    for (uint32_t i = 0; i < subnet->drawn_count; i++)
        draw_edge(pen, &subnet->edges[i], places, edge_stroke(&subnet->edges[i], networks));
    unsigned unnamed = 0;
    for (uint32_t i = 0; i < subnet->node_count; i++) {
        const OwSubnetNode *node = &subnet->nodes[i];
        if (places[i].placed && places[i].far)
            draw_leader(pen, &places[i]);
        ow_pen_marker(pen, places[i].at,
                      role_marker(node->role, shape_of(subnet, node->layer), radius_of(subnet, node)));
        unnamed += !places[i].placed;
    }
    for (uint32_t i = 0; i < subnet->node_count; i++)
        if (places[i].placed)
            ow_pen_text(pen, (OwPoint){places[i].box.x, places[i].box.y + places[i].box.height / 2},
                        subnet->nodes[i].label, lettering_of(&subnet->nodes[i]));
    g_autofree char *note = g_strdup_printf("%u not labelled", unnamed);
    if (unnamed)
        ow_pen_text(pen, corner, note, (OwLettering){.colour = OW_GREY, .align = 1});
}

const OwPainter ow_network_painter = {network_size, draw_network};
