/* The subnetwork: as many nodes as the pane has room for. It shares its selection with the ranking. */
#include "tui/screen/core/ranked.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/widgets/picture.h"

enum { CELLS_PER_CANDIDATE = 130, LEAST_TOP = 3, USUAL_MOST_TOP = 30, MOST_TOP = 120, MOST_ZOOM = 16 };

static const double ZOOM_STEP = 1.5, PAN_STEP = 0.15, GROWTH = 1.4;
static const Camera whole_picture = {{0.5, 0.5}, 1};

typedef struct {
    Pane pane;
    Question *question;
    OwSubnet *previous; /* belongs to the question's thread */
    Camera camera;
    Picture picture;
    int growth; /* steps of more or fewer candidates than there is room for */
    int top;
    OwMergedNode centered; /* the selection that the camera last went to */
} SubnetworkPane;

/* The request travels as the question's text: layer, top, and the selection's layer and node. */
static void *make_subnet(Work *work, GError **error)
{
    SubnetworkPane *self = work->context;
    char *at = work->text;
    OwSubnetRequest request = {.layer = (unsigned)g_ascii_strtoull(at, &at, 10)};
    request.top = g_ascii_strtoull(at, &at, 10);
    request.seeds = request.top * 3 / 4;
    OwMergedNode selection = {.layer = (unsigned)g_ascii_strtoull(at, &at, 10)};
    selection.node = (uint32_t)g_ascii_strtoull(at, &at, 10);
    request.selection = selection.node == OW_NONE ? NULL : &selection;

    g_auto(OwQuery) query = {0};
    g_autoptr(OwRanking) ranking = ow_state_ranking(work->state, &work->job, error);
    if (!ranking || !ow_state_query(work->state, &query, error))
        return NULL;
    g_autoptr(OwSubnet) subnet = ow_subnet_new(work->state->scene, &query, ranking, &request, error);
    if (!subnet || !ow_subnet_lay_out(subnet, self->previous, error))
        return NULL;
    g_clear_pointer(&self->previous, ow_subnet_unref);
    self->previous = ow_subnet_ref(subnet);
    return g_steal_pointer(&subnet);
}

/* NULL unless its nodes are numbered as the selection is. */
static const OwSubnet *subnet_of(const Pane *pane)
{
    const OwSubnet *subnet = ((const SubnetworkPane *)pane)->question->value;
    const OwState *state = pane->screen->shown.state;
    return subnet && state && subnet->data == state->scene->data ? subnet : NULL;
}

static uint32_t selected_index(const Pane *pane)
{
    OwMergedNode selected = pane->screen->selected;
    return subnet_of(pane) ? ow_subnet_find(subnet_of(pane), selected.layer, selected.node) : OW_NONE;
}

static void aim(SubnetworkPane *self, Point center, double zoom)
{
    zoom = CLAMP(zoom, 1, MOST_ZOOM);
    double edge = 0.5 / zoom;
    self->camera = (Camera){{CLAMP(center.x, edge, 1 - edge), CLAMP(center.y, edge, 1 - edge)}, zoom};
}

static void aim_at_selection(SubnetworkPane *self, double zoom)
{
    uint32_t index = selected_index(&self->pane);
    const OwSubnetNode *node = index == OW_NONE ? NULL : &subnet_of(&self->pane)->nodes[index];
    aim(self, node ? (Point){node->x, node->y} : self->camera.center, zoom);
}

static void describe(SubnetworkPane *self, const OwSubnet *subnet)
{
    Pane *pane = &self->pane;
    g_string_printf(pane->subtitle, "top %d", self->top);
    if (self->camera.zoom > 1)
        g_string_append_printf(pane->subtitle, " · zoom %.1f", self->camera.zoom);
    uint32_t index = selected_index(pane);
    if (index != OW_NONE)
        g_string_append_printf(pane->subtitle, " · %s: degree %u", subnet->nodes[index].label,
                               subnet->nodes[index].degree);
    g_autofree char *omissions = ow_subnet_omissions(subnet);
    g_string_assign(pane->footer, omissions);
    if (self->picture.unseen > 0)
        g_string_append_printf(pane->footer, "%s%u out of sight", pane->footer->len ? ", " : "",
                               self->picture.unseen);
    else if (self->picture.unlabelled > 0)
        g_string_append_printf(pane->footer, "%s%u unlabelled", pane->footer->len ? ", " : "",
                               self->picture.unlabelled);
}

static void ask(SubnetworkPane *self, Rect inside)
{
    const Screen *screen = self->pane.screen;
    int room = CLAMP(inside.width * inside.height / CELLS_PER_CANDIDATE, LEAST_TOP + 2, USUAL_MOST_TOP);
    self->top = CLAMP((int)lround(room * pow(GROWTH, self->growth)), LEAST_TOP, MOST_TOP);
    g_autofree char *text = g_strdup_printf("%u %d %u %u", screen->layer, self->top, screen->selected.layer,
                                            screen->selected.node);
    question_ask(self->question, screen->shown.state, text);
}

static void draw(Pane *pane, Rect inside)
{
    SubnetworkPane *self = (SubnetworkPane *)pane;
    g_clear_pointer(&self->picture.spots, g_free);
    pane->count = 0;
    if (!pane->screen->shown.state)
        return;
    ask(self, inside);
    const OwSubnet *subnet = subnet_of(pane);
    if (pane_draw_wait(pane, self->question, inside) || !subnet)
        return;
    uint32_t index = selected_index(pane);
    pane->count = subnet->node_count;
    pane->cursor = index == OW_NONE ? 0 : index;
    if (index != OW_NONE && memcmp(&self->centered, &pane->screen->selected, sizeof self->centered) != 0) {
        self->centered = pane->screen->selected;
        aim_at_selection(self, self->camera.zoom);
    }
    const OwScene *scene = self->question->answered->state->scene;
    picture_draw_legend(subnet, scene, inside.height < 14 ? 1 : 2, &inside);
    self->picture = picture_draw(subnet, scene, self->camera, index, inside);
    describe(self, subnet);
}

static void select_node(Pane *pane)
{
    const OwSubnet *subnet = subnet_of(pane);
    if (subnet && pane->cursor < subnet->node_count)
        pane->screen->selected =
            (OwMergedNode){subnet->nodes[pane->cursor].layer, subnet->nodes[pane->cursor].node};
}

static void pan(SubnetworkPane *self, int across, int down)
{
    Camera camera = self->camera;
    if (camera.zoom == 1)
        screen_say(self->pane.screen, STYLE_PLAIN,
                   "the whole picture is in sight: + zooms in, j and k select");
    double step = PAN_STEP / camera.zoom;
    aim(self, (Point){camera.center.x + across * step, camera.center.y + down * step}, camera.zoom);
}

static bool act(Pane *pane, OwAction action)
{
    SubnetworkPane *self = (SubnetworkPane *)pane;
    int across = (action == OW_DO_RIGHT) - (action == OW_DO_LEFT);
    int down = (action == OW_DO_PAN_DOWN) - (action == OW_DO_PAN_UP);
    if (across || down)
        pan(self, across, down);
    else if (action == OW_DO_ZOOM_IN)
        aim_at_selection(self, self->camera.zoom * ZOOM_STEP);
    else if (action == OW_DO_ZOOM_OUT)
        aim(self, self->camera.center, self->camera.zoom / ZOOM_STEP);
    else if (action == OW_DO_FIT)
        self->camera = whole_picture;
    else if (action == OW_DO_MORE)
        self->growth += self->top < MOST_TOP;
    else if (action == OW_DO_FEWER)
        self->growth -= self->top > LEAST_TOP;
    else if (action == OW_DO_TOGGLE)
        toggle_selected_seed(pane->screen);
    else
        return false;
    return true;
}

static bool point(Pane *pane, const Event *event)
{
    const Rect *spots = ((SubnetworkPane *)pane)->picture.spots;
    if (event->kind == EVENT_WHEEL)
        return act(pane, event->turn < 0 ? OW_DO_ZOOM_IN : OW_DO_ZOOM_OUT);
    for (size_t index = 0; spots && index < pane->count; index++)
        if (rect_holds(spots[index], event->x, event->y))
            pane_move_to(pane, index);
    return true;
}

static char *row_text(Pane *pane, size_t row)
{
    const OwSubnet *subnet = ((SubnetworkPane *)pane)->question->value;
    return g_strdup(subnet->nodes[row].label);
}

static char *write_command(Pane *pane)
{
    g_autofree char *layer = layer_option(pane->screen, pane->screen->layer);
    return g_strdup_printf("plot subnet top=%d%s > subnet.svg", MAX(((SubnetworkPane *)pane)->top, LEAST_TOP),
                           layer);
}

static void clear(Pane *pane)
{
    SubnetworkPane *self = (SubnetworkPane *)pane;
    g_clear_pointer(&self->previous, ow_subnet_unref);
    g_free(self->picture.spots);
}

Pane *subnetwork_pane_new(Screen *screen)
{
    static const PaneOps ops = {.scope = OW_KEYS_SUBNETWORK,
                                .draw = draw,
                                .row_text = row_text,
                                .moved = select_node,
                                .act = act,
                                .point = point,
                                .write_command = write_command,
                                .clear = clear};
    static const QuestionKind kind = {make_subnet, (GDestroyNotify)ow_subnet_unref, ON_EVERYTHING,
                                      PRIORITY_SOON, true};
    SubnetworkPane *self = pane_new(sizeof *self, &ops, screen, "Subnetwork");
    self->question = question_new(screen->questions, &kind, self);
    self->camera = whole_picture;
    return &self->pane;
}
