/* A network, or links between two layers, as a matrix of weights. */
#include "io/formats/doubts.h"

enum { COLUMNS_TO_JUDGE_BY = 5 };

static bool recognise_adjacency(OwReading *reading)
{
    const OwSheet *sheet = &reading->sheet;
    const OwRow *header = sheet->header;
    if (header->count < 3 || ow_reading_names_samples(reading))
        return false;
    for (size_t place = 1; place < MIN(header->count, COLUMNS_TO_JUDGE_BY); place++)
        if (!ow_sheet_is_numeric(sheet, place) && !ow_sheet_all(sheet, place, ow_cell_is_missing))
            return false;
    bool has_corner = ow_text_is(header->cells[0].text, OW_INDEX_HEADINGS);
    if (ow_cell_is_number(header->cells[1]) && !has_corner)
        return false;
    if (!ow_rows_are_named_as_columns(sheet))
        return ow_reading_names_layers(reading) && has_corner && !ow_sheet_is_index(sheet, 0) &&
               !g_str_equal(reading->as[0], reading->as[1]);
    if (!ow_reading_names_layers(reading)) {
        bool genes = ow_text_is(header->cells[0].text, OW_GENE_HEADINGS);
        reading->from = reading->to = genes ? "gene" : ow_layer_of_column(reading, 0);
    }
    return true;
}

static bool begin_adjacency(OwReading *reading, GError **error)
{
    if (!reading->from || g_str_equal(reading->from, "sample"))
        return ow_refuse_as(OW_UNKNOWN_LAYERS, reading, error,
                            "an adjacency matrix whose names are no known genes");
    if (!ow_reading_names_layers(reading))
        reading->source->inferred_option = g_strdup_printf("as=%s-%s", reading->from, reading->to);
    return true;
}

static bool read_weights(OwReading *reading, const OwRow *row, GError **error)
{
    const OwRow *header = reading->sheet.header;
    if (row->count > header->width)
        return ow_reading_fail_wide_row(reading, row, error);
    if (ow_cell_is_missing(row->cells[0]))
        return ow_reading_drop(reading, row, "a missing name");
    OwRelation *edges = reading->relation;
    for (size_t place = 1; place < MIN(row->count, header->count); place++) {
        double weight = 0;
        if (!ow_row_weights(row, &place, 1, &weight, error))
            return false;
        if (weight == 0 ||
            (edges->from == edges->to && g_str_equal(row->cells[0].text, header->cells[place].text)))
            continue;
        if (weight < reading->least)
            reading->below_least++;
        else
            ow_relation_add(edges, ow_reading_first(reading, row->cells[0]),
                            ow_names_add_cell(edges->to, header->cells[place]),
                            reading->unweighted ? 1 : MAX((float)weight, G_MINFLOAT));
    }
    return true;
}

const OwFormat ow_adjacency_formats[] = {
    {"adjacency matrix", .evidence = OW_BY_LOOSE_HEADER, .columns = {"*"}, .any_layers = true,
     .whole_rows = true, .recognise = recognise_adjacency, .begin = begin_adjacency, .read_row = read_weights,
     .finish = ow_reading_check_edges},
    {0},
};
