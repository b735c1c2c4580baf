#include "analysis/cohort/shared_genes.h"

#include "base/order.h"

OwSharedGenes ow_shared_genes(const OwGrouping *sites, const OwSparse *links, double least)
{
    g_autoptr(GArray) site_of = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) gene_of = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t site = 0; site < sites->count; site++) {
        g_autoptr(OwGroup) group = ow_grouping_group(sites, site, NULL);
        g_autoptr(OwSparse) by_patient = ow_group_pool_links(group, links);
        g_autofree uint32_t *altered = ow_sparse_column_counts(by_patient);
        g_autofree uint32_t *assayed = least > 0 ? ow_group_assayed_counts(group, OW_ANY_KIND) : NULL;
        for (uint32_t gene = 0; gene < links->columns; gene++) {
            if (altered[gene] == 0 || (assayed && (double)altered[gene] / MAX(assayed[gene], 1) < least))
                continue;
            g_array_append_val(site_of, site);
            g_array_append_val(gene_of, gene);
        }
    }
    OwPairs pairs = {
        .count = site_of->len, .row = (uint32_t *)site_of->data, .column = (uint32_t *)gene_of->data};
    OwSparse *genes = ow_sparse_from_pairs(sites->count, links->columns, &pairs);
    return (OwSharedGenes){genes, ow_sparse_transpose(genes)};
}

void ow_shared_genes_clear(OwSharedGenes *shared)
{
    g_clear_pointer(&shared->genes, ow_sparse_unref);
    g_clear_pointer(&shared->sites, ow_sparse_unref);
}

uint32_t *ow_shared_counts(const OwSharedGenes *shared, uint32_t site)
{
    const OwSparse *genes = shared->genes;
    const OwSparse *sites = shared->sites;
    uint32_t *counts = g_new0(uint32_t, genes->rows);
    for (uint32_t i = genes->start[site]; i < genes->start[site + 1]; i++)
        for (uint32_t j = sites->start[genes->column[i]]; j < sites->start[genes->column[i] + 1]; j++)
            counts[sites->column[j]]++;
    return counts;
}

double ow_shared_jaccard(const OwSharedGenes *shared, uint32_t first, uint32_t second, uint32_t in_both)
{
    uint32_t in_either =
        ow_sparse_degree(shared->genes, first) + ow_sparse_degree(shared->genes, second) - in_both;
    return (double)in_both / MAX(in_either, 1);
}

GArray *ow_widespread_genes(const OwSharedGenes *shared)
{
    const OwSparse *sites = shared->sites;
    GArray *genes = g_array_new(false, false, sizeof(uint32_t));
    g_autofree float *site_counts = g_new(float, sites->rows + 1);
    for (uint32_t gene = 0; gene < sites->rows; gene++) {
        site_counts[gene] = (float)ow_sparse_degree(sites, gene);
        if (site_counts[gene] > 1)
            g_array_append_val(genes, gene);
    }
    ow_order_best(site_counts, (uint32_t *)genes->data, genes->len, genes->len);
    return genes;
}
