#include "io/formats/cohorts/fusions.h"

#include "data/builtin/human_genes.h"
#include "io/formats/cohorts/alteration_columns.h"

bool ow_read_fusion(OwReading *reading, const OwRow *row, OwCell gene, OwCell partner)
{
    OwCell genes[] = {gene, partner};
    /* Arriba lists the neighbors of a breakpoint between genes, as in A(1200),B(300). */
    for (unsigned end = 0; end < G_N_ELEMENTS(genes); end++)
        genes[end] = ow_symbol_or_id(strstr(genes[end].text, "),") ? ow_cell_of("") : genes[end],
                                     ow_row_column(row, OW_GENE_ID_COLUMN + end));
    bool named[] = {genes[0].length > 0, genes[1].length > 0 && !g_str_equal(genes[0].text, genes[1].text)};
    for (size_t end = 0; end < G_N_ELEMENTS(genes); end++) {
        OwVariant fusion = {.class = OW_REARRANGEMENT, .counts = true};
        fusion.change = named[!end] ? genes[!end].text : NULL;
        if (named[end])
            ow_relation_add_variant(reading->relation, reading->last_first,
                                    ow_names_add_cell(reading->relation->to, genes[end]), &fusion);
    }
    return named[0] || named[1] || ow_reading_drop(reading, row, "a missing name");
}

/* Remarks may follow, as in "EML4-ALK fusion". */
static char *first_word(const char *text, size_t most)
{
    size_t start = MIN(strspn(text, " -:"), most);
    return g_strndup(text + start, MIN(strcspn(text + start, " "), most - start));
}

/* Symbols have dashes of their own, as NKX2-1 does. */
static const char *dash_between_genes(const char *name)
{
    for (const char *dash = strchr(name, '-'); dash; dash = strchr(dash + 1, '-')) {
        g_autofree char *left = first_word(name, (size_t)(dash - name));
        g_autofree char *right = first_word(dash, SIZE_MAX);
        if (ow_is_human_gene(left) && (ow_is_human_gene(right) || ow_names_no_gene(ow_cell_of(right))))
            return dash;
    }
    return NULL;
}

bool ow_read_fusion_name(OwReading *reading, const OwRow *row, OwCell name, GError **error)
{
    const OwRow *header = reading->sheet.header;
    bool names_pairs =
        header && ow_text_is(ow_row_cell(header, reading->places[OW_GENE_COLUMN]).text, "fusion*");
    const char *joint = strstr(name.text, "--") ? strstr(name.text, "--") : strchr(name.text, ':');
    if (!joint && (names_pairs || !ow_is_human_gene(name.text)))
        joint = dash_between_genes(name.text);
    if (!joint && names_pairs && !ow_is_human_gene(name.text)) {
        joint = strchr(name.text, '-');
        if (joint != strrchr(name.text, '-'))
            return ow_row_fail(row, error, "which two genes does \"%.60s\" join? Write it as A::B",
                               name.text);
    }
    if (!joint)
        return ow_read_fusion(reading, row, name, ow_cell_of(""));
    g_autofree char *gene = first_word(name.text, (size_t)(joint - name.text));
    g_autofree char *partner = first_word(joint, SIZE_MAX);
    return ow_read_fusion(reading, row, ow_cell_of(gene), ow_cell_of(partner));
}
