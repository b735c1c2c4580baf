/* The command builtin. */
#include "shell/command.h"

static OwTable *list_parts(const OwState *state)
{
    OwTable *table = OW_TABLE({"part", OW_TEXT}, {"in_use", OW_TEXT}, {"holds", OW_TEXT},
                              {"version", OW_TEXT}, {"terms", OW_TEXT});
    for (OwPart part = OW_PART_GENES; part < OW_PART_COUNT; part++) {
        const OwPartInfo *info = ow_part_info(part);
        ow_table_add_text(table, info->name);
        ow_table_add_text(table, ow_dataset_part(state->scene->data, part) ? "yes" : "no");
        ow_table_add_text(table, info->holds);
        ow_table_add_text(table, info->credit);
        ow_table_add_text(table, info->terms);
    }
    return table;
}

static bool run_builtin(OwCall *call, GError **error)
{
    if (call->arg_count == 0) {
        call->table = list_parts(call->state);
        return true;
    }
    bool off = ow_same_name(call->args[0], "off");
    if (!off && !ow_same_name(call->args[0], "on"))
        return ow_fail(error, "builtin takes on or off, not \"%s\"; `load builtin:NAME` adds one part",
                       call->args[0]);
    if (off == call->state->builtin_off)
        return true;
    OwState *state = ow_call_change(call);
    state->builtin_off = off;
    return ow_state_join(state, call->state->scene->data->sources, call->job, error);
}

const OwCommand ow_builtin_commands[] = {
    {.name = "builtin",
     .usage = "[on|off]",
     .summary = "list the built-in data, or do without them",
     .details = "A part joins human data when a command first needs it, unless you have loaded your own of "
                "that kind. `load builtin:NAME` adds a part beside your own, and is the only way to get the "
                "tumors, builtin:tcga. `builtin off` keeps just the parts that were loaded by name.",
     .example = "builtin",
     .most_args = 1,
     .flags = OW_CHANGES,
     .needs = OW_NEEDS_NOTHING,
     .run = run_builtin},
    {0},
};
