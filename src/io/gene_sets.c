/* Gene sets, protein complexes and lists of cancer genes. */
#include <string.h>

#include "io/format.h"

static bool is_asked_for_sets(OwReading *reading)
{
    return reading->as[0] && !reading->as[1] && ow_sheet_sample(&reading->sheet, 0)->count > 2;
}

static bool begin_gmt(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    bool complexes = reading->as[0] && !reading->as[1] ? ow_text_is(reading->as[0], "complexes")
                                                       : g_str_has_prefix(reading->file, "complexes");
    reading->relation = ow_source_add_relation(reading->source, reading->source->name,
                                               complexes ? "complex" : "geneset", "gene", 0);
    return true;
}

/* Reactome and others put the name first, and then an accession such as R-HSA-164843 or an address. */
static bool is_label(OwCell description)
{
    const char *text = description.text;
    bool accession = description.length > 0 && g_ascii_isdigit(text[description.length - 1]) &&
                     (strchr(text, ':') || g_str_has_prefix(text, "R-")) && !strchr(text, ' ');
    return !accession && !strstr(text, "://");
}

static bool read_gmt_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    if (row->count < 3 || row->cells[0].length == 0)
        return ow_reading_drop(reading, row, "a set with no name or no genes");
    OwRelation *members = reading->relation;
    uint32_t set = ow_names_add_cell(members->from, row->cells[0]);
    if (is_label(row->cells[1]))
        ow_reading_describe(reading, members->from, set, "name", row->cells[1]);
    for (size_t i = 2; i < row->count; i++)
        if (!ow_cell_is_missing(row->cells[i]))
            ow_relation_add(members, set, ow_names_add_cell(members->to, row->cells[i]), 1);
    return true;
}

const OwFormat ow_gene_set_formats[] = {
    {"GMT", .evidence = OW_BY_SHAPE, .ending = ".gmt", .whole_rows = true, .recognise = is_asked_for_sets,
     .begin = begin_gmt, .read_row = read_gmt_row},
    {0},
};
