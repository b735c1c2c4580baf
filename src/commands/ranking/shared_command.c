/* The genes that sites have in common. */
#include "base/entries.h"
#include "base/statistics.h"
#include "data/cohort/grouping.h"
#include "shell/command.h"

/* Their pairs fill a table of half a million rows. */
enum { MOST_PAIRED_SITES = 1000 };

/* Sites by genes. A site has a gene if at least the share `least` of those assayed for it have it altered. */
static OwSparse *genes_of_sites(const OwGrouping *sites, const OwSparse *links, double least)
{
    g_auto(OwEntries) entries = ow_entries_new();
    for (uint32_t site = 0; site < sites->count; site++) {
        g_autoptr(OwGroup) group = ow_grouping_group(sites, site, NULL);
        g_autoptr(OwSparse) by_patient = ow_group_pool_links(group, links);
        g_autofree uint32_t *altered = ow_sparse_column_counts(by_patient);
        g_autofree uint32_t *assayed = least > 0 ? ow_group_assayed_counts(group, OW_ANY_KIND) : NULL;
        for (uint32_t gene = 0; gene < links->columns; gene++)
            if (altered[gene] > 0 && (!assayed || (double)altered[gene] / MAX(assayed[gene], 1) >= least))
                ow_entries_add(&entries, site, gene, 1);
    }
    return ow_entries_matrix(&entries, sites->count, links->columns);
}

static OwTable *by_pair(const OwGrouping *sites, const OwSparse *genes, const OwSparse *sites_of_gene)
{
    OwTable *table = OW_TABLE({"site1", OW_TEXT}, {"site2", OW_TEXT}, {"genes1", OW_INTEGER},
                              {"genes2", OW_INTEGER}, {"shared", OW_INTEGER}, {"jaccard", OW_FIGURE});
    for (uint32_t a = 0; a < sites->count; a++) {
        g_autofree uint32_t *in_both = g_new0(uint32_t, sites->count);
        for (const uint32_t *gene = genes->column + genes->start[a];
             gene < genes->column + genes->start[a + 1]; gene++)
            for (uint32_t entry = sites_of_gene->start[*gene]; entry < sites_of_gene->start[*gene + 1];
                 entry++)
                in_both[sites_of_gene->column[entry]]++;
        for (uint32_t b = a + 1; b < sites->count; b++) {
            uint32_t in_any = ow_sparse_degree(genes, a) + ow_sparse_degree(genes, b) - in_both[b];
            ow_table_add_text(table, sites->names[a]);
            ow_table_add_text(table, sites->names[b]);
            ow_table_add_number(table, ow_sparse_degree(genes, a));
            ow_table_add_number(table, ow_sparse_degree(genes, b));
            ow_table_add_number(table, in_both[b]);
            ow_table_add_number(table, (double)in_both[b] / MAX(in_any, 1));
        }
    }
    return table;
}

static OwTable *by_gene(const OwDataset *data, const OwGrouping *sites, const OwSparse *sites_of_gene)
{
    g_autofree double *counts = g_new(double, sites_of_gene->rows + 1);
    for (uint32_t gene = 0; gene < sites_of_gene->rows; gene++)
        counts[gene] = ow_sparse_degree(sites_of_gene, gene);
    g_autofree uint32_t *order = ow_order_falling(counts, sites_of_gene->rows);
    OwTable *table = OW_TABLE({"gene", OW_TEXT}, {"sites", OW_INTEGER}, {"names", OW_TEXT});
    for (const uint32_t *gene = order; gene < order + sites_of_gene->rows && counts[*gene] > 1; gene++) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (uint32_t entry = sites_of_gene->start[*gene]; entry < sites_of_gene->start[*gene + 1]; entry++)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   sites->names[sites_of_gene->column[entry]]);
        ow_table_add_node(table, OW_GENE, ow_node_name(data, OW_GENE, *gene));
        ow_table_add_number(table, counts[*gene]);
        ow_table_add_text(table, names->str);
    }
    return table;
}

static bool run_shared(OwCall *call, GError **error)
{
    enum { PAIR, GENE };
    const OwScene *scene = call->state->scene;
    unsigned by = PAIR;
    double least = 0;
    if (!ow_call_choice(call, "by", &by, error) || !ow_call_number(call, "least", 0, 1, &least, error) ||
        !ow_task_ready(scene, OW_TUMORS, error))
        return false;
    g_autoptr(OwGrouping) sites = ow_grouping_new(scene->data, "site", error);
    if (!sites)
        return false;
    if (sites->count < 2)
        return ow_fail(error, "the cohort has a single site, so there is none to share genes with");
    if (by == PAIR && sites->count > MOST_PAIRED_SITES)
        return ow_fail(error, "%u sites are past the limit of %d for pairs; use by=gene", sites->count,
                       MOST_PAIRED_SITES);
    g_autoptr(OwSparse) genes = genes_of_sites(sites, scene->links[OW_TUMORS], least);
    g_autoptr(OwSparse) sites_of_gene = ow_sparse_transpose(genes);
    call->table =
        by == PAIR ? by_pair(sites, genes, sites_of_gene) : by_gene(scene->data, sites, sites_of_gene);
    return true;
}

static const OwOption shared_options[] = {
    {"by", "pair|gene", "a row for each pair of sites (default), or for each gene", OW_A_CHOICE},
    {"least", "SHARE", "of a site's assayed patients who must have a gene altered (default: any one)",
     OW_PLAIN},
    {0},
};

const OwCommand ow_shared_commands[] = {
    {.name = "shared",
     .usage = "",
     .summary = "count the altered genes that sites share",
     .details =
         "For each pair of sites it gives their numbers of genes, the number in both, and that over the "
         "number in either. by=gene lists the genes of two or more sites, the most widespread first.",
     .example = "shared; shared by=gene least=0.2",
     .options = shared_options,
     .run = run_shared},
    {0},
};
