#include "present/sweep_chart.h"

size_t ow_distinct_cells(const OwTable *table, size_t column)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char buffer[OW_CELL_SIZE];
    for (size_t row = 0; row < ow_table_rows(table); row++)
        g_hash_table_add(seen, g_strdup(ow_table_text(table, row, column, buffer)));
    return g_hash_table_size(seen);
}

GPtrArray *ow_swept_parameters(const OwTable *table, const OwModel *model)
{
    GPtrArray *swept = g_ptr_array_new();
    for (size_t column = 0; model->params && column < ow_table_columns(table); column++) {
        const OwParam *param = ow_param_find(model->params, ow_table_column(table, column)->name);
        if (param && ow_distinct_cells(table, column) > 1)
            g_ptr_array_add(swept, (void *)param);
    }
    return swept;
}
