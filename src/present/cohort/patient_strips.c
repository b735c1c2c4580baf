/* The patients of an oncoplot across the page, and strips of colour over them: genes and clinical columns. */
#include <gsl/gsl_sort.h>

#include "analysis/cohort/patient_variable.h"
#include "present/cohort/oncoplot_figure.h"

enum { RANGES = 5, MOST_LEVELS = 40 };
enum { MOST_UNBINNED = 2500, BINS = 600, BLOCK_GAP = 3 };
static const double LEAST_WIDTH_WITH_GAPS = 1.8, GAP_SHARE = 0.14, MOST_GAP = 0.8, MOST_IN_BLOCK_GAPS = 0.1;

uint32_t ow_bin_size(const OwOncoplot *oncoplot)
{
    return oncoplot->column_count <= MOST_UNBINNED ? 1 : (oncoplot->column_count + BINS - 1) / BINS;
}

static bool starts_block(const OwOncoplot *oncoplot, uint32_t column)
{
    return column > 0 && oncoplot->columns[column].block != oncoplot->columns[column - 1].block;
}

GArray *ow_bins_new(const OwOncoplot *oncoplot, double width)
{
    uint32_t count = oncoplot->column_count;
    unsigned breaks = 0;
    for (uint32_t column = 0; column < count; column++)
        breaks += starts_block(oncoplot, column);
    double block_gap = fmin(BLOCK_GAP, MOST_IN_BLOCK_GAPS * width / MAX(breaks, 1));
    double pitch = (width - breaks * block_gap) / count;
    double gap = pitch < LEAST_WIDTH_WITH_GAPS ? 0 : fmin(GAP_SHARE * pitch, MOST_GAP);

    GArray *bins = g_array_new(false, false, sizeof(OwBin));
    double x = 0;
    for (uint32_t first = 0; first < count;) {
        x += starts_block(oncoplot, first) ? block_gap : 0;
        OwBin bin = {first, 1, x, 0};
        while (bin.count < ow_bin_size(oncoplot) && first + bin.count < count &&
               !starts_block(oncoplot, first + bin.count))
            bin.count++;
        bin.width = bin.count * pitch - gap;
        g_array_append_val(bins, bin);
        x += bin.count * pitch;
        first += bin.count;
    }
    return bins;
}

double ow_swatch_share(const OwBin *bin, const uint64_t *swatches_of, unsigned swatch)
{
    double share = 0;
    for (uint32_t column = bin->first; column < bin->first + bin->count; column++)
        if (swatches_of[column] >> swatch & 1)
            share += 1.0 / __builtin_popcountll(swatches_of[column]);
    return share / bin->count;
}

/* Joining them keeps the file small. */
static bool continues(OwBox run, OwBox next)
{
    return fabs(run.x + run.width - next.x) + fabs(run.y - next.y) + fabs(run.height - next.height) < 1e-6;
}

static void trace(cairo_t *pen, OwBox box, OwColour colour)
{
    double height = colour == OW_NO_COLOUR ? fmin(OW_DASH.width, box.height) : box.height;
    if (box.width > 0)
        cairo_rectangle(pen, box.x, box.y + (box.height - height) / 2, box.width, height);
}

void ow_pen_strip(cairo_t *pen, OwBox box, const GArray *bins, const uint64_t *swatches_of,
                  const OwKey *swatches, unsigned swatch_count)
{
    g_autofree double *filled = g_new0(double, bins->len + 1);
    for (unsigned swatch = 0; swatch < swatch_count; swatch++) {
        OwColour colour = swatches[swatch].colour;
        OwBox run = {0};
        for (unsigned i = 0; i < bins->len; i++) {
            const OwBin *bin = &g_array_index(bins, OwBin, i);
            double height = box.height * ow_swatch_share(bin, swatches_of, swatch);
            if (height == 0)
                continue;
            filled[i] += height;
            OwBox part = {box.x + bin->x, box.y + box.height - filled[i], bin->width, height};
            if (continues(run, part)) {
                run.width += part.width;
                continue;
            }
            trace(pen, run, colour);
            run = part;
        }
        /* Boxes that are filled at once have no seam where they touch. */
        trace(pen, run, colour);
        ow_pen_fill_path(pen, colour == OW_NO_COLOUR ? OW_DASH.colour : colour);
    }
}

static void add_level(OwTrack *track, const char *label, OwColour colour)
{
    ow_keys_add(track->swatches, ow_swatch(g_string_chunk_insert(track->labels, label), colour));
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
                track->swatches_of[column] = UINT64_C(1) << track->swatches->len;
        g_autofree char *low = g_strdup_printf(fabs(sorted[first]) < 1000 ? "%.3g" : "%.0f", sorted[first]);
        g_autofree char *high = g_strdup_printf(fabs(sorted[last]) < 1000 ? "%.3g" : "%.0f", sorted[last]);
        g_autofree char *label = g_strconcat(low, g_str_equal(low, high) ? NULL : " to ", high, NULL);
        add_level(track, label, ow_shade((range - 0.4) / RANGES));
        first = last + 1;
    }
}

/* `samples` has each column's. Values that none of them has get no swatch. */
static bool list_categories(OwTrack *track, const OwGrouping *grouping, const uint32_t *samples,
                            uint32_t count, unsigned first_colour, GError **error)
{
    for (uint32_t value = 0; value < grouping->count; value++) {
        bool shown = false;
        for (uint32_t column = 0; column < count; column++)
            if (grouping->of_sample[samples[column]] == value &&
                !ow_value_is_unknown(grouping->names[value])) {
                track->swatches_of[column] = UINT64_C(1) << track->swatches->len;
                shown = true;
            }
        if (shown)
            add_level(track, grouping->names[value], ow_category_colour(first_colour + track->swatches->len));
        if (track->swatches->len > MOST_LEVELS)
            return ow_fail(error, "%s has more than %d values, too many to tell apart by colour", track->name,
                           MOST_LEVELS);
    }
    unsigned levels = track->swatches->len;
    bool is_ordered = levels > 2 && ow_grouping_is_ordered(grouping);
    for (unsigned level = 0; is_ordered && level < levels; level++)
        g_array_index(track->swatches, OwKey, level).colour = ow_graded_colour(level / (levels - 1.0));
    track->colours = is_ordered ? 0 : levels;
    return true;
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
    *track = (OwTrack){g_strdup(column), g_new(const char *, count + 1),   g_new0(uint64_t, count + 1),
                       ow_keys_new(),    g_string_chunk_new(OW_CELL_SIZE), 0};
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
    uint64_t unknown = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!track->swatches_of[i])
            track->swatches_of[i] = unknown = UINT64_C(1) << track->swatches->len;
    if (unknown)
        add_level(track, "Unknown", OW_NO_COLOUR);
    return g_steal_pointer(&track);
}

void ow_track_free(OwTrack *track)
{
    g_free(track->name);
    g_free(track->values);
    g_free(track->swatches_of);
    g_array_unref(track->swatches);
    g_string_chunk_free(track->labels);
    g_free(track);
}
