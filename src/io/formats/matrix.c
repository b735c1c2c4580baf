/* Cohorts as a matrix of samples and genes, either way round. What the values mean shows only once all of
 * them are read, so the cells that could count are held until then. */
#include <math.h>

#include "base/text.h"
#include "io/formats/format.h"
#include "io/formats/oncoprint.h"

#define GENE_ROWS OW_GENE_HEADINGS "|composite element ref|entrez gene id"
#define SAMPLE_ROWS OW_SAMPLE_HEADINGS "|" OW_PATIENT_HEADINGS
#define NOT_VALUES                                                                                           \
    "|" GENE_ROWS "|" SAMPLE_ROWS "|" OW_SITE_HEADINGS                                                       \
    "|locus id|cytoband|entity stable id|name|description|transcript id|total"
#define CLINICAL_WORDS "age*|sex|gender|stage|grade|status|event|os|pfs|dfs|smoker|smoking*|purity"

/* With fewer columns, words such as WT may as well be a clinical table's or notes on genes. */
enum { COLUMNS_TO_JUDGE_BY = 60, LEAST_ONCOPRINT_COLUMNS = 10 };

typedef enum { ROWS_UNKNOWN, ROWS_ARE_GENES, ROWS_ARE_SAMPLES } Orientation;

typedef struct {
    uint32_t sample, gene;
    bool deep, beyond; /* it is -2 or 2; it reaches the threshold */
} Entry;

typedef struct {
    Orientation orientation;
    size_t shift;    /* 1 if the header has no cell above the names of the rows */
    uint32_t *nodes; /* of each column; OW_NONE if it holds no values */
    GArray *entries;
    double threshold; /* infinite if none was given */
    double largest;
    bool fractions, negatives, named_copy_number, oncoprint;
} Matrix;

static void clear_matrix(void *data)
{
    Matrix *matrix = data;
    g_free(matrix->nodes);
    g_array_unref(matrix->entries);
}

static size_t shift_of(const OwSheet *sheet)
{
    return !sheet->numbered && ow_sheet_sample(sheet, 0)->count == sheet->header->width + 1;
}

static bool is_barcode(OwCell cell)
{
    return g_ascii_strncasecmp(cell.text, "TCGA", strlen("TCGA")) == 0;
}

/* The first heading is the weakest sign: UCSC Xena writes "sample" above a column of genes. */
static Orientation orientation_of(const OwReading *reading)
{
    const OwRow *header = reading->sheet.header;
    if (is_barcode(header->cells[header->count - 1]))
        return ROWS_ARE_GENES;
    if (is_barcode(ow_sheet_sample(&reading->sheet, 0)->cells[0]))
        return ROWS_ARE_SAMPLES;
    Orientation told = ROWS_UNKNOWN;
    if (ow_reading_names_samples(reading))
        told = g_str_equal(reading->as[0], "sample") ? ROWS_ARE_SAMPLES : ROWS_ARE_GENES;
    if (ow_header_find(header, SAMPLE_ROWS) != OW_ABSENT)
        return told == ROWS_ARE_GENES && reading->alone ? told : ROWS_ARE_SAMPLES;
    return ow_header_find(header, GENE_ROWS "|entity stable id") != OW_ABSENT ? ROWS_ARE_GENES : told;
}

/* R and pandas save a logical matrix in words. */
static OwCell as_digit(OwCell cell)
{
    if (!g_ascii_isalpha(cell.text[0]) || !ow_text_is(cell.text, "true|false"))
        return cell;
    return ow_cell_of(g_ascii_tolower(cell.text[0]) == 't' ? "1" : "0");
}

static bool is_label(const OwReading *reading, size_t place, size_t shift)
{
    return place + shift == reading->places[0] ||
           ow_text_is(reading->sheet.header->cells[place].text, NOT_VALUES);
}

static bool is_oncoprint(const OwReading *reading, size_t shift)
{
    const OwSheet *sheet = &reading->sheet;
    size_t columns = 0;
    size_t known = 0;
    size_t unknown = 0;
    for (size_t place = 0; place < MIN(sheet->header->count, COLUMNS_TO_JUDGE_BY); place++) {
        if (is_label(reading, place, shift))
            continue;
        if (ow_oncoprint_cell(sheet->header->cells[place].text) != OW_UNKNOWN_WORDS)
            return false;
        columns++;
        const OwRow *row = NULL;
        for (unsigned i = 0; (row = ow_sheet_sample(sheet, i)); i++) {
            OwCell cell = ow_row_cell(row, place + shift + sheet->numbered);
            if (!ow_cell_is_missing(cell))
                *(ow_oncoprint_cell(cell.text) == OW_UNKNOWN_WORDS ? &unknown : &known) += 1;
        }
    }
    return known > unknown && (columns >= LEAST_ONCOPRINT_COLUMNS || ow_reading_names_samples(reading) ||
                               is_barcode(sheet->header->cells[sheet->header->count - 1]));
}

static bool holds_values(const OwReading *reading, size_t place, size_t shift)
{
    const OwSheet *sheet = &reading->sheet;
    if (is_label(reading, place, shift))
        return false;
    return ow_cell_is_number(
               as_digit(ow_row_cell(ow_sheet_sample(sheet, 0), place + shift + sheet->numbered))) ||
           ow_sheet_is_numeric(sheet, place + shift) || ow_sheet_is_blank(sheet, place + shift);
}

/* With samples as rows, only the headings and the size of the numbers tell a clinical table apart. */
static bool looks_clinical(const OwSheet *sheet, size_t place)
{
    const char *heading = sheet->header->cells[place].text;
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_sample(sheet, i)); i++)
        if (fabs(g_ascii_strtod(ow_row_cell(row, place + sheet->numbered).text, NULL)) > 2)
            return true;
    return strpbrk(heading, "_ ") || ow_text_is(heading, CLINICAL_WORDS);
}

static bool has_matrix_header(const OwReading *reading)
{
    const OwRow *header = reading->sheet.header;
    const OwRow *first = ow_sheet_sample(&reading->sheet, 0);
    if (!first || first->count < 3 || header->count < 2 || first->count > header->width + 1 ||
        ow_text_is(first->cells[0].text, GENE_ROWS "|" SAMPLE_ROWS) ||
        ow_header_find(header, OW_SIGNED_HEADINGS) != OW_ABSENT)
        return false;
    if (reading->as[0] && orientation_of(reading) == ROWS_UNKNOWN)
        return false;
    /* cBioPortal has signatures and ancestry in the layout of its methylation. */
    return reading->alone || strstr(reading->file, "meth") ||
           ow_header_find(header, "entity stable id") == OW_ABSENT;
}

static bool recognise_matrix(OwReading *reading)
{
    if (!has_matrix_header(reading))
        return false;
    const OwRow *header = reading->sheet.header;
    size_t shift = shift_of(&reading->sheet);
    size_t name_place = shift ? 0 : ow_header_find(header, GENE_ROWS "|" SAMPLE_ROWS "|name");
    bool titled = name_place != OW_ABSENT || header->cells[0].length == 0;
    reading->places[0] = name_place != OW_ABSENT ? name_place : 0;
    if (is_oncoprint(reading, shift))
        return true;
    size_t values = 0;
    size_t words = 0;
    size_t clinical = 0;
    for (size_t place = 0; place < MIN(header->count, COLUMNS_TO_JUDGE_BY); place++) {
        if (!holds_values(reading, place, shift)) {
            words += !is_label(reading, place, shift);
            continue;
        }
        if (!titled && ow_cell_is_number(header->cells[place]))
            return false;
        values++;
        clinical += looks_clinical(&reading->sheet, place);
    }
    bool may_be_clinical = orientation_of(reading) == ROWS_ARE_SAMPLES && !ow_reading_names_samples(reading);
    return values > 2 * words && !(may_be_clinical && 4 * clinical >= values);
}

static bool begin_matrix(OwReading *reading, GError **error)
{
    const OwRow *header = reading->sheet.header;
    Matrix *matrix = ow_reading_new_state(reading, sizeof *matrix, clear_matrix);
    matrix->entries = g_array_new(false, false, sizeof(Entry));
    matrix->orientation = orientation_of(reading);
    if (matrix->orientation == ROWS_UNKNOWN)
        return ow_unusable(
            error,
            "%s:%zu: a matrix, but which way round? Add as=sample-gene if its rows are samples, "
            "or as=gene-sample",
            header->file, header->line);
    const char *threshold = ow_reading_option(reading, "threshold");
    if (!threshold || !ow_parse_number(threshold, &matrix->threshold))
        matrix->threshold = INFINITY;
    matrix->shift = shift_of(&reading->sheet);
    matrix->oncoprint = is_oncoprint(reading, matrix->shift);
    matrix->named_copy_number =
        !matrix->oncoprint && g_regex_match_simple("(^|[^a-z])(cna|cnv|gistic|copy)", reading->file, 0, 0);

    OwNames *names = matrix->orientation == ROWS_ARE_GENES ? reading->relation->from : reading->relation->to;
    reading->source->line = header->line;
    matrix->nodes = g_new(uint32_t, header->count);
    for (size_t place = 0; place < header->count; place++) {
        OwCell heading = header->cells[place];
        bool label = is_label(reading, place, matrix->shift);
        bool values = matrix->oncoprint ? !label : holds_values(reading, place, matrix->shift);
        matrix->nodes[place] = values ? ow_names_add_cell(names, heading) : OW_NONE;
        if (!values && !label)
            ow_source_drop(reading->source, header->line, "a column of words", heading.text);
    }
    return true;
}

static bool is_copy_number(const Matrix *matrix)
{
    return !matrix->fractions && matrix->largest <= 2 && (matrix->negatives || matrix->named_copy_number);
}

static bool is_binary(const Matrix *matrix)
{
    return !matrix->fractions && matrix->largest <= 1 && !is_copy_number(matrix);
}

static bool is_methylation(const Matrix *matrix)
{
    return matrix->fractions && matrix->largest <= 1 && !matrix->named_copy_number;
}

/* Whether the values so far need a threshold that they do not have. */
static bool check_threshold(const OwReading *reading, bool complete, GError **error)
{
    const Matrix *matrix = reading->state;
    const char *file = reading->sheet.row.file;
    if (is_binary(matrix) || is_copy_number(matrix) ||
        (!complete && !matrix->fractions && matrix->largest <= 2))
        return true;
    if (!is_methylation(matrix) && !reading->alone)
        return ow_unusable(error, "%s: values that are neither 0/1, copy number nor methylation", file);
    if (isfinite(matrix->threshold))
        return true;
    if (is_methylation(matrix))
        return ow_unusable(
            error, "%s: methylation values; say from which size they count, such as threshold=0.7", file);
    return ow_unusable(error,
                       "%s: values that are neither 0/1 nor copy number from -2 to 2; say from which size "
                       "they count with threshold=",
                       file);
}

static void take_value(Matrix *matrix, uint32_t row_node, uint32_t column_node, double value)
{
    double size = fabs(value);
    matrix->largest = MAX(matrix->largest, size);
    matrix->negatives |= value < 0;
    matrix->fractions |= size != floor(size);
    bool by_gene = matrix->orientation == ROWS_ARE_GENES;
    Entry entry = {by_gene ? column_node : row_node, by_gene ? row_node : column_node, size == 2,
                   size >= matrix->threshold};
    if (entry.deep || entry.beyond || is_binary(matrix))
        g_array_append_val(matrix->entries, entry);
}

static bool parse_value(const Matrix *matrix, const OwRow *row, OwCell cell, double *value, GError **error)
{
    if (!matrix->oncoprint)
        return ow_cell_parse(row, as_digit(cell), value, error);
    OwOncoprintCell meaning = ow_oncoprint_cell(cell.text);
    *value = meaning == OW_ALTERED;
    return meaning != OW_UNKNOWN_WORDS ||
           ow_row_fail(row, error,
                       "is \"%.60s\" an alteration? Write MUT if so, or else leave the cell empty",
                       cell.text);
}

static bool read_matrix_row(OwReading *reading, const OwRow *row, GError **error)
{
    Matrix *matrix = reading->state;
    const OwRow *header = reading->sheet.header;
    if (row->width < header->count + matrix->shift || row->count > header->width + matrix->shift)
        return ow_row_fail(row, error, "%zu cells, but the header has %zu", row->width,
                           header->count + matrix->shift);
    if (ow_cell_is_missing(ow_row_column(row, 0)))
        return ow_reading_drop(reading, row, "a missing name");
    bool by_gene = matrix->orientation == ROWS_ARE_GENES;
    uint32_t node =
        ow_names_add_cell(by_gene ? reading->relation->to : reading->relation->from, ow_row_column(row, 0));
    if (!by_gene)
        ow_reading_describe_sample(reading, row, node);
    for (size_t place = 0; place < header->count; place++) {
        OwCell cell = ow_row_cell(row, place + matrix->shift);
        double value = 0;
        if (matrix->nodes[place] == OW_NONE || ow_cell_is_missing(cell))
            continue;
        if (!parse_value(matrix, row, cell, &value, error))
            return false;
        if (value != 0)
            take_value(matrix, node, matrix->nodes[place], value);
    }
    if (matrix->entries->len > OW_MAX_PAIRS)
        return ow_row_fail(row, error, "over %d alterations, which is the limit", OW_MAX_PAIRS);
    return check_threshold(reading, false, error);
}

static bool finish_matrix(OwReading *reading, GError **error)
{
    const Matrix *matrix = reading->state;
    if (!check_threshold(reading, true, error))
        return false;
    bool binary = is_binary(matrix);
    /* Other thresholds are meant for the methylation that is loaded alongside. */
    bool copies = is_copy_number(matrix) && matrix->threshold != 1;
    for (unsigned i = 0; i < matrix->entries->len; i++) {
        Entry entry = g_array_index(matrix->entries, Entry, i);
        if (binary || (copies ? entry.deep : entry.beyond))
            ow_relation_add(reading->relation, entry.sample, entry.gene, 1);
    }
    g_free(reading->source->format);
    if (binary || copies)
        reading->source->format = g_strdup(matrix->oncoprint ? "oncoprint matrix"
                                           : binary          ? "0/1 matrix"
                                                             : "copy number matrix (-2 and 2 count)");
    else
        reading->source->format =
            g_strdup_printf("%smatrix (values count from %g)", is_methylation(matrix) ? "methylation " : "",
                            matrix->threshold);
    if (reading->relation->count > 0)
        return true;
    return ow_unusable(error, "%s: %s, in which no value counts%s", reading->sheet.row.file,
                       reading->source->format, binary || copies ? "" : "; lower threshold=");
}

const OwFormat ow_matrix_formats[] = {
    {"matrix", .evidence = OW_BY_LOOSE_HEADER, .columns = {"*"}, .from = "sample", .to = "gene",
     .whole_rows = true, .recognise = recognise_matrix, .begin = begin_matrix, .read_row = read_matrix_row,
     .finish = finish_matrix},
    {0},
};
