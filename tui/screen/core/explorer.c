#include "tui/screen/core/explorer.h"

#include "shell/parser.h"
#include "tui/screen/core/prompt.h"

enum { PAUSE_US = 150000 };

void screen_order(Screen *screen, OrderKind kind, const char *start, const char *name)
{
    g_autofree char *quoted = name ? ow_quote(name) : NULL;
    g_autofree char *text = g_strconcat(start, quoted, NULL);
    runner_add(screen->runner, kind, text);
}

void screen_run(Screen *screen, const char *start, const char *name)
{
    screen_order(screen, ORDER_COMMAND, start, name);
}

void screen_say(Screen *screen, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(screen->message, format, arguments);
    va_end(arguments);
    screen->message_style = style;
}

bool screen_is_calm(const Screen *screen)
{
    return g_get_monotonic_time() - screen->last_key_at > PAUSE_US;
}

bool screen_is_typing(const Screen *screen)
{
    return prompt_is_open() || screen->search.open;
}

bool screen_has_network(const Screen *screen)
{
    return screen->state->scene->network_count > 0;
}

bool screen_has_cohort(const Screen *screen)
{
    return ow_scene_has_task(screen->state->scene, OW_TUMORS);
}
