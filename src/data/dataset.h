/* All loaded sources, joined: nodes numbered per layer, and edge sets over those numbers. Immutable. */
#pragma once

#include "base/sparse.h"
#include "data/source.h"

/* These layers always exist, at these indices, if only empty. Others follow them. */
enum { OW_GENE, OW_MIRNA, OW_LNCRNA, OW_CANCER, OW_SAMPLE, OW_GENE_SET, OW_COMPLEX, OW_FIXED_LAYERS };
/* The layers that a cancer's walk crosses are the first four. */
enum { OW_WALK_LAYERS = OW_CANCER + 1 };

/* Nodes are numbered in the order of their case-folded names, whatever the order of rows and files. */
typedef struct {
    const char *name; /* gene, mirna, lncrna, cancer, sample, geneset, complex, ... */
    uint32_t count;
    const char **names;
    const char *const *labels; /* see ow_node_label */
    struct OwNaming *naming;
    GHashTable *attributes;
} OwLayer;

typedef struct {
    const char *name; /* unique in the dataset */
    const OwSource *source;
    unsigned from, to; /* layers */
    OwRelationFlags flags;
    /* Rows are the nodes of `from`, from `first_row` on. Within one layer it is symmetric unless directed,
     * has no self-pairs, and its weights lie in (0, 1]. */
    OwSparse *matrix;
    uint32_t first_row; /* only a cohort's has fewer rows than its layer: it may be one file of thousands */
} OwEdgeSet;

typedef struct OwDataset {
    GPtrArray *sources;      /* OwSource, in the order of loading */
    GPtrArray *unasked;      /* OwSource: the built-in parts that joined them by themselves */
    GPtrArray *layers;       /* OwLayer */
    GPtrArray *edge_sets;    /* OwEdgeSet, in an order that the order of loading does not change */
    struct OwCohort *cohort; /* never NULL, but may have no samples */
    GPtrArray *notes;        /* lines for the user: what joining did */
    const char *misfit;      /* the first of them that says that some names do not fit the others, or NULL */
    GHashTable
        *unmatched; /* by source, an array of OwDrop: the names that joining left out or could not match */
    GStringChunk *texts;
    GHashTable *links; /* what ow_dataset_links has merged so far */
} OwDataset;

/* `sources` may be empty. */
OwDataset *ow_dataset_new(GPtrArray *sources, OwJob *job, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwDataset, ow_unref)

/* Passes on the notes that `earlier` (optional) did not have already. */
void ow_dataset_tell(const OwDataset *data, const OwDataset *earlier, OwJob *job);

static inline const OwLayer *ow_layer(const OwDataset *data, unsigned layer)
{
    return data->layers->pdata[layer];
}

static inline const char *ow_node_name(const OwDataset *data, unsigned layer, uint32_t node)
{
    return ow_layer(data, layer)->names[node];
}

/* In any letter case; OW_NONE if there is none. */
unsigned ow_dataset_find_layer(const OwDataset *data, const char *name);
/* By any spelling that loading would join to the node, or by its label. OW_NONE, and a message that
 * suggests near names, if there is none or several. With `error` NULL a miss costs no more than a hit. */
uint32_t ow_dataset_find(const OwDataset *data, unsigned layer, const char *name, GError **error);
/* The node's "name" attribute, or else its name. */
const char *ow_node_label(const OwDataset *data, unsigned layer, uint32_t node);

/* One value per node (NULL where it has none), or NULL if no node has one. Keys ignore letter case. */
const char *const *ow_dataset_attribute(const OwDataset *data, unsigned layer, const char *key);
/* Sorted; the array is the caller's and the strings are the dataset's. */
GPtrArray *ow_dataset_attribute_keys(const OwDataset *data, unsigned layer);

/* Every edge set between the two layers merged by largest weight, with `from` as rows, whichever way
 * round the files had them; NULL if there is no such edge. The cohort (sample, gene) is unweighted.
 * Gene networks come from scene.h instead, which knows which of them are in use. */
const OwSparse *ow_dataset_links(const OwDataset *data, unsigned from, unsigned to);
/* Every entry of matrices of one shape, at its largest weight; NULL if there is none. */
OwSparse *ow_union_of(OwSparse *const *matrices, unsigned count);
bool ow_dataset_has_edges_from(const OwDataset *data, const OwSource *source);

/* The nodes that have an edge in it, on either side. */
uint32_t ow_edge_set_nodes(const OwEdgeSet *set);
/* An undirected pair counts once. */
size_t ow_edge_set_edges(const OwEdgeSet *set);

static inline bool ow_is_gene_network(const OwEdgeSet *set)
{
    return set->from == OW_GENE && set->to == OW_GENE;
}
