/* The model and its parameters. */
#include <string.h>

#include "shell/command.h"

static OwTable *list_models(const OwState *state)
{
    OwTable *table =
        OW_TABLE({"model", OW_TEXT}, {"for", OW_TEXT}, {"in_use", OW_TEXT}, {"summary", OW_TEXT});
    for (unsigned i = 0; i < ow_model_count(); i++) {
        const OwModel *model = ow_model_at(i);
        bool both = model->tasks[OW_TUMORS] && model->tasks[OW_CANCERS];
        ow_table_add_text(table, model->name);
        ow_table_add_text(table,
                          both ? "both" : ow_task_name(model->tasks[OW_TUMORS] ? OW_TUMORS : OW_CANCERS));
        ow_table_add_text(table, model == state->model ? "yes" : "no");
        ow_table_add_text(table, model->summary);
    }
    return table;
}

static bool run_model(OwCall *call, GError **error)
{
    if (call->arg_count == 0) {
        call->table = list_models(call->state);
        return true;
    }
    if (g_ascii_strcasecmp(call->args[0], "default") == 0) {
        ow_state_unchoose_model(ow_call_change(call));
        return true;
    }
    const OwModel *model = ow_model_find(call->args[0], error);
    if (!model)
        return false;
    OwState *state = ow_call_change(call);
    state->model = model;
    state->model_chosen = true;
    return true;
}

static OwParams *params_to_change(OwCall *call)
{
    return &ow_call_change(call)->params[ow_model_index(call->state->model)];
}

static bool run_set(OwCall *call, GError **error)
{
    for (char **word = call->args; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        if (g_strv_length(pair) != 2 || !*pair[0])
            return ow_fail(error, "expected KEY=VALUE with no spaces, such as alpha=0.5, not \"%s\"", *word);
        const OwParam *param = ow_model_param(call->state->model, pair[0], error);
        if (!param || !ow_param_parse(param, pair[1], params_to_change(call), error))
            return false;
    }
    return true;
}

static bool run_params(OwCall *call, G_GNUC_UNUSED GError **error)
{
    OwRun run = ow_state_run(call->state, NULL, call->job);
    OwParams standard = ow_params_standard(run.model->params);
    OwParams paper = ow_params_paper(run.model->params);
    call->table = OW_TABLE({"parameter", OW_TEXT}, {"value", OW_TEXT}, {"default", OW_TEXT},
                           {"range", OW_TEXT}, {"meaning", OW_TEXT}, {"model", OW_TEXT}, {"paper", OW_TEXT});
    for (const OwParam *param = run.model->params; param && param->name; param++) {
        g_autofree char *value = ow_param_text(param, &run.params);
        g_autofree char *standard_value = ow_param_text(param, &standard);
        g_autofree char *paper_value = ow_param_text(param, &paper);
        g_autofree char *range = ow_param_range(param);
        const char *cells[] = {param->name,    value,           standard_value, range,
                               param->meaning, run.model->name, paper_value};
        for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
            ow_table_add_text(call->table, cells[i]);
    }
    return true;
}

static bool run_reset(OwCall *call, GError **error)
{
    const char *word = call->arg_count == 1 ? call->args[0] : "";
    if (ow_same_name(word, "all")) {
        call->next = ow_state_new(call->state);
        return true;
    }
    if (ow_same_name(word, "paper") || ow_same_name(word, "defaults"))
        return ow_state_reset(ow_call_change(call), ow_same_name(word, "paper"), call->job, error);
    OwParams standard = ow_state_starting_params(call->state, call->state->model);
    OwParams *params = params_to_change(call);
    if (call->arg_count == 0)
        *params = standard;
    for (char **name = call->args; *name; name++) {
        const OwParam *param = ow_model_param(call->state->model, *name, error);
        if (!param)
            return false;
        memcpy(&params->value[param->slot], &standard.value[param->slot],
               MAX(param->width, 1) * sizeof(double));
    }
    return true;
}

const OwCommand ow_model_commands[] = {
    {.name = "model",
     .usage = "[NAME|default]",
     .summary = "choose the model",
     .details = "Each model keeps its own parameters. By default the model follows the seeds: heat for "
                "tumors and lists, and trwr for a cancer. Without a name, it lists the models.",
     .example = "model rwrh; params",
     .most_args = 1,
     .noun = OW_A_MODEL,
     .flags = OW_CHANGES,
     .needs = OW_NEEDS_NOTHING,
     .run = run_model},
    {.name = "set",
     .usage = "KEY=VALUE...",
     .summary = "set parameters of the current model",
     .details = "Greek letters work too. alpha and gamma mean different things in heat and in trwr, so pick "
                "the seeds or the model first.",
     .example = "set alpha=0.5 M=exact; params",
     .least_args = 1,
     .most_args = OW_MANY,
     .noun = OW_A_PARAMETER,
     .flags = OW_CHANGES | OW_TAKES_PAIRS | OW_NO_TABLE,
     .needs = OW_NEEDS_NOTHING,
     .run = run_set},
    {.name = "params",
     .usage = "",
     .summary = "list the parameters of the current model",
     .details = "It gives each one's value, default, range and meaning. The column paper has the value that "
                "\"reset paper\" gives.",
     .example = "params",
     .needs = OW_NEEDS_NOTHING,
     .run = run_params},
    {.name = "reset",
     .usage = "[KEY...|paper|defaults|all]",
     .summary = "go back to the defaults, or to the papers' settings",
     .details = "It resets the named parameters of the current model, or all of them.\n"
                "\"reset paper\" gives the papers' models, parameters and seed weights, for all that "
                "follows; \"reset defaults\" ends that. \"reset all\" starts afresh, with nothing loaded.",
     .example = "set alpha=3; reset; params",
     .most_args = OW_MANY,
     .noun = OW_A_PARAMETER,
     .flags = OW_CHANGES | OW_NO_TABLE,
     .needs = OW_NEEDS_NOTHING,
     .run = run_reset},
    {0},
};
