#include "tui/screen/frame.h"

#include "tui/screen/core/assessment.h"
#include "tui/screen/core/prompt.h"
#include "tui/screen/core/ranked.h"
#include "tui/screen/core/views.h"

enum { LEAST_WIDTH = 50, LEAST_HEIGHT = 12, MOST_MESSAGE_ROWS = 6, PROGRESS_WIDTH = 20 };

static const char demo_label[] =
    "Demo: a model-labelled teaching set with simulated tumors, not for research";

static void draw_button(Screen *screen, Rect *line, const char *key, const char *shown, const char *label)
{
    Rect area = cut_left(line, text_width(shown) + text_width(label) + 3);
    g_array_append_vals(screen->buttons, &(Button){area, .key = g_intern_string(key)}, 1);
    draw_format(&area, STYLE_HEADING, " %s", shown);
    draw_format(&area, STYLE_PLAIN, " %s", label);
}

static char *describe_networks(const OwScene *scene, int room)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < scene->network_count; i++)
        g_string_append_printf(text, "%s%s", i ? " + " : "", scene->network_sets[i]->name);
    if (text_width(text->str) > room && scene->network_count > 1)
        g_string_printf(text, "%u networks", scene->network_count);
    return g_string_free(text, false);
}

static void draw_top_line(Screen *screen, Rect line)
{
    Rect help = cut_right(&line, 8);
    draw_button(screen, &help, "?", "?", "help");
    if (line.width >= 76)
        draw_text(&line, STYLE_STRONG, PACKAGE " ");
    bool roomy = line.width >= 66;
    for (ViewId view = 0; view < NUMBERED_VIEWS; view++) {
        char key[] = {(char)('1' + view), '\0'};
        Rect tab = line;
        draw_button(screen, &line, key, key, roomy || view == screen->view ? view_name(view) : "");
        if (view == screen->view)
            draw_restyle(cut_left(&tab, line.x - tab.x), STYLE_CURSOR);
    }
    g_autofree char *networks = describe_networks(screen->state->scene, line.width - 16);
    if (line.width >= 26 && *networks)
        draw_right(rect_inset(line, 2, 0), STYLE_FAINT, "%s on %s", screen->state->model->name, networks);
}

/* Rows that follow each other with the same hint share one entry: "←→ adjust". */
static const OwKeyBinding *draw_hint(Screen *screen, Rect *line, const OwKeyBinding *first)
{
    static const char *const arrows[][2] = {{"Left", "←"}, {"Right", "→"}, {"Up", "↑"}, {"Down", "↓"}};
    g_autoptr(GString) shown = g_string_new(NULL);
    g_autofree char *name = NULL;
    const OwKeyBinding *key = first;
    for (; key->scope == first->scope && g_strcmp0(key->hint, first->hint) == 0; key++) {
        g_free(name);
        name = g_strndup(key->keys, strcspn(key->keys, " "));
        const char *symbol = name;
        for (size_t i = 0; i < G_N_ELEMENTS(arrows); i++)
            symbol = g_str_equal(name, arrows[i][0]) ? arrows[i][1] : symbol;
        g_string_append(shown, symbol);
    }
    if (text_width(shown->str) + text_width(first->hint) + 3 <= line->width)
        draw_button(screen, line, name, shown->str, first->hint);
    else
        line->width = 0;
    return key;
}

static void draw_hints(Screen *screen, Rect line, OwKeyScope scope)
{
    for (const OwKeyBinding *key = ow_keys; key->keys;)
        key = key->scope == scope && key->hint && key->action != OW_DO_QUIT ? draw_hint(screen, &line, key)
                                                                            : key + 1;
}

static void draw_key_bar(Screen *screen, Rect line)
{
    if (screen_is_typing(screen)) {
        draw_button(screen, &line, "", "Enter", prompt_is_open() ? "do it" : "keep");
        draw_button(screen, &line, "", "Esc", "back");
        draw_button(screen, &line, "", "↑↓", prompt_is_open() ? "history" : "move");
        if (!prompt_is_open() && screen->search.filters && screen->focus != PANE_SEEDS)
            draw_text(&line, STYLE_FAINT, "  such as: q<0.1  z>3  not known  brca");
        if (prompt_is_open()) {
            draw_button(screen, &line, "", "Tab", "complete");
            draw_button(screen, &line, "", "Ctrl-R", "search history");
        }
        return;
    }
    /* The common keys have the right half, so where they stand depends on the terminal's width alone. */
    Rect common = cut_right(&line, line.width / 2);
    Rect last = cut_right(&common, text_width(" q close "));
    draw_button(screen, &last, "q", "q", screen->trail ? "close" : "quit");
    draw_text(&common, STYLE_FAINT, "│");
    draw_hints(screen, common, OW_KEYS_EVERYWHERE);
    if (screen->trail)
        draw_button(screen, &line, "Esc", "Esc", "back");
    draw_hints(screen, line, screen->panes[screen->focus]->ops->scope);
}

static void draw_progress(const Screen *screen, Work *work, Rect line)
{
    double fraction = work->fraction;
    g_autofree char *progress = work_progress(work);
    const char *way_out = screen->quitting ? "  quits when done; Ctrl-C stops now" : "  Ctrl-C cancels";
    draw_left(cut_right(&line, text_width(way_out)), STYLE_FAINT, way_out);
    if (fraction >= 0) {
        Rect bar = cut_left(&line, MIN(PROGRESS_WIDTH, line.width / 4));
        draw_fill(bar, STYLE_FAINT, "─");
        draw_bar(bar, STYLE_ACCENT, fraction);
        cut_left(&line, 1);
    }
    draw_format(&line, STYLE_STRONG, "%s  ", progress);
    draw_left(line, STYLE_FAINT, work->text);
}

/* A long message grows upwards, over the panes. */
static void draw_message(const Screen *screen, Rect line)
{
    int rows = MIN(paragraph_height(screen->message->str, line.width), MOST_MESSAGE_ROWS);
    Rect area = {line.x, line.y + 1 - rows, line.width, rows};
    draw_fill(rect_inset(area, -1, 0), STYLE_PLAIN, " ");
    draw_paragraph(&area, screen->message_style, screen->message->str);
}

static void draw_status(Screen *screen, Rect line)
{
    int needed = text_width(screen->message->str);
    bool echo = screen->message_style == STYLE_FAINT;
    if (screen->state->demo && needed + (int)sizeof demo_label < line.width) {
        draw_message(screen, line);
        draw_right(line, STYLE_SEED, "%s", demo_label);
    } else if (screen->state->demo && (echo || needed == 0)) {
        draw_left(line, STYLE_SEED, demo_label);
    } else if (echo) {
        draw_left(line, STYLE_FAINT, screen->message->str);
    } else {
        draw_message(screen, line);
    }
}

/* Returns the caret's column, or -1. While the line is taken, a message stands above it. */
static int draw_bottom_line(Screen *screen, Rect line, Rect above)
{
    Work *work = runner_current(screen->runner);
    if (!screen_is_typing(screen) && !(work && work_is_late(work))) {
        draw_status(screen, line);
        return -1;
    }
    if (screen->message->len > 0 && screen->message_style != STYLE_FAINT)
        draw_message(screen, (Rect){line.x, line.y - 1, line.width, 1});
    if (prompt_is_open())
        return prompt_draw(line, above);
    if (screen->search.open) {
        draw_right(cut_right(&line, 10), STYLE_WARNING, "%s", screen->search.missed ? "no match" : "");
        return draw_typed(line, screen->search.filters && screen->focus != PANE_SEEDS ? "only: " : "/",
                          screen->search.text->str, screen->search.text->len);
    }
    draw_progress(screen, work, line);
    return -1;
}

/* It ends in dots until every pane has its answer. */
static char *describe_subject(const Screen *screen)
{
    bool waits = false;
    for (PaneId id = 0; id < PANE_COUNT; id++) {
        const Pane *pane = screen->panes[id];
        waits = waits || (pane->area.width > 0 && pane->pending && pane->pending->stale);
    }
    g_autofree char *pick = ow_state_describe_pick(screen->state);
    const char *name = screen->view >= FIRST_CARD_VIEW ? screen->card.name : NULL;
    if (screen->view == VIEW_COHORT && screen->focus != PANE_SEEDS)
        name = screen->driver;
    return g_strdup_printf(PACKAGE " | %s | %s | %s%s", pick, view_name(screen->view), name ? name : "",
                           waits ? " ..." : "");
}

/* It names what the ranking on the screen was made from. */
static char *window_title(const Screen *screen)
{
    const OwState *state = screen->shown.state;
    if ((screen->view >= VIEW_COHORT && screen->view <= VIEW_SUBTYPES) || screen->view >= FIRST_CARD_VIEW)
        return describe_subject(screen);
    if (!state)
        return g_strdup(PACKAGE);
    g_autofree char *pick = ow_state_describe_pick(state);
    OwRun run = ow_state_run(state, NULL, NULL);
    g_autofree char *settings = ow_run_words(&run);
    const char *name = selected_name(screen);
    GString *title = g_string_new(NULL);
    g_string_printf(title, PACKAGE " | %s | %s%s | %s", pick, state->model->name, settings, name ? name : "");
    for (Scope scope = 0; scope < SCOPES; scope++) {
        const Question *question = screen->evaluations[scope];
        const Assessment *own = question->value;
        if (own && !own->estimate && states_agree(question->answered->state, state, question->kind.inputs))
            g_string_append_printf(title, " | %sAUC %.4f", scope == SCOPE_SEEDS ? "seeds' " : "",
                                   own->metrics.auc);
    }
    return g_string_free(title, false);
}

/* One line that says where a card was reached from, or what is missing. */
static void draw_guide(const Screen *screen, Rect *area)
{
    if (screen->view >= FIRST_CARD_VIEW) {
        g_autofree char *trail = trail_text(screen);
        Rect line = rect_inset(cut_top(area, 1), 1, 0);
        const char *start = trail;
        while (text_width(start) > line.width && strstr(start + 1, "›"))
            start = strstr(start + 1, "›");
        draw_left(line, STYLE_STRONG, start);
    } else if (screen->view < VIEW_DATA && screen_has_cohort(screen) && !screen_has_network(screen)) {
        draw_left(rect_inset(cut_bottom(area, 1), 1, 0), STYLE_ACCENT,
                  "A network adds new candidates and subnetworks: :fetch string, or o to open one");
    }
}

void screen_draw(Screen *screen)
{
    Rect area = draw_begin();
    g_array_set_size(screen->buttons, 0);
    screen->caret = (Rect){.x = -1};
    screen->too_small = area.width < LEAST_WIDTH || area.height < LEAST_HEIGHT;
    if (screen->too_small) {
        g_autofree char *text =
            g_strdup_printf("Terminal too small: %dx%d\nIt needs %dx%d, and is best from 80x24\nq quits",
                            area.width, area.height, LEAST_WIDTH, LEAST_HEIGHT);
        draw_notice(area, STYLE_PLAIN, text);
        return;
    }
    draw_top_line(screen, cut_top(&area, 1));
    draw_key_bar(screen, cut_bottom(&area, 1));
    Rect status = rect_inset(cut_bottom(&area, 1), 1, 0);
    draw_guide(screen, &area);
    view_cycle_focus(screen, 0);
    view_lay_out(screen, area);
    for (PaneId pane = 0; pane < PANE_COUNT && !screen->starting; pane++)
        if (screen->panes[pane]->area.width > 0)
            pane_draw(screen->panes[pane]);
    if (screen->starting)
        draw_notice(area, STYLE_FAINT, "Loading…");
    int cursor = draw_bottom_line(screen, status, area);
    screen->caret = (Rect){cursor, status.y, 1, 1};
}

void screen_show(const Screen *screen)
{
    g_autofree char *title = window_title(screen);
    terminal_show(screen->caret.x, screen->caret.y, title);
}
