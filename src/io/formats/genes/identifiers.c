/* Tables that say which names stand for the same gene or disease. */
#include "io/formats/format.h"

/* Each item of `list`, after `prefix`, stands for the gene. */
static void add_aliases(OwReading *reading, const char *symbol, const char *prefix, OwCell list,
                        OwAliasRank rank)
{
    while (ow_cell_next_item(&list, "|,", reading->item))
        ow_source_add_alias(reading->source, "gene", g_string_prepend(reading->item, prefix)->str, symbol,
                            rank);
}

enum { SYMBOL, HGNC_ID, STATUS, FULL_NAME, PREVIOUS, SYNONYMS, ENTREZ, ENSEMBL, UNIPROT, OMIM };

static bool read_withdrawn(OwReading *reading, const OwRow *row)
{
    const char *see = strstr(ow_row_text(row, FULL_NAME), "withdrawn, see ");
    const char *successor = see ? see + strlen("withdrawn, see ") : "";
    if (!*successor || strpbrk(successor, " ,"))
        return ow_reading_drop(reading, row, "withdrawn");
    g_autofree char *symbol = g_strndup(ow_row_text(row, SYMBOL), strcspn(ow_row_text(row, SYMBOL), "~"));
    ow_source_add_alias(reading->source, "gene", symbol, successor, OW_ALIAS_PREVIOUS);
    return true;
}

static bool read_hgnc_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    const char *symbol = ow_row_text(row, SYMBOL);
    if (strchr(symbol, '~') || strcasestr(ow_row_text(row, STATUS), "withdrawn"))
        return read_withdrawn(reading, row);
    if (ow_cell_is_missing(ow_row_column(row, SYMBOL)))
        return ow_reading_drop(reading, row, "a missing name");
    ow_source_add_alias(reading->source, "gene", symbol, symbol, OW_ALIAS_APPROVED);
    add_aliases(reading, symbol, g_ascii_isdigit(*ow_row_text(row, HGNC_ID)) ? "HGNC:" : "",
                ow_row_column(row, HGNC_ID), OW_ALIAS_ID);
    for (unsigned column = ENTREZ; column <= OMIM; column++)
        add_aliases(reading, symbol, column == OMIM ? "OMIM:" : "", ow_row_column(row, column), OW_ALIAS_ID);
    add_aliases(reading, symbol, "", ow_row_column(row, PREVIOUS), OW_ALIAS_PREVIOUS);
    add_aliases(reading, symbol, "", ow_row_column(row, SYNONYMS), OW_ALIAS_SYNONYM);
    return true;
}

enum { NCBI_SYMBOL, NCBI_ID, NCBI_SPECIES, NCBI_SYNONYMS, NCBI_REFERENCES, NCBI_OFFICIAL };

/* NCBI's own symbol gives way to the official one, and without one it is no surer than a synonym. */
static bool read_ncbi_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    OwSource *source = reading->source;
    bool official = !ow_cell_is_missing(ow_row_column(row, NCBI_OFFICIAL));
    const char *own = ow_row_text(row, NCBI_SYMBOL);
    const char *symbol = official ? ow_row_text(row, NCBI_OFFICIAL) : own;
    if (ow_cell_is_missing(ow_cell_of(symbol)) || g_str_equal(symbol, "NEWENTRY"))
        return ow_reading_drop(reading, row, "a missing name");
    ow_source_add_alias(source, "gene", symbol, symbol, official ? OW_ALIAS_APPROVED : OW_ALIAS_SYNONYM);
    if (!g_str_equal(own, symbol))
        ow_source_add_alias(source, "gene", own, symbol, OW_ALIAS_PREVIOUS);
    add_aliases(reading, symbol, "", ow_row_column(row, NCBI_ID), OW_ALIAS_ID);
    add_aliases(reading, symbol, "", ow_row_column(row, NCBI_SYNONYMS), OW_ALIAS_SYNONYM);
    for (OwCell list = ow_row_column(row, NCBI_REFERENCES); ow_cell_next_item(&list, "|", reading->item);) {
        const char *reference = reading->item->str;
        if (g_str_has_prefix(reference, "Ensembl:") || g_str_has_prefix(reference, "HGNC:HGNC:"))
            ow_source_add_alias(source, "gene", strchr(reference, ':') + 1, symbol, OW_ALIAS_ID);
    }
    return true;
}

static bool read_mim2gene_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    if (ow_cell_is_missing(ow_row_column(row, 1)))
        return ow_reading_drop(reading, row, "an entry without a gene symbol");
    add_aliases(reading, ow_row_text(row, 1), "OMIM:", ow_row_column(row, 0), OW_ALIAS_ID);
    for (unsigned column = 2; column < 4; column++)
        add_aliases(reading, ow_row_text(row, 1), "", ow_row_column(row, column), OW_ALIAS_ID);
    return true;
}

static bool read_protein_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    OwCell gene = ow_row_column(row, 1);
    if (gene.length == 0)
        return ow_reading_drop(reading, row, "a missing name");
    OwNames *genes = ow_source_names(reading->source, "gene");
    ow_source_add_alias(reading->source, "gene", ow_row_text(row, 0), gene.text, OW_ALIAS_ID);
    ow_reading_describe(reading, genes, ow_names_add_cell(genes, gene), "length", ow_row_column(row, 2));
    return true;
}

/* Of a protein's many aliases, its gene is the one that the earliest of these gives. */
static const char *const naming_authorities[] = {"Ensembl_HGNC_symbol", "BioMart_HUGO", "UniProt_GN_Name",
                                                 "Ensembl_UniProt_GN_Name", "KEGG_NAME"};

typedef struct {
    size_t authority;
    const char *symbol;
} Naming;

typedef struct {
    OwNames *proteins;
    GArray *namings; /* one for each protein */
} Namings;

static void clear_namings(void *data)
{
    Namings *namings = data;
    g_array_unref(namings->namings);
    ow_names_free(namings->proteins);
}

static bool begin_namings(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    Namings *namings = ow_reading_new_state(reading, sizeof *namings, clear_namings);
    *namings = (Namings){ow_names_new(NULL, NULL), g_array_new(false, true, sizeof(Naming))};
    return true;
}

static bool read_naming(OwReading *reading, const OwRow *row, GError **error)
{
    Namings *namings = reading->state;
    uint32_t protein = ow_names_add_cell(namings->proteins, ow_row_column(row, 0));
    if (protein == namings->namings->len)
        g_array_set_size(namings->namings, protein + 1);
    Naming *best = &g_array_index(namings->namings, Naming, protein);
    const char *alias = ow_row_text(row, 1);
    for (OwCell list = ow_row_column(row, 2); ow_cell_next_item(&list, " ", reading->item);) {
        for (size_t i = 0; i < G_N_ELEMENTS(naming_authorities); i++) {
            bool is_better = !best->symbol || i < best->authority ||
                             (i == best->authority && strcmp(alias, best->symbol) < 0);
            if (is_better && g_ascii_strcasecmp(reading->item->str, naming_authorities[i]) == 0)
                *best = (Naming){i, g_string_chunk_insert(reading->source->texts, alias)};
        }
    }
    return protein < OW_MAX_NAMES ||
           ow_row_fail(row, error, "over %d proteins, which is the limit", OW_MAX_NAMES);
}

/* As synonyms, so that the names in protein.info win. */
static bool finish_namings(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    const Namings *namings = reading->state;
    for (unsigned i = 0; i < namings->namings->len; i++) {
        const char *protein = ow_names_text(namings->proteins, i);
        const char *symbol = g_array_index(namings->namings, Naming, i).symbol;
        if (symbol)
            ow_source_add_alias(reading->source, "gene", protein, symbol, OW_ALIAS_SYNONYM);
        else
            ow_source_drop(reading->source, 0, "a protein without a gene symbol", protein);
    }
    ow_source_report(reading->source, "proteins named: %u", reading->source->aliases->len);
    return true;
}

static bool read_mapping(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    if (ow_cell_is_missing(ow_row_column(row, 0)) || ow_cell_is_missing(ow_row_column(row, 1)))
        return ow_reading_drop(reading, row, "a missing name");
    const char *layer = reading->format->layer;
    ow_source_add_alias(reading->source, layer, ow_row_text(row, 0), ow_row_text(row, 1), OW_ALIAS_ID);
    return true;
}

static bool is_two_columns(OwReading *reading)
{
    return reading->sheet.header->count == 2;
}

const OwFormat ow_identifier_formats[] = {
    {"HGNC",
     .columns = {"approved symbol|symbol", "hgnc id", "?status", "?approved name|name",
                 "?previous symbols|prev symbol|previous symbol", "?alias symbols|alias symbol|synonyms",
                 "?entrez*|ncbi gene id*", "?ensembl*", "?uniprot*", "?omim id*"},
     .recognise = ow_reading_has_no_samples, .read_row = read_hgnc_row},
    {"NCBI gene_info", "gene_info",
     .columns = {"symbol", "gene id", "tax id", "?synonyms", "?dbxrefs",
                 "?symbol from nomenclature authority"},
     .filters = {OW_SPECIES_FILTER(NCBI_SPECIES)}, .read_row = read_ncbi_row},
    {"NCBI gene_info", "gene_info", OW_BY_PATTERN, .pattern = "\\d+\t\\d+\t([^\t]*\t){12}\\d{8}\\b",
     .columns = {"symbol", "gene id", "tax id", "synonyms", "references", "official symbol"},
     .places = {2, 1, 0, 4, 5, 10}, .filters = {OW_SPECIES_FILTER(NCBI_SPECIES)}, .read_row = read_ncbi_row},
    {"OMIM mim2gene",
     .columns = {"mim number", "?approved gene symbol*", "?entrez gene id*", "?ensembl gene id*",
                 "mim entry type*"},
     .read_row = read_mim2gene_row},
    {"STRING protein.info", "string-info",
     .columns = {"string protein id|protein external id", "preferred name", "?protein size"},
     .read_row = read_protein_row},
    {"STRING protein.aliases", "string-aliases", .columns = {"string protein id", "alias", "source"},
     .begin = begin_namings, .read_row = read_naming, .finish = finish_namings},
    {"map of disease names", .columns = {"alias|synonym|source name", "disease|disease id|cancer|doid"},
     .layer = "disease", .read_row = read_mapping},
    {"map of gene names",
     .columns = {"alias|synonym|entrez*|ncbi gene id|ensembl*|gene stable id|uniprot*", (OW_GENE_HEADINGS)},
     .layer = "gene", .recognise = is_two_columns, .read_row = read_mapping},
    {0},
};
