/* Cohorts with a row for each variant or probe. */
#include "io/formats/format.h"

enum { SAMPLE, GENE };

#define VARIANT_FILTER                                                                                       \
    {                                                                                                        \
        "a silent or non-coding variant", 2, .keep = OW_NONSILENT, .option = "variants",                     \
                                             .usual = "nonsilent"                                            \
    }

static bool read_variant(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    OwCell gene = ow_row_column(row, GENE);
    if (g_ascii_strcasecmp(gene.text, "Unknown") == 0)
        return ow_reading_drop(reading, row, "a missing name");
    return ow_reading_link(reading, row, ow_row_column(row, SAMPLE), gene);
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
                 "variant classification", "?mutation status"},
     .filters = {VARIANT_FILTER, {"not called", 3, .drop = "wildtype|uncalled"}}, .from = "sample",
     .to = "gene", .read_row = read_variant},
    {"Xena mutations", .columns = {"sample|sample id", "gene", "effect", "alt"}, .filters = {VARIANT_FILTER},
     .from = "sample", .to = "gene", .read_row = read_variant},
    {"COSMIC methylation",
     .columns = {"sample name", "gene symbol|gene name", "?cosmic phenotype id", "methylation"},
     .filters = {{"neither H nor L", 3, .keep = "h|l"}}, .from = "sample", .to = "gene",
     .begin = begin_probes, .read_row = read_probe},
    {0},
};
