/* The genes and phenotypes of diseases, from OMIM and the Human Phenotype Ontology. */
#include "io/formats/format.h"

enum { MIM_DIGITS = 6 };

static bool is_mim_number(const char *text)
{
    return strspn(text, "0123456789") == MIM_DIGITS;
}

/* Links the row's disease, and gives it a name unless that is NULL. */
static bool link_disease(OwReading *reading, const OwRow *row, const char *id, const char *name, OwCell to)
{
    uint32_t ends[2];
    if (ow_reading_ends(reading, row, ow_cell_of(id), to, ends)) {
        ow_relation_add(reading->relation, ends[0], ends[1], 1);
        ow_source_set_attribute(reading->source, reading->relation->from, ends[0], "name", name);
    }
    return true;
}

/* The phenotype is like "{Some cancer, susceptibility to}, 123456 (3)"; 3 says that the gene is known. */
static bool read_morbid_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    const char *phenotype = ow_row_text(row, 0);
    const char *comma = strrchr(phenotype, ',');
    const char *number = comma ? comma + 1 + strspn(comma + 1, " ") : "";
    if (!is_mim_number(number))
        return ow_reading_drop(reading, row, "no MIM number of its own");
    if (strchr(number, '(') && !strstr(number, "(3)"))
        return ow_reading_drop(reading, row, "a locus, whose gene is not known");
    OwCell symbols = ow_row_column(row, 1);
    if (!ow_cell_next_item(&symbols, ",", reading->item))
        return ow_reading_drop(reading, row, "a missing name");

    /* The gene goes by its number, so that mim2gene's symbol can win over the first one listed here. */
    g_autofree char *gene = g_strconcat("OMIM:", ow_row_text(row, 2), NULL);
    ow_source_add_alias(reading->source, "gene", gene, reading->item->str, OW_ALIAS_SYNONYM);
    g_autofree char *id = g_strdup_printf("OMIM:%.*s", MIM_DIGITS, number);
    g_autofree char *name = g_strndup(phenotype, (size_t)(comma - phenotype));
    return link_disease(reading, row, id, g_strstrip(g_strdelimit(name, "{}[]?", ' ')), ow_cell_of(gene));
}

enum { DISEASE, TERM, QUALIFIER, TITLE, DATABASE, FREQUENCY };

/* 0/5, 0%, or the term "Excluded". */
static bool is_zero_frequency(const char *frequency)
{
    return g_str_has_prefix(frequency, "0/") || g_str_has_prefix(frequency, "0 of ") ||
           g_str_equal(frequency, "0%") || g_str_equal(frequency, "HP:0040285");
}

/* OMIM's titles may be like "#100050 MAIN TITLE;;OTHER TITLE". */
static char *main_title(const char *title)
{
    const char *number = title + strspn(title, "#%*+^");
    if (is_mim_number(number))
        title = number + MIM_DIGITS;
    const char *others = strstr(title, ";;");
    return g_strstrip(others ? g_strndup(title, (size_t)(others - title)) : g_strdup(title));
}

static bool read_annotation(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    const char *database = ow_row_text(row, DATABASE);
    g_autofree char *id = g_strconcat(ow_text_is(database, "orphanet") ? "ORPHA" : database,
                                      *database ? ":" : "", ow_row_text(row, DISEASE), NULL);
    g_autofree char *name = main_title(ow_row_text(row, TITLE));
    return link_disease(reading, row, id, name, ow_row_column(row, TERM));
}

const OwFormat ow_disease_formats[] = {
    {"OMIM morbidmap",
     .columns = {"phenotype", "gene symbols|gene locus and other related symbols", "mim number"},
     .from = "disease", .to = "gene", .read_row = read_morbid_row},
    {"HPO genes_to_disease", .columns = {"disease id", "gene symbol", "association type"}, .from = "disease",
     .to = "gene"},
    {"HPO genes_to_phenotype", .columns = {"disease id", "hpo id", "gene symbol", "?frequency"},
     .filters = {{"a phenotype that is absent", 3, .drops = is_zero_frequency}}, .from = "disease",
     .to = "phenotype"},
    {"HPO annotations",
     .columns = {"database id", "hpo id", "?qualifier", "?disease name", "?db", "?frequency"},
     .pattern = "[a-z]+\t\\d+\t[^\t]*\t[^\t]*\tHP:\\d+\t", .places = {1, 4, 3, 2, 0, 8},
     .filters = {{"annotated NOT", QUALIFIER, .drop = "not"},
                 {"a phenotype that is absent", FREQUENCY, .drops = is_zero_frequency}},
     .from = "disease", .to = "phenotype", .read_row = read_annotation},
    {0},
};
