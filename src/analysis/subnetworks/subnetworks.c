#include "analysis/subnetworks/subnetworks.h"

#include <math.h>

#include "analysis/cohort/exclusivity.h"
#include "analysis/excerpt/set_name.h"
#include "analysis/subnetworks/components.h"
#include "analysis/subnetworks/split.h"
#include "base/order.h"
#include "base/statistics.h"

static const double NAME_P = 0.05, EXCLUSIVE_P = 0.05;
/* A shuffle matches a score at this share of it. Degrees still differ within a bin, which gives real scores a
 * small lead when hubs score high. */
static const double MATCHING_SHARE = 0.93;
/* Families of genes share their mutation rates, which shuffles cannot imitate. So in tumors, a part that has
 * no driver is tested apart from its component, and with only this share of its score. */
static const double DRIVERLESS_SHARE = 0.55;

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
        reached += best[i] >= score * MATCHING_SHARE;
    return shuffles ? ow_permutation_p(reached, shuffles) : NAN;
}

/* The set must hold a third of the genes, and stand out among all the sets that were tried. */
static uint32_t naming_set(const OwScene *scene, const OwSubnetwork *item)
{
    uint32_t least = MAX(2, (item->size + 2) / 3);
    OwSetName best = ow_name_by_set(scene, OW_TUMORS, item->genes, item->size, least);
    if (best.set == OW_NONE)
        return OW_NONE;
    double tried = ow_layer(scene->data, OW_GENE_SET)->count;
    return best.log_p + log(tried) <= log(NAME_P) ? best.set : OW_NONE;
}

/* A subnetwork, with what orders and tests it. */
typedef struct {
    OwSubnetwork item;
    double tested;   /* the score that its p is for: the sum over the parts that share the p */
    double evidence; /* the sum of its genes' log likelihood ratios */
} Part;

static Part part_of(const OwComponent *component, const uint32_t *parts, uint32_t index, const float *z)
{
    Part part = {.item = {.genes = g_new(uint32_t, component->graph.nodes)}};
    for (uint32_t node = 0; node < component->graph.nodes; node++)
        if (parts[node] == index) {
            part.item.genes[part.item.size++] = component->genes[node];
            part.item.score += component->scores[node];
            part.evidence += log((double)ow_likelihood_ratio(z[component->genes[node]]));
        }
    part.item.genes = g_renew(uint32_t, part.item.genes, part.item.size);
    ow_order_best(z, part.item.genes, part.item.size, part.item.size);
    return part;
}

static bool lacks_a_driver(const OwSubnetwork *item, const OwGeneScores *scores)
{
    for (uint32_t i = 0; scores->is_driver && i < item->size; i++)
        if (scores->is_driver[item->genes[i]])
            return false;
    return scores->is_driver != NULL;
}

/* Parts that share a p get the same `component`, which is the index of the first of them. */
static void add_parts(GArray *all, const OwComponent *component, const OwGeneScores *scores)
{
    uint32_t count = 0;
    g_autofree uint32_t *parts = ow_split_component(&component->graph, &count);
    uint32_t shared = OW_NONE;
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        Part part = part_of(component, parts, i, scores->z);
        if (lacks_a_driver(&part.item, scores)) {
            part.item.score *= DRIVERLESS_SHARE;
            part.item.component = all->len;
            part.tested = part.item.score;
        } else {
            shared = part.item.component = MIN(shared, all->len);
            sum += part.item.score;
        }
        g_array_append_val(all, part);
    }
    for (uint32_t i = shared; i < all->len; i++)
        if (g_array_index(all, Part, i).item.component == shared)
            g_array_index(all, Part, i).tested = sum;
}

static int best_first(const void *first, const void *second)
{
    const Part *a = first;
    const Part *b = second;
    if (a->tested != b->tested)
        return a->tested > b->tested ? -1 : 1;
    if (a->item.component != b->item.component)
        return a->item.component < b->item.component ? -1 : 1;
    return (a->evidence < b->evidence) - (a->evidence > b->evidence);
}

static GArray *sorted_parts(const OwBeliefNetwork *network, const OwGeneScores *scores)
{
    g_autoptr(GArray) components = ow_components_of(network, scores->z);
    GArray *parts = g_array_new(false, false, sizeof(Part));
    for (unsigned i = 0; i < components->len; i++)
        add_parts(parts, &g_array_index(components, OwComponent, i), scores);
    g_array_sort(parts, best_first);
    return parts;
}

static void count_genes(OwSubnetworks *found, const OwPackedNetwork *packed)
{
    found->network_count = packed->matrix->rows;
    for (uint32_t slot = 0; slot < packed->matrix->rows; slot++)
        found->measured_count += !isnan(found->scores->z[packed->node_of[slot]]);
}

static OwSubnetworks *find_subnetworks(const OwScene *scene, const OwGeneScores *scores, size_t shuffles,
                                       uint64_t seed, OwJob *job, GError **error)
{
    g_autoptr(OwBeliefNetwork) network = ow_belief_network_of(scene);
    g_autoptr(OwSubnetworks) found = g_atomic_rc_box_new0(OwSubnetworks);
    found->scores = ow_gene_scores_ref(scores);
    found->shuffles = shuffles;
    found->least_weight = network->least_weight;
    count_genes(found, network->packed);
    if (found->measured_count == 0)
        return ow_fail_null(error, "no gene with a score has an edge in the networks in use; load a network "
                                   "that names its genes alike");
    g_autofree double *best = ow_shuffled_best_scores(network, scores->z, shuffles, seed, job, error);
    if (!best)
        return NULL;
    g_autoptr(GArray) parts = sorted_parts(network, scores);
    found->count = parts->len;
    found->items = g_new0(OwSubnetwork, found->count + 1);
    for (uint32_t i = 0, component = 0; i < found->count; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        OwSubnetwork *item = &found->items[i];
        component += i > 0 && part->item.component != part[-1].item.component;
        *item = part->item;
        item->component = component;
        item->p = family_wise_p(part->tested, best, shuffles);
        item->p_alone = fmax(item->p, family_wise_p(item->score, best, shuffles));
        item->set = naming_set(scene, item);
        found->significant_count += item->p <= OW_SUBNETWORK_P;
    }
    return g_steal_pointer(&found);
}

OwSubnetworks *ow_subnetworks_of(const OwScene *scene, const OwGeneScores *scores, size_t shuffles,
                                 uint64_t seed, OwJob *job, GError **error)
{
    OwCacheKey key = ow_cache_key("subnetworks");
    OW_KEY_ADD_ARRAY(&key, scores->z, scores->count);
    OW_KEY_ADD_ARRAY(&key, scores->sign, scores->count);
    OW_KEY_ADD_ARRAY(&key, scores->is_driver, scores->count);
    OW_KEY_ADD_ARRAY(&key, scores->patients, scores->count);
    OW_KEY_ADD(&key, shuffles);
    OW_KEY_ADD(&key, seed);
    OwSubnetworks *found = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (!found && (found = find_subnetworks(scene, scores, shuffles, seed, job, error)))
        ow_scene_cache_put(scene, OW_FROM_SCENE, key, found, (GDestroyNotify)ow_subnetworks_unref,
                           (size_t)scores->count * 4 * sizeof(float));
    return found;
}

char *ow_subnetwork_genes_text(const OwDataset *data, const OwSubnetwork *subnetwork)
{
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < subnetwork->size; i++)
        g_string_append_printf(text, "%s%s", i ? "," : "", ow_node_name(data, OW_GENE, subnetwork->genes[i]));
    return g_string_free(text, false);
}

/* `carriers` is genes by patients. */
static uint32_t covered_patients(const OwSubnetwork *subnetwork, const OwSparse *carriers)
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

OwSubnetworkTumors *ow_subnetwork_tumors(const OwSubnetworks *subnetworks, const OwGroup *group)
{
    OwSubnetworkTumors *tumors = g_new0(OwSubnetworkTumors, subnetworks->count + 1);
    g_autoptr(OwSparse) links = ow_group_links(group, OW_ANY_KIND);
    g_autoptr(OwSparse) carriers = ow_sparse_transpose(links);
    g_autoptr(OwStrata) strata = ow_strata_new(group);
    for (uint32_t i = 0; i < subnetworks->count; i++) {
        const OwSubnetwork *item = &subnetworks->items[i];
        double p = ow_test_exclusivity(strata, item->genes, item->size).p;
        tumors[i] = (OwSubnetworkTumors){covered_patients(item, carriers), p, p <= EXCLUSIVE_P};
    }
    return tumors;
}

OwExcerpt *ow_subnetworks_as_excerpt(const OwScene *scene, const OwSubnetworks *subnetworks, uint32_t first,
                                     uint32_t count)
{
    const OwGeneScores *scores = subnetworks->scores;
    g_autofree uint32_t *genes = g_new0(uint32_t, scores->count + 1);
    g_autofree uint32_t *groups = g_new0(uint32_t, scores->count + 1);
    size_t size = 0;
    for (uint32_t number = first; number < first + count; number++)
        for (uint32_t i = 0; i < subnetworks->items[number].size; i++, size++) {
            genes[size] = subnetworks->items[number].genes[i];
            groups[size] = number;
        }
    OwExcerpt *excerpt = ow_excerpt_of_genes(scene, genes, groups, size);
    for (size_t i = 0; i < size; i++) {
        excerpt->nodes[i].score = scores->z[genes[i]];
        if (scores->sign)
            excerpt->nodes[i].sign = scores->sign[genes[i]];
    }
    return excerpt;
}
