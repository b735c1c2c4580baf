#include "io/formats/read.h"

#include <math.h>

#include "base/memory.h"
#include "io/formats/cohorts/study.h"
#include "io/formats/columns.h"
#include "io/formats/doubts.h"
#include "io/formats/recognise.h"
#include "io/text/word_cache.h"

enum { CELLS_BETWEEN_CHECKS = 1 << 16 };

typedef struct {
    const OwFilter *filter;
    char *keep;
    char *example; /* the first value that it dropped */
    OwWordCache passes;
} ActiveFilter;

/* A format's filters, as the options of `load` leave them. */
typedef struct {
    unsigned count;
    ActiveFilter active[OW_MAX_FILTERS];
} Filters;

/* Databases name a species by number, in English or in Latin. */
static const char *const SPECIES[] = {
    OW_HUMAN,
    "10090|taxid 10090*|mouse|mus musculus*|mmu",
    "10116|taxid 10116*|rat|rattus norvegicus*|rno",
    "7955|taxid 7955*|zebrafish|danio rerio*|dre",
    "7227|taxid 7227*|fly|drosophila melanogaster*|dme",
    "6239|taxid 6239*|worm|caenorhabditis elegans*|cel",
    "559292|taxid 559292*|4932|yeast|saccharomyces cerevisiae*",
};

static char *values_to_keep(const char *option, const char *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SPECIES) && g_str_equal(option, "species"); i++)
        if (ow_text_is(value, SPECIES[i]))
            return g_strdup(SPECIES[i]);
    return g_strdelimit(g_strdup(value), ",", '|');
}

static unsigned passes(const char *value, const void *context)
{
    const ActiveFilter *active = context;
    if (active->keep)
        return ow_text_is(value, active->keep);
    return active->filter->drops ? !active->filter->drops(value) : !ow_text_is(value, active->filter->drop);
}

static bool is_turned_off(const OwReading *reading, const OwFilter *filter)
{
    const char *option = filter->kept_by ? "keep" : filter->option;
    const char *value = option ? ow_reading_option(reading, option) : NULL;
    if (!value)
        return false;
    g_autofree char *words = g_strdelimit(g_strdup(value), ",", '|');
    return ow_text_is("all", words) || (filter->kept_by && ow_text_is(filter->kept_by, words));
}

static void start_filters(Filters *filters, const OwReading *reading)
{
    for (const OwFilter *filter = reading->format->filters; filter->reason; filter++) {
        if (reading->places[filter->column] == OW_ABSENT || is_turned_off(reading, filter))
            continue;
        const char *value = filter->option ? ow_reading_option(reading, filter->option) : NULL;
        bool usual = !value || (filter->usual && ow_text_is(value, filter->usual));
        ActiveFilter *active = &filters->active[filters->count++];
        active->filter = filter;
        active->keep = usual ? g_strdup(filter->keep) : values_to_keep(filter->option, value);
        active->passes = (OwWordCache){.read = passes, .context = active};
    }
}

static void clear_filters(Filters *filters)
{
    for (unsigned i = 0; i < filters->count; i++) {
        g_free(filters->active[i].keep);
        g_free(filters->active[i].example);
        ow_word_cache_clear(&filters->active[i].passes);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filters, clear_filters)

/* Drops the row if it does not pass. */
static bool passes_filters(Filters *filters, OwReading *reading, const OwRow *row)
{
    for (ActiveFilter *active = filters->active; active < filters->active + filters->count; active++) {
        OwCell value = ow_row_column(row, active->filter->column);
        if (ow_word_meaning(&active->passes, value))
            continue;
        if (!active->example)
            active->example = g_strdup(value.text);
        return !ow_reading_drop(reading, row, active->filter->reason);
    }
    return true;
}

/* The cells that a row must have, and those that are worth cutting out. */
static size_t count_needed_cells(OwReading *reading)
{
    const OwFormat *format = reading->format;
    size_t needed = 0;
    size_t used = MAX(reading->site_place + 1, reading->patient_place + 1);
    for (size_t i = 0; i < ow_format_columns(format); i++) {
        used = MAX(used, reading->places[i] + 1);
        if (format->own_columns ? i < 2 : format->columns[i][0] != '?')
            needed = MAX(needed, reading->places[i] + 1);
    }
    /* Only a table that is not much wider than what is used of it is checked for cells too many. */
    if (!format->whole_rows && !reading->watched && !reading->conditions && used + 2 < reading->width)
        reading->sheet.most_cells = used + 1; /* one more shows that the last is whole */
    return needed;
}

/* A relation doubles as it grows, and joining needs as much again. */
static bool check_size(const OwReading *reading, GError **error)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < reading->source->relations->len; i++) {
        const OwRelation *relation = reading->source->relations->pdata[i];
        bytes += relation->count * (3 * sizeof(uint32_t) + (relation->variants ? sizeof(OwVariant) : 0));
    }
    return ow_source_check_size(reading->source, error) &&
           ow_memory_check(2 * bytes, reading->source->name, error);
}

static bool read_row(OwReading *reading, Filters *filters, const OwRow *row, GError **error)
{
    const OwFormat *format = reading->format;
    bool wanted = true;
    if (reading->conditions && !ow_row_is_wanted(reading, row, &wanted, error))
        return false;
    reading->unwanted += !wanted;
    if (!wanted)
        return true;
    if (format->see_row)
        format->see_row(reading, row);
    if (!passes_filters(filters, reading, row))
        return true;
    if (reading->watched)
        ow_watch_row(reading, row);
    if (format->read_row)
        return format->read_row(reading, row, error);
    return ow_reading_link(reading, row, ow_row_column(row, 0), ow_row_column(row, 1));
}

static bool read_rows(OwReading *reading, Filters *filters, GError **error)
{
    size_t needed = count_needed_cells(reading);
    size_t cells = 0;
    for (const OwRow *row = NULL; !reading->has_ended && (row = ow_sheet_next(&reading->sheet));) {
        reading->rows++;
        reading->source->line = row->line;
        if (row->width < needed)
            return ow_row_fail(row, error,
                               "%zu cell%s where %zu are needed; "
                               "is the row cut short, or its separator different?",
                               row->width, ow_plural(row->width), needed);
        if (!read_row(reading, filters, row, error))
            return false;
        reading->has_ended |= reading->rows == reading->request->most_rows;
        cells += row->count;
        if (cells > CELLS_BETWEEN_CHECKS) {
            cells = 0;
            if (!check_size(reading, error))
                return false;
        }
    }
    return ow_lines_check(&reading->sheet.lines, error);
}

static bool check_rows_left(const OwReading *reading, const Filters *filters, GError **error)
{
    if (reading->rows > reading->rows_dropped + reading->below_least + reading->unwanted ||
        (reading->relation && reading->relation->count > 0))
        return true;
    if (reading->rows == 0)
        return ow_refuse_as(OW_NO_ROWS, reading, error, "a header, but no rows");
    if (reading->rows == reading->unwanted)
        return ow_refuse_as(OW_NO_ROWS, reading, error, "no row meets where=%s",
                            ow_reading_option(reading, "where"));
    /* A sample with no call that counts was sequenced all the same. */
    if (reading->format->see_row && reading->request->one_of_many && ow_names_count(reading->samples) == 1)
        return true;
    if (reading->below_least > 0)
        return ow_refuse(reading, error, "no row reaches min=%g; lower it", reading->least);
    /* The last filter that acted stopped the rows that came closest. */
    for (unsigned i = filters->count; i-- > 0;) {
        const OwFilter *filter = filters->active[i].filter;
        if (filters->active[i].example && filter->option)
            return ow_refuse(reading, error,
                             "no row is left (%s, such as \"%.60s\"); choose with %s=, or add %s=all",
                             filter->reason, filters->active[i].example, filter->option, filter->option);
    }
    const GArray *drops = reading->source->drops;
    return ow_refuse(reading, error, "no row is left (%s)",
                     g_array_index(drops, OwDrop, drops->len - 1).reason);
}

static void adopt_format(OwReading *reading)
{
    reading->source->format = g_strdup(reading->format->name);
    reading->unit = reading->format->unit ? reading->format->unit : "row";
    if (reading->format->source_name)
        ow_source_rename(reading->source, reading->format->source_name);
    if (reading->format->any_layers && ow_reading_names_layers(reading)) {
        reading->from = reading->as[0];
        reading->to = reading->as[1];
    }
    if (reading->from)
        reading->relation =
            ow_source_add_relation(reading->source, reading->source->name, reading->from, reading->to, 0);
}

/* Studies keep archived and filtered copies beside their data. */
static bool check_belongs_to_study(const OwReading *reading, GError **error)
{
    return !reading->samples || reading->profile || !reading->request->profiles ||
           ow_reading_option(reading, "member") ||
           !ow_is_outside_study(reading->request->profiles, reading->path) ||
           ow_refuse(reading, error, "no meta file of the study names it; load it by name if it belongs");
}

static bool read_table(OwReading *reading, OwStream *stream, GError **error)
{
    OwSheet *sheet = &reading->sheet;
    if (!ow_sheet_open(sheet, stream, '\0', error) || !ow_recognise_table(reading, error))
        return false;
    const OwFormat *format = reading->format;
    adopt_format(reading);
    reading->width = ow_sheet_top(sheet) ? ow_sheet_top(sheet)->width : 0;
    size_t patients = sheet->header ? ow_header_find(sheet->header, OW_PATIENT_HEADINGS) : OW_ABSENT;
    reading->patient_place = ow_named_column(reading, "patient", patients);
    if (g_strcmp0(reading->from, "sample") == 0)
        ow_reading_expect_samples(reading, "sample");
    sheet->row.places = reading->places;
    sheet->on_skip = ow_reading_skip;
    sheet->context = reading;
    g_auto(Filters) filters = {0};
    start_filters(&filters, reading);
    if ((format->begin && !format->begin(reading, error)) || !ow_check_named_columns_used(reading, error) ||
        !check_belongs_to_study(reading, error) || !read_rows(reading, &filters, error) ||
        !ow_check_names(reading, error) || !ow_check_watched_columns(reading, error))
        return false;
    if (reading->rows > reading->unwanted && format->finish && !format->finish(reading, error))
        return false;
    return check_rows_left(reading, &filters, error);
}

static bool read_stream(OwReading *reading, OwStream *stream, GError **error)
{
    if (!ow_stream_peek(stream, error))
        return false;
    if (!ow_recognise_text(reading, stream))
        return read_table(reading, stream, error);
    adopt_format(reading);
    return reading->format->read_text(reading, stream, error);
}

static void report_counts(const OwReading *reading)
{
    OwSource *source = reading->source;
    g_ptr_array_insert(source->report, 0,
                       g_strdup_printf("%s, %zu %s%s", source->format, reading->rows, reading->unit,
                                       ow_plural(reading->rows)));
    if (reading->unlisted_drops > 0)
        ow_source_report(source, "dropped %zu more, too many to list", reading->unlisted_drops);
    if (reading->unwanted > 0)
        ow_source_report(source, "where= left out %zu (not listed)", reading->unwanted);
    if (reading->below_least > 0)
        ow_source_report(source, "dropped %zu below min=%s (not listed)", reading->below_least,
                         ow_reading_option(reading, "min"));
}

static void clear_reading(OwReading *reading)
{
    if (reading->free_state)
        reading->free_state(reading->state);
    g_free(reading->state);
    g_clear_pointer(&reading->conditions, g_array_unref);
    g_clear_pointer(&reading->watched, g_array_unref);
    g_free(reading->file);
    g_strfreev(reading->as);
    g_string_free(reading->item, true);
    ow_sheet_clear(&reading->sheet);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwReading, clear_reading)

static void take_options(OwReading *reading)
{
    const char *as = ow_reading_option(reading, "as");
    g_autofree char *layers = g_ascii_strdown(as ? as : "", -1);
    reading->as = g_strsplit(layers, "-", 2);
    const char *least = ow_reading_option(reading, "min");
    reading->least = least ? g_ascii_strtod(least, NULL) : 0;
    const char *threshold = ow_reading_option(reading, "threshold");
    reading->threshold = threshold ? g_ascii_strtod(threshold, NULL) : INFINITY;
    reading->unweighted = g_strcmp0(ow_reading_option(reading, "weight"), "none") == 0;
}

/* A study's meta file knows best. */
static bool find_kind(OwReading *reading, const OwStream *stream, GError **error)
{
    GHashTable *profiles = reading->request->profiles;
    g_autofree char *path = profiles ? g_canonicalize_filename(stream->name, NULL) : NULL;
    reading->profile = profiles ? g_hash_table_lookup(profiles, path) : NULL;
    if (reading->profile && reading->profile->useless)
        return ow_refuse_as(OW_NEEDLESS, reading, error, "its meta file says %s", reading->profile->useless);
    const char *option = ow_reading_option(reading, "kind");
    while (reading->kind < OW_KINDS && !(option && ow_text_is(option, ow_kind_name(reading->kind))))
        reading->kind++;
    if (reading->profile)
        reading->kind = reading->profile->kind;
    if (reading->profile && !stream->in_archive) {
        reading->source->other_files = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(reading->source->other_files, g_strdup(reading->profile->meta_file));
    }
    return true;
}

static void name_panel(const OwReading *reading)
{
    const OwProfile *profile = reading->profile;
    if (!profile || !profile->panel || profile->kind == OW_KINDS || !reading->samples)
        return;
    for (uint32_t sample = 0; sample < ow_names_count(reading->samples); sample++)
        ow_source_set_attribute(reading->source, reading->samples, sample,
                                ow_kind_panel_column(profile->kind), profile->panel);
}

OwSource *ow_read_source(OwStream *stream, const OwRequest *request, GError **error)
{
    g_autofree char *base = g_path_get_basename(stream->name);
    g_autofree char *stem = g_strndup(base, 1 + strcspn(base + 1, "."));
    g_autoptr(OwSource) source = ow_source_new(stem, request->path);
    g_auto(OwReading) reading = {.source = source,
                                 .request = request,
                                 .path = stream->name,
                                 .file = g_ascii_strdown(base, -1),
                                 .alone = request->alone && !stream->in_archive,
                                 .item = g_string_new(NULL),
                                 .site_place = OW_ABSENT,
                                 .patient_place = OW_ABSENT,
                                 .last_first = OW_NONE};
    take_options(&reading);
    if (!find_kind(&reading, stream, error) || !read_stream(&reading, stream, error) ||
        !ow_source_check_size(source, error))
        return NULL;
    name_panel(&reading);
    source->line = 0;
    report_counts(&reading);
    return g_steal_pointer(&source);
}
