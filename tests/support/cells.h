#pragma once

#include "tests/support/support.h"

static inline double number_at(const OwTable *table, size_t row, const char *column)
{
    assert_true(ow_table_find_column(table, column) >= 0);
    return ow_table_number(table, row, ow_table_find_column(table, column));
}
