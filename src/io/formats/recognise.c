/* Which format a file is. */
#include <string.h>

#include "io/formats/format.h"

/* A database's own layout comes before the plain ones that would match some of its columns. */
static const OwFormat *const families[] = {
    ow_network_formats,    ow_cohort_formats, ow_disease_formats,  ow_ontology_formats, ow_rna_formats,
    ow_identifier_formats, ow_matrix_formats, ow_clinical_formats, ow_gene_set_formats, ow_tidy_formats,
};

static const OwFormat *format_at(unsigned index)
{
    for (size_t family = 0; family < G_N_ELEMENTS(families); family++)
        for (const OwFormat *format = families[family]; format->name; format++)
            if (index-- == 0)
                return format;
    return NULL;
}

static bool has_magic(const OwStream *stream, const char *magic)
{
    const char *found = memmem(stream->peeked, stream->peeked_size, magic, strlen(magic));
    return found && stream->peeked[0] != '#';
}

const OwFormat *ow_recognise_text(const OwReading *reading, const OwStream *stream)
{
    const OwFormat *format = NULL;
    for (unsigned i = 0; (format = format_at(i)); i++)
        if (format->magic &&
            (ow_reading_has_ending(reading, format->ending) || has_magic(stream, format->magic)))
            break;
    return format;
}

static char *joined_cells(const OwRow *row, const char *joint, size_t most)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < MIN(row->count, most); i++)
        g_string_append_printf(text, "%s%.60s", i ? joint : "", row->cells[i].text);
    char *valid = g_utf8_make_valid(text->str, -1);
    g_string_free(text, true);
    return valid;
}

static bool matches_pattern(const OwSheet *sheet, const char *pattern)
{
    g_autofree char *cells = joined_cells(ow_sheet_sample(sheet, 0), "\t", 2 * (size_t)OW_MAX_COLUMNS);
    return g_regex_match_simple(pattern, cells, G_REGEX_CASELESS | G_REGEX_ANCHORED, 0);
}

static void assume(OwReading *reading, const OwFormat *format)
{
    reading->format = format;
    reading->from = format->from;
    reading->to = format->to;
    memcpy(reading->places, format->places, sizeof reading->places);
}

static bool try_formats(OwReading *reading, OwRecognition evidence)
{
    const OwRow *header = reading->sheet.header;
    const OwFormat *format = NULL;
    for (unsigned i = 0; (format = format_at(i)); i++) {
        if (format->evidence != evidence || format->read_text)
            continue;
        assume(reading, format);
        if ((!header || ow_header_match(header, format->columns, reading->places)) &&
            (!format->pattern || matches_pattern(&reading->sheet, format->pattern)) &&
            (!format->recognise || format->recognise(reading)))
            return true;
    }
    return false;
}

static bool try_endings(OwReading *reading)
{
    const OwFormat *format = NULL;
    for (unsigned i = 0; (format = format_at(i)); i++) {
        if (format->ending && ow_reading_has_ending(reading, format->ending)) {
            assume(reading, format);
            return true;
        }
    }
    return false;
}

/* A header may stand below a title, and may look like a comment. */
static bool try_headers(OwReading *reading, OwRecognition evidence)
{
    OwSheet *sheet = &reading->sheet;
    const OwRow *row = NULL;
    for (unsigned i = 0, wide_rows = 0; (row = ow_sheet_head(sheet, i)); i++) {
        const OwRow *next = ow_sheet_head(sheet, i + 1);
        bool loose = evidence == OW_BY_LOOSE_HEADER;
        if (loose && wide_rows > 1)
            break;
        wide_rows += !row->comment && row->count > 1;
        /* Comments may mimic a loose header, as cBioPortal's do. */
        if (loose && row->comment && ((next && next->comment) || i > 0))
            continue;
        if (!loose && ow_cell_is_number(ow_row_cell(row, 1)))
            continue;
        ow_sheet_set_header(sheet, i);
        if (try_formats(reading, evidence))
            return true;
    }
    return false;
}

static bool try_headerless(OwReading *reading, OwRecognition evidence)
{
    ow_sheet_set_headerless(&reading->sheet);
    return ow_sheet_sample(&reading->sheet, 0) && try_formats(reading, evidence);
}

bool ow_recognise_table(OwReading *reading, GError **error)
{
    OwSheet *sheet = &reading->sheet;
    ow_sheet_set_headerless(sheet);
    if (try_endings(reading) || try_headers(reading, OW_BY_HEADER) ||
        try_headerless(reading, OW_BY_PATTERN) || try_headers(reading, OW_BY_LOOSE_HEADER) ||
        try_headerless(reading, OW_BY_SHAPE))
        return true;

    const OwRow *first = ow_sheet_sample(sheet, 0);
    if (!first)
        return ow_unusable(error, "%s: the file has no rows", sheet->row.file);
    g_autofree char *shown = joined_cells(first, " | ", 4);
    if (first->count > 3 || first->count < 2 || reading->as[0])
        return ow_unusable(error,
                           "%s:%zu: unknown layout (%s); name the columns gene1 and gene2, or sample "
                           "and gene, or see `man oncowalk-formats`",
                           first->file, first->line, shown);
    return ow_unusable(error,
                       "%s:%zu: no header that is known (%s), so the columns are unknown; add "
                       "as=sample-gene or as=gene-gene",
                       first->file, first->line, shown);
}
