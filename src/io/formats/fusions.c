#include "io/formats/fusions.h"

#include "io/formats/cohorts/alteration_columns.h"

bool ow_read_fusion(OwReading *reading, const OwRow *row, OwCell gene, OwCell partner)
{
    OwCell genes[] = {gene, partner};
    for (unsigned end = 0; end < G_N_ELEMENTS(genes); end++) {
        OwCell id = ow_row_column(row, OW_GENE_ID_COLUMN + end);
        /* Arriba lists the neighbors of a breakpoint between genes, as in A(1200),B(300). */
        if (ow_names_no_gene(genes[end]) || strstr(genes[end].text, "),"))
            genes[end] = g_ascii_strtod(id.text, NULL) > 0 ? id : ow_cell_of("");
    }
    bool named[] = {!ow_names_no_gene(genes[0]),
                    !ow_names_no_gene(genes[1]) && !g_str_equal(genes[0].text, genes[1].text)};
    for (size_t end = 0; end < G_N_ELEMENTS(genes); end++) {
        OwVariant fusion = {.class = OW_REARRANGEMENT, .counts = true};
        fusion.change = named[!end] ? genes[!end].text : NULL;
        if (named[end])
            ow_relation_add_variant(reading->relation, reading->last_first,
                                    ow_names_add_cell(reading->relation->to, genes[end]), &fusion);
    }
    return named[0] || named[1] || ow_reading_drop(reading, row, "a missing name");
}

bool ow_read_fusion_name(OwReading *reading, const OwRow *row, OwCell name, GError **error)
{
    const OwRow *header = reading->sheet.header;
    bool doubled = strstr(name.text, "--") || strstr(name.text, "::");
    if (!doubled &&
        !(header && ow_text_is(ow_row_cell(header, reading->places[OW_GENE_COLUMN]).text, "fusion*")))
        return ow_read_fusion(reading, row, name, ow_cell_of(""));
    g_auto(GStrv) genes = g_regex_split_simple(doubled ? "--|::" : "-", name.text, G_REGEX_RAW, 0);
    if (g_strv_length(genes) > 2)
        return ow_row_fail(row, error, "which two genes does \"%.60s\" join? Write it as A::B", name.text);
    return ow_read_fusion(reading, row, ow_cell_of(genes[0]), ow_cell_of(genes[1] ? genes[1] : ""));
}
