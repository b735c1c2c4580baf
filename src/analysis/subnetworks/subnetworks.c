#include "analysis/subnetworks/subnetworks.h"

#include <math.h>

#include "analysis/cohort/exclusivity.h"
#include "analysis/subnetworks/components.h"
#include "base/order.h"
#include "base/random.h"
#include "base/statistics.h"
#include "graph/communities.h"

/* Below this a component stays whole, since its division is arbitrary, as in a clique or a star. */
static const double LEAST_MODULARITY = 0.3;
/* A shuffle matches a score at this share of it. Degrees still differ within a bin, which gives real scores a
 * small lead when hubs score high. */
static const double MATCHING_SHARE = 0.95;
/* Families of genes share their mutation rates, which shuffles cannot imitate. So in tumors, a part that has
 * no driver is never pooled with others, and keeps only this share of its score. */
static const double DRIVERLESS_SHARE = 0.5;
/* Exclusivity spends this share of the error rate. It needs little, since its p is tiny where it is real. */
static const double EXCLUSIVITY_SHARE = 0.2;

typedef struct {
    const OwDataset *data;
    const OwGeneScores *scores;
    OwBelievedGenes believed;
    size_t shuffles;
    double *best; /* per shuffle */
    /* These are for tumors. */
    OwStrata *strata;
    OwSparse *carriers; /* genes by patients */
    uint32_t most_tests;
} Search;

static void clear_search(Search *search)
{
    ow_believed_genes_clear(&search->believed);
    g_free(search->best);
    g_clear_pointer(&search->strata, ow_strata_free);
    g_clear_pointer(&search->carriers, ow_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, clear_search)

static void free_subnetwork(void *data)
{
    OwSubnetwork *subnetwork = data;
    g_free(subnetwork->genes);
    g_free(subnetwork->name.text);
    g_ptr_array_unref(subnetwork->parts);
    g_free(subnetwork);
}

static void clear_subnetworks(void *data)
{
    OwSubnetworks *subnetworks = data;
    g_clear_pointer(&subnetworks->rows, g_ptr_array_unref);
    ow_gene_scores_free(subnetworks->scores);
}

/* Each node's part: its community within its component. */
static uint32_t *find_parts(const OwGraph *graph)
{
    g_autofree uint32_t *components = ow_graph_components(graph, NULL);
    g_autofree uint32_t *communities = g_new0(uint32_t, graph->nodes + 1);
    g_autofree uint32_t *nodes = g_new0(uint32_t, graph->nodes + 1);
    for (uint32_t component = 0; component < graph->nodes; component++) {
        g_auto(OwGraph) own = ow_graph_part(graph, components, component, nodes);
        if (own.nodes < 2)
            break;
        double modularity = 0;
        g_autofree uint32_t *found = ow_graph_communities(&own, &modularity);
        for (uint32_t i = 0; i < own.nodes && modularity >= LEAST_MODULARITY; i++)
            communities[nodes[i]] = found[i];
    }
    return ow_graph_components(graph, communities);
}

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

static bool lacks_a_driver(const OwSubnetwork *subnetwork, const OwGeneScores *scores)
{
    for (uint32_t i = 0; scores->is_driver && i < subnetwork->size; i++)
        if (scores->is_driver[subnetwork->genes[i]])
            return false;
    return scores->is_driver != NULL;
}

/* A part scores no more than its component, so the shuffles' best components are a safe measure for both. */
static void set_p(OwSubnetwork *subnetwork, const Search *search)
{
    size_t reached = 0;
    for (size_t i = 0; i < search->shuffles; i++)
        reached += search->best[i] >= subnetwork->score * MATCHING_SHARE;
    double share = search->strata ? 1 - EXCLUSIVITY_SHARE : 1;
    subnetwork->p_network = fmin(1, ow_permutation_p(reached, search->shuffles) / share);
    subnetwork->p = fmin(subnetwork->p_network, subnetwork->p_exclusive);
}

/* The genes were chosen by their own counts and their edges, and never by who carries them. So the test of
 * exclusivity, which takes those counts as given, needs only Bonferroni's correction. */
static void test_in_tumors(OwSubnetwork *subnetwork, const Search *search)
{
    double p = ow_exclusivity_p(search->strata, subnetwork->genes, subnetwork->size);
    subnetwork->p_exclusive = fmin(1, p * search->most_tests / EXCLUSIVITY_SHARE);
    subnetwork->patients = covered_patients(subnetwork, search->carriers);
    if (lacks_a_driver(subnetwork, search->scores))
        subnetwork->score *= DRIVERLESS_SHARE;
}

static OwSubnetwork *test_group(const Search *search, const uint32_t *groups, uint32_t group)
{
    g_autoptr(GArray) genes = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t node = 0; node < search->believed.graph.nodes; node++)
        if (groups[node] == group)
            g_array_append_val(genes, search->believed.genes[node]);
    OwSubnetwork *subnetwork = g_new(OwSubnetwork, 1);
    *subnetwork = (OwSubnetwork){.size = genes->len,
                                 .score = ow_score_group(&search->believed, groups, group),
                                 .p_exclusive = NAN,
                                 .parts = g_ptr_array_new_with_free_func(free_subnetwork)};
    subnetwork->genes = g_array_steal(genes, NULL);
    ow_order_best(search->scores->z, subnetwork->genes, subnetwork->size, subnetwork->size);
    subnetwork->name = ow_name_by_set(search->data, subnetwork->genes, subnetwork->size);
    if (search->strata)
        test_in_tumors(subnetwork, search);
    set_p(subnetwork, search);
    return subnetwork;
}

static int best_first(const void *first, const void *second)
{
    const OwSubnetwork *a = *(OwSubnetwork *const *)first;
    const OwSubnetwork *b = *(OwSubnetwork *const *)second;
    if (a->p != b->p)
        return a->p < b->p ? -1 : 1;
    return (a->score < b->score) - (a->score > b->score);
}

/* Those of two or more nodes, which come first, since groups are numbered by size. */
static uint32_t count_groups(const uint32_t *groups, uint32_t nodes)
{
    g_autofree uint32_t *sizes = g_new0(uint32_t, nodes + 1);
    uint32_t count = 0;
    for (uint32_t node = 0; node < nodes; node++)
        count += ++sizes[groups[node]] == 2;
    return count;
}

/* Takes over the pool's `parts`, and adds them to the rows unless the pool is significant. */
static void add_pool(GPtrArray *rows, const Search *search, const uint32_t *pools, uint32_t pool,
                     GPtrArray *parts)
{
    OwSubnetwork *whole = parts->len > 1 ? test_group(search, pools, pool) : NULL;
    g_ptr_array_sort(parts, best_first);
    if (whole && ow_subnetwork_is_significant(whole)) {
        g_ptr_array_extend_and_steal(whole->parts, parts);
        g_ptr_array_add(rows, whole);
        return;
    }
    g_ptr_array_extend_and_steal(rows, parts);
    g_clear_pointer(&whole, free_subnetwork);
}

/* A part that is significant by itself is a row. The others are pooled where they touch, and tested again. */
static GPtrArray *find_rows(Search *search, OwJob *job, GError **error)
{
    const OwGraph *graph = &search->believed.graph;
    g_autofree uint32_t *part_of = find_parts(graph);
    uint32_t count = count_groups(part_of, graph->nodes);
    search->most_tests = count + count / 2; /* a pool has two parts or more */
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(free_subnetwork);
    g_autofree uint32_t *apart = g_new0(uint32_t, graph->nodes + 1);
    for (uint32_t part = 0; part < count; part++) {
        if (!ow_job_check(job, error))
            return NULL;
        OwSubnetwork *tested = test_group(search, part_of, part);
        g_ptr_array_add(parts, tested);
        bool stays_apart = ow_subnetwork_is_significant(tested) || lacks_a_driver(tested, search->scores);
        for (uint32_t node = 0; stays_apart && node < graph->nodes; node++)
            if (part_of[node] == part)
                apart[node] = part + 1;
    }
    g_autofree uint32_t *pools = ow_graph_components(graph, apart);
    g_autofree uint32_t *pool_of = g_new0(uint32_t, graph->nodes + 1);
    for (uint32_t node = 0; node < graph->nodes; node++)
        pool_of[part_of[node]] = pools[node];
    GPtrArray *rows = g_ptr_array_new_with_free_func(free_subnetwork);
    g_ptr_array_set_free_func(parts, NULL);
    for (uint32_t pool = 0; pool < graph->nodes; pool++) {
        GPtrArray *own = g_ptr_array_new();
        for (uint32_t part = 0; part < count; part++)
            if (pool_of[part] == pool)
                g_ptr_array_add(own, parts->pdata[part]);
        add_pool(rows, search, pools, pool, own);
    }
    g_ptr_array_sort(rows, best_first);
    return rows;
}

static bool shuffle(Search *search, const OwBeliefNetwork *network, size_t count, uint64_t seed, OwJob *job,
                    GError **error)
{
    g_free(search->best);
    search->shuffles = count;
    search->best = ow_shuffled_best_scores(network, search->scores->z, count, seed, job, error);
    return search->best != NULL;
}

static OwSubnetworks *find_subnetworks(const OwScene *scene, OwGeneScores *scores, const OwGroup *group,
                                       size_t shuffles, uint64_t seed, OwJob *job, GError **error)
{
    g_auto(OwBeliefNetwork) network = ow_belief_network_of(scene);
    g_autoptr(OwSubnetworks) found = ow_refcounted_new(sizeof(OwSubnetworks), clear_subnetworks);
    *found = (OwSubnetworks){.scores = scores, .shuffles = shuffles, .least_weight = network.least_weight};
    for (uint32_t slot = 0; slot < network.packed->matrix->rows; slot++)
        found->measured_count += !isnan(scores->z[network.packed->node_of[slot]]);
    if (found->measured_count == 0)
        return ow_fail_null(error, "no gene with a score has an edge in the networks in use; load a network "
                                   "that names its genes alike");
    g_auto(Search)
        search = {.data = scene->data, .scores = scores, .believed = ow_believed_genes(&network, scores->z)};
    if (group) {
        g_autoptr(OwSparse) links = ow_group_links(group, OW_ANY_KIND);
        search.carriers = ow_sparse_transpose(links);
        search.strata = ow_strata_new(group);
    }
    if (shuffle(&search, &network, OW_SUBNETWORK_SHUFFLES, OW_DEFAULT_SEED, job, error))
        found->rows = find_rows(&search, job, error);
    bool usual = shuffles == OW_SUBNETWORK_SHUFFLES && seed == OW_DEFAULT_SEED;
    if (!found->rows || !(usual || shuffle(&search, &network, shuffles, seed, job, error)))
        return NULL;
    for (unsigned i = 0; i < found->rows->len; i++) {
        set_p(found->rows->pdata[i], &search);
        found->significant_count += ow_subnetwork_is_significant(found->rows->pdata[i]);
    }
    return g_steal_pointer(&found);
}

OwSubnetworks *ow_subnetworks_of(const OwScene *scene, OwGeneScores *scores, const OwGroup *group,
                                 size_t shuffles, uint64_t seed, OwJob *job, GError **error)
{
    OwCacheKey key = ow_cache_key("subnetworks");
    if (group)
        ow_key_add_group(&key, group);
    OW_KEY_ADD_ARRAY(&key, scores->z, scores->count);
    OW_KEY_ADD_ARRAY(&key, scores->sign, scores->count);
    OW_KEY_ADD(&key, shuffles);
    OW_KEY_ADD(&key, seed);
    OwSubnetworks *found = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (found)
        ow_gene_scores_free(scores);
    else if ((found = find_subnetworks(scene, scores, group, shuffles, seed, job, error)))
        ow_scene_cache_put(scene, OW_FROM_SCENE, key, found, (size_t)scores->count * 4 * sizeof(float));
    return found;
}

char *ow_subnetwork_leading_genes(const OwDataset *data, const OwSubnetwork *subnetwork, uint32_t most)
{
    GString *text = g_string_new(NULL);
    most += subnetwork->size == most + 1; /* a name is no longer than "and 1 more" */
    for (uint32_t i = 0; i < MIN(subnetwork->size, most); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               ow_node_label(data, OW_GENE, subnetwork->genes[i]));
    if (subnetwork->size > most)
        g_string_append_printf(text, " and %u more", subnetwork->size - most);
    return g_string_free(text, false);
}

OwExcerpt *ow_subnetworks_as_excerpt(const OwScene *scene, const OwGeneScores *scores,
                                     const OwSubnetwork *const *subnetworks, size_t count)
{
    g_autofree uint32_t *genes = g_new0(uint32_t, scores->count + 1);
    g_autofree uint32_t *groups = g_new0(uint32_t, scores->count + 1);
    size_t size = 0;
    for (uint32_t number = 0; number < count; number++)
        for (uint32_t i = 0; i < subnetworks[number]->size; i++, size++) {
            genes[size] = subnetworks[number]->genes[i];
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
