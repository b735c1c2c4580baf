#include "data/network/ontology.h"

/* Breadth first, with the new entries as the queue. `seen_from` also ends a circle of parents. */
static void climb(const OwSparse *parents, uint32_t term, uint32_t *seen_from, OwEntries *entries)
{
    unsigned next = entries->columns->len;
    ow_entries_add(entries, term, term, 1);
    seen_from[term] = term + 1;
    for (; next < entries->columns->len; next++) {
        uint32_t child = g_array_index(entries->columns, uint32_t, next);
        for (uint32_t entry = parents->start[child]; entry < parents->start[child + 1]; entry++) {
            uint32_t parent = parents->column[entry];
            if (seen_from[parent] != term + 1)
                ow_entries_add(entries, term, parent, g_array_index(entries->weights, float, next) + 1);
            seen_from[parent] = term + 1;
        }
    }
}

OwSparse *ow_ontology_ancestors(const OwSparse *parents, const OwSparse *uses)
{
    g_autofree uint32_t *wanted = ow_sparse_column_counts(uses);
    g_autofree uint32_t *children = ow_sparse_column_counts(parents);
    g_autofree uint32_t *seen_from = g_new0(uint32_t, (size_t)parents->rows + 1);
    g_auto(OwEntries) entries = ow_entries_new();
    for (uint32_t term = 0; term < parents->rows; term++)
        if (wanted[term] > 0 && (children[term] > 0 || ow_sparse_degree(parents, term) > 0))
            climb(parents, term, seen_from, &entries);
    return ow_entries_matrix(&entries, parents->rows, parents->rows);
}
