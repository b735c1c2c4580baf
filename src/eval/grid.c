#include "eval/grid.h"

#include <string.h>

#include "base/text.h"

enum { STEPS_OF_A_BARE_RANGE = 10 };

void ow_grid_clear(OwGrid *grid)
{
    while (grid->axis_count > 0)
        g_array_unref(grid->axes[--grid->axis_count].values);
}

size_t ow_grid_size(const OwGrid *grid)
{
    size_t size = 1;
    for (unsigned i = 0; i < grid->axis_count; i++)
        size *= grid->axes[i].values->len;
    return size;
}

static bool refuse_size(double settings, GError **error)
{
    return ow_fail(error,
                   "a grid of %.0f settings is past the limit of %d; take larger steps, or fewer parameters",
                   fmin(settings, 1e15), OW_MAX_SETTINGS);
}

static bool add_value(OwGridAxis *axis, const char *text, GError **error)
{
    OwParams value = {0};
    if (!ow_param_parse(axis->param, text, &value, error))
        return false;
    g_array_append_val(axis->values, value);
    return axis->values->len <= OW_MAX_SETTINGS || refuse_size(axis->values->len, error);
}

static bool add_range(OwGridAxis *axis, const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 3);
    double from = 0;
    double to = 0;
    double step = 1;
    if (!ow_parse_number(parts[0], &from) || !ow_parse_number(parts[1], &to) ||
        (parts[2] && !ow_parse_number(parts[2], &step)) || step <= 0 || to < from)
        return ow_fail(error,
                       "%s=%s: expected FROM:TO:STEP, ascending and with a step above 0, such as 0:1:0.1",
                       axis->param->name, text);
    if (!parts[2] && !axis->param->whole && to > from)
        step = (to - from) / STEPS_OF_A_BARE_RANGE;
    double count = floor((to - from) / step + 1e-9) + 1;
    if (count > OW_MAX_SETTINGS)
        return refuse_size(count, error);
    for (unsigned i = 0; i < count; i++) {
        /* Twelve digits turn 0.30000000000000004 into what was meant. */
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        if (!add_value(axis, g_ascii_formatd(number, sizeof number, "%.12g", from + i * step), error))
            return false;
    }
    return true;
}

static bool add_values(OwGridAxis *axis, const char *text, GError **error)
{
    g_auto(GStrv) items = g_strsplit(text, axis->param->width > 1 ? "/" : ",", -1);
    for (char **item = items; *item; item++)
        if (!(strchr(*item, ':') ? add_range : add_value)(axis, *item, error))
            return false;
    return true;
}

static void add_stops(OwGridAxis *axis)
{
    g_autoptr(GArray) stops = ow_param_stops(axis->param);
    for (unsigned i = 0; i < stops->len; i++) {
        OwParams value = {0};
        value.value[axis->param->slot] = g_array_index(stops, double, i);
        g_array_append_val(axis->values, value);
    }
}

bool ow_grid_add(OwGrid *grid, const OwModel *model, const char *word, GError **error)
{
    g_auto(GStrv) pair = g_strsplit(word, "=", 2);
    const OwParam *param = ow_model_param(model, pair[0] ? pair[0] : "", error);
    if (!param)
        return false;
    for (unsigned i = 0; i < grid->axis_count; i++)
        if (grid->axes[i].param == param)
            return ow_fail(error, "%s is given twice; list its values once, with commas", param->name);
    OwGridAxis *axis = &grid->axes[grid->axis_count++];
    *axis = (OwGridAxis){param, g_array_new(false, false, sizeof(OwParams))};
    if (!pair[1])
        add_stops(axis);
    else if (!add_values(axis, pair[1], error))
        return false;
    if (axis->values->len == 0)
        return ow_fail(error, "%s needs values, such as %s=%s", param->name, param->name,
                       param->width > 1 ? "1,0,0,0/1,1,1,1" : "FROM:TO:STEP");
    return ow_grid_size(grid) <= OW_MAX_SETTINGS || refuse_size((double)ow_grid_size(grid), error);
}

OwParams ow_grid_setting(const OwGrid *grid, size_t index, const OwParams *base)
{
    OwParams params = *base;
    for (unsigned i = grid->axis_count; i-- > 0;) {
        const OwGridAxis *axis = &grid->axes[i];
        const OwParams *value = &g_array_index(axis->values, OwParams, index % axis->values->len);
        memcpy(&params.value[axis->param->slot], &value->value[axis->param->slot],
               MAX(axis->param->width, 1) * sizeof(double));
        index /= axis->values->len;
    }
    return params;
}

/* The setting to evaluate at this turn, such that what is cheapest to change changes most often. */
static size_t setting_at_turn(const OwGrid *grid, size_t turn)
{
    size_t index = 0;
    for (unsigned reuse = OW_MOST_REUSE + 1; reuse-- > 0;) {
        size_t stride = 1;
        for (unsigned i = grid->axis_count; i-- > 0;) {
            size_t size = grid->axes[i].values->len;
            if (grid->axes[i].param->reuse == reuse) {
                index += turn % size * stride;
                turn /= size;
            }
            stride *= size;
        }
    }
    return index;
}

/* So many turns in a row share whatever is costly. */
static size_t turns_that_share(const OwGrid *grid)
{
    size_t turns = 1;
    for (unsigned i = 0; i < grid->axis_count; i++)
        if (grid->axes[i].param->reuse > 0)
            turns *= grid->axes[i].values->len;
    return turns;
}

static bool evaluate_all(const OwGrid *grid, const OwRun *run, const OwProtocol *protocol, OwMetrics *metrics,
                         GError **error)
{
    size_t size = ow_grid_size(grid);
    size_t batch = MAX(turns_that_share(grid), ow_settings_at_once(run, protocol));
    g_autofree OwParams *settings = g_new(OwParams, batch);
    g_autofree OwMetrics *found = g_new(OwMetrics, batch);
    for (size_t first = 0; first < size; first += batch) {
        size_t count = MIN(batch, size - first);
        for (size_t i = 0; i < count; i++)
            settings[i] = ow_grid_setting(grid, setting_at_turn(grid, first + i), &run->params);
        /* What models cache goes with the scene, and does not crowd out what the user is looking at. */
        g_autoptr(OwScene) scratch =
            ow_scene_with_links(run->scene, protocol->task, run->scene->links[protocol->task]);
        OwJobPart part;
        OwRun trial = {
            scratch, run->model, run->params,
            ow_job_part(&part, run->job, "trying settings", (double)first, (double)count, (double)size)};
        if (!ow_job_check(run->job, error) ||
            !ow_evaluate_settings(&trial, settings, count, protocol, found, error))
            return false;
        for (size_t i = 0; i < count; i++)
            metrics[setting_at_turn(grid, first + i)] = found[i];
    }
    return true;
}

static OwCacheKey key_of(const OwGrid *grid, const OwRun *run, const OwProtocol *protocol)
{
    OwCacheKey key = ow_cache_key("grid");
    ow_key_add_text(&key, run->model->name);
    for (size_t i = 0; i < ow_grid_size(grid); i++) {
        OwParams params = ow_grid_setting(grid, i, &run->params);
        OW_KEY_ADD(&key, params);
    }
    ow_key_add_protocol(&key, protocol, run->scene);
    return key;
}

OwMetrics *ow_grid_evaluate(const OwGrid *grid, const OwRun *run, const OwProtocol *protocol, GError **error)
{
    OwCacheKey key = key_of(grid, run, protocol);
    size_t bytes = ow_grid_size(grid) * sizeof(OwMetrics);
    OwMetrics *kept = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    bool ready = kept;
    if (!kept) {
        kept = ow_refcounted_new(bytes, NULL);
        ready = evaluate_all(grid, run, protocol, kept, error);
        if (ready)
            ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, kept, bytes);
    }
    OwMetrics *metrics = ready ? g_memdup2(kept, bytes) : NULL;
    ow_unref(kept);
    return metrics;
}
