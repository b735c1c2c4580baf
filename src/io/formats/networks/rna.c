/* The diseases and targets of miRNAs and lncRNAs. */
#include "io/formats/format.h"

/* The layer of a type of molecule, in the words of NPInter and GENCODE; NULL if there is none. */
static const char *layer_of(const char *type)
{
    if (ow_text_is(type, "mirna"))
        return "mirna";
    if (ow_text_is(type, "protein|protein coding|mrna|pcg|tf|gene"))
        return "gene";
    bool long_rna =
        ow_text_is(type, "lncrna|lincrna|antisense*|processed transcript|sense intronic|"
                         "sense overlapping|3prime overlapping*|bidirectional promoter*|macro lncrna");
    return long_rna ? "lncrna" : NULL;
}

/* A file may link several pairs of layers, each in a relation of its own. */
static OwRelation *relation_between(OwSource *source, const char *from, const char *to)
{
    for (unsigned i = 0; i < source->relations->len; i++) {
        OwRelation *held = source->relations->pdata[i];
        if (g_str_equal(ow_names_layer(held->from), from) && g_str_equal(ow_names_layer(held->to), to))
            return held;
    }
    g_autofree char *name = g_strjoin("-", source->name, from, to, NULL);
    return ow_source_add_relation(source, name, from, to, 0);
}

static bool link_molecules(OwReading *reading, const OwRow *row, const char *first_type,
                           const char *second_type)
{
    const char *first = layer_of(first_type);
    const char *second = layer_of(second_type);
    if (!first || !second)
        return ow_reading_drop(reading, row, "another type of molecule");
    /* Within a layer of RNAs, edges stand for similarity and not for binding. */
    if (g_str_equal(first, second))
        return ow_reading_drop(reading, row, "two molecules of one type");
    bool turned = g_str_equal(second, "mirna") || g_str_equal(first, "gene");
    reading->relation = relation_between(reading->source, turned ? second : first, turned ? first : second);
    reading->last_first = OW_NONE;
    return ow_reading_link(reading, row, ow_row_column(row, turned), ow_row_column(row, !turned));
}

static bool read_npinter_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    return link_molecules(reading, row, ow_row_text(row, 2), ow_row_text(row, 3));
}

static bool read_starbase_row(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    return link_molecules(reading, row, "mirna", ow_row_text(row, 2));
}

/* An id joins more surely than a name. */
static bool read_lncrna_with_doid(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    OwCell doid = ow_row_column(row, 2);
    bool known = g_ascii_strncasecmp(doid.text, "DOID:", strlen("DOID:")) == 0;
    uint32_t ends[2];
    if (!ow_reading_ends(reading, row, known ? doid : ow_row_column(row, 0), ow_row_column(row, 1), ends))
        return true;
    ow_relation_add(reading->relation, ends[0], ends[1], 1);
    if (known) {
        ow_reading_describe(reading, reading->relation->from, ends[0], "name", ow_row_column(row, 0));
        ow_reading_describe(reading, reading->relation->from, ends[0], "doid", doid);
    }
    return true;
}

static bool is_prediction(const char *source)
{
    return strcasestr(source, "predict") || strcasestr(source, "miranda") || strcasestr(source, "targetscan");
}

const OwFormat ow_rna_formats[] = {
    {"HMDD", .columns = {"disease", "mir|mirna", "pmid"}, .from = "disease", .to = "mirna"},
    {"LncRNADisease", .columns = {"disease name", "ncrna symbol", "?species", "?ncrna category"},
     .filters = {OW_SPECIES_FILTER(2), {"another type of molecule", 3, .keep = "lncrna"}}, .from = "disease",
     .to = "lncrna"},
    {"LncRNADisease", .columns = {"disease", "lncrna", "doid"}, .from = "disease", .to = "lncrna",
     .read_row = read_lncrna_with_doid},
    {"miRTarBase",
     .columns = {"mirna", "target gene", "?species mirna", "?species target gene", "support type"},
     .filters = {OW_SPECIES_FILTER(2),
                 OW_SPECIES_FILTER(3),
                 {"not a functional interaction", 4, .keep = "functional mti*", .option = "support",
                  .usual = "functional"}},
     .from = "mirna", .to = "gene"},
    {"starBase", .columns = {"mirna name", "gene name", "gene type"}, .read_row = read_starbase_row},
    {"starBase", .columns = {"name", "gene name", "target sites", "clip read num"}, .from = "mirna",
     .to = "lncrna", .any_layers = true},
    {"starBase", .columns = {"name", "gene name", "targetscan sites"}, .from = "mirna", .to = "gene"},
    {"NPInter",
     .columns = {"nc name", "tar name|pr name", "nc type", "tar type|pr type", "?organism", "?datasource"},
     .pattern = "ncRI-\\d+\t", .places = {1, 4, 3, 6, 10, 15},
     .filters = {OW_SPECIES_FILTER(4),
                 {"predicted, unless support=all", 5, .drops = is_prediction, .option = "support",
                  .usual = "functional"}},
     .read_row = read_npinter_row},
    {0},
};
