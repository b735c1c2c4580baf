#include "models/params.h"

#include "base/text.h"

static unsigned width_of(const OwParam *param)
{
    return MAX(param->width, 1);
}

OwParams ow_params_standard(const OwParam *list)
{
    OwParams params = {0};
    for (; list && list->name; list++)
        for (unsigned i = 0; i < width_of(list); i++)
            params.value[list->slot + i] = list->standard_list ? list->standard_list[i] : list->standard;
    return params;
}

OwParams ow_params_paper(const OwParam *list)
{
    OwParams params = ow_params_standard(list);
    for (; list && list->name; list++)
        for (unsigned i = 0; list->paper && i < width_of(list); i++)
            params.value[list->slot + i] = list->paper[i];
    return params;
}

bool ow_params_equal(const OwParams *a, const OwParams *b)
{
    for (unsigned slot = 0; slot < OW_PARAM_SLOTS; slot++)
        if (a->value[slot] != b->value[slot])
            return false;
    return true;
}

const OwParam *ow_param_find(const OwParam *list, const char *name)
{
    g_autofree char *wanted = ow_fold(name);
    for (; list && list->name; list++) {
        g_autofree char *greek = ow_fold(list->greek ? list->greek : list->name);
        if (g_ascii_strcasecmp(list->name, name) == 0 || g_str_equal(greek, wanted))
            return list;
    }
    return NULL;
}

static bool parse_value(const OwParam *param, const char *text, double *value)
{
    for (unsigned i = 0; param->choices && param->choices[i]; i++) {
        *value = i;
        if (g_ascii_strcasecmp(text, param->choices[i]) == 0)
            return true;
    }
    *value = OW_PARAM_WORD;
    if (param->word && g_ascii_strcasecmp(text, param->word) == 0)
        return true;
    if (param->choices || !ow_parse_number(text, value))
        return false;
    *value += 0.0; /* -0 is 0 */
    return *value >= param->low && *value <= param->high && (!param->whole || *value == floor(*value));
}

bool ow_param_parse(const OwParam *param, const char *text, OwParams *params, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    OwParams parsed = *params;
    bool valid = g_strv_length(parts) == width_of(param);
    double sum = 0;
    for (unsigned i = 0; valid && parts[i]; i++) {
        valid = parse_value(param, parts[i], &parsed.value[param->slot + i]);
        sum += parsed.value[param->slot + i];
    }
    if (!valid || (width_of(param) > 1 && sum == 0)) {
        g_autofree char *range = ow_param_range(param);
        return ow_fail(error, "%s=%s is out of range; %s (%s) takes %s", param->name, text, param->name,
                       param->meaning, range);
    }
    *params = parsed;
    return true;
}

char *ow_param_text(const OwParam *param, const OwParams *params)
{
    const double *values = &params->value[param->slot];
    if (param->choices)
        return g_strdup(param->choices[(size_t)values[0]]);
    if (param->word && values[0] == OW_PARAM_WORD)
        return g_strdup(param->word);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < width_of(param); i++) {
        g_autofree char *number = ow_number_text(values[i]);
        g_string_append_printf(text, "%s%s", i ? "," : "", number);
    }
    return g_string_free(text, false);
}

char *ow_param_range(const OwParam *param)
{
    if (param->choices)
        return g_strjoinv(" or ", (GStrv)param->choices);
    g_autofree char *low = ow_number_text(param->low);
    g_autofree char *high = ow_number_text(param->high);
    if (width_of(param) > 1)
        return g_strdup_printf("%u numbers from %s to %s, not all 0", param->width, low, high);
    return g_strdup_printf("%s%s to %s%s%s", param->whole ? "whole numbers " : "", low, high,
                           param->word ? " or " : "", param->word ? param->word : "");
}

static void add_stop(GArray *stops, double value)
{
    g_array_append_val(stops, value);
}

GArray *ow_param_stops(const OwParam *param)
{
    GArray *stops = g_array_new(false, false, sizeof(double));
    if (width_of(param) > 1)
        return stops;
    for (unsigned i = 0; param->choices && param->choices[i]; i++)
        add_stop(stops, i);
    for (const double *stop = param->stops; stop && !isnan(*stop); stop++)
        add_stop(stops, *stop);
    if (stops->len == 0 && param->step > 0) {
        add_stop(stops, param->low);
        /* Dividing gives 0.3, where multiplying gives 0.30000000000000004. */
        double per_unit = param->step < 1 ? round(1 / param->step) : 1 / param->step;
        for (long i = lround(floor(param->low * per_unit + 1e-9)) + 1; (double)i / per_unit <= param->high;
             i++)
            add_stop(stops, (double)i / per_unit);
    }
    if (param->word)
        add_stop(stops, OW_PARAM_WORD);
    return stops;
}
