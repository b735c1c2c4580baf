#include "analysis/subnetworks/subnetworks.h"

#include <math.h>

#include "analysis/explain/enrich.h"
#include "analysis/subnetworks/components.h"
#include "base/order.h"
#include "base/statistics.h"

static void clear_subnetworks(void *data)
{
    OwSubnetworks *subnetworks = data;
    for (uint32_t i = 0; i < subnetworks->count; i++)
        g_free(subnetworks->items[i].genes);
    g_free(subnetworks->items);
    ow_gene_scores_unref(subnetworks->scores);
}

void ow_subnetworks_unref(OwSubnetworks *subnetworks)
{
    g_atomic_rc_box_release_full(subnetworks, clear_subnetworks);
}

static double family_wise_p(double score, const double *best, size_t shuffles)
{
    size_t reached = 0;
    for (size_t i = 0; i < shuffles; i++)
        reached += best[i] >= score * (1 - 1e-6);
    return shuffles ? ow_permutation_p(reached, shuffles) : NAN;
}

static OwSubnetworks *find_subnetworks(const OwScene *scene, const OwGeneScores *scores, size_t shuffles,
                                       uint64_t seed, OwJob *job, GError **error)
{
    g_autoptr(OwBeliefNetwork) network = ow_belief_network_of(scene);
    const OwPackedNetwork *packed = network->packed;
    g_autoptr(OwSubnetworks) found = g_atomic_rc_box_new0(OwSubnetworks);
    found->scores = ow_gene_scores_ref(scores);
    found->shuffles = shuffles;
    for (uint32_t slot = 0; slot < packed->matrix->rows; slot++)
        found->measured_count += !isnan(scores->z[packed->node_of[slot]]);
    if (found->measured_count == 0)
        return ow_fail_null(error, "no gene with a score has an edge in the networks in use");
    g_auto(OwComponents) components = ow_components_of(network, scores->z);
    g_autofree double *best = ow_shuffled_best_scores(network, scores->z, shuffles, seed, job, error);
    if (!best)
        return NULL;
    g_autofree uint32_t *order = ow_order_falling(components.scores, components.count);
    found->items = g_new0(OwSubnetwork, components.count + 1);
    for (uint32_t i = 0; i < components.count; i++) {
        OwSubnetwork *item = &found->items[found->count++];
        GArray *genes = g_array_new(false, false, sizeof(uint32_t));
        for (uint32_t gene = 0; gene < packed->nodes; gene++)
            if (packed->slot_of[gene] != OW_NONE && components.component[packed->slot_of[gene]] == order[i])
                g_array_append_val(genes, gene);
        item->size = genes->len;
        item->genes = (uint32_t *)(void *)g_array_free(genes, false);
        ow_order_best(scores->z, item->genes, item->size, item->size);
        item->component = i;
        item->score = components.scores[order[i]];
        item->p = family_wise_p(item->score, best, shuffles);
        item->set = ow_best_gene_set(scene, OW_TUMORS, item->genes, item->size).set;
        found->significant_count += item->p <= OW_SUBNETWORK_P;
    }
    return g_steal_pointer(&found);
}

OwSubnetworks *ow_subnetworks_of(const OwScene *scene, const OwGeneScores *scores, size_t shuffles,
                                 uint64_t seed, OwJob *job, GError **error)
{
    if (ow_sparse_entries(ow_scene_merged(scene)) == 0)
        return ow_fail_null(error, "subnetworks need a gene network; load one, or fetch string");
    return find_subnetworks(scene, scores, shuffles, seed, job, error);
}

char *ow_subnetwork_genes_text(const OwDataset *data, const OwSubnetwork *subnetwork)
{
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < subnetwork->size; i++)
        g_string_append_printf(text, "%s%s", i ? "," : "", ow_node_name(data, OW_GENE, subnetwork->genes[i]));
    return g_string_free(text, false);
}

uint32_t ow_subnetwork_patients(const OwSubnetwork *subnetwork, const OwSparse *carriers)
{
    g_autofree bool *covered = g_new0(bool, carriers->columns + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < subnetwork->size; i++) {
        uint32_t gene = subnetwork->genes[i];
        for (uint32_t entry = carriers->start[gene]; entry < carriers->start[gene + 1]; entry++) {
            count += !covered[carriers->column[entry]];
            covered[carriers->column[entry]] = true;
        }
    }
    return count;
}
