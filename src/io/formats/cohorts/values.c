#include "io/formats/cohorts/values.h"

#include <math.h>

/* Some studies write -1.5 for a deep deletion. */
static const double DEEP = 1.5;

typedef struct {
    uint32_t sample, gene;
    float value;
    bool reaches_threshold;
} Entry;

typedef enum { FLAGS, COUNTS, COPY_CALLS, METHYLATION, CONTINUOUS } Scale;

OwValues *ow_values_new(OwReading *reading)
{
    OwValues *values = g_new(OwValues, 1);
    *values = (OwValues){.reading = reading, .entries = g_array_new(false, false, sizeof(Entry))};
    return values;
}

void ow_values_free(OwValues *values)
{
    g_array_unref(values->entries);
    g_free(values);
}

static Scale scale_of(const OwValues *values)
{
    OwKind kind = values->reading->kind;
    bool calls = !values->fractions && values->largest <= 2;
    bool declared = kind == OW_COPY_NUMBER && (values->reading->profile || values->largest > 1);
    if (calls && (declared || (values->negatives && (kind == OW_KINDS || kind == OW_COPY_NUMBER))))
        return COPY_CALLS;
    if (calls && values->largest <= 1)
        return FLAGS;
    if (!values->fractions && !values->negatives && (kind == OW_MUTATION || kind == OW_FUSION))
        return COUNTS;
    if (kind == OW_METHYLATION || (kind == OW_KINDS && values->largest <= 1))
        return METHYLATION;
    return CONTINUOUS;
}

static OwCell as_digit(OwCell cell)
{
    if (!g_ascii_isalpha(cell.text[0]) || !ow_text_is(cell.text, "true|false"))
        return cell;
    return ow_cell_of(g_ascii_tolower(cell.text[0]) == 't' ? "1" : "0");
}

bool ow_cell_is_value(OwCell cell)
{
    return ow_cell_is_number(as_digit(cell));
}

bool ow_values_add(OwValues *values, const OwRow *row, uint32_t sample, uint32_t gene, OwCell cell,
                   GError **error)
{
    double value = 0;
    if ((cell.length > 1 || cell.text[0] != '0') && !ow_cell_parse(row, as_digit(cell), &value, error))
        return false;
    values->zeros |= value == 0;
    if (value == 0)
        return true;
    double size = fabs(value);
    values->largest = MAX(values->largest, size);
    values->negatives |= value < 0;
    values->ones += value == 1;
    values->twos += value == 2;
    values->fractions |= size != floor(size) && value != -DEEP;
    Entry entry = {sample, gene, (float)CLAMP(value, -G_MAXFLOAT, G_MAXFLOAT),
                   size >= values->reading->threshold};
    if (entry.reaches_threshold || (!values->fractions && (size >= DEEP || scale_of(values) != COPY_CALLS)))
        g_array_append_val(values->entries, entry);
    return values->entries->len <= OW_MAX_PAIRS ||
           ow_row_fail(row, error, "over %d alterations, which is the limit", OW_MAX_PAIRS);
}

static bool check_scale(const OwValues *values, GError **error)
{
    const OwReading *reading = values->reading;
    Scale scale = scale_of(values);
    if (scale == CONTINUOUS && reading->kind == OW_KINDS && !values->fractions && !values->negatives)
        return ow_refuse(reading, error,
                         "whole numbers up to %g, which may be counts of mutations or copy number; add "
                         "kind=mutation, or kind=copy-number%s",
                         values->largest, values->largest > 2 ? " with threshold=" : "");
    if (scale == CONTINUOUS && reading->kind == OW_KINDS)
        return ow_refuse(reading, error,
                         "values that are neither 0/1, copy-number calls nor methylation; if they are "
                         "alterations, add kind= and the threshold= from which they count");
    if (scale < METHYLATION || isfinite(reading->threshold))
        return true;
    if (scale == METHYLATION)
        return ow_refuse(reading, error,
                         "methylation values; say from which size they count, such as threshold=0.7");
    return ow_refuse(reading, error, "continuous values; say from which size they count with threshold=");
}

bool ow_values_check(const OwValues *values, GError **error)
{
    return (!values->fractions && values->largest <= 2) || check_scale(values, error);
}

static bool counts(const Entry *entry, Scale scale, double threshold)
{
    /* Other thresholds are meant for the methylation that is loaded alongside. */
    if (scale == COPY_CALLS)
        return threshold == 1 || fabsf(entry->value) >= DEEP;
    return scale == FLAGS || entry->reaches_threshold || (scale == COUNTS && isinf(threshold));
}

static char *describe_scale(const OwReading *reading, Scale scale)
{
    const char *layout = reading->source->format;
    if (scale == FLAGS)
        return g_strdup_printf("0/1 %s", layout);
    const char *counted =
        reading->threshold == 1 ? "all gains and losses" : "amplifications and deep deletions";
    if (scale == COPY_CALLS)
        return g_strdup_printf("copy number %s (%s count)", layout, counted);
    return g_strdup_printf("%s %s (values count from %g)", ow_kind_name(reading->relation->kind), layout,
                           isinf(reading->threshold) ? 1 : reading->threshold);
}

bool ow_values_finish(const OwValues *values, GError **error)
{
    OwReading *reading = values->reading;
    if (!check_scale(values, error))
        return false;
    Scale scale = scale_of(values);
    OwRelation *relation = reading->relation;
    /* Among calls, a gain of one copy is far commoner than an amplification. */
    if (scale == COPY_CALLS && !values->negatives && !reading->profile && values->ones > 0 &&
        values->twos > 2 * values->ones)
        return ow_refuse(reading, error,
                         "most values are 2 and none is negative, so they seem to be numbers of copies; "
                         "give calls from -2 to 2");
    if (scale == CONTINUOUS && reading->kind == OW_COPY_NUMBER && !values->negatives)
        ow_source_report(reading->source, "no value is negative, so no deletion is counted");
    if (scale == COPY_CALLS || scale == METHYLATION)
        relation->kind = scale == COPY_CALLS ? OW_COPY_NUMBER : OW_METHYLATION;
    else
        ow_reading_assume_kind(reading);
    bool copies = relation->kind == OW_COPY_NUMBER;
    bool has_direction =
        (copies || relation->kind == OW_METHYLATION) && (scale != FLAGS || values->negatives);
    OwVariant gain = {.class = copies ? OW_AMPLIFICATION : OW_HYPERMETHYLATION, .counts = true};
    OwVariant loss = {.class = copies ? OW_DELETION : OW_HYPOMETHYLATION, .counts = true};
    for (unsigned i = 0; i < values->entries->len; i++) {
        const Entry *entry = &g_array_index(values->entries, Entry, i);
        if (!counts(entry, scale, reading->threshold))
            continue;
        if (has_direction)
            ow_relation_add_variant(relation, entry->sample, entry->gene, entry->value > 0 ? &gain : &loss);
        else
            ow_relation_add(relation, entry->sample, entry->gene, 1);
    }
    char *format = describe_scale(reading, scale);
    ow_reading_name_format(reading, format);
    if (relation->count > 0 || reading->profile)
        return true;
    const char *advice =
        scale == COPY_CALLS ? "; threshold=1 counts single copies too" : "; lower threshold=";
    return ow_refuse(reading, error, "%s, in which no value counts%s", format, scale == FLAGS ? "" : advice);
}
