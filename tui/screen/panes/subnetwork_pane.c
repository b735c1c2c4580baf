/* Pictures of the network, with as many nodes as the pane has room for. The subnetwork shares its selection
 * with the ranking; the neighborhood on a gene's card has its own. */
#include "base/text.h"
#include "commands/pictures/excerpt_plot.h"
#include "commands/ranking/excerpt_call.h"
#include "tui/screen/core/follow.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/core/ranked.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/widgets/picture.h"

enum { CELLS_PER_CANDIDATE = 100, CELLS_PER_NEIGHBOR = 70 };
enum { LEAST_TOP = 3, USUAL_MOST_TOP = 30, MOST_TOP = 120, MOST_ZOOM = 16 };

static const double ZOOM_STEP = 1.5, PAN_STEP = 0.15, GROWTH = 1.4;
static const Camera whole_picture = {{0.5, 0.5}, 1};

typedef struct {
    Pane pane;
    bool on_card;
    Question *question;
    OwExcerpt *previous; /* belongs to the question's thread */
    Camera camera;
    Picture picture;
    int growth; /* steps of more or fewer candidates than there is room for */
    int top;
    OwMergedNode centered; /* the selection that the camera last went to */
} SubnetworkPane;

/* The details of a picture's question. A neighborhood's center goes by its layer and the text, its name. */
typedef struct {
    unsigned layer, top;
    OwMergedNode selection;
} Details;

static void *make_excerpt(Work *work, GError **error)
{
    SubnetworkPane *self = work->context;
    const Details *details = work_details(work);
    OwExcerptRequest request = {.layer = details->layer,
                                .top = details->top,
                                .seeds = details->top * 3 / 4,
                                .selection = details->selection.node == OW_NONE ? NULL : &details->selection};
    g_autoptr(OwExcerpt) excerpt = ow_state_excerpt(work->state, &request, &work->job, error);
    if (!excerpt)
        return NULL;
    ow_excerpt_arrange(excerpt, self->previous);
    g_clear_pointer(&self->previous, ow_excerpt_unref);
    self->previous = ow_excerpt_ref(excerpt);
    return g_steal_pointer(&excerpt);
}

static void *make_neighborhood(Work *work, GError **error)
{
    const OwScene *scene = work->state->scene;
    const Details *details = work_details(work);
    OwMergedNode center = {.layer = details->layer < scene->data->layers->len ? details->layer : OW_GENE};
    center.node = ow_dataset_find(scene->data, center.layer, work->text, error);
    if (center.node == OW_NONE)
        return NULL;
    g_autoptr(OwExcerpt) excerpt =
        ow_state_neighborhood(work->state, center, details->top, &work->job, error);
    if (excerpt)
        ow_excerpt_arrange(excerpt, NULL);
    return g_steal_pointer(&excerpt);
}

/* NULL unless its nodes are numbered as the selection is. */
static const OwExcerpt *excerpt_of(const Pane *pane)
{
    const OwExcerpt *excerpt = ((const SubnetworkPane *)pane)->question->value;
    const OwState *state =
        ((const SubnetworkPane *)pane)->on_card ? pane->screen->state : pane->screen->shown.state;
    return excerpt && state && excerpt->data == state->scene->data ? excerpt : NULL;
}

static uint32_t selected_index(const Pane *pane)
{
    OwMergedNode selected = pane->screen->selected;
    if (((const SubnetworkPane *)pane)->on_card)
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
    if (self->on_card)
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
    else if (excerpt->seeds_left_out > 0 && !self->on_card)
        g_string_assign(pane->footer, "the main seeds only");
}

static void ask(SubnetworkPane *self, Rect inside)
{
    const Screen *screen = self->pane.screen;
    int cells = self->on_card ? CELLS_PER_NEIGHBOR : CELLS_PER_CANDIDATE;
    int room = CLAMP(inside.width * inside.height / cells, LEAST_TOP + 2, USUAL_MOST_TOP);
    self->top = CLAMP((int)lround(room * pow(GROWTH, self->growth)), LEAST_TOP, MOST_TOP);
    Details details = {screen->layer, (unsigned)self->top, screen->selected};
    if (self->on_card)
        details = (Details){.layer = screen->card.layer, .top = details.top};
    question_set_details(self->question, &details, sizeof details);
    const char *name = self->on_card ? screen->card.name : "";
    question_ask(self->question, self->on_card ? screen->state : screen->shown.state, name);
    if (self->question->answered && !g_str_equal(self->question->answered->text, name))
        question_forget(self->question);
}

static void draw(Pane *pane, Rect inside)
{
    SubnetworkPane *self = (SubnetworkPane *)pane;
    g_clear_pointer(&self->picture.spots, g_free);
    pane->count = 0;
    if (!self->on_card && !pane->screen->shown.state)
        return;
    ask(self, inside);
    const OwExcerpt *excerpt = excerpt_of(pane);
    if (pane_draw_wait(pane, self->question, inside) || !excerpt)
        return;
    uint32_t index = selected_index(pane);
    pane->count = excerpt->node_count;
    pane->cursor = index == OW_NONE ? 0 : index;
    if (index != OW_NONE && ow_excerpt_find(excerpt, self->centered.layer, self->centered.node) != index) {
        self->centered = (OwMergedNode){excerpt->nodes[index].layer, excerpt->nodes[index].node};
        aim_at_selection(self, self->camera.zoom);
    }
    const OwScene *scene = self->question->answered->state->scene;
    picture_draw_legend(excerpt, scene, &inside);
    self->picture = picture_draw(excerpt, scene, self->camera, index, inside);
    describe(self, excerpt);
}

static void select_node(Pane *pane)
{
    const OwExcerpt *excerpt = excerpt_of(pane);
    if (excerpt && pane->cursor < excerpt->node_count && !((SubnetworkPane *)pane)->on_card)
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

static bool act_on_selection(Pane *pane, OwAction action)
{
    uint32_t index = selected_index(pane);
    if (index == OW_NONE || (action != OW_DO_ENTER && action != OW_DO_TOGGLE))
        return false;
    const OwExcerpt *excerpt = excerpt_of(pane);
    const OwExcerptNode *node = &excerpt->nodes[index];
    bool on_card = ((SubnetworkPane *)pane)->on_card;
    if (action == OW_DO_ENTER && on_card && index == 0)
        screen_say(pane->screen, STYLE_PLAIN, "this is %s's card; j and k select a neighbor", node->label);
    else if (action == OW_DO_ENTER)
        follow_node(pane->screen, excerpt->data, (OwMergedNode){node->layer, node->node});
    else if (on_card)
        toggle_seed(pane->screen, ow_node_name(excerpt->data, node->layer, node->node),
                    node->role == OW_ROLE_SEED);
    else
        toggle_selected_seed(pane->screen);
    return true;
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
    else
        return act_on_selection(pane, action);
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
    const OwExcerpt *excerpt = ((SubnetworkPane *)pane)->question->value;
    return g_strdup(excerpt->nodes[row].label);
}

typedef struct {
    OwState *state;
    OwExcerpt *excerpt;
} Snapshot;

static void free_snapshot(void *data)
{
    Snapshot *snapshot = data;
    ow_excerpt_unref(snapshot->excerpt);
    ow_state_unref(snapshot->state);
    g_free(snapshot);
}

static bool save_snapshot(void *data, const char *path, OwJob *job, GError **error)
{
    const Snapshot *snapshot = data;
    if (!ow_save_shown_excerpt(snapshot->state, snapshot->excerpt, path, error))
        return false;
    ow_job_note(job, "wrote %u nodes to %s", snapshot->excerpt->node_count, path);
    return true;
}

static Export *export(Pane *pane)
{
    const SubnetworkPane *self = (SubnetworkPane *)pane;
    if (!excerpt_of(pane))
        return NULL;
    Snapshot snapshot = {ow_state_ref(self->question->answered->state), ow_excerpt_ref(excerpt_of(pane))};
    Export export = {g_strdup(self->on_card ? "neighborhood.svg" : "subnet.svg"), NULL,
                     g_memdup2(&snapshot, sizeof snapshot), free_snapshot, save_snapshot};
    return g_memdup2(&export, sizeof export);
}

static void explain(Pane *pane, OwTable *terms)
{
    uint32_t index = selected_index(pane);
    if (index != OW_NONE) {
        const OwExcerptNode *node = &excerpt_of(pane)->nodes[index];
        g_autofree char *value = g_strdup_printf("a %s", ow_role_name(node->role));
        glossary_add(terms, node->label, value,
                     "all of its edges within the picture are drawn while it is selected");
    }
    glossary_add(terms, "◆ seed", NULL, "a gene that the model starts from");
    glossary_add(terms, "● candidate", NULL, "a gene that the model ranks");
    glossary_add(terms, "○ link", NULL, "a gene on the way between them");
}

static void clear(Pane *pane)
{
    SubnetworkPane *self = (SubnetworkPane *)pane;
    g_clear_pointer(&self->previous, ow_excerpt_unref);
    g_free(self->picture.spots);
}

static Pane *picture_pane_new(Screen *screen, bool on_card, const char *title, const char *about)
{
    static const PaneOps ops = {.scope = OW_KEYS_SUBNETWORK,
                                .draw = draw,
                                .row_text = row_text,
                                .moved = select_node,
                                .act = act,
                                .point = point,
                                .export = export,
                                .explain = explain,
                                .clear = clear};
    QuestionKind kind = {on_card ? make_neighborhood : make_excerpt, (GDestroyNotify)ow_excerpt_unref,
                         ON_EVERYTHING, PRIORITY_SOON, !on_card};
    SubnetworkPane *self = pane_new(sizeof *self, &ops, screen, title, about);
    self->on_card = on_card;
    self->question = question_new(screen->questions, &kind, self);
    self->camera = whole_picture;
    return &self->pane;
}

Pane *subnetwork_pane_new(Screen *screen)
{
    return picture_pane_new(
        screen, false, "Subnetwork",
        "The best candidates, the seeds that feed them most, and the few edges that explain their ranks.");
}

Pane *neighborhood_pane_new(Screen *screen)
{
    return picture_pane_new(screen, true, "Neighborhood",
                            "The gene among its neighbors: the seeds, and then those that rank best.");
}
