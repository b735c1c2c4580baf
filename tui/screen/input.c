#include "tui/screen/input.h"

#include "tui/screen/core/prompt.h"
#include "tui/screen/core/ranked.h"
#include "tui/screen/core/views.h"
#include "tui/screen/panes/panes.h"

enum { LONGEST_PASTE = 1 << 20, LONGEST_SEARCH = 200 };

static Pane *focused(const Screen *screen)
{
    return screen->panes[screen->focus];
}

static void open_search(Screen *screen, bool filters)
{
    Pane *pane = focused(screen);
    screen->search.open = filters ? pane->ops->filtered != NULL : pane->ops->match != NULL;
    screen->search.filters = filters;
    screen->search.missed = false;
    screen->search.origin = pane->cursor;
    g_string_truncate(screen->search.text, 0);
}

static void apply_search(Screen *screen)
{
    Pane *pane = focused(screen);
    const char *text = screen->search.text->str;
    if (screen->search.filters) {
        pane_set_filter(pane, text);
        screen->search.missed = pane->count == 0;
    } else if (*text) {
        screen->search.missed = !pane_search(pane, text, screen->search.origin, 0);
    } else {
        screen->search.missed = false;
        pane_move_to(pane, screen->search.origin);
    }
}

static void search_again(Screen *screen, int direction)
{
    Pane *pane = focused(screen);
    const char *text = screen->search.text->str;
    if (!*text)
        screen_say(screen, STYLE_PLAIN, "/ starts a search");
    else if (!pane_search(pane, text, pane->cursor + pane->count + direction, direction))
        screen_say(screen, STYLE_WARNING, "nothing here matches \"%s\"", text);
}

static void go_back(Screen *screen)
{
    Pane *pane = focused(screen);
    if (pane->filter || runner_is_previewing(screen->runner)) {
        runner_add(screen->runner, ORDER_TAKE_BACK, NULL);
        if (pane->filter)
            pane_set_filter(pane, NULL);
    } else if (screen->filled) {
        screen->filled = false;
    } else if (!view_back(screen)) {
        view_show(screen, view_home(screen));
    }
}

static void end_search(Screen *screen, bool keep)
{
    screen->search.open = false;
    if (keep && screen->focus == PANE_SEEDS) {
        pane_act(focused(screen), OW_DO_ENTER);
    } else if (!keep) {
        g_string_truncate(screen->search.text, 0);
        apply_search(screen);
        if (runner_is_previewing(screen->runner))
            go_back(screen);
    }
}

static void type_search(Screen *screen, const Event *event)
{
    GString *text = screen->search.text;
    bool erases = g_str_equal(event->name, "Backspace");
    if (event->kind == EVENT_PASTE || event->printable) {
        const char *added = event->kind == EVENT_PASTE ? event->paste : event->bytes;
        size_t length = strcspn(added, "\t\n");
        g_string_append_len(text, added, text->len + length <= LONGEST_SEARCH ? (gssize)length : 0);
    } else if (erases && text->len > 0) {
        g_string_truncate(text, (size_t)(g_utf8_prev_char(text->str + text->len) - text->str));
    } else if (g_str_equal(event->name, "Ctrl-U") || g_str_equal(event->name, "Ctrl-W")) {
        g_string_truncate(text, 0);
    } else {
        const OwKeyBinding *key = ow_key_find(event->name, OW_KEYS_MOVING);
        if (g_str_equal(event->name, "Enter") || g_str_equal(event->name, "Tab"))
            end_search(screen, true);
        else if (erases || (key && (key->action == OW_DO_BACK || key->action == OW_DO_CANCEL)))
            end_search(screen, false);
        else if (key && key->scope == OW_KEYS_MOVING)
            pane_act(focused(screen), key->action);
        return;
    }
    apply_search(screen);
    /* In the browser, the slash that opened the search may have been the start of a path. */
    if (screen->focus == PANE_FILES && strchr(text->str, '/')) {
        bool is_whole = event->kind == EVENT_PASTE;
        g_autofree char *command =
            is_whole ? paste_as_command(text->str, true) : g_strconcat("load /", text->str, NULL);
        end_search(screen, false);
        prompt_open(command);
    }
}

static void slide(Screen *screen, const char *name)
{
    char key[] = {g_ascii_tolower(name[0]), '\0'};
    if (parameters_pane_follow(screen->panes[PANE_PARAMETERS], key) || runner_is_changing(screen->runner))
        runner_slide(screen->runner, key, g_ascii_isupper(name[0]) ? 1 : -1);
    else
        screen_say(screen, STYLE_PLAIN, "%s has no slider on %s", screen->state->model->name, name);
}

static void cancel(Screen *screen)
{
    if (runner_cancel(screen->runner))
        return;
    screen->questions.paused = true;
    screen_say(screen, STYLE_PLAIN, "background work is stopped until the next key; q quits");
}

static void pin(Screen *screen)
{
    bool pins = !screen->pinned.ranking;
    ranked_set(&screen->pinned, pins ? &screen->shown : NULL);
    if (screen->pinned.ranking)
        screen_say(screen, STYLE_PLAIN, "pinned: ranks and AUC are now compared with this state; p unpins");
}

/* If the text ends in a file's name, that is numbered until it is free, so Enter alone loses nothing. */
static char *with_free_name(const char *text)
{
    const char *space = strrchr(text, ' ');
    const char *name = space ? space + 1 : text;
    const char *ending = strrchr(name, '.');
    char *line = g_strdup(text);
    for (unsigned number = 2; ending && g_file_test(line + (name - text), G_FILE_TEST_EXISTS); number++) {
        g_free(line);
        line = g_strdup_printf("%.*s-%u%s", (int)(ending - text), text, number, ending);
    }
    return line;
}

static void offer(const char *command)
{
    g_autofree char *line = with_free_name(command);
    prompt_open(line);
}

/* From the seeds or the sliders, it is the view's main result that is written. */
static void offer_to_write(Screen *screen)
{
    PaneId panes[MOST_PANES];
    unsigned count = view_panes(screen, panes);
    Pane *pane = focused(screen);
    for (unsigned i = 0; i < count && !pane->ops->export; i++)
        pane = screen->panes[panes[i]];
    Export *export = &screen->export;
    export_clear(export);
    if (pane->ops->export)
        *export = pane->ops->export(pane);
    g_autofree char *title = g_strdelimit(g_ascii_strdown(pane->title->str, -1), " ", '-');
    g_autofree char *name = export->file ? g_strdup(export->file) : g_strconcat(title, ".tsv", NULL);
    g_autofree char *file = with_free_name(name);
    g_autofree char *command = export->command ? g_strconcat(export->command, " > ", file, NULL) : NULL;
    if (command)
        prompt_open(command);
    else if (export->save)
        prompt_ask_for_file(file);
    else
        screen_say(screen, STYLE_PLAIN, "there is nothing to write here");
}

static void toggle_help(Screen *screen)
{
    if (screen->view == VIEW_HELP) {
        view_back(screen);
        return;
    }
    screen->explained = screen->focus;
    screen->panes[PANE_HELP]->cursor = 0;
    view_show(screen, VIEW_HELP);
}

static void browse(Screen *screen)
{
    files_pane_list_again(screen->panes[PANE_FILES]);
    view_show(screen, VIEW_FILES);
}

static void quit(Screen *screen)
{
    if (!screen->too_small && view_back(screen))
        return;
    /* A file that is being written gets to finish, unless the user insists. */
    if (screen->quitting || screen->starting || !runner_is_changing(screen->runner))
        runner_cancel(screen->runner);
    screen->quitting = true;
}

static void navigate(Screen *screen, OwAction action, const char *name)
{
    switch (action) {
    case OW_DO_VIEW:
        view_show(screen, (ViewId)(name[0] - '1'));
        break;
    case OW_DO_MODELS:
        view_show(screen, VIEW_MODELS);
        view_focus(screen, PANE_MODELS);
        break;
    case OW_DO_NEXT_PANE:
    case OW_DO_PREVIOUS_PANE:
        view_cycle_focus(screen, action == OW_DO_NEXT_PANE ? 1 : -1);
        break;
    case OW_DO_FILL_SCREEN:
        screen->filled = !screen->filled;
        break;
    case OW_DO_SEARCH:
    case OW_DO_FILTER:
        open_search(screen, action == OW_DO_FILTER);
        break;
    case OW_DO_NEXT_MATCH:
    case OW_DO_PREVIOUS_MATCH:
        search_again(screen, action == OW_DO_NEXT_MATCH ? 1 : -1);
        break;
    default:
        pane_act(focused(screen), action);
    }
}

static void press(Screen *screen, const char *name)
{
    static void (*const simple[])(Screen * screen) = {
        [OW_DO_QUIT] = quit,   [OW_DO_BACK] = go_back,         [OW_DO_CANCEL] = cancel,
        [OW_DO_PIN] = pin,     [OW_DO_WRITE] = offer_to_write, [OW_DO_HELP] = toggle_help,
        [OW_DO_OPEN] = browse,
    };
    const OwKeyBinding *key = ow_key_find(name, focused(screen)->ops->scope);
    if (!key)
        return;
    if (key->action == OW_DO_RUN)
        screen_run(screen, key->command, NULL);
    else if (key->action == OW_DO_PROMPT)
        offer(key->command);
    else if (key->action == OW_DO_SLIDE)
        slide(screen, name);
    else if (key->action < G_N_ELEMENTS(simple) && simple[key->action])
        simple[key->action](screen);
    else
        navigate(screen, key->action, name);
}

static void point(Screen *screen, const Event *event)
{
    for (unsigned i = 0; i < screen->buttons->len && event->kind == EVENT_CLICK; i++) {
        const Button *button = &g_array_index(screen->buttons, Button, i);
        if (!rect_holds(button->area, event->x, event->y))
            continue;
        if (button->pane) {
            view_focus(screen, button->pane->id);
            button->pane->ops->click(button->pane, button->index);
        } else {
            press(screen, button->key);
        }
        return;
    }
    for (PaneId pane = 0; pane < PANE_COUNT; pane++) {
        if (rect_holds(screen->panes[pane]->area, event->x, event->y)) {
            view_focus(screen, pane);
            pane_point(screen->panes[pane], event);
        }
    }
}

static void type_command(Screen *screen, const Event *event)
{
    g_autofree char *line = prompt_feed(event);
    if (!line || !*g_strstrip(line))
        return;
    if (prompt_is_for_file())
        runner_write(screen->runner, &screen->export, line);
    else
        screen_run(screen, line, NULL);
}

void screen_handle(Screen *screen, const Event *event)
{
    if (event->kind == EVENT_DRAG || event->kind == EVENT_RELEASE) {
        parameters_pane_drag(screen->panes[PANE_PARAMETERS], event);
        return;
    }
    const OwKeyBinding *key = ow_key_find(event->name, OW_KEYS_EVERYWHERE);
    /* A message that arrives during typing has not been read yet. */
    if (!prompt_is_open() || g_str_equal(event->name, "Enter"))
        g_string_truncate(screen->message, 0);
    screen->last_key_at = g_get_monotonic_time();
    screen->questions.paused = false;
    if (key && key->action == OW_DO_SUSPEND) {
        terminal_suspend();
    } else if (key && key->action == OW_DO_REPAINT) {
        terminal_repaint();
    } else if (event->kind == EVENT_PASTE && strlen(event->paste) > LONGEST_PASTE) {
        prompt_close();
        screen_say(screen, STYLE_WARNING,
                   "that paste is past the limit of 1 MB; use seeds file=FILE or load");
    } else if (event->kind >= EVENT_CLICK) {
        if (!prompt_is_open())
            point(screen, event);
    } else if (prompt_is_open()) {
        type_command(screen, event);
    } else if (screen->search.open) {
        type_search(screen, event);
    } else if (event->kind == EVENT_PASTE) {
        g_autofree char *command = paste_as_command(event->paste, screen->focus == PANE_FILES);
        prompt_open(command);
    } else {
        press(screen, event->name);
    }
}
