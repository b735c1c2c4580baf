/* Pictures of the network, with as many nodes as the pane has room for. The subnetwork shares its selection
 * with the ranking; the neighborhood on a gene's card has its own. */
#include "base/text.h"
#include "commands/pictures/plot_type.h"
#include "commands/ranking/excerpt_call.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/core/ranked.h"
#include "tui/screen/core/views.h"
#include "tui/screen/panes/card_tables.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/widgets/picture.h"

enum { CELLS_PER_CANDIDATE = 100, CELLS_PER_NEIGHBOR = 70 };
enum { LEAST_TOP = 3, USUAL_MOST_TOP = 30, MOST_TOP = 120, MOST_ZOOM = 16 };

static const double ZOOM_STEP = 1.5, PAN_STEP = 0.15, GROWTH = 1.4;
static const Camera whole_picture = {{0.5, 0.5}, 1};

typedef struct {
    Pane pane;
    OwExcerpt *previous; /* belongs to the question's thread */
    Camera camera;
    Picture picture;
    int growth; /* steps of more or fewer candidates than there is room for */
    int top;
    OwMergedNode centered; /* the selection that the camera last went to */
} SubnetworkPane;

static bool is_on_card(const Pane *pane)
{
    return pane->id == PANE_NEIGHBORHOOD;
}

static void *make_excerpt(Work *work, GError **error)
{
    SubnetworkPane *self = work->context;
    const Details *details = &work->details;
    OwExcerptRequest request = {.layer = details->layer,
                                .top = details->top,
                                .seeds = details->top * 3 / 4,
                                .selection = details->selection.node == OW_NONE ? NULL : &details->selection};
    g_autoptr(OwExcerpt) excerpt = ow_state_excerpt(work->state, &request, &work->job, error);
    if (!excerpt)
        return NULL;
    ow_excerpt_arrange(excerpt, self->previous);
    g_clear_pointer(&self->previous, ow_unref);
    self->previous = ow_ref(excerpt);
    return g_steal_pointer(&excerpt);
}

static void *make_neighborhood(Work *work, GError **error)
{
    OwMergedNode center = card_node(work, error);
    if (center.node == OW_NONE)
        return NULL;
    g_autoptr(OwExcerpt) excerpt =
        ow_state_neighborhood(work->state, center, work->details.top, &work->job, error);
    if (excerpt)
        ow_excerpt_arrange(excerpt, NULL);
    return g_steal_pointer(&excerpt);
}

/* NULL unless its nodes are numbered as the selection is. */
static const OwExcerpt *excerpt_of(const Pane *pane)
{
    const OwExcerpt *excerpt = pane->question->value;
    const OwState *state = is_on_card(pane) ? pane->screen->state : pane->screen->shown.state;
    return excerpt && state && excerpt->data == state->scene->data ? excerpt : NULL;
}

static uint32_t selected_index(const Pane *pane)
{
    OwMergedNode selected = pane->screen->selected;
    if (is_on_card(pane))
        return excerpt_of(pane) ? MIN((uint32_t)pane->cursor, excerpt_of(pane)->node_count - 1) : OW_NONE;
    return excerpt_of(pane) ? ow_excerpt_find(excerpt_of(pane), selected.layer, selected.node) : OW_NONE;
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
    const OwExcerptNode *node = index == OW_NONE ? NULL : &excerpt_of(&self->pane)->nodes[index];
    aim(self, node ? (Point){node->x, node->y} : self->camera.center, zoom);
}

static void describe(SubnetworkPane *self, const OwExcerpt *excerpt)
{
    Pane *pane = &self->pane;
    if (is_on_card(&self->pane))
        g_string_printf(pane->subtitle, "%u shown", excerpt->node_count - 1);
    else
        g_string_printf(pane->subtitle, "top %d", self->top);
    if (self->camera.zoom > 1)
        g_string_append_printf(pane->subtitle, " · zoom %.1f", self->camera.zoom);
    uint32_t index = selected_index(pane);
    if (index != OW_NONE)
        g_string_append_printf(pane->subtitle, " · %s", excerpt->nodes[index].label);
    const Picture *picture = &self->picture;
    if (picture->unseen > 0)
        g_string_printf(pane->footer, "%u out of sight", picture->unseen);
    else if (picture->undrawn > 0)
        g_string_printf(pane->footer, "no room for %u edge%s", picture->undrawn, ow_plural(picture->undrawn));
    else if (picture->unlabelled > 0)
        g_string_printf(pane->footer, "%u unlabelled", picture->unlabelled);
    else if (excerpt->seeds_left_out > 0 && !is_on_card(&self->pane))
        g_string_assign(pane->footer, "the main seeds only");
}

static void ask(SubnetworkPane *self, Rect inside)
{
    const Screen *screen = self->pane.screen;
    int cells = is_on_card(&self->pane) ? CELLS_PER_NEIGHBOR : CELLS_PER_CANDIDATE;
    int room = CLAMP(inside.width * inside.height / cells, LEAST_TOP + 2, USUAL_MOST_TOP);
    self->top = CLAMP((int)lround(room * pow(GROWTH, self->growth)), LEAST_TOP, MOST_TOP);
    Question *question = self->pane.question;
    question->details.top = (unsigned)self->top;
    if (is_on_card(&self->pane)) {
        question->details.layer = screen->card.layer;
        question_ask(question, screen->state, screen->card.name);
    } else {
        question->details.layer = screen->layer;
        question->details.selection = screen->selected;
        question_ask(question, screen->shown.state, "");
    }
}

static void draw(Pane *pane, Rect inside)
{
    SubnetworkPane *self = (SubnetworkPane *)pane;
    g_clear_pointer(&self->picture.spots, g_free);
    pane->count = 0;
    if (!is_on_card(&self->pane) && !pane->screen->shown.state)
        return;
    ask(self, inside);
    const OwExcerpt *excerpt = excerpt_of(pane);
    if (pane_draw_wait(pane, self->pane.question, inside) || !excerpt)
        return;
    uint32_t index = selected_index(pane);
    pane->count = excerpt->node_count;
    pane->cursor = index == OW_NONE ? 0 : index;
    if (index != OW_NONE && ow_excerpt_find(excerpt, self->centered.layer, self->centered.node) != index) {
        self->centered = (OwMergedNode){excerpt->nodes[index].layer, excerpt->nodes[index].node};
        aim_at_selection(self, self->camera.zoom);
    }
    const OwScene *scene = self->pane.question->answered->state->scene;
    picture_draw_legend(excerpt, scene, &inside);
    self->picture = picture_draw(excerpt, scene, self->camera, index, inside);
    describe(self, excerpt);
}

static void select_node(Pane *pane)
{
    const OwExcerpt *excerpt = excerpt_of(pane);
    if (excerpt && pane->cursor < excerpt->node_count && !is_on_card(pane))
        pane->screen->selected =
            (OwMergedNode){excerpt->nodes[pane->cursor].layer, excerpt->nodes[pane->cursor].node};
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

static void act_on_selection(Pane *pane, OwAction action)
{
    uint32_t index = selected_index(pane);
    if (index == OW_NONE || (action != OW_DO_ENTER && action != OW_DO_TOGGLE))
        return;
    const OwExcerpt *excerpt = excerpt_of(pane);
    const OwExcerptNode *node = &excerpt->nodes[index];
    const char *name = ow_node_name(excerpt->data, node->layer, node->node);
    if (action == OW_DO_ENTER && is_on_card(pane) && index == 0)
        screen_say(pane->screen, STYLE_PLAIN, "this is %s's card; j and k select a neighbor", node->label);
    else if (action == OW_DO_ENTER)
        view_open_node(pane->screen, node->layer, name);
    else if (is_on_card(pane))
        toggle_seed(pane->screen, name, node->role == OW_ROLE_SEED);
    else
        toggle_selected_seed(pane->screen);
}

static void act(Pane *pane, OwAction action)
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
    else
        act_on_selection(pane, action);
}

static bool point(Pane *pane, const Event *event)
{
    const Rect *spots = ((SubnetworkPane *)pane)->picture.spots;
    if (event->kind == EVENT_WHEEL)
        act(pane, event->turn < 0 ? OW_DO_ZOOM_IN : OW_DO_ZOOM_OUT);
    for (size_t index = 0; event->kind == EVENT_CLICK && spots && index < pane->count; index++)
        if (rect_holds(spots[index], event->x, event->y))
            pane_move_to(pane, index);
    return true;
}

static Match match(Pane *pane, size_t row, const char *folded)
{
    const OwExcerpt *excerpt = pane->question->value;
    return match_text(excerpt->nodes[row].label, folded);
}

static bool save_excerpt(const Export *export, const char *path, OwJob *job, GError **error)
{
    const OwExcerpt *excerpt = export->value;
    if (!ow_save_shown_excerpt(export->state, excerpt, path, error))
        return false;
    ow_job_note(job, "wrote %u nodes to %s", excerpt->node_count, path);
    return true;
}

static Export export(Pane *pane)
{
    if (!excerpt_of(pane))
        return (Export){0};
    return (Export){.file = is_on_card(pane) ? "neighborhood.svg" : "subnet.svg",
                    .save = save_excerpt,
                    .value = ow_ref(excerpt_of(pane)),
                    .state = ow_ref(pane->question->answered->state)};
}

static void explain(Pane *pane, Pane *help)
{
    uint32_t index = selected_index(pane);
    if (index != OW_NONE) {
        const OwExcerptNode *node = &excerpt_of(pane)->nodes[index];
        g_autofree char *value = g_strdup_printf("a %s", ow_role_name(node->role));
        glossary_add(help, node->label, value,
                     "all of its edges within the picture are drawn while it is selected");
    }
    glossary_add(help, "◆ seed", NULL, "a gene that the model starts from");
    glossary_add(help, "● candidate", NULL, "a gene that the model ranks");
    glossary_add(help, "○ link", NULL, "a gene on the way between them");
}

static void add_picture_pane(Screen *screen, PaneId id, WorkFunction perform, const char *title,
                             const char *about)
{
    static const PaneOps ops = {.scope = OW_KEYS_SUBNETWORK,
                                .draw = draw,
                                .match = match,
                                .moved = select_node,
                                .act = act,
                                .point = point,
                                .export = export,
                                .explain = explain};
    SubnetworkPane *self = pane_new(screen, id, sizeof *self, &ops, title, about);
    QuestionKind kind = {
        perform,         ow_unref,       ON_EVERYTHING, PRIORITY_SOON, .finishes = id == PANE_SUBNETWORK,
        .forgets = true, .context = self};
    self->pane.question = question_new(&screen->questions, kind);
    self->camera = whole_picture;
}

void add_picture_panes(Screen *screen)
{
    add_picture_pane(
        screen, PANE_SUBNETWORK, make_excerpt, "Subnetwork",
        "The best candidates, the seeds that feed them most, and the few edges that explain their ranks.");
    add_picture_pane(screen, PANE_NEIGHBORHOOD, make_neighborhood, "Neighborhood",
                     "The gene among its neighbors: the seeds, and then those that rank best.");
}
