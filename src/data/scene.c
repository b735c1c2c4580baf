#include "data/scene.h"

#include <string.h>

#include "data/network/project.h"

typedef struct Scene {
    OwScene view;
    OwCache *cache;
    struct Scene *parent;        /* of a variant */
    struct Scene *original;      /* whose members these are */
    struct Scene *network_owner; /* whose networks these are */
    /* Each is made at first use. */
    OwSparse *merged;
    OwSparse *by_gene[OW_TASKS];
    OwMembers **members; /* by layer, then task */
    OwMembers *candidates;
} Scene;

static Scene *whole(const OwScene *scene)
{
    return (Scene *)scene;
}

static bool used_by_default(const OwDataset *data, const OwEdgeSet *set)
{
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *other = data->edge_sets->pdata[i];
        if (other->source == set->source && (other->flags & OW_COMBINED))
            return set->flags & OW_COMBINED;
    }
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const OwEdgeSet *const *)a)->name, (*(const OwEdgeSet *const *)b)->name);
}

static void free_members(OwMembers *members)
{
    g_free(members->nodes);
    g_free(members->place);
    g_free(members);
}

static void clear_scene(void *data)
{
    Scene *scene = data;
    ow_cache_forget(scene->cache, scene);
    ow_unref(scene->cache);
    for (size_t i = 0; i < (size_t)scene->view.data->layers->len * OW_TASKS; i++)
        g_clear_pointer(&scene->members[i], free_members);
    g_free(scene->members);
    g_clear_pointer(&scene->candidates, free_members);
    g_clear_pointer(&scene->merged, ow_unref);
    for (OwTask task = 0; task < OW_TASKS; task++) {
        g_clear_pointer(&scene->by_gene[task], ow_unref);
        ow_unref(scene->view.links[task]);
    }
    for (unsigned i = 0; i < scene->view.network_count; i++)
        ow_unref(scene->view.networks[i]);
    g_free(scene->view.networks);
    g_free(scene->view.network_sets);
    ow_unref(scene->view.data);
    if (scene->parent)
        ow_unref(scene->parent);
}

static Scene *scene_new(const OwDataset *data, OwCache *cache)
{
    Scene *scene = ow_refcounted_new(sizeof *scene, clear_scene);
    scene->view.data = ow_ref(data);
    scene->view.network_sets = g_new(const OwEdgeSet *, data->edge_sets->len + 1);
    scene->view.networks = g_new(OwSparse *, data->edge_sets->len + 1);
    scene->cache = ow_ref(cache);
    scene->original = scene->network_owner = scene;
    scene->members = g_new0(OwMembers *, (size_t)data->layers->len * OW_TASKS);
    return scene;
}

static OwSparse *no_links(const OwDataset *data, unsigned layer)
{
    return ow_sparse_new(ow_layer(data, layer)->count, ow_layer(data, OW_GENE)->count, 0, false);
}

/* Only a project's own walk follows arrows. */
static OwSparse *undirected(const OwEdgeSet *set)
{
    g_autoptr(OwSparse) reversed = set->flags & OW_DIRECTED ? ow_sparse_transpose(set->matrix) : NULL;
    return reversed ? ow_sparse_union(set->matrix, reversed) : ow_ref(set->matrix);
}

OwScene *ow_scene_new(const OwDataset *data, const char *const *in_use, OwCache *cache)
{
    OwScene *scene = &scene_new(data, cache)->view;
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *set = data->edge_sets->pdata[i];
        if (ow_is_gene_network(set) &&
            (in_use ? g_strv_contains(in_use, set->name) : used_by_default(data, set)))
            scene->network_sets[scene->network_count++] = set;
    }
    qsort(scene->network_sets, scene->network_count, sizeof(OwEdgeSet *), compare_names);
    for (unsigned i = 0; i < scene->network_count; i++)
        scene->networks[i] = undirected(scene->network_sets[i]);
    for (OwTask task = 0; task < OW_TASKS; task++) {
        const OwSparse *links = ow_dataset_links(data, ow_task_layer(task), OW_GENE);
        scene->links[task] = links ? ow_ref(links) : no_links(data, ow_task_layer(task));
    }
    return scene;
}

OwScene *ow_scene_on(const OwScene *scene, const OwDataset *data, const char *const *in_use)
{
    return ow_scene_new(data, in_use, whole(scene)->cache);
}

static Scene *variant_of(const OwScene *parent, OwSparse *const *networks)
{
    Scene *scene = scene_new(parent->data, whole(parent)->cache);
    scene->parent = whole(ow_ref(parent));
    scene->original = scene->parent->original;
    scene->view.network_count = parent->network_count;
    for (unsigned i = 0; i < parent->network_count; i++) {
        scene->view.network_sets[i] = parent->network_sets[i];
        scene->view.networks[i] = ow_ref(networks[i]);
    }
    for (OwTask task = 0; task < OW_TASKS; task++)
        scene->view.links[task] = ow_ref(parent->links[task]);
    return scene;
}

OwScene *ow_scene_with_links(const OwScene *scene, OwTask task, const OwSparse *links)
{
    Scene *variant = variant_of(scene, scene->networks);
    variant->network_owner = whole(scene)->network_owner;
    ow_unref(variant->view.links[task]);
    variant->view.links[task] = ow_ref(links);
    return &variant->view;
}

OwScene *ow_scene_with_networks(const OwScene *scene, OwSparse *const *networks)
{
    return &variant_of(scene, networks)->view;
}

static OwSparse *merge_networks(const OwScene *scene)
{
    return scene->network_count ? ow_union_of(scene->networks, scene->network_count)
                                : no_links(scene->data, OW_GENE);
}

/* Two threads may both make a value; the first to finish wins. Unlike g_once, nobody waits. */
static void *publish(void *slot, void *value, GDestroyNotify unref)
{
    if (!g_atomic_pointer_compare_and_exchange((void **)slot, NULL, value))
        unref(value);
    return g_atomic_pointer_get((void **)slot);
}

#define MADE_ONCE(slot, make, unref)                                                                         \
    (g_atomic_pointer_get(&(slot)) ? g_atomic_pointer_get(&(slot))                                           \
                                   : publish(&(slot), make, (GDestroyNotify)(unref)))

const OwSparse *ow_scene_merged(const OwScene *scene)
{
    return MADE_ONCE(whole(scene)->network_owner->merged, merge_networks(scene), ow_unref);
}

static const OwSparse *unless_empty(const OwSparse *matrix)
{
    return ow_sparse_entries(matrix) > 0 ? matrix : NULL;
}

const OwSparse *ow_scene_links(const OwScene *scene, unsigned from, unsigned to)
{
    if (from == OW_GENE && to == OW_GENE)
        return unless_empty(ow_scene_merged(scene));
    for (OwTask task = 0; task < OW_TASKS; task++) {
        if (from == ow_task_layer(task) && to == OW_GENE)
            return unless_empty(scene->links[task]);
        if (from == OW_GENE && to == ow_task_layer(task))
            return unless_empty(
                MADE_ONCE(whole(scene)->by_gene[task], ow_sparse_transpose(scene->links[task]), ow_unref));
    }
    return ow_dataset_links(scene->data, from, to);
}

/* The nodes that have edges, or all if `degrees` is NULL. */
static OwMembers *list_members(const uint32_t *degrees, uint32_t count)
{
    OwMembers *members = g_new(OwMembers, 1);
    *members = (OwMembers){0, g_new(uint32_t, count + 1), g_new(uint32_t, count + 1)};
    for (uint32_t node = 0; node < count; node++) {
        members->place[node] = !degrees || degrees[node] > 0 ? members->count : OW_NONE;
        if (members->place[node] != OW_NONE)
            members->nodes[members->count++] = node;
    }
    return members;
}

static void add_degrees(uint32_t *degrees, const OwSparse *matrix)
{
    for (uint32_t row = 0; matrix && row < matrix->rows; row++)
        degrees[row] += ow_sparse_degree(matrix, row);
}

static OwMembers *find_members(const OwScene *scene, OwTask task, unsigned layer)
{
    uint32_t count = ow_layer(scene->data, layer)->count;
    if (task == OW_TUMORS ? layer != OW_GENE : layer >= OW_WALK_LAYERS || ow_dataset_project(scene->data))
        return list_members(NULL, count);
    g_autofree uint32_t *degrees =
        task == OW_TUMORS ? ow_sparse_column_counts(scene->links[OW_TUMORS]) : g_new0(uint32_t, count + 1);
    for (unsigned i = 0; layer == OW_GENE && i < scene->network_count; i++)
        add_degrees(degrees, scene->networks[i]);
    for (unsigned other = layer == OW_GENE ? OW_MIRNA : OW_GENE; task == OW_CANCERS && other < OW_WALK_LAYERS;
         other++)
        add_degrees(degrees, ow_scene_links(scene, layer, other));
    return list_members(degrees, count);
}

const OwMembers *ow_scene_members(const OwScene *scene, OwTask task, unsigned layer)
{
    Scene *original = whole(scene)->original;
    return MADE_ONCE(original->members[layer * OW_TASKS + task], find_members(&original->view, task, layer),
                     free_members);
}

static OwMembers *find_candidates(const OwSparse *cohort)
{
    g_autofree uint32_t *degrees = ow_sparse_column_counts(cohort);
    return list_members(degrees, cohort->columns);
}

const OwMembers *ow_scene_candidates(const OwScene *scene)
{
    Scene *original = whole(scene)->original;
    return MADE_ONCE(original->candidates, find_candidates(original->view.links[OW_TUMORS]), free_members);
}

bool ow_scene_has_task(const OwScene *scene, OwTask task)
{
    return ow_sparse_entries(scene->links[task]) > 0;
}

const char *ow_task_name(OwTask task)
{
    return task == OW_TUMORS ? "tumors" : "cancers";
}

static const Scene *owner_of(const OwScene *scene, OwOrigin origin)
{
    return origin == OW_FROM_NETWORKS ? whole(scene)->network_owner : whole(scene);
}

void *ow_scene_cache_get(const OwScene *scene, OwOrigin origin, OwCacheKey key)
{
    return ow_cache_get(whole(scene)->cache, owner_of(scene, origin), key);
}

void ow_scene_cache_put(const OwScene *scene, OwOrigin origin, OwCacheKey key, void *value, size_t bytes)
{
    ow_cache_put(whole(scene)->cache, owner_of(scene, origin), key, value, bytes);
}
