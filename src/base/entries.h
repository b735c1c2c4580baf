/* Small sparse matrices, made entry by entry. */
#pragma once

#include "base/sparse.h"

typedef struct {
    GArray *rows, *columns, *weights;
} OwEntries;

OwEntries ow_entries_new(void);
void ow_entries_clear(OwEntries *entries);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwEntries, ow_entries_clear)

/* In any order, and on the terms of ow_sparse_from_pairs. */
void ow_entries_add(OwEntries *entries, uint32_t row, uint32_t column, float weight);
void ow_entries_add_row(OwEntries *entries, uint32_t row, const OwSparse *from, uint32_t from_row);
OwSparse *ow_entries_matrix(const OwEntries *entries, uint32_t rows, uint32_t columns);

/* Row r holds every entry of the rows of `second` that row r of `first` names, at its largest weight. */
OwSparse *ow_sparse_follow(const OwSparse *first, const OwSparse *second);
