/* What formats call while they read. */
#include "io/formats/format.h"

enum { DETAIL_SIZE = 120, DETAIL_CELLS = 4, MOST_DROPS_LISTED = 2000000 };

const char *ow_reading_option(const OwReading *reading, const char *key)
{
    GHashTable *options = reading->request->options;
    return options ? g_hash_table_lookup(options, key) : NULL;
}

void *ow_reading_new_state(OwReading *reading, size_t size, GDestroyNotify clear)
{
    reading->free_state = clear;
    return reading->state = g_malloc0(size);
}

bool ow_reading_has_no_samples(OwReading *reading)
{
    return ow_header_find(reading->sheet.header, OW_SAMPLE_HEADINGS) == OW_ABSENT;
}

void ow_reading_name_format(OwReading *reading, char *name)
{
    g_free(reading->source->format);
    reading->source->format = name;
}

static void record_drop(OwReading *reading, const OwRow *row, const size_t *places, size_t count,
                        const char *reason)
{
    if (reading->source->drops->len >= MOST_DROPS_LISTED) {
        reading->unlisted_drops++;
        return;
    }
    char detail[DETAIL_SIZE] = "";
    for (size_t i = 0; i < count; i++) {
        OwCell cell = ow_row_cell(row, places ? places[i] : i);
        g_strlcat(detail, detail[0] && cell.length ? " " : "", sizeof detail);
        g_strlcat(detail, cell.text, sizeof detail);
    }
    ow_source_drop(reading->source, row->line, reason, detail);
}

void ow_reading_skip(const OwRow *row, const char *reason, void *reading)
{
    record_drop(reading, row, NULL, DETAIL_CELLS, reason);
}

bool ow_reading_drop(OwReading *reading, const OwRow *row, const char *reason)
{
    size_t columns = ow_format_columns(reading->format);
    record_drop(reading, row, columns ? reading->places : NULL, columns ? columns : DETAIL_CELLS, reason);
    reading->rows_dropped++;
    return true;
}

uint32_t ow_reading_first(OwReading *reading, OwCell name)
{
    OwNames *names = reading->relation->from;
    if (reading->last_first == OW_NONE ||
        !ow_names_has_at(names, reading->last_first, name.text, name.length))
        reading->last_first = ow_names_add_cell(names, name);
    return reading->last_first;
}

bool ow_reading_ends(OwReading *reading, const OwRow *row, OwCell from, OwCell to, uint32_t ends[2])
{
    if (ow_cell_is_missing(from) || ow_cell_is_missing(to)) {
        ow_reading_drop(reading, row, "a missing name");
        return false;
    }
    ends[0] = ow_reading_first(reading, from);
    ends[1] = ow_names_add_cell(reading->relation->to, to);
    if (ends[0] != ends[1] || reading->relation->from != reading->relation->to)
        return true;
    ow_reading_drop(reading, row, "self-pair");
    return false;
}

bool ow_reading_link(OwReading *reading, const OwRow *row, OwCell from, OwCell to)
{
    uint32_t ends[2];
    if (!ow_reading_ends(reading, row, from, to, ends))
        return true;
    ow_relation_add(reading->relation, ends[0], ends[1], 1);
    if (reading->samples)
        ow_reading_describe_sample(reading, row, ends[0]);
    return true;
}

bool ow_reading_add_edge(OwReading *reading, const char *from, const char *to, double weight, GError **error)
{
    OwRelation *edges = reading->relation;
    weight = reading->unweighted ? 1 : weight;
    if (!(weight >= 0 && weight <= G_MAXFLOAT))
        return ow_fail(error,
                       "the edge from %.60s to %.60s has weight %g; weights are finite and not negative",
                       from, to, weight);
    if (weight == 0)
        ow_source_drop(reading->source, reading->source->line, "a weight that is 0 or missing", from);
    else if (weight < reading->least)
        reading->below_least++;
    else
        ow_relation_add(edges, ow_names_add_text(edges->from, from), ow_names_add_text(edges->to, to),
                        MAX((float)weight, G_MINFLOAT));
    return true;
}

bool ow_reading_check_edges(OwReading *reading, GError **error)
{
    /* If every row was dropped, the reason for that says more. */
    if (reading->relation->count > 0 || (reading->rows > 0 && reading->rows == reading->rows_dropped))
        return true;
    return ow_refuse(reading, error, "%s",
                     reading->below_least ? "no edge reaches min=; lower it" : "the graph has no edges");
}

void ow_reading_describe(OwReading *reading, OwNames *names, uint32_t node, const char *key, OwCell cell)
{
    if (!ow_cell_is_missing(cell))
        ow_source_set_attribute(reading->source, names, node, key, cell.text);
}

static inline void describe_once(OwReading *reading, uint32_t sample, const char *key, OwCell cell,
                                 const OwAttribute **attribute)
{
    const char *held = *attribute ? ow_attribute_value(*attribute, sample) : NULL;
    if (cell.length == 0 || (held && g_str_equal(cell.text, held)))
        return;
    ow_reading_describe(reading, reading->samples, sample, key, cell);
    *attribute = ow_source_find_attribute(reading->source, ow_names_layer(reading->samples), key);
}

void ow_reading_describe_sample(OwReading *reading, const OwRow *row, uint32_t sample)
{
    describe_once(reading, sample, "site", ow_row_cell(row, reading->site_place), &reading->sites);
    describe_once(reading, sample, "patient", ow_row_cell(row, reading->patient_place), &reading->patients);
}

void ow_reading_expect_samples(OwReading *reading, const char *layer)
{
    const OwRow *header = reading->sheet.header;
    const char *site = ow_reading_option(reading, "site");
    reading->samples = ow_source_names(reading->source, layer);
    if (!header)
        return;
    reading->site_place = site ? ow_header_place(header, site) : ow_header_find(header, OW_SITE_HEADINGS);
    if (reading->site_place != OW_ABSENT && !site &&
        !ow_text_is(header->cells[reading->site_place].text, "site"))
        ow_source_report(reading->source, "the site is column %s (site= picks another)",
                         header->cells[reading->site_place].text);
}

void ow_reading_assume_kind(OwReading *reading)
{
    if (reading->kind != OW_KINDS)
        reading->relation->kind = reading->kind;
    else
        ow_source_report(reading->source, "taken for mutations (kind= says otherwise)");
}

bool ow_refuse_as(OwUnusableCode code, const OwReading *reading, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error(error, OW_UNUSABLE, code, "%s: %s", reading->path, cause);
    return false;
}

bool ow_reading_fail_wide_row(const OwReading *reading, const OwRow *row, GError **error)
{
    return ow_row_fail(row, error, "%zu cells, but %s has %zu; quote a cell that holds the separator",
                       row->count, reading->sheet.header ? "the header" : "the first row", reading->width);
}
