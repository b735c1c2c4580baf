/* Compressed sparse rows, immutable once built and reference-counted. Within a row the columns
 * ascend and none repeats. */
#pragma once

#include "base/error.h"
#include "base/refcount.h"

#define OW_NONE UINT32_MAX

typedef struct {
    uint32_t rows, columns;
    uint32_t *start; /* row r holds the entries from start[r] to before start[r + 1] */
    uint32_t *column;
    float *weight; /* NULL when every weight is 1 */
} OwSparse;

typedef struct {
    size_t count;
    const uint32_t *row, *column;
    const float *weight; /* NULL for all 1 */
    bool mirrored;       /* each pair stands for both directions, and self-pairs are dropped */
} OwPairs;

/* `start` is zeroed; the caller fills in the rest. */
OwSparse *ow_sparse_new(uint32_t rows, uint32_t columns, size_t entries, bool weighted);
/* Pairs in any order. A repeat keeps its largest weight; a weight of 0 or an end of OW_NONE is no entry. */
OwSparse *ow_sparse_from_pairs(uint32_t rows, uint32_t columns, const OwPairs *pairs);

typedef struct {
    const uint32_t *row_of, *column_of; /* optional: what the pairs' ends stand for, or OW_NONE */
    bool one_layer;                     /* self-pairs are dropped even if the pairs are not mirrored */
    size_t usable, self_pairs;          /* out: the pairs before repeats are merged, and those dropped */
} OwRenumbering;

OwSparse *ow_sparse_from_renumbered(uint32_t rows, uint32_t columns, const OwPairs *pairs,
                                    OwRenumbering *renumbering);
OwSparse *ow_sparse_transpose(const OwSparse *matrix);
/* Every entry of either, at its larger weight. Both have the same shape. */
OwSparse *ow_sparse_union(const OwSparse *a, const OwSparse *b);
/* The entries e for which keep[e] holds. */
OwSparse *ow_sparse_filter(const OwSparse *matrix, const bool *keep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSparse, ow_unref)

/* The entry's index, or OW_NONE. */
uint32_t ow_sparse_find(const OwSparse *matrix, uint32_t row, uint32_t column);
/* The row that holds an entry; `rows` for one past the last. */
uint32_t ow_sparse_row_of(const OwSparse *matrix, size_t entry);
/* The number of entries in each column; free with g_free. */
uint32_t *ow_sparse_column_counts(const OwSparse *matrix);
double ow_sparse_row_sum(const OwSparse *matrix, uint32_t row);
size_t ow_sparse_bytes(const OwSparse *matrix);

static inline uint32_t ow_sparse_entries(const OwSparse *matrix)
{
    return matrix->start[matrix->rows];
}

static inline uint32_t ow_sparse_degree(const OwSparse *matrix, uint32_t row)
{
    return matrix->start[row + 1] - matrix->start[row];
}

static inline float ow_sparse_weight(const OwSparse *matrix, uint32_t entry)
{
    return matrix->weight ? matrix->weight[entry] : 1;
}
