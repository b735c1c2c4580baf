/* Tidy tables, whose header names the layers, and plain lists of pairs. */
#include <string.h>

#include "io/format.h"

enum { FROM, TO, MOST_NETWORKS = 64 };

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
    {"source|from|source node|tf|regulator|bait", "target|to|target node|prey"},
    {"node1|node a|protein1|protein a|symbol1|symbol a|interactor1|interactor a|id1|id a",
     "node2|node b|protein2|protein b|symbol2|symbol b|interactor2|interactor b|id2|id b"},
};

#define WEIGHT_HEADINGS "weight|score|confidence|combined score"

typedef struct {
    size_t count, width;
    size_t places[MOST_NETWORKS];
    OwRelation *relations[MOST_NETWORKS];
    size_t leading; /* the one that min= looks at; OW_ABSENT for the largest */
} Weights;

static bool set_ends(OwReading *reading, const char *from, size_t from_place, const char *to, size_t to_place)
{
    if (from_place == OW_ABSENT || to_place == OW_ABSENT || from_place == to_place)
        return false;
    bool turned = g_str_equal(to, "sample");
    reading->from = turned ? to : from;
    reading->to = turned ? from : to;
    reading->places[FROM] = turned ? to_place : from_place;
    reading->places[TO] = turned ? from_place : to_place;
    return true;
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

static bool names_two_layers(const OwReading *reading)
{
    return reading->as[0] && reading->as[1];
}

static bool find_any_ends(OwReading *reading)
{
    for (size_t i = 1; i < G_N_ELEMENTS(layers); i++)
        if (find_ends(reading, layers[i].name, layers[i].name))
            return true;
    if (find_ends(reading, "sample", "gene"))
        return true;
    for (size_t i = 1; i < G_N_ELEMENTS(layers); i++) {
        if (find_layer(reading->sheet.header, layers[i].name) == OW_ABSENT)
            continue;
        for (size_t j = i + 1; j < G_N_ELEMENTS(layers); j++)
            if (find_ends(reading, layers[i].name, layers[j].name))
                return true;
    }
    return false;
}

static bool recognise_tidy(OwReading *reading)
{
    const OwRow *header = reading->sheet.header;
    bool told = names_two_layers(reading);
    const char *from = told ? reading->as[0] : "gene";
    const char *to = told ? reading->as[1] : "gene";
    if (told && find_ends(reading, from, to))
        return true;
    if (find_any_ends(reading)) {
        size_t left = MIN(reading->places[FROM], reading->places[TO]);
        size_t right = MAX(reading->places[FROM], reading->places[TO]);
        return !told || !reading->alone || set_ends(reading, from, left, to, right);
    }
    size_t places[2];
    for (size_t i = 0; i < G_N_ELEMENTS(plain_ends); i++)
        if (ow_header_match(header, plain_ends[i], places))
            return set_ends(reading, from, places[0], to, places[1]);
    return false;
}

/* Words above a column of numbers are a header, whatever they say. */
static bool recognise_pairs(OwReading *reading)
{
    OwSheet *sheet = &reading->sheet;
    const OwRow *first = ow_sheet_sample(sheet, 0);
    if (!names_two_layers(reading) || first->count < 2 || (!reading->alone && first->count > 3))
        return false;
    unsigned index = sheet->body;
    OwCell third = ow_row_cell(first, 2);
    ow_sheet_set_header(sheet, index);
    if (ow_cell_is_missing(third) || ow_cell_is_number(third) || !ow_sheet_is_numeric(sheet, 2))
        ow_sheet_set_headerless(sheet);
    return set_ends(reading, reading->as[0], 0, reading->as[1], 1);
}

static bool is_spoken_for(const OwReading *reading, size_t place)
{
    return place == reading->places[FROM] || place == reading->places[TO] || place == reading->site_place ||
           place == reading->patient_place;
}

/* `weight` alone if there is one; otherwise, in a network, each column of numbers. */
static void find_weights(const OwReading *reading, Weights *weights)
{
    const OwSheet *sheet = &reading->sheet;
    bool network = reading->relation->from == reading->relation->to;
    size_t named = sheet->header ? ow_header_find(sheet->header, network ? "weight" : WEIGHT_HEADINGS) : 2;
    if (reading->samples || (!sheet->header && !ow_sheet_is_numeric(sheet, named)))
        return;
    if (named != OW_ABSENT) {
        weights->places[weights->count++] = named;
        return;
    }
    for (size_t place = 0; network && place < sheet->header->count; place++) {
        const char *heading = sheet->header->cells[place].text;
        if (!is_spoken_for(reading, place) && weights->count < MOST_NETWORKS &&
            !ow_text_is(heading, "|fold|id|index|row|unnamed*|pmid*|pubmed*|year|p value|q value|fdr") &&
            (ow_text_is(heading, WEIGHT_HEADINGS) || ow_sheet_is_numeric(sheet, place) ||
             ow_sheet_is_blank(sheet, place)))
            weights->places[weights->count++] = place;
    }
}

static void report_unused_columns(OwReading *reading, const Weights *weights)
{
    const OwRow *header = reading->sheet.header;
    g_autoptr(GString) unused = g_string_new(NULL);
    for (size_t place = 0, next = 0; header && place < header->count; place++) {
        const char *heading = header->cells[place].text;
        if (next < weights->count && weights->places[next] == place)
            next++;
        else if (!is_spoken_for(reading, place) && !ow_text_is(heading, "|fold") && unused->len < 100)
            g_string_append_printf(unused, "%s%s", unused->len ? ", " : "", heading);
    }
    if (unused->len > 0)
        ow_source_report(reading->source, "columns not used: %s", unused->str);
    if (!header && weights->width > 2 + weights->count)
        ow_source_report(reading->source, "only the first %zu columns are used", 2 + weights->count);
}

static void name_networks(OwReading *reading, Weights *weights)
{
    for (size_t i = 0; i < weights->count; i++) {
        const char *heading = reading->sheet.header->cells[weights->places[i]].text;
        bool combined = ow_text_is(heading, "combined score|combined");
        OwRelation *relation = reading->relation;
        if (i > 0)
            relation = ow_source_add_relation(reading->source, "", reading->from, reading->to, 0);
        g_free(relation->name);
        relation->name = g_strdup(heading);
        relation->flags = combined ? OW_COMBINED : 0;
        weights->relations[i] = relation;
        weights->leading = combined ? i : weights->leading;
    }
}

static bool begin_pairs(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    const OwRow *header = reading->sheet.header;
    Weights *weights = ow_reading_new_state(reading, sizeof *weights, NULL);
    weights->width = header ? header->width : ow_sheet_sample(&reading->sheet, 0)->width;
    weights->leading = OW_ABSENT;
    weights->relations[0] = reading->relation;
    find_weights(reading, weights);
    if (header &&
        (weights->count != 1 || !ow_text_is(header->cells[weights->places[0]].text, WEIGHT_HEADINGS)))
        name_networks(reading, weights);
    report_unused_columns(reading, weights);
    return true;
}

static bool read_pair(OwReading *reading, const OwRow *row, GError **error)
{
    const Weights *weights = reading->state;
    if (row->count > weights->width)
        return ow_row_fail(row, error, "%zu cells, but %s has %zu; quote a cell that holds the separator",
                           row->count, reading->sheet.header ? "the header" : "the first row",
                           weights->width);
    if (weights->count == 0)
        return ow_reading_link(reading, row, ow_row_column(row, FROM), ow_row_column(row, TO));

    double values[MOST_NETWORKS];
    double largest = 0;
    for (size_t i = 0; i < weights->count; i++) {
        if (!ow_reading_weight(row, ow_row_cell(row, weights->places[i]), &values[i], error))
            return false;
        largest = MAX(largest, values[i]);
    }
    if (largest == 0)
        return ow_reading_drop(reading, row, "a weight that is 0 or missing");
    uint32_t ends[2];
    if ((weights->leading < weights->count ? values[weights->leading] : largest) < reading->least)
        reading->below_least++;
    else if (ow_reading_ends(reading, row, ow_row_column(row, FROM), ow_row_column(row, TO), ends))
        for (size_t i = 0; i < weights->count; i++)
            if (values[i] > 0)
                ow_relation_add(weights->relations[i], ends[0], ends[1], MAX((float)values[i], G_MINFLOAT));
    return true;
}

/* A first column of ids, and what the other columns say of them. */
static bool read_labels(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    const OwRow *header = reading->sheet.header;
    const char *const *columns = reading->format->columns;
    OwCell id = ow_row_column(row, 0);
    if (ow_cell_is_missing(id))
        return ow_reading_drop(reading, row, "a missing name");
    OwNames *names = ow_source_names(reading->source, columns[0]);
    uint32_t node = ow_names_add_cell(names, id);
    for (unsigned i = 1; columns[i]; i++)
        if (reading->places[i] < header->count)
            ow_reading_describe(reading, names, node, columns[i] + (columns[i][0] == '?'),
                                ow_row_column(row, i));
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
    {"tidy table", .columns = {"*", "*"}, .whole_rows = true, .recognise = recognise_tidy,
     .begin = begin_pairs, .read_row = read_pair},
    {"list of cancers", .columns = {"cancer", "name", "?doid"}, .read_row = read_labels},
    {"list of diseases", .columns = {"disease", "name", "?is_cancer", "?doid"}, .read_row = read_labels},
    {"list of diseases", .columns = {"disease", "is_cancer", "?doid"}, .read_row = read_labels},
    {"list of cancers", .evidence = OW_BY_LOOSE_HEADER, .columns = {"cancer"}, .recognise = has_one_column,
     .read_row = read_labels},
    {"list of pairs", .evidence = OW_BY_SHAPE, .columns = {"*", "*"}, .whole_rows = true,
     .recognise = recognise_pairs, .begin = begin_pairs, .read_row = read_pair},
    {0},
};
