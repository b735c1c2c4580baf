#include "commands/cohort/set_columns.h"

GArray *ow_shown_findings(const OwSetListing *listing)
{
    GArray *shown = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < listing->findings->len; i++)
        if (!listing->collapses || g_array_index(listing->findings, OwSetFinding, i).under == OW_NONE)
            g_array_append_val(shown, i);
    return shown;
}

uint32_t ow_shown_gene(const OwSetListing *listing, const OwSetFinding *finding)
{
    return listing->collapses ? finding->lone_gene : OW_NONE;
}

static const char *name_of(const OwDataset *data, uint32_t gene, uint32_t set)
{
    return gene == OW_NONE ? ow_node_label(data, OW_GENE_SET, set) : ow_node_name(data, OW_GENE, gene);
}

void ow_add_set_name(OwTable *table, const OwSetListing *listing, const OwSetFinding *finding)
{
    uint32_t gene = ow_shown_gene(listing, finding);
    ow_table_add_node(table, gene == OW_NONE ? OW_GENE_SET : OW_GENE,
                      name_of(listing->data, gene, finding->set));
}

void ow_add_set_columns(OwTable *table, const OwSetListing *listing)
{
    if (listing->collapses)
        ow_table_add_column(table, "folded", OW_INTEGER);
    else
        ow_table_add_column(table, "under", OW_TEXT);
    ow_table_add_column(table, "genes", OW_TEXT);
}

static void add_collapse(OwTable *table, const OwSetListing *listing, const OwSetFinding *finding)
{
    if (listing->collapses)
        ow_table_add_number(table, finding->repeats + (finding->lone_gene != OW_NONE));
    else if (finding->under != OW_NONE)
        ow_table_add_text(table, name_of(listing->data, finding->lone_gene,
                                         g_array_index(listing->findings, OwSetFinding, finding->under).set));
    else
        ow_table_add_text(table, finding->lone_gene == OW_NONE
                                     ? NULL
                                     : ow_node_name(listing->data, OW_GENE, finding->lone_gene));
}

void ow_add_set_cells(OwTable *table, const OwSetListing *listing, const OwSetFinding *finding,
                      const OwSparse *carriers)
{
    add_collapse(table, listing, finding);
    uint32_t lone_gene = ow_shown_gene(listing, finding);
    g_autoptr(GArray) genes = ow_genes_with_evidence(listing->data, finding->set, listing->evidence);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < genes->len; i++) {
        uint32_t gene = g_array_index(genes, uint32_t, i);
        if (lone_gene != OW_NONE && gene != lone_gene)
            continue;
        g_string_append_printf(text, "%s%s", text->len ? ", " : "",
                               ow_node_name(listing->data, OW_GENE, gene));
        ow_table_mention_node(table, OW_GENE, ow_node_name(listing->data, OW_GENE, gene));
        if (carriers)
            g_string_append_printf(text, " (%u)", ow_sparse_degree(carriers, gene));
    }
    ow_table_add_text(table, text->str);
}
