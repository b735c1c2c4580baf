/* Random walks with restart, a block of them at once, each lane with transitions of its own.
 *
 * A node's edges are grouped into outlets: those into one network or layer. The chance of a move is the
 * edge's weight times the share of its outlet, and only the shares differ between lanes. So a fold, or a
 * walk on fewer genes, is a lane and not a rebuilt matrix. */
#pragma once

#include "base/job.h"
#include "propagate/kernel.h"

/* What a block of edges means to the model, and the layers that it joins. */
typedef struct {
    uint8_t kind, from, to;
} OwWalkRole;

/* Edges from the nodes `from` + row to the nodes `to` + column. Each row becomes an outlet. */
typedef struct {
    const OwSparse *edges; /* NULL for none */
    uint32_t from, to;
    OwWalkRole role;
    const bool *rows; /* optional: only these */
    bool unweighted;
    bool cuttable; /* each edge is an outlet of its own, so that a lane can do without it */
} OwWalkBlock;

/* Nodes sit in slots, by their number of arrivals. Slots with equal numbers are a stage, and a sweep updates
 * a stage all at once, so nodes that are alike get equal scores whatever their names. */
typedef struct {
    uint32_t nodes, stages;
    uint32_t *slot_of, *node_of, *stage_start;
    uint32_t *first_outlet; /* per slot, and one more */
    OwWalkRole *role_of;    /* per outlet; a slot's outlets are in the order of the blocks */
    float *total;           /* per outlet: the sum of its weights */
    OwSparse *departures;   /* outlets by slots */
    OwSparse *arrivals;     /* slots by outlets */
} OwWalkGraph;

OwWalkGraph *ow_walk_graph_new(uint32_t nodes, const OwWalkBlock *blocks, size_t count);
size_t ow_walk_graph_bytes(const OwWalkGraph *graph);

/* One thread's scratch for one block of walks after another. For each block: open it, seed, weigh the
 * outlets, cut edges, turn `open_weight` into `share` and `leak`, and solve. */
typedef struct {
    const OwWalkGraph *graph;
    OwLanes *open_weight; /* per outlet: the weight of its edges that lead to an open node; lost in solving */
    OwLanes *share;       /* per outlet: the chance of a move per unit of weight, restarts taken off */
    OwLanes *leak;        /* per slot: the chance of a restart, 1 at a dead end; 0 closes the node */
    OwLanes *restart, *visits;    /* per slot */
    float restart_rate[OW_LANES]; /* once solved: the share of a lane's visits that end in a restart */
} OwWalker;

OwWalker *ow_walker_new(const OwWalkGraph *graph);
void ow_walker_free(OwWalker *walker);

/* Sets every leak to 1 and takes away the seeds. A caller then closes nodes by setting their leaks to 0. */
void ow_walker_open(OwWalker *walker);
void ow_walker_weigh_outlets(OwWalker *walker, bool any_closed);
/* Zeroes the weight of the cuttable edges between two nodes, both ways. */
void ow_walker_cut(OwWalker *walker, unsigned lane, uint32_t a, uint32_t b);
/* A lane's seeds must sum to 1. */
static inline void ow_walker_seed(OwWalker *walker, unsigned lane, uint32_t node, float weight)
{
    walker->restart[walker->graph->slot_of[node]].lane[lane] += weight;
}

/* Writes each lane's visits by node, summing to 1 (or all 0 without seeds), to an L1 error of 1e-6.
 * `restart` is the smallest leak of an open node. After a cancel the results are meaningless. */
void ow_walker_solve(OwWalker *walker, double restart, float *const *results, unsigned lanes,
                     const OwJob *job);
/* For lane 0: by node, the share of the target's visits that began at each seed. All 0 if none gets there. */
double *ow_walker_trace(OwWalker *walker, double restart, uint32_t target, const OwJob *job);
