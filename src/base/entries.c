#include "base/entries.h"

OwEntries ow_entries_new(void)
{
    return (OwEntries){g_array_new(false, false, sizeof(uint32_t)),
                       g_array_new(false, false, sizeof(uint32_t)), g_array_new(false, false, sizeof(float))};
}

void ow_entries_clear(OwEntries *entries)
{
    g_array_unref(entries->rows);
    g_array_unref(entries->columns);
    g_array_unref(entries->weights);
}

void ow_entries_add(OwEntries *entries, uint32_t row, uint32_t column, float weight)
{
    g_array_append_val(entries->rows, row);
    g_array_append_val(entries->columns, column);
    g_array_append_val(entries->weights, weight);
}

void ow_entries_add_row(OwEntries *entries, uint32_t row, const OwSparse *from, uint32_t from_row)
{
    for (uint32_t entry = from->start[from_row]; entry < from->start[from_row + 1]; entry++)
        ow_entries_add(entries, row, from->column[entry], ow_sparse_weight(from, entry));
}

OwSparse *ow_entries_matrix(const OwEntries *entries, uint32_t rows, uint32_t columns)
{
    OwPairs pairs = {entries->rows->len, (void *)entries->rows->data, (void *)entries->columns->data,
                     (void *)entries->weights->data, false};
    return ow_sparse_from_pairs(rows, columns, &pairs);
}

OwSparse *ow_sparse_follow(const OwSparse *first, const OwSparse *second)
{
    g_auto(OwEntries) entries = ow_entries_new();
    for (uint32_t row = 0; row < first->rows; row++)
        for (uint32_t step = first->start[row]; step < first->start[row + 1]; step++)
            ow_entries_add_row(&entries, row, second, first->column[step]);
    return ow_entries_matrix(&entries, first->rows, second->columns);
}
