#include "commands/pictures/plot_type.h"

static bool take_word(OwCall *call, const char *word, GError **error)
{
    const char *name = call->command->name;
    const char *equals = strchr(word, '=');
    g_autofree char *key = equals ? g_strndup(word, equals - word) : NULL;
    const OwOption *option = key ? ow_command_find_option(call->command, key) : NULL;
    if (!option && call->arg_count < call->command->most_args) {
        call->args[call->arg_count++] = (char *)word;
        return true;
    }
    if (!equals)
        return ow_fail(error, "plot %s takes no \"%s\"; see help plot", name, word);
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
    OwCommand command = {.name = type->name,
                         .most_args = type->most_args,
                         .options = type->options,
                         .shared_options = type->shared_options};
    g_autoptr(GHashTable) options = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char **args = g_new0(char *, type->most_args + 1);
    OwCall inner = {.command = &command,
                    .state = call->state,
                    .args = args,
                    .options = options,
                    .folder = call->folder,
                    .output = call->output,
                    .job = call->job};
    for (const char *const *word = words; word && *word; word++)
        if (!take_word(&inner, *word, error))
            return false;
    return type->fill(&inner, plot, error);
}

char *ow_pick_title(const OwState *state)
{
    char *title = ow_state_describe_pick(state);
    *title = g_ascii_toupper(*title);
    return title;
}
