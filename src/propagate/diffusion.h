/* Linear spreading over an undirected network W: f = p(B) f(0) + (sum of f(0)) * floor, where
 *
 *     B = I + (W - diag(loss)) diag(gain).
 *
 * Heat, HotNet, PageRank and Katz differ only in gain, loss, the polynomial p and the floor. */
#pragma once

#include "base/job.h"
#include "propagate/kernel.h"
#include "propagate/polynomial.h"

/* A symmetric matrix laid out for the kernel: only nodes with an edge have a slot, hubs first.
 * That keeps the busiest vectors together, and makes the length of the next row predictable. */
typedef struct {
    uint32_t nodes;
    uint32_t *slot_of; /* OW_NONE for a node with no edge */
    uint32_t *node_of;
    OwSparse *matrix; /* over slots; unlike other matrices, a row's entries are in no order */
    OwStrips *strips; /* the same again, if the matrix is large and dense */
    float *strength;  /* per slot: the sum of its weights */
    size_t bytes;     /* of all these */
} OwPackedNetwork;

OwPackedNetwork *ow_packed_network_new(const OwSparse *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwPackedNetwork, ow_unref)

typedef struct OwDiffusion {
    OwPackedNetwork *network;
    float *gain, *loss; /* per slot; the gains are above 0, and B's eigenvalues must lie in [-1, 1] */
    /* Optional and static. Diffusions on one network that have the same name and damping have the same B. */
    const char *matrix_name;
    float damping;
    OwPolynomial polynomial;
    float isolated; /* what a seed with no edge keeps of its weight */
    float *floor;   /* per node; the same for all that have no edge */
    double scale;   /* of every result, kept apart since it may be past a float's range */
} OwDiffusion;

/* Takes over the polynomial. It starts with each gain 1, each loss the slot's strength, `isolated` p(1),
 * no floor and scale 1; the caller sets what differs before sharing it. */
OwDiffusion *ow_diffusion_new(OwPackedNetwork *network, OwPolynomial polynomial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwDiffusion, ow_unref)

/* Scratch for one thread to diffuse one block after another. A result lives in it until its next use.
 * Blocks have kernel->width floats for each slot. */
typedef struct {
    const OwDiffusion *diffusion;
    const OwKernel *kernel;
    float *values;
    bool has_few_seeds; /* the caller's hint for spreading, which changes how results round */
} OwDiffuser;

/* For up to so many lanes at a time. */
OwDiffuser ow_diffuser_new(const OwDiffusion *diffusion, size_t lanes);
void ow_diffuser_clear(OwDiffuser *diffuser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwDiffuser, ow_diffuser_clear)

/* Zeroes the block of starting vectors, for the caller to fill with values that are not negative. */
float *ow_diffuser_start(const OwDiffuser *diffuser);
/* p(B) times that block, without the floor, for the diffusion's polynomial or another.
 * What rounding makes negative is 0. After a cancel the result is meaningless. */
const float *ow_diffuser_spread(const OwDiffuser *diffuser, const OwPolynomial *polynomial, const OwJob *job);

/* B^k times one starting vector, for k from 0. Immutable and reference-counted. */
typedef struct {
    unsigned count;
    size_t bytes;
    float *values;
} OwPowers;

/* The same result by way of the powers, so that another polynomial in B only has
 * to combine them anew. `known` (optional) are those of this B and this start. Sets `powers` to a new
 * reference, or to NULL if there are too many to keep. */
const float *ow_diffuser_combine(const OwDiffuser *diffuser, const OwPolynomial *polynomial, OwPowers *known,
                                 OwPowers **powers, const OwJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwPowers, ow_unref)

/* The other way round: lane l of slot s is what a unit seed on s leaves on the slot targets[l].
 * Slots before the first are meaningless. */
const float *ow_diffuser_influence(const OwDiffuser *diffuser, const uint32_t *targets, unsigned count,
                                   uint32_t first_slot, const OwJob *job);
