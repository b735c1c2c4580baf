#include "analysis/cohort/gene_sets.h"

#include "base/order.h"

enum { BROAD_SET = 500 };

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

GArray *ow_genes_with_evidence(const OwDataset *data, uint32_t set, const float *evidence)
{
    const OwSparse *sets = ow_gene_sets(data, NULL);
    GArray *genes = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t entry = sets->start[set]; entry < sets->start[set + 1]; entry++)
        if (evidence[sets->column[entry]] > 0)
            g_array_append_val(genes, sets->column[entry]);
    if (genes->len > 0)
        ow_order_best(evidence, (uint32_t *)genes->data, genes->len, genes->len);
    return genes;
}

typedef struct {
    const OwSparse *sets, *sets_of;
    const float *evidence;
    uint32_t *head_of_set; /* its place among the findings if others may go under it, else OW_NONE */
    double *shared;        /* scratch, per finding */
} Collapse;

/* A set such as "signal transduction" would swallow all the specific ones. */
static bool can_go_under(const Collapse *collapse, uint32_t set, uint32_t head)
{
    return collapse->head_of_set[head] != OW_NONE && (ow_sparse_degree(collapse->sets, head) <= BROAD_SET ||
                                                      ow_sparse_degree(collapse->sets, set) > BROAD_SET);
}

static uint32_t first_holding_half(const Collapse *collapse, uint32_t set, uint32_t place)
{
    const OwSparse *sets_of = collapse->sets_of;
    memset(collapse->shared, 0, place * sizeof *collapse->shared);
    double total = 0;
    for (uint32_t member = collapse->sets->start[set]; member < collapse->sets->start[set + 1]; member++) {
        uint32_t gene = collapse->sets->column[member];
        float evidence = collapse->evidence[gene];
        total += evidence;
        for (uint32_t entry = sets_of->start[gene]; evidence > 0 && entry < sets_of->start[gene + 1]; entry++)
            if (can_go_under(collapse, set, sets_of->column[entry]))
                collapse->shared[collapse->head_of_set[sets_of->column[entry]]] += evidence;
    }
    for (uint32_t i = 0; total > 0 && i < place; i++)
        if (collapse->shared[i] >= total / 2)
            return i;
    return OW_NONE;
}

static uint32_t *all_none(size_t count)
{
    return memset(g_new(uint32_t, count + 1), 0xff, count * sizeof(uint32_t));
}

void ow_collapse_findings(const OwDataset *data, GArray *findings, const float *evidence)
{
    const OwSparse *sets = ow_gene_sets(data, NULL);
    g_autofree bool *lists = ow_known_gene_lists(data);
    g_autofree uint32_t *head_of_set = all_none(sets->rows);
    g_autofree uint32_t *head_of_gene = all_none(sets->columns);
    g_autofree double *shared = g_new(double, findings->len + 1);
    Collapse collapse = {sets, ow_dataset_links(data, OW_GENE, OW_GENE_SET), evidence, head_of_set, shared};
    OwSetFinding *all = (OwSetFinding *)findings->data;
    for (uint32_t i = 0; i < findings->len; i++) {
        uint32_t gene = all[i].lone_gene;
        all[i].under = gene == OW_NONE ? first_holding_half(&collapse, all[i].set, i) : head_of_gene[gene];
        if (all[i].under != OW_NONE)
            all[all[i].under].repeats++;
        else if (gene != OW_NONE)
            head_of_gene[gene] = i;
        else if (!lists[all[i].set]) /* a list would swallow every cancer pathway */
            head_of_set[all[i].set] = i;
    }
}
