/* Cohorts with a row for each variant or probe. */
#include "io/formats/classes.h"
#include "io/formats/format.h"
#include "io/formats/variant_cells.h"

enum { SAMPLE, GENE, CLASS, STATUS, CHANGE, CHROMOSOME, POSITION, REFERENCE, ALTERNATIVE };

#define DETAILS                                                                                              \
    "?hgvsp short|protein change|amino acid change|aachange|hgvsp", "?chromosome|chrom|chr",                 \
        "?start position|start", "?reference allele|ref|reference", "?tumor seq allele2|alt"

typedef struct {
    OwNames *words;
    GByteArray *meanings, *counts;
    size_t background;
} Variants;

static void clear_variants(void *state)
{
    Variants *variants = state;
    ow_names_free(variants->words);
    g_byte_array_unref(variants->meanings);
    g_byte_array_unref(variants->counts);
}

static bool begin_variants(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    Variants *variants = ow_reading_new_state(reading, sizeof *variants, clear_variants);
    *variants = (Variants){ow_names_new(NULL, NULL), g_byte_array_new(), g_byte_array_new(), 0};
    return true;
}

static bool read_variant(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    Variants *variants = reading->state;
    OwCell gene = ow_row_column(row, GENE);
    if (!ow_cell_is_missing(ow_row_column(row, SAMPLE)) &&
        (ow_cell_is_missing(gene) ||
         (gene.length == strlen("Unknown") && ow_text_is(gene.text, "unknown")))) {
        ow_names_add_cell(reading->samples, ow_row_column(row, SAMPLE));
        return ow_reading_drop(reading, row, "a missing name");
    }
    uint32_t ends[2];
    if (!ow_reading_ends(reading, row, ow_row_column(row, SAMPLE), gene, ends))
        return true;
    ow_reading_describe_sample(reading, row, ends[0]);
    uint32_t word = ow_names_add_cell(variants->words, ow_row_column(row, CLASS));
    if (word == variants->meanings->len) {
        const char *option = ow_reading_option(reading, "variants");
        g_autofree char *wanted = g_strdelimit(g_strdup(option ? option : "nonsilent"), ",", '|');
        uint8_t meaning = (uint8_t)ow_class_of_words(ow_row_text(row, CLASS));
        uint8_t counts = ow_text_is("all", wanted) || ow_text_is(ow_row_text(row, CLASS), wanted) ||
                         (ow_text_is("nonsilent", wanted) && ow_class_counts(meaning));
        g_byte_array_append(variants->meanings, &meaning, 1);
        g_byte_array_append(variants->counts, &counts, 1);
    }
    OwVariant variant = {.class = variants->meanings->data[word], .counts = variants->counts->data[word]};
    if (variant.class == OW_WORD_UPSTREAM) {
        variant.class = g_str_equal(gene.text, "TERT") ? OW_PROMOTER : OW_NONCODING;
        variant.counts |= variant.class == OW_PROMOTER;
    }
    if (variant.class >= OW_CLASSES && !variant.counts)
        return ow_reading_drop(reading, row, "an unknown class");
    if (variant.class >= OW_CLASSES)
        variant.class = OW_UNCLASSIFIED;
    variants->background += !variant.counts;
    ow_parse_protein_change(ow_row_column(row, CHANGE), reading->item, &variant);
    ow_parse_locus(ow_row_column(row, CHROMOSOME), ow_row_column(row, POSITION), &variant);
    ow_parse_bases(ow_row_column(row, REFERENCE), ow_row_column(row, ALTERNATIVE), &variant);
    ow_relation_add_variant(reading->relation, ends[0], ends[1], &variant);
    return true;
}

static bool finish_variants(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    const Variants *variants = reading->state;
    if (variants->background > 0)
        ow_source_report(
            reading->source,
            "%zu silent or non-coding variants serve only as background (variants=all counts them)",
            variants->background);
    return true;
}

/* COSMIC calls a gene's other transcripts GENE_ENST00000123456. */
static bool read_probe(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    OwCell gene = ow_row_column(row, GENE);
    const char *transcript = strstr(gene.text, "_ENST");
    if (transcript)
        gene.length = (size_t)(transcript - gene.text);
    size_t links = reading->relation->count;
    ow_reading_link(reading, row, ow_row_column(row, SAMPLE), gene);
    if (reading->relation->count > links)
        ow_reading_describe(reading, reading->samples, reading->relation->first[links], "classification",
                            ow_row_column(row, 2));
    return true;
}

static bool begin_probes(OwReading *reading, GError **error G_GNUC_UNUSED)
{
    if (reading->site_place == OW_ABSENT)
        ow_source_report(reading->source, "its sites are in COSMIC's Classification file");
    return true;
}

const OwFormat ow_cohort_formats[] = {
    {"MAF",
     .columns = {"tumor sample barcode|" OW_SAMPLE_HEADINGS, "hugo symbol|" OW_GENE_HEADINGS,
                 "variant classification", "?mutation status", DETAILS},
     .filters = {{"not called", STATUS, .drop = "wildtype|uncalled"}}, .from = "sample", .to = "gene",
     .begin = begin_variants, .read_row = read_variant, .finish = finish_variants},
    {"Xena mutations", .columns = {"sample|sample id", "gene", "effect", "alt", DETAILS}, .from = "sample",
     .to = "gene", .begin = begin_variants, .read_row = read_variant, .finish = finish_variants},
    {"COSMIC methylation",
     .columns = {"sample name", "gene symbol|gene name", "?cosmic phenotype id", "methylation"},
     .filters = {{"neither H nor L", 3, .keep = "h|l"}}, .from = "sample", .to = "gene",
     .begin = begin_probes, .read_row = read_probe},
    {0},
};
