/* The genes that sites have in common. */
#include "analysis/cohort/shared_genes.h"
#include "shell/command.h"

/* Their pairs fill a table of half a million rows. */
enum { MOST_PAIRED_SITES = 1000 };

static OwTable *by_pair(const OwGrouping *sites, const OwSharedGenes *shared)
{
    OwTable *table = OW_TABLE({"site1", OW_TEXT}, {"site2", OW_TEXT}, {"genes1", OW_INTEGER},
                              {"genes2", OW_INTEGER}, {"shared", OW_INTEGER}, {"jaccard", OW_FIGURE});
    for (uint32_t a = 0; a < sites->count; a++) {
        g_autofree uint32_t *in_both = ow_shared_counts(shared, a);
        for (uint32_t b = a + 1; b < sites->count; b++) {
            ow_table_add_text(table, sites->names[a]);
            ow_table_add_text(table, sites->names[b]);
            ow_table_add_number(table, ow_sparse_degree(shared->genes, a));
            ow_table_add_number(table, ow_sparse_degree(shared->genes, b));
            ow_table_add_number(table, in_both[b]);
            ow_table_add_number(table, ow_shared_jaccard(shared, a, b, in_both[b]));
        }
    }
    return table;
}

static OwTable *by_gene(const OwDataset *data, const OwGrouping *sites, const OwSharedGenes *shared)
{
    const OwSparse *sites_of_gene = shared->sites;
    g_autoptr(GArray) genes = ow_widespread_genes(shared);
    OwTable *table = OW_TABLE({"gene", OW_TEXT}, {"sites", OW_INTEGER}, {"names", OW_TEXT});
    for (unsigned i = 0; i < genes->len; i++) {
        uint32_t gene = g_array_index(genes, uint32_t, i);
        g_autoptr(GString) names = g_string_new(NULL);
        for (uint32_t entry = sites_of_gene->start[gene]; entry < sites_of_gene->start[gene + 1]; entry++)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   sites->names[sites_of_gene->column[entry]]);
        ow_table_add_node(table, OW_GENE, ow_node_name(data, OW_GENE, gene));
        ow_table_add_number(table, ow_sparse_degree(sites_of_gene, gene));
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
    g_auto(OwSharedGenes) shared = ow_shared_genes(sites, scene->links[OW_TUMORS], least);
    call->table = by == PAIR ? by_pair(sites, &shared) : by_gene(scene->data, sites, &shared);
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
