/* Gene networks as their databases publish them. */
#include "graph/graphml.h"
#include "io/formats/networks/edge_table.h"

#define NO_PROTEIN "not between two proteins"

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

static bool is_chemical(OwCell name)
{
    return g_ascii_strncasecmp(name.text, "chebi:", strlen("chebi:")) == 0;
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
    if (is_chemical(row->cells[0]))
        return ow_reading_drop(reading, row, NO_PROTEIN);
    for (size_t i = 2; i < row->count; i++) {
        if (is_chemical(row->cells[i]))
            ow_reading_drop(reading, row, NO_PROTEIN);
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

static bool link_scored(OwReading *reading, const OwRow *row, const char *from, const char *to,
                        const char *score, GError **error)
{
    double weight = 0;
    if (!reading->unweighted && !ow_cell_is_missing(ow_cell_of(score)) &&
        !ow_cell_parse(row, ow_cell_of(score), &weight, error))
        return false;
    if (ow_cell_is_missing(ow_cell_of(from)) || ow_cell_is_missing(ow_cell_of(to)))
        return ow_reading_drop(reading, row, "a missing name");
    if (ow_reading_add_edge(reading, from, to, weight, error))
        return true;
    g_prefix_error(error, "%s:%zu: ", row->file, row->line);
    return false;
}

/* Its extended SIF goes on with a table of the nodes. */
static bool read_commons_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    if (g_str_equal(row->cells[0].text, "PARTICIPANT")) {
        reading->has_ended = true;
        reading->rows--;
        return true;
    }
    if (is_chemical(ow_row_column(row, 0)) || is_chemical(ow_row_column(row, 1)))
        return ow_reading_drop(reading, row, NO_PROTEIN);
    return ow_reading_link(reading, row, ow_row_column(row, 0), ow_row_column(row, 1));
}

enum { SIGNOR_SCORE = 4 };

static bool read_signor_row(OwReading *reading, const OwRow *row, GError **error)
{
    reading->unweighted |= reading->places[SIGNOR_SCORE] >= reading->width;
    return link_scored(reading, row, ow_row_text(row, 0), ow_row_text(row, 1), ow_row_text(row, SIGNOR_SCORE),
                       error);
}

/* Each of the first five is followed by the same for the second protein. */
enum { ID = 0, OTHER_IDS = 2, ALIASES = 4, TAXON = 6, MOLECULE = 8, TYPE = 10, CONFIDENCE, NEGATIVE };

/* A cell lists items like uniprotkb:TP53(gene name). Gives the value of the first with this database and
 * remark, either of which may be "". */
static char *find_item(OwCell list, const char *database, const char *remark, GString *item)
{
    while (ow_cell_next_item(&list, "|", item)) {
        const char *colon = strchr(item->str, ':');
        if (colon && g_str_has_prefix(item->str, database) && g_str_has_suffix(item->str, remark)) {
            const char *value = colon + 1 + (colon[1] == '"');
            return g_strndup(value, strcspn(value, "\"("));
        }
    }
    return NULL;
}

static char *name_of_interactor(OwReading *reading, const OwRow *row, unsigned end)
{
    static const struct {
        unsigned column;
        const char *database, *remark;
    } PLACES[] = {{ALIASES, "", "(gene name)"},
                  {OTHER_IDS, "", "(gene name)"},
                  {OTHER_IDS, "entrez gene/locuslink:", ""},
                  {ALIASES, "hgnc:", ""},
                  {OTHER_IDS, "ensembl:ENSG", ""},
                  {ID, "", ""}};
    char *name = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(PLACES) && !name; i++)
        name = find_item(ow_row_column(row, PLACES[i].column + end), PLACES[i].database, PLACES[i].remark,
                         reading->item);
    return name ? name : g_strdup("");
}

static bool has_intact_score(OwCell confidence)
{
    return strstr(confidence.text, "intact-miscore:");
}

/* Other databases' scores have no common scale. */
static bool begin_mitab(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    reading->unweighted |= !ow_sheet_all(&reading->sheet, reading->places[CONFIDENCE], has_intact_score);
    if (!reading->unweighted)
        ow_source_report(reading->source, "the weight is IntAct's score (weight=none drops it)");
    return true;
}

static bool is_genetic(const char *type)
{
    return strstr(type, "genetic") || strstr(type, "phenotyp") || strstr(type, "synthetic") ||
           strstr(type, "dosage");
}

/* The values of type= that keep it. Some say only that two proteins are in one place, or act from afar. */
static const char *types_that_include(const char *type)
{
    if (is_genetic(type))
        return "all|genetic";
    bool is_indirect = strstr(type, "colocaliz") || strstr(type, "proximity") || strstr(type, "functional") ||
                       strstr(type, "predicted") || strstr(type, "causal");
    return is_indirect ? "all" : "all|physical";
}

/* Before version 2.6, only the id tells what kind of molecule it is. */
static bool is_protein(const OwRow *row, unsigned end)
{
    OwCell molecule = ow_row_column(row, MOLECULE + end);
    if (!ow_cell_is_missing(molecule))
        return strstr(molecule.text, "(protein)") || strstr(molecule.text, "(peptide)");
    return !ow_text_is(ow_row_text(row, ID + end), "chebi*|rnacentral*|complex portal*");
}

static bool read_mitab_row(OwReading *reading, const OwRow *row, GError **error)
{
    const char *wanted = ow_reading_option(reading, "type");
    const char *type = ow_row_text(row, TYPE);
    if (!ow_text_is(wanted ? wanted : "physical", types_that_include(type)))
        return ow_reading_drop(reading, row, "another type of interaction");
    if (!is_genetic(type) && (!is_protein(row, 0) || !is_protein(row, 1)))
        return ow_reading_drop(reading, row, NO_PROTEIN);
    g_autofree char *from = name_of_interactor(reading, row, 0);
    g_autofree char *to = name_of_interactor(reading, row, 1);
    g_autofree char *score = find_item(ow_row_column(row, CONFIDENCE), "intact-miscore:", "", reading->item);
    return link_scored(reading, row, from, to, score ? score : "", error);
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
    {"Pathway Commons", .columns = {"participant a", "participant b", "interaction type"}, .from = "gene",
     .to = "gene", .read_row = read_commons_row},
    {"OmniPath",
     .columns = {"source genesymbol", "target genesymbol", "?source", "?target", "?ncbi tax id source",
                 "?ncbi tax id target"},
     .filters = {OW_SPECIES_FILTER(4),
                 OW_SPECIES_FILTER(5),
                 {NO_PROTEIN, 2, .drop = "complex*|mimat*"},
                 {NO_PROTEIN, 3, .drop = "complex*|mimat*"}},
     .from = "gene", .to = "gene"},
    {"SIGNOR", .columns = {"entity a", "entity b", "type a", "type b", "?score"},
     .pattern = "([^\t]*\t[a-z ]+\t[^\t]*\t(uniprot|signor|chebi|pubchem|drugbank|rnacentral)\t){2}",
     .places = {0, 4, 1, 5, 27},
     .filters = {{NO_PROTEIN, 2, .keep = "protein"}, {NO_PROTEIN, 3, .keep = "protein"}}, .from = "gene",
     .to = "gene", .read_row = read_signor_row, .finish = ow_reading_check_edges},
    {"PSI-MITAB",
     .columns = {"ids interactor a|id interactor a|unique identifier for interactor a",
                 "ids interactor b|id interactor b|unique identifier for interactor b",
                 "alt ids interactor a|alternative identifier for interactor a",
                 "alt ids interactor b|alternative identifier for interactor b",
                 "aliases interactor a|aliases for a", "aliases interactor b|aliases for b",
                 "taxid interactor a|ncbi taxonomy identifier for interactor a",
                 "taxid interactor b|ncbi taxonomy identifier for interactor b",
                 "?types interactor a|interactor type a", "?types interactor b|interactor type b",
                 "?interaction types", "?confidence values|confidence score", "?negative"},
     .pattern = "([^\t]*\t){9}([^\t]*\t)?taxid:", .places = {0, 1, 2, 3, 4, 5, 9, 10, 20, 21, 11, 14, 35},
     .filters = {OW_SPECIES_FILTER(TAXON),
                 OW_SPECIES_FILTER(TAXON + 1),
                 {"found not to interact", NEGATIVE, .drop = "true"}},
     .from = "gene", .to = "gene", .begin = begin_mitab, .read_row = read_mitab_row,
     .finish = ow_reading_check_edges},
    {0},
};
