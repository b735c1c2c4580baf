#include "models/query.h"

#include "data/cohort/grouping.h"
#include "data/network/project.h"

OwQuery ow_query_copy(const OwQuery *query)
{
    OwQuery copy = *query;
    copy.seeds = g_memdup2(query->seeds, query->seed_count * sizeof *query->seeds);
    if (copy.evidence)
        ow_ref(copy.evidence);
    return copy;
}

void ow_query_clear(OwQuery *query)
{
    g_clear_pointer(&query->evidence, ow_unref);
    g_clear_pointer(&query->seeds, g_free);
}

GArray *ow_queries_new(void)
{
    GArray *queries = g_array_new(false, false, sizeof(OwQuery));
    g_array_set_clear_func(queries, (GDestroyNotify)ow_query_clear);
    return queries;
}

static void clear_box(void *queries)
{
    g_array_unref(*(GArray **)queries);
}

GArray *ow_queries_from_cache(const OwScene *scene, OwCacheKey key)
{
    GArray **box = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (!box)
        return NULL;
    GArray *queries = g_array_ref(*box);
    ow_unref(box);
    return queries;
}

void ow_queries_to_cache(const OwScene *scene, OwCacheKey key, GArray *queries)
{
    size_t bytes = 0;
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < queries->len; i++) {
        const OwQuery *query = &g_array_index(queries, OwQuery, i);
        bytes += sizeof *query + query->seed_count * sizeof(OwSeed);
        if (query->evidence && g_hash_table_add(counted, (void *)query->evidence))
            bytes += g_atomic_rc_box_get_size((void *)query->evidence);
    }
    GArray **box = ow_refcounted_new(sizeof *box, clear_box);
    *box = g_array_ref(queries);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, box, bytes);
    ow_unref(box);
}

static OwQuery query_without(const OwSparse *links, OwSeedKind kind, uint32_t subject, uint32_t left_out)
{
    OwQuery query = {
        .kind = kind, .subject = subject, .seeds = g_new(OwSeed, ow_sparse_degree(links, subject) + 1)};
    for (uint32_t entry = links->start[subject]; entry < links->start[subject + 1]; entry++)
        if (links->column[entry] != left_out)
            query.seeds[query.seed_count++] = (OwSeed){OW_GENE, links->column[entry], 1};
    return query;
}

OwQuery ow_query_for_subject(const OwScene *scene, OwTask task, uint32_t subject)
{
    return query_without(scene->links[task], task == OW_TUMORS ? OW_FROM_SAMPLE : OW_FROM_CANCER, subject,
                         OW_NONE);
}

OwQuery ow_query_holding(const OwScene *scene, uint32_t cancer, uint32_t gene, OwHold hold)
{
    OwQuery query = query_without(scene->links[OW_CANCERS], OW_FROM_CANCER, cancer, gene);
    query.hold = hold;
    query.held_gene = gene;
    return query;
}

bool ow_query_for_site(const OwScene *scene, const char *site, OwQuery *query, GError **error)
{
    g_autoptr(OwGroup) group = ow_group_new(scene->data->cohort, site, error);
    if (!group)
        return false;
    g_autoptr(OwGrouping) sites = ow_grouping_new(scene->data, "site", NULL);
    g_autoptr(OwSparse) links = ow_group_pool_links(group, scene->links[OW_TUMORS]);
    g_autofree uint32_t *altered = ow_sparse_column_counts(links);
    g_autofree uint32_t *assayed = ow_group_assayed_counts(group, OW_ANY_KIND);
    *query = (OwQuery){.kind = OW_FROM_SITE,
                       .subject = sites ? ow_grouping_find(sites, group->name) : OW_NONE,
                       .group = g_intern_string(group->name),
                       .seeds = g_new(OwSeed, links->columns + 1)};
    for (uint32_t gene = 0; gene < links->columns; gene++)
        if (altered[gene] > 0)
            query->seeds[query->seed_count++] =
                (OwSeed){OW_GENE, gene, (float)altered[gene] / (float)MAX(assayed[gene], altered[gene])};
    return true;
}

GArray *ow_query_all_seeds(const OwScene *scene, const OwQuery *query)
{
    GArray *seeds = g_array_new(false, false, sizeof(OwSeed));
    g_array_append_vals(seeds, query->seeds, query->seed_count);
    for (unsigned layer = OW_MIRNA; query->kind == OW_FROM_CANCER && layer < OW_CANCER; layer++) {
        const OwSparse *links = ow_scene_links(scene, OW_CANCER, layer);
        for (uint32_t i = 0; links && i < ow_sparse_degree(links, query->subject); i++) {
            OwSeed seed = {layer, links->column[links->start[query->subject] + i], 1};
            g_array_append_val(seeds, seed);
        }
    }
    return seeds;
}

double ow_query_total_weight(const OwQuery *query)
{
    double total = 0;
    for (uint32_t i = 0; i < query->seed_count; i++)
        total += query->seeds[i].weight;
    return total;
}

int ow_compare_seed_weights(const void *first, const void *second)
{
    const OwSeed *a = first;
    const OwSeed *b = second;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    if (a->layer != b->layer)
        return a->layer < b->layer ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

uint32_t ow_query_lost_gene(const OwScene *scene, const OwQuery *query)
{
    bool keeps_a_cancer = query->hold == OW_HOLD_LINK &&
                          ow_sparse_degree(ow_scene_links(scene, OW_GENE, OW_CANCER), query->held_gene) > 1;
    return query->hold && !keeps_a_cancer ? query->held_gene : OW_NONE;
}

bool ow_find_seed(const OwDataset *data, const char *name, OwSeed *seed, GError **error)
{
    const OwProject *project = ow_dataset_project(data);
    for (unsigned i = 0; project && i < project->multiplex_count; i++) {
        seed->layer = ow_dataset_find_layer(data, project->multiplexes[i].layer);
        seed->node = seed->layer == OW_NONE ? OW_NONE : ow_dataset_find(data, seed->layer, name, NULL);
        if (seed->node != OW_NONE)
            return true;
    }
    if (project && ow_layer(data, OW_GENE)->count == 0)
        return ow_fail(error, "no multiplex of the project has a node \"%s\"", name);
    seed->layer = OW_GENE;
    seed->node = ow_dataset_find(data, OW_GENE, name, error);
    return seed->node != OW_NONE;
}

void ow_key_add_queries(OwCacheKey *key, const OwQuery *queries, size_t count)
{
    for (const OwQuery *query = queries; query < queries + count; query++) {
        uint32_t head[] = {query->kind,       query->subject, query->seed_count,
                           query->by_drivers, query->hold,    query->hold ? query->held_gene : 0};
        OW_KEY_ADD(key, head);
        OW_KEY_ADD_ARRAY(key, query->seeds, query->seed_count);
    }
}
