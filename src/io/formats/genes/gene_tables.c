/* Tables with a row for each gene, which become gene sets, and samples with a list of genes each. */
#include "io/formats/columns.h"
#include "io/formats/doubts.h"
#include "io/formats/genes/score_columns.h"

enum { GENE, SIGNIFICANCE };

static const double LARGEST_CUT_OFF = 0.25;

static bool recognise_gene_table(OwReading *reading)
{
    const OwSheet *sheet = &reading->sheet;
    size_t *places = reading->places;
    size_t named[OW_MOST_NAMED];
    if (ow_reading_is_described(reading)) {
        places[SIGNIFICANCE] = sheet->header ? ow_find_significance(sheet->header) : OW_ABSENT;
        places[GENE] = ow_named_column(reading, "gene", OW_ABSENT);
        return ow_named_columns(reading, "gene", named) == 1 && !ow_reading_names(reading, "sample");
    }
    places[SIGNIFICANCE] = ow_find_significance(sheet->header);
    places[GENE] = ow_header_find(sheet->header, OW_GENE_HEADINGS "|id");
    if (places[GENE] == OW_ABSENT && ow_text_is(sheet->header->cells[0].text, OW_INDEX_HEADINGS) &&
        !ow_sheet_is_index(sheet, 0))
        places[GENE] = 0;
    return places[GENE] != OW_ABSENT && places[SIGNIFICANCE] != OW_ABSENT &&
           ow_sheet_is_numeric(sheet, places[SIGNIFICANCE]) && ow_reading_has_no_samples(reading);
}

/* A table of results lists every gene that was tested, and those make no set. */
static bool check_significant(OwReading *reading, const OwRow *row, GError **error)
{
    OwCell cell = ow_row_column(row, SIGNIFICANCE);
    double value = 0;
    if (ow_reading_names(reading, "where") || !ow_cell_parse(row, cell, &value, NULL) ||
        value <= LARGEST_CUT_OFF)
        return true;
    g_autofree char *column = ow_column_name(&reading->sheet, reading->places[SIGNIFICANCE]);
    g_autofree char *condition = g_strconcat(column, "<0.05", NULL);
    g_autofree char *option = ow_option_text("where", condition);
    return ow_refuse(reading, error,
                     "scores of all the genes that were tested; `seeds file=` makes seeds of them, or add %s "
                     "to load the significant ones as a gene set",
                     option);
}

static bool read_gene(OwReading *reading, const OwRow *row, GError **error)
{
    return check_significant(reading, row, error) &&
           ow_reading_link(reading, row, ow_cell_of(reading->source->name), ow_row_column(row, GENE));
}

/* HotNet2 and Dendrix write a sample and then its genes. Only unequal rows tell that from a table. */
static bool recognise_gene_rows(OwReading *reading)
{
    const OwSheet *sheet = &reading->sheet;
    if (!ow_reading_names_layers(reading) || !g_str_equal(reading->as[0], "sample") ||
        !g_str_equal(reading->as[1], "gene"))
        return false;
    g_autoptr(OwNames) samples = ow_names_new(NULL, NULL);
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    size_t genes = 0;
    size_t symbols = 0;
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_head(sheet, i)); i++) {
        if (row->comment)
            continue;
        if (ow_names_find(samples, row->cells[0].text, row->cells[0].length) != OW_NONE)
            return false;
        ow_names_add_cell(samples, row->cells[0]);
        fewest = MIN(fewest, row->count);
        most = MAX(most, row->count);
        for (size_t place = 2; place < row->count; place++, genes++)
            symbols += ow_may_be_symbol(row->cells[place].text);
    }
    if (most == fewest || most < 3 || symbols < 0.9 * (double)genes)
        return false;
    /* A first sample with no gene would pass for a title. */
    reading->sheet.body = 0;
    return true;
}

/* HotNet2 marks copy number as EGFR(A) and CDKN2A(D). */
static bool read_genes_of_sample(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    if (ow_cell_is_missing(row->cells[0]))
        return ow_reading_drop(reading, row, "a missing name");
    OwRelation *cohort = reading->relation;
    uint32_t sample = ow_names_add_cell(cohort->from, row->cells[0]);
    for (size_t place = 1; place < row->count; place++) {
        OwCell gene = row->cells[place];
        bool amplified = g_str_has_suffix(gene.text, "(A)");
        if (amplified || g_str_has_suffix(gene.text, "(D)")) {
            OwVariant change = {.class = amplified ? OW_AMPLIFICATION : OW_DELETION, .counts = true};
            ow_relation_add_variant(
                cohort, sample, ow_names_add(cohort->to, gene.text, gene.length - strlen("(A)")), &change);
        } else if (!ow_cell_is_missing(gene)) {
            ow_relation_add(cohort, sample, ow_names_add_cell(cohort->to, gene), 1);
        }
    }
    return true;
}

static bool begin_gene_rows(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    if (!strchr(ow_row_cell(ow_sheet_sample(&reading->sheet, 0), 1).text, '('))
        ow_reading_assume_kind(reading);
    return true;
}

static bool starts_with_q(OwReading *reading)
{
    const OwRow *first = ow_sheet_sample(&reading->sheet, 0);
    return first && first->count > 1 && ow_text_is(first->cells[0].text, "q value");
}

/* GISTIC gives each peak a column. The gene nearest to a peak that holds none is in brackets. */
static bool read_peak_genes(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    if (!ow_text_is(row->cells[0].text, "|genes in wide peak"))
        return true;
    for (size_t place = 1; place < row->count; place++) {
        g_autofree char *gene = g_strstrip(g_strdelimit(g_strdup(row->cells[place].text), "[]", ' '));
        const char *band = ow_row_cell(reading->sheet.header, place).text;
        g_autofree char *peak = g_strconcat(reading->source->name, ":", band, NULL);
        if (*gene && strpbrk(band, "0123456789")) {
            ow_reading_link(reading, row, ow_cell_of(reading->source->name), ow_cell_of(gene));
            ow_reading_link(reading, row, ow_cell_of(peak), ow_cell_of(gene));
        }
    }
    return true;
}

static bool has_no_genes(OwReading *reading)
{
    return ow_header_find(reading->sheet.header, OW_GENE_HEADINGS) == OW_ABSENT;
}

static bool refuse_regions(OwReading *reading, GError **error)
{
    return ow_refuse(reading, error,
                     "regions of the genome, with no genes; from GISTIC, load all_thresholded.by_genes for "
                     "the tumors, or amp_genes and del_genes for the peaks");
}

/* A gene's attribute "domains" has a line for each: the protein's length, start, end and name. */
static bool read_domain(OwReading *reading, const OwRow *row, GError **error)
{
    enum { LENGTH = 1, START, END, NAME };
    double numbers[NAME] = {0};
    for (unsigned column = LENGTH; column < NAME; column++)
        if (!ow_row_number(row, column, &numbers[column], error))
            return false;
    if (numbers[START] < 1 || numbers[START] > numbers[END] || numbers[END] > numbers[LENGTH])
        return ow_reading_drop(reading, row, "a domain outside its protein");
    OwNames *genes = ow_source_names(reading->source, "gene");
    uint32_t gene = ow_names_add_cell(genes, ow_row_column(row, GENE));
    const OwAttribute *domains = ow_source_attribute(reading->source, genes, "domains");
    const char *held = ow_attribute_value(domains, gene);
    g_autofree char *list =
        g_strdup_printf("%s%s%.0f %.0f %.0f %s", held ? held : "", held ? "\n" : "", numbers[LENGTH],
                        numbers[START], numbers[END], ow_row_text(row, NAME));
    ow_attribute_replace(reading->source, domains, gene, list);
    return true;
}

const OwFormat ow_gene_table_formats[] = {
    {"protein domains", .columns = {(OW_GENE_HEADINGS), "protein length", "start", "end", "domain"},
     .read_row = read_domain},
    {"GISTIC's peaks", .columns = {"cytoband"}, .recognise = starts_with_q, .from = "geneset", .to = "gene",
     .whole_rows = true, .read_row = read_peak_genes},
    {"regions", .columns = {"g score|wide peak limits|seg mean|segment mean"}, .recognise = has_no_genes,
     .begin = refuse_regions},
    {"table of genes", .evidence = OW_BY_LOOSE_HEADER, .takes_columns = true, .own_columns = 2,
     .from = "geneset", .to = "gene", .recognise = recognise_gene_table, .read_row = read_gene},
    {"samples with their genes", .evidence = OW_BY_SHAPE, .from = "sample", .to = "gene", .whole_rows = true,
     .recognise = recognise_gene_rows, .begin = begin_gene_rows, .read_row = read_genes_of_sample},
    {0},
};
