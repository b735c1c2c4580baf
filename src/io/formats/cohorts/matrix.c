/* Cohorts as a matrix of samples and genes, either way round. Its cells are numbers, or an oncoprint's words.
 */
#include <math.h>

#include "base/text.h"
#include "io/formats/cohorts/classes.h"
#include "io/formats/cohorts/values.h"
#include "io/formats/columns.h"
#include "io/formats/doubts.h"
#include "io/text/word_cache.h"

#define GENE_ROWS OW_GENE_HEADINGS "|composite element ref|entrez gene id"
#define SAMPLE_ROWS OW_SAMPLE_HEADINGS "|" OW_PATIENT_HEADINGS
#define NOT_VALUES                                                                                           \
    "|" GENE_ROWS "|" SAMPLE_ROWS "|" OW_SITE_HEADINGS                                                       \
    "|unnamed*|locus id|cytoband|entity stable id|name|description|transcript id|total"
#define CLINICAL_WORDS "age*|sex|gender|stage|grade|status|event|os|pfs|dfs|smoker|smoking*|purity"

/* With fewer columns, words such as WT may as well be a clinical table's or notes on genes. */
enum { COLUMNS_TO_JUDGE_BY = 60, LEAST_ONCOPRINT_COLUMNS = 10, MOST_UNKNOWN_WORDS = 100 };

typedef enum { ROWS_UNKNOWN, ROWS_ARE_GENES, ROWS_ARE_SAMPLES } Orientation;

typedef struct {
    Orientation orientation;
    uint32_t *nodes;  /* of each column; OW_NONE if it holds no values */
    OwValues *values; /* NULL in an oncoprint */
    OwWordCache words;
    size_t empty, shallow;
    bool has_unaltered; /* some cell says that its gene is not altered */
} Matrix;

static void clear_matrix(void *data)
{
    Matrix *matrix = data;
    g_free(matrix->nodes);
    g_clear_pointer(&matrix->values, ow_values_free);
    ow_word_cache_clear(&matrix->words);
}

static bool is_barcode(OwCell cell)
{
    return g_ascii_strncasecmp(cell.text, "TCGA", strlen("TCGA")) == 0 || g_str_has_prefix(cell.text, "ACH-");
}

/* The first heading is the weakest sign: UCSC Xena writes "sample" above a column of genes. */
static Orientation orientation_of(const OwReading *reading)
{
    const OwRow *header = reading->sheet.header;
    if (ow_reading_names(reading, "sample"))
        return ROWS_ARE_SAMPLES;
    if (ow_reading_names(reading, "gene") || is_barcode(header->cells[header->count - 1]))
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

static bool is_label(const OwReading *reading, size_t place)
{
    return place == reading->places[0] || ow_text_is(reading->sheet.header->cells[place].text, NOT_VALUES);
}

/* cBioPortal writes "MUT: V600E". */
static uint8_t read_word(const char *text, const void *context G_GNUC_UNUSED)
{
    g_autofree char *word = g_strndup(text, strcspn(text, ":"));
    return (uint8_t)ow_class_of_words(word);
}

static bool is_oncoprint(const OwReading *reading)
{
    const OwSheet *sheet = &reading->sheet;
    size_t columns = 0;
    size_t known = 0;
    size_t unknown = 0;
    for (size_t place = 0; place < MIN(sheet->header->count, COLUMNS_TO_JUDGE_BY); place++) {
        if (is_label(reading, place))
            continue;
        if (read_word(sheet->header->cells[place].text, NULL) != OW_WORD_UNKNOWN)
            return false;
        columns++;
        const OwRow *row = NULL;
        for (unsigned i = 0; (row = ow_sheet_sample(sheet, i)); i++) {
            OwCell cell = ow_row_cell(row, place);
            if (ow_cell_is_missing(cell) || unknown > known + MOST_UNKNOWN_WORDS)
                continue;
            if (ow_cell_is_number(cell) || read_word(cell.text, NULL) == OW_WORD_UNKNOWN)
                unknown++;
            else
                known++;
        }
    }
    return known > unknown && (columns >= LEAST_ONCOPRINT_COLUMNS || ow_reading_names_samples(reading) ||
                               is_barcode(sheet->header->cells[sheet->header->count - 1]));
}

static bool holds_values(const OwReading *reading, size_t place)
{
    const OwSheet *sheet = &reading->sheet;
    if (is_label(reading, place))
        return false;
    return ow_cell_is_value(ow_row_cell(ow_sheet_sample(sheet, 0), place)) ||
           ow_sheet_is_numeric(sheet, place) || ow_sheet_is_blank(sheet, place);
}

/* With samples as rows, only the headings and the size of the numbers tell a clinical table apart. */
static bool looks_clinical(const OwSheet *sheet, size_t place)
{
    const char *heading = sheet->header->cells[place].text;
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_sample(sheet, i)); i++)
        if (fabs(g_ascii_strtod(ow_row_cell(row, place).text, NULL)) > 2)
            return true;
    return (strpbrk(heading, "_ ") && !strchr(heading, '(')) || ow_text_is(heading, CLINICAL_WORDS);
}

static bool has_matrix_header(const OwReading *reading)
{
    const OwRow *header = reading->sheet.header;
    const OwRow *first = ow_sheet_sample(&reading->sheet, 0);
    if (!header || !first || first->width < (reading->profile ? 2 : 3) || header->count < 2 ||
        first->count > header->width || ow_reading_names(reading, "from") ||
        ow_text_is(first->cells[0].text, GENE_ROWS "|" SAMPLE_ROWS) ||
        ow_header_find(header, OW_SIGNED_HEADINGS "|" OW_P_HEADINGS "|" OW_Q_HEADINGS) != OW_ABSENT)
        return false;
    if (reading->as[0] && orientation_of(reading) == ROWS_UNKNOWN)
        return false;
    /* cBioPortal has signatures and ancestry in the layout of its methylation. */
    return reading->alone || reading->kind == OW_METHYLATION ||
           ow_header_find(header, "entity stable id") == OW_ABSENT;
}

static bool recognise_matrix(OwReading *reading)
{
    if (!has_matrix_header(reading))
        return false;
    const OwRow *header = reading->sheet.header;
    size_t name_place = ow_header_find(header, GENE_ROWS "|" SAMPLE_ROWS "|name");
    name_place = ow_named_column(reading, "sample", ow_named_column(reading, "gene", name_place));
    bool titled = name_place != OW_ABSENT || ow_text_is(header->cells[0].text, OW_INDEX_HEADINGS);
    reading->places[0] = name_place != OW_ABSENT ? name_place : 0;
    if ((reading->profile && reading->kind != OW_KINDS) || is_oncoprint(reading))
        return true;
    size_t values = 0;
    size_t words = 0;
    size_t clinical = 0;
    for (size_t place = 0; place < MIN(header->count, COLUMNS_TO_JUDGE_BY); place++) {
        if (!holds_values(reading, place)) {
            words += !is_label(reading, place);
            continue;
        }
        if (!titled && ow_cell_is_number(header->cells[place]))
            return false;
        values++;
        clinical += looks_clinical(&reading->sheet, place);
    }
    /* With gene= alone, a few columns of numbers are a table of genes. */
    bool may_be_clinical =
        (orientation_of(reading) == ROWS_ARE_SAMPLES || ow_reading_names(reading, "gene")) &&
        !ow_reading_names_samples(reading) && reading->kind == OW_KINDS;
    return values > 2 * words && !(may_be_clinical && 4 * clinical >= values);
}

static bool begin_matrix(OwReading *reading, GError **error)
{
    const OwRow *header = reading->sheet.header;
    Matrix *matrix = ow_reading_new_state(reading, sizeof *matrix, clear_matrix);
    matrix->orientation = orientation_of(reading);
    if (matrix->orientation == ROWS_UNKNOWN)
        return ow_unusable(
            error,
            "%s:%zu: a matrix, but which way round? Add as=sample-gene if its rows are samples, "
            "or as=gene-sample",
            header->file, header->line);
    matrix->words.read = read_word;
    if (!is_oncoprint(reading))
        matrix->values = ow_values_new(reading);
    reading->relation->flags |= OW_NAMES_ASSAYED_GENES;

    OwNames *names = matrix->orientation == ROWS_ARE_GENES ? reading->relation->from : reading->relation->to;
    reading->source->line = header->line;
    matrix->nodes = g_new(uint32_t, header->count);
    for (size_t place = 0; place < header->count; place++) {
        OwCell heading = header->cells[place];
        bool label = is_label(reading, place);
        bool values = matrix->values ? holds_values(reading, place) : !label;
        matrix->nodes[place] = values ? ow_names_add_cell(names, heading) : OW_NONE;
        if (!values && !label)
            ow_source_drop(reading->source, header->line, "a column of words", heading.text);
    }
    return true;
}

/* A cell may list several alterations. */
static bool read_words(OwReading *reading, const OwRow *row, uint32_t sample, uint32_t gene, OwCell cell,
                       GError **error)
{
    Matrix *matrix = reading->state;
    for (OwCell list = cell; ow_cell_next_item(&list, ";,", reading->item);) {
        unsigned meaning = ow_word_meaning(&matrix->words, ow_cell_of(reading->item->str));
        if (meaning == OW_WORD_UNKNOWN && !g_str_has_prefix(cell.text, "MUT:"))
            return ow_row_fail(row, error,
                               "is \"%.60s\" an alteration? Write MUT if so, or else leave the cell empty",
                               reading->item->str);
        if (meaning == OW_WORD_UPSTREAM)
            meaning = ow_class_upstream_of(ow_names_text(reading->relation->to, gene));
        if (meaning == OW_WORD_SHALLOW && g_strcmp0(ow_reading_option(reading, "threshold"), "1") == 0)
            meaning = ow_class_of_shallow(reading->item->str);
        matrix->shallow += meaning == OW_WORD_SHALLOW;
        if (meaning < OW_CLASSES)
            ow_relation_add_variant(
                reading->relation, sample, gene,
                &(OwVariant){.class = (uint8_t)meaning, .counts = ow_class_counts(meaning)});
    }
    return true;
}

/* NA says that the gene was not assayed. An empty cell is how spreadsheets and oncoprints write no change. */
static void note_missing(OwReading *reading, uint32_t sample, uint32_t gene, OwCell cell)
{
    Matrix *matrix = reading->state;
    OwEntries *unassayed = &reading->relation->unassayed;
    if (!matrix->values || cell.length == 0) {
        matrix->empty++;
        return;
    }
    if (!unassayed->rows)
        *unassayed = ow_entries_new();
    ow_entries_add(unassayed, sample, gene, 1);
}

static bool read_matrix_row(OwReading *reading, const OwRow *row, GError **error)
{
    Matrix *matrix = reading->state;
    const OwRow *header = reading->sheet.header;
    if (row->width < header->count || row->count > header->width)
        return ow_row_fail(row, error, "%zu cells, but the header has %zu", row->width, header->count);
    if (ow_cell_is_missing(ow_row_column(row, 0)))
        return ow_reading_drop(reading, row, "a missing name");
    bool by_gene = matrix->orientation == ROWS_ARE_GENES;
    uint32_t node =
        ow_names_add_cell(by_gene ? reading->relation->to : reading->relation->from, ow_row_column(row, 0));
    if (!by_gene)
        ow_reading_describe_sample(reading, row, node);
    for (size_t place = 0; place < header->count; place++) {
        OwCell cell = ow_row_cell(row, place);
        if (matrix->nodes[place] == OW_NONE)
            continue;
        /* Such as 0, 0.0, -0.13 and FALSE. */
        matrix->has_unaltered |=
            g_ascii_tolower(cell.text[0]) == 'f' || cell.text[cell.text[0] == '-'] == '0';
        if (cell.length == 1 && cell.text[0] == '0')
            continue;
        uint32_t sample = by_gene ? matrix->nodes[place] : node;
        uint32_t gene = by_gene ? node : matrix->nodes[place];
        if (ow_cell_is_missing(cell)) {
            note_missing(reading, sample, gene, cell);
            continue;
        }
        if (matrix->values ? !ow_values_add(matrix->values, row, sample, gene, cell, error)
                           : !read_words(reading, row, sample, gene, cell, error))
            return false;
    }
    return !matrix->values || ow_values_check(matrix->values, error);
}

static bool finish_matrix(OwReading *reading, GError **error)
{
    Matrix *matrix = reading->state;
    /* A matrix of only 1 and NA has no other way to say that a gene is unaltered. */
    if (reading->relation->unassayed.rows && !matrix->has_unaltered) {
        matrix->empty += reading->relation->unassayed.rows->len;
        ow_entries_clear(&reading->relation->unassayed);
        reading->relation->unassayed = (OwEntries){0};
    }
    if (matrix->values && matrix->empty > 0)
        ow_source_report(reading->source, "%zu empty cell%s taken for no alteration", matrix->empty,
                         ow_plural(matrix->empty));
    const GArray *unassayed = reading->relation->unassayed.rows;
    if (unassayed)
        ow_source_report(reading->source, "%u missing value%s taken for not assayed", unassayed->len,
                         ow_plural(unassayed->len));
    if (matrix->values)
        return ow_values_finish(matrix->values, error);
    if (matrix->shallow > 0)
        ow_source_report(reading->source, "left out %zu changes of one copy (threshold=1 counts them)",
                         matrix->shallow);
    ow_reading_name_format(reading, g_strdup("oncoprint matrix"));
    return reading->relation->count > 0 ||
           ow_unusable(error, "%s: an oncoprint in which nothing is altered", reading->sheet.row.file);
}

const OwFormat ow_matrix_formats[] = {
    {"matrix", .evidence = OW_BY_LOOSE_HEADER, .columns = {"*"}, .from = "sample", .to = "gene",
     .takes_columns = true, .whole_rows = true, .recognise = recognise_matrix, .begin = begin_matrix,
     .read_row = read_matrix_row, .finish = finish_matrix},
    {0},
};
