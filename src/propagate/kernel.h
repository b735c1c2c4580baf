/* The one kernel: a sparse matrix times a block of vectors, where an edge is one vector multiply-add.
 * These functions differ only in what they do with a finished row. Lanes never mix. */
#pragma once

#include "base/simd.h"
#include "base/sparse.h"

enum { OW_STRIP_WIDTH = 4096 };

/* A large, dense matrix cut into strips of columns. A block of vectors over all of STRING's genes outgrows
 * the processor's second cache, but the part that one strip reads does not. And a column within a strip takes
 * 16 bits, which speeds up a lone vector, whose product waits only for the matrix to arrive from memory. */
typedef struct {
    uint32_t rows, count;
    uint32_t *start; /* row r of strip s starts at start[s * rows + r] */
    uint16_t *column;
    float *weight; /* NULL when every weight is 1 */
} OwStrips;

/* For a symmetric matrix:
 * change = factor * gain * (matrix x - loss * x), plus the last change if that is kept; next = x + change.
 * Working with changes keeps rounding from piling up over many steps (Reinsch's form of a recurrence). */
typedef struct {
    const OwSparse *matrix;
    const float *gain, *loss; /* per row */
    float factor;
    const void *x;
    void *next;
    void *change; /* optional */
    void *sum;    /* optional: gains coefficient * next */
    float coefficient;
    /* The other rows of the results are left as they are, or meaningless if it pushes. */
    uint32_t first_row, end_row;
    const OwStrips *strips; /* optional: the same matrix */
    bool pushes;            /* few rows of x are not 0, so only their edges are followed */
} OwStep;

/* One Gauss-Seidel sweep of a walk; see walk.h. */
typedef struct {
    const OwSparse *arrivals;
    const uint32_t *first_outlet, *stage_start;
    uint32_t stages;
    const void *share, *leak, *restart;
    void *flow, *visits;
    OwLanes returning; /* the mass that restarts */
    /* Out: the sums over all slots of the visits, of their leaks, and of how far they moved. */
    double mass[OW_LANES], leaked[OW_LANES], moved[OW_LANES];
} OwSweep;

/* Its blocks are `width` floats a row. */
typedef struct {
    unsigned width;
    void (*product)(const OwSparse *matrix, const void *x, void *result);
    void (*step)(const OwStep *step);
    void (*sweep)(OwSweep *sweep);
} OwKernel;

/* For so many lanes in use: of width 1 for one, else OW_LANES. */
const OwKernel *ow_kernel_for(unsigned lanes);
OW_SIMD_DECLARE(const OwKernel *, ow_block_kernel, (void));

/* result = matrix x */
static inline void ow_multiply(const OwSparse *matrix, const OwLanes *x, OwLanes *result)
{
    ow_kernel_for(OW_LANES)->product(matrix, x, result);
}

enum { OW_MOST_GROUPS = 128 };

/* For each of the first `results` of `groups` consecutive rows: the sum of x over the entries of all the
 * other rows, plus its `amounts` times `floor`. It is added up, never subtracted, so that a row's own
 * entries leave no trace in its result. */
typedef struct {
    const uint32_t *start, *column;
    unsigned groups, results;
    const float *amounts;
    const float *weights; /* optional: each entry's in each of the results, 0 in that of its own row */
    const OwTile *x, *floor;
    OwTile *out;
} OwOthers;

OW_SIMD_DECLARE(void, ow_kernel_sum_others, (const OwOthers *others));
