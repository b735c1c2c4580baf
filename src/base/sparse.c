#include "base/sparse.h"

static void clear_sparse(void *data)
{
    OwSparse *matrix = data;
    g_free(matrix->start);
    g_free(matrix->column);
    g_free(matrix->weight);
}

OwSparse *ow_sparse_new(uint32_t rows, uint32_t columns, size_t entries, bool weighted)
{
    OwSparse *matrix = ow_refcounted_new(sizeof(OwSparse), clear_sparse);
    *matrix = (OwSparse){rows, columns, g_new0(uint32_t, (size_t)rows + 1), g_new(uint32_t, entries + 1),
                         weighted ? g_new(float, entries + 1) : NULL};
    return matrix;
}

static inline void put(OwSparse *matrix, uint32_t entry, uint32_t column, float weight)
{
    matrix->column[entry] = column;
    if (matrix->weight)
        matrix->weight[entry] = weight;
}

OwSparse *ow_sparse_transpose(const OwSparse *matrix)
{
    OwSparse *result =
        ow_sparse_new(matrix->columns, matrix->rows, ow_sparse_entries(matrix), matrix->weight);
    g_autofree uint32_t *next = ow_sparse_column_counts(matrix);
    for (uint32_t column = 0; column < matrix->columns; column++) {
        result->start[column + 1] = result->start[column] + next[column];
        next[column] = result->start[column];
    }
    for (uint32_t row = 0; row < matrix->rows; row++)
        for (uint32_t entry = matrix->start[row], end = matrix->start[row + 1]; entry < end; entry++)
            put(result, next[matrix->column[entry]]++, row, ow_sparse_weight(matrix, entry));
    return result;
}

static uint32_t merge_row(OwSparse *result, uint32_t filled, const OwSparse *a, const OwSparse *b,
                          uint32_t row)
{
    uint32_t i = a->start[row];
    uint32_t j = b->start[row];
    uint32_t a_end = a->start[row + 1];
    uint32_t b_end = b->start[row + 1];
    while (i < a_end || j < b_end) {
        uint32_t in_a = i < a_end ? a->column[i] : OW_NONE;
        uint32_t in_b = j < b_end ? b->column[j] : OW_NONE;
        float from_a = in_a <= in_b ? ow_sparse_weight(a, i++) : 0;
        float from_b = in_b <= in_a ? ow_sparse_weight(b, j++) : 0;
        put(result, filled++, MIN(in_a, in_b), MAX(from_a, from_b));
    }
    return filled;
}

OwSparse *ow_sparse_union(const OwSparse *a, const OwSparse *b)
{
    size_t most = (size_t)ow_sparse_entries(a) + ow_sparse_entries(b);
    OwSparse *result = ow_sparse_new(a->rows, a->columns, most, a->weight || b->weight);
    for (uint32_t row = 0; row < a->rows; row++)
        result->start[row + 1] = merge_row(result, result->start[row], a, b, row);
    return result;
}

OwSparse *ow_sparse_filter(const OwSparse *matrix, const bool *keep)
{
    OwSparse *result =
        ow_sparse_new(matrix->rows, matrix->columns, ow_sparse_entries(matrix), matrix->weight);
    uint32_t filled = 0;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
            if (keep[entry])
                put(result, filled++, matrix->column[entry], ow_sparse_weight(matrix, entry));
        result->start[row + 1] = filled;
    }
    return result;
}

/* How many of the ascending values are below the bound. */
static uint32_t count_below(const uint32_t *values, uint32_t count, size_t bound)
{
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (values[middle] < bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t ow_sparse_find(const OwSparse *matrix, uint32_t row, uint32_t column)
{
    uint32_t first = matrix->start[row];
    uint32_t entry = first + count_below(matrix->column + first, ow_sparse_degree(matrix, row), column);
    return entry < matrix->start[row + 1] && matrix->column[entry] == column ? entry : OW_NONE;
}

uint32_t ow_sparse_row_of(const OwSparse *matrix, size_t entry)
{
    return count_below(matrix->start + 1, matrix->rows, entry + 1);
}

uint32_t *ow_sparse_column_counts(const OwSparse *matrix)
{
    uint32_t *counts = g_new0(uint32_t, (size_t)matrix->columns + 1);
    for (uint32_t entry = 0, end = ow_sparse_entries(matrix); entry < end; entry++)
        counts[matrix->column[entry]]++;
    return counts;
}

double ow_sparse_row_sum(const OwSparse *matrix, uint32_t row)
{
    if (!matrix->weight)
        return ow_sparse_degree(matrix, row);
    double sum = 0;
    for (uint32_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
        sum += matrix->weight[entry];
    return sum;
}

size_t ow_sparse_bytes(const OwSparse *matrix)
{
    return ((size_t)matrix->rows + (size_t)ow_sparse_entries(matrix) * (matrix->weight ? 2 : 1)) *
           sizeof(uint32_t);
}
