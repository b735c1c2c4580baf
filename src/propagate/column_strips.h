/* A large, dense matrix cut into strips of columns. A block of vectors over all of STRING's genes outgrows
 * the processor's second cache, but the part that one strip reads does not. And a column within a strip takes
 * 16 bits, which speeds up a lone vector, whose product waits only for the matrix to arrive from memory. */
#pragma once

#include "base/sparse.h"

enum { OW_STRIP_WIDTH = 4096 };

typedef struct {
    uint32_t rows, count;
    uint32_t *start; /* row r of strip s starts at start[s * rows + r] */
    uint16_t *column;
    float *weight; /* NULL when every weight is 1 */
    size_t bytes;
} OwStrips;

/* NULL if the matrix is too small or too sparse to gain by it. A row's entries may be in any order. */
OwStrips *ow_strips_new(const OwSparse *matrix);
void ow_strips_free(OwStrips *strips);
