/* Tidy tables, whose header names the layers, and plain lists of pairs. */
#include "io/formats/cohorts/alteration_columns.h"
#include "io/formats/columns.h"
#include "io/formats/doubts.h"
#include "io/formats/networks/edge_table.h"

enum { FROM, TO };

typedef struct {
    const char *name, *headings;
} Layer;

/* Of the layers that a header names, the first two here are linked. */
static const Layer layers[] = {
    {"sample", OW_SAMPLE_HEADINGS "|" OW_PATIENT_HEADINGS},
    {"geneset", "geneset|pathway"},
    {"complex", "complex"},
    {"cancer", "cancer|cancer id"},
    {"disease", "disease|disease id|disease name"},
    {"mirna", "mirna|microrna|mir|mirna name"},
    {"lncrna", "lncrna|lncrna name"},
    {"gene", OW_GENE_HEADINGS "|target gene"},
    {"phenotype", "phenotype|hpo id"},
};

/* Headings that mark the ends of an edge, but name no layer. */
static const char *const plain_ends[][3] = {
    {"source|from|source node|from node|tf|regulator|bait", "target|to|target node|to node|prey"},
    {"node1|node a|protein1|protein a|interactor1|interactor a|id1|id a|participant a",
     "node2|node b|protein2|protein b|interactor2|interactor b|id2|id b|participant b"},
};

static const char *const symbol_ends[] = {
    "symbol a|symbol1|gene symbol a|gene symbol1|hgnc symbol a|gene name a|gene name1",
    "symbol b|symbol2|gene symbol b|gene symbol2|hgnc symbol b|gene name b|gene name2", NULL};

static bool set_ends(OwReading *reading, const char *from, size_t from_place, const char *to, size_t to_place)
{
    if (from_place == OW_ABSENT || to_place == OW_ABSENT || from_place == to_place)
        return false;
    bool turned = g_str_equal(to, "sample");
    reading->from = turned ? to : from;
    reading->to = turned ? from : to;
    reading->places[FROM] = turned ? to_place : from_place;
    reading->places[TO] = turned ? from_place : to_place;
    if (!g_str_equal(reading->from, "sample") || !g_str_equal(reading->to, "gene"))
        return true;
    reading->format = ow_alteration_formats;
    return ow_find_alteration_columns(reading, reading->places[FROM], reading->places[TO]);
}

static size_t find_layer(const OwRow *header, const char *layer)
{
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++)
        if (g_str_equal(layers[i].name, layer))
            return ow_header_find(header, layers[i].headings);
    return ow_header_find(header, layer);
}

static size_t find_end(const OwRow *header, const char *layer, char digit, char letter)
{
    g_autofree char *headings = g_strdup_printf("%s%c|%s%c", layer, digit, layer, letter);
    return ow_header_find(header, headings);
}

static bool find_ends(OwReading *reading, const char *from, const char *to)
{
    const OwRow *header = reading->sheet.header;
    if (g_str_equal(from, to))
        return set_ends(reading, from, find_end(header, from, '1', 'a'), to, find_end(header, to, '2', 'b'));
    return set_ends(reading, from, find_layer(header, from), to, find_layer(header, to));
}

static bool find_any_ends(OwReading *reading)
{
    for (size_t i = 1; i < G_N_ELEMENTS(layers); i++)
        if (find_ends(reading, layers[i].name, layers[i].name))
            return true;
    /* Without a gene, a table of samples is clinical, whatever else it names. */
    if (find_layer(reading->sheet.header, "sample") != OW_ABSENT)
        return false;
    for (size_t i = 1; i < G_N_ELEMENTS(layers); i++) {
        if (find_layer(reading->sheet.header, layers[i].name) == OW_ABSENT)
            continue;
        for (size_t j = i + 1; j < G_N_ELEMENTS(layers); j++)
            if (find_ends(reading, layers[i].name, layers[j].name))
                return true;
    }
    return false;
}

static bool take_named_ends(OwReading *reading, const char *from, const char *to)
{
    size_t genes[OW_MOST_NAMED];
    if (ow_reading_names(reading, "from"))
        return set_ends(reading, from, ow_named_column(reading, "from", OW_ABSENT), to,
                        ow_named_column(reading, "to", OW_ABSENT));
    return ow_named_columns(reading, "gene", genes) == 2 &&
           set_ends(reading, "gene", genes[FROM], "gene", genes[TO]);
}

static bool recognise_tidy(OwReading *reading)
{
    const OwRow *header = reading->sheet.header;
    bool told = ow_reading_names_layers(reading);
    const char *from = told ? reading->as[0] : "gene";
    const char *to = told ? reading->as[1] : "gene";
    if (ow_reading_is_described(reading))
        return take_named_ends(reading, from, to);
    /* A row of data may well have the words miRNA and lncRNA, but a header has no number but pandas's 0. */
    for (size_t place = 1; place < header->count; place++)
        if (ow_cell_is_number(header->cells[place]) && !g_str_equal(header->cells[place].text, "0"))
            return false;
    /* Symbols join the other files, where ids would need a table. */
    size_t places[2];
    if (ow_header_match(header, symbol_ends, places))
        return set_ends(reading, from, places[0], to, places[1]);
    if (told && find_ends(reading, from, to))
        return true;
    if (find_any_ends(reading)) {
        if (told)
            ow_source_report(reading->source, "its header says %s-%s, so as= is not used", reading->from,
                             reading->to);
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(plain_ends); i++)
        if (ow_header_match(header, plain_ends[i], places))
            return set_ends(reading, from, places[0], to, places[1]);
    return false;
}

/* No gene symbol has a space in it, but a title or a heading may. */
static bool has_prose_for_a_gene(const char *const ends[2], const OwRow *row)
{
    for (size_t end = FROM; row && end <= TO; end++)
        if (g_str_equal(ends[end], "gene") && strchr(ow_row_cell(row, end).text, ' '))
            return true;
    return false;
}

/* Names that show their layer, or that loaded files have, stand in for as=. */
static bool infer_layers(OwReading *reading, size_t start, const char *ends[2])
{
    ends[FROM] = ow_layer_of_column(reading, start);
    ends[TO] = ow_layer_of_column(reading, start + 1);
    if (!ends[FROM] || !ends[TO] || ow_sheet_top(&reading->sheet)->count > start + 3 ||
        (g_str_equal(ends[FROM], "sample") && g_str_equal(ends[TO], "sample")))
        return false;
    g_free(reading->source->inferred_option);
    reading->source->inferred_option = g_strdup_printf("as=%s-%s", ends[FROM], ends[TO]);
    ow_source_report(reading->source, "its names show that it is %s-%s (as= says otherwise)", ends[FROM],
                     ends[TO]);
    return true;
}

static bool recognise_pairs(OwReading *reading)
{
    OwSheet *sheet = &reading->sheet;
    const OwRow *first = ow_sheet_sample(sheet, 0);
    const char *ends[2] = {reading->as[0], reading->as[0] ? reading->as[1] : NULL};
    if (first->count < 2 || (!reading->alone && first->count > 3) || (ends[FROM] && !ends[TO]))
        return false;
    bool names_a_layer =
        ends[FROM] && (find_layer(first, ends[FROM]) == 0 || find_layer(first, ends[TO]) == 1);
    unsigned index = sheet->body;
    if (!ow_first_row_is_header(sheet) && (names_a_layer || reading->has_named_header))
        ow_sheet_set_header(sheet, index);
    size_t start = ow_sheet_is_index(sheet, 0) && sheet->header->count > 2;
    bool is_matrix = sheet->header && first->count > 2 && ow_sheet_all(sheet, start + 1, ow_cell_is_flag);
    if (is_matrix || (!ends[FROM] && !infer_layers(reading, start, ends))) {
        ow_sheet_set_headerless(sheet);
        return false;
    }
    const OwRow *second = ow_sheet_sample(sheet, 1);
    if (sheet->header)
        ow_source_report(reading->source, "line %zu is taken for the header", first->line);
    else
        sheet->body += second && has_prose_for_a_gene(ends, first) && !has_prose_for_a_gene(ends, second);
    return set_ends(reading, ends[FROM], start, ends[TO], start + 1);
}

/* Of a gene's transcripts, the longest gives its length. */
static bool read_length(OwReading *reading, const OwRow *row, GError **error)
{
    double length = 0;
    if (ow_cell_is_missing(ow_row_column(row, 0)) || ow_cell_is_missing(ow_row_column(row, 1)))
        return ow_reading_drop(reading, row, "a missing name or length");
    if (!ow_row_number(row, 1, &length, error))
        return false;
    OwNames *genes = ow_source_names(reading->source, "gene");
    uint32_t gene = ow_names_add_cell(genes, ow_row_column(row, 0));
    const OwAttribute *lengths = ow_source_attribute(reading->source, genes, "length");
    const char *held = ow_attribute_value(lengths, gene);
    if (!held || ow_cell_number(ow_cell_of(held)) < length)
        ow_attribute_replace(reading->source, lengths, gene, ow_row_text(row, 1));
    return true;
}

/* A first column of ids, and what the other columns say of them. */
static bool read_labels(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    const char *const *columns = reading->format->columns;
    OwCell id = ow_row_column(row, 0);
    if (ow_cell_is_missing(id))
        return ow_reading_drop(reading, row, "a missing name");
    OwNames *names = ow_source_names(reading->source, columns[0]);
    uint32_t node = ow_names_add_cell(names, id);
    for (unsigned i = 1; columns[i]; i++)
        ow_reading_describe(reading, names, node, columns[i] + (columns[i][0] == '?'), ow_row_column(row, i));
    return true;
}

static bool has_one_column(OwReading *reading)
{
    if (reading->sheet.header->count > 1 || reading->as[0])
        return false;
    reading->sheet.row.separator = '\t'; /* the names may hold spaces and commas */
    return true;
}

const OwFormat ow_tidy_formats[] = {
    {"tidy table", .columns = {"*", "*"}, .takes_columns = true, .whole_rows = true,
     .recognise = recognise_tidy, .begin = ow_pairs_begin, .read_row = ow_pairs_read},
    {"list of cancers", .columns = {"cancer", "name", "?doid"}, .read_row = read_labels},
    {"list of diseases", .columns = {"disease", "name", "?is_cancer", "?doid"}, .read_row = read_labels},
    {"list of diseases", .columns = {"disease", "is_cancer", "?doid"}, .read_row = read_labels},
    {"gene lengths", .columns = {OW_GENE_HEADINGS "|hgnc", "aa length|protein length|length"},
     .read_row = read_length},
    {"list of cancers", .evidence = OW_BY_LOOSE_HEADER, .columns = {"cancer"}, .recognise = has_one_column,
     .read_row = read_labels},
    {"list of pairs", .evidence = OW_BY_SHAPE, .columns = {"*", "*"}, .whole_rows = true,
     .recognise = recognise_pairs, .begin = ow_pairs_begin, .read_row = ow_pairs_read},
    {0},
};
