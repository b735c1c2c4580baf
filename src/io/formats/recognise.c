#include "io/formats/recognise.h"

#include "io/formats/cohorts/alteration_columns.h"
#include "io/formats/columns.h"
#include "io/formats/doubts.h"

enum { CELLS_SHOWN = 6 };

/* A database's own layout comes before the plain ones that would match some of its columns. */
static const OwFormat *const families[] = {
    ow_network_formats,   ow_cx_formats,       ow_study_formats,      ow_alteration_formats,
    ow_disease_formats,   ow_ontology_formats, ow_rna_formats,        ow_identifier_formats,
    ow_adjacency_formats, ow_matrix_formats,   ow_gene_table_formats, ow_clinical_formats,
    ow_gene_set_formats,  ow_tidy_formats,
};

/* Takes the file to be of one of all the formats, for a trial. NULL past the last. */
static const OwFormat *assume_format(OwReading *reading, unsigned index)
{
    for (size_t family = 0; family < G_N_ELEMENTS(families); family++) {
        for (const OwFormat *format = families[family]; format->name; format++) {
            if (index-- > 0)
                continue;
            reading->from = format->from;
            reading->to = format->to;
            memcpy(reading->places, format->places, sizeof reading->places);
            return reading->format = format;
        }
    }
    return NULL;
}

static bool has_ending(const OwReading *reading)
{
    const char *ending = reading->format->ending;
    const char *found = ending ? g_strrstr(reading->file, ending) : NULL;
    return found && ow_text_is(found + strlen(ending), "|gz|bz2|xz|zst|txt");
}

bool ow_recognise_text(OwReading *reading, const OwStream *stream)
{
    for (unsigned i = 0; assume_format(reading, i); i++)
        if (reading->format->is_text && (has_ending(reading) || reading->format->is_text(stream)))
            return true;
    return false;
}

static char *first_cells(const OwRow *row, const char *joint, size_t most)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < MIN(row->count, most); i++)
        g_string_append_printf(text, "%s%.60s", i ? joint : "", row->cells[i].text);
    return g_utf8_make_valid(text->str, -1);
}

static bool matches_pattern(const OwReading *reading)
{
    const char *pattern = reading->format->pattern;
    g_autofree char *cells =
        pattern ? first_cells(ow_sheet_sample(&reading->sheet, 0), "\t", OW_MAX_COLUMNS) : NULL;
    return pattern && g_regex_match_simple(pattern, cells, G_REGEX_CASELESS | G_REGEX_ANCHORED, 0);
}

static bool try_formats(OwReading *reading, OwRecognition evidence)
{
    const OwRow *header = reading->sheet.header;
    const OwFormat *format = NULL;
    for (unsigned i = 0; (format = assume_format(reading, i)); i++) {
        if (format->read_text ||
            (evidence == OW_BY_PATTERN ? !matches_pattern(reading) : format->evidence != evidence))
            continue;
        if ((!header || ow_header_match(header, format->columns, reading->places)) &&
            (!format->recognise || format->recognise(reading)))
            return true;
    }
    return false;
}

static bool try_endings(OwReading *reading)
{
    for (unsigned i = 0; assume_format(reading, i); i++)
        if (has_ending(reading))
            return true;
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

static bool try_named_columns(OwReading *reading)
{
    if (!reading->has_named_header && ow_first_row_is_header(&reading->sheet))
        ow_source_report(reading->source, "line %zu is taken for the header", reading->sheet.header->line);
    for (unsigned i = 0; assume_format(reading, i); i++)
        if (reading->format->takes_columns && reading->format->recognise(reading))
            return true;
    return false;
}

static bool refuse_layout(OwReading *reading, GError **error)
{
    OwSheet *sheet = &reading->sheet;
    bool has_header = ow_first_row_is_header(sheet);
    const OwRow *top = ow_sheet_top(sheet);
    if (!top)
        return ow_refuse_as(OW_NO_ROWS, reading, error, "the file has no rows");
    g_autofree char *shown = first_cells(top, " | ", CELLS_SHOWN);
    if (has_header && ow_header_find(top, OW_GENE_HEADINGS) != OW_ABSENT &&
        ow_find_class_column(sheet, NULL, 0) != OW_ABSENT)
        return ow_refuse_as(OW_UNKNOWN_LAYERS, reading, error, OW_NO_SAMPLES);
    g_set_error(error, OW_UNUSABLE, OW_UNKNOWN_LAYERS, "%s:%zu: %s (%s)", top->file, top->line,
                has_header || top->count > 3 ? "unknown layout" : "no header that is known", shown);
    return false;
}

/* Annotators copy a VCF's preamble into their tables, so only the header tells. */
static bool is_vcf(const OwSheet *sheet)
{
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_head(sheet, i)) && row->comment; i++)
        if (ow_text_is(row->cells[0].text, "chrom") && ow_text_is(ow_row_cell(row, 2).text, "id") &&
            ow_header_find(row, OW_GENE_HEADINGS) == OW_ABSENT)
            return true;
    return false;
}

bool ow_recognise_table(OwReading *reading, GError **error)
{
    OwSheet *sheet = &reading->sheet;
    if (is_vcf(sheet))
        return ow_refuse(reading, error,
                         "a VCF, which has no columns of genes and classes; "
                         "make a MAF of it with vcf2maf or GATK's Funcotator");
    ow_sheet_set_headerless(sheet);
    if (!ow_find_named_columns(reading, error))
        return false;
    if (ow_reading_is_described(reading))
        return try_named_columns(reading) ||
               ow_refuse_as(OW_UNKNOWN_LAYERS, reading, error, "those columns make no table");
    ow_sheet_set_headerless(sheet);
    return try_endings(reading) || try_headers(reading, OW_BY_HEADER) ||
           try_headerless(reading, OW_BY_PATTERN) || try_headers(reading, OW_BY_LOOSE_HEADER) ||
           try_headerless(reading, OW_BY_SHAPE) || refuse_layout(reading, error);
}
