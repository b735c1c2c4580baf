/* Tables that describe samples, patients or COSMIC's classes of tumor: each column becomes an attribute. */
#include "io/formats/columns.h"
#include "io/formats/doubts.h"

enum { MOST_COLUMNS = 2000 };

static bool repeats_a_sample(const OwReading *reading)
{
    g_autoptr(OwNames) seen = ow_names_new(NULL, NULL);
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_sample(&reading->sheet, i)); i++)
        if (ow_names_add_cell(seen, ow_row_cell(row, reading->places[0])) < i)
            return true;
    return false;
}

static bool recognise_clinical(OwReading *reading)
{
    const OwRow *header = reading->sheet.header;
    const OwRow *first = ow_sheet_sample(&reading->sheet, 0);
    if (ow_reading_names_samples(reading) && header->count < 4 && repeats_a_sample(reading))
        return false;
    return first && header->count > 1 && header->count <= MOST_COLUMNS && first->count > 1;
}

static bool recognise_by_first_column(OwReading *reading)
{
    const OwRow *header = reading->sheet.header;
    reading->places[0] = ow_named_column(reading, "sample", 0);
    if (ow_reading_is_described(reading))
        return header && reading->places[0] != OW_ABSENT && ow_reading_names(reading, "sample") &&
               !ow_reading_names(reading, "gene") && recognise_clinical(reading);
    return recognise_clinical(reading) && ow_rows_are_named_by_samples(reading);
}

static bool begin_table(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    const char *key = reading->format->columns[0];
    if (g_str_has_prefix(key, "cosmic"))
        ow_reading_expect_samples(reading, "classification");
    else
        ow_reading_expect_samples(reading, g_str_has_prefix(key, "patient") ? "patient" : "sample");
    if (reading->patient_place == reading->places[0])
        reading->patient_place = OW_ABSENT;
    size_t numeric = 1;
    while (numeric < reading->sheet.header->count && ow_sheet_is_numeric(&reading->sheet, numeric))
        numeric++;
    if (numeric > 2 && numeric == reading->sheet.header->count)
        ow_source_report(reading->source, "if its columns are genes, add as=sample-gene");
    return true;
}

static bool read_description(OwReading *reading, const OwRow *row, GError **error)
{
    const OwRow *header = reading->sheet.header;
    if (row->count > header->width)
        return ow_reading_fail_wide_row(reading, row, error);
    if (ow_cell_is_missing(ow_row_column(row, 0)))
        return ow_reading_drop(reading, row, "a missing name");
    uint32_t node = ow_names_add_cell(reading->samples, ow_row_column(row, 0));
    ow_reading_describe_sample(reading, row, node);
    for (size_t place = 0; place < header->count; place++) {
        const char *key = header->cells[place].text + (place == 0 && header->comment);
        OwCell cell = ow_row_cell(row, place);
        if (place != reading->places[0] && !ow_text_is(key, "|unnamed*|site|patient") &&
            !(cell.text[0] == '[' &&
              ow_text_is(cell.text, "not available|not applicable|not evaluated|unknown")))
            ow_reading_describe(reading, reading->samples, node, key, cell);
    }
    return true;
}

/* Segments, fusions and timelines have a sample column too, but many rows for each. */
static bool check_one_row_each(OwReading *reading, GError **error)
{
    size_t described = ow_names_count(reading->samples);
    bool conflicts = false;
    for (unsigned i = 0; i < reading->source->attributes->len; i++)
        conflicts |= ((const OwAttribute *)reading->source->attributes->pdata[i])->conflicts > 0;
    if (!conflicts || (reading->alone && reading->sheet.header->count > 3 && reading->rows <= 2 * described))
        return true;
    return ow_unusable(error,
                       "%s: unknown layout: a clinical table has one row for each %s; if this is a cohort, "
                       "name its column of genes with gene=",
                       reading->sheet.row.file, ow_names_layer(reading->samples));
}

const OwFormat ow_clinical_formats[] = {
    {"clinical table", .evidence = OW_BY_LOOSE_HEADER, .columns = {OW_SAMPLE_HEADINGS}, .whole_rows = true,
     .recognise = recognise_clinical, .begin = begin_table, .read_row = read_description,
     .finish = check_one_row_each},
    {"clinical table of patients", .evidence = OW_BY_LOOSE_HEADER, .columns = {OW_PATIENT_HEADINGS},
     .whole_rows = true, .recognise = recognise_clinical, .begin = begin_table, .read_row = read_description,
     .finish = check_one_row_each},
    {"clinical table", .evidence = OW_BY_LOOSE_HEADER, .columns = {"*"}, .takes_columns = true,
     .whole_rows = true, .recognise = recognise_by_first_column, .begin = begin_table,
     .read_row = read_description, .finish = check_one_row_each},
    {"COSMIC classification", .evidence = OW_BY_LOOSE_HEADER,
     .columns = {"cosmic phenotype id", "primary site"}, .whole_rows = true, .begin = begin_table,
     .read_row = read_description},
    {0},
};
