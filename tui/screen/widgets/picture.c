#include "tui/screen/widgets/picture.h"

enum { LONGEST_LABEL = 20, LABEL_ROOM = 5, SAMPLE_WIDTH = 6, OWN_STROKES = 3, LEAST_HEIGHT = 6 };

/* An edge shows at least a cell's height of dots, and bends by at most so many rows. */
enum { LEAST_DOTS = DOTS_DOWN, MOST_BEND = 8 };

static const Stroke strokes[OWN_STROKES + 1] = {STROKE_SOLID, STROKE_DASHED, STROKE_DASH_DOT, STROKE_DOTTED};
static const Style role_styles[OW_ROLES] = {STYLE_SEED, STYLE_ACCENT, STYLE_FAINT};

typedef struct {
    uint32_t owner; /* 1 + the node whose marker or label is here, or 0 */
    bool on_line;   /* of an edge, if that ran straight */
} Cell;

typedef struct {
    const OwExcerpt *excerpt;
    uint32_t selected;
    Picture picture;
    Cell *cells;
    Rect *labels; /* per node; empty if there is no room */
    bool *near;   /* per node: the selection or one of its neighbors */
    Point *dots;  /* per node */
} Drawing;

static const char *marker_of(unsigned layer, OwRole role)
{
    static const char *const markers[][OW_ROLES] = {[OW_GENE] = {"◆", "●", "○"},
                                                    [OW_MIRNA] = {"▲", "▲", "△"},
                                                    [OW_LNCRNA] = {"■", "■", "□"},
                                                    [OW_CANCER] = {"★", "★", "★"}};
    return markers[layer < OW_WALK_LAYERS ? layer : OW_GENE][role];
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

static Cell *cell_at(const Drawing *drawing, int x, int y)
{
    Rect area = drawing->picture.area;
    return rect_holds(area, x, y) ? &drawing->cells[(y - area.y) * area.width + x - area.x] : NULL;
}

/* How many of the cells are on a line; -1 unless they are free, and so are `left` and `right` more. */
static int lines_in(const Drawing *drawing, Rect cells, int left, int right)
{
    int lines = 0;
    for (int x = cells.x - left; x < cells.x + cells.width + right; x++) {
        const Cell *cell = cell_at(drawing, x, cells.y);
        if (cell ? cell->owner : rect_holds(cells, x, cells.y))
            return -1;
        lines += cell && cell->on_line && rect_holds(cells, x, cells.y);
    }
    return lines;
}

static void claim(Drawing *drawing, Rect cells, uint32_t index)
{
    for (int x = cells.x; x < cells.x + cells.width; x++)
        cell_at(drawing, x, cells.y)->owner = index + 1;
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
        if (lines_in(drawing, cell, 1, 1) >= 0) {
            claim(drawing, cell, index);
            *spot = cell;
            x = cell.x - area.x;
            y = cell.y - area.y;
            break;
        }
    }
    drawing->picture.unseen += spot->width == 0;
    drawing->dots[index] = (Point){x * DOTS_ACROSS, y * DOTS_DOWN + DOTS_DOWN / 2.0};
}

static bool touches_selection(const Drawing *drawing, const OwExcerptEdge *edge)
{
    /* In a neighborhood, the center's edges are nearly all there are. */
    if (drawing->excerpt->kind == OW_EXCERPT_AROUND_NODE && drawing->selected == 0)
        return false;
    return edge->from == drawing->selected || edge->to == drawing->selected;
}

/* A cubic curve, whose two handles stand so many dots to the side of the straight line. */
static void trace_arc(const Drawing *drawing, const OwExcerptEdge *edge, double first, double second,
                      GArray *dots)
{
    Point from = drawing->dots[edge->from];
    Point way = {drawing->dots[edge->to].x - from.x, drawing->dots[edge->to].y - from.y};
    double length = fmax(hypot(way.x, way.y), 1);
    unsigned steps = (unsigned)(fmax(fabs(way.x), fabs(way.y)) + 2 * (fabs(first) + fabs(second))) + 1;
    g_array_set_size(dots, 0);
    for (unsigned step = 0; step <= steps; step++) {
        double t = (double)step / steps;
        double aside = 3 * t * (1 - t) * ((1 - t) * first + t * second) / length;
        Point dot = {round(from.x + t * way.x - aside * way.y), round(from.y + t * way.y + aside * way.x)};
        const Point *last = dots->len ? &g_array_index(dots, Point, dots->len - 1) : NULL;
        /* A dot beside the one before last would only thicken the line. */
        if (dots->len > 1 && fabs(dot.x - last[-1].x) <= 1 && fabs(dot.y - last[-1].y) <= 1)
            dots->len--;
        g_array_append_val(dots, dot);
    }
}

static Cell *cell_under(const Drawing *drawing, Point dot, int beside)
{
    Rect area = drawing->picture.area;
    return cell_at(drawing, area.x + (int)floor(dot.x / DOTS_ACROSS) + beside,
                   area.y + (int)floor(dot.y / DOTS_DOWN));
}

static bool is_foreign(const Cell *cell, const OwExcerptEdge *edge)
{
    return cell && cell->owner && cell->owner != edge->from + 1 && cell->owner != edge->to + 1;
}

/* The dots that graze another node. INFINITY if the line runs through one, which would show a link that does
 * not exist, or if too little of it is left to see. */
static double faults_of(const Drawing *drawing, const OwExcerptEdge *edge, const GArray *dots)
{
    bool in_sight = drawing->picture.spots[edge->from].width && drawing->picture.spots[edge->to].width;
    unsigned seen = 0;
    unsigned grazes = 0;
    for (unsigned i = 0; i < dots->len; i++) {
        Point dot = g_array_index(dots, Point, i);
        const Cell *cell = cell_under(drawing, dot, 0);
        if (cell ? is_foreign(cell, edge) : in_sight)
            return INFINITY;
        seen += cell && !cell->owner;
        grazes +=
            is_foreign(cell_under(drawing, dot, -1), edge) || is_foreign(cell_under(drawing, dot, 1), edge);
    }
    return in_sight && seen < LEAST_DOTS ? INFINITY : (double)grazes;
}

/* Straight if it can be, and else as little bent as will do. False if no arc gets past the other nodes. */
static bool route(const Drawing *drawing, const OwExcerptEdge *edge, GArray *dots)
{
    static const int shapes[][2] = {{1, 1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}};
    trace_arc(drawing, edge, 0, 0, dots);
    double least = faults_of(drawing, edge, dots);
    Point best = {0, 0};
    for (int bend = 1; bend <= MOST_BEND && bend < least; bend++) {
        for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
            Point handles = {shapes[i][0] * bend * DOTS_DOWN, shapes[i][1] * bend * DOTS_DOWN};
            trace_arc(drawing, edge, handles.x, handles.y, dots);
            double cost = faults_of(drawing, edge, dots) + bend;
            best = cost < least ? handles : best;
            least = fmin(least, cost);
        }
    }
    trace_arc(drawing, edge, best.x, best.y, dots);
    return isfinite(least);
}

static void mark_lines(Drawing *drawing)
{
    g_autoptr(GArray) dots = g_array_new(false, false, sizeof(Point));
    for (uint32_t edge = 0; edge < drawing->excerpt->drawn_count; edge++) {
        trace_arc(drawing, &drawing->excerpt->edges[edge], 0, 0, dots);
        for (unsigned i = 0; i < dots->len; i++) {
            Cell *cell = cell_under(drawing, g_array_index(dots, Point, i), 0);
            if (cell)
                cell->on_line = true;
        }
    }
}

static void draw_edges(Drawing *drawing, const OwScene *scene)
{
    const OwExcerpt *excerpt = drawing->excerpt;
    g_auto(Canvas) canvas = canvas_new(drawing->picture.area);
    g_autoptr(GArray) dots = g_array_new(false, false, sizeof(Point));
    for (int stressed = 0; stressed <= 1; stressed++) {
        for (uint32_t i = 0; i < (stressed ? excerpt->edge_count : excerpt->drawn_count); i++) {
            const OwExcerptEdge *edge = &excerpt->edges[i];
            if (touches_selection(drawing, edge) != stressed)
                continue;
            if (route(drawing, edge, dots))
                canvas_dots(&canvas, (const Point *)dots->data, dots->len,
                            strokes[stroke_of(scene, excerpt->networks->pdata[edge->network])],
                            stressed ? STYLE_HEADING : STYLE_FAINT);
            else
                drawing->picture.undrawn++;
        }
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

/* Where it covers the fewest lines: beside the marker, outwards first, or else above or below it. */
static void place_label(Drawing *drawing, uint32_t index)
{
    enum { OFF_ROW_COST = 3 }; /* in lines covered: on another row, a label is less clearly this marker's */
    const OwExcerptNode *node = &drawing->excerpt->nodes[index];
    Rect spot = drawing->picture.spots[index];
    int width = MIN(text_width(node->label), LONGEST_LABEL);
    const struct {
        int x, y, left, right;
    } places[] = {{1, 0, 0, 1}, {-width, 0, 1, 0}, {-width / 2, -1, 1, 1}, {-width / 2, 1, 1, 1}};
    int least = INT_MAX;
    for (size_t i = 0; i < G_N_ELEMENTS(places) && spot.width > 0; i++) {
        size_t way = i < 2 && node->x < 0.5 ? 1 - i : i;
        Rect cells = {spot.x + places[way].x, spot.y + places[way].y, width, 1};
        int lines = lines_in(drawing, cells, places[way].left, places[way].right);
        if (lines >= 0 && lines + (cells.y == spot.y ? 0 : OFF_ROW_COST) < least) {
            least = lines + (cells.y == spot.y ? 0 : OFF_ROW_COST);
            drawing->labels[index] = cells;
        }
    }
    claim(drawing, drawing->labels[index], index);
    drawing->picture.unlabelled += spot.width > 0 && least == INT_MAX;
}

static void draw_node(Drawing *drawing, uint32_t index)
{
    const OwExcerptNode *node = &drawing->excerpt->nodes[index];
    Rect *spot = &drawing->picture.spots[index];
    Rect label = drawing->labels[index];
    draw_left(*spot, role_styles[node->role], marker_of(node->layer, node->role));
    draw_left(label, label_style(drawing, index), node->label);
    if (label.width == 0 && index == drawing->selected)
        draw_restyle(*spot, STYLE_CURSOR);
    if (label.width > 0 && label.y == spot->y)
        *spot = (Rect){MIN(spot->x, label.x), spot->y, label.width + 1, 1};
}

Picture picture_draw(const OwExcerpt *excerpt, const OwScene *scene, Camera camera, uint32_t selected,
                     Rect area)
{
    g_autofree Cell *cells = g_new0(Cell, (size_t)area.width * area.height);
    g_autofree Rect *labels = g_new0(Rect, excerpt->node_count);
    g_autofree bool *near = g_new0(bool, excerpt->node_count);
    g_autofree Point *dots = g_new(Point, excerpt->node_count);
    Picture picture = {.area = area, .spots = g_new0(Rect, excerpt->node_count)};
    Drawing drawing = {excerpt, selected, picture, cells, labels, near, dots};
    for (const OwExcerptEdge *edge = excerpt->edges; edge < excerpt->edges + excerpt->edge_count; edge++)
        if (touches_selection(&drawing, edge))
            near[edge->from] = near[edge->to] = true;
    for (uint32_t index = 0; index < excerpt->node_count; index++)
        place_marker(&drawing, index, camera);
    mark_lines(&drawing);
    /* The selection picks its place first; the others keep one order, so their labels do not jump about. */
    if (selected != OW_NONE)
        place_label(&drawing, selected);
    for (uint32_t index = 0; index < excerpt->node_count; index++)
        if (index != selected)
            place_label(&drawing, index);
    draw_edges(&drawing, scene);
    for (uint32_t index = 0; index < excerpt->node_count; index++)
        draw_node(&drawing, index);
    return drawing.picture;
}

/* From the bottom up. Every mark gets its row, and a stroke, which has no marker, unless the pane is low. */
static void draw_entry(Rect *area, Rect *line, const char *marker, Stroke stroke, Style style,
                       const char *text)
{
    int width = (marker ? text_width(marker) : SAMPLE_WIDTH) + 1 + text_width(text);
    if (width > line->width && (marker || area->height > LEAST_HEIGHT))
        *line = cut_bottom(area, 1);
    if (width > line->width)
        return;
    if (marker)
        draw_text(line, style, marker);
    else
        canvas_sample(cut_left(line, SAMPLE_WIDTH), stroke, style);
    draw_format(line, STYLE_FAINT, " %s", text);
    cut_left(line, 2);
}

void picture_draw_legend(const OwExcerpt *excerpt, const OwScene *scene, Rect *area)
{
    static const char *const kinds[OW_WALK_LAYERS] = {NULL, "miRNA", "lncRNA", "cancer"};
    static const char *const marks[OW_WALK_LAYERS] = {NULL, "▲△", "■□", "★"};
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
    Rect line = cut_bottom(area, 1);
    for (OwRole role = 0; role < OW_ROLES; role++)
        if (has_role[role])
            draw_entry(area, &line, marker_of(OW_GENE, role), 0, role_styles[role], ow_role_name(role));
    for (unsigned layer = OW_MIRNA; layer < OW_WALK_LAYERS; layer++)
        if (has_layer[layer])
            draw_entry(area, &line, marks[layer], 0, STYLE_PLAIN, kinds[layer]);
    for (unsigned i = 0; i <= OWN_STROKES; i++)
        if (networks[i] && scene->network_count > 1)
            draw_entry(area, &line, NULL, strokes[i], STYLE_FAINT, networks[i]);
}
