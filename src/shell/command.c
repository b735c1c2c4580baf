#include "shell/command.h"

#include "base/random.h"
#include "base/text.h"
#include "shell/parser.h"

static const OwCommand *const groups[] = {
    ow_load_commands,         ow_data_commands,     ow_fetch_commands,      ow_pick_commands,
    ow_seed_commands,         ow_model_commands,    ow_rank_commands,       ow_predict_commands,
    ow_matrix_commands,       ow_shared_commands,   ow_summary_commands,    ow_driver_commands,
    ow_cohort_commands,       ow_contrast_commands, ow_subnetwork_commands, ow_pair_commands,
    ow_subtype_commands,      ow_survival_commands, ow_finding_commands,    ow_enrich_commands,
    ow_graph_commands,        ow_eval_commands,     ow_compare_commands,    ow_experiment_commands,
    ow_significance_commands, ow_picture_commands,  ow_script_commands,     ow_help_commands,
};

const OwCommand *ow_command_at(unsigned index)
{
    for (size_t group = 0; group < G_N_ELEMENTS(groups); group++)
        for (const OwCommand *command = groups[group]; command->name; command++)
            if (index-- == 0)
                return command;
    return NULL;
}

const OwCommand *ow_command_find(const char *name, GError **error)
{
    OwSuggester suggester = {.typed = name};
    for (unsigned i = 0; ow_command_at(i); i++) {
        if (g_ascii_strcasecmp(ow_command_at(i)->name, name) == 0)
            return ow_command_at(i);
        ow_suggester_offer(&suggester, ow_command_at(i)->name);
    }
    ow_suggester_fail(&suggester, "command", "help lists them", error);
    return NULL;
}

const OwOption *ow_command_option(const OwCommand *command, unsigned index)
{
    const OwOption *lists[] = {command->options, command->shared_options};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (const OwOption *option = lists[list]; option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

const OwOption *ow_command_find_option(const OwCommand *command, const char *name)
{
    const OwOption *option = ow_command_option(command, 0);
    for (unsigned i = 1; option && g_ascii_strcasecmp(option->name, name) != 0; i++)
        option = ow_command_option(command, i);
    return option;
}

OwState *ow_call_change(OwCall *call)
{
    if (!call->next)
        call->next = ow_state_copy(call->state);
    return call->next;
}

char *ow_call_path(const OwCall *call, const char *path)
{
    char *full = ow_part_named(path) ? ow_builtin_path(path) : ow_resolve_path(call->folder, path);
    ow_inputs_add(call->state->inputs, full);
    return full;
}

char *ow_call_output_path(const OwCall *call, const char *path, GError **error)
{
    if (*path == '\0')
        return ow_fail_null(error, "the file name is empty");
    g_autofree char *full = ow_resolve_path(call->folder, path);
    if (!g_file_test(full, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&full);

    const GPtrArray *sources = call->state->scene->data->sources;
    for (unsigned i = 0; i < sources->len; i++)
        if (ow_same_file(full, ((const OwSource *)sources->pdata[i])->path))
            return ow_fail_null(error, "%s is loaded as input; write to another file", path);
    for (unsigned i = 0; ow_command_option(call->command, i); i++) {
        const OwOption *option = ow_command_option(call->command, i);
        const char *value = option->noun == OW_A_PATH ? ow_call_text(call, option->name) : NULL;
        g_autofree char *input = value ? ow_resolve_path(call->folder, value) : NULL;
        if (ow_same_file(full, input))
            return ow_fail_null(error, "%s is read by %s=; write to another file", path, option->name);
    }
    if (ow_inputs_have(call->state->inputs, full) || ow_same_file(full, "/dev/stdin"))
        return ow_fail_null(error, "%s was read as input; write to another file", path);
    return g_steal_pointer(&full);
}

const char *ow_call_text(const OwCall *call, const char *key)
{
    return g_hash_table_lookup(call->options, key);
}

bool ow_call_number(const OwCall *call, const char *key, double low, double high, double *value,
                    GError **error)
{
    const char *text = ow_call_text(call, key);
    if (!text || (ow_parse_number(text, value) && *value >= low && *value <= high))
        return true;
    char from[OW_CELL_SIZE];
    char to[OW_CELL_SIZE];
    return ow_fail(error, "%s=%s: expected a number from %s to %s", key, text,
                   ow_format_number(low, OW_SCORE, from), ow_format_number(high, OW_SCORE, to));
}

bool ow_call_count(const OwCall *call, const char *key, size_t low, size_t high, size_t *value,
                   GError **error)
{
    const char *text = ow_call_text(call, key);
    guint64 count = *value;
    if (text && !g_ascii_string_to_unsigned(text, 10, low, high, &count, NULL))
        return ow_fail(error, "%s=%s: expected a whole number from %zu to %zu", key, text, low, high);
    *value = count;
    return true;
}

bool ow_call_top(const OwCall *call, size_t *value, GError **error)
{
    const char *text = ow_call_text(call, "top");
    if (text && g_ascii_strcasecmp(text, "all") == 0)
        *value = SIZE_MAX;
    else if (!ow_call_count(call, "top", 1, UINT32_MAX, value, NULL))
        return ow_fail(error, "top=%s: expected a whole number from 1, or all", text);
    return true;
}

bool ow_call_seed(const OwCall *call, uint64_t *value, GError **error)
{
    size_t seed = OW_DEFAULT_SEED;
    bool valid = ow_call_count(call, "seed", 0, UINT32_MAX, &seed, error);
    *value = seed;
    return valid;
}

bool ow_call_flag(const OwCall *call, const char *key, bool *value, GError **error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    const char *text = ow_call_text(call, key);
    for (size_t i = 0; text && i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return !text || ow_fail(error, "%s=%s: expected yes or no", key, text);
}

bool ow_call_choice(const OwCall *call, const char *key, unsigned *value, GError **error)
{
    const char *text = ow_call_text(call, key);
    if (!text)
        return true;
    g_auto(GStrv) choices = g_strsplit(ow_command_find_option(call->command, key)->usage, "|", -1);
    for (unsigned i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(text, choices[i]) == 0) {
            *value = i;
            return true;
        }
    }
    g_autofree char *listed = g_strjoinv(" or ", choices);
    return ow_fail(error, "%s=%s: expected %s", key, text, listed);
}

bool ow_call_weights(const OwCall *call, bool *by_drivers, GError **error)
{
    enum { DRIVERS, OTHER };
    unsigned choice = *by_drivers ? DRIVERS : OTHER;
    bool valid = ow_call_choice(call, "weights", &choice, error);
    *by_drivers = choice == DRIVERS;
    return valid;
}

bool ow_call_layer(const OwCall *call, const OwRanking *ranking, unsigned *value, GError **error)
{
    const OwDataset *data = call->state->scene->data;
    const char *text = ow_call_text(call, "layer");
    g_autoptr(GString) scored = g_string_new(NULL);
    for (unsigned layer = 0; layer < ranking->layer_count; layer++) {
        if (!ranking->values[layer])
            continue;
        if (!text || ow_dataset_find_layer(data, text) == layer) {
            *value = layer;
            return true;
        }
        g_string_append_printf(scored, "%s%s", scored->len ? ", " : "", ow_layer(data, layer)->name);
    }
    return ow_fail(error, "layer=%s: here %s ranks only %s", text, call->state->model->name, scored->str);
}

static void pass_option(const OwCall *call, const OwOption *option, GString *command)
{
    const char *value = ow_call_text(call, option->name);
    if (!value)
        return;
    double number = 0;
    bool is_path = option->noun == OW_A_PATH && !ow_parse_number(value, &number);
    g_autofree char *path = is_path ? ow_call_path(call, value) : NULL;
    g_autofree char *quoted = ow_quote(path ? path : value);
    g_string_append_printf(command, " %s=%s", option->name, quoted);
}

char *ow_passed_options(const OwCall *call, const OwOption *options)
{
    GString *words = g_string_new(NULL);
    for (; options->name; options++)
        pass_option(call, options, words);
    return g_string_free(words, false);
}

char *ow_passed_words(const OwCall *call, const char *own)
{
    GString *words = g_string_new(NULL);
    for (unsigned i = 0; i < call->arg_count; i++) {
        /* It may be KEY=VALUE for another command, so its "=" stays outside the quotes. But if KEY is one
         * of this command's options, the user has quoted it, as in "site=GBM & stage=late". */
        g_auto(GStrv) sides = g_strsplit(call->args[i], "=", 2);
        bool is_pair = sides[0] && sides[1] && !ow_command_find_option(call->command, sides[0]);
        g_autofree char *key = ow_quote(is_pair ? sides[0] : call->args[i]);
        g_autofree char *value = is_pair ? ow_quote(sides[1]) : NULL;
        g_string_append_printf(words, " %s%s%s", key, value ? "=" : "", value ? value : "");
    }
    for (unsigned i = 0; ow_command_option(call->command, i); i++)
        if (!ow_text_is(ow_command_option(call->command, i)->name, own))
            pass_option(call, ow_command_option(call->command, i), words);
    return g_string_free(words, false);
}
