#include "present/cohort/track.h"

#include <gsl/gsl_sort.h>

#include "analysis/cohort/patient_variable.h"

enum { RANGES = 5, UNKNOWN = UINT8_MAX };

static void add_level(OwTrack *track, const char *label, OwColour colour)
{
    OwSwatch swatch = {g_string_chunk_insert(track->labels, label), colour, false};
    g_array_append_val(track->swatches, swatch);
}

/* Ranges with about equally many patients, so that a few extreme values do not flatten the rest. */
static void cut_into_ranges(OwTrack *track, const double *numbers, uint32_t count)
{
    g_autofree double *sorted = g_new(double, count + 1);
    uint32_t known = 0;
    for (uint32_t column = 0; column < count; column++)
        if (!isnan(numbers[column]))
            sorted[known++] = numbers[column];
    gsl_sort(sorted, 1, known);
    for (uint32_t first = 0, range = 1; first < known; range++) {
        uint32_t last = MAX(first + 1, (uint32_t)((uint64_t)range * known / RANGES)) - 1;
        while (last + 1 < known && sorted[last + 1] == sorted[last])
            last++;
        for (uint32_t column = 0; column < count; column++)
            if (numbers[column] >= sorted[first] && numbers[column] <= sorted[last])
                track->levels[column] = (uint8_t)track->swatches->len;
        char low[OW_CELL_SIZE];
        char high[OW_CELL_SIZE];
        g_ascii_formatd(low, sizeof low, fabs(sorted[first]) < 1000 ? "%.3g" : "%.0f", sorted[first]);
        g_ascii_formatd(high, sizeof high, fabs(sorted[last]) < 1000 ? "%.3g" : "%.0f", sorted[last]);
        g_autofree char *label = g_strconcat(low, g_str_equal(low, high) ? NULL : " to ", high, NULL);
        add_level(track, label, ow_shade((range - 0.4) / RANGES));
        first = last + 1;
    }
}

static bool is_known(const OwGrouping *grouping, uint32_t sample)
{
    return grouping->of_sample[sample] != OW_NONE &&
           !ow_value_is_unknown(grouping->names[grouping->of_sample[sample]]);
}

static bool list_categories(OwTrack *track, const OwGrouping *grouping, const uint32_t *samples,
                            uint32_t count, unsigned first_colour, GError **error)
{
    g_autofree uint32_t *level_of = g_new0(uint32_t, grouping->count + 1);
    for (uint32_t column = 0; column < count; column++)
        if (is_known(grouping, samples[column]))
            level_of[grouping->of_sample[samples[column]]] = 1;
    for (uint32_t value = 0; value < grouping->count; value++) {
        if (!level_of[value])
            continue;
        if (track->swatches->len == OW_MOST_TRACK_LEVELS)
            return ow_fail(error, "%s has more than %d values, too many to tell apart by colour", track->name,
                           OW_MOST_TRACK_LEVELS);
        level_of[value] = track->swatches->len;
        add_level(track, grouping->names[value], ow_category_colour(first_colour + track->swatches->len));
    }
    unsigned levels = track->swatches->len;
    bool is_ordered = levels > 2 && ow_grouping_is_ordered(grouping);
    for (unsigned level = 0; is_ordered && level < levels; level++)
        g_array_index(track->swatches, OwSwatch, level).colour = ow_graded_colour(level / (levels - 1.0));
    track->colours = is_ordered ? 0 : levels;
    for (uint32_t column = 0; column < count; column++)
        if (is_known(grouping, samples[column]))
            track->levels[column] = (uint8_t)level_of[grouping->of_sample[samples[column]]];
    return true;
}

static void add_unknown(OwTrack *track, uint32_t count)
{
    if (!memchr(track->levels, UNKNOWN, count))
        return;
    for (uint32_t column = 0; column < count; column++)
        if (track->levels[column] == UNKNOWN)
            track->levels[column] = (uint8_t)track->swatches->len;
    add_level(track, "Unknown", OW_NO_COLOUR);
}

OwTrack *ow_track_new(const OwOncoplot *oncoplot, const char *column, unsigned first_colour, GError **error)
{
    const OwCohort *cohort = oncoplot->group->cohort;
    const char *const *texts = ow_cohort_column(cohort, column, error);
    g_auto(OwPatientVariable) variable = {0};
    if (!texts || !ow_patient_variable_read(&variable, oncoplot->group, column, OW_MOST_GRADES + 1, error))
        return NULL;
    uint32_t count = oncoplot->column_count;
    g_autoptr(OwTrack) track = g_new(OwTrack, 1);
    *track = (OwTrack){g_strdup(column),
                       g_new(const char *, count + 1),
                       g_malloc(count + 1),
                       g_array_new(false, false, sizeof(OwSwatch)),
                       g_string_chunk_new(OW_CELL_SIZE),
                       0};
    memset(track->levels, UNKNOWN, count);
    g_autofree uint32_t *samples = g_new(uint32_t, count + 1);
    g_autofree double *numbers = g_new(double, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        samples[i] = ow_group_describing_sample(oncoplot->group, oncoplot->columns[i].patient, texts);
        track->values[i] = texts[samples[i]];
        numbers[i] = variable.values[oncoplot->columns[i].patient];
    }
    if (!variable.levels)
        cut_into_ranges(track, numbers, count);
    else if (!list_categories(track, variable.levels, samples, count, first_colour, error))
        return NULL;
    add_unknown(track, count);
    return g_steal_pointer(&track);
}

void ow_track_free(OwTrack *track)
{
    g_free(track->name);
    g_free(track->values);
    g_free(track->levels);
    g_array_unref(track->swatches);
    g_string_chunk_free(track->labels);
    g_free(track);
}
