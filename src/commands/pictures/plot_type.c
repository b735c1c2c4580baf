#include "commands/pictures/plot_type.h"

static bool take_option(OwCall *call, const char *word, GError **error)
{
    const char *name = call->command->name;
    const char *equals = strchr(word, '=');
    if (!equals)
        return ow_fail(error, "plot %s takes no \"%s\"; see help plot", name, word);
    g_autofree char *key = g_strndup(word, equals - word);
    const OwOption *option = ow_command_find_option(call->command, key);
    if (!option)
        return ow_fail(error, "plot %s takes no %s=; see help plot", name, key);
    if (equals[1] == '\0')
        return ow_fail(error, "%s= needs a value: %s=%s", key, option->name, option->usage);
    if (!g_hash_table_insert(call->options, (char *)option->name, (char *)equals + 1))
        return ow_fail(error, "%s= is given twice", key);
    return true;
}

bool ow_call_plot(const OwCall *call, const OwPlotType *type, const char *const *words, OwPlot *plot,
                  GError **error)
{
    OwCommand command = {
        .name = type->name, .options = type->options, .shared_options = type->shared_options};
    g_autoptr(GHashTable) options = g_hash_table_new(g_str_hash, g_str_equal);
    OwCall inner = {.command = &command,
                    .state = call->state,
                    .args = (char *[]){NULL},
                    .options = options,
                    .folder = call->folder,
                    .job = call->job};
    for (const char *const *word = words; word && *word; word++)
        if (!take_option(&inner, *word, error))
            return false;
    return type->fill(&inner, plot, error);
}

char *ow_pick_title(const OwState *state)
{
    char *title = ow_state_describe_pick(state);
    *title = g_ascii_toupper(*title);
    return title;
}
