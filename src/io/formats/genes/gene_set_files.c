/* Gene sets, protein complexes and lists of cancer genes. */
#include <stdlib.h>

#include "io/formats/format.h"
#include "io/formats/genes/score_columns.h"

static bool recognise_gmt(OwReading *reading)
{
    const OwRow *first = ow_sheet_sample(&reading->sheet, 0);
    if (reading->as[0])
        return ow_text_is(reading->as[0], "complexes|genesets") && first->count > 2;
    return first->count > 2 && (g_str_has_prefix(first->cells[1].text, "http") ||
                                g_str_has_prefix(first->cells[1].text, "R-HSA-"));
}

static bool begin_gmt(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    bool complexes = reading->as[0] && !reading->as[1] ? ow_text_is(reading->as[0], "complexes")
                                                       : g_str_has_prefix(reading->file, "complexes");
    reading->relation = ow_source_add_relation(reading->source, reading->source->name,
                                               complexes ? "complex" : "geneset", "gene", 0);
    return true;
}

/* The second cell names a set that goes by an accession, such as CORUM:1. Elsewhere it is a remark, an
 * address, or the accession of a set that goes by its name. */
static bool is_label(OwCell name, OwCell description)
{
    return g_ascii_isdigit(name.text[name.length - 1]) && !strchr(name.text, ' ') &&
           !strstr(description.text, "://") && !g_str_has_prefix(description.text, "R-HSA-");
}

static bool read_gmt_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    if (row->count < 3 || row->cells[0].length == 0)
        return ow_reading_drop(reading, row, "a set with no name or no genes");
    OwRelation *members = reading->relation;
    uint32_t set = ow_names_add_cell(members->from, row->cells[0]);
    if (is_label(row->cells[0], row->cells[1]))
        ow_reading_describe(reading, members->from, set, "name", row->cells[1]);
    for (size_t i = 2; i < row->count; i++)
        if (!ow_cell_is_missing(row->cells[i]))
            ow_relation_add(members, set, ow_names_add_cell(members->to, row->cells[i]), 1);
    return true;
}

enum { COMPLEX, MEMBERS, COMPLEX_NAME, ORGANISM };

static bool add_complex(OwReading *reading, const OwRow *row, const char *id, const GPtrArray *proteins)
{
    bool several = false;
    for (unsigned i = 1; i < proteins->len; i++)
        several |= g_ascii_strcasecmp(proteins->pdata[i], proteins->pdata[0]) != 0;
    if (!several)
        return ow_reading_drop(reading, row, "fewer than two proteins");
    OwRelation *members = reading->relation;
    uint32_t node = ow_names_add_text(members->from, id);
    ow_reading_describe(reading, members->from, node, "name", ow_row_column(row, COMPLEX_NAME));
    for (unsigned i = 0; i < proteins->len; i++)
        ow_relation_add(members, node, ow_names_add_text(members->to, proteins->pdata[i]), 1);
    return true;
}

static bool read_corum_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) proteins = g_ptr_array_new_with_free_func(g_free);
    for (OwCell list = ow_row_column(row, MEMBERS); ow_cell_next_item(&list, ";,", reading->item);)
        g_ptr_array_add(proteins, g_strdup(reading->item->str));
    g_autofree char *id = g_strconcat("CORUM:", ow_row_text(row, COMPLEX), NULL);
    return add_complex(reading, row, id, proteins);
}

/* Members are like P84022(1), with any isoform or chain after a dash. Small molecules and RNAs stand among
 * them. */
static bool read_portal_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) proteins = g_ptr_array_new_with_free_func(g_free);
    for (OwCell list = ow_row_column(row, MEMBERS); ow_cell_next_item(&list, "|,[]", reading->item);) {
        const char *member = reading->item->str;
        if (g_ascii_isalpha(member[0]) && g_ascii_isdigit(member[1]))
            g_ptr_array_add(proteins, g_strndup(member, strcspn(member, "(-")));
    }
    return add_complex(reading, row, ow_row_text(row, COMPLEX), proteins);
}

/* The first column is the gene. */
static bool add_known_gene(OwReading *reading, const OwRow *row, const char *set, const char *known)
{
    uint32_t ends[2];
    OwRelation *members = reading->relation;
    if (!ow_reading_ends(reading, row, ow_cell_of(set), ow_row_column(row, 0), ends))
        return true;
    ow_relation_add(members, ends[0], ends[1], 1);
    ow_source_set_attribute(reading->source, members->to, ends[1], "known", known);
    return true;
}

static bool read_census_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    if (ow_cell_is_missing(ow_row_column(row, 1)))
        return add_known_gene(reading, row, "CGC", "census");
    g_autofree char *known = g_strconcat("tier ", ow_row_text(row, 1), NULL);
    g_autofree char *tier = g_strconcat("CGC:tier", ow_row_text(row, 1), NULL);
    add_known_gene(reading, row, "CGC", known);
    return ow_cell_is_missing(ow_row_column(row, 0)) || add_known_gene(reading, row, tier, known);
}

enum { SYMBOL, CANCER_TYPE, ROLE = 4, LINEAR_CLUSTERS, SPATIAL_CLUSTERS };
enum { MOST_RESIDUES = 100000 }; /* titin has a third as many */

/* A gene has a row for each cohort that it drives, so its hotspots are gathered over the whole file. */
static bool begin_intogen(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    OwEntries *hotspots = ow_reading_new_state(reading, sizeof *hotspots, (GDestroyNotify)ow_entries_clear);
    *hotspots = ow_entries_new();
    return true;
}

/* A cluster is a residue, or a range such as 125:133. Wider ranges than one residue are passed over. */
static void add_hotspots(OwReading *reading, uint32_t gene, OwCell clusters)
{
    while (ow_cell_next_item(&clusters, ",", reading->item)) {
        char *end = NULL;
        unsigned long residue = strtoul(reading->item->str, &end, 10);
        if (residue > 0 && residue < MOST_RESIDUES && (*end != ':' || strtoul(end + 1, NULL, 10) == residue))
            ow_entries_add(reading->state, gene, (uint32_t)residue, 1);
    }
}

static bool read_intogen_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    const char *type = ow_row_text(row, CANCER_TYPE);
    g_autofree char *set = g_strconcat("IntOGen", *type ? ":" : "", type, NULL);
    add_known_gene(reading, row, set, "intogen");
    if (ow_cell_is_missing(ow_row_column(row, SYMBOL)))
        return true;
    OwNames *genes = reading->relation->to;
    uint32_t gene = ow_names_add_cell(genes, ow_row_column(row, SYMBOL));
    if (ow_text_is(ow_row_text(row, ROLE), "act|lof"))
        ow_source_set_attribute(reading->source, genes, gene, "known_role",
                                ow_text_is(ow_row_text(row, ROLE), "act") ? "oncogene" : "tumor suppressor");
    add_hotspots(reading, gene, ow_row_column(row, LINEAR_CLUSTERS));
    add_hotspots(reading, gene, ow_row_column(row, SPATIAL_CLUSTERS));
    return true;
}

static bool finish_intogen(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    const OwRelation *members = reading->relation;
    uint32_t genes = ow_names_count(members->to);
    OwPairs pairs = {members->count, members->second, members->first, NULL, false};
    g_autoptr(OwSparse) types = ow_sparse_from_pairs(genes, ow_names_count(members->from), &pairs);
    g_autoptr(OwSparse) hotspots = ow_entries_matrix(reading->state, genes, MOST_RESIDUES);
    for (uint32_t gene = 0; gene < genes; gene++) {
        g_autofree char *count = g_strdup_printf("%u", ow_sparse_degree(types, gene));
        ow_source_set_attribute(reading->source, members->to, gene, "known_types", count);
        GString *residues = g_string_truncate(reading->item, 0);
        for (uint32_t entry = hotspots->start[gene]; entry < hotspots->start[gene + 1]; entry++)
            g_string_append_printf(residues, "%s%u", residues->len ? " " : "", hotspots->column[entry]);
        ow_source_set_attribute(reading->source, members->to, gene, "known_hotspots", residues->str);
    }
    return true;
}

/* After the gene come the columns that may call it an oncogene and a tumor suppressor. */
static bool add_gene_with_role(OwReading *reading, const OwRow *row, const char *set, const char *known)
{
    static const struct {
        const char *subset, *words;
    } ROLES[] = {{"oncogene", "yes|true|1|1.0|oncogene*"}, {"TSG", "yes|true|1|1.0|tsg|oncogene and tsg"}};
    add_known_gene(reading, row, set, known);
    for (unsigned i = 0; i < G_N_ELEMENTS(ROLES); i++) {
        g_autofree char *subset = g_strconcat(set, ":", ROLES[i].subset, NULL);
        if (ow_text_is(ow_row_text(row, 1 + i), ROLES[i].words) && !ow_cell_is_missing(ow_row_column(row, 0)))
            add_known_gene(reading, row, subset, known);
    }
    return true;
}

static bool read_oncokb_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    return add_gene_with_role(reading, row, "OncoKB", "oncokb");
}

/* Most of NCG's genes are candidates from a single screen. */
static bool read_ncg_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    if (reading->places[3] != OW_ABSENT && !ow_text_is(ow_row_text(row, 3), "canonical*|known*"))
        return add_known_gene(reading, row, "NCG:screens", NULL);
    return add_gene_with_role(reading, row, "NCG", "ncg");
}

static bool recognise_list(OwReading *reading)
{
    OwSheet *sheet = &reading->sheet;
    bool may_be_pairs = ow_reading_names_layers(reading) && ow_sheet_sample(sheet, 0)->count > 1;
    OwScoreColumns columns = {0};
    bool found = ow_find_score_columns(sheet, &columns);
    reading->places[0] = columns.name;
    reading->places[1] = columns.tests->score;
    bool weighted = reading->places[1] != OW_ABSENT;
    const OwRow *row = NULL;
    if (found && sheet->header && weighted) /* in a folder, "value" alone may head any table */
        found = reading->alone || ow_header_find(sheet->header, OW_GENE_HEADINGS) != OW_ABSENT;
    else if (found && sheet->header)
        found = sheet->header->count == 1;
    else if (found && weighted) /* two columns of numbers are likelier an edge list */
        found = !ow_sheet_is_numeric(sheet, 0) &&
                (reading->alone || ow_cell_is_number(ow_row_cell(ow_sheet_sample(sheet, 0), 1)));
    for (unsigned i = 0; found && !sheet->header && (row = ow_sheet_sample(sheet, i)); i++)
        found = row->count <= 1U + weighted && !strpbrk(ow_row_cell(row, 0).text, " <>{}=");
    found = found && (!may_be_pairs || sheet->header);
    if (!found)
        ow_sheet_set_headerless(sheet);
    return found;
}

static bool begin_list(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    if (reading->places[1] != OW_ABSENT)
        ow_source_report(reading->source, "a set keeps no weights; `seeds file=` uses them");
    return true;
}

static bool read_listed_gene(OwReading *reading, const OwRow *row, GError **error)
{
    double weight = 1;
    OwCell written = ow_row_column(row, 1);
    if (!reading->sheet.header && row->count > 1U + (reading->places[1] != OW_ABSENT))
        return ow_row_fail(row, error, "%zu cells in a list of one gene a row", row->count);
    if (reading->places[1] != OW_ABSENT && ow_cell_is_missing(written))
        return ow_reading_drop(reading, row, "a missing weight");
    if (written.length > 0 && !ow_cell_parse(row, written, &weight, error))
        return false;
    return ow_reading_link(reading, row, ow_cell_of(reading->source->name), ow_row_column(row, 0));
}

const OwFormat ow_gene_set_formats[] = {
    {"GMT", .evidence = OW_BY_SHAPE, .ending = ".gmt", .whole_rows = true, .recognise = recognise_gmt,
     .begin = begin_gmt, .read_row = read_gmt_row},
    {"CORUM", .columns = {"complex id", "subunits gene name", "?complex name", "?organism"},
     .filters = {OW_SPECIES_FILTER(ORGANISM)}, .from = "complex", .to = "gene", .read_row = read_corum_row},
    {"Complex Portal", "complex-portal",
     .columns = {"complex ac", "expanded participant list|identifiers and stoichiometry*",
                 "?recommended name", "?taxonomy identifier"},
     .filters = {OW_SPECIES_FILTER(ORGANISM)}, .from = "complex", .to = "gene", .read_row = read_portal_row},
    {"Cancer Gene Census", .columns = {"gene symbol|gene", "tier"}, .recognise = ow_reading_has_no_samples,
     .from = "geneset", .to = "gene", .read_row = read_census_row},
    {"Cancer Gene Census", .columns = {"gene symbol", "?tier", "role in cancer"}, .from = "geneset",
     .to = "gene", .read_row = read_census_row},
    {"IntOGen",
     .columns = {"symbol", "cancer type", "methods|qvalue combination", "?cohort", "?role", "?2d clusters",
                 "?3d clusters"},
     .from = "geneset", .to = "gene", .begin = begin_intogen, .read_row = read_intogen_row,
     .finish = finish_intogen},
    {"IntOGen",
     .columns = {"symbol", "?cancer type", "mutations", "cohorts", "?role", "?2d clusters", "?3d clusters"},
     .from = "geneset", .to = "gene", .begin = begin_intogen, .read_row = read_intogen_row,
     .finish = finish_intogen},
    {"OncoKB", .columns = {"hugo symbol", "is oncogene", "is tumor suppressor gene"}, .from = "geneset",
     .to = "gene", .read_row = read_oncokb_row},
    {"OncoKB", .columns = {"hugo symbol", "gene type", "gene type", "oncokb annotated"}, .from = "geneset",
     .to = "gene", .read_row = read_oncokb_row},
    {"NCG", .columns = {"symbol", "ncg oncogene|ncg6 oncogene", "ncg tsg|ncg6 tsg", "?type"},
     .from = "geneset", .to = "gene", .read_row = read_ncg_row},
    {"NCG", .columns = {"symbol", "?ncg oncogene", "?ncg tsg", "type", "pubmed id", "primary site"},
     .from = "geneset", .to = "gene", .read_row = read_ncg_row},
    {"list of genes", .evidence = OW_BY_SHAPE, .columns = {"gene", "?weight"}, .from = "geneset",
     .to = "gene", .recognise = recognise_list, .begin = begin_list, .read_row = read_listed_gene},
    {0},
};
