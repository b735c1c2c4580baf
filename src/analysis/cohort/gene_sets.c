#include "analysis/cohort/gene_sets.h"

#include "base/order.h"

const OwSparse *ow_gene_sets(const OwDataset *data, GError **error)
{
    const OwSparse *sets = ow_dataset_links(data, OW_GENE_SET, OW_GENE);
    return sets ? sets : ow_fail_null(error, "no gene sets are loaded; load a .gmt file, or fetch reactome");
}

static bool lists_known_genes(const OwSource *source)
{
    for (unsigned i = 0; i < source->attributes->len; i++)
        if (g_str_equal(((const OwAttribute *)source->attributes->pdata[i])->key, "known"))
            return true;
    return false;
}

bool *ow_known_gene_lists(const OwDataset *data)
{
    bool *lists = g_new0(bool, ow_layer(data, OW_GENE_SET)->count);
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *edges = data->edge_sets->pdata[i];
        if (edges->from != OW_GENE_SET || !lists_known_genes(edges->source))
            continue;
        for (uint32_t set = 0; set < edges->matrix->rows; set++)
            lists[set] |= ow_sparse_degree(edges->matrix, set) > 0;
    }
    return lists;
}

GArray *ow_folding_genes(const OwFolding *folding, uint32_t set)
{
    const OwSparse *sets = ow_gene_sets(folding->data, NULL);
    GArray *genes = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t entry = sets->start[set]; entry < sets->start[set + 1]; entry++)
        if (folding->evidence[sets->column[entry]] > 0)
            g_array_append_val(genes, sets->column[entry]);
    if (genes->len > 0)
        ow_order_best(folding->evidence, (uint32_t *)genes->data, genes->len, genes->len);
    return genes;
}

/* `place` is the order of the sets that others may fold under, and OW_NONE for the rest.
 * `shared` has room for a number per place. */
static uint32_t first_place_holding(const OwFolding *folding, uint32_t set, const uint32_t *place,
                                    uint32_t places, double *shared)
{
    const OwSparse *sets = ow_gene_sets(folding->data, NULL);
    const OwSparse *sets_of = ow_dataset_links(folding->data, OW_GENE, OW_GENE_SET);
    memset(shared, 0, places * sizeof *shared);
    double total = 0;
    for (uint32_t member = sets->start[set]; member < sets->start[set + 1]; member++) {
        uint32_t gene = sets->column[member];
        float evidence = folding->evidence[gene];
        total += evidence;
        for (uint32_t entry = sets_of->start[gene]; evidence > 0 && entry < sets_of->start[gene + 1]; entry++)
            if (place[sets_of->column[entry]] != OW_NONE)
                shared[place[sets_of->column[entry]]] += evidence;
    }
    for (uint32_t i = 0; total > 0 && i < places; i++)
        if (shared[i] >= total / 2)
            return i;
    return OW_NONE;
}

OwFolding ow_fold_sets(const OwDataset *data, const uint32_t *sets, size_t count, const float *evidence,
                       bool folds, size_t top)
{
    uint32_t all = ow_layer(data, OW_GENE_SET)->count;
    OwFolding folding = {data,
                         evidence,
                         folds,
                         g_array_new(false, false, sizeof(uint32_t)),
                         g_new(uint32_t, all),
                         g_new0(uint32_t, all)};
    g_autofree bool *lists = ow_known_gene_lists(data);
    g_autofree uint32_t *place = memset(g_new(uint32_t, all), 0xff, all * sizeof *place);
    g_autofree uint32_t *heads = g_new0(uint32_t, count + 1);
    g_autofree double *shared = g_new(double, count + 1);
    for (uint32_t i = 0, places = 0; i < count; i++) {
        uint32_t set = sets[i];
        uint32_t found = first_place_holding(&folding, set, place, places, shared);
        folding.under[set] = found == OW_NONE ? OW_NONE : heads[found];
        if (found != OW_NONE) {
            folding.folded[heads[found]]++;
        } else if (!lists[set] && folding.shown->len < top) { /* a list would swallow every cancer pathway */
            place[set] = places;
            heads[places++] = set;
        }
        if (folding.shown->len < top && (found == OW_NONE || !folds))
            g_array_append_val(folding.shown, set);
    }
    return folding;
}

void ow_folding_clear(OwFolding *folding)
{
    g_array_unref(folding->shown);
    g_free(folding->under);
    g_free(folding->folded);
}

void ow_folding_add_column(const OwFolding *folding, OwTable *table)
{
    ow_table_add_column(table, folding->folds ? "folded" : "under", folding->folds ? OW_INTEGER : OW_TEXT);
}

void ow_folding_add_cell(const OwFolding *folding, OwTable *table, uint32_t set)
{
    uint32_t under = folding->under[set];
    if (folding->folds)
        ow_table_add_number(table, folding->folded[set]);
    else
        ow_table_add_text(table, under == OW_NONE ? NULL : ow_node_label(folding->data, OW_GENE_SET, under));
}

void ow_folding_add_genes(const OwFolding *folding, OwTable *table, uint32_t set, const uint32_t *counts,
                          size_t most)
{
    g_autoptr(GArray) genes = ow_folding_genes(folding, set);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(genes->len, most); i++) {
        uint32_t gene = g_array_index(genes, uint32_t, i);
        g_string_append_printf(text, "%s%s", i ? ", " : "", ow_node_name(folding->data, OW_GENE, gene));
        if (counts)
            g_string_append_printf(text, " (%u)", counts[gene]);
    }
    if (genes->len > most)
        g_string_append_printf(text, " and %zu more", genes->len - most);
    ow_table_add_text(table, text->str);
}
