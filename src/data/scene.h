/* Everything that a model may look at: the dataset, the gene networks in use, and the known links.
 * A fold or a permutation is a variant of a scene. A model that takes its networks and links from the
 * scene, never from the dataset, cannot see what was held out. Immutable and safe to share. */
#pragma once

#include "base/cache.h"
#include "data/dataset.h"

typedef enum { OW_TUMORS, OW_CANCERS, OW_TASKS } OwTask;

typedef struct OwScene {
    OwDataset *data;
    unsigned network_count;
    const OwEdgeSet **network_sets; /* where each network in use came from, ordered by name */
    OwSparse **networks;
    OwSparse *links[OW_TASKS]; /* sample-gene and cancer-gene; never NULL, but may be empty */
} OwScene;

/* Nodes in ascending order, and for each node of the layer its place among them or OW_NONE. */
typedef struct {
    uint32_t count;
    uint32_t *nodes;
    uint32_t *place;
} OwMembers;

/* `in_use` names the gene networks; with NULL it is all, but only the combined score of a source that
 * has one. Unknown names are ignored. */
OwScene *ow_scene_new(const OwDataset *data, const char *const *in_use, OwCache *cache);
/* Variants keep the members and candidates of the scene that they came from. */
OwScene *ow_scene_with_links(const OwScene *scene, OwTask task, const OwSparse *links);
OwScene *ow_scene_with_networks(const OwScene *scene, OwSparse *const *networks);
/* Other data or other networks in use, with the same cache. */
OwScene *ow_scene_on(const OwScene *scene, const OwDataset *data, const char *const *in_use);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwScene, ow_unref)

/* The networks in use, merged by largest weight; empty if there is none. */
const OwSparse *ow_scene_merged(const OwScene *scene);
/* As ow_dataset_links, but true to the scene's links and networks. */
const OwSparse *ow_scene_links(const OwScene *scene, unsigned from, unsigned to);
/* The nodes that the task's models score. Tumors: genes with an edge in use or a link in the cohort.
 * Cancers: nodes with an edge in use or a link to one of the four layers. Other layers: all. */
const OwMembers *ow_scene_members(const OwScene *scene, OwTask task, unsigned layer);
/* The genes that the full cohort has a link to: a tumor evaluation's candidates. */
const OwMembers *ow_scene_candidates(const OwScene *scene);
bool ow_scene_has_task(const OwScene *scene, OwTask task);

static inline unsigned ow_task_layer(OwTask task)
{
    return task == OW_TUMORS ? OW_SAMPLE : OW_CANCER;
}

/* "tumors" or "cancers" */
const char *ow_task_name(OwTask task);

/* What a cached value was computed from. One from the networks alone also serves their folds. */
typedef enum { OW_FROM_NETWORKS, OW_FROM_SCENE } OwOrigin;

/* See cache.h. A value may point into the scene, but must not hold a reference to it. */
void *ow_scene_cache_get(const OwScene *scene, OwOrigin origin, OwCacheKey key);
void ow_scene_cache_put(const OwScene *scene, OwOrigin origin, OwCacheKey key, void *value, size_t bytes);
