/* Some layers of a scene as one graph, for paths and pictures. Immutable, and cached per scene. */
#pragma once

#include "models/ranking.h"

typedef struct {
    unsigned layer;
    uint32_t node;
} OwMergedNode;

typedef struct {
    unsigned layer_count;
    uint32_t *first; /* a node's number in the graph is first[layer] + node; layers left out are empty */
    /* The edges with their weights; `in` is the transpose. Where they can be, these are one matrix, and that
     * is the scene's own network, which may be too large to copy quickly. */
    OwSparse *out, *in;
    float *scale; /* per node and layer: see ow_merged_graph_chance */
} OwMergedGraph;

/* `layers` has a flag for each layer of the dataset. */
OwMergedGraph *ow_merged_graph_new(const OwScene *scene, const bool *layers);
/* The layers that the ranking scores; free with g_free. */
bool *ow_scored_layers(const OwRanking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwMergedGraph, ow_unref)

/* OW_NONE if the node's layer is not in the graph. */
uint32_t ow_merged_graph_number(const OwMergedGraph *merged, OwMergedNode node);
OwMergedNode ow_merged_graph_node(const OwMergedGraph *merged, uint32_t number);
/* That a walker takes an edge of this weight, if it picks one of the layers that its node has edges into and
 * then an edge by weight. */
float ow_merged_graph_chance(const OwMergedGraph *merged, uint32_t from, uint32_t to, float weight);

/* The networks or link sets that hold one edge. The names are the dataset's. */
typedef struct {
    const char *name;
    float weight;
} OwEdgeSource;

/* OwEdgeSource, the heaviest first. */
GArray *ow_edge_sources(const OwScene *scene, OwMergedNode from, OwMergedNode to);
/* Such as "pathway+ppi". */
char *ow_edge_sources_text(const GArray *sources);
