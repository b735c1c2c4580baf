/* A ranking's subnetwork, or a node's neighbourhood. Shape tells a node's layer and fill its role; colour and
 * dashes tell an edge's source. */
#include "base/order.h"
#include "present/network/network.h"

enum { LEAST_WIDTH = 260, PAGE_WIDTH = 480, PAGE_NODES = 70, WIDTH_PER_NODE = 68 };
enum { LONGEST_LABEL = 110, KEY_GAP = 6 };
static const double HEIGHT_BY_WIDTH = 0.72;
static const double RADIUS = 4;
static const OwStroke SEVERAL_NETWORKS = {0x777777, 0, 1.4};
static const OwStroke OF_THE_SELECTION = {0xcfcfcf, 0, 0.5};

/* What a node's fill tells: one of these, or else its role. */
enum { SEED_UP = OW_ROLES, SEED_DOWN, UNCONNECTED_SEED, KINDS };
static const OwColour FILLS[KINDS] = {OW_ORANGE, OW_BLUE, OW_PAPER, OW_UP_FILL, OW_DOWN_FILL, 0xfbeac2};

static unsigned kind_of(const OwExcerptNode *node)
{
    if (node->sign)
        return node->sign > 0 ? SEED_UP : SEED_DOWN;
    return node->role == OW_ROLE_SEED && node->degree == 0 ? UNCONNECTED_SEED : node->role;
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

static bool seeds_differ(const OwExcerpt *excerpt)
{
    for (uint32_t i = 0; i < excerpt->node_count; i++)
        if (excerpt->nodes[i].role == OW_ROLE_SEED && excerpt->nodes[i].layer == OW_GENE &&
            excerpt->nodes[i].weight < 1)
            return true;
    return false;
}

static const char *meaning_of(const OwExcerpt *excerpt, unsigned kind)
{
    static const char *const meanings[KINDS] = {"seed",         "candidate, sized by score",
                                                "linking node", "seed, up",
                                                "seed, down",   "seed that the network lacks"};
    if (kind == OW_ROLE_SEED && seeds_differ(excerpt))
        return "seed, sized by weight";
    if (kind == OW_ROLE_CANDIDATE && excerpt->kind != OW_EXCERPT_OF_RANKING)
        return isnan(excerpt->nodes[0].score) ? "neighbour" : "neighbour, sized by score";
    return meanings[kind];
}

static GArray *keys_of(const OwExcerpt *excerpt)
{
    bool kinds[KINDS] = {0};
    g_autofree bool *layers = g_new0(bool, excerpt->data->layers->len);
    bool mixed = false;
    for (const OwExcerptNode *node = excerpt->nodes; node < excerpt->nodes + excerpt->node_count; node++) {
        kinds[kind_of(node)] = true;
        layers[node->layer] = true;
        mixed |= node->layer != excerpt->nodes[0].layer;
    }
    GArray *keys = ow_keys_new();
    OwMarkerShape plain = shape_of(excerpt, excerpt->nodes[0].layer);
    for (unsigned kind = 0; kind < KINDS; kind++)
        if (kinds[kind])
            ow_keys_add(keys, (OwKey){.label = meaning_of(excerpt, kind),
                                      .marker = {plain, 3.5, FILLS[kind], OW_INK}});
    for (unsigned layer = 0; mixed && layer < excerpt->data->layers->len; layer++)
        if (layers[layer])
            ow_keys_add(keys, (OwKey){.label = ow_layer_noun(excerpt->data, layer),
                                      .marker = {shape_of(excerpt, layer), 3.5, 0xcccccc, OW_INK}});

    g_autoptr(GArray) networks = networks_drawn(excerpt);
    for (unsigned place = 0; place < networks->len; place++)
        ow_keys_add(keys, (OwKey){.label = excerpt->networks->pdata[g_array_index(networks, uint32_t, place)],
                                  .stroke = network_stroke(place)});
    bool shared = false;
    for (uint32_t i = 0; i < excerpt->drawn_count; i++)
        shared |= excerpt->edges[i].source_count > 1;
    if (shared)
        ow_keys_add(keys, (OwKey){.label = "in several networks", .stroke = SEVERAL_NETWORKS});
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
    double key_height = ow_pen_key_lines(pen, (OwBox){.width = width}, keys, false);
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
        bool is_centre = excerpt->kind == OW_EXCERPT_AROUND_NODE && i == 0;
        double radius = is_centre ? 2 * RADIUS : radius_of(node, best_score, by_weight);
        bool stands_out = excerpt->kind == OW_EXCERPT_OF_RANKING ? node->role == OW_ROLE_SEED : is_centre;
        looks[i] = (OwNodeLook){{shape_of(excerpt, node->layer), radius, FILLS[kind_of(node)], OW_INK},
                                {.size = OW_SMALL_TEXT,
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
    double key_height = ow_pen_key_lines(pen, box, keys, false);
    ow_pen_key_lines(pen, (OwBox){box.x, box.y + box.height - key_height, box.width, 0}, keys, true);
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
