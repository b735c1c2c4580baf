#include "tui/screen/widgets/picture.h"

enum { LONGEST_LABEL = 20, LABEL_ROOM = 5, SAMPLE_WIDTH = 6, OWN_STROKES = 3 };

static const Stroke strokes[OWN_STROKES + 1] = {STROKE_SOLID, STROKE_DASHED, STROKE_DASH_DOT, STROKE_DOTTED};

typedef struct {
    const OwExcerpt *excerpt;
    uint32_t selected;
    Picture picture;
    bool *taken; /* per cell */
    bool *near;  /* per node: the selection or one of its neighbors */
    Point *dots; /* per node */
} Drawing;

static const char *marker_of(unsigned layer, OwRole role)
{
    static const char *const markers[][OW_ROLES] = {[OW_GENE] = {"◆", "●", "○"},
                                                    [OW_MIRNA] = {"▲", "▲", "△"},
                                                    [OW_LNCRNA] = {"■", "■", "□"},
                                                    [OW_CANCER] = {"★", "★", "★"}};
    return markers[layer < OW_WALK_LAYERS ? layer : OW_GENE][role];
}

static Style style_of(OwRole role)
{
    static const Style styles[OW_ROLES] = {STYLE_SEED, STYLE_ACCENT, STYLE_FAINT};
    return styles[role];
}

/* A gene network keeps its stroke from one picture to the next: the largest, which gives most of the edges,
 * has the plain line. So does a link between layers, whose ends tell its source. */
static unsigned stroke_of(const OwScene *scene, const char *network)
{
    for (unsigned own = 0; own < scene->network_count; own++) {
        if (!g_str_equal(scene->network_sets[own]->name, network))
            continue;
        unsigned larger = 0;
        for (unsigned other = 0; other < scene->network_count; other++)
            larger += (long)ow_sparse_entries(scene->networks[other]) + (other < own) >
                      ow_sparse_entries(scene->networks[own]);
        return MIN(larger, OWN_STROKES);
    }
    return 0;
}

static bool *cell_at(const Drawing *drawing, int x, int y)
{
    Rect area = drawing->picture.area;
    return rect_holds(area, x, y) ? &drawing->taken[(y - area.y) * area.width + x - area.x] : NULL;
}

/* Takes the cells if they are free, and so are `left` and `right` more beside them. */
static bool claim(Drawing *drawing, Rect cells, int left, int right)
{
    for (int x = cells.x - left; x < cells.x + cells.width + right; x++) {
        const bool *taken = cell_at(drawing, x, cells.y);
        if (taken ? *taken : rect_holds(cells, x, cells.y))
            return false;
    }
    for (int x = cells.x; x < cells.x + cells.width; x++)
        *cell_at(drawing, x, cells.y) = true;
    return true;
}

static void place_marker(Drawing *drawing, uint32_t index, Camera camera)
{
    static const int nudges[][2] = {{0, 0}, {0, 1},   {0, -1}, {2, 0}, {-2, 0},
                                    {2, 1}, {-2, -1}, {-2, 1}, {2, -1}};
    const OwExcerptNode *node = &drawing->excerpt->nodes[index];
    Rect area = drawing->picture.area;
    int span = MAX(area.width - 1 - 2 * LABEL_ROOM, 1);
    int x = (int)lround((area.width - 1) / 2.0 + (node->x - camera.center.x) * camera.zoom * span);
    int y = (int)lround((area.height - 1) * (0.5 + (node->y - camera.center.y) * camera.zoom));
    Rect *spot = &drawing->picture.spots[index];
    for (size_t i = 0; i < G_N_ELEMENTS(nudges) && cell_at(drawing, area.x + x, area.y + y); i++) {
        Rect cell = {area.x + x + nudges[i][0], area.y + y + nudges[i][1], 1, 1};
        if (claim(drawing, cell, 1, 1)) {
            *spot = cell;
            x = cell.x - area.x;
            y = cell.y - area.y;
            break;
        }
    }
    drawing->picture.unseen += spot->width == 0;
    drawing->dots[index] = (Point){x * DOTS_ACROSS + 0.4, y * DOTS_DOWN + 1.6};
}

static bool touches_selection(const Drawing *drawing, const OwExcerptEdge *edge)
{
    /* In a neighborhood, the center's edges are nearly all there are. */
    if (drawing->excerpt->kind == OW_EXCERPT_AROUND_NODE && drawing->selected == 0)
        return false;
    return edge->from == drawing->selected || edge->to == drawing->selected;
}

static void draw_edges(const Drawing *drawing, const OwScene *scene)
{
    const OwExcerpt *excerpt = drawing->excerpt;
    g_auto(Canvas) canvas = canvas_new(drawing->picture.area);
    for (int stressed = 0; stressed <= 1; stressed++) {
        for (const OwExcerptEdge *edge = excerpt->edges;
             edge < excerpt->edges + (stressed ? excerpt->edge_count : excerpt->drawn_count); edge++)
            if (touches_selection(drawing, edge) == stressed)
                canvas_line(&canvas, drawing->dots[edge->from], drawing->dots[edge->to],
                            strokes[stroke_of(scene, excerpt->networks->pdata[edge->network])],
                            stressed ? STYLE_HEADING : STYLE_FAINT);
    }
    canvas_show(&canvas);
}

static Style label_style(const Drawing *drawing, uint32_t index)
{
    OwRole role = drawing->excerpt->nodes[index].role;
    if (index == drawing->selected)
        return STYLE_CURSOR;
    if (role == OW_ROLE_SEED)
        return drawing->near[index] ? STYLE_WARNING : STYLE_SEED;
    return drawing->near[index] ? STYLE_STRONG : (role == OW_ROLE_LINK ? STYLE_FAINT : STYLE_PLAIN);
}

static void draw_node(Drawing *drawing, uint32_t index)
{
    const OwExcerptNode *node = &drawing->excerpt->nodes[index];
    Rect *spot = &drawing->picture.spots[index];
    if (spot->width == 0)
        return;
    draw_left(*spot, style_of(node->role), marker_of(node->layer, node->role));
    int width = MIN(text_width(node->label), LONGEST_LABEL);
    /* Beside the marker, outwards first; then above or below it. */
    const struct {
        int x, y, left, right;
    } places[] = {{1, 0, 0, 1}, {-width, 0, 1, 0}, {-width / 2, -1, 1, 1}, {-width / 2, 1, 1, 1}};
    bool leftwards = node->x < 0.25;
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        size_t way = i < 2 && leftwards ? 1 - i : i;
        Rect cells = {spot->x + places[way].x, spot->y + places[way].y, width, 1};
        if (claim(drawing, cells, places[way].left, places[way].right)) {
            draw_left(cells, label_style(drawing, index), node->label);
            if (way < 2)
                *spot = (Rect){MIN(spot->x, cells.x), spot->y, width + 1, 1};
            return;
        }
    }
    drawing->picture.unlabelled++;
    if (index == drawing->selected)
        draw_restyle(*spot, STYLE_CURSOR);
}

Picture picture_draw(const OwExcerpt *excerpt, const OwScene *scene, Camera camera, uint32_t selected,
                     Rect area)
{
    g_autofree bool *taken = g_new0(bool, (size_t)area.width *area.height);
    g_autofree bool *near = g_new0(bool, excerpt->node_count);
    g_autofree Point *dots = g_new(Point, excerpt->node_count);
    Drawing drawing = {excerpt, selected, {.area = area, .spots = g_new0(Rect, excerpt->node_count)},
                       taken,   near,     dots};
    for (const OwExcerptEdge *edge = excerpt->edges; edge < excerpt->edges + excerpt->edge_count; edge++)
        if (touches_selection(&drawing, edge))
            near[edge->from] = near[edge->to] = true;
    for (uint32_t index = 0; index < excerpt->node_count; index++)
        place_marker(&drawing, index, camera);
    draw_edges(&drawing, scene);
    /* The selection picks its place first; the others keep one order, so their labels do not jump about. */
    if (selected != OW_NONE)
        draw_node(&drawing, selected);
    for (uint32_t index = 0; index < excerpt->node_count; index++)
        if (index != selected)
            draw_node(&drawing, index);
    return drawing.picture;
}

typedef struct {
    const char *marker; /* NULL for a stroke */
    Style style;
    Stroke stroke;
    const char *text;
} Entry;

static GArray *legend_entries(const OwExcerpt *excerpt, const OwScene *scene)
{
    static const char *const kinds[OW_WALK_LAYERS] = {NULL, "miRNA", "lncRNA", "cancer"};
    bool has_role[OW_ROLES] = {0};
    bool has_layer[OW_WALK_LAYERS] = {0};
    const char *networks[OWN_STROKES + 1] = {0};
    for (const OwExcerptNode *node = excerpt->nodes; node < excerpt->nodes + excerpt->node_count; node++)
        has_role[node->role] = has_layer[node->layer < OW_WALK_LAYERS ? node->layer : OW_GENE] = true;
    for (const OwExcerptEdge *edge = excerpt->edges; edge < excerpt->edges + excerpt->edge_count; edge++) {
        const char *name = excerpt->networks->pdata[edge->network];
        const char **slot = &networks[stroke_of(scene, name)];
        if (excerpt->nodes[edge->from].layer == OW_GENE && excerpt->nodes[edge->to].layer == OW_GENE)
            *slot = *slot && *slot != name ? "other networks" : name;
    }
    GArray *entries = g_array_new(false, false, sizeof(Entry));
    for (OwRole role = 0; role < OW_ROLES; role++)
        if (has_role[role])
            g_array_append_vals(entries,
                                &(Entry){marker_of(OW_GENE, role), style_of(role), 0, ow_role_name(role)}, 1);
    for (unsigned layer = OW_MIRNA; layer < OW_WALK_LAYERS; layer++)
        if (has_layer[layer])
            g_array_append_vals(entries,
                                &(Entry){marker_of(layer, OW_ROLE_SEED), STYLE_PLAIN, 0, kinds[layer]}, 1);
    for (unsigned i = 0; i <= OWN_STROKES; i++)
        if (networks[i])
            g_array_append_vals(entries, &(Entry){NULL, STYLE_FRAME, strokes[i], networks[i]}, 1);
    return entries;
}

static int entry_width(const Entry *entry)
{
    return (entry->marker ? 1 : SAMPLE_WIDTH) + 1 + text_width(entry->text);
}

static void draw_entry(const Entry *entry, Rect *line)
{
    if (entry->marker) {
        draw_text(line, entry->style, entry->marker);
    } else {
        g_auto(Canvas) canvas = canvas_new(cut_left(line, SAMPLE_WIDTH));
        canvas_line(&canvas, (Point){0, 2}, (Point){canvas.width, 2}, entry->stroke, entry->style);
        canvas_show(&canvas);
    }
    draw_format(line, STYLE_FAINT, " %s", entry->text);
    cut_left(line, 2);
}

void picture_draw_legend(const OwExcerpt *excerpt, const OwScene *scene, int height, Rect *area)
{
    g_autoptr(GArray) entries = legend_entries(excerpt, scene);
    /* Always the same height, or the picture would shift as kinds of node come and go. */
    Rect rows = cut_bottom(area, height);
    Rect line = cut_top(&rows, 1);
    for (unsigned i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        bool first_stroke = i > 0 && !entry->marker && entry[-1].marker;
        if (rows.height > 0 && first_stroke)
            line = cut_top(&rows, 1);
        if (entry_width(entry) <= line.width)
            draw_entry(entry, &line);
    }
}
