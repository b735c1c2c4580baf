#include "shell/command.h"

#include "base/text.h"

static const OwCommand *const groups[] = {
    ow_load_commands,       ow_builtin_commands,      ow_data_commands,     ow_fetch_commands,
    ow_pick_commands,       ow_seed_commands,         ow_model_commands,    ow_rank_commands,
    ow_predict_commands,    ow_matrix_commands,       ow_shared_commands,   ow_summary_commands,
    ow_driver_commands,     ow_cohort_commands,       ow_contrast_commands, ow_subnetwork_commands,
    ow_pair_commands,       ow_subtype_commands,      ow_survival_commands, ow_finding_commands,
    ow_enrich_commands,     ow_graph_commands,        ow_eval_commands,     ow_compare_commands,
    ow_experiment_commands, ow_significance_commands, ow_picture_commands,  ow_script_commands,
    ow_help_commands,
};

const OwCommand *ow_command_at(unsigned index)
{
    for (size_t group = 0; group < G_N_ELEMENTS(groups); group++)
        for (const OwCommand *command = groups[group]; command->name; command++)
            if (index-- == 0)
                return command;
    return NULL;
}

unsigned ow_command_count(void)
{
    unsigned count = 0;
    while (ow_command_at(count))
        count++;
    return count;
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
