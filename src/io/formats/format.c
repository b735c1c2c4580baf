#include "io/formats/format.h"

#include <string.h>

#include "base/text.h"
#include "io/formats/filter.h"

enum { CELLS_BETWEEN_CHECKS = 1 << 16, DETAIL_SIZE = 120, DETAIL_CELLS = 4, MOST_DROPS_LISTED = 2000000 };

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

bool ow_reading_has_ending(const OwReading *reading, const char *ending)
{
    const char *found = g_strrstr(reading->file, ending);
    return found && ow_text_is(found + strlen(ending), "|gz|bz2|xz|zst|txt");
}

bool ow_reading_has_no_samples(OwReading *reading)
{
    return ow_header_find(reading->sheet.header, OW_SAMPLE_HEADINGS) == OW_ABSENT;
}

void ow_source_rename(OwSource *source, const char *name)
{
    for (unsigned i = 0; i < source->relations->len; i++) {
        OwRelation *relation = source->relations->pdata[i];
        if (g_str_equal(relation->name, source->name)) {
            g_free(relation->name);
            relation->name = g_strdup(name);
        }
    }
    g_free(source->name);
    source->name = g_strdup(name);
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

static void record_skip(const OwRow *row, const char *reason, void *reading)
{
    record_drop(reading, row, NULL, DETAIL_CELLS, reason);
}

bool ow_reading_drop(OwReading *reading, const OwRow *row, const char *reason)
{
    size_t columns = g_strv_length((char **)reading->format->columns);
    record_drop(reading, row, columns ? reading->places : NULL, columns ? columns : DETAIL_CELLS, reason);
    reading->rows_dropped++;
    return true;
}

bool ow_reading_ends(OwReading *reading, const OwRow *row, OwCell from, OwCell to, uint32_t ends[2])
{
    if (ow_cell_is_missing(from) || ow_cell_is_missing(to)) {
        ow_reading_drop(reading, row, "a missing name");
        return false;
    }
    OwNames *names = reading->relation->from;
    if (reading->last_first == OW_NONE || from.length < sizeof(uint64_t) ||
        strcmp(from.text, ow_names_text(names, reading->last_first)) != 0)
        reading->last_first = ow_names_add_cell(names, from);
    ends[0] = reading->last_first;
    ends[1] = ow_names_add_cell(reading->relation->to, to);
    if (ends[0] != ends[1] || names != reading->relation->to)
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

bool ow_reading_link_layers(OwReading *reading, const OwRow *row, const char *from_layer, OwCell from,
                            const char *to_layer, OwCell to)
{
    OwSource *source = reading->source;
    const OwNames *from_names = ow_source_names(source, from_layer);
    const OwNames *to_names = ow_source_names(source, to_layer);
    reading->relation = NULL;
    reading->last_first = OW_NONE;
    for (unsigned i = 0; i < source->relations->len; i++) {
        OwRelation *relation = source->relations->pdata[i];
        if (relation->from == from_names && relation->to == to_names)
            reading->relation = relation;
    }
    if (!reading->relation) {
        g_autofree char *name = g_strjoin("-", source->name, from_layer, to_layer, NULL);
        reading->relation = ow_source_add_relation(source, name, from_layer, to_layer, 0);
    }
    return ow_reading_link(reading, row, from, to);
}

void ow_reading_describe(OwReading *reading, OwNames *names, uint32_t node, const char *key, OwCell cell)
{
    if (!ow_cell_is_missing(cell))
        ow_source_set_attribute(reading->source, names, node, key, cell.text);
}

static void describe_once(OwReading *reading, uint32_t sample, const char *key, OwCell cell,
                          const OwAttribute **attribute)
{
    const char *held = *attribute ? ow_attribute_value(*attribute, sample) : NULL;
    if (cell.length == 0 || (held && strcmp(held, cell.text) == 0))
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
    reading->patient_place = ow_header_find(header, OW_PATIENT_HEADINGS);
    reading->site_place = ow_header_find(header, site ? site : OW_SITE_HEADINGS);
    if (reading->site_place != OW_ABSENT && !ow_text_is(header->cells[reading->site_place].text, "site"))
        ow_source_report(reading->source, "the site is column %s (site= picks another)",
                         header->cells[reading->site_place].text);
}

/* The cells that a row must have, and those that are worth cutting out. */
static size_t count_needed_cells(OwReading *reading)
{
    const OwFormat *format = reading->format;
    size_t needed = 0;
    size_t used = MAX(reading->site_place + 1, reading->patient_place + 1);
    for (size_t i = 0; format->columns[i]; i++) {
        used = MAX(used, reading->places[i] + 1);
        if (format->columns[i][0] != '?')
            needed = MAX(needed, reading->places[i] + 1);
    }
    if (!format->whole_rows)
        reading->sheet.most_cells = MAX(used, 2);
    return needed;
}

static bool link_columns(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    return ow_reading_link(reading, row, ow_row_column(row, 0), ow_row_column(row, 1));
}

static bool read_rows(OwReading *reading, OwSieve *sieve, GError **error)
{
    bool (*read_row)(OwReading *, const OwRow *, GError **) = reading->format->read_row;
    read_row = read_row ? read_row : link_columns;
    size_t needed = count_needed_cells(reading);
    size_t cells = 0;
    for (const OwRow *row = NULL; (row = ow_sheet_next(&reading->sheet));) {
        reading->rows++;
        reading->source->line = row->line;
        if (row->width < needed)
            return ow_row_fail(row, error,
                               "%zu cell%s where %zu are needed; is the row cut short, or its "
                               "separator different?",
                               row->width, ow_plural(row->width), needed);
        if ((sieve->count == 0 || ow_sieve_passes(sieve, reading, row)) && !read_row(reading, row, error))
            return false;
        cells += row->count;
        if (cells > CELLS_BETWEEN_CHECKS) {
            cells = 0;
            if (!ow_source_check_size(reading->source, error))
                return false;
        }
    }
    return ow_lines_check(&reading->sheet.lines, error);
}

static void adopt_format(OwReading *reading)
{
    reading->source->format = g_strdup(reading->format->name);
    if (reading->format->source_name)
        ow_source_rename(reading->source, reading->format->source_name);
    if (!reading->from) {
        reading->from = reading->format->from;
        reading->to = reading->format->to;
    }
    if (reading->format->any_layers && ow_reading_names_layers(reading)) {
        reading->from = reading->as[0];
        reading->to = reading->as[1];
    }
    if (reading->from)
        reading->relation =
            ow_source_add_relation(reading->source, reading->source->name, reading->from, reading->to, 0);
}

static bool read_table(OwReading *reading, OwStream *stream, GError **error)
{
    OwSheet *sheet = &reading->sheet;
    if (!ow_sheet_open(sheet, stream, '\0', error) || !ow_recognise_table(reading, error))
        return false;
    const OwFormat *format = reading->format;
    adopt_format(reading);
    if (g_strcmp0(reading->from, "sample") == 0)
        ow_reading_expect_samples(reading, "sample");
    sheet->row.places = reading->places;
    sheet->on_skip = record_skip;
    sheet->context = reading;
    g_auto(OwSieve) sieve = ow_sieve_for(reading);
    return (!format->begin || format->begin(reading, error)) && read_rows(reading, &sieve, error) &&
           (reading->rows == 0 || !format->finish || format->finish(reading, error)) &&
           ow_sieve_check(&sieve, reading, error);
}

static bool read_stream(OwReading *reading, OwStream *stream, GError **error)
{
    if (!ow_stream_peek(stream, error))
        return false;
    reading->format = ow_recognise_text(reading, stream);
    if (!reading->format)
        return read_table(reading, stream, error);
    adopt_format(reading);
    return reading->format->read_text(reading, stream, error);
}

static void report_counts(const OwReading *reading)
{
    OwSource *source = reading->source;
    const char *unit = reading->format->unit ? reading->format->unit : "row";
    g_ptr_array_insert(
        source->report, 0,
        g_strdup_printf("%s, %zu %s%s", source->format, reading->rows, unit, ow_plural(reading->rows)));
    if (reading->unlisted_drops > 0)
        ow_source_report(source, "dropped %zu more, too many to list", reading->unlisted_drops);
    if (reading->below_least > 0)
        ow_source_report(source, "dropped %zu below min=%s (not listed)", reading->below_least,
                         ow_reading_option(reading, "min"));
}

static void clear_reading(OwReading *reading)
{
    if (reading->free_state)
        reading->free_state(reading->state);
    g_free(reading->state);
    g_free(reading->file);
    g_strfreev(reading->as);
    g_string_free(reading->item, true);
    ow_sheet_clear(&reading->sheet);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwReading, clear_reading)

OwSource *ow_read_source(OwStream *stream, const OwRequest *request, GError **error)
{
    g_autofree char *base = g_path_get_basename(stream->name);
    g_autofree char *stem = g_strndup(base, 1 + strcspn(base + 1, "."));
    g_autoptr(OwSource) source = ow_source_new(stem, request->path);
    g_auto(OwReading) reading = {.source = source,
                                 .request = request,
                                 .file = g_ascii_strdown(base, -1),
                                 .alone = request->alone && !stream->in_archive,
                                 .item = g_string_new(NULL),
                                 .site_place = OW_ABSENT,
                                 .patient_place = OW_ABSENT,
                                 .last_first = OW_NONE};
    const char *as = ow_reading_option(&reading, "as");
    g_autofree char *layers = g_ascii_strdown(as ? as : "", -1);
    reading.as = g_strsplit(layers, "-", 2);
    const char *least = ow_reading_option(&reading, "min");
    if (least)
        ow_parse_number(least, &reading.least);

    if (!read_stream(&reading, stream, error) || !ow_source_check_size(source, error))
        return NULL;
    source->line = 0;
    report_counts(&reading);
    return g_steal_pointer(&source);
}
