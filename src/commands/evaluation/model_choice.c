/* Which models an evaluating command runs: models= and baselines=. */
#include "commands/evaluation/experiments.h"

static void add_once(GPtrArray *models, const OwModel *model)
{
    if (!g_ptr_array_find(models, model, NULL))
        g_ptr_array_add(models, (void *)model);
}

static void add_suitable(GPtrArray *models, const OwProtocol *protocol, bool baselines)
{
    for (unsigned i = 0; i < ow_model_count(); i++) {
        const OwModel *model = ow_model_at(i);
        bool is_wanted =
            baselines && ow_holds_seeds(protocol) ? model->ignores_seeds : model->baseline == baselines;
        if (is_wanted && ow_protocol_suits(protocol, model, NULL))
            add_once(models, model);
    }
}

static bool add_named(GPtrArray *models, const char *list, const OwProtocol *protocol, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        const OwModel *model = ow_model_find(g_strstrip(*name), error);
        if (!model)
            return false;
        if (!ow_protocol_suits(protocol, model, error)) {
            g_prefix_error(error, "models=%s: ", list);
            return false;
        }
        add_once(models, model);
    }
    return true;
}

const char *ow_named_models(const OwCall *call)
{
    const char *list = ow_call_text(call, "models");
    return list && g_ascii_strcasecmp(list, "all") != 0 ? list : NULL;
}

GPtrArray *ow_call_models_for(const OwCall *call, const OwProtocol *protocol, bool all_by_default,
                              GError **error)
{
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    bool baselines = true;
    if (!ow_call_flag(call, "baselines", &baselines, error))
        return NULL;
    if (ow_named_models(call)) {
        if (!add_named(models, ow_named_models(call), protocol, error))
            return NULL;
    } else {
        add_once(models, ow_holds_seeds(protocol) ? call->state->model
                                                  : ow_state_model_for(call->state, protocol->task));
        if (all_by_default || ow_call_text(call, "models"))
            add_suitable(models, protocol, false);
    }
    if (baselines)
        add_suitable(models, protocol, true);
    return g_steal_pointer(&models);
}
