#include "analysis/cohort/gene_sets.h"

#include "base/order.h"
#include "base/statistics.h"

/* A larger set, such as "Gene expression", says nothing of a few genes. */
enum { LARGEST_SPECIFIC_SET = 300 };

const OwSparse *ow_gene_sets(const OwDataset *data, GError **error)
{
    const OwSparse *sets = ow_dataset_links(data, OW_GENE_SET, OW_GENE);
    return sets ? sets : ow_fail_null(error, "no gene sets are loaded; load a .gmt file, or fetch reactome");
}

bool *ow_known_gene_lists(const OwDataset *data)
{
    bool *lists = g_new0(bool, ow_layer(data, OW_GENE_SET)->count);
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *edges = data->edge_sets->pdata[i];
        if (edges->from != OW_GENE_SET || !ow_source_find_attribute(edges->source, "gene", "known"))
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

/* Reactome repeats many pathways under the name of a mutant, a virus or a drug, as in "Potential therapeutics
 * for SARS". It files them all under "Disease". */
bool ow_set_is_specific(const OwDataset *data, uint32_t set)
{
    const OwSparse *sets = ow_gene_sets(data, NULL);
    if (ow_sparse_degree(sets, set) > LARGEST_SPECIFIC_SET)
        return false;
    uint32_t disease = ow_dataset_find(data, OW_GENE_SET, "Disease", NULL);
    for (uint32_t entry = sets->start[set]; disease != OW_NONE && entry < sets->start[set + 1]; entry++)
        if (ow_sparse_find(sets, disease, sets->column[entry]) == OW_NONE)
            return true;
    return disease == OW_NONE;
}

/* If the sets already shown hold this share of a set's evidence, the place of the first to hold its best
 * gene. */
static uint32_t find_teller(const OwSparse *sets, uint32_t set, const float *evidence,
                            const uint32_t *teller_of, double share)
{
    const uint32_t *first = sets->column + sets->start[set];
    double total = 0;
    double told = 0;
    uint32_t strongest = OW_NONE;
    for (const uint32_t *gene = first; gene < first + ow_sparse_degree(sets, set); gene++) {
        total += evidence[*gene];
        if (teller_of[*gene] == OW_NONE)
            continue;
        told += evidence[*gene];
        if (strongest == OW_NONE || evidence[*gene] > evidence[strongest])
            strongest = *gene;
    }
    return told > 0 && told >= share * total ? teller_of[strongest] : OW_NONE;
}

static uint32_t *all_none(size_t count)
{
    return memset(g_new(uint32_t, count + 1), 0xff, count * sizeof(uint32_t));
}

void ow_collapse_findings(const OwDataset *data, GArray *findings, const float *evidence)
{
    const OwSparse *sets = ow_gene_sets(data, NULL);
    g_autofree bool *lists = ow_known_gene_lists(data);
    g_autofree uint32_t *teller_of = all_none(sets->columns);
    g_autofree uint32_t *row_of = all_none(sets->columns);
    OwSetFinding *all = (OwSetFinding *)findings->data;
    g_autofree double *claims = g_new(double, findings->len + 1);
    for (uint32_t i = 0; i < findings->len; i++)
        claims[i] = 2 * all[i].is_significant + ow_set_is_specific(data, all[i].set);
    g_autofree uint32_t *order = ow_order_falling(claims, findings->len);
    for (const uint32_t *place = order; place < order + findings->len; place++) {
        OwSetFinding *finding = &all[*place];
        uint32_t gene = finding->lone_gene;
        double share = ow_sparse_degree(sets, finding->set) > LARGEST_SPECIFIC_SET ? 0 : 0.5;
        finding->under =
            gene == OW_NONE ? find_teller(sets, finding->set, evidence, teller_of, share) : row_of[gene];
        if (finding->under != OW_NONE)
            all[finding->under].repeats++;
        else if (gene != OW_NONE)
            row_of[gene] = *place;
        else if (!lists[finding->set]) /* a list would swallow every cancer pathway */
            for (uint32_t entry = sets->start[finding->set]; entry < sets->start[finding->set + 1]; entry++)
                teller_of[sets->column[entry]] = MIN(teller_of[sets->column[entry]], *place);
    }
}
