#include "analysis/excerpt/set_name.h"

#include <string.h>

#include "analysis/cohort/gene_sets.h"

/* Complex Portal lists a complex once for each choice of subunits, as in "cohesin complex, STAG2 variant". */
static char *without_variant(const char *name)
{
    const char *comma = g_str_has_suffix(name, " variant") ? strrchr(name, ',') : NULL;
    return comma ? g_strndup(name, (size_t)(comma - name)) : g_strdup(name);
}

/* A set fits if it is much the same as the genes, as a complex can be, or if it holds clearly most of them.
 * With only half, a signalling module takes the name of any process that uses RAS. One gene is discounted,
 * since any two neighbours share some pathway. */
static const double LEAST_LIKENESS = 0.2, LEAST_SHARE = 0.6;

static bool fits(double held, double count, double likeness)
{
    return (likeness >= LEAST_LIKENESS && 2 * held >= count && held >= 2) || held - 1 >= LEAST_SHARE * count;
}

OwSetName ow_name_by_set(const OwDataset *data, const uint32_t *genes, size_t count)
{
    g_autofree bool *known_lists = ow_known_gene_lists(data);
    const char *name = NULL;
    uint32_t overlap = 0;
    double best_likeness = 0;
    for (unsigned layer = OW_GENE_SET; layer <= OW_COMPLEX; layer++) {
        const OwSparse *sets = ow_dataset_links(data, layer, OW_GENE);
        for (uint32_t set = 0; sets && count >= 2 && set < sets->rows; set++) {
            uint32_t size = ow_sparse_degree(sets, set);
            if (ow_sparse_find(sets, set, genes[0]) == OW_NONE)
                continue;
            uint32_t held = 0;
            for (size_t i = 0; i < count; i++)
                held += ow_sparse_find(sets, set, genes[i]) != OW_NONE;
            double likeness = (double)held * held / size / (double)count; /* the cosine, squared */
            const char *label = ow_node_label(data, layer, set);
            bool better = likeness > best_likeness ||
                          (name && likeness == best_likeness && strlen(label) < strlen(name));
            if (!better || !fits(held, (double)count, likeness) ||
                (layer == OW_GENE_SET && (known_lists[set] || !ow_set_is_specific(data, set))))
                continue;
            name = label;
            overlap = held;
            best_likeness = likeness;
        }
    }
    return (OwSetName){name ? without_variant(name) : NULL, overlap};
}
