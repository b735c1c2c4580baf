#include "shell/computed_columns.h"

#include "data/cohort/cohort.h"

static void free_origin(void *data)
{
    OwColumnOrigin *origin = data;
    ow_unref(origin->summary);
    g_free(origin);
}

OwSource *ow_column_source_new(const char *column, GStrv command, OwColumnOrigin *origin)
{
    OwSource *source = ow_source_new(column, NULL);
    source->format = g_strdup("clinical column");
    source->computed = true;
    source->command = command;
    source->settings = origin;
    source->free_settings = origin ? free_origin : NULL;
    return source;
}

const OwSource *ow_computed_column(const OwState *state, const char *column)
{
    const GPtrArray *sources = state->scene->data->sources;
    for (unsigned i = 0; i < sources->len; i++) {
        const OwSource *source = sources->pdata[i];
        if (source->computed && ow_same_name(source->name, column))
            return source;
    }
    return NULL;
}

static OwCacheKey inputs_before(const OwState *state, const GPtrArray *sources, const OwSource *source)
{
    OwCacheKey key = ow_cache_key("sources");
    OW_KEY_ADD(&key, state->builtin_off);
    for (unsigned i = 0; i < sources->len && sources->pdata[i] != source; i++)
        OW_KEY_ADD(&key, ((const OwSource *)sources->pdata[i])->loaded_at);
    return key;
}

bool ow_state_set_column(OwState *state, const char *column, OwSource *source, OwJob *job, GError **error)
{
    const OwDataset *present = state->scene->data;
    const OwSource *earlier = ow_computed_column(state, column);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    for (unsigned i = 0; i < present->sources->len; i++)
        if (present->sources->pdata[i] != earlier)
            g_ptr_array_add(sources, present->sources->pdata[i]);
    if (source && !earlier && ow_cohort_column(present->cohort, column, NULL))
        ow_job_note(job, "the column %s that was loaded is now called loaded_%s", column, column);
    if (source && source->settings)
        ((OwColumnOrigin *)source->settings)->inputs = inputs_before(state, sources, source);
    if (source)
        g_ptr_array_add(sources, source);
    return ow_state_join(state, sources, job, error);
}

bool ow_column_is_repeatable(const OwState *state, const OwSource *source)
{
    const OwColumnOrigin *origin = source->settings;
    OwCacheKey inputs = inputs_before(state, state->scene->data->sources, source);
    return origin && memcmp(&inputs, &origin->inputs, sizeof inputs) == 0;
}
