/* Tables that describe samples, patients or COSMIC's classes of tumor: each column becomes an attribute.
 * A patient may have several rows, as for each treatment or visit, and those are merged. */
#include <math.h>

#include "data/cohort/cohort.h"
#include "data/cohort/follow_up_columns.h"
#include "io/formats/columns.h"
#include "io/formats/doubts.h"

enum { MOST_COLUMNS = 2000, MOST_HEADER_ROWS = 5, MOST_NAMED = 4 };

/* The GDC's case_id is its own number for a patient, and submitter_id the name that other files use. */
#define PATIENT_HEADINGS                                                                                     \
    "cases submitter id|case submitter id|submitter id|" OW_PATIENT_HEADINGS                                 \
    "|patient identifier|cases case id|target usi|usubjid|subject id|subjid"
#define ENDPOINTS                                                                                            \
    "os|pfs|dfs|dss|efs|rfs|pfi|dfi|overall survival|progression free*|disease free*|disease specific*"

typedef struct {
    const char *key; /* NULL if the column is not kept */
    const OwAttribute *attribute;
    OwColumnRole role;
    bool is_numeric;
    bool has_signs; /* "-" is the opposite of "+" here, and no missing value */
    size_t conflicts;
} Column;

/* What a patient's rows say so far; NAN where none does. */
typedef struct {
    double last_alive, first_dead;
} Life;

typedef struct {
    Column *columns;
    GArray *lives;
    size_t primary_place; /* says whether a row is of the cancer that is studied */
    size_t other_diagnoses;
    uint32_t first_in_conflict;
    bool has_follow_up;
} Table;

static void clear_table(void *data)
{
    Table *table = data;
    g_free(table->columns);
    g_array_unref(table->lives);
}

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

/* Under any heading, a column of barcodes or of loaded samples says whom the rows are about. */
static bool find_column_of_samples(OwReading *reading)
{
    const OwRow *header = reading->sheet.header;
    if (ow_rows_are_named_by_samples(reading))
        return true;
    if (ow_header_find(header, OW_GENE_HEADINGS) != OW_ABSENT || reading->as[0])
        return false;
    size_t found = OW_ABSENT;
    for (size_t place = header->count; place-- > 0;) {
        const char *layer = ow_layer_of_column(reading, place);
        if (g_strcmp0(layer, "gene") == 0)
            return false;
        found = g_strcmp0(layer, "sample") == 0 ? place : found;
    }
    /* Without a header, the first row's name is like those below it. */
    if (found == OW_ABSENT || strpbrk(header->cells[found].text, "0123456789"))
        return false;
    reading->places[0] = found;
    reading->source->inferred_option = g_strdup_printf("sample=%zu", found + 1);
    return true;
}

static bool recognise_by_samples(OwReading *reading)
{
    reading->places[0] = ow_named_column(reading, "sample", 0);
    if (ow_reading_is_described(reading))
        return reading->sheet.header && reading->places[0] != OW_ABSENT &&
               ow_reading_names(reading, "sample") && !ow_reading_names(reading, "gene") &&
               recognise_clinical(reading);
    return recognise_clinical(reading) && find_column_of_samples(reading);
}

/* TCGA's own tables give each column two headings and a code. */
static void skip_further_headers(OwSheet *sheet, size_t name_place)
{
    const OwRow *row = NULL;
    for (unsigned i = sheet->body, end = i + MOST_HEADER_ROWS; i < end && (row = ow_sheet_head(sheet, i));
         i++)
        if (ow_text_is(ow_row_cell(row, name_place).text, "cde id*|" PATIENT_HEADINGS "|" OW_SAMPLE_HEADINGS))
            sheet->body = i + 1;
}

static Column column_at(const OwReading *reading, size_t place)
{
    const OwSheet *sheet = &reading->sheet;
    const char *key = sheet->header->cells[place].text + (place == 0 && sheet->header->comment);
    if (place == reading->places[0] || ow_text_is(key, "|unnamed*|site|patient"))
        return (Column){0};
    Column column = {key, .role = ow_column_role(key), .is_numeric = ow_sheet_is_numeric(sheet, place)};
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_sample(sheet, i)); i++)
        column.has_signs |= g_str_equal(ow_row_cell(row, place).text, "+");
    return column;
}

static bool begin_table(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    const char *layer = reading->format->layer;
    const OwRow *header = reading->sheet.header;
    skip_further_headers(&reading->sheet, reading->places[0]);
    ow_reading_expect_samples(reading, layer);
    if (reading->patient_place == reading->places[0] || !g_str_equal(layer, "sample"))
        reading->patient_place = OW_ABSENT;
    Table *table = ow_reading_new_state(reading, sizeof *table, clear_table);
    *table = (Table){.columns = g_new(Column, header->count),
                     .lives = g_array_new(false, false, sizeof(Life)),
                     .primary_place = ow_header_find(
                         header, "diagnoses diagnosis is primary disease|diagnosis is primary disease"),
                     .first_in_conflict = OW_NONE};
    size_t genes = 0;
    for (size_t place = 0; place < header->count; place++) {
        table->columns[place] = column_at(reading, place);
        table->has_follow_up |= table->columns[place].role != OW_OTHER_COLUMN;
        genes += ow_sheet_all(&reading->sheet, place, ow_cell_is_flag) &&
                 ow_names_a_gene(header->cells[place].text);
    }
    if (genes > 1 && 2 * genes >= header->count)
        ow_source_report(reading->source, "as=sample-gene would read its columns of genes as a cohort");
    return true;
}

/* NULL if the cell only marks a gap. Words such as Unknown stay, since users may want to pick by them. */
static const char *value_of(OwReading *reading, const Column *column, const OwRow *row, OwCell cell)
{
    if (column->has_signs && g_str_equal(cell.text, "-"))
        return cell.text;
    if (ow_cell_is_missing(cell) || (!g_ascii_isalnum(cell.text[0]) && ow_value_is_unknown(cell.text)))
        return NULL;
    if (column->is_numeric && strchr(cell.text, ',') && ow_cell_parse(row, cell, &(double){0}, NULL))
        return g_strdelimit(g_string_assign(reading->item, cell.text)->str, ",", '.');
    return cell.text;
}

static bool fail_stacked(const OwReading *reading, const OwRow *row, size_t place, const char *held,
                         GError **error)
{
    const char *value = ow_row_cell(row, place).text;
    g_autofree char *column = ow_column_name(&reading->sheet, place);
    g_autofree char *condition =
        g_strconcat(column, "=", ow_text_is(value, "os|overall survival") ? value : held, NULL);
    g_autofree char *option = ow_option_text("where", condition);
    return ow_unusable(error,
                       "%s:%zu: %.60s has a row for %.60s and one for %.60s, so the table stacks several "
                       "endpoints; choose one, as with %s",
                       row->file, row->line, ow_row_text(row, 0), held, value, option);
}

static bool merge_value(OwReading *reading, const OwRow *row, size_t place, uint32_t node, const char *value,
                        GError **error)
{
    Table *table = reading->state;
    Column *column = &table->columns[place];
    const char *held = column->attribute ? ow_attribute_value(column->attribute, node) : NULL;
    if (held) {
        const char *later =
            g_str_equal(held, OW_SEVERAL_VALUES) ? held : ow_later_value(column->role, held, value);
        if (later == held)
            return true;
        if (!later && (ow_text_is(column->key, "paramcd|endpoint") ||
                       (ow_text_is(held, ENDPOINTS) && ow_text_is(value, ENDPOINTS))))
            return fail_stacked(reading, row, place, held, error);
        if (!later) {
            column->conflicts++;
            table->first_in_conflict = MIN(table->first_in_conflict, node);
            value = OW_SEVERAL_VALUES;
        }
    }
    if (!column->attribute)
        column->attribute = ow_source_attribute(reading->source, reading->samples, column->key);
    ow_attribute_replace(reading->source, column->attribute, node, value);
    return true;
}

/* A death counts over earlier visits, but one row's death before another's visit is a contradiction. */
static void check_life(OwReading *reading, const OwRow *row, uint32_t node)
{
    Table *table = reading->state;
    size_t event_place = OW_ABSENT;
    double time = NAN;
    for (size_t place = reading->sheet.header->count; place-- > 0;) {
        if (table->columns[place].role == OW_EVENT_COLUMN)
            event_place = place;
        else if (table->columns[place].role != OW_OTHER_COLUMN)
            time = fmax(time, ow_event_code(ow_row_cell(row, place).text));
    }
    const char *status = ow_row_cell(row, event_place).text;
    double event = *status ? ow_event_of_words(status) : NAN;
    if (*status && isnan(event))
        event = ow_event_code(status);
    if (node == table->lives->len)
        g_array_append_vals(table->lives, &(Life){NAN, NAN}, 1);
    Life *life = &g_array_index(table->lives, Life, node);
    if (event == 0)
        life->last_alive = fmax(life->last_alive, time);
    else if (event == 1)
        life->first_dead = fmin(life->first_dead, time);
    if (!isnan(event) && life->last_alive > life->first_dead) {
        Column *column = &table->columns[event_place];
        column->attribute->values->pdata[node] = (void *)OW_SEVERAL_VALUES;
        column->conflicts++;
        table->first_in_conflict = MIN(table->first_in_conflict, node);
    }
}

static bool read_description(OwReading *reading, const OwRow *row, GError **error)
{
    Table *table = reading->state;
    const OwRow *header = reading->sheet.header;
    if (row->count > header->width)
        return ow_reading_fail_wide_row(reading, row, error);
    if (ow_cell_is_missing(ow_row_column(row, 0)))
        return ow_reading_drop(reading, row, "a missing name");
    uint32_t node = ow_names_add_cell(reading->samples, ow_row_column(row, 0));
    ow_reading_describe_sample(reading, row, node);
    /* The GDC also lists earlier cancers and recurrences, each with a stage and an age of its own. */
    bool is_other_diagnosis = ow_text_is(ow_row_cell(row, table->primary_place).text, "false");
    table->other_diagnoses += is_other_diagnosis;
    for (size_t place = 0; place < header->count; place++) {
        const Column *column = &table->columns[place];
        if (!column->key || (is_other_diagnosis && column->role == OW_OTHER_COLUMN))
            continue;
        const char *value = value_of(reading, column, row, ow_row_cell(row, place));
        if (value && !merge_value(reading, row, place, node, value, error))
            return false;
    }
    check_life(reading, row, node);
    return true;
}

static bool report_merging(OwReading *reading, GError **error)
{
    const Table *table = reading->state;
    const char *noun = ow_names_layer(reading->samples);
    size_t described = ow_names_count(reading->samples);
    size_t rows = reading->rows - reading->unwanted - reading->rows_dropped;
    g_autoptr(GPtrArray) conflicting = g_ptr_array_new();
    for (size_t place = 0; place < reading->sheet.header->count; place++)
        if (table->columns[place].conflicts > 0)
            g_ptr_array_add(conflicting, (void *)table->columns[place].key);
    g_autofree char *list =
        ow_list_names((const char *const *)conflicting->pdata, conflicting->len, MOST_NAMED);
    /* Segments, fusions and cohorts of an unknown layout also have many rows for each sample. */
    if (conflicting->len > 0 && !table->has_follow_up &&
        !(reading->alone && reading->sheet.header->count > 3 && rows <= 2 * described))
        return ow_refuse_as(OW_UNKNOWN_LAYERS, reading, error,
                            "unknown layout: each %s has several rows, which differ in %s", noun, list);
    if (rows > described)
        ow_source_report(reading->source, "merged into %zu %s%s%s", described, noun, ow_plural(described),
                         table->has_follow_up ? ", each with the latest follow-up" : "");
    if (table->other_diagnoses > 0)
        ow_source_report(reading->source, "rows of another diagnosis, which give only follow-up: %zu",
                         table->other_diagnoses);
    if (conflicting->len > 0)
        ow_source_report(reading->source, "the rows of some, such as %s, disagree on %s, which then say %s",
                         ow_names_text(reading->samples, table->first_in_conflict), list, OW_SEVERAL_VALUES);
    return true;
}

#define CLINICAL_TABLE                                                                                       \
    .evidence = OW_BY_LOOSE_HEADER, .whole_rows = true, .begin = begin_table, .read_row = read_description

const OwFormat ow_clinical_formats[] = {
    {"clinical table", CLINICAL_TABLE,
     .columns = {OW_SAMPLE_HEADINGS "|sample identifier|submitter id samples"}, .layer = "sample",
     .recognise = recognise_clinical, .finish = report_merging},
    {"clinical table of patients", CLINICAL_TABLE, .columns = {PATIENT_HEADINGS}, .layer = "patient",
     .recognise = recognise_clinical, .finish = report_merging},
    {"clinical table", CLINICAL_TABLE, .columns = {"*"}, .layer = "sample", .takes_columns = true,
     .recognise = recognise_by_samples, .finish = report_merging},
    {"COSMIC classification", CLINICAL_TABLE, .columns = {"cosmic phenotype id", "primary site"},
     .layer = "classification"},
    {0},
};
