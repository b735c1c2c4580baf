/* A part of the network that is small enough to read: what explains a ranking, a node's neighbourhood, or
 * some genes. It counts what it leaves out. */
#pragma once

#include "analysis/excerpt/merged_graph.h"
#include "graph/graph.h"

typedef enum { OW_EXCERPT_OF_RANKING, OW_EXCERPT_AROUND_NODE, OW_EXCERPT_OF_GENES } OwExcerptKind;

typedef enum { OW_ROLE_SEED, OW_ROLE_CANDIDATE, OW_ROLE_LINK, OW_ROLES } OwRole;

typedef struct {
    unsigned layer;
    uint32_t node;
    const char *label;
    OwRole role;
    double score;    /* NAN without a ranking */
    float weight;    /* a seed's, as a share of the heaviest seed's */
    int8_t sign;     /* 1 or -1 for a gene that is known to be up or down; whoever knows sets it */
    uint32_t rank;   /* from 1 among the candidates; 0 for any other node */
    uint32_t degree; /* its neighbours in the whole network */
    double x, y;     /* in the unit square, once laid out */
} OwExcerptNode;

typedef struct {
    uint32_t from, to; /* indices into `nodes` */
    bool directed;
    float weight;
    unsigned network; /* its heaviest source, as an index into `networks` */
    unsigned source_count;
    char *sources; /* all of them, such as "pathway+ppi" */
} OwExcerptEdge;

typedef struct {
    OwDataset *data;
    OwExcerptKind kind;
    uint32_t node_count;
    OwExcerptNode *nodes; /* candidates by rank, then the others */
    /* Every edge between the nodes. Draw the first `drawn_count`, and those of the selected node. The first
     * `frame_count` explain the nodes and hold them together; the layout adds others that cross nothing. */
    uint32_t edge_count, drawn_count, frame_count;
    OwExcerptEdge *edges;
    GPtrArray *networks; /* names */
    uint32_t selected;   /* an index into `nodes`, or OW_NONE */
    uint32_t seeds_shown, seeds_left_out;
} OwExcerpt;

/* More candidates, seeds or neighbours than this take too long to lay out. */
enum { OW_EXCERPT_MOST = 1000 };

typedef struct {
    unsigned layer; /* of the candidates */
    size_t top;     /* candidates */
    size_t seeds;   /* how many to show at most; a seed that a candidate depends on is shown even past that */
    bool all_seeds; /* light seeds that feed no candidate fill that room too, and a cancer's RNAs */
    /* Optional: shown with its path from the seeds, which changes nothing else. */
    const OwMergedNode *selection;
} OwExcerptRequest;

OwExcerpt *ow_excerpt_new(const OwScene *scene, const OwQuery *query, const OwRanking *ranking,
                          const OwExcerptRequest *request);
/* The centre, which is first and selected, and up to `most` of its neighbours in its own layer: seeds, then
 * those with the best scores or, without a ranking, the closest. `query` and `ranking` may both be NULL. */
OwExcerpt *ow_excerpt_around(const OwScene *scene, const OwQuery *query, const OwRanking *ranking,
                             OwMergedNode centre, size_t most);
/* Distinct genes, in their order. `groups` (optional) numbers them, and no edge between groups is drawn. */
OwExcerpt *ow_excerpt_of_genes(const OwScene *scene, const uint32_t *genes, const uint32_t *groups,
                               size_t count);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwExcerpt, ow_unref)

/* Sets x, y and `drawn_count`, before the excerpt is shared. Nodes that `previous` (optional) has too stay
 * where they were, unless many are new. Nodes keep more distance sideways, where their labels go. */
void ow_excerpt_arrange(OwExcerpt *excerpt, const OwExcerpt *previous);

/* An index into `nodes`, or OW_NONE. */
uint32_t ow_excerpt_find(const OwExcerpt *excerpt, unsigned layer, uint32_t node);
/* The first `edge_count` edges, with their weights. */
OwGraph ow_excerpt_graph(const OwExcerpt *excerpt, uint32_t edge_count);
/* Each node's community, by all the edges (see graph/communities.h); free with g_free. */
uint32_t *ow_excerpt_modules(const OwExcerpt *excerpt);
/* Such as "12 of 500 seeds, 40 of 131 edges"; empty if a picture leaves nothing out. */
char *ow_excerpt_omissions(const OwExcerpt *excerpt);
/* "seed", "candidate" or "link" */
const char *ow_role_name(OwRole role);
