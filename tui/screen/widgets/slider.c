#include "tui/screen/widgets/slider.h"

unsigned slider_count(const OwModel *model)
{
    unsigned count = 0;
    while (model->params && model->params[count].name)
        count++;
    return count;
}

const OwParam *slider_find(const OwModel *model, const char *name)
{
    for (const OwParam *param = model->params; param && param->name; param++)
        if (g_str_equal(param->name, name) || (param->key == name[0] && name[1] == '\0'))
            return param;
    return NULL;
}

const char *slider_symbol(const OwParam *param)
{
    return param->greek ? param->greek : param->name;
}

const OwParams *slider_values(const OwState *state)
{
    return &state->params[ow_model_index(state->model)];
}

double slider_position(const GArray *stops, double value)
{
    const double *stop = (const double *)stops->data;
    unsigned above = 1;
    while (above + 1 < stops->len && stop[above] < value)
        above++;
    double part = value >= stop[above] ? 1 : (value - stop[above - 1]) / (stop[above] - stop[above - 1]);
    return (above - 1 + MAX(part, 0)) / (stops->len - 1);
}

char *slider_value_text(const OwParam *param, double value)
{
    OwParams params = {0};
    params.value[param->slot] = value;
    return ow_param_text(param, &params);
}

char *slider_set_command(const OwParam *param, double value)
{
    g_autofree char *text = slider_value_text(param, value);
    return g_strdup_printf("set %s=%s", param->name, text);
}

char *slider_step_command(const OwState *state, const char *name, int steps)
{
    const OwParam *param = slider_find(state->model, name);
    if (!param)
        return NULL;
    g_autoptr(GArray) stops = ow_param_stops(param);
    double present = slider_values(state)->value[param->slot];
    double value = present;
    for (unsigned i = 0, left = (unsigned)ABS(steps); i < stops->len && left > 0; i++) {
        double stop = g_array_index(stops, double, steps > 0 ? i : stops->len - 1 - i);
        if (steps > 0 ? stop > value : stop < value) {
            value = stop;
            left--;
        }
    }
    return value == present ? NULL : slider_set_command(param, value);
}
