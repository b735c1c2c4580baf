/* The explorer's life: start, then read input, collect results and draw, until it is told to end. */
#include "tui/screen/screen.h"

#include <stdio.h>

#include "base/text.h"
#include "tui/screen/core/assessment.h"
#include "tui/screen/core/layout.h"
#include "tui/screen/core/prompt.h"
#include "tui/screen/core/ranked.h"
#include "tui/screen/frame.h"
#include "tui/screen/input.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/panes/seed_list.h"

enum { PROGRESS_MS = 100, EXIT_BY_SIGNAL = 128, MOST_NOTE_LINES = 3 };

static void show_table(Screen *screen, const Outcome *outcome)
{
    output_pane_show(screen->panes[PANE_OUTPUT], outcome);
    if (screen->message_style == STYLE_FAINT)
        g_string_truncate(screen->message, 0);
    /* A user who has gone on exploring is not pulled away from it. */
    if (screen->last_key_at > outcome->asked_at + G_USEC_PER_SEC / 2)
        screen_say(screen, STYLE_HEADING, "%s is done: key %d shows its table", outcome->command->name,
                   VIEW_OUTPUT + 1);
    else
        view_show(screen, VIEW_OUTPUT);
}

static bool pick_first_seed(Screen *screen, const OwState *state, OrderKind kind)
{
    g_autofree char *command = state->pick.kind == OW_NO_SEEDS ? first_seed_command(state) : NULL;
    if (command)
        runner_add(screen->runner, kind, command);
    return command != NULL;
}

static void report_load(Screen *screen, const OwState *state, const Outcome *outcome)
{
    g_auto(GStrv) lines = g_strsplit(outcome->notes, "\n", MOST_NOTE_LINES + 1);
    unsigned files = state->scene->data->sources->len;
    const char *misfit = state->scene->data->misfit;
    bool ends_demo = outcome->state->demo && !state->demo;
    if (g_strv_length(lines) <= MOST_NOTE_LINES && !screen->starting && !ends_demo)
        screen_say(screen, STYLE_PLAIN, "%s", outcome->notes);
    else if (!state->demo)
        screen_say(screen, STYLE_PLAIN,
                   "%s%sloaded %u file%s%s; the Data view (key %d) says what was read, merged and dropped",
                   misfit ? misfit : "", misfit ? "\n" : "", files, ow_plural(files),
                   ends_demo ? " in place of the demo" : "", VIEW_DATA + 1);
}

static void on_outcome(const Outcome *outcome, void *context)
{
    Screen *screen = context;
    g_autoptr(OwState) state = ow_workspace_state(screen->workspace);
    bool loaded = state->scene->data != outcome->state->scene->data && !outcome->table;
    bool by_user = outcome->kind != ORDER_STARTUP && outcome->kind != ORDER_FOLLOW_UP;
    bool warned = screen->message->len > 0 && screen->message_style == STYLE_WARNING;
    if (outcome->error)
        screen_say(screen, STYLE_WARNING, "%s", outcome->error->message);
    else if (outcome->table && by_user)
        show_table(screen, outcome);
    else if (loaded && *outcome->notes && !warned)
        report_load(screen, state, outcome);
    else if (by_user && *outcome->notes && !warned)
        screen_say(screen, STYLE_PLAIN, "%s", outcome->notes);
    else if (by_user && !warned)
        screen_say(screen, STYLE_FAINT, ":%s", outcome->text);
    /* Quitting would hide that a file was not written. */
    if (outcome->error && !g_error_matches(outcome->error, OW_ERROR, OW_ERROR_CANCELLED))
        screen->quitting = false;
    if (loaded && by_user && !g_str_has_prefix(outcome->text, "undo") && !runner_is_changing(screen->runner))
        pick_first_seed(screen, state, ORDER_FOLLOW_UP);
}

static void follow_state(Screen *screen)
{
    runner_advance(screen->runner);
    g_clear_pointer(&screen->state, ow_state_unref);
    screen->state = ow_workspace_state(screen->workspace);
    if (!screen->starting || runner_is_changing(screen->runner))
        return;
    if (!screen->seeded && pick_first_seed(screen, screen->state, ORDER_STARTUP)) {
        screen->seeded = true;
        runner_advance(screen->runner);
        return;
    }
    screen->starting = false;
    if (screen->state->scene->data->sources->len == 0)
        view_show(screen, VIEW_DATA);
}

static void make_panes(Screen *screen)
{
    static Pane *(*const makers[PANE_COUNT])(Screen * screen) = {
        [PANE_SEEDS] = seeds_pane_new,
        [PANE_RANKING] = ranking_pane_new,
        [PANE_SUBNETWORK] = subnetwork_pane_new,
        [PANE_EVALUATION] = evaluation_pane_new,
        [PANE_PARAMETERS] = parameters_pane_new,
        [PANE_MODELS] = models_pane_new,
        [PANE_LAYERS] = layers_pane_new,
        [PANE_READINESS] = readiness_pane_new,
        [PANE_LOAD_REPORT] = load_report_pane_new,
        [PANE_OUTPUT] = output_pane_new,
        [PANE_HELP] = help_pane_new,
    };
    for (PaneId id = 0; id < PANE_COUNT; id++)
        screen->panes[id] = makers[id] ? makers[id](screen) : live_pane_new(screen, id);
}

static void start_screen(Screen *screen, OwWorkspace *workspace)
{
    *screen = (Screen){.workspace = workspace,
                       .state = ow_workspace_state(workspace),
                       .runner = runner_new(workspace, on_outcome, screen),
                       .questions = questions_new(),
                       .buttons = g_array_new(false, false, sizeof(Button)),
                       .search.text = g_string_new(NULL),
                       .message = g_string_new(NULL),
                       .starting = true};
    ranked_start(screen);
    screen->evaluation = assessment_question_new(screen, PRIORITY_LATER);
    make_panes(screen);
    prompt_start(workspace);
}

static void clear_screen(Screen *screen)
{
    prompt_close();
    runner_cancel(screen->runner);
    questions_free(screen->questions);
    runner_free(screen->runner);
    for (PaneId id = 0; id < PANE_COUNT; id++)
        pane_free(screen->panes[id]);
    ranked_set(&screen->shown, NULL);
    ranked_set(&screen->earlier, NULL);
    ranked_set(&screen->pinned, NULL);
    ow_state_unref(screen->state);
    g_array_unref(screen->buttons);
    g_string_free(screen->search.text, true);
    g_string_free(screen->message, true);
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
        bool busy = questions_end_frame(screen->questions) || runner_current(screen->runner);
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
    Screen screen;
    start_screen(&screen, workspace);
    for (const char *const *command = startup_commands; *command; command++)
        runner_add(screen.runner, ORDER_STARTUP, *command);
    int status = explore(&screen);
    terminal_close();
    clear_screen(&screen);
    return status;
}
