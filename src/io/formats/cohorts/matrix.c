/* Cohorts as a matrix of samples and genes, either way round, with numbers or an oncoprint's words. */
#include <math.h>

#include "io/formats/cohorts/classes.h"
#include "io/formats/cohorts/values.h"
#include "io/formats/cohorts/variant_cells.h"
#include "io/formats/columns.h"
#include "io/formats/doubts.h"

#define GENE_ROWS OW_GENE_HEADINGS "|composite element ref|entrez gene id|track name"
#define SAMPLE_ROWS OW_SAMPLE_HEADINGS "|study id sample id|" OW_PATIENT_HEADINGS
#define PORTAL_HEADINGS "track type|altered|study id|common"
#define NOT_VALUES                                                                                           \
    "|" GENE_ROWS "|" SAMPLE_ROWS "|" OW_SITE_HEADINGS "|" PORTAL_HEADINGS                                   \
    "|unnamed*|locus id|cytoband|entity stable id|name|description|"                                         \
    "transcript id|total|remarks|notes|comments"
#define NOT_ASSAYED "np|ns|not profiled|not sequenced|not tested"

enum { NAME, TRACK_TYPE };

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

static double share_of_gene_columns(const OwRow *header)
{
    size_t count = MIN(header->count, COLUMNS_TO_JUDGE_BY);
    size_t genes = 0;
    for (size_t place = 1; place < count; place++)
        genes += ow_names_a_gene(header->cells[place].text);
    return (double)genes / (double)(count - 1);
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
    size_t name = ow_header_find(header, GENE_ROWS "|" SAMPLE_ROWS);
    bool genes_above = share_of_gene_columns(header) > 0.5;
    if (genes_above != (ow_sheet_share(&reading->sheet, name == OW_ABSENT ? 0 : name, ow_names_a_gene) > 0.5))
        return genes_above ? ROWS_ARE_SAMPLES : ROWS_ARE_GENES;
    Orientation told = ROWS_UNKNOWN;
    if (ow_reading_names_samples(reading))
        told = g_str_equal(reading->as[0], "sample") ? ROWS_ARE_SAMPLES : ROWS_ARE_GENES;
    if (ow_header_find(header, SAMPLE_ROWS) != OW_ABSENT)
        return told == ROWS_ARE_GENES && reading->alone ? told : ROWS_ARE_SAMPLES;
    return ow_header_find(header, GENE_ROWS "|entity stable id") != OW_ABSENT ? ROWS_ARE_GENES : told;
}

static bool is_label(const OwReading *reading, size_t place)
{
    return place == reading->places[NAME] || ow_text_is(reading->sheet.header->cells[place].text, NOT_VALUES);
}

/* cBioPortal writes "MUT: V600E" and "AMP (driver)", and describes a structural variant in free text. */
static unsigned read_word(const char *text, const void *context G_GNUC_UNUSED)
{
    g_autofree char *word = g_strndup(text, strcspn(text, ":("));
    if (g_regex_match_simple(" fusion|intragenic|within transcript|rearrangement", text,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return OW_REARRANGEMENT;
    return ow_text_is(word, "other") ? OW_UNCLASSIFIED : ow_class_of_words(word);
}

/* TP53 for TP53_mut and for cBioPortal's "TP53: MUT". */
static char *gene_of_column(const char *heading)
{
    size_t length = strcspn(heading, "_ :");
    bool has_suffix =
        heading[length] == ':' ? heading[length + 1] == ' ' : ow_text_is(heading + length, "mut*|status");
    return g_strndup(heading, has_suffix ? length : strlen(heading));
}

static bool is_oncoprint(const OwReading *reading)
{
    const OwSheet *sheet = &reading->sheet;
    size_t columns = 0;
    size_t known = 0;
    size_t unknown = 0;
    size_t numbers = 0;
    size_t genes = 0;
    for (size_t place = 0; place < MIN(sheet->header->count, COLUMNS_TO_JUDGE_BY); place++) {
        if (is_label(reading, place))
            continue;
        g_autofree char *gene = gene_of_column(sheet->header->cells[place].text);
        if (read_word(gene, NULL) != OW_WORD_UNKNOWN)
            return false;
        genes += ow_names_a_gene(gene);
        columns++;
        const OwRow *row = NULL;
        for (unsigned i = 0; (row = ow_sheet_sample(sheet, i)); i++) {
            OwCell cell = ow_row_cell(row, place);
            if (ow_cell_is_missing(cell) || unknown > known + MOST_UNKNOWN_WORDS)
                continue;
            numbers += ow_cell_is_value(cell);
            if (read_word(cell.text, NULL) == OW_WORD_UNKNOWN)
                unknown++;
            else
                known++;
        }
    }
    /* cBioPortal's own downloads have protein changes, or clinical tracks, among their words. */
    bool is_about_genes =
        genes == columns ? known > 0 : ow_header_find(sheet->header, "common") == 1 && unknown > 0;
    if (reading->places[TRACK_TYPE] != OW_ABSENT ||
        (is_about_genes && numbers == 0 && ow_header_find(sheet->header, PORTAL_HEADINGS) != OW_ABSENT))
        return true;
    return known > unknown && (columns >= LEAST_ONCOPRINT_COLUMNS || ow_reading_names_samples(reading) ||
                               is_barcode(sheet->header->cells[sheet->header->count - 1]));
}

static bool is_value(const char *text)
{
    return ow_cell_is_value(ow_cell_of(text)) || ow_text_is(text, NOT_ASSAYED);
}

static bool holds_values(const OwReading *reading, size_t place)
{
    const OwSheet *sheet = &reading->sheet;
    if (is_label(reading, place))
        return false;
    return ow_sheet_share(sheet, place, is_value) >= 0.5 || ow_sheet_all(sheet, place, ow_cell_is_missing);
}

static bool is_small(OwCell cell)
{
    return !(fabs(ow_cell_number(cell)) > 2);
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

/* The names of the rows stand first, unless a gene's column does. */
static size_t find_untitled_names(const OwSheet *sheet)
{
    for (size_t place = 0; ow_sheet_all(sheet, 0, ow_cell_is_flag) && place < sheet->header->count; place++)
        if (!is_value(ow_row_cell(ow_sheet_sample(sheet, 0), place).text) ||
            ow_heading_matches(sheet->header->cells[place].text, "sample|tumou?r|patient|case|_id$"))
            return place;
    return 0;
}

static bool recognise_matrix(OwReading *reading)
{
    if (!has_matrix_header(reading))
        return false;
    const OwRow *header = reading->sheet.header;
    size_t name_place = ow_header_find(header, GENE_ROWS "|" SAMPLE_ROWS "|name");
    name_place = ow_named_column(reading, "sample", ow_named_column(reading, "gene", name_place));
    bool titled = name_place != OW_ABSENT || ow_text_is(header->cells[0].text, OW_INDEX_HEADINGS);
    reading->places[NAME] = name_place != OW_ABSENT ? name_place : find_untitled_names(&reading->sheet);
    reading->places[TRACK_TYPE] = ow_header_find(header, "track type");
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
        /* With samples as rows, only the headings and the size of the numbers tell a clinical table apart. */
        clinical +=
            !ow_may_be_gene(header->cells[place].text) || !ow_sheet_all(&reading->sheet, place, is_small);
    }
    /* With gene= alone, a few columns of numbers are a table of genes. */
    bool may_be_clinical = (orientation_of(reading) != ROWS_ARE_GENES || ow_reading_names(reading, "gene")) &&
                           !ow_reading_names_samples(reading) && reading->kind == OW_KINDS;
    return values > 2 * words && !(may_be_clinical && 4 * clinical >= values);
}

static void add_columns(OwReading *reading, Matrix *matrix)
{
    const OwRow *header = reading->sheet.header;
    bool are_genes = matrix->orientation == ROWS_ARE_SAMPLES;
    OwNames *names = are_genes ? reading->relation->to : reading->relation->from;
    reading->source->line = header->line;
    matrix->nodes = g_new(uint32_t, header->count);
    for (size_t place = 0; place < header->count; place++) {
        const char *heading = header->cells[place].text;
        g_autofree char *name = are_genes ? gene_of_column(heading) : g_strdup(heading);
        matrix->nodes[place] = OW_NONE;
        /* cBioPortal repeats a gene's column for each kind of alteration. */
        if (is_label(reading, place) ||
            (strstr(heading, ": ") && ow_header_place(header, name) < header->count &&
             !g_str_equal(name, heading)))
            continue;
        if (are_genes && !ow_may_be_gene(name) && !ow_reading_option(reading, "species"))
            ow_source_drop(reading->source, header->line, "a column that is no gene", heading);
        else if (matrix->values && !holds_values(reading, place))
            ow_source_drop(reading->source, header->line, "a column of words", heading);
        else
            matrix->nodes[place] = ow_names_add_text(names, name);
    }
}

static bool begin_matrix(OwReading *reading, GError **error)
{
    Matrix *matrix = ow_reading_new_state(reading, sizeof *matrix, clear_matrix);
    matrix->orientation = orientation_of(reading);
    if (matrix->orientation == ROWS_UNKNOWN)
        return ow_unusable(error,
                           "%s:%zu: a matrix, but which way round? Add as=sample-gene if its rows "
                           "are samples, or as=gene-sample",
                           reading->path, reading->sheet.header->line);
    matrix->words.read = read_word;
    if (!is_oncoprint(reading))
        matrix->values = ow_values_new(reading);
    reading->relation->flags |= OW_NAMES_ASSAYED_GENES;

    add_columns(reading, matrix);
    return ow_names_count(reading->relation->from) + ow_names_count(reading->relation->to) > 0 ||
           ow_refuse(reading, error, "a matrix with no column of a gene or a sample");
}

static void add_alteration(OwReading *reading, uint32_t sample, uint32_t gene, OwVariant *variant,
                           unsigned class)
{
    variant->class = (uint8_t) class;
    variant->counts = ow_class_counts(class);
    ow_relation_add_variant(reading->relation, sample, gene, variant);
}

/* Such as "R175H R248Q" and "V600E (driver)". False if there is none. */
static bool read_changes(OwReading *reading, uint32_t sample, uint32_t gene, const char *text)
{
    g_autoptr(GString) word = g_string_new(NULL);
    g_autoptr(GString) change = g_string_new(NULL);
    size_t before = reading->relation->count;
    for (OwCell list = ow_cell_of(text); ow_cell_next_item(&list, " ", word);) {
        OwVariant variant = {0};
        ow_parse_protein_change(ow_cell_of(word->str), change, &variant);
        if (variant.change && (g_ascii_isalpha(word->str[0]) || word->str[0] == '*'))
            add_alteration(reading, sample, gene, &variant,
                           ow_class_of_change(ow_cell_of(word->str), variant.change));
    }
    return reading->relation->count > before;
}

/* A cell may list several alterations. */
static bool read_words(OwReading *reading, const OwRow *row, uint32_t sample, uint32_t gene, OwCell cell,
                       GError **error)
{
    Matrix *matrix = reading->state;
    for (OwCell list = cell; ow_cell_next_item(&list, ";,", reading->item);) {
        const char *word = reading->item->str;
        unsigned meaning = ow_word_meaning(&matrix->words, ow_cell_of(word));
        if (meaning == OW_WORD_UNKNOWN && !read_changes(reading, sample, gene, word) &&
            !ow_text_is(word, "high|low|mrna*|protein high|protein low") &&
            !g_str_has_prefix(cell.text, "MUT:"))
            return ow_row_fail(row, error,
                               "is \"%.60s\" an alteration? Write MUT if so, or else leave the cell empty",
                               word);
        if (meaning == OW_WORD_UPSTREAM)
            meaning = ow_class_upstream_of(ow_names_text(reading->relation->to, gene));
        if (meaning == OW_WORD_INDEL)
            meaning = ow_text_is(word, "del*") ? OW_DELETION : OW_UNCLASSIFIED;
        if (meaning == OW_WORD_SHALLOW && reading->threshold == 1)
            meaning = ow_class_of_shallow(word);
        matrix->shallow += meaning == OW_WORD_SHALLOW;
        if (meaning < OW_CLASSES)
            add_alteration(reading, sample, gene, &(OwVariant){0}, meaning);
    }
    return true;
}

static bool read_matrix_row(OwReading *reading, const OwRow *row, GError **error)
{
    Matrix *matrix = reading->state;
    const OwRow *header = reading->sheet.header;
    if (row->width < header->count || row->count > header->width)
        return ow_row_fail(row, error, "%zu cells, but the header has %zu", row->width, header->count);
    if (ow_cell_is_missing(ow_row_column(row, NAME)))
        return ow_reading_drop(reading, row, "a missing name");
    bool by_gene = matrix->orientation == ROWS_ARE_GENES;
    const char *name = ow_row_text(row, NAME);
    if (strchr(header->cells[reading->places[NAME]].text, ':') && strchr(name, ':'))
        name = strchr(name, ':') + 1; /* cBioPortal puts the study first */
    uint32_t node =
        ow_names_add_cell(by_gene ? reading->relation->to : reading->relation->from, ow_cell_of(name));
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
        /* NA says that the gene was not assayed. Spreadsheets and oncoprints leave a cell empty for no
         * change. */
        if (cell.length == 0 || (!matrix->values && ow_cell_is_missing(cell)))
            matrix->empty++;
        else if (ow_cell_is_missing(cell) ||
                 (g_ascii_tolower(cell.text[0]) == 'n' && ow_text_is(cell.text, NOT_ASSAYED)))
            ow_entries_add(&reading->relation->unassayed, sample, gene, 1);
        else if (matrix->values ? !ow_values_add(matrix->values, row, sample, gene, cell, error)
                                : !read_words(reading, row, sample, gene, cell, error))
            return false;
    }
    return !matrix->values || ow_values_check(matrix->values, error);
}

static bool finish_matrix(OwReading *reading, GError **error)
{
    Matrix *matrix = reading->state;
    OwEntries *unassayed = &reading->relation->unassayed;
    /* A matrix of only 1 and NA has no other way to say that a gene is unaltered. */
    if (matrix->values && !matrix->has_unaltered) {
        matrix->empty += unassayed->rows->len;
        ow_entries_clear(unassayed);
        *unassayed = ow_entries_new();
    }
    if (matrix->values && matrix->empty > 0)
        ow_source_report(reading->source, "%zu empty cell%s taken for no alteration", matrix->empty,
                         ow_plural(matrix->empty));
    if (unassayed->rows->len > 0)
        ow_source_report(reading->source, "%u missing value%s taken for not assayed", unassayed->rows->len,
                         ow_plural(unassayed->rows->len));
    if (matrix->values)
        return ow_values_finish(matrix->values, error);
    if (matrix->shallow > 0)
        ow_source_report(reading->source, "left out %zu changes of one copy (threshold=1 counts them)",
                         matrix->shallow);
    ow_reading_name_format(reading, g_strdup("oncoprint matrix"));
    return reading->relation->count > 0 ||
           ow_refuse(reading, error, "an oncoprint in which nothing is altered");
}

const OwFormat ow_matrix_formats[] = {
    {"matrix", .evidence = OW_BY_LOOSE_HEADER, .columns = {"*", "?track type"},
     .filters = {{"a track of other data", TRACK_TYPE, .keep = "mutations|cna|fusion|structural variant"}},
     .from = "sample", .to = "gene", .takes_columns = true, .whole_rows = true, .recognise = recognise_matrix,
     .begin = begin_matrix, .read_row = read_matrix_row, .finish = finish_matrix},
    {0},
};
