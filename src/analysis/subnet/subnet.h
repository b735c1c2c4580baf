/* The part of the network that explains a ranking: top candidates, the seeds that feed them, and the nodes
 * between. It stays small enough to read, and counts what it leaves out. */
#pragma once

#include "analysis/subnet/merged_graph.h"
#include "graph/graph.h"

typedef enum { OW_ROLE_SEED, OW_ROLE_CANDIDATE, OW_ROLE_LINK, OW_ROLES } OwRole;

typedef struct {
    unsigned layer;
    uint32_t node;
    const char *label;
    OwRole role;
    double score;
    uint32_t rank;   /* from 1 among the candidates; 0 for any other node */
    uint32_t degree; /* its neighbours in the whole network */
    double x, y;     /* in the unit square, once laid out */
} OwSubnetNode;

typedef struct {
    uint32_t from, to; /* indices into `nodes` */
    bool directed;
    float weight;
    unsigned network; /* its heaviest source, as an index into `networks` */
    unsigned source_count;
    char *sources; /* all of them, such as "pathway+ppi" */
} OwSubnetEdge;

typedef struct {
    OwDataset *data;
    uint32_t node_count;
    OwSubnetNode *nodes; /* candidates by rank, then the others */
    /* Every edge between the nodes. Draw only the first `drawn_count`: the paths and the strongest others. */
    uint32_t edge_count, drawn_count;
    OwSubnetEdge *edges;
    GPtrArray *networks; /* names, sorted */
    uint32_t selected;   /* an index into `nodes`, or OW_NONE */
    uint32_t seeds_shown, seeds_left_out;
} OwSubnet;

enum { OW_SUBNET_MOST = 1000 };

typedef struct {
    unsigned layer; /* of the candidates */
    size_t top;     /* candidates; at most OW_SUBNET_MOST */
    size_t seeds;   /* how many to show; a candidate's own strongest seed is shown even past that */
    bool rna_seeds; /* a cancer's miRNAs and lncRNAs fill that room too, after its genes */
    /* Optional: shown with its path from the seeds and all its edges, which changes nothing else. */
    const OwMergedNode *selection;
} OwSubnetRequest;

OwSubnet *ow_subnet_new(const OwScene *scene, const OwQuery *query, const OwRanking *ranking,
                        const OwSubnetRequest *request, GError **error);
OwSubnet *ow_subnet_ref(const OwSubnet *subnet);
void ow_subnet_unref(OwSubnet *subnet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSubnet, ow_subnet_unref)

/* Sets x and y, before the subnet is shared. Nodes that `previous` (optional) has too stay where they were,
 * unless most are new. Nodes keep more distance sideways, where their labels go. */
bool ow_subnet_lay_out(OwSubnet *subnet, const OwSubnet *previous, GError **error);

/* An index into `nodes`, or OW_NONE. */
uint32_t ow_subnet_find(const OwSubnet *subnet, unsigned layer, uint32_t node);
/* The first `edge_count` edges, with their weights. */
OwGraph ow_subnet_graph(const OwSubnet *subnet, uint32_t edge_count);
/* Such as "12 of 500 seeds, 40 of 131 edges"; empty if a picture leaves nothing out. */
char *ow_subnet_omissions(const OwSubnet *subnet);
/* "seed", "candidate" or "link" */
const char *ow_role_name(OwRole role);
