/* The genes that sites have in common. */
#include "base/order.h"
#include "commands/ranking/predict.h"
#include "data/cohort/grouping.h"

/* Their pairs fill a table of half a million rows. */
enum { MOST_PAIRED_SITES = 1000 };

/* Sites by genes: those that at least this share of the site's samples have. */
static OwSparse *genes_of_sites(const OwScene *scene, const OwGrouping *sites, double least)
{
    const OwSparse *samples = ow_scene_links(scene, OW_GENE, OW_SAMPLE);
    g_autofree uint32_t *site_of = g_new(uint32_t, ow_sparse_entries(samples));
    g_autofree uint32_t *gene_of = g_new(uint32_t, ow_sparse_entries(samples));
    g_autofree uint32_t *altered = g_new0(uint32_t, sites->count);
    size_t count = 0;
    for (uint32_t gene = 0; gene < samples->rows; gene++) {
        size_t first = count;
        for (uint32_t entry = samples->start[gene]; entry < samples->start[gene + 1]; entry++) {
            uint32_t site = sites->of_sample[samples->column[entry]];
            if (site != OW_NONE && altered[site]++ == 0)
                site_of[count++] = site;
        }
        for (size_t i = first; i < count; i++) {
            gene_of[i] = (double)altered[site_of[i]] / sites->sizes[site_of[i]] >= least ? gene : OW_NONE;
            altered[site_of[i]] = 0;
        }
    }
    return ow_sparse_from_pairs(sites->count, samples->rows,
                                &(OwPairs){.count = count, .row = site_of, .column = gene_of});
}

static OwTable *by_pair(const OwGrouping *sites, const OwSparse *genes, const OwSparse *sites_of_gene)
{
    OwTable *table = OW_TABLE({"site1", OW_TEXT}, {"site2", OW_TEXT}, {"genes1", OW_INTEGER},
                              {"genes2", OW_INTEGER}, {"shared", OW_INTEGER}, {"jaccard", OW_FIGURE});
    for (uint32_t a = 0; a < sites->count; a++) {
        g_autofree uint32_t *shared = g_new0(uint32_t, sites->count);
        for (const uint32_t *gene = genes->column + genes->start[a];
             gene < genes->column + genes->start[a + 1]; gene++)
            for (uint32_t entry = sites_of_gene->start[*gene]; entry < sites_of_gene->start[*gene + 1];
                 entry++)
                shared[sites_of_gene->column[entry]]++;
        for (uint32_t b = a + 1; b < sites->count; b++) {
            uint32_t either = ow_sparse_degree(genes, a) + ow_sparse_degree(genes, b) - shared[b];
            ow_table_add_text(table, sites->names[a]);
            ow_table_add_text(table, sites->names[b]);
            ow_table_add_number(table, ow_sparse_degree(genes, a));
            ow_table_add_number(table, ow_sparse_degree(genes, b));
            ow_table_add_number(table, shared[b]);
            ow_table_add_number(table, (double)shared[b] / MAX(either, 1));
        }
    }
    return table;
}

static OwTable *by_gene(const OwDataset *data, const OwGrouping *sites, const OwSparse *sites_of_gene)
{
    g_autofree uint32_t *order = ow_sequence(sites_of_gene->rows);
    g_autofree uint32_t *lacking = g_new(uint32_t, sites_of_gene->rows);
    for (uint32_t gene = 0; gene < sites_of_gene->rows; gene++)
        lacking[gene] = sites->count - ow_sparse_degree(sites_of_gene, gene);
    ow_sort_keys(lacking, order, sites_of_gene->rows);
    OwTable *table = OW_TABLE({"gene", OW_TEXT}, {"sites", OW_INTEGER}, {"names", OW_TEXT});
    for (uint32_t i = 0; i < sites_of_gene->rows && ow_sparse_degree(sites_of_gene, order[i]) > 1; i++) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (uint32_t entry = sites_of_gene->start[order[i]]; entry < sites_of_gene->start[order[i] + 1];
             entry++)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   sites->names[sites_of_gene->column[entry]]);
        ow_table_add_text(table, ow_node_name(data, OW_GENE, order[i]));
        ow_table_add_number(table, ow_sparse_degree(sites_of_gene, order[i]));
        ow_table_add_text(table, names->str);
    }
    return table;
}

bool ow_run_shared(OwCall *call, GError **error)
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
    g_autoptr(OwSparse) genes = genes_of_sites(scene, sites, least);
    g_autoptr(OwSparse) sites_of_gene = ow_sparse_transpose(genes);
    call->table =
        by == PAIR ? by_pair(sites, genes, sites_of_gene) : by_gene(scene->data, sites, sites_of_gene);
    return true;
}
