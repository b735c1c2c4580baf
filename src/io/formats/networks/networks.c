/* Gene networks as their databases publish them. */
#include "graph/graphml.h"
#include "io/formats/networks/edge_table.h"

/* A table that someone has already scaled to 1 is a plain edge list. */
static bool has_string_scores(OwReading *reading)
{
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_sample(&reading->sheet, i)); i++)
        if (ow_cell_number(ow_row_cell(row, reading->places[2])) >= 2)
            return true;
    return false;
}

/* The file is named like 9606.protein.physical.links.v12.0.txt. */
static bool begin_string(OwReading *reading, GError **error)
{
    if (g_ascii_isdigit(reading->file[0]) && strstr(reading->file, ".protein."))
        ow_source_rename(reading->source, strstr(reading->file, "physical") ? "string-physical" : "string");
    return ow_pairs_begin(reading, error);
}

/* A node, the kind of link, and any number of other nodes. */
static bool read_sif_row(OwReading *reading, const OwRow *row, GError **error)
{
    if (row->count == 1)
        return ow_reading_drop(reading, row, "a node without edges");
    if (row->count == 2)
        return ow_row_fail(row, error, "2 cells, but SIF has a node, the kind of link and another node");
    if (ow_cell_is_missing(row->cells[0]))
        return ow_reading_drop(reading, row, "a missing name");
    if (ow_is_chemical(row->cells[0]))
        return ow_reading_drop(reading, row, "not between two proteins");
    for (size_t i = 2; i < row->count; i++) {
        if (ow_is_chemical(row->cells[i]))
            ow_reading_drop(reading, row, "not between two proteins");
        else if (row->cells[i].length > 0)
            ow_reading_link(reading, row, row->cells[0], row->cells[i]);
    }
    return true;
}

static bool add_graphml_edge(const char *from, const char *to, double weight, bool directed G_GNUC_UNUSED,
                             void *context, GError **error)
{
    OwReading *reading = context;
    reading->rows++;
    return ow_reading_add_edge(reading, from, to, weight, error);
}

static bool is_graphml(const OwStream *stream)
{
    return memmem(stream->peeked, stream->peeked_size, "<graphml", strlen("<graphml")) &&
           stream->peeked[0] != '#';
}

static bool read_graphml(OwReading *reading, OwStream *stream, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    size_t lone = 0;
    if (!ow_stream_read_all(stream, text, error))
        return false;
    if (!ow_graphml_read(text->str, text->len, add_graphml_edge, reading, &lone, error)) {
        g_prefix_error(error, "%s: ", stream->name);
        return false;
    }
    if (lone > 0)
        ow_source_report(reading->source, "nodes without an edge: %zu", lone);
    return ow_reading_check_edges(reading, error);
}

const OwFormat ow_network_formats[] = {
    {"STRING", .columns = {"protein1", "protein2", "combined score"}, .from = "gene", .to = "gene",
     .full_score = 1000, .whole_rows = true, .recognise = has_string_scores, .begin = begin_string,
     .read_row = ow_pairs_read},
    {"BioGRID",
     .columns = {"official symbol interactor a", "official symbol interactor b",
                 "?organism interactor a|organism id interactor a|organism a id",
                 "?organism interactor b|organism id interactor b|organism b id",
                 "?experimental system type"},
     .filters = {OW_SPECIES_FILTER(2),
                 OW_SPECIES_FILTER(3),
                 {"another type of interaction", 4, .keep = "physical", .option = "type"}},
     .from = "gene", .to = "gene"},
    {"BioPlex", .columns = {"symbol a", "symbol b", "pint|p interaction"}, .from = "gene", .to = "gene"},
    {"Reactome FI", .columns = {"gene1", "gene2", "annotation", "direction", "score"}, .from = "gene",
     .to = "gene", .whole_rows = true, .begin = ow_pairs_begin, .read_row = ow_pairs_read},
    {"HPRD", .evidence = OW_BY_PATTERN,
     .pattern = "([^\t]*\t\\d+\t[^\t]*\t){2}(in vivo|in vitro|yeast 2-hybrid)",
     .columns = {"first gene", "second gene"}, .places = {0, 3}, .from = "gene", .to = "gene"},
    {"SIF", .evidence = OW_BY_PATTERN, .ending = ".sif",
     .pattern = "[^\t]+\t(pp|pd|interacts.with|in-complex-with|controls-[a-z-]+|catalysis-precedes|"
                "chemical-affects|consumption-controlled-by|activates|inhibits)\t",
     .from = "gene", .to = "gene", .any_layers = true, .whole_rows = true, .read_row = read_sif_row},
    {"GraphML", .ending = ".graphml", .from = "gene", .to = "gene", .any_layers = true, .is_text = is_graphml,
     .unit = "edge", .read_text = read_graphml},
    {0},
};
