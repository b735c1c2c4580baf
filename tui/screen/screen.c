/* The explorer's life: start, then read input, collect results and draw, until it is told to end. */
#include "tui/screen/screen.h"

#include <stdio.h>

#include "base/text.h"
#include "commands/cohort/cohort_options.h"
#include "shell/resume.h"
#include "tui/screen/core/assessment.h"
#include "tui/screen/core/prompt.h"
#include "tui/screen/core/ranked.h"
#include "tui/screen/core/views.h"
#include "tui/screen/frame.h"
#include "tui/screen/input.h"
#include "tui/screen/panes/panes.h"

enum { PROGRESS_MS = 100, EXIT_BY_SIGNAL = 128, MOST_NOTE_LINES = 3 };
/* A cancer with about this many genes gives a picture that is neither bare nor crowded. */
enum { TYPICAL_GENES = 25 };

static void show_table(Screen *screen, const Outcome *outcome)
{
    bool is_new = output_pane_show(screen->panes[PANE_OUTPUT], outcome);
    if (screen->message_style == STYLE_FAINT)
        g_string_truncate(screen->message, 0);
    /* A user who has gone on exploring is not pulled away from it. */
    if (is_new && screen->last_key_at <= outcome->work->asked_at + G_USEC_PER_SEC / 2)
        view_show(screen, VIEW_OUTPUT);
    else if (!outcome->partial && screen->view != VIEW_OUTPUT)
        screen_say(screen, STYLE_HEADING, "%s is done: key %d shows its table", outcome->command->name,
                   VIEW_OUTPUT + 1);
}

static uint32_t row_nearest(const OwSparse *links, long degree)
{
    uint32_t best = 0;
    for (uint32_t row = 1; row < links->rows; row++)
        if (labs(ow_sparse_degree(links, row) - degree) < labs(ow_sparse_degree(links, best) - degree))
            best = row;
    return best;
}

/* One that shows the model well. False if there are seeds, or the data offer none. */
static bool pick_first_seed(Screen *screen, OrderKind kind)
{
    const OwState *state = screen->state;
    const OwScene *scene = state->scene;
    /* Cancers that came unasked say nothing of what the user is working on. */
    const OwSource *builtin = ow_dataset_part(scene->data, OW_PART_CANCERS);
    bool own_cancers = ow_scene_has_task(scene, OW_CANCERS) && !(builtin && builtin->unasked);
    OwTask task = state->model_chosen ? ow_state_task(state) : (own_cancers ? OW_CANCERS : OW_TUMORS);
    OwSeedKind pick = task == OW_CANCERS ? OW_FROM_CANCER : OW_FROM_SITE;
    if (state->pick.kind != OW_NO_SEEDS || !ow_scene_has_task(scene, task) ||
        (state->model_chosen && !(state->model->takes & pick)))
        return false;
    if (task == OW_TUMORS)
        screen_order(screen, kind, "site ", state->example && !state->demo ? "LGG" : "all");
    else
        screen_order(screen, kind, "cancer ",
                     ow_node_name(scene->data, OW_CANCER, row_nearest(scene->links[task], TYPICAL_GENES)));
    return true;
}

static bool is_example(const OwState *state)
{
    return state->demo || state->example;
}

/* A script's other notes are many, and may be left unread. This one may not. */
static bool warn_of_changed_inputs(Screen *screen)
{
    g_auto(GStrv) paths = ow_inputs_take_changed(screen->state->inputs);
    unsigned count = g_strv_length(paths);
    g_autofree char *others = count > 1 ? g_strdup_printf(" and %u more have", count - 1) : NULL;
    if (count > 0)
        screen_say(screen, STYLE_WARNING, "%s%s changed since this state was saved, so results may differ",
                   paths[0], others ? others : " has");
    return count > 0;
}

static void report_load(Screen *screen, const Work *work)
{
    const OwState *state = screen->state;
    const OwDataset *data = state->scene->data;
    g_auto(GStrv) lines = g_strsplit(work->notes->str, "\n", MOST_NOTE_LINES + 1);
    bool ends_example = is_example(work->state) && !is_example(state);
    if (g_strv_length(lines) <= MOST_NOTE_LINES && !screen->starting && !ends_example) {
        screen_say(screen, STYLE_PLAIN, "%s", work->notes->str);
        return;
    }
    if (is_example(state))
        return;
    size_t dropped = 0;
    for (unsigned i = 0; i < data->sources->len; i++)
        dropped += ((const OwSource *)data->sources->pdata[i])->drops->len;
    size_t skipped = skipped_pane_files(screen->panes[PANE_SKIPPED]);
    g_autoptr(GString) text = g_string_new(NULL);
    if (data->misfit)
        g_string_printf(text, "%s\n", data->misfit);
    g_string_append_printf(text, "loaded %u file%s", data->sources->len, ow_plural(data->sources->len));
    if (ends_example)
        g_string_append_printf(text, " in place of the %s", work->state->demo ? "demo" : "built-in tumors");
    if (skipped > 0)
        g_string_append_printf(text, ", skipped %zu file%s", skipped, ow_plural(skipped));
    if (dropped > 0)
        g_string_append_printf(text, ", dropped %zu row%s", dropped, ow_plural(dropped));
    screen_say(screen, STYLE_PLAIN, "%s; key %d tells what was read", text->str, VIEW_DATA + 1);
}

static void report_error(Screen *screen, const Outcome *outcome)
{
    const char *message = outcome->work->error->message;
    bool can_be_settled =
        g_str_equal(outcome->verb, "load") && skipped_pane_add_refusal(screen->panes[PANE_SKIPPED], message);
    screen_say(screen, STYLE_WARNING, "%s%s", message,
               can_be_settled ? "\nEnter on the file shows its columns, to say what they hold" : "");
    if (can_be_settled && !screen_is_typing(screen)) {
        view_show(screen, VIEW_DATA);
        view_focus(screen, PANE_SKIPPED);
    }
    /* Quitting would hide that a file was not written. */
    if (!g_error_matches(outcome->work->error, OW_ERROR, OW_ERROR_CANCELLED))
        screen->quitting = false;
}

static void take_state(Screen *screen)
{
    g_autoptr(OwState) earlier = screen->state;
    screen->state = ow_workspace_state(screen->workspace);
    if (earlier && states_agree(earlier, screen->state, ON_SEEDS))
        return;
    g_clear_pointer(&screen->group, ow_group_free);
    screen->group = screen_has_cohort(screen) ? ow_state_group(screen->state, NULL) : NULL;
}

static void on_outcome(const Outcome *outcome, void *context)
{
    Screen *screen = context;
    if (outcome->partial) {
        show_table(screen, outcome);
        return;
    }
    take_state(screen);
    const Work *work = outcome->work;
    const OwDataset *earlier = work->state->scene->data;
    bool steps_back = g_str_equal(outcome->verb, "undo") || g_str_equal(outcome->verb, "redo");
    bool loaded = outcome->changes && screen->state->scene->data != earlier && !outcome->table && !steps_back;
    bool by_user =
        outcome->kind != ORDER_STARTUP && outcome->kind != ORDER_FOLLOW_UP && outcome->kind != ORDER_QUIET;
    bool warned = warn_of_changed_inputs(screen) ||
                  (screen->message->len > 0 && screen->message_style == STYLE_WARNING);
    if (outcome->changes && (by_user || g_str_equal(outcome->verb, "resume")))
        screen->changed = true;
    if (by_user && !work->error && outcome->changes)
        ranked_note_change(screen, work->state, outcome->kind == ORDER_SLIDE || outcome->kind == ORDER_DRAG);
    if (work->error)
        report_error(screen, outcome);
    else if (outcome->table && by_user)
        show_table(screen, outcome);
    else if (loaded && work->notes->len > 0 && !warned)
        report_load(screen, work);
    else if (by_user && work->notes->len > 0 && !warned)
        screen_say(screen, STYLE_PLAIN, "%s", work->notes->str);
    else if (by_user && !warned)
        screen_say(screen, STYLE_FAINT, ":%s", work->text);
    if (!loaded || !by_user || runner_is_changing(screen->runner))
        return;
    pick_first_seed(screen, ORDER_FOLLOW_UP);
    if ((is_example(work->state) || earlier->sources->len == 0) && !screen->trail)
        view_show(screen, view_home(screen));
}

static void *keep_state(Work *work, GError **error)
{
    ow_resume_keep(work->state, error);
    return NULL;
}

/* A plain start must not put the untouched example in the place of what it offers. */
static bool is_worth_keeping(const Screen *screen)
{
    return !screen->starting && (screen->changed || !is_example(screen->state));
}

static void offer_to_resume(Screen *screen)
{
    g_autofree char *kept = is_example(screen->state) && !screen->changed ? ow_resume_describe() : NULL;
    if (kept && screen->message->len == 0)
        screen_say(screen, STYLE_HEADING, "O goes back to %s", kept);
}

static void follow_state(Screen *screen)
{
    runner_advance(screen->runner);
    take_state(screen);
    if (!screen->starting || runner_is_changing(screen->runner))
        return;
    if (!screen->seeded && pick_first_seed(screen, ORDER_STARTUP)) {
        screen->seeded = true;
        runner_advance(screen->runner);
        return;
    }
    /* Where the focus starts depends on the list of seeds. */
    ranked_update(screen);
    if (!question_settled(screen->panes[PANE_SEEDS]->question))
        return;
    screen->starting = false;
    offer_to_resume(screen);
    if (screen->view == VIEW_EXPLORE && !screen_is_typing(screen))
        view_show(screen, view_home(screen));
}

static void make_panes(Screen *screen)
{
    add_seeds_pane(screen);
    add_ranking_pane(screen);
    add_picture_panes(screen);
    add_evaluation_pane(screen);
    add_parameters_pane(screen);
    add_oncoplot_pane(screen);
    add_models_pane(screen);
    add_layers_pane(screen);
    add_files_pane(screen);
    add_unread_panes(screen);
    add_output_panes(screen);
    add_text_panes(screen);
    for (PaneId id = 0; id < PANE_COUNT; id++)
        if (!screen->panes[id])
            add_live_pane(screen, id);
}

static void start_screen(Screen *screen, OwWorkspace *workspace)
{
    *screen = (Screen){.workspace = workspace,
                       .runner = runner_new(workspace, on_outcome, screen),
                       .buttons = g_array_new(false, false, sizeof(Button)),
                       .search.text = g_string_new(NULL),
                       .message = g_string_new(NULL),
                       .starting = true};
    take_state(screen);
    ranked_start(screen);
    assessments_start(screen);
    screen->keeping = question_new(
        &screen->questions, (QuestionKind){keep_state, g_free, ON_EVERYTHING, .priority = PRIORITY_SOON});
    make_panes(screen);
    prompt_start(workspace);
}

/* Keys that arrive together each find the panes as the key before left them; only the last frame is sent. */
static void take_input(Screen *screen)
{
    bool first = true;
    for (Event event; terminal_read(&event, prompt_is_open()); first = false) {
        if (!first && !screen_is_typing(screen)) {
            ranked_update(screen);
            screen_draw(screen);
        }
        screen_handle(screen, &event);
    }
}

static int explore(Screen *screen)
{
    for (;;) {
        follow_state(screen);
        if (ow_workspace_has_quit(screen->workspace) ||
            (screen->quitting && !runner_is_changing(screen->runner)))
            return EXIT_SUCCESS;
        bool calm = screen_is_calm(screen);
        ranked_update(screen);
        screen_draw(screen);
        screen_show(screen);
        question_ask_if(screen->keeping, screen->state, "", calm && is_worth_keeping(screen));
        bool busy = questions_end_frame(&screen->questions) || runner_current(screen->runner);
        int ending = terminal_wait(busy || !calm ? PROGRESS_MS : -1);
        if (ending)
            return EXIT_BY_SIGNAL + ending;
        take_input(screen);
    }
}

int ow_screen_run(OwWorkspace *workspace, const char *const *startup_commands)
{
    g_autoptr(GError) error = NULL;
    if (!terminal_open(&error)) {
        fprintf(stderr, PACKAGE ": %s\n", error->message);
        return EXIT_FAILURE;
    }
    /* It lasts as long as the program, as the terminal and the prompt do. */
    static Screen screen;
    start_screen(&screen, workspace);
    for (const char *const *command = startup_commands; *command; command++)
        runner_add(screen.runner, ORDER_STARTUP, *command);
    int status = explore(&screen);
    terminal_close();
    g_autoptr(OwState) last = is_worth_keeping(&screen) ? ow_workspace_state(workspace) : NULL;
    runner_cancel(screen.runner);
    questions_stop(&screen.questions);
    runner_stop(screen.runner);
    if (last && !ow_resume_keep(last, &error))
        fprintf(stderr, PACKAGE ": this state is not kept for --resume: %s\n", error->message);
    return status;
}
