/* Gene networks as their databases publish them. */
#include "base/random.h"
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

static uint64_t mix_in(uint64_t hash, const char *bytes, size_t length)
{
    uint64_t word = 0;
    for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = ow_random_bits(&(OwRandom){hash ^ word});
    }
    for (word = 1; length > 0; length--)
        word = word << 8 | (uint8_t)*bytes++;
    return ow_random_bits(&(OwRandom){hash ^ word});
}

/* STRING lists each pair both ways round. Only the ascending rows are kept, which saves a sixth of the
 * memory; a checksum shows at the end whether the others said exactly the same. */
static bool read_string_row(OwReading *reading, const OwRow *row, GError **error)
{
    if (!reading->request->may_start_over || reading->conditions ||
        reading->places[0] + reading->places[1] > 1 || row->count < 3)
        return ow_pairs_read(reading, row, error);
    int order = strcmp(row->cells[0].text, row->cells[1].text);
    OwCell low = row->cells[order > 0];
    OwCell high = row->cells[order <= 0];
    const char *scores = row->cells[2].text;
    const char *end = row->cells[row->count - 1].text + row->cells[row->count - 1].length;
    uint64_t hash = mix_in(mix_in(1, low.text, low.length) + 2 * mix_in(2, high.text, high.length), scores,
                           (size_t)(end - scores));
    reading->balance += order == 0 ? 0 : order < 0 ? hash : -hash;
    reading->mirror_rows += order > 0;
    return order > 0 || ow_pairs_read(reading, row, error);
}

static bool finish_string(OwReading *reading, GError **error)
{
    if (reading->balance != 0) {
        g_set_error_literal(error, OW_START_OVER, 0, "some pairs are listed once");
        return false;
    }
    if (reading->mirror_rows > 0) {
        ow_source_report(reading->source, "merged %zu rows that repeat a pair the other way round",
                         reading->mirror_rows);
        reading->rows_dropped += reading->mirror_rows;
    }
    return true;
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
     .read_row = read_string_row, .finish = finish_string},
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
