/* Some layers of a scene as one graph, for paths and pictures. Immutable, and remembered per scene. */
#pragma once

#include "models/ranking.h"

typedef struct {
    unsigned layer;
    uint32_t node;
} OwMergedNode;

typedef struct {
    unsigned layer_count;
    uint32_t *first; /* a node's number in the web is first[layer] + node; layers left out are empty */
    /* The chance that a walker takes each edge, if it picks one of the layers that its node has edges into
     * and then an edge by weight. `in` is the transpose. */
    OwSparse *out, *in;
} OwMergedGraph;

/* `layers` has a flag for each layer of the dataset. */
OwMergedGraph *ow_merged_graph_new(const OwScene *scene, const bool *layers);
/* The layers that the ranking scores; free with g_free. */
bool *ow_scored_layers(const OwRanking *ranking);
void ow_merged_graph_unref(OwMergedGraph *web);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwMergedGraph, ow_merged_graph_unref)

/* OW_NONE if the node's layer is not in the web. */
uint32_t ow_merged_graph_number(const OwMergedGraph *web, OwMergedNode node);
OwMergedNode ow_merged_graph_node(const OwMergedGraph *web, uint32_t number);

/* The networks or link sets that hold one edge. The names are the dataset's. */
typedef struct {
    const char *name;
    float weight;
} OwEdgeSource;

/* OwEdgeSource, the heaviest first. */
GArray *ow_edge_sources(const OwScene *scene, OwMergedNode from, OwMergedNode to);
/* Such as "pathway+ppi". */
char *ow_edge_sources_text(const GArray *sources);
