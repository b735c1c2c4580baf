/* The model picker. */
#include "tui/screen/core/glossary.h"
#include "tui/screen/core/views.h"
#include "tui/screen/panes/panes.h"

enum { NAME_WIDTH = 12, TASKS_WIDTH = 16 };

typedef struct {
    Pane pane;
    const OwModel *followed;
} ModelsPane;

static void draw_row(Pane *pane, size_t row, Rect line)
{
    const OwState *state = pane->screen->state;
    const OwModel *model = ow_model_at((unsigned)row);
    g_autoptr(GString) tasks = g_string_new(NULL);
    bool usable = false;
    for (OwTask task = 0; task < OW_TASKS; task++) {
        if (model->tasks[task])
            g_string_append_printf(tasks, "%s%s", tasks->len ? " " : "", ow_task_name(task));
        usable = usable || (model->tasks[task] && ow_scene_has_task(state->scene, task));
    }
    usable = state->pick.kind ? (model->takes & state->pick.kind) != 0 : usable;
    draw_left(cut_left(&line, 2), STYLE_SEED, model == state->model ? "◆" : "");
    draw_left(cut_left(&line, NAME_WIDTH), usable ? STYLE_STRONG : STYLE_FAINT, model->name);
    draw_left(cut_left(&line, TASKS_WIDTH), STYLE_FAINT, tasks->str);
    draw_left(line, usable ? STYLE_PLAIN : STYLE_FAINT, model->summary);
}

static void draw(Pane *pane, Rect inside)
{
    ModelsPane *self = (ModelsPane *)pane;
    pane->count = ow_model_count();
    if (self->followed != pane->screen->state->model) {
        self->followed = pane->screen->state->model;
        pane->cursor = ow_model_index(self->followed);
    }
    g_string_assign(pane->footer, "those in bold take the present seeds");
    pane_draw_rows(pane, inside, draw_row);
}

static void act(Pane *pane, OwAction action)
{
    if (action != OW_DO_ENTER)
        return;
    screen_run(pane->screen, "model ", ow_model_at((unsigned)pane->cursor)->name);
    view_show(pane->screen, VIEW_EXPLORE);
}

static Match match(Pane *pane G_GNUC_UNUSED, size_t row, const char *folded)
{
    return match_text(ow_model_at((unsigned)row)->name, folded);
}

static void explain(Pane *pane, Pane *help)
{
    const OwModel *model = ow_model_at((unsigned)pane->cursor);
    glossary_add(help, model->name, model->summary, NULL);
}

void add_models_pane(Screen *screen)
{
    static const PaneOps ops = {
        .scope = OW_KEYS_MODELS, .draw = draw, .match = match, .act = act, .explain = explain};
    pane_new(screen, PANE_MODELS, sizeof(ModelsPane), &ops, "Models",
             "A model turns the seeds into a ranking. ◆ marks the one in use.");
}
